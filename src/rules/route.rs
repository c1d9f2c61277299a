//! Moves as people see them: by the squares that a piece visits.

use super::Square;

/// No side has more than 15 pieces to lose.
const MAX_JUMPS: usize = 15;

/// The way that one piece goes in one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Route {
    path: [Square; MAX_JUMPS + 1],
    victims: [Square; MAX_JUMPS],
    jumps: u8,
    crowns: bool,
}

impl Route {
    pub(super) fn starting(from: Square) -> Route {
        let mut route = Route::default();
        route.path[0] = from;
        route
    }

    pub(super) fn step(from: Square, to: Square, crowns: bool) -> Route {
        let mut route = Route { crowns, ..Route::starting(from) };
        route.path[1] = to;
        route
    }

    pub(super) fn set_jump(&mut self, index: usize, victim: Square, landing: Square) {
        self.victims[index] = victim;
        self.path[index + 1] = landing;
    }

    /// The first `jumps` jumps, with nothing left over that could make equal routes differ.
    pub(super) fn cut(&self, jumps: usize, crowns: bool) -> Route {
        let mut route = Route { jumps: jumps as u8, crowns, ..Route::starting(self.start()) };
        for index in 0..jumps {
            route.set_jump(index, self.victims[index], self.path[index + 1]);
        }
        route
    }

    /// The start and every landing square.
    pub fn path(&self) -> &[Square] {
        &self.path[..=usize::from(self.jumps.max(1))]
    }

    /// The jumped squares in order.
    pub fn victims(&self) -> &[Square] {
        &self.victims[..usize::from(self.jumps)]
    }

    /// Where the piece stood.
    pub fn start(&self) -> Square {
        self.path[0]
    }

    /// Where the piece comes to rest.
    pub fn end(&self) -> Square {
        self.path[usize::from(self.jumps.max(1))]
    }

    /// Whether the piece jumps anything.
    pub fn is_capture(&self) -> bool {
        self.jumps > 0
    }

    /// Whether a man becomes a king.
    pub fn crowns(&self) -> bool {
        self.crowns
    }

    /// The lane that the route is in, when its squares are those of the whole board.
    pub(crate) fn lane(&self) -> usize {
        usize::from(!self.start().is_dark())
    }

    /// Takes a route from a lane's own board to the whole board, or back.
    pub(crate) fn in_lane(mut self, lane: usize) -> Route {
        if lane != 0 {
            let (squares, jumps) = (self.path().len(), usize::from(self.jumps));
            for square in self.path[..squares].iter_mut().chain(&mut self.victims[..jumps]) {
                *square = square.in_lane(lane);
            }
        }
        self
    }
}

/// One side's turn: a single piece's move, or in Vigman one move in each game that still runs.
///
/// It displays as `c3-d4`, `c3:e5:g7` or `c3-d4+d3-e4`. Two values are equal when they take the
/// same route; [`Position::moves`](super::Position::moves) lists one route for each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// By lane, in the squares of the whole board.
    pub(crate) lanes: [Option<Route>; 2],
}

impl Move {
    /// The move that consists of these routes, of which each is in another game.
    pub(crate) fn of(routes: impl IntoIterator<Item = Route>) -> Move {
        let mut lanes = [None; 2];
        routes.into_iter().for_each(|route| lanes[route.lane()] = Some(route));
        Move { lanes }
    }

    /// The way that the piece goes. Of a Vigman turn's two routes, this is the dark game's.
    ///
    /// ```
    /// # use shashki::{Position, Variant};
    /// let position = Position::from_fen(Variant::Russian, "W:Wc3:Bd4,f6")?;
    /// let route = *position.moves()[0].route();
    /// assert_eq!(route.path(), ["c3".parse()?, "e5".parse()?, "g7".parse()?]);
    /// assert_eq!(route.victims(), ["d4".parse()?, "f6".parse()?]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn route(&self) -> &Route {
        self.routes().next().expect("a move has a route")
    }

    /// Every route of the move: one, or in Vigman one for each game that still runs.
    pub fn routes(&self) -> impl Iterator<Item = &Route> {
        self.lanes.iter().flatten()
    }

    /// Whether the move takes anything.
    pub fn is_capture(&self) -> bool {
        self.routes().any(Route::is_capture)
    }
}
