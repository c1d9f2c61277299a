//! The review as a page: the players' summaries and mistakes, an index, and each game's graph and turning points.

use std::collections::BTreeMap;
use std::fmt::{Result, Write};

use super::html::{self, escaped};
use super::review::{Mark, Remark, Review, ReviewedMove};
use super::summary::Players;
use super::words::{Language, Words};
use crate::notation::pdn::{FirstPly, Record};
use crate::notation::svg::Svg;
use crate::rules::Color;
use crate::study::lines::move_number;

const STYLE: &str = "
h2 { margin: 2.5rem 0 0 } h2 + p { margin-top: 0 }
table { border-collapse: collapse } th, td { padding: .15rem .7rem; text-align: right; border-bottom: 1px solid #ddd }
tr > :first-child { text-align: left; padding-left: 0 }
.graph { width: 100%; background: #403d39; border-radius: 4px; overflow: visible }
.points { display: grid; grid-template-columns: repeat(auto-fill, minmax(14rem, 1fr)); gap: 1.2rem; margin-top: 1rem }
figcaption p { margin: .2rem 0; font-size: 14px }
figure:target { outline: 3px solid #e69f00; outline-offset: .4rem } [id] { scroll-margin-top: 1rem }
h3 { margin: 1rem 0 0 } h3 + * { margin-top: 0 } li a + a { margin-left: .6rem; white-space: nowrap }
";
const GRAPH: (f32, f32) = (800.0, 140.0);
/// Every mistake has a diagram, and so do this many of a game's only moves: those with most at stake.
const ONLY_MOVES: usize = 4;
const RED: &str = "#d22";
const GREEN: &str = "#184";

/// A report in the making.
pub(crate) struct Report {
    words: &'static Words,
    /// For each player, a list item for each game in which they erred.
    mistakes: BTreeMap<String, String>,
    index: String,
    sections: String,
}

impl Report {
    pub fn new(language: Language) -> Report {
        let words = language.words();
        Report { words, mistakes: BTreeMap::new(), index: String::new(), sections: String::new() }
    }

    /// `number` is the game's place in its file.
    pub fn add(&mut self, number: u64, record: &Record, review: &Review) {
        let title = format!("{}, {}", html::players(self.words, record), record.result);
        let occasion = html::occasion(record).join(", ");
        self.index += &format!(
            "<li value={number}><a href=\"#game-{number}\">{title}</a> <span class=aside>{occasion}</span>\n"
        );
        for side in [Color::White, Color::Black] {
            let links = mistake_links(number, record, review, side);
            let list = self.mistakes.entry(self.words.name(record, side).to_owned()).or_default();
            if !links.is_empty() {
                *list +=
                    &format!("<li><a class=aside href=\"#game-{number}\">{number}. {title}</a>{links}\n");
            }
        }
        self.sections +=
            &format!("<h2 id=game-{number}>{number}. {title}</h2><p class=aside>{occasion}</p>\n");
        // Writing to a string cannot fail.
        let _ = write_game(&mut self.sections, self.words, number, record, review);
    }

    /// `players` must have been given the same games.
    pub fn page(&self, players: &Players) -> String {
        let Report { words, index, sections, .. } = self;
        let (mut rows, mut lists) = (String::new(), String::new());
        for (place, cells) in players.table().into_iter().enumerate() {
            let name = escaped(&cells[0]);
            if place == 0 {
                rows += &format!("<tr><th>{}\n", cells.join("<th>"));
                continue;
            }
            rows +=
                &format!("<tr><td><a href=\"#player-{place}\">{name}</a><td>{}\n", cells[1..].join("<td>"));
            let list = self.mistakes.get(&cells[0]).filter(|list| !list.is_empty());
            let list =
                list.map_or(format!("<p>{}</p>", words.no_mistakes), |list| format!("<ul>\n{list}</ul>"));
            lists += &format!("<h3 id=player-{place}>{name}</h3>{list}\n");
        }
        let Words { summary_note, legend, games, mistakes, .. } = words;
        let body = format!(
            "<table>\n{rows}</table>\n<p class=aside>{summary_note}<br>{legend}</p>\n\
             <h2>{games}</h2><ol>\n{index}</ol>\n<h2>{mistakes}</h2>\n{lists}{sections}"
        );
        html::page(words, words.review, STYLE, &body)
    }
}

fn anchor(game: u64, ply: usize) -> String {
    format!("game-{game}-ply-{ply}")
}

fn mistake_links(game: u64, record: &Record, review: &Review, side: Color) -> String {
    let link = |(ply, reviewed): (usize, &ReviewedMove)| {
        let mark =
            reviewed.mark().filter(|&mark| mark != Mark::OnlyMove && reviewed.before.side() == side)?;
        let text = marked_move(record.first_ply(), ply, reviewed, mark);
        Some(format!(" <a href=\"#{}\">{text}</a>", anchor(game, ply)))
    };
    review.moves.iter().enumerate().filter_map(link).collect()
}

fn write_game(page: &mut String, words: &Words, game: u64, record: &Record, review: &Review) -> Result {
    let first = record.first_ply();
    write_graph(page, words, first, review)?;

    let remarks = review.moves.iter().enumerate().filter_map(|(ply, it)| Some((ply, it.remark.as_ref()?)));
    let (mut praised, mut remarks): (Vec<_>, Vec<_>) = remarks.partition(|(_, it)| it.mark == Mark::OnlyMove);
    praised.sort_by(|(_, a), (_, b)| b.stake.total_cmp(&a.stake));
    remarks.extend(praised.into_iter().take(ONLY_MOVES));
    remarks.sort_by_key(|&(ply, _)| ply);
    writeln!(page, "<div class=points>")?;
    for (ply, remark) in remarks {
        write!(page, "<figure id={}>", anchor(game, ply))?;
        write_turning_point(page, words, (first, ply), &review.moves[ply], remark)?;
        writeln!(page, "</figure>")?;
    }
    writeln!(page, "</div>")
}

fn write_graph(page: &mut String, words: &Words, first: FirstPly, review: &Review) -> Result {
    let ((width, height), label) = (GRAPH, words.graph);
    let point = |ply: usize, expected: f32| {
        (width * ply as f32 / review.moves.len().max(1) as f32, height * (1.0 - expected))
    };
    write!(
        page,
        r##"<svg class=graph viewBox="0 0 {width} {height}" role=img aria-label="{label}"><polygon fill="#eee" points="0,{height}"##
    )?;
    for (ply, assessment) in
        std::iter::once(review.start).chain(review.moves.iter().map(|mv| mv.after)).enumerate()
    {
        let (x, y) = point(ply, assessment.chances.expected());
        write!(page, " {x:.0},{y:.0}")?;
    }
    write!(page, r##" {width},{height}"/><path d="M0 {}H{width}" stroke="#888"/>"##, height / 2.0)?;
    for (ply, reviewed) in review.moves.iter().enumerate() {
        if let Some(mark) = reviewed.mark() {
            let (x, y) = point(ply + 1, reviewed.after.chances.expected());
            let colour = ["#2a9d55", "#56b4e9", "#e69f00", "#df5353"][mark as usize];
            let title = marked_move(first, ply, reviewed, mark);
            write!(
                page,
                r#"<circle cx="{x:.0}" cy="{y:.0}" r="5" fill="{colour}"><title>{title}</title></circle>"#
            )?;
        }
    }
    writeln!(page, "</svg>")
}

fn marked_move(first: FirstPly, ply: usize, reviewed: &ReviewedMove, mark: Mark) -> String {
    format!("{} {}{}", move_number(first, ply), reviewed.mv, mark.sign())
}

fn write_turning_point(
    page: &mut String,
    words: &Words,
    (first, ply): (FirstPly, usize),
    reviewed: &ReviewedMove,
    remark: &Remark,
) -> Result {
    let (arrows, sequel) = match remark.better.first() {
        Some(&better) => (vec![(reviewed.mv, RED), (better, GREEN)], words.punishment),
        None => (vec![(reviewed.mv, GREEN)], words.only_move),
    };
    let diagram = Svg { arrows: &arrows, ..Svg::new(&reviewed.before) };
    write!(page, "{diagram}<figcaption><b>{}</b>", marked_move(first, ply, reviewed, remark.mark))?;
    for (heading, from, moves) in [(sequel, ply + 1, &remark.sequel), (words.better, ply, &remark.better)] {
        if !moves.is_empty() {
            write!(page, "<p><span class=aside>{heading}:</span> {}</p>", html::line(first, from, moves))?;
        }
    }
    write!(page, "</figcaption>")
}
