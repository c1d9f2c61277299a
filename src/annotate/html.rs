//! The review as a page that needs no other file: a graph and the turning points of each game.

use std::fmt::{Result, Write};

use super::{Mark, Review, ReviewedMove};
use crate::notation::pdn::Record;
use crate::rules::{Color, Move, Position, Square};

const HEAD: &str = r#"<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Game review</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
h2 { margin: 2.5rem 0 0 } h2 + p { margin-top: 0; color: #666 }
.graph { width: 100%; background: #403d39; border-radius: 4px }
.points { display: flex; flex-wrap: wrap; gap: 1.5rem } figure { width: 14rem; margin: 1rem 0 0 }
</style>
<h1>Game review</h1>
<p>The graphs show White's expected result. A red arrow is the move played, a green one the better move.</p>
"#;
const GRAPH: (f32, f32) = (800.0, 140.0);
/// The most diagrams for one game: its costliest moves.
const TURNING_POINTS: usize = 4;

/// A whole page from the sections of [`section`].
pub(crate) fn page(sections: &str) -> String {
    format!("{HEAD}{sections}</html>\n")
}

pub(crate) fn section(record: &Record, review: &Review) -> String {
    let mut html = String::new();
    // Writing to a string cannot fail.
    let _ = write_section(&mut html, record, review);
    html
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn write_section(html: &mut String, record: &Record, review: &Review) -> Result {
    let tag = |name| record.tag(name).filter(|value| !value.is_empty()).map(escaped);
    let [white, black] = ["White", "Black"].map(|side| tag(side).unwrap_or_else(|| side.to_owned()));
    let occasion: Vec<_> = ["Event", "Site", "Date"].into_iter().filter_map(tag).collect();
    writeln!(html, "<h2>{white} – {black}, {}</h2><p>{}</p>", record.result, occasion.join(", "))?;
    write_graph(html, review)?;

    let expected =
        |ply: usize| ply.checked_sub(1).map_or(review.start, |ply| review.moves[ply].after).expected;
    let swing = |ply: &usize| (expected(ply + 1) - expected(*ply)).abs();
    let mut marked: Vec<_> =
        (0..review.moves.len()).filter(|&ply| review.moves[ply].mark.is_some()).collect();
    marked.sort_by(|a, b| swing(b).total_cmp(&swing(a)));
    marked.truncate(TURNING_POINTS);
    marked.sort_unstable();
    writeln!(html, "<div class=points>")?;
    let black_starts = usize::from(record.start.side() == Color::Black);
    for ply in marked {
        write_turning_point(html, (ply + black_starts) / 2 + 1, &review.moves[ply])?;
    }
    writeln!(html, "</div>")
}

fn write_graph(html: &mut String, review: &Review) -> Result {
    let (width, height) = GRAPH;
    let point = |ply: usize, expected: f32| {
        (width * ply as f32 / review.moves.len().max(1) as f32, height * (1.0 - expected))
    };
    write!(
        html,
        r##"<svg class=graph viewBox="0 0 {width} {height}" role=img aria-label="Evaluation graph"><polygon fill="#eee" points="0,{height}"##
    )?;
    for (ply, assessment) in
        std::iter::once(review.start).chain(review.moves.iter().map(|mv| mv.after)).enumerate()
    {
        let (x, y) = point(ply, assessment.expected);
        write!(html, " {x:.0},{y:.0}")?;
    }
    write!(html, r##" {width},{height}"/><path d="M0 {}H{width}" stroke="#888"/>"##, height / 2.0)?;
    for (ply, reviewed) in review.moves.iter().enumerate() {
        if let Some((mark, _)) = &reviewed.mark {
            let ((x, y), colour) = (point(ply + 1, reviewed.after.expected), colour_of(*mark));
            write!(
                html,
                r#"<circle cx="{x:.0}" cy="{y:.0}" r="5" fill="{colour}"><title>{}{}</title></circle>"#,
                reviewed.mv,
                mark.sign()
            )?;
        }
    }
    writeln!(html, "</svg>")
}

fn colour_of(mark: Mark) -> &'static str {
    ["#56b4e9", "#e69f00", "#df5353"][mark as usize]
}

fn write_turning_point(html: &mut String, number: usize, reviewed: &ReviewedMove) -> Result {
    let Some((mark, better)) = &reviewed.mark else { return Ok(()) };
    let position = &reviewed.before;
    write!(html, "<figure>")?;
    write_board(html, position)?;
    write_arrow(html, position, &reviewed.mv, "#d22")?;
    write_arrow(html, position, &better[0], "#184")?;
    let dots = if position.side() == Color::White { "." } else { "…" };
    let line: Vec<_> = better.iter().take(4).map(Move::to_string).collect();
    writeln!(
        html,
        "</svg><figcaption><b>{number}{dots} {}{}</b><br>Better: {}</figcaption></figure>",
        reviewed.mv,
        mark.sign(),
        line.join(" ")
    )
}

/// A square is ten units wide.
fn centre(position: &Position, square: Square) -> (u8, u8) {
    (10 * square.file + 5, 10 * (position.variant().spec().geometry.ranks - square.rank) - 5)
}

/// Leaves the picture open for arrows.
fn write_board(html: &mut String, position: &Position) -> Result {
    let geometry = &position.variant().spec().geometry;
    let (width, height) = (10 * geometry.files, 10 * geometry.ranks);
    write!(
        html,
        r##"<svg viewBox="0 0 {width} {height}" role=img aria-label="{position}"><path d="M0 0H{width}V{height}H0z" fill="#f0d9b5"/><path fill="#b58863" d=""##
    )?;
    for bit in crate::rules::bits(geometry.squares) {
        let (x, y) = centre(position, geometry.square(bit));
        write!(html, "M{} {}h10v10h-10z", x - 5, y - 5)?;
    }
    write!(html, r#""/>"#)?;
    for (square, tower) in position.towers() {
        let (x, y) = centre(position, square);
        let white = tower.top().is_some_and(|top| top.color == Color::White);
        let (fill, ink) = if white { ("#fff", "#222") } else { ("#222", "#fff") };
        write!(html, r##"<circle cx="{x}" cy="{y}" r="4" fill="{fill}" stroke="#222" stroke-width=".4"/>"##)?;
        if tower.top().is_some_and(|top| top.king) {
            write!(
                html,
                r#"<circle cx="{x}" cy="{y}" r="2.6" fill="none" stroke="{ink}" stroke-width=".6"/>"#
            )?;
        }
        if tower.height() > 1 {
            write!(
                html,
                r#"<text x="{x}" y="{y}" dy="1.4" font-size="4" text-anchor="middle" fill="{ink}">{}</text>"#,
                tower.height()
            )?;
        }
    }
    Ok(())
}

fn write_arrow(html: &mut String, position: &Position, mv: &Move, colour: &str) -> Result {
    for route in mv.routes() {
        let points =
            route.path().iter().map(|&square| centre(position, square)).map(|(x, y)| format!("{x},{y}"));
        let (points, (x, y)) = (points.collect::<Vec<_>>().join(" "), centre(position, route.end()));
        write!(
            html,
            r#"<g opacity=".8"><polyline points="{points}" fill="none" stroke="{colour}" stroke-width="1.4"/><circle cx="{x}" cy="{y}" r="1.8" fill="{colour}"/></g>"#
        )?;
    }
    Ok(())
}
