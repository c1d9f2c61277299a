//! The opening suites that are built into the program.

use crate::rules::Variant;

macro_rules! suites {
    ($($variant:ident $name:literal),* $(,)?) => {
        [$(Suite {
            name: $name,
            variant: Variant::$variant,
            text: include_str!(concat!("../../openings/", $name, ".txt")),
        }),*]
    };
}

/// A variant's first suite is its default.
static SUITES: [Suite; 8] = suites![
    Russian "russian-unbalanced",
    Russian "russian-balanced",
    Brazilian "brazilian",
    Poddavki "poddavki",
    Spantsiretti "spantsiretti",
    Bashni "bashni",
    Laska "laska",
    Vigman "vigman",
];

pub(crate) struct Suite {
    name: &'static str,
    variant: Variant,
    pub text: &'static str,
}

impl Suite {
    /// The variant's suite of this name, or its default one.
    pub fn find(variant: Variant, name: Option<&str>) -> Result<&'static Suite, String> {
        let own = || SUITES.iter().filter(|suite| suite.variant == variant);
        own().find(|suite| name.is_none_or(|name| name == suite.name)).ok_or_else(|| {
            let names: Vec<_> = own().map(|suite| format!("builtin:{}", suite.name)).collect();
            format!("{variant} has no such built-in suite; choose from {}", names.join(", "))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::Openings;
    use crate::rules::Rules;

    #[test]
    fn every_variant_has_a_suite_and_every_suite_loads() {
        assert!(Variant::ALL.iter().all(|&variant| Suite::find(variant, None).is_ok()));
        assert!(Suite::find(Variant::Laska, Some("russian-balanced")).is_err());
        for suite in &SUITES {
            let loaded = Openings::read(suite.text.as_bytes(), suite.variant, Rules::default(), None);
            assert!(loaded.is_ok(), "{}: {:?}", suite.name, loaded.err());
        }
    }
}
