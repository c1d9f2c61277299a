//! Plays one game between two engines, and trusts neither.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, SystemTime};

use super::adjudication::Ruling;
use super::client::{Client, Failure};
use super::clock::Clock;
use super::plan::{Fixture, Plan};
use super::played::{Effort, Forfeit, Mean, Played};
use super::player::Player;
use super::search::{Answer, Limits, Score};
use crate::notation::pdn::{GameResult, Record};
use crate::rules::{Color, Game};

struct Ending {
    winner: Option<Color>,
    /// White's and Black's, where the game was adjudicated.
    points: Option<[u8; 2]>,
    forfeit: Option<Forfeit>,
    termination: &'static str,
    reason: String,
}

impl Ending {
    fn new(winner: Option<Color>, termination: &'static str, cause: &str) -> Ending {
        let verdict = winner.map_or("Draw".into(), |winner| format!("{winner} wins"));
        Ending { winner, points: None, forfeit: None, termination, reason: format!("{verdict}: {cause}") }
    }
}

/// A game in progress. Arrays hold White's item, then Black's.
pub(super) struct Referee<'a> {
    plan: &'a Plan,
    fixture: Fixture,
    game: Game,
    clocks: [Option<Clock>; 2],
    efforts: [Effort; 2],
    /// One of each for every ply after the opening.
    scores: Vec<Option<Score>>,
    comments: Vec<String>,
}

impl<'a> Referee<'a> {
    pub fn new(plan: &'a Plan, fixture: Fixture) -> Referee<'a> {
        let game = plan.openings.of_round(fixture.round).game(plan.rules);
        let clocks = fixture.players.map(|player| plan.players[player].control.map(Clock::new));
        let (efforts, scores, comments) = Default::default();
        Referee { plan, fixture, game, clocks, efforts, scores, comments }
    }

    /// Plays to the end, or gives `None` if the match stops first. `engines` has a slot for each
    /// player; an empty one is filled here, and an engine that forfeits is removed from its own.
    pub fn play(mut self, engines: &mut [Option<Client<'a>>], stop: &'a AtomicBool) -> Option<Played> {
        let ending = match self.play_out(engines, stop) {
            Ok(ending) => ending,
            Err((_, Failure::Stopped)) => return None,
            Err((side, Failure::Engine(forfeit, cause))) => {
                engines[self.fixture.players[side as usize]] = None;
                let cause = format!("{side} forfeits ({}): {cause}", forfeit.name().replace('_', " "));
                Ending { forfeit: Some(forfeit), ..Ending::new(Some(!side), forfeit.termination(), &cause) }
            }
        };
        for slot in engines {
            slot.take_if(|engine| engine.stop_pondering().is_err());
        }
        Some(Played {
            number: self.fixture.number,
            players: self.fixture.players,
            white_points: ending.winner.map_or(1, |winner| if winner == Color::White { 2 } else { 0 }),
            forfeit: ending.forfeit,
            efforts: self.efforts,
            pdn: self.record(&ending).to_string(),
            reason: ending.reason,
            fingerprint: None,
        })
    }

    fn player(&self, side: Color) -> &'a Player {
        &self.plan.players[self.fixture.players[side as usize]]
    }

    fn play_out(
        &mut self,
        engines: &mut [Option<Client<'a>>],
        stop: &'a AtomicBool,
    ) -> Result<Ending, (Color, Failure)> {
        for side in [Color::White, Color::Black] {
            let slot = &mut engines[self.fixture.players[side as usize]];
            self.prepare(slot, side, stop).map_err(|failure| (side, failure))?;
        }
        let Ok([Some(white), Some(black)]) = engines.get_disjoint_mut(self.fixture.players) else {
            unreachable!("two engines are prepared");
        };
        let mut guess: Option<String> = None;
        loop {
            if let Some(ending) = self.ending() {
                return Ok(ending);
            }
            let side = self.game.position().side();
            let (mover, waiter) =
                if side == Color::White { (&mut *white, &mut *black) } else { (&mut *black, &mut *white) };
            if let Some(guess) = guess.filter(|_| self.player(!side).ponders) {
                waiter.ponder(self.game.clone(), &guess, &self.limits(!side));
            }
            guess = self.turn(mover, waiter, side).map_err(|failure| (side, failure))?;
        }
    }

    /// An engine that broke between games has lost none by it, and is started afresh.
    fn prepare(
        &self,
        slot: &mut Option<Client<'a>>,
        side: Color,
        stop: &'a AtomicBool,
    ) -> Result<(), Failure> {
        if slot.as_mut().is_some_and(|engine| engine.new_game().is_ok()) {
            return Ok(());
        }
        *slot = None;
        slot.insert(Client::start(self.player(side), self.plan.variant, self.plan.rules, stop)?).new_game()
    }

    fn ending(&self) -> Option<Ending> {
        if let Some(outcome) = self.game.outcome() {
            return Some(Ending::new(outcome.winner(), "normal", &outcome.reason().to_string()));
        }
        let ruling @ Ruling { points, cause } = self.plan.adjudication.judge(&self.game, &self.scores)?;
        Some(Ending { points: Some(points), ..Ending::new(ruling.winner(), "adjudication", cause) })
    }

    /// Plays a move, and gives the reply that the engine expects.
    fn turn(
        &mut self,
        engine: &mut Client,
        opponent: &mut Client,
        side: Color,
    ) -> Result<Option<String>, Failure> {
        let player = self.player(side);
        let allowed = self.clocks[side as usize].map(|clock| clock.left).or(player.move_time);
        let wait = allowed.map_or(player.timeout(), |allowed| allowed + player.margin());
        engine.settle_guess(&self.game)?;
        let answer = match engine.search(&self.game, &self.limits(side), wait, opponent) {
            Err(Failure::Engine(Forfeit::Hang, cause)) => {
                self.efforts[side as usize].micros += wait.as_micros() as u64;
                return Err(Failure::Engine(
                    if allowed.is_some() { Forfeit::Time } else { Forfeit::Hang },
                    cause,
                ));
            }
            answer => answer?,
        };
        self.account(&answer, side, allowed);
        let boards = self.game.running_boards();
        engine.play(&mut self.game, &answer.best_move)?;
        self.scores.push(answer.info.score);
        // The scores so far include a board that has now ended, and say nothing of the other alone.
        if self.game.running_boards() != boards {
            self.scores.fill(None);
        }
        self.comments.push(comment(&answer));
        Ok(answer.guess)
    }

    fn limits(&self, side: Color) -> Limits {
        let &Player { move_time, depth, nodes, .. } = self.player(side);
        // Engines expect both clocks, even against an opponent that has none.
        let clocks = self.clocks[side as usize].map(|own| self.clocks.map(|clock| clock.unwrap_or(own)));
        Limits { clocks, move_time, depth, nodes }
    }

    fn account(&mut self, answer: &Answer, side: Color, allowed: Option<Duration>) {
        if let Some(clock) = &mut self.clocks[side as usize] {
            clock.charge(answer.used);
        }
        self.efforts[side as usize] += Effort {
            moves: 1,
            micros: answer.used.as_micros() as u64,
            overruns: allowed.is_some_and(|allowed| answer.used > allowed).into(),
            depth: Mean::of(answer.info.depth.filter(|&depth| depth > 0).map(u64::from)),
            nps: Mean::of(answer.info.nps.filter(|&nps| nps > 0)),
        };
    }

    fn record(&self, ending: &Ending) -> Record {
        let mut record = Record::from_game(&self.game);
        record.result = GameResult::of_winner(ending.winner);
        record.tags.splice(0..0, self.tags(ending).into_iter().map(|(name, value)| (name.into(), value)));
        if let Some([white, black]) = ending.points.filter(|_| self.plan.variant.is_doubled()) {
            record.set_tag("Points", format!("{white}-{black}"));
        }
        let book_plies = record.main.nodes.len() - self.comments.len();
        for (node, comment) in record.main.nodes[book_plies..].iter_mut().zip(&self.comments) {
            node.comments.push(comment.clone());
        }
        let last = record.main.nodes.last_mut().map_or(&mut record.main.comments, |node| &mut node.comments);
        last.push(ending.reason.clone());
        record
    }

    fn tags(&self, ending: &Ending) -> Vec<(&'static str, String)> {
        let [white, black] = [Color::White, Color::Black].map(|side| self.player(side));
        let days = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() / 86_400);
        let mut tags = vec![
            ("Event", "Engine match".into()),
            ("Date", date(days)),
            ("Round", (self.fixture.round + 1).to_string()),
            ("White", white.name.clone()),
            ("Black", black.name.clone()),
            ("GameNumber", (self.fixture.number + 1).to_string()),
        ];
        let opening = &self.plan.openings.of_round(self.fixture.round).name;
        tags.extend((!opening.is_empty()).then(|| ("Opening", opening.clone())));
        let control = |player: &Player| player.control.map_or("-".into(), |control| control.to_string());
        if white.control == black.control {
            tags.push(("TimeControl", control(white)));
        } else {
            tags.extend([("TimeControlWhite", control(white)), ("TimeControlBlack", control(black))]);
        }
        tags.push(("Termination", ending.termination.into()));
        tags
    }
}

/// `+0.25/12 0.103s`, as chess tools write and read it.
fn comment(answer: &Answer) -> String {
    let time = format!("{:.3}s", answer.used.as_secs_f64());
    match answer.info.score {
        Some(score) => format!("{score}/{} {time}", answer.info.depth.unwrap_or(0)),
        None => time,
    }
}

/// The date this many days after 1970.01.01.
fn date(mut days: u64) -> String {
    let (mut year, mut month) = (1970, 0);
    loop {
        let leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let length = [31, 28 + u64::from(leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month];
        if days < length {
            return format!("{year}.{:02}.{:02}", month + 1, days + 1);
        }
        days -= length;
        (year, month) = if month == 11 { (year + 1, 0) } else { (year, month + 1) };
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn dates_follow_the_calendar() {
        assert_eq!([0, 11_016, 20_088].map(super::date), ["1970.01.01", "2000.02.29", "2024.12.31"]);
    }
}
