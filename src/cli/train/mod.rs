//! `shashki train`.

mod args;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

pub(super) use args::Args;
use args::{Calibrate, Fit, Learn, Openings, Play, Shared, Step, Tune};

use super::common::{Outcome, Usage, note, thread_pool};
use super::endings::open_tables;
use crate::eval::{Calibration, Network};
use crate::rules::Position;
use crate::search::{Params, Setup};
use crate::support::files::{Kind, Output};
use crate::support::{interrupt, progress};
use crate::tables::Tables;
use crate::train::openings::{Balance, Suite};
use crate::train::trainer::Schedule;
use crate::train::{fit, learn, selfplay, settle, tune, untrained_network};

pub(super) fn run(args: Args) -> Outcome {
    match args.step {
        Step::Play(args) => thread_pool(args.shared.threads)?.install(|| play(args)),
        Step::Learn(args) => thread_pool(args.shared.threads)?.install(|| learn(args)),
        Step::Fit(args) => thread_pool(args.shared.threads)?.install(|| fit(args)),
        Step::Calibrate(args) => thread_pool(args.threads)?.install(|| calibrate(args)),
        Step::Tune(args) => thread_pool(args.shared.threads)?.install(|| tune(&args)),
        Step::Openings(args) => thread_pool(args.shared.threads)?.install(|| openings(&args)),
    }
}

/// Training uses tables only when told to, so that a recipe gives the same on every machine.
fn named_tables(folder: Option<&Path>) -> anyhow::Result<Option<Arc<Tables>>> {
    folder.map(|folder| open_tables(Some(folder))).transpose()
}

/// An untrained player has a plain count of material in place of a network.
fn player(
    shared: &Shared,
    network: Option<&PathBuf>,
    is_untrained: bool,
    tables: Option<&Path>,
) -> anyhow::Result<Setup> {
    let mut setup = Setup { tables: named_tables(tables)?, ..shared.setup(network)? };
    if is_untrained {
        setup.network = Arc::new(untrained_network(shared.game.variant, shared.seed));
    }
    Ok(setup)
}

fn play(args: Play) -> Outcome {
    let (variant, seed) = (args.shared.single_board()?, args.shared.seed);
    let setup = player(&args.shared, args.network.as_ref(), args.untrained, args.tables.as_deref())?;
    let run = selfplay::Run {
        variant,
        setup,
        games: args.games,
        nodes: args.nodes,
        exploration: args.explore,
        seed,
        shard: args.shard,
        folder: args.dir,
    };
    let (bar, stop, started) = (progress::bar(0, "games"), interrupt::catch(), Instant::now());
    let positions = run.play(&bar, stop)?;
    let saved = bar.position();
    bar.finish_and_clear();
    writeln!(io::stdout(), "{} games saved; {positions} new positions in {:.0?}", saved, started.elapsed())?;
    Ok(ExitCode::from(if stop.load(Relaxed) { interrupt::EXIT_STATUS } else { 0 }))
}

fn learn(args: Learn) -> Outcome {
    let Learn { out, from, positions, nodes, tables, stages, rate, lambda, shared } = args;
    shared.single_board()?;
    let setup = player(&shared, from.as_ref(), from.is_none(), tables.as_deref())?;
    let output = Output::claim(&out, Kind::NETWORK, from.as_deref().as_slice())?;
    let mut checkpoint = out.clone();
    checkpoint.as_mut_os_string().push(".learning");
    let course =
        learn::Course { setup, stages, positions, nodes, rate, lambda, seed: shared.seed, checkpoint };
    let bar = progress::bar(0, "positions");
    let network = course.learn(&bar, interrupt::catch());
    bar.finish_and_clear();
    let Some(network) = network? else { return Ok(ExitCode::from(interrupt::EXIT_STATUS)) };
    let status = save(&network, &output, &out)?;
    // A short run has saved none.
    _ = std::fs::remove_file(&course.checkpoint);
    Ok(status)
}

fn fit(args: Fit) -> Outcome {
    let Fit { data, out, from: start, tables, endings, stages, pieces, epochs, rate, decay, lambda, shared } =
        args;
    let plan = fit::Plan {
        variant: shared.single_board()?,
        data,
        start,
        tables: named_tables(tables.as_deref())?,
        endings: endings as usize,
        stages,
        pieces: pieces.unwrap_or(0..=u32::MAX),
        // The system's temporary folder is often in memory.
        scratch: std::path::absolute(&out)?.parent().map(PathBuf::from).unwrap_or_default(),
        schedule: Schedule { epochs, rate, decay },
        lambda,
        seed: shared.seed,
    };
    let output = Output::claim(&out, Kind::NETWORK, plan.start.as_deref().as_slice())?;
    let bar = progress::bar(0, "positions");
    let on_epoch = |epoch: &fit::Epoch| {
        let fit::Epoch { number, positions, training_error, validation_error } = epoch;
        bar.suspend(|| note(format_args!("epoch {number}: {positions} positions, error {training_error:.6}, validation {validation_error:.6}")));
    };
    let network = plan.fit(&bar, interrupt::catch(), &on_epoch)?;
    bar.finish_and_clear();
    let Some(network) = network else { return Ok(ExitCode::from(interrupt::EXIT_STATUS)) };
    save(&network, &output, &out)
}

fn calibrate(args: Calibrate) -> Outcome {
    let output = Output::claim(&args.out, Kind::NETWORK, &[&args.network])?;
    let network = Arc::new(Network::load(&args.network, args.game.variant)?);
    let tables = named_tables(args.tables.as_deref())?;
    let setup = Setup { network: network.clone(), tables, ..Setup::new(network.variant) };
    let settling =
        settle::Settling { setup, data: args.data, starts: args.positions as usize, nodes: args.nodes };
    let bar = progress::bar(0, "positions");
    let calibration = settling.calibrate(&bar, interrupt::catch())?;
    bar.finish_and_clear();
    let Some(calibration) = calibration else { return Ok(ExitCode::from(interrupt::EXIT_STATUS)) };
    save(&network.with_calibration(calibration), &output, &args.out)
}

fn save(network: &Network, output: &Output, out: &Path) -> Outcome {
    output.write(&network.to_bytes())?;
    let Calibration { man, many, few } = network.calibration;
    let [many, few] = [many, few]
        .map(|curve| format!("{} (spread {}, root {})", curve.even_odds, curve.spread, curve.root));
    writeln!(
        io::stdout(),
        "wrote {}: a man is {man} units; half the positions are won at {many} with many pieces, {few} with few",
        out.display()
    )?;
    Ok(ExitCode::SUCCESS)
}

fn tune(args: &Tune) -> Outcome {
    let (variant, seed) = (args.shared.single_board()?, args.shared.seed);
    let mut setup = args.shared.setup(args.network.as_ref())?;
    setup.params = setup.params.with_changes(&args.from).map_err(Usage)?;
    let count = args.pairs.clamp(1, 2000) as usize;
    let suite = Suite {
        variant,
        setup: setup.clone(),
        balance: Balance::Unbalanced,
        count,
        plies: 6..=14,
        nodes: 3000,
        seed,
    };
    let openings: Vec<Position> = suite.generate(&progress::bar(count as u64, "openings"))?;
    let tuning = tune::Tuning { setup, openings, pairs: args.pairs, nodes: args.nodes, seed };
    let mut params = tuning.run(&progress::bar(args.pairs, "pairs"), interrupt::catch())?;
    let named =
        Params::KNOBS.iter().zip(params.values_mut()).map(|(knob, value)| format!("{}={value}", knob.name));
    writeln!(io::stdout(), "{}", named.collect::<Vec<_>>().join(","))?;
    Ok(ExitCode::SUCCESS)
}

fn openings(args: &Openings) -> Outcome {
    let plies = usize::from(args.plies);
    let suite = Suite {
        variant: args.shared.game.variant,
        setup: args.shared.setup(args.network.as_ref())?,
        balance: if args.unbalanced { Balance::Unbalanced } else { Balance::Balanced },
        count: args.count as usize,
        plies: plies.div_ceil(2)..=plies,
        nodes: args.nodes,
        seed: args.shared.seed,
    };
    let mut out = io::stdout().lock();
    for position in suite.generate(&progress::bar(args.count.into(), "openings"))? {
        writeln!(out, "{position}")?;
    }
    Ok(ExitCode::SUCCESS)
}
