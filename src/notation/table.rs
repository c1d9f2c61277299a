//! Lists with a header row, as spreadsheets save them.

use super::expected::{Field, Named};
use super::named::{check_whole, holds_fen, in_words, read_line};
use super::pdn::Cause;
use super::pdn::headings::holds_position;
use crate::rules::Variant;

const DELIMITERS: [u8; 4] = *b"\t;,|";
/// The titles of the column of positions.
const POSITION: [&str; 4] = ["fen", "position", "позиция", "posição"];

/// What a header row says.
pub(super) struct Table {
    delimiter: u8,
    titles: Vec<String>,
    /// The column of positions, if its title shows it.
    positions: Option<usize>,
    fields: Vec<Option<Field>>,
}

impl Table {
    /// A line is a header if it names a column of positions or of expectations, and another.
    pub fn headed(line: &str) -> Option<Table> {
        let table = |delimiter: u8| {
            let titles = line.contains(char::from(delimiter)).then(|| cells(line, delimiter))?;
            let small: Vec<_> =
                titles.iter().map(|title| title.trim_end_matches(':').to_lowercase()).collect();
            let positions = small.iter().position(|title| POSITION.contains(&title.as_str()));
            let fields: Vec<_> = small.iter().map(|title| Field::titled(title)).collect();
            let is_header = positions.is_some() || fields.iter().flatten().any(|&field| field != Field::Name);
            (is_header && titles.len() > 1).then_some(Table { delimiter, titles, positions, fields })
        };
        let is_entry = || holds_fen(line) || holds_position(line) || line.starts_with(['[', '{']);
        DELIMITERS.into_iter().find_map(table).filter(|_| !is_entry())
    }

    /// The titles of the columns that are not understood.
    pub fn unknown_columns(&self) -> impl Iterator<Item = &str> {
        let is_unknown =
            |&at: &usize| self.fields[at].is_none() && self.positions.is_some_and(|own| own != at);
        (0..self.titles.len())
            .filter(is_unknown)
            .map(|at| self.titles[at].as_str())
            .filter(|it| !it.is_empty())
    }

    /// Whether a row ends inside quotes, so that the next line belongs to it.
    pub fn is_open(&self, row: &str) -> bool {
        row.contains('"') && records(&format!("{row}\n."), self.delimiter).count() == 1
    }

    pub fn is_header(&self, row: &str) -> bool {
        !row.contains(':') && cells(row, self.delimiter) == self.titles
    }

    pub fn read_row(&self, variant: Variant, row: &str) -> Result<Named, Cause> {
        let mut cells = cells(row, self.delimiter);
        let found = || {
            cells.iter().take(self.titles.len()).position(|cell| holds_fen(cell) || in_words(cell).is_some())
        };
        let column = self.positions.or_else(found).unwrap_or(0);
        cells.resize(cells.len().max(self.titles.len()), String::new());
        if self.delimiter == b',' && !row.contains(&format!("\"{}", cells[column])) {
            // A FEN that was typed without quotes has been cut at its commas.
            let surplus = cells.len() - self.titles.len();
            let fen = cells.drain(column..=column + surplus).collect::<Vec<_>>().join(",");
            cells.get(column).map_or(Ok(()), |next| check_whole(&fen, &format!("{next},")))?;
            cells.insert(column, fen);
        }
        let mut named = read_line(variant, &cells[column])?;
        let has_names = self.fields.contains(&Some(Field::Name));
        for (at, cell) in cells.iter().enumerate().filter(|&(at, _)| at != column) {
            match self.fields.get(at) {
                Some(&Some(field)) => named.read_cell(field, cell)?,
                Some(None) if has_names && self.unknown_columns().any(|title| title == self.titles[at]) => {}
                _ => named.read_cell(Field::Name, cell)?,
            }
        }
        Ok(named)
    }
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = csv::StringRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    // Text in memory cannot fail to be read.
    reader.from_reader(text.as_bytes()).into_records().flatten()
}

fn cells(row: &str, delimiter: u8) -> Vec<String> {
    records(row, delimiter).next().iter().flatten().map(String::from).collect()
}
