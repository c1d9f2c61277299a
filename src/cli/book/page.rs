//! Where a report's chapters go: to standard output in one format, and to a page with diagrams to print.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::chapter::{Chapter, Mistake};
use crate::annotate::Language;
use crate::annotate::html::{self, escaped};
use crate::notation::pdn::FirstPly;
use crate::notation::svg::Svg;
use crate::support::files::{Kind, Output};

const STYLE: &str = "
@page { margin: 12mm }
h2 { font-size: 18px; margin: 1.6rem 0 .5rem; padding-top: .6rem; border-top: 1px solid #999; break-after: avoid }
h3 { font-size: 15px; margin: .8rem 0 .4rem; break-after: avoid } p { margin: 0 0 .4rem }
.position, .mistake { display: grid; grid-template-columns: 15rem 1fr; gap: 1rem; align-items: start }
.mistakes { display: grid; grid-template-columns: 1fr 1fr; gap: .8rem 1.5rem }
.mistake { grid-template-columns: 9rem 1fr; gap: .6rem; font-size: 13px; break-inside: avoid }
table { border-collapse: collapse; font-size: 13px } th, td { padding: .05rem .8rem .05rem 0; text-align: left; white-space: pre-wrap; vertical-align: top }
th { border-bottom: 1px solid #999 } .number { text-align: right }
@media screen and (max-width: 46rem) { .position, .mistakes { grid-template-columns: 1fr } }
@media print { body { margin: 0; padding: 0 } }
";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Pdn,
}

#[derive(clap::Args)]
pub(super) struct OutputArgs {
    /// What to print; PDN has the lines as variations
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text)]
    format: Format,
    /// The same as --format json: an object a line
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Also write a page with diagrams to print
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub(super) struct Printer {
    format: Format,
    /// With the page's body so far.
    page: Option<(Output, String)>,
}

impl OutputArgs {
    pub fn printer(&self, inputs: &[&Path]) -> Result<Printer> {
        let page = self.html.as_ref().map(|path| Output::claim(path, Kind::HTML, inputs)).transpose()?;
        let format = if self.json { Format::Json } else { self.format };
        Ok(Printer { format, page: page.map(|output| (output, String::new())) })
    }
}

impl Printer {
    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    pub fn add(&mut self, chapter: &Chapter) -> Result<()> {
        if let Some((_, body)) = &mut self.page {
            *body += &section(chapter);
        }
        let mut out = io::BufWriter::new(io::stdout().lock());
        match self.format {
            Format::Text => chapter.write_text(&mut out)?,
            Format::Json => writeln!(out, "{}", chapter.json)?,
            Format::Pdn => write!(out, "{}", chapter.record())?,
        }
        Ok(out.flush()?)
    }

    pub fn finish(self, title: &str) -> Result<()> {
        let Some((output, body)) = self.page.filter(|(_, body)| !body.is_empty()) else { return Ok(()) };
        output.write(html::page(Language::English.words(), &escaped(title), STYLE, &body).as_bytes())
    }
}

fn section(chapter: &Chapter) -> String {
    let (opening, summary) = (&chapter.opening, escaped(&chapter.summary));
    let (name, diagram) = (escaped(&opening.name), Svg { grey: true, ..Svg::new(&opening.position) });
    let mut text = format!(
        "<section><h2>{name}</h2>\n<div class=position><figure>{diagram}</figure>\n<div><p>{summary}</p>{}</div></div>\n",
        table(chapter)
    );
    if !chapter.mistakes.is_empty() {
        let mistakes: String = chapter.mistakes.iter().map(|it| mistake(opening.first, it)).collect();
        text += &format!("<h3>{}</h3><div class=mistakes>\n{mistakes}</div>", chapter.mistakes_heading);
    }
    text + "</section>\n"
}

fn table(chapter: &Chapter) -> String {
    let row = |(number, cells): (usize, &Vec<String>)| {
        let cell = |(column, text): (usize, &String)| {
            let class = if column < chapter.text_columns { "" } else { " class=number" };
            format!("<{}{class}>{}", if number == 0 { "th" } else { "td" }, escaped(text))
        };
        format!("<tr>{}</tr>\n", cells.iter().enumerate().map(cell).collect::<String>())
    };
    format!("<table>{}</table>", chapter.table.iter().enumerate().map(row).collect::<String>())
}

fn mistake(first: FirstPly, mistake: &Mistake) -> String {
    let (line, arrows) = (mistake.line(), &[(mistake.played.mv, "#c22")]);
    format!(
        "<div class=mistake><figure>{}</figure><div><p><b>{}?</b> {}<p>{}<p class=aside>{}</div></div>\n",
        Svg { grey: true, arrows, ..Svg::new(&mistake.position) },
        html::line(first, 0, &line),
        mistake.harm(),
        html::line(first, line.len(), &mistake.refutation),
        escaped(&mistake.advice())
    )
}
