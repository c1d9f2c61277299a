//! `shashki gui`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::common::{Outcome, note, open_tables};
use crate::gui::Server;
use crate::rules::Variant;

/// The browser keeps the game for each address, so the port stays the same unless it is taken.
const USUAL_PORT: u16 = 6464;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The port on this machine; 0 picks a free one [default: 6464, or a free one]
    #[arg(long)]
    port: Option<u16>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// A folder of endgame tables, beside the built-in ones
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    /// The game to open [default: the one that the browser had last]
    #[arg(long, value_enum, ignore_case = true)]
    variant: Option<Variant>,
}

pub(super) fn run(args: Args) -> Outcome {
    let server = match args.port {
        Some(port) => Server::bind(port)?,
        None => Server::bind(USUAL_PORT).or_else(|_| Server::bind(0))?,
    };
    let query = args.variant.map(|variant| format!("?variant={variant}")).unwrap_or_default();
    let address = format!("http://127.0.0.1:{}/{query}", server.port());
    writeln!(io::stdout(), "{address}")?;
    let tables = open_tables(args.tables.as_deref());
    if !args.no_open && open::that_detached(&address).is_err() {
        note("no browser could be started; open the address yourself");
    }
    note("Press Ctrl-C to close the board.");
    server.run(tables, args.tables)?;
    Ok(ExitCode::SUCCESS)
}
