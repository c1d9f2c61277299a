//! Exercises as a page to print: diagrams first, and the answers on a sheet of their own.

use super::html::{self, escaped};
use super::words::{Language, Words};
use crate::notation::pdn::{GameResult, Record};
use crate::notation::svg::Svg;
use crate::rules::{Color, Variant};
use crate::study::player;

const STYLE: &str = "
@page { margin: 12mm }
h1, h2 { font-size: 18px; margin: 0 0 .6rem }
.tasks { display: grid; grid-template-columns: repeat(3, 1fr); gap: .6rem 1.5rem }
figcaption { text-align: center; font-size: 13px }
figcaption::after { content: ''; display: block; height: 1.9rem; border-bottom: 1px solid #999; margin: 0 6% }
.answers { break-before: page; margin-top: 100vh } li { break-inside: avoid; margin-bottom: .4rem } li::marker { font-weight: bold; content: counter(list-item) ') ' }
@media print { body { margin: 0; padding: 0 } .answers { margin-top: 0 } }
";

/// A sheet in the making. Each game is one exercise: its start is the task, and its moves the answer.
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

    pub fn add(&mut self, record: &Record) {
        self.count += 1;
        let (words, position) = (self.words, &record.start);
        let [to_move, to_win, to_draw] = words.tasks;
        let task = match record.result {
            GameResult::Win(winner) if winner == position.side() => to_win,
            GameResult::Draw => to_draw,
            _ => to_move,
        };
        let game = Some(position.variant()).filter(|&variant| variant != Variant::default());
        let game = game.map(|variant| format!(" ({})", words.variant(variant))).unwrap_or_default();
        let diagram = Svg { grey: true, ..Svg::new(position) };
        let (number, side) = (self.count, words.side(position.side()));
        self.tasks += &format!(
            "<figure>{diagram}<figcaption><b>{number}.</b> {side} {task}{game}</figcaption></figure>\n"
        );
        self.answers += &answer(words, record);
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

fn answer(words: &Words, record: &Record) -> String {
    let moves: Vec<_> = record.main.nodes.iter().map(|node| node.mv).collect();
    let solution = if moves.is_empty() {
        words.no_answer.to_owned()
    } else {
        html::line(record.start.side(), 0, &moves)
    };
    let is_named = [Color::White, Color::Black].into_iter().any(|side| player(record, side).is_some());
    let source: Vec<_> =
        is_named.then(|| html::players(words, record)).into_iter().chain(html::occasion(record)).collect();
    let comments = record.main.nodes.last().into_iter().flat_map(|node| &node.comments);
    let mut notes: Vec<_> =
        [source.join(", ")].into_iter().chain(comments.map(|text| escaped(text))).collect();
    notes.retain(|note| !note.is_empty());
    format!("<li>{solution}<br><span class=aside>{}</span>\n", notes.join("; "))
}
