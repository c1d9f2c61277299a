//! The study tools, through the command line: `solve`, `analyse`, `explore`, `annotate` and printing.
#![cfg(feature = "cli")]

mod analysis;
mod book_reports;
mod books;
mod campaigns;
mod certificates;
mod checker;
mod collections;
#[path = "../common/mod.rs"]
mod common;
mod compositions;
mod exercises;
mod first_use;
mod keeping;
mod lessons;
mod proofs;
mod reviews;
mod tools;
mod verdicts;
