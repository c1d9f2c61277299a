//! `shashki gui`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Context;

use super::book::shelf;
use super::common::{Outcome, note};
use super::endings::TablesArgs;
use crate::gui::server::{Server, is_board};
use crate::rules::Variant;
use crate::support::home;

/// The browser keeps the settings for each address, so the port stays the same unless it is taken.
const USUAL_PORT: u16 = 6464;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The port on this machine; 0 picks a free one [default: 6464, or a free one]
    #[arg(long)]
    port: Option<u16>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    tables: TablesArgs,
    /// The game to open [default: the one that the browser had last]
    #[arg(long, value_enum, ignore_case = true)]
    variant: Option<Variant>,
}

pub(super) fn run(args: Args) -> Outcome {
    let (wanted, stock) = (args.port.unwrap_or(USUAL_PORT), args.tables.open()?.0);
    let games =
        home::data_folder().context("this user has no data folder; name one in SHASHKI_HOME")?.join("games");
    let server = match Server::bind(wanted) {
        Ok(server) => server,
        Err(_) if is_board(wanted) => {
            show(&args, wanted)?;
            note("A board is already running there.");
            if stock.is_none_or(|stock| stock.folder.is_some()) {
                note("It keeps its own tables: close it first to use others.");
            }
            return Ok(ExitCode::SUCCESS);
        }
        Err(error) if args.port.is_some() => return Err(error),
        Err(_) => Server::bind(0)?,
    };
    show(&args, server.port())?;
    note(format!("Your games are in {}.", games.display()));
    note("Press Ctrl-C to close the board.");
    // A book that is being grown cannot be read meanwhile, and the built-in one then speaks.
    let own_book = |variant| shelf::own(variant).inspect_err(|error| log::warn!("{error:#}")).ok()?;
    server.run(stock, args.variant.unwrap_or_default(), games, own_book)?;
    Ok(ExitCode::SUCCESS)
}

fn show(args: &Args, port: u16) -> io::Result<()> {
    let query = args.variant.map(|variant| format!("?variant={variant}")).unwrap_or_default();
    let address = format!("http://127.0.0.1:{port}/{query}");
    writeln!(io::stdout(), "{address}")?;
    if !args.no_open && open::that_detached(&address).is_err() {
        note("no browser could be started; open the address yourself");
    }
    Ok(())
}
