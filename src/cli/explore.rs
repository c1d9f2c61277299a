//! `shashki explore`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::common::{Outcome, note};
use super::filter::{FilterArgs, note_players};
use super::{collection, columns};
use crate::notation::diagram;
use crate::notation::list::read_line;
use crate::rules::{Game, Rules, Variant};
use crate::study::{Explorer, Sighting, Tally};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The games, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The position
    #[arg(long, default_value = "startpos")]
    fen: String,
    /// Moves to play first; they may be pasted with their numbers, as "1. c3-d4 f6-g5"
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    moves: Vec<String>,
    /// List the first N games that reach the position; `pdn --position` prints them whole
    #[arg(long, value_name = "N", default_value_t = 20)]
    games: usize,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The game [default: that of the first game read, or russian]
    #[arg(long, value_enum, ignore_case = true)]
    variant: Option<Variant>,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    reading: collection::ReadingArgs,
}

impl Args {
    fn explorer(&self, variant: Variant) -> Result<Explorer> {
        let mut game = Game::new(read_line(variant, &self.fen).context("--fen")?.position, Rules::default());
        self.reading.play(&mut game, &self.moves)?;
        Ok(Explorer::new(*game.position(), self.games))
    }
}

pub(super) fn run(args: &Args) -> Outcome {
    let usual = args.variant.unwrap_or_default();
    let filter = args.filter.filter(usual)?;
    let mut found = args.variant.map(|variant| args.explorer(variant)).transpose()?;
    let (mut all_good, mut foreign, mut left_out) = (true, 0u64, 0u64);
    for (file, path) in args.files.iter().enumerate() {
        for (number, game) in (1..).zip(args.reading.games(path, usual)?) {
            let Ok(record) = game.inspect_err(|error| note(collection::complaint(path, error))) else {
                all_good = false;
                continue;
            };
            let explorer = match &mut found {
                Some(explorer) => explorer,
                None => found.insert(args.explorer(record.start.variant())?),
            };
            if !filter.accepts(&record) {
                left_out += 1;
            } else if record.start.variant() != explorer.position.variant() {
                foreign += 1;
            } else {
                explorer.add(file, number, &record);
            }
        }
    }
    let explorer = found.map_or_else(|| args.explorer(usual), Ok)?;
    note_players(&filter);
    if foreign > 0 {
        let variant = explorer.position.variant();
        note(format_args!(
            "Games left out because they are not {variant}: {foreign}. --variant chooses another."
        ));
    }
    let mut out = io::BufWriter::new(io::stdout().lock());
    if args.json {
        let mut object = explorer.to_json();
        object["files"] = args.files.iter().map(|path| path.display().to_string()).collect();
        writeln!(out, "{object}")?;
    } else {
        write_text(&mut out, &explorer, &args.files, left_out)?;
    }
    out.flush()?;
    Ok(ExitCode::from(u8::from(!all_good)))
}

fn write_text(out: &mut impl Write, explorer: &Explorer, files: &[PathBuf], left_out: u64) -> io::Result<()> {
    let position = &explorer.position;
    writeln!(out, "{}\nFen: {position}\n", diagram(position))?;
    if explorer.total.games == 0 {
        return match (explorer.shown, left_out) {
            (_, 0) => writeln!(out, "No game reaches this position."),
            (0, _) => writeln!(out, "None of the {left_out} games is of the kind asked for."),
            (shown, _) => writeln!(out, "None of the {shown} games asked for reaches this position."),
        };
    }
    let row = |name: String, tally: Tally| {
        let score = tally.score(position.side()).map(|share| format!("{:.0}%", 100.0 * share));
        let counts = [tally.games, tally.white, tally.draws, tally.black].map(|count| count.to_string());
        [name].into_iter().chain(counts).chain([score.unwrap_or_default()]).collect()
    };
    let score = format!("{}'s score", position.side());
    let mut rows = vec![["move", "games", "1-0", "draws", "0-1", &score].map(str::to_owned).to_vec()];
    rows.extend(explorer.moves().into_iter().map(|(mv, tally)| row(mv.to_string(), tally)));
    rows.push(row("all".into(), explorer.total));
    columns::write(out, &rows, 1)?;

    let rows: Vec<_> = explorer.list.iter().map(|game| game_row(game, files)).collect();
    if let Some(first) = rows.first() {
        writeln!(out)?;
        columns::write(out, &rows, first.len())?;
        if explorer.total.games > rows.len() as u64 {
            writeln!(out, "and {} more (--games)", explorer.total.games - rows.len() as u64)?;
        }
    }
    Ok(())
}

fn game_row(game: &Sighting, files: &[PathBuf]) -> Vec<String> {
    let file = if files.len() > 1 { format!("{}, ", files[game.file].display()) } else { String::new() };
    let [white, black] = [&game.white, &game.black].map(|name| name.as_deref().unwrap_or("?"));
    let [mv, event, date] = [&game.mv, &game.event, &game.date].map(|text| text.clone().unwrap_or_default());
    vec![
        format!("{file}game {}", game.game),
        mv,
        format!("{white} – {black}"),
        game.result.clone(),
        event,
        date,
    ]
}
