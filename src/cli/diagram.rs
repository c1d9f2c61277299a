//! `shashki diagram`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::common::Outcome;
use super::position::PositionArgs;
use crate::notation::pdn::ChosenRules;
use crate::notation::svg::Svg;
use crate::rules::Color;

const ARROW_COLOUR: &str = "#184";

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Draw this move as an arrow; give it again for more
    #[arg(long, value_name = "MOVE")]
    arrow: Vec<String>,
    /// Put Black at the bottom
    #[arg(long)]
    flip: bool,
    /// Use only greys, for print
    #[arg(long, alias = "gray")]
    grey: bool,
}

pub(super) fn run(args: &Args) -> Outcome {
    let game = args.position.game(ChosenRules::default())?;
    let position = game.position();
    let arrow = |text: &String| Ok((position.parse_move(text).context("--arrow")?, ARROW_COLOUR));
    let arrows = args.arrow.iter().map(arrow).collect::<Result<Vec<_>>>()?;
    let bottom = if args.flip { Color::Black } else { Color::White };
    writeln!(io::stdout(), "{}", Svg { position, bottom, grey: args.grey, arrows: &arrows })?;
    Ok(ExitCode::SUCCESS)
}
