//! `shashki gui`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::common::{Outcome, note, open_tables};
use crate::gui::server::{Server, is_board};
use crate::rules::Variant;

/// The browser keeps the games for each address, so the port stays the same unless it is taken.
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
    let wanted = args.port.unwrap_or(USUAL_PORT);
    let server = match Server::bind(wanted) {
        Ok(server) => server,
        Err(_) if is_board(wanted) => {
            show(&args, wanted)?;
            note("A board is already running there.");
            if args.tables.is_some() {
                note("It keeps its own tables: close it first to use others.");
            }
            return Ok(ExitCode::SUCCESS);
        }
        Err(error) if args.port.is_some() => return Err(error),
        Err(_) => Server::bind(0)?,
    };
    show(&args, server.port())?;
    let tables = open_tables(args.tables.as_deref());
    if server.port() != USUAL_PORT {
        note(format!(
            "The browser keeps games for each address: those saved at the usual one are at http://127.0.0.1:{USUAL_PORT}/"
        ));
    }
    note("Press Ctrl-C to close the board.");
    server.run(tables, args.tables)?;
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
