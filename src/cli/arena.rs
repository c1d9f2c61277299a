//! `shashki match` and `shashki merge`.

#[derive(clap::Args)]
pub(super) struct MatchArgs {}

#[derive(clap::Args)]
pub(super) struct MergeArgs {}

pub(super) fn run_match(_: MatchArgs) -> super::common::Outcome {
    anyhow::bail!("this command is not built yet")
}

pub(super) fn run_merge(_: MergeArgs) -> super::common::Outcome {
    anyhow::bail!("this command is not built yet")
}
