//! Runs games side by side, and hands each to the caller as it ends.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use super::client::Client;
use super::contents::Contents;
use super::plan::{Fixture, Plan};
use super::played::Played;
use super::referee::Referee;
use crate::support::lock::lock;

/// How often Ctrl-C is looked for.
const POLL: Duration = Duration::from_millis(50);

/// Starts each engine once, so that a wrong command or option stops the match instead of losing
/// every game. Gives each player a name of its own, and returns warnings.
pub(crate) fn introduce(plan: &mut Plan, interrupted: &AtomicBool) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    let mut taken = HashSet::new();
    for (player, number) in plan.players.iter_mut().zip(1..) {
        player.contents = Contents::read(&player.command, &player.options, player.dir.as_deref())?;
        let engine = Client::start(player, plan.variant, plan.rules, interrupted).with_context(|| {
            format!("engine {number} ({}) did not start", shell_words::join(&player.command))
        })?;
        if player.name.is_empty() {
            player.name = engine.name.clone().unwrap_or_else(|| player.command[0].clone());
        }
        while !taken.insert(player.name.clone()) {
            player.name = format!("{} #{number}", player.name);
        }
        warnings.extend(
            engine.undeclared.iter().map(|option| format!("{} lists no option {option}", player.name)),
        );
        engine.quit();
    }
    Ok(warnings)
}

/// Plays the games of `plan` that are not `done`, until `finished` breaks or fails or the user
/// interrupts. Games still running then are dropped.
pub(crate) fn run(
    plan: &Plan,
    done: &HashSet<u64>,
    concurrency: usize,
    interrupted: &AtomicBool,
    mut finished: impl FnMut(Played) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let fixtures = Mutex::new(plan.fixtures().filter(|fixture| !done.contains(&fixture.number)));
    let next = || lock(&fixtures).next();
    let stop = AtomicBool::new(false);
    thread::scope(|scope| {
        // With no queue, a worker starts no game while its last is still unseen.
        let (sender, games) = sync_channel::<Result<Played>>(0);
        let mut supervise = |sender: SyncSender<Result<Played>>| {
            for sender in std::iter::repeat_n(sender, concurrency) {
                let (next, stop) = (&next, &stop);
                thread::Builder::new().spawn_scoped(scope, move || work(plan, next, stop, &sender))?;
            }
            while !interrupted.load(Ordering::Relaxed) {
                match games.recv_timeout(POLL) {
                    // A signal sent to every process of a job kills the engines too, through no fault of theirs.
                    Ok(Ok(game)) if game.forfeit.is_some() && comes_soon(interrupted) => break,
                    Ok(game) => {
                        if finished(game?)?.is_break() {
                            break;
                        }
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
            Ok(())
        };
        let result = supervise(sender);
        stop.store(true, Ordering::Relaxed);
        result
    })
}

fn comes_soon(interrupted: &AtomicBool) -> bool {
    thread::sleep(POLL);
    interrupted.load(Ordering::Relaxed)
}

fn work(
    plan: &Plan,
    next: impl Fn() -> Option<Fixture>,
    stop: &AtomicBool,
    sink: &SyncSender<Result<Played>>,
) {
    let mut engines: Vec<Option<Client>> = plan.players.iter().map(|_| None).collect();
    while let Some(fixture) = next() {
        // Only two engines a game hold memory, however many take part.
        let idle = engines.iter_mut().enumerate().filter(|(player, _)| !fixture.players.contains(player));
        idle.filter_map(|(_, slot)| slot.take()).for_each(Client::quit);
        let mut starting = fixture.players.into_iter().filter(|&player| engines[player].is_none());
        let checked = starting.try_for_each(|player| plan.players[player].contents.check());
        let played = checked.map(|()| Referee::new(plan, fixture).play(&mut engines, stop));
        let Some(game) = played.transpose() else { return };
        if sink.send(game).is_err() {
            break;
        }
    }
    engines.into_iter().flatten().for_each(Client::quit);
}
