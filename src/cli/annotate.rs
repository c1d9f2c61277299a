//! `shashki annotate`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::common::{Outcome, RulesArgs, StyleArg, Usage, VariantArg, note, thread_count, thread_pool};
use super::endings::TablesArgs;
use super::filter::FilterArgs;
use super::{collection, columns, ordered};
use crate::annotate::report::Report;
use crate::annotate::{DEFAULT_NODES, Language, Players, Review, Reviewer};
use crate::notation::pdn::{PdnError, Record};
use crate::rules::Game;
use crate::study::exercise::{Collection, Exercise, Finder, Wanted};
use crate::support::files::{Kind, Output};
use crate::support::interrupt;

/// Narrower than PDN, so that a file of games is never taken for an earlier file of exercises.
const EXERCISES: Kind = Kind { name: "file of exercises", starts: &["[Exercise "] };

#[derive(clap::Args)]
pub(super) struct Args {
    /// The games, or - for standard input; --variant applies to games whose tags name none
    file: PathBuf,
    /// Also write a report with a summary for each player, graphs and diagrams
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the exercises in the games, as the command `exercises` does; `worksheet` prints them
    #[arg(long, value_name = "FILE")]
    exercises: Option<PathBuf>,
    /// Print one JSON object in place of the games
    #[arg(long)]
    json: bool,
    /// Print a summary for each player in place of the games
    #[arg(long, conflicts_with = "json")]
    summary: bool,
    /// The language of the report and of comments: en or ru
    #[arg(long, alias = "lang", default_value = "en")]
    language: Language,
    /// Nodes to search in each position; marks are checked with several times as many
    #[arg(long, default_value_t = DEFAULT_NODES, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Games to review at a time [default: one a core]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
    #[command(flatten)]
    tables: TablesArgs,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    game: VariantArg,
    #[command(flatten)]
    reading: collection::ReadingArgs,
    #[command(flatten)]
    style: StyleArg,
}

/// A game with its number in the file.
type Numbered = (u64, Result<Record, PdnError>);
type Findings = (Review, Vec<Exercise>);

pub(super) fn run(args: &Args) -> Outcome {
    let filter = args.filter.filter(args.game.variant)?;
    let open = || -> Result<_> {
        let games = (1..).zip(args.reading.games(&args.file, args.game.variant)?.rules(args.rules.chosen()));
        Ok(games.filter(|(_, game): &Numbered| game.as_ref().map_or(true, |record| filter.accepts(record))))
    };
    let games = open()?;
    let mut results = Results::new(args)?;
    let (endings, keeps_rules) = (args.tables.open()?, args.rules.chosen().draws.is_some());
    let reviewer = |record: &Record| {
        let tables = endings.for_game(&Game::new(record.start, record.rules));
        Reviewer { nodes: args.nodes, tables, keeps_rules }
    };
    let (bar, stop) = (ordered::bar_for(&args.file, "games", || Ok(open()?.count()))?, interrupt::catch());
    // After Ctrl-C the rest of a file is copied out unreviewed, but a pipe is not waited for.
    let games = games.take_while(|_| !stop.load(Relaxed) || args.file.is_file());
    let study = |record: &Record| -> Result<Option<Findings>> {
        let (reviewer, stopped) = (reviewer(record), || stop.load(Relaxed));
        let Some(review) = reviewer.review(record, stop)? else { return Ok(None) };
        let finder = Finder::new(reviewer.tables.as_ref(), &stopped);
        let exercises = (args.json || args.exercises.is_some()).then(|| finder.in_game(record));
        Ok(Some((review, exercises.transpose()?.unwrap_or_default())))
    };
    let review = |(number, game): Numbered| {
        let wanted = game.as_ref().ok().filter(|_| !stop.load(Relaxed));
        let review = wanted.map_or(Ok(None), study);
        (number, game, review)
    };
    let status =
        ordered::map(&thread_pool(args.threads)?, &bar, games, review, |(number, game, review)| match game {
            Ok(record) => results.add(number, record, review?),
            Err(error) => {
                results.all_good = false;
                note(collection::complaint(&args.file, &error));
                Ok(())
            }
        });
    endings.report_damage();
    super::filter::note_players(&filter);
    let all_good = results.all_good;
    results.finish().and(status)?;
    Ok(ExitCode::from(if stop.load(Relaxed) { interrupt::EXIT_STATUS } else { u8::from(!all_good) }))
}

/// What has been written, and what is kept for the files at the end.
struct Results<'a> {
    args: &'a Args,
    report: Option<(Output, Report)>,
    exercises: Option<(Output, String)>,
    players: Players,
    reviewed: u64,
    gathered: Collection,
    all_good: bool,
    /// The first failure of standard output. The files are still worth finishing after it.
    printing: io::Result<()>,
}

impl<'a> Results<'a> {
    fn new(args: &'a Args) -> Result<Results<'a>> {
        let paths = [&args.html, &args.exercises].map(|path| path.as_deref().map(std::path::absolute));
        if let [Some(Ok(report)), Some(Ok(exercises))] = &paths
            && report == exercises
        {
            return Err(Usage("--html and --exercises name the same file".into()).into());
        }
        let claim =
            |path: Option<&Path>, kind| path.map(|path| Output::claim(path, kind, &[&args.file])).transpose();
        Ok(Results {
            args,
            report: claim(args.html.as_deref(), Kind::HTML)?.map(|out| (out, Report::new(args.language))),
            exercises: claim(args.exercises.as_deref(), EXERCISES)?.map(|out| (out, String::new())),
            players: Players::new(args.language),
            reviewed: 0,
            gathered: Collection::default(),
            all_good: true,
            printing: Ok(()),
        })
    }

    fn add(&mut self, number: u64, mut record: Record, findings: Option<Findings>) -> Result<()> {
        let (language, style) = (self.args.language, self.args.style.pdn_style);
        if let Some((review, exercises)) = findings {
            self.players.add(&record, &review);
            if let Some((_, report)) = &mut self.report {
                report.add(number, &record, &review);
            }
            if let Some((_, text)) = &mut self.exercises {
                let new = exercises.iter().filter(|exercise| self.gathered.admit(exercise, &Wanted::ANY));
                text.extend(new.map(|it| it.to_record(language, Some(&record)).display(style).to_string()));
            }
            if self.args.json {
                let mut object = review.to_json(&record, &exercises);
                object["game"] = number.into();
                self.print(format!("{}{object}\n", if self.reviewed == 0 { "{\"games\":[\n" } else { "," }));
            }
            review.write_in(language, &mut record);
            self.reviewed += 1;
        }
        if !self.args.json && !self.args.summary {
            self.print(record.display(style).to_string());
        }
        if self.report.is_none() && self.exercises.is_none() {
            std::mem::replace(&mut self.printing, Ok(()))?;
        }
        Ok(())
    }

    fn print(&mut self, text: String) {
        if self.printing.is_ok() {
            self.printing = io::stdout().write_all(text.as_bytes());
        }
    }

    fn finish(self) -> Result<()> {
        let page = |(out, report): &(Output, Report)| out.write(report.page(&self.players).as_bytes());
        let report = self.report.as_ref().filter(|_| self.reviewed > 0).map_or(Ok(()), page);
        let exercises = self.exercises.as_ref().map_or(Ok(()), |(out, text)| {
            note(format_args!("exercises found: {}", self.gathered.count()));
            out.write(text.as_bytes())
        });
        if self.reviewed == 0 && (self.report.is_some() || self.exercises.is_some()) {
            note("no game was reviewed, so no file is written");
        }
        if let (Err(error), Err(_)) = (&report, &exercises) {
            note(format_args!("error: {error:#}"));
        }
        let printed = self.print_summary();
        exercises.and(report).and(printed)
    }

    fn print_summary(self) -> Result<()> {
        self.printing?;
        if self.args.json {
            let opening = if self.reviewed == 0 { "{\"games\":[" } else { "" };
            writeln!(io::stdout(), "{opening}],\"players\":{}}}", self.players.to_json())?;
        } else if self.args.summary {
            columns::write(&mut io::stdout(), &self.players.table(), 1)?;
        }
        Ok(())
    }
}
