//! `shashki match` and `shashki merge`.

mod args;
mod merge;
mod outputs;
mod report;

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

pub(super) use self::args::MatchArgs;
pub(super) use self::merge::{MergeArgs, run_merge};
use super::common::{Outcome, note};
use crate::arena::{self, Journal, Plan, Played, Standings, State, Verdict};
use crate::support::{interrupt, progress};

/// How often progress goes to a log, where no bar can be drawn.
const LOG_EVERY: Duration = Duration::from_secs(10);

pub(super) fn run_match(args: MatchArgs) -> Outcome {
    let state = args.state()?;
    let mut plan = args.plan()?;
    let last_round = plan.fresh_rounds().filter(|&fresh| fresh < plan.rounds && args.is_open_ended());
    plan.rounds = last_round.unwrap_or(plan.rounds);
    args.check_outputs(&plan, state.as_deref())?;
    let sprt = args.report.sprt(plan.players.len())?;
    let interrupted = interrupt::catch();
    match arena::introduce(&mut plan, interrupted) {
        _ if interrupted.load(Ordering::Relaxed) => return Ok(interrupt::EXIT_STATUS.into()),
        warnings => warnings?.iter().for_each(|warning| note(format_args!("warning: {warning}"))),
    }
    let mut standings = Standings::new(plan.players.iter().map(|player| player.name.clone()), sprt);
    let mut done = HashSet::new();
    let mut journal =
        Journal::open(&plan, state.as_deref(), args.pdn.as_deref(), args.report.style.pdn_style, |game| {
            done.insert(game.number);
            standings.add(game);
        })?;
    if let Some(state) = state.as_ref().filter(|_| !done.is_empty()) {
        note(format_args!("resuming after the {} games in {}", done.len(), state.display()));
        if !State::open(state)?.knows_contents() {
            note("warning: an older release began this match, so a rebuilt engine is not noticed");
        }
    }
    let goes_on = |standings: &Standings| {
        standings.verdict == Verdict::Undecided && !plan.is_used_up(standings.repeats_in_a_row)
    };
    if goes_on(&standings) {
        let mut progress = Progress::new(&plan, &standings);
        arena::run(&plan, &done, args.concurrency, interrupted, |game| {
            journal.add(&game)?;
            standings.add(&game);
            progress.show(&game, &standings);
            Ok(if goes_on(&standings) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
    }
    let damage = plan.adjudication.tables.iter().flat_map(|tables| tables.take_errors());
    damage.for_each(|error| note(format_args!("warning: {error}")));
    report::print(&standings, args.report.json)?;
    if interrupted.load(Ordering::Relaxed) {
        note(if state.is_some() { "interrupted; the same command resumes the match" } else { "interrupted" });
        return Ok(interrupt::EXIT_STATUS.into());
    }
    let is_used_up = last_round.is_some() || plan.is_used_up(standings.repeats_in_a_row);
    if is_used_up && standings.verdict == Verdict::Undecided {
        note("the openings are used up, and more games would repeat earlier ones; give more openings");
    }
    Ok(ExitCode::SUCCESS)
}

struct Progress {
    bar: ProgressBar,
    games: u64,
    last_logged: Instant,
}

impl Progress {
    fn new(plan: &Plan, standings: &Standings) -> Progress {
        let bar = progress::bar(plan.games(), "games").with_position(standings.games);
        bar.reset_eta();
        bar.tick();
        Progress { bar, games: plan.games(), last_logged: Instant::now() }
    }

    fn show(&mut self, game: &Played, standings: &Standings) {
        if game.forfeit.is_some() {
            let [white, black] = game.players.map(|player| &standings.engines[player].name);
            self.bar.suspend(|| {
                note(format_args!("game {}, {white} - {black}: {}", game.number + 1, game.reason))
            });
        }
        self.bar.set_message(report::brief(standings));
        self.bar.inc(1);
        if self.bar.is_hidden() && self.last_logged.elapsed() >= LOG_EVERY {
            self.last_logged = Instant::now();
            note(format_args!("{}/{} games  {}", standings.games, self.games, report::brief(standings)));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
