//! The words of each protocol, from the runner's side.

mod hub;
mod uci;
mod words;

pub(super) use words::{Dialect, Introduction};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Protocol {
    #[default]
    Uci,
    Hub,
}

impl Protocol {
    pub fn named(name: &str) -> Option<Protocol> {
        [("uci", Protocol::Uci), ("hub", Protocol::Hub)]
            .into_iter()
            .find_map(|(known, protocol)| known.eq_ignore_ascii_case(name).then_some(protocol))
    }

    pub fn dialect(self) -> &'static dyn Dialect {
        match self {
            Protocol::Uci => &uci::Uci,
            Protocol::Hub => &hub::Hub,
        }
    }
}
