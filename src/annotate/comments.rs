//! The review written into the game itself.

use super::review::{Mark, Remark, Review};
use super::words::Language;
use crate::notation::pdn::{FirstPly, Line, Node, Record};
use crate::rules::Move;
use crate::search::Verdict;
use crate::study::judge::{Assessment, Score};
use crate::study::lines::move_number;
use crate::tables::Wdl;

const SCORE_COMMAND: &str = "[%eval";
const CHANCES_COMMAND: &str = "[%wdl";

impl Review {
    /// Adds the review to the game. What was there stays, but for the scores of an earlier review.
    pub fn write_in(&self, language: Language, record: &mut Record) {
        self.write_labelled(language.words().best_play_after, record);
    }

    /// As [`Review::write_in`], in any language: these are its only words.
    pub fn write_labelled(&self, best_play_after: &str, record: &mut Record) {
        let first = record.first_ply();
        let nodes = &mut record.main.nodes;
        for (node, reviewed) in nodes.iter_mut().zip(&self.moves) {
            node.comments =
                std::mem::take(&mut node.comments).into_iter().filter_map(without_scores).collect();
            node.comments.extend(score_comment(reviewed.after));
            let Some(remark) = &reviewed.remark else { continue };
            if !node.nags.iter().any(|glyph| (1..=6).contains(glyph)) {
                node.nags.push(remark.mark.glyph());
            }
            add_variation(node, &remark.better, None);
        }
        for (ply, reviewed) in self.moves.iter().enumerate() {
            if let Some(remark) = reviewed.remark.as_ref().filter(|remark| remark.mark != Mark::OnlyMove) {
                self.add_punishment(nodes, ply, remark, label(best_play_after, first, ply, &reviewed.mv));
            }
        }
    }

    /// The punishment branches off where the game left it. If the game ended first, it starts by
    /// repeating the last move, since a variation must replace one.
    fn add_punishment(&self, nodes: &mut [Node], ply: usize, remark: &Remark, label: String) {
        let followed =
            |&nth: &usize| self.moves.get(ply + 1 + nth).is_some_and(|it| it.starts(&remark.sequel[nth..]));
        let shared = (0..remark.sequel.len()).take_while(followed).count();
        let rest = &remark.sequel[shared..];
        if let Some(node) = nodes.get_mut(ply + 1 + shared) {
            add_variation(node, rest, Some(label));
        } else if let Some(last) = nodes.last_mut().filter(|_| !rest.is_empty()) {
            let line = [&[last.mv], rest].concat();
            add_variation(last, &line, Some(label));
        }
    }
}

fn label(words: &str, first: FirstPly, ply: usize, mv: &Move) -> String {
    format!("{words} {} {mv}", move_number(first, ply))
}

/// Adds a line unless one that starts alike is there already.
fn add_variation(node: &mut Node, moves: &[Move], comment: Option<String>) {
    let starts_alike = |line: &Line| line.nodes.first().map(|first| &first.mv) == moves.first();
    if !moves.is_empty() && !node.variations.iter().any(starts_alike) {
        let nodes = moves.iter().copied().map(Node::new).collect();
        node.variations.push(Line { comments: comment.into_iter().collect(), nodes });
    }
}

/// A comment with every score and all chances cut out, unless nothing else is left.
pub(super) fn without_scores(comment: String) -> Option<String> {
    [SCORE_COMMAND, CHANCES_COMMAND].into_iter().try_fold(comment, without_command)
}

fn without_command(comment: String, command: &str) -> Option<String> {
    let (lower, mut kept, mut from) = (comment.to_ascii_lowercase(), Vec::new(), 0);
    for (start, _) in lower.match_indices(command) {
        let rest = &lower[start + command.len()..];
        let is_score = rest.starts_with(|next: char| !next.is_alphabetic());
        if let Some(end) = rest.find(['[', ']']).filter(|&end| is_score && rest[end..].starts_with(']')) {
            kept.push(comment[from..start].trim());
            from = start + command.len() + end + 1;
        }
    }
    if kept.is_empty() {
        return Some(comment);
    }
    kept.push(comment[from..].trim());
    kept.retain(|part| !part.is_empty());
    (!kept.is_empty()).then(|| kept.join(" "))
}

fn score_comment(assessment: Assessment) -> Option<String> {
    let value = match assessment.score {
        Score::Hundredths(value) => format!("{:.2}", f64::from(value) / 100.0),
        Score::Ends(plies) => format!("#{}", Verdict::moves_to_end(plies)),
        Score::Certain(Wdl::Draw) => "0.00".to_owned(),
        Score::Certain(_) if assessment.is_over => return None,
        Score::Certain(wdl) => wdl.to_string(),
    };
    let [wins, draws, losses] = assessment.chances.per_mille();
    let chances =
        assessment.score.result().is_none().then(|| format!(" {CHANCES_COMMAND} {wins} {draws} {losses}]"));
    Some(format!("{SCORE_COMMAND} {value}]{}", chances.unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_scores_are_cut_out_of_a_comment() {
        for (comment, left) in [
            ("[%eval 0.35]", None),
            ("[%eval 0.35] [%wdl 300 700 0] good", Some("good")),
            ("[%eval 0.3] [%EVAL\n#-2,18]", None),
            ("[%eval 0.35] [%clk 0:01:00]", Some("[%clk 0:01:00]")),
            ("[%clk 0:01:00][%eval -1] Зевок!", Some("[%clk 0:01:00] Зевок!")),
            ("so  [%evaluation x] and [%eval [%clk 1]", Some("so  [%evaluation x] and [%eval [%clk 1]")),
        ] {
            assert_eq!(without_scores(comment.to_owned()).as_deref(), left);
        }
    }
}
