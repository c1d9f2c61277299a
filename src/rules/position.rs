//! A position of any variant.

use super::{
    AnyBoard, Board, Color, Move, Piece, Route, Square, Tower, Variant, bits, movegen, with_board,
    with_variant,
};
use crate::support::message::{Argument, Message, message};

/// Why pieces cannot stand as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message())]
#[non_exhaustive]
pub enum SetupError {
    /// The square does not exist in this variant.
    OffBoard(Square),
    /// The square is not played on.
    WrongColour(Square),
    /// The square has two occupants.
    Repeated(Square),
    /// A man stands where it would have become a king.
    Uncrowned(Square),
    /// A tower in a game without them.
    Tower(Square),
    /// A side has more pieces than it starts with.
    TooMany(Color, u32),
}

impl SetupError {
    pub(crate) fn message(&self) -> Message {
        match self {
            SetupError::OffBoard(square) => message!("off_board", "{} is off the board", square),
            SetupError::WrongColour(square) => {
                message!("wrong_colour", "{} is a light square; pieces stand on the dark ones", square)
            }
            SetupError::Repeated(square) => message!("named_twice", "{} is named twice", square),
            SetupError::Uncrowned(square) => {
                message!(
                    "uncrowned",
                    "the man on {} is on its crowning rank; write K{} for a king",
                    square,
                    square
                )
            }
            SetupError::Tower(square) => {
                message!("no_towers", "there is a tower on {}, but this variant has no towers", square)
            }
            SetupError::TooMany(side, most) => {
                message!(
                    "too_many_pieces",
                    "too many pieces: {} has more than the {} that a game starts with",
                    side,
                    most
                )
            }
        }
    }
}

impl Argument for Square {}

impl Argument for Color {
    fn to_json(&self) -> serde_json::Value {
        if *self == Color::White { message!("white", "White") } else { message!("black", "Black") }.to_json()
    }
}

/// The pieces and the side to move, without the history that draws depend on.
///
/// It displays as a PDN FEN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    variant: Variant,
    side: Color,
    /// One board a lane. Only Vigman has a second lane, and only there can one be absent.
    pub(super) boards: [Option<AnyBoard>; 2],
}

impl Position {
    /// The position that a game starts from.
    pub fn start(variant: Variant) -> Position {
        let board: AnyBoard = with_variant!(variant, B => B::start().into());
        Position {
            variant,
            side: Color::White,
            boards: [Some(board), (variant.lanes() == 2).then_some(board)],
        }
    }

    /// The single-board position that `board` is.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) fn from_board<B: Board>(board: B) -> Position {
        let mut any: AnyBoard = with_variant!(B::SPEC.variant, Same => Same::empty(board.side()).into());
        for bit in bits(board.tops().occupied()) {
            with_board!(&mut any, same => same.put(bit, board.tower(bit)));
        }
        Position { variant: B::SPEC.variant, side: board.side(), boards: [Some(any), None] }
    }

    /// Sets up single pieces, refusing what the variant's rules do not allow. Towers need a FEN.
    ///
    /// ```
    /// # use shashki::{Color, Piece, Position, Variant};
    /// let king = Piece { color: Color::White, king: true };
    /// let man = Piece { color: Color::Black, king: false };
    /// let pieces = [("a1".parse()?, king), ("f6".parse()?, man)];
    /// let position = Position::from_pieces(Variant::Russian, Color::White, pieces)?;
    /// assert_eq!(position.to_string(), "W:WKa1:Bf6");
    /// assert_eq!(position.piece_at("f6".parse()?), Some(man));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_pieces(
        variant: Variant,
        side: Color,
        pieces: impl IntoIterator<Item = (Square, Piece)>,
    ) -> Result<Position, SetupError> {
        let towers: Vec<_> =
            pieces.into_iter().map(|(square, piece)| (square, Tower::single(piece))).collect();
        Position::from_towers(variant, side, &towers)
    }

    /// Sets up pieces, refusing what the variant's rules do not allow.
    pub(crate) fn from_towers(
        variant: Variant,
        side: Color,
        towers: &[(Square, Tower)],
    ) -> Result<Position, SetupError> {
        for &(square, _) in towers {
            if !variant.spec().geometry.contains(square) {
                return Err(SetupError::OffBoard(square));
            }
            if !square.is_dark() && variant.lanes() == 1 {
                return Err(SetupError::WrongColour(square));
            }
        }
        let mut boards = [None; 2];
        for (lane, board) in boards.iter_mut().enumerate().take(variant.lanes()) {
            let in_lane = towers.iter().filter(|(square, _)| square.is_dark() == (lane == 0));
            if variant.lanes() == 1 || in_lane.clone().next().is_some() {
                *board = Some(with_variant!(variant, B => set_up::<B>(side, lane, in_lane)?.into()));
            }
        }
        Ok(Position { variant, side, boards })
    }

    /// The game that this is a position of.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// The side to move.
    pub fn side(&self) -> Color {
        self.side
    }

    /// The boards with their lane numbers. Vigman's light-square game is lane 1, mirrored.
    pub(crate) fn boards(&self) -> impl Iterator<Item = (usize, &AnyBoard)> {
        self.boards.iter().enumerate().filter_map(|(lane, board)| Some((lane, board.as_ref()?)))
    }

    /// The only board of a game that has one.
    pub(crate) fn single_board(&self) -> Option<&AnyBoard> {
        self.boards[0].as_ref().filter(|_| !self.variant.is_doubled())
    }

    /// The piece on a square, or on top of the tower there.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.tower(square).top()
    }

    /// All that stands on a square.
    pub fn tower(&self, square: Square) -> Tower {
        let (geometry, lane) = (&self.variant.spec().geometry, usize::from(!square.is_dark()));
        match &self.boards[lane] {
            Some(any) if geometry.contains(square) => {
                with_board!(any, board => board.tower(geometry.bit(square.in_lane(lane))))
            }
            _ => Tower::EMPTY,
        }
    }

    /// The occupied squares, rank by rank from a1.
    pub fn towers(&self) -> impl Iterator<Item = (Square, Tower)> {
        let geometry = &self.variant.spec().geometry;
        (0..geometry.ranks)
            .flat_map(|rank| (0..geometry.files).map(move |file| Square::new(file, rank)))
            .map(|square| (square, self.tower(square)))
            .filter(|&(_, tower)| tower != Tower::EMPTY)
    }

    /// A hash of the pieces and the side to move.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) fn key(&self) -> u64 {
        let lane_key =
            |(lane, any): (usize, &AnyBoard)| with_board!(any, b => b.key()).rotate_left(lane as u32);
        self.boards().map(lane_key).fold(0, |key, other| key ^ other)
    }

    /// Whether the side to move must capture, in either of Vigman's games.
    pub fn has_capture(&self) -> bool {
        self.boards().any(|(_, any)| with_board!(any, board => movegen::has_capture(board)))
    }

    /// Whether the side to move has a move in this lane.
    pub(crate) fn lane_has_move(&self, lane: usize) -> bool {
        self.boards[lane].as_ref().is_some_and(|any| with_board!(any, board => movegen::has_move(board)))
    }

    /// Visits every legal route of a lane, in the squares of the whole board.
    pub(crate) fn for_each_route(&self, lane: usize, mut visit: impl FnMut(&Route)) {
        if let Some(any) = &self.boards[lane] {
            with_board!(any, board => movegen::for_each_route(board, |route, _| visit(&route.in_lane(lane))));
        }
    }

    /// Every legal route: a list for each game that the variant has, even one that is over.
    pub(crate) fn routes_by_game(&self) -> Vec<Vec<Route>> {
        let routes = |lane| {
            let mut routes = Vec::new();
            self.for_each_route(lane, |route| routes.push(*route));
            routes
        };
        (0..self.variant.lanes()).map(routes).collect()
    }

    /// One route for each legal move of a lane.
    pub(crate) fn lane_moves(&self, lane: usize) -> Vec<Route> {
        let Some(any) = &self.boards[lane] else { return Vec::new() };
        let mut routes = Vec::new();
        with_board!(any, board => {
            let mut seen = Vec::new();
            movegen::for_each_route(board, |route, mv| {
                if !seen.contains(&mv) {
                    seen.push(mv);
                    routes.push(route.in_lane(lane));
                }
            });
        });
        routes
    }

    /// Whether two legal routes of one lane are the same move.
    pub(crate) fn same_route_result(&self, a: &Route, b: &Route) -> bool {
        let lane = a.lane();
        let Some(any) = self.boards[lane].as_ref().filter(|_| lane == b.lane()) else { return false };
        with_board!(any, board => {
            movegen::move_of(board, &a.in_lane(lane)) == movegen::move_of(board, &b.in_lane(lane))
        })
    }

    /// Whether two legal moves differ at most in their routes.
    pub(crate) fn same_move(&self, a: &Move, b: &Move) -> bool {
        a.routes().zip(b.routes()).all(|(a, b)| self.same_route_result(a, b))
    }

    /// The legal moves. Routes with the same start, end and result are listed once.
    pub fn moves(&self) -> Vec<Move> {
        let [dark, light] = [0, 1].map(|lane| {
            let routes: Vec<_> = self.lane_moves(lane).into_iter().map(Some).collect();
            if routes.is_empty() { vec![None] } else { routes }
        });
        let pairs = dark.iter().flat_map(|&first| light.iter().map(move |&second| [first, second]));
        pairs.filter(|lanes| lanes != &[None, None]).map(|lanes| Move { lanes }).collect()
    }

    /// Whether `mv` is a legal move here.
    pub fn is_legal(&self, mv: &Move) -> bool {
        mv.lanes.iter().enumerate().all(|(lane, wanted)| match wanted {
            None => !self.lane_has_move(lane),
            Some(wanted) => {
                let mut found = false;
                self.for_each_route(lane, |route| found |= route == wanted);
                found
            }
        })
    }

    /// The position after `mv`, or `None` if it is not legal here.
    pub fn try_play(&self, mv: &Move) -> Option<Position> {
        self.is_legal(mv).then(|| self.play(mv))
    }

    /// The position after a move that is known to be legal here.
    pub(crate) fn play(&self, mv: &Move) -> Position {
        let mut next = *self;
        next.advance(mv);
        next
    }

    /// Plays a legal move in place. A lane without a move is over, and its pieces leave.
    pub(crate) fn advance(&mut self, mv: &Move) {
        for (lane, (slot, route)) in self.boards.iter_mut().zip(&mv.lanes).enumerate() {
            match (slot.as_mut(), route) {
                (Some(any), Some(route)) => {
                    with_board!(any, board => *board = board.play(movegen::move_of(board, &route.in_lane(lane))));
                }
                _ => *slot = None,
            }
        }
        self.side = !self.side;
    }
}

fn set_up<'a, B: Board>(
    side: Color,
    lane: usize,
    towers: impl Iterator<Item = &'a (Square, Tower)>,
) -> Result<B, SetupError> {
    let spec = &B::SPEC;
    let mut board = B::empty(side);
    let mut counts = [0; 2];
    for &(square, tower) in towers {
        let bit = spec.geometry.bit(square.in_lane(lane));
        if board.tower(bit) != Tower::EMPTY {
            return Err(SetupError::Repeated(square));
        }
        if tower.height() > 1 && !spec.towers {
            return Err(SetupError::Tower(square));
        }
        if tower.top().is_some_and(|top| !top.king && spec.geometry.crowning_rank(top.color) >> bit & 1 != 0)
        {
            return Err(SetupError::Uncrowned(square));
        }
        tower.pieces().for_each(|piece| counts[piece.color as usize] += 1);
        board.put(bit, tower);
    }
    match [Color::White, Color::Black].into_iter().find(|&color| counts[color as usize] > spec.men()) {
        Some(color) => Err(SetupError::TooMany(color, spec.men())),
        None => Ok(board),
    }
}
