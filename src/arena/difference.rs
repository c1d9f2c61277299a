//! How the settings of two matches differ, in a sentence.

use serde_json::Value;

/// The first difference between what a file holds, "there", and what is wanted, "here".
pub(super) fn between(there: &Value, here: &Value) -> Option<String> {
    keys(there, here).find_map(|key| match (key, &there[key], &here[key]) {
        (_, there, here) if there == here => None,
        ("engines", there, here) => engines(items(there), items(here)),
        ("pairings", there, here) => Some(contrast("the format", format_of(there), format_of(here))),
        ("openings", there, here) => Some(openings(&plain(there), &plain(here))),
        ("adjudication", there, here) => between(there, here),
        (key, there, here) => Some(contrast(&flag(key), &plain(there), &plain(here))),
    })
}

fn contrast(what: &str, there: &str, here: &str) -> String {
    format!("{what} is {there} there and {here} here")
}

/// Of either, since a setting that has its default may be left out.
fn keys<'a>(there: &'a Value, here: &'a Value) -> impl Iterator<Item = &'a str> {
    [there, here]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|object| object.keys().map(String::as_str))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn flag(key: &str) -> String {
    format!("--{}", key.replace('_', "-"))
}

/// A value as it would be typed.
fn plain(value: &Value) -> String {
    match value {
        Value::Null => "not set".into(),
        Value::Bool(on) => if *on { "on" } else { "off" }.into(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.clone(),
        Value::Array(words) => shell_words::join(words.iter().map(plain)),
        Value::Object(rule) => {
            let typed = |key| match key {
                "after_move" => "movenumber",
                "moves" => "movecount",
                key => key,
            };
            let words = rule.iter().map(|(key, value)| format!("{}={}", typed(key.as_str()), plain(value)));
            words.collect::<Vec<_>>().join(" ")
        }
    }
}

fn engines(there: &[Value], here: &[Value]) -> Option<String> {
    if there.len() != here.len() {
        return Some(contrast("the number of engines", &there.len().to_string(), &here.len().to_string()));
    }
    let mut pairs = there.iter().zip(here).zip(1..);
    pairs.find_map(|((there, here), number)| Some(format!("engine {number}'s {}", engine(there, here)?)))
}

fn engine(there: &Value, here: &Value) -> Option<String> {
    // Another program usually brings another name, which is then not the cause.
    let mut names = ["cmd", "proto"].into_iter().chain(keys(there, here));
    let Some(key) = names.find(|&key| key != "contents" && there[key] != here[key]) else {
        return contents(&there["contents"], &here["contents"]);
    };
    let shown = |engine: &Value| match (key, &engine[key]) {
        ("proto", Value::Null) => "uci".into(),
        ("ponder", Value::Null) => "off".into(),
        (_, value) => plain(value),
    };
    Some(match key {
        "options" => options(items(&there[key]), items(&here[key])),
        _ => contrast(key, &shown(there), &shown(here)),
    })
}

/// A file that only one side knows is passed over: the engine may have made it, or the state is older
/// than these checksums.
fn contents(there: &Value, here: &Value) -> Option<String> {
    let differs = |name: &&str| !there[name].is_null() && !here[name].is_null() && there[name] != here[name];
    keys(there, here).find(differs).map(|name| format!("file {name} has changed"))
}

/// Each option is its name and its value.
fn options(there: &[Value], here: &[Value]) -> String {
    let value = |options: &[Value], name: &Value| {
        plain(options.iter().find(|option| option[0] == *name).map_or(&Value::Null, |option| &option[1]))
    };
    let mut names = there.iter().chain(here).map(|option| &option[0]);
    match names.find(|name| value(there, name) != value(here, name)) {
        Some(name) => contrast(&format!("option.{}", plain(name)), &value(there, name), &value(here, name)),
        None => "options are in another order there".into(),
    }
}

fn format_of(pairings: &Value) -> &'static str {
    if items(pairings).iter().all(|pairing| pairing[0] == 0) { "a gauntlet" } else { "all against all" }
}

/// Each is their count, then their checksum.
fn openings(there: &str, here: &str) -> String {
    match [there, here].map(|text| text.split(' ').next().unwrap_or_default()) {
        [there, here] if there != here => contrast("the number of openings", there, here),
        _ => "the list of openings is another there, or in another order (--seed)".into(),
    }
}
