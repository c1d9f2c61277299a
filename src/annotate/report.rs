//! The review as a page: the players' summaries, and each game's graph and turning points.

use std::fmt::{Result, Write};

use super::html::{self, escaped};
use super::review::{Mark, Remark, Review, ReviewedMove};
use super::summary::Players;
use super::words::{Language, Words};
use crate::notation::pdn::{FirstPly, Record};
use crate::notation::svg::Svg;
use crate::study::lines::move_number;

const STYLE: &str = "
h2 { margin: 2.5rem 0 0 } h2 + p { margin-top: 0 }
table { border-collapse: collapse } th, td { padding: .15rem .7rem; text-align: right; border-bottom: 1px solid #ddd }
tr > :first-child { text-align: left; padding-left: 0 }
.graph { width: 100%; background: #403d39; border-radius: 4px; overflow: visible }
.points { display: grid; grid-template-columns: repeat(auto-fill, minmax(14rem, 1fr)); gap: 1.2rem; margin-top: 1rem }
figcaption p { margin: .2rem 0; font-size: 14px }
";
const GRAPH: (f32, f32) = (800.0, 140.0);
/// The most diagrams for one game: the moves with most at stake.
const TURNING_POINTS: usize = 4;
const RED: &str = "#d22";
const GREEN: &str = "#184";

/// A whole page from the sections of [`section`].
pub(crate) fn page(language: Language, players: &Players, sections: &str) -> String {
    let words = language.words();
    let row = |(place, cells): (usize, Vec<String>)| {
        let tag = if place == 0 { "<th>" } else { "<td>" };
        format!("<tr>{tag}{}\n", cells.iter().map(|cell| escaped(cell)).collect::<Vec<_>>().join(tag))
    };
    let rows: String = players.table().into_iter().enumerate().map(row).collect();
    let (note, legend) = (words.summary_note, words.legend);
    let body = format!("<table>\n{rows}</table>\n<p class=aside>{note}<br>{legend}</p>\n{sections}");
    html::page(words, words.review, STYLE, &body)
}

pub(crate) fn section(language: Language, record: &Record, review: &Review) -> String {
    let mut page = String::new();
    // Writing to a string cannot fail.
    let _ = write_section(&mut page, language.words(), record, review);
    page
}

fn write_section(page: &mut String, words: &Words, record: &Record, review: &Review) -> Result {
    let (players, occasion) = (html::players(words, record), html::occasion(record).join(", "));
    writeln!(page, "<h2>{players}, {}</h2><p class=aside>{occasion}</p>", record.result)?;
    let first = record.first_ply();
    write_graph(page, words, first, review)?;

    let remarks = review.moves.iter().enumerate().filter_map(|(ply, it)| Some((ply, it.remark.as_ref()?)));
    let mut remarks: Vec<_> = remarks.collect();
    remarks.sort_by(|(_, a), (_, b)| b.stake.total_cmp(&a.stake));
    remarks.truncate(TURNING_POINTS);
    remarks.sort_by_key(|&(ply, _)| ply);
    writeln!(page, "<div class=points>")?;
    for (ply, remark) in remarks {
        write_turning_point(page, words, (first, ply), &review.moves[ply], remark)?;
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
    write!(page, "<figure>{diagram}<figcaption><b>{}</b>", marked_move(first, ply, reviewed, remark.mark))?;
    for (heading, from, moves) in [(sequel, ply + 1, &remark.sequel), (words.better, ply, &remark.better)] {
        if !moves.is_empty() {
            write!(page, "<p><span class=aside>{heading}:</span> {}</p>", html::line(first, from, moves))?;
        }
    }
    writeln!(page, "</figcaption></figure>")
}
