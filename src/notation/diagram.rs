//! A position drawn in plain text.

use crate::rules::{Piece, Position, Square};

/// The board with White at the bottom. A tower shows all its pieces, the top one first.
pub(crate) fn diagram(position: &Position) -> String {
    let variant = position.variant();
    let geometry = &variant.spec().geometry;
    let width = position.towers().map(|(_, tower)| tower.height() as usize).max().unwrap_or(1);
    let cell = |square: Square| match position.tower(square).pieces().map(Piece::letter).collect::<String>() {
        pieces if !pieces.is_empty() => pieces,
        _ if square.is_dark() || variant.lanes() == 2 => ".".to_owned(),
        _ => String::new(),
    };
    let row = |text: &dyn Fn(u8) -> String| -> String {
        (0..geometry.files).map(|file| format!(" {:^width$}", text(file))).collect()
    };
    let border = format!("  +{}+\n", "-".repeat((width + 1) * usize::from(geometry.files) + 1));
    let ranks: String = (0..geometry.ranks)
        .rev()
        .map(|rank| format!("{} |{} |\n", rank + 1, row(&|file| cell(Square::new(file, rank)))))
        .collect();
    let files = row(&|file| char::from(b'a' + file).to_string());
    format!("{border}{ranks}{border}   {}\n{} to move", files.trim_end(), position.side())
}
