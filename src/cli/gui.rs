//! `shashki gui`.

use std::io::{self, Write};
use std::process::ExitCode;

use super::common::{Outcome, note};
use super::endings::TablesArgs;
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
    #[command(flatten)]
    tables: TablesArgs,
    /// The game to open [default: the one that the browser had last]
    #[arg(long, value_enum, ignore_case = true)]
    variant: Option<Variant>,
}

pub(super) fn run(args: Args) -> Outcome {
    let (wanted, stock) = (args.port.unwrap_or(USUAL_PORT), args.tables.open()?.0);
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
    if server.port() != USUAL_PORT {
        note(format!(
            "The browser keeps games for each address: those saved at the usual one are at http://127.0.0.1:{USUAL_PORT}/"
        ));
    }
    note("Press Ctrl-C to close the board.");
    server.run(stock, args.variant.unwrap_or_default())?;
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
