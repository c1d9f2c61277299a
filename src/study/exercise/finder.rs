//! The search for exercises in one game. Cheap tests come first, and the proof last.

use std::sync::Arc;

use anyhow::Result;

use super::level::{Grader, longest_solution};
use super::{Collection, Exercise, Kind, Origin, Theme, Wanted, sparring};
use crate::notation::pdn::Record;
use crate::rules::{Game, Move, Position, Rules, Variant};
use crate::study::guide::Guide;
use crate::study::lines::piece_count;
use crate::study::solve::{SolveLimits, weigh_line};
use crate::tables::{Tables, Wdl};

const GLANCE_NODES: u64 = 2000;
/// At a glance, the best move must be ahead of the next by this share of a point.
const LEAD: f32 = 0.25;
const CHECK_NODES: u64 = 40_000;
const PROOF_MEGABYTES: usize = 128;
/// The most pieces at which the other moves can often be proved to fail, by those of the tables.
const MOST_PIECES: [u32; 8] = [10, 10, 10, 10, 10, 13, 16, 17];
/// After a proof has run out of nodes, the game's other positions must have this many pieces fewer.
const RETREAT: u32 = 2;
/// With fewer moves a guess would do.
const LEAST_MOVES: usize = 3;
/// A shorter solution shows no idea, unless it ends by taking something.
const LEAST_PLIES: usize = 5;
/// A game gives at most this many exercises from mistakes that were not made in it. All but the first
/// must begin with an offer, since games themselves have few shots.
const MOST_TRAPS: usize = 2;

#[derive(Clone, Copy)]
pub(crate) struct Finder<'a> {
    pub tables: Option<&'a Arc<Tables>>,
    pub wanted: Wanted,
    /// The most exercises from one game.
    pub most: usize,
    /// For the proof of each.
    pub nodes: u64,
    /// Chooses the game of self-play, and the mistakes that are tried beside a game.
    pub seed: u64,
    /// Once it says so, what is proved so far is given.
    pub stop: &'a dyn Fn() -> bool,
}

impl<'a> Finder<'a> {
    pub const NODES: u64 = 1_500_000;

    /// One that takes all it can find.
    pub fn new(tables: Option<&'a Arc<Tables>>, stop: &'a dyn Fn() -> bool) -> Finder<'a> {
        Finder { tables, wanted: Wanted::ANY, most: usize::MAX, nodes: Finder::NODES, seed: 0, stop }
    }

    /// Whether a game has exercises at all. Where a turn is two moves, it is hardly ever the only one.
    pub fn suits(variant: Variant) -> bool {
        !variant.is_doubled()
    }

    /// The exercises in a game's main line and one mistake away from it, in the order of the game.
    pub fn in_game(&self, record: &Record) -> Result<Vec<Exercise>> {
        self.search(&record.game(), &mut fastrand::Rng::with_seed(self.seed))
    }

    /// Those of one game of self-play. There may be none, and then another seed will do.
    pub fn in_self_play(&self, variant: Variant) -> Result<Vec<Exercise>> {
        let mut random = fastrand::Rng::with_seed(self.seed);
        self.search(&sparring::game(variant, &mut random)?, &mut random)
    }

    fn search(&self, game: &Game, random: &mut fastrand::Rng) -> Result<Vec<Exercise>> {
        let variant = game.variant();
        if !Finder::suits(variant) {
            return Ok(Vec::new());
        }
        let reach = self.tables.map_or(0, |tables| tables.max_pieces(variant));
        let mut hunt = Hunt {
            finder: self,
            rules: game.rules(),
            guide: Guide::new(variant, self.tables)?,
            grader: Grader::new(variant)?,
            found: Vec::new(),
            collection: Collection::default(),
            most_pieces: MOST_PIECES[(reach as usize).min(MOST_PIECES.len() - 1)],
        };
        let (own, mut traps) = spots(game);
        own.iter().try_for_each(|spot| hunt.visit(spot))?;
        random.shuffle(&mut traps);
        traps.iter().try_for_each(|spot| hunt.visit(spot))?;
        hunt.found.sort_by_key(|exercise| exercise.origin.ply);
        Ok(hunt.found)
    }
}

/// A position to look at.
struct Spot {
    position: Position,
    /// The position before it, and the move between.
    last: Option<(Position, Move)>,
    origin: Origin,
}

/// The positions of a game, and those after each move that was not played.
fn spots(game: &Game) -> (Vec<Spot>, Vec<Spot>) {
    let (mut own, mut traps) = (Vec::new(), Vec::new());
    let (mut position, mut last) = (*game.start(), None);
    for ply in 0..=game.moves().len() {
        let played = game.moves().get(ply).copied();
        let origin = Origin { ply, mistake: None, is_trap: false, played };
        own.push(Spot { position, last, origin });
        let Some(played) = played else { break };
        for mv in position.moves().into_iter().filter(|mv| !position.same_move(mv, &played)) {
            let origin = Origin { ply: ply + 1, is_trap: true, played: None, ..origin };
            traps.push(Spot { position: position.play(&mv), last: Some((position, mv)), origin });
        }
        (position, last) = (position.play(&played), Some((position, played)));
    }
    (own, traps)
}

struct Hunt<'a> {
    finder: &'a Finder<'a>,
    rules: Rules,
    guide: Guide,
    grader: Grader,
    found: Vec<Exercise>,
    collection: Collection,
    most_pieces: u32,
}

impl Hunt<'_> {
    fn visit(&mut self, spot: &Spot) -> Result<()> {
        let finder = self.finder;
        let goes_on = self.found.len() < finder.most && !(finder.stop)();
        let draft = (goes_on && self.traps() < MOST_TRAPS && self.is_suitable(&spot.position))
            .then(|| self.draft(spot))
            .flatten();
        let Some(draft) = draft.filter(|draft| finder.wanted.takes(draft)) else { return Ok(()) };
        match self.proved(draft)? {
            Some(exercise) if self.collection.admit(&exercise, &finder.wanted) => self.found.push(exercise),
            Some(_) => {}
            None => self.most_pieces = piece_count(&spot.position).saturating_sub(RETREAT),
        }
        Ok(())
    }

    fn traps(&self) -> usize {
        self.found.iter().filter(|exercise| exercise.origin.is_trap).count()
    }

    fn is_suitable(&self, position: &Position) -> bool {
        piece_count(position) <= self.most_pieces
            && !position.has_capture()
            && position.moves().len() >= LEAST_MOVES
            && !self.collection.has(position)
    }

    /// The exercise that the engine sees in a position, with nothing proved yet.
    fn draft(&mut self, spot: &Spot) -> Option<Exercise> {
        let (start, is_trap) = (spot.position, spot.origin.is_trap);
        let game = Some(Game::new(start, self.rules)).filter(|game| game.outcome().is_none())?;
        let (key, goal) = self.only_move(&game, is_trap)?;
        // An idea that stays on the board for some moves is one exercise.
        if self.found.iter().any(|other| other.solution[0] == key) {
            return None;
        }
        let mistake = spot.last.filter(|(before, _)| goal == Wdl::Win && self.was_held(before));
        if is_trap && mistake.is_none() {
            return None;
        }
        let level = self.grader.level(&game, &key)?;
        let kinds: &[_] =
            if goal == Wdl::Win { &[Kind::Shot, Kind::Punish, Kind::Ending] } else { &[Kind::Save] };
        if !self.finder.wanted.has_room(level, kinds) {
            return None;
        }
        let course = self.guide.course(&game, key, goal, longest_solution(level));
        let has_point =
            course.moves.len() >= LEAST_PLIES || course.moves.get(2).is_some_and(Move::is_capture);
        (course.is_complete && has_point).then(|| Exercise {
            start,
            rules: self.rules,
            goal,
            level,
            kind: Kind::of(&start, &course.moves, goal, mistake.is_some()),
            theme: Theme::of(&start, &course.moves, goal),
            solution: course.moves,
            accepted: Vec::new(),
            origin: Origin { mistake: mistake.map(|(_, mv)| mv), ..spot.origin },
        })
    }

    /// The move that seems to get a better result than any other, with that result.
    fn only_move(&mut self, game: &Game, is_trap: bool) -> Option<(Move, Wdl)> {
        let [(key, best), (_, next), ..] = self.guide.rank(game, 2, GLANCE_NODES)[..] else { return None };
        let may_be_quiet = self.traps() == 0;
        let is_sprung =
            best.likeliest() == Wdl::Win && (may_be_quiet || game.position().play(&key).has_capture());
        if best.expected() - next.expected() < LEAD || is_trap && !is_sprung {
            return None;
        }
        let [(key, best), (_, next), ..] = self.guide.rank(game, 2, CHECK_NODES)[..] else { return None };
        let goal = best.verdict().filter(|&goal| goal == Wdl::Win || !is_trap)?;
        (next.verdict()? < goal).then_some((key, goal))
    }

    /// Whether the side to move did not have to lose.
    fn was_held(&mut self, position: &Position) -> bool {
        let ranked = self.guide.rank(&Game::new(*position, self.rules), 1, CHECK_NODES);
        ranked.first().is_some_and(|(_, chances)| chances.verdict() > Some(Wdl::Loss))
    }

    /// The exercise, if every move that the solver has along its solution is decided as it needs.
    fn proved(&self, draft: Exercise) -> Result<Option<Exercise>> {
        let Finder { tables, nodes, stop, .. } = *self.finder;
        let limits = SolveLimits { nodes: Some(nodes), megabytes: PROOF_MEGABYTES, ..SolveLimits::default() };
        let game = Game::new(draft.start, draft.rules);
        let steps = weigh_line(&game, draft.goal, &draft.solution, tables, &limits, stop)?;
        let accepted = steps.map(|steps| steps.into_iter().map(|step| step.duals).collect::<Vec<_>>());
        Ok(accepted.filter(|all| all[0].is_empty()).map(|accepted| Exercise { accepted, ..draft }))
    }
}
