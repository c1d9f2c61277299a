//! UCI, as `protocol.md` adapts it to draughts.

use std::fmt::Write;

use super::words::{Dialect, Introduction, Words};
use crate::arena::search::{Info, Limits, Score};
use crate::rules::{DrawRules, Game, Rules, Variant};

pub(super) struct Uci;

impl Dialect for Uci {
    fn words(&self) -> &'static Words {
        &Words {
            greeting: ("uci", "uciok"),
            start: ("isready", "readyok"),
            new_game: ("ucinewgame\nisready", "readyok"),
            ponder_option: "Ponder",
            ponder_hit: "ponderhit",
            best_move: "bestmove",
        }
    }

    fn read_introduction(&self, line: &str, introduction: &mut Introduction) {
        if let Some(name) = line.strip_prefix("id name ") {
            introduction.name = Some(name.into());
        } else if let Some((name, _)) = line.strip_prefix("option name ").and_then(|s| s.split_once(" type "))
        {
            introduction.options.push((name.trim().into(), String::new()));
        }
    }

    fn rule_options(
        &self,
        variant: Variant,
        rules: Rules,
        _: &Introduction,
    ) -> Vec<(&'static str, &'static str)> {
        let options = [
            (variant != Variant::default()).then_some(("UCI_Variant", variant.name())),
            (rules.draws != DrawRules::default()).then_some(("DrawRules", rules.draws.name())),
            rules.last_piece_loses.then_some(("LastPieceLoses", "true")),
        ];
        options.into_iter().flatten().collect()
    }

    fn set_option(&self, name: &str, value: &str) -> String {
        format!("setoption name {name}{}{value}", if value.is_empty() { "" } else { " value " })
    }

    fn read_error(&self, line: &str) -> Option<String> {
        line.strip_prefix("info string error:").map(|cause| cause.trim().into())
    }

    fn search(&self, game: &Game, limits: &Limits, ponder: bool) -> String {
        let mut lines = format!("position fen {}", game.start());
        for (ply, mv) in game.moves().iter().enumerate() {
            let _ = write!(lines, "{} {mv}", if ply == 0 { " moves" } else { "" });
        }
        lines += if ponder { "\ngo ponder" } else { "\ngo" };
        let mut fields = Vec::new();
        if let Some(clocks @ [white, black]) = limits.clocks {
            fields.extend([
                ("wtime", white.left.as_millis()),
                ("btime", black.left.as_millis()),
                ("winc", white.control.increment.as_millis()),
                ("binc", black.control.increment.as_millis()),
            ]);
            let own = clocks[game.position().side() as usize];
            fields.extend(own.moves_to_go().map(|moves| ("movestogo", moves.into())));
        }
        fields.extend(limits.move_time.map(|time| ("movetime", time.as_millis())));
        fields.extend(limits.depth.map(|depth| ("depth", depth.into())));
        fields.extend(limits.nodes.map(|nodes| ("nodes", nodes.into())));
        for (name, value) in fields {
            let _ = write!(lines, " {name} {value}");
        }
        lines
    }

    fn read_info(&self, line: &str, info: &mut Info) {
        let Some(fields) = line.strip_prefix("info ") else { return };
        let mut words = fields.split_whitespace().take_while(|word| !matches!(*word, "string" | "pv"));
        let mut new = *info;
        while let Some(word) = words.next() {
            match word {
                "multipv" if words.next() != Some("1") => return,
                "depth" => new.depth = words.next().and_then(|depth| depth.parse().ok()),
                "nps" => new.nps = words.next().and_then(|nps| nps.parse().ok()),
                "cp" => new.score = words.next().and_then(|centi| centi.parse().ok()).map(Score::Centi),
                "mate" => new.score = words.next().and_then(|moves| moves.parse().ok()).map(Score::Mate),
                _ => {}
            }
        }
        *info = new;
    }

    fn read_best_move(&self, fields: &str) -> (String, Option<String>) {
        let mut words = fields.split_whitespace();
        let best = words.next().unwrap_or_default().into();
        (best, words.skip_while(|&word| word != "ponder").nth(1).map(String::from))
    }

    fn play(&self, game: &mut Game, text: &str) -> anyhow::Result<()> {
        Ok(game.play_text(text).map(drop)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_best_line_counts() {
        let mut info = Info::default();
        Uci.read_info("info depth 7 seldepth 9 multipv 1 score cp -12 nps 5000 pv c3-d4", &mut info);
        Uci.read_info("info depth 8 multipv 2 score mate -3", &mut info);
        Uci.read_info("info string depth 99", &mut info);
        assert_eq!(info, Info { score: Some(Score::Centi(-12)), depth: Some(7), nps: Some(5000) });
    }
}
