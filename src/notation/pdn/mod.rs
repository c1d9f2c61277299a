//! Games as PDN 3.0: a streaming reader, a tree for each game, and a writer.

mod header;
mod lexer;
mod movetext;
mod reader;
mod record;
mod steps;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod words;
mod writer;

pub(crate) use reader::Reader;
pub(crate) use record::{GameResult, Line, Node, Record};
