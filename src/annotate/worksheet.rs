//! Exercises as a page to print: diagrams first, and the answers on a sheet of their own.

use super::answer::Answer;
use super::comments::without_scores;
use super::exercises::{LEVEL_TAG, MISTAKE_TAG, THEME_TAG};
use super::html::{self, escaped};
use super::words::{Language, Words};
use crate::notation::pdn::{Line, Record};
use crate::notation::svg::Svg;
use crate::rules::{Color, Variant};
use crate::study::exercise::Theme;
use crate::study::lines::{move_number, names};
use crate::study::player;
use crate::tables::Wdl;

const STYLE: &str = "
@page { margin: 12mm }
h1, h2 { font-size: 18px; margin: 0 0 .6rem }
.tasks { display: grid; grid-template-columns: repeat(3, 1fr); gap: .6rem 1.5rem }
figcaption { text-align: center; font-size: 12px }
figcaption small { display: block; min-height: 1.45em }
figcaption::after { content: ''; display: block; height: 1.5rem; border-bottom: 1px solid #999; margin: 0 6% }
.answers { break-before: page; margin-top: 100vh } li { break-inside: avoid; margin-bottom: .4rem } li::marker { font-weight: bold; content: counter(list-item) ') ' }
@media print { body { margin: 0; padding: 0 } .answers { margin-top: 0 } }
";

/// A sheet in the making. Each game is one exercise, whose start is the task.
pub(crate) struct Worksheet {
    words: &'static Words,
    count: usize,
    tasks: String,
    answers: String,
}

impl Worksheet {
    pub fn new(language: Language) -> Worksheet {
        Worksheet { words: language.words(), count: 0, tasks: String::new(), answers: String::new() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// `given` is the line that the answer was read from, for its comments.
    pub fn add(&mut self, record: &Record, given: &Line, answer: &Answer) {
        self.count += 1;
        let (words, position) = (self.words, &record.start);
        let [to_move, to_win, to_draw] = words.tasks;
        let task = match answer.goal {
            Some(Wdl::Win) => to_win,
            Some(Wdl::Draw) => to_draw,
            _ => to_move,
        };
        let game = Some(position.variant()).filter(|&variant| variant != Variant::default());
        let details = [
            game.map(|variant| words.variant(variant).to_owned()),
            record.tag(LEVEL_TAG).map(|level| format!("{} {}", words.level, escaped(level))),
            record.tag(MISTAKE_TAG).map(|mv| format!("{} {}?", words.last_move, escaped(mv))),
        ];
        let details = details.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        let diagram = Svg { grey: true, bottom: position.side(), ..Svg::new(position) };
        let (number, side) = (self.count, words.side(position.side()));
        self.tasks += &format!(
            "<figure>{diagram}<figcaption><b>{number}.</b> {side} {task}\
             <small class=aside>{details}</small></figcaption></figure>\n"
        );
        let (moves, notes) = (moves(words, position.side(), answer), notes(words, record, given));
        self.answers += &format!("<li>{moves}<br><span class=aside>{notes}</span>\n");
    }

    pub fn page(&self, title: Option<&str>) -> String {
        let Worksheet { words, tasks, answers, .. } = self;
        let body = format!(
            "<div class=tasks>\n{tasks}</div>\n<section class=answers><h2>{}</h2><ol>\n{answers}</ol></section>\n",
            words.answers
        );
        html::page(words, &escaped(title.unwrap_or(words.exercises)), STYLE, &body)
    }
}

fn moves(words: &Words, side: Color, answer: &Answer) -> String {
    let line = html::line(side, 0, &answer.line);
    let mut parts = vec![match answer.is_guess {
        _ if answer.line.is_empty() => words.no_answer.to_owned(),
        true => format!("<b>{}:</b> {line}", words.not_proved),
        false => line,
    }];
    let others = |(ply, moves): &(usize, Vec<_>)| {
        format!("<span>{}&nbsp;{}</span>", move_number(side, *ply), names(moves).join(",</span> <span>"))
    };
    if !answer.accepted.is_empty() {
        let lists: Vec<_> = answer.accepted.iter().map(others).collect();
        parts.push(format!("{}: <span class=line>{}</span>", words.as_good, lists.join("; ")));
    }
    for trap in &answer.traps {
        let refutation = html::line(side, 1, &trap[1..]);
        parts.push(format!("{} {}? {refutation}", words.but_not, html::line(side, 0, &trap[..1])));
    }
    parts.join("<br>")
}

/// The theme, the game, and the last comments of the answer.
fn notes(words: &Words, record: &Record, given: &Line) -> String {
    let theme =
        record.tag(THEME_TAG).map(|tag| Theme::from_code(tag).map_or(tag, |theme| words.theme(theme)));
    let is_named = [Color::White, Color::Black].into_iter().any(|side| player(record, side).is_some());
    let source: Vec<_> =
        is_named.then(|| html::players(words, record)).into_iter().chain(html::occasion(record)).collect();
    let comments =
        given.nodes.last().into_iter().flat_map(|node| node.comments.clone()).filter_map(without_scores);
    let mut notes: Vec<_> = theme.map(escaped).into_iter().chain([source.join(", ")]).collect();
    notes.extend(comments.map(|text| escaped(&words.translated(&text))));
    notes.retain(|note| !note.is_empty());
    notes.join("; ")
}
