//! The settings of CheckerBoard's dialogs, as the engine's options. They apply from the next search.

use crate::settings::Settings;

/// Each of the GUI's names with the option and its default.
const PLAIN: [(&str, &str, &str); 4] = [
    ("hashsize", "Hash", "64"),
    ("searchthreads", "Threads", "1"),
    ("dbpath", "TablePath", ""),
    ("bookfile", "BookFile", ""),
];
/// `BookVariety` for the GUI's book levels 1 to 3: all kinds of moves, good moves, best moves.
const VARIETIES: [&str; 3] = ["100", "50", "0"];

pub fn get(settings: &Settings, name: &str) -> Option<String> {
    let is = |option, value| settings.option(option).is_some_and(|own: &str| own.eq_ignore_ascii_case(value));
    Some(match name {
        "cpus" => std::thread::available_parallelism().map_or(1, usize::from).to_string(),
        "enable_wld" => u8::from(!is("UseTables", "false")).to_string(),
        "book" if !is("OwnBook", "true") => "0".into(),
        "book" => {
            (1 + VARIETIES.iter().position(|variety| is("BookVariety", variety)).unwrap_or(1)).to_string()
        }
        _ => {
            let (_, option, default) = PLAIN.iter().find(|(own, ..)| *own == name)?;
            settings.option(option).unwrap_or(default).into()
        }
    })
}

pub fn set(settings: &mut Settings, name: &str, value: &str) -> Option<String> {
    let is_on = if value == "0" { "false" } else { "true" };
    let result = match name {
        "enable_wld" => settings.set_option("UseTables", is_on),
        "book" => {
            let variety = value
                .parse::<usize>()
                .ok()?
                .checked_sub(1)
                .map_or(Some(&"50"), |level| VARIETIES.get(level))?;
            settings.set_option("OwnBook", is_on).and(settings.set_option("BookVariety", variety))
        }
        _ => settings.set_option(PLAIN.iter().find(|(own, ..)| *own == name)?.1, value),
    };
    Some(result.map_or_else(|cause| cause, |()| format!("{name} is {value} from the next search")))
}
