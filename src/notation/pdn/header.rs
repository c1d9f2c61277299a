//! The tags that say which game is played, from where and under which rules.

use super::error::Fault;
use super::{Cause, Options, Record, headings, words};
use crate::notation::quoted;
use crate::rules::{DrawRules, Position, Rules, Variant};
use crate::support::message::{Message, message};

/// Words that say nothing in the name of a variant.
const DRAUGHTS: [&str; 5] = ["draughts", "checkers", "shashki", "шашки", "damas"];

/// The tags that a [`Record`] holds as fields.
pub(super) const FIELDS: [&str; 7] =
    ["Result", "GameType", "Variant", "DrawRules", "LastPieceLoses", "SetUp", "FEN"];

pub(super) struct Tag {
    pub name: String,
    pub value: String,
    pub line: u64,
}

/// A record without moves, and whether its variant is that of `options` because the tags name none.
pub(super) fn read(mut tags: Vec<Tag>, options: Options) -> Result<(Record, bool), Fault> {
    // Older programs put the position itself in the SetUp tag.
    let is_position =
        |tag: &&mut Tag| tag.name.eq_ignore_ascii_case("SetUp") && headings::holds_position(&tag.value);
    tags.iter_mut().filter(is_position).for_each(|tag| tag.name = "FEN".into());
    rename_players(&mut tags);
    let by_number = field(&tags, "GameType", |text| game_type(text).map_err(Cause::Unsupported))?;
    let by_name =
        field(&tags, "Variant", |name| variant_name(name, by_number).map_err(Cause::Unsupported))?.flatten();
    let variant = by_name.or(by_number).unwrap_or(options.variant);
    let start = field(&tags, "FEN", |fen| Ok(Position::from_fen(variant, fen)?))?;
    let site = tags.iter().find(|tag| tag.name.eq_ignore_ascii_case("Site")).map(|tag| tag.value.as_str());
    let rules = Rules {
        draws: field(&tags, "DrawRules", draw_rules)?.unwrap_or_else(|| draw_rules_at(site)),
        last_piece_loses: field(&tags, "LastPieceLoses", switch)?.unwrap_or_default(),
    };
    let start = start.unwrap_or_else(|| Position::start(variant));
    let mut record = Record { rules: options.rules.over(rules), ..Record::new(start) };
    for Tag { name, value, .. } in tags {
        if name.eq_ignore_ascii_case("Result") {
            match words::result(&value, variant) {
                Some(result) => record.result = result,
                None if is_unknown(&value) => {}
                None => record.tags.push(("ResultText".into(), value)),
            }
        } else if !FIELDS.iter().any(|field| field.eq_ignore_ascii_case(&name)) {
            record.tags.push((name, value));
        }
    }
    Ok((record, by_name.or(by_number).is_none()))
}

/// The tags that stand for the fields of a record.
pub(super) fn written(record: &Record) -> Vec<(&'static str, String)> {
    let variant = record.start.variant();
    let mut tags = vec![("Result", record.result.to_string())];
    tags.push(match variant.game_type() {
        Some(number) => ("GameType", number.to_string()),
        None => ("Variant", variant.to_string()),
    });
    if record.rules.draws != DrawRules::default() || record.rules.draws != draw_rules_at(record.tag("Site")) {
        tags.push(("DrawRules", record.rules.draws.name().into()));
    }
    if record.rules.last_piece_loses {
        tags.push(("LastPieceLoses", "true".into()));
    }
    if record.start != Position::start(variant) {
        tags.push(("FEN", record.start.to_string()));
    }
    tags
}

/// PlayStrategy calls White `P1` and Black `P2`, in `P1Elo` and the like too.
fn rename_players(tags: &mut [Tag]) {
    for at in 0..tags.len() {
        let name = match tags[at].name.split_at_checked(2) {
            Some((_, rest)) if rest.starts_with(|first: char| !first.is_ascii_uppercase()) => continue,
            Some(("P1", rest)) => format!("White{rest}"),
            Some(("P2", rest)) => format!("Black{rest}"),
            _ => continue,
        };
        match tags.iter().position(|tag| tag.name.eq_ignore_ascii_case(&name)) {
            None => tags[at].name = name,
            Some(own) if is_unknown(&tags[own].value) => tags[own].value = tags[at].value.clone(),
            Some(_) => {}
        }
    }
}

fn is_unknown(value: &str) -> bool {
    value.chars().all(|sign| sign.is_whitespace() || "?-".contains(sign))
}

/// Reads the tag of this name, if it is there and says anything.
fn field<T>(tags: &[Tag], name: &str, read: impl Fn(&str) -> Result<T, Cause>) -> Result<Option<T>, Fault> {
    let mut found = tags.iter().filter(|tag| tag.name.eq_ignore_ascii_case(name) && !is_unknown(&tag.value));
    let Some(tag) = found.next() else { return Ok(None) };
    if let Some(other) = found.find(|other| other.value != tag.value) {
        return Err((
            other.line,
            Cause::Syntax(message!("two_tags", "the game has two different {} tags", name)),
        ));
    }
    read(tag.value.trim()).map(Some).map_err(|cause| (tag.line, cause))
}

fn game_type(text: &str) -> Result<Variant, Message> {
    let parts: Vec<_> = text.split(',').map(str::trim).collect();
    let Ok(number) = parts[0].parse::<u32>() else {
        return text.parse().map_err(|_| message!("unknown_game_type", "unknown GameType {}", quoted(text)));
    };
    let Some(&variant) = Variant::ALL.iter().find(|variant| variant.game_type() == Some(number)) else {
        return Err(match not_played(number) {
            Some(name) => {
                message!("not_played", "GameType {} is {}, which shashki does not play", number, name)
            }
            None => message!("unknown_game_type", "unknown GameType {}", number),
        });
    };
    if let [_, _, files, ranks, rest @ ..] = &parts[..] {
        let same_size = files.parse() == Ok(variant.files()) && ranks.parse() == Ok(variant.ranks());
        if !same_size || matches!(rest, ["N0" | "N1" | "N3", ..] | [_, "1"]) {
            return Err(message!(
                "other_board",
                "GameType {} has a board or numbering that {} has not",
                quoted(text),
                variant
            ));
        }
    }
    Ok(variant)
}

fn not_played(game_type: u32) -> Option<Message> {
    Some(match game_type {
        0 => message!("chess", "chess"),
        1 => message!("chinese_chess", "Chinese chess"),
        20 => message!("international", "international draughts"),
        21 => message!("english", "English draughts"),
        22 => message!("italian", "Italian draughts"),
        23 => message!("pool", "American pool checkers"),
        24 => message!("spanish", "Spanish draughts"),
        27 => message!("canadian", "Canadian draughts"),
        28 => message!("portuguese", "Portuguese draughts"),
        29 => message!("czech", "Czech draughts"),
        30 => message!("turkish", "Turkish draughts"),
        31 => message!("thai", "Thai draughts"),
        40 => message!("frisian", "Frisian draughts"),
        50 => message!("othello", "Othello"),
        _ => return None,
    })
}

/// The games without a number are often filed under Russian's.
fn variant_name(name: &str, by_number: Option<Variant>) -> Result<Option<Variant>, Message> {
    let small = name.to_lowercase();
    let own: Vec<_> = small.split([' ', '-', '_']).filter(|word| !DRAUGHTS.contains(word)).collect();
    match (own.concat().parse::<Variant>().or_else(|_| name.parse()), by_number) {
        (Ok(named), Some(numbered)) if named != numbered && numbered != Variant::Russian => Err(message!(
            "two_variants",
            "the Variant tag says {}, but the GameType tag says {}",
            named,
            numbered
        )),
        (Ok(named), _) => Ok(Some(named)),
        (Err(_), _) if ["standard", "from position"].contains(&small.as_str()) => Ok(None),
        (Err(_), Some(_)) => Ok(None),
        (Err(unknown), None) => Err(unknown.message()),
    }
}

fn draw_rules(name: &str) -> Result<DrawRules, Cause> {
    let known = DrawRules::ALL.into_iter().find(|rules| rules.name().eq_ignore_ascii_case(name));
    let names = DrawRules::ALL.map(DrawRules::name).join(", ");
    known.ok_or_else(|| {
        Cause::Unsupported(message!(
            "bad_draw_rules",
            "DrawRules must be one of {}, not {}",
            names,
            quoted(name)
        ))
    })
}

/// The draw rules of a game that has no tag for them.
fn draw_rules_at(site: Option<&str>) -> DrawRules {
    let is_lidraughts = site.is_some_and(|site| site.to_ascii_lowercase().contains("lidraughts"));
    if is_lidraughts { DrawRules::Lidraughts } else { DrawRules::default() }
}

fn switch(text: &str) -> Result<bool, Cause> {
    text.to_lowercase().parse().map_err(|_| {
        Cause::Syntax(message!("bad_switch", "LastPieceLoses must be true or false, not {}", quoted(text)))
    })
}
