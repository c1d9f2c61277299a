//! A position drawn as SVG, for pages and for print.

use std::fmt::{self, Write};

use crate::rules::{Color, Move, Piece, Position, Square, Tower};

/// The side of a square, in the picture's units.
const SQUARE: f32 = 10.0;
/// Room for the coordinates, and for the sign of the side to move.
const MARGIN: f32 = 5.0;
/// The width of a square on screen.
const PIXELS: f32 = 40.0;

/// It displays as one `<svg>` element, which is also a whole file.
pub(crate) struct Svg<'a> {
    pub position: &'a Position,
    /// The side at the bottom.
    pub bottom: Color,
    /// In greys, for print.
    pub grey: bool,
    /// Moves to draw, each with its colour.
    pub arrows: &'a [(Move, &'static str)],
}

impl<'a> Svg<'a> {
    /// In colour, with White at the bottom.
    pub fn new(position: &'a Position) -> Svg<'a> {
        Svg { position, bottom: Color::White, grey: false, arrows: &[] }
    }

    fn size(&self) -> (u8, u8) {
        let geometry = &self.position.variant().spec().geometry;
        (geometry.files, geometry.ranks)
    }

    fn centre(&self, square: Square) -> (f32, f32) {
        let (files, ranks) = self.size();
        let (column, row) = match self.bottom {
            Color::White => (square.file, ranks - 1 - square.rank),
            Color::Black => (files - 1 - square.file, square.rank),
        };
        ((f32::from(column) + 0.5) * SQUARE, (f32::from(row) + 0.5) * SQUARE)
    }

    fn board(&self, f: &mut fmt::Formatter<'_>, width: f32, height: f32) -> fmt::Result {
        let (light, dark) = if self.grey { ("#fff", "#c4c4c4") } else { ("#f0d9b5", "#b58863") };
        write!(f, r#"<path d="M0 0H{width}V{height}H0z" fill="{light}"/><path fill="{dark}" d=""#)?;
        let (files, ranks) = self.size();
        let squares = (0..files).flat_map(|file| (0..ranks).map(move |rank| Square::new(file, rank)));
        for (x, y) in squares.filter(|square| square.is_dark()).map(|square| self.centre(square)) {
            write!(f, "M{} {}h{SQUARE}v{SQUARE}h-{SQUARE}z", x - SQUARE / 2.0, y - SQUARE / 2.0)?;
        }
        write!(
            f,
            r##""/><path d="M0 0H{width}V{height}H0z" fill="none" stroke="#222" stroke-width=".4"/>"##
        )?;
        f.write_str(r##"<g font-family="sans-serif" font-size="3.4" text-anchor="middle" fill="#555">"##)?;
        for file in 0..files {
            let x = self.centre(Square::new(file, 0)).0;
            write!(f, r#"<text x="{x}" y="{}">{}</text>"#, height + 3.8, char::from(b'a' + file))?;
        }
        for rank in 0..ranks {
            let y = self.centre(Square::new(0, rank)).1;
            write!(f, r#"<text x="-2.5" y="{}">{}</text>"#, y + 1.25, rank + 1)?;
        }
        f.write_str("</g>")
    }

    /// A tower is seen from the side, so that every prisoner shows.
    fn tower(&self, f: &mut fmt::Formatter<'_>, square: Square, tower: Tower) -> fmt::Result {
        let (x, y) = self.centre(square);
        if let Some(piece) = tower.top().filter(|_| tower.height() == 1) {
            let (fill, ink) = shades(piece);
            write!(f, r#"<circle cx="{x}" cy="{y}" r="3.9" fill="{fill}"/>"#)?;
            if piece.king {
                write!(
                    f,
                    r#"<path d="M{x} {y}m-2 1.5l-.5-3 1.5 1.3 1-2 1 2 1.5-1.3-.5 3z" fill="{ink}" stroke="none"/>"#
                )?;
            }
            return Ok(());
        }
        let height = tower.height() as f32;
        let thickness = (9.0 / height).min(2.6);
        for (depth, piece) in tower.pieces().enumerate() {
            let ((fill, ink), top) = (shades(piece), y + thickness * (depth as f32 - height / 2.0));
            write!(
                f,
                r##"<rect x="{}" y="{top:.2}" width="8" height="{thickness:.2}" rx=".6" fill="{fill}" stroke="#777" stroke-width=".2"/>"##,
                x - 4.0
            )?;
            if piece.king {
                let (middle, bar) = (top + thickness / 2.0, thickness / 2.5);
                write!(
                    f,
                    r#"<path d="M{} {middle:.2}h3" stroke="{ink}" stroke-width="{bar:.2}"/>"#,
                    x - 1.5
                )?;
            }
        }
        Ok(())
    }

    fn arrow(&self, f: &mut fmt::Formatter<'_>, mv: &Move, colour: &str) -> fmt::Result {
        for route in mv.routes() {
            let mut points = String::new();
            for (x, y) in route.path().iter().map(|&square| self.centre(square)) {
                write!(points, "{x},{y} ")?;
            }
            let (x, y) = self.centre(route.end());
            write!(
                f,
                r#"<g opacity=".8"><polyline points="{}" fill="none" stroke="{colour}" stroke-width="1.4" stroke-linejoin="round"/><circle cx="{x}" cy="{y}" r="1.8" fill="{colour}"/></g>"#,
                points.trim_end()
            )?;
        }
        Ok(())
    }
}

/// The colour of a piece, and that of its crown.
fn shades(piece: Piece) -> (&'static str, &'static str) {
    if piece.color == Color::White { ("#fff", "#222") } else { ("#222", "#fff") }
}

impl fmt::Display for Svg<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (files, ranks) = self.size();
        let (width, height) = (f32::from(files) * SQUARE, f32::from(ranks) * SQUARE);
        let (outer_width, outer_height) = (width + 2.0 * MARGIN, height + MARGIN + 1.0);
        write!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="-{MARGIN} -1 {outer_width} {outer_height}" role="img" aria-label="{}">"#,
            outer_width * PIXELS / SQUARE,
            outer_height * PIXELS / SQUARE,
            self.position
        )?;
        self.board(f, width, height)?;
        f.write_str(r##"<g stroke="#222" stroke-width=".4">"##)?;
        self.position.towers().try_for_each(|(square, tower)| self.tower(f, square, tower))?;
        let side = self.position.side();
        let (y, (fill, _)) = (
            if side == self.bottom { height - 2.0 } else { 2.0 },
            shades(Piece { color: side, king: false }),
        );
        write!(f, r#"<circle cx="{}" cy="{y}" r="1.6" fill="{fill}"/></g>"#, width + 2.8)?;
        self.arrows.iter().try_for_each(|(mv, colour)| self.arrow(f, mv, colour))?;
        f.write_str("</svg>")
    }
}
