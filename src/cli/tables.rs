//! `shashki tables`.

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args) -> super::common::Outcome {
    anyhow::bail!("this command is not built yet")
}
