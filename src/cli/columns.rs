//! Rows of text, lined up for a terminal.

use std::io::{self, Write};

/// The first `texts` columns are set to the left, and the rest, which hold numbers, to the right.
pub(super) fn write(out: &mut impl Write, rows: &[Vec<String>], texts: usize) -> io::Result<()> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    for row in rows {
        let mut line = String::new();
        for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
            let (cell, gap) = (printable(cell), " ".repeat(width - cell.chars().count()));
            line.extend(if column < texts { [&cell, &gap, "  "] } else { [&gap, &cell, "  "] });
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// A user's text with nothing in it that a terminal would obey.
pub(super) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
