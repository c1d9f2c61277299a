//! Hub, version 2, with squares numbered from the top left as its specification has them.

use std::time::Duration;

use super::words::{Dialect, Introduction, Words};
use crate::arena::search::{Info, Limits, Score};
use crate::protocol::hub::{Arguments, Notation, Numbering};
use crate::rules::{Color, DrawRules, Game, Position, Rules, Variant};

/// In hundredths of a man: a win in N plies scores N less than this.
const WIN: i32 = 10_000;
/// Scores further from [`WIN`] are taken as they stand.
const LONGEST_WIN: i32 = 500;

pub(super) struct Hub;

impl Dialect for Hub {
    fn words(&self) -> &'static Words {
        &Words {
            greeting: ("hub", "wait"),
            start: ("init", "ready"),
            new_game: ("new-game\nping", "pong"),
            ponder_option: "ponder",
            ponder_hit: "ponder-hit",
            best_move: "done",
        }
    }

    fn read_introduction(&self, line: &str, introduction: &mut Introduction) {
        if let Some(id) = arguments_of("id", line) {
            let parts: Vec<_> = [id.get("name"), id.get("version")].into_iter().flatten().collect();
            introduction.name = id.get("name").map(|_| parts.join(" "));
        } else if let Some(param) = arguments_of("param", line) {
            let choices = param.get("values").unwrap_or_default();
            introduction.options.extend(param.get("name").map(|name| (name.into(), choices.into())));
        }
    }

    fn rule_options(
        &self,
        variant: Variant,
        rules: Rules,
        engine: &Introduction,
    ) -> Vec<(&'static str, &'static str)> {
        let offers =
            |name, choice| engine.option(name).is_some_and(|all| all.split(' ').any(|one| one == choice));
        let options = [
            // A Hub engine's default game is often the one on 10×10.
            (variant != Variant::default() || offers("variant", variant.name()))
                .then_some(("variant", variant.name())),
            offers("numbering", "b8").then_some(("numbering", "b8")),
            (rules.draws != DrawRules::default()).then_some(("draw-rules", rules.draws.name())),
            rules.last_piece_loses.then_some(("last-piece-loses", "true")),
        ];
        options.into_iter().flatten().collect()
    }

    fn set_option(&self, name: &str, value: &str) -> String {
        format!("set-param name={} value={}", quote(name), quote(value))
    }

    fn read_error(&self, line: &str) -> Option<String> {
        arguments_of("error", line).map(|error| error.get("message").unwrap_or_default().into())
    }

    fn search(&self, game: &Game, limits: &Limits, ponder: bool) -> String {
        let level = level(limits, game.position().side());
        format!("{}\n{level}\ngo {}", pos(game), if ponder { "ponder" } else { "think" })
    }

    fn read_info(&self, line: &str, info: &mut Info) {
        let Some(fields) = arguments_of("info", line) else { return };
        let number = |name| fields.number(name).ok().flatten();
        info.depth = number("depth").map(|depth| depth as u32).or(info.depth);
        info.nps = number("nps").map(|millions| (millions * 1e6).round() as u64).or(info.nps);
        info.score = number("score").map(score).or(info.score);
    }

    fn read_best_move(&self, fields: &str) -> (String, Option<String>) {
        let field = |name| Some(Arguments::read(fields.trim()).ok()?.get(name)?.to_owned());
        (field("move").unwrap_or_default(), field("ponder"))
    }

    fn play(&self, game: &mut Game, text: &str) -> anyhow::Result<()> {
        notation(game.position()).play(game, text)
    }
}

fn arguments_of<'a>(command: &str, line: &'a str) -> Option<Arguments<'a>> {
    let (first, rest) = line.split_once(char::is_whitespace)?;
    Arguments::read(rest.trim()).ok().filter(|_| first == command)
}

fn quote(value: &str) -> String {
    let is_plain =
        !value.is_empty() && !value.contains(|letter: char| letter == '=' || letter.is_whitespace());
    if is_plain { value.into() } else { format!("\"{value}\"") }
}

fn notation(position: &Position) -> Notation {
    Notation { variant: position.variant(), numbering: Numbering::FromB8 }
}

fn pos(game: &Game) -> String {
    let notation = notation(game.start());
    let moves: Vec<_> = game.moves().iter().map(|mv| notation.write(mv)).collect();
    let moves = if moves.is_empty() { String::new() } else { format!(" moves=\"{}\"", moves.join(" ")) };
    format!("pos pos={}{moves}", board(game.start()))
}

/// Letters cannot describe towers or Vigman's board, which go as a FEN.
fn board(position: &Position) -> String {
    if !notation(position).uses_numbers() {
        return position.to_string();
    }
    let side = if position.side() == Color::White { 'W' } else { 'B' };
    let letter = |square| position.tower(square).pieces().next().map_or('e', |piece| piece.letter());
    [side].into_iter().chain(Numbering::FromB8.squares(position.variant()).map(letter)).collect()
}

fn level(limits: &Limits, side: Color) -> String {
    let seconds = |time: Duration| (time.as_millis() as f64 / 1e3).to_string();
    let mut fields = Vec::new();
    if let Some(clock) = limits.clocks.map(|clocks| clocks[side as usize]) {
        // Hub adds the increment before the move, and the runner after it.
        let increment = clock.control.increment.min(clock.left);
        fields.extend(clock.moves_to_go().map(|moves| ("moves", moves.to_string())));
        fields.push(("time", seconds(clock.left - increment)));
        fields.extend((!increment.is_zero()).then(|| ("inc", seconds(increment))));
    }
    fields.extend(limits.move_time.map(|time| ("move-time", seconds(time))));
    fields.extend(limits.depth.map(|depth| ("depth", depth.to_string())));
    fields.extend(limits.nodes.map(|nodes| ("nodes", nodes.to_string())));
    fields.iter().fold("level".into(), |level, (name, value)| format!("{level} {name}={value}"))
}

fn score(men: f64) -> Score {
    let centi = (men * 100.0).round() as i32;
    match WIN - centi.saturating_abs() {
        plies @ 1..=LONGEST_WIN if centi > 0 => Score::Mate((plies + 1) / 2),
        plies @ 1..=LONGEST_WIN => Score::Mate(-plies / 2),
        _ => Score::Centi(centi),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_in_men_and_wins_in_plies() {
        let scores = [-0.12, 99.95, -99.96, 85.0].map(score);
        assert_eq!(scores, [Score::Centi(-12), Score::Mate(3), Score::Mate(-2), Score::Centi(8500)]);
    }
}
