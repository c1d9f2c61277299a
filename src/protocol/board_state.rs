//! The answer to `state`: all that a board needs to know of the rules, as JSON.

use serde_json::{Value, json};

use crate::rules::{Color, Game, Move, Outcome, Piece, Route, Square};
use crate::tables::Tables;

pub(super) fn describe(game: &Game, tables: Option<&Tables>) -> Value {
    let (position, variant) = (game.position(), game.variant());
    let geometry = &variant.spec().geometry;
    let pieces: serde_json::Map<_, _> = position
        .towers()
        .map(|(square, tower)| {
            (square.to_string(), tower.pieces().map(Piece::letter).collect::<String>().into())
        })
        .collect();
    let routes: Vec<Vec<Value>> =
        position.routes_by_game().iter().map(|routes| routes.iter().map(route).collect()).collect();
    let values = tables.and_then(|tables| tables.move_values(game)).map(|values| {
        values
            .iter()
            .map(|(mv, value)| json!({ "move": mv.to_string(), "value": value.to_string() }))
            .collect::<Vec<_>>()
    });
    json!({
        "variant": variant.name(),
        "files": geometry.files,
        "ranks": geometry.ranks,
        "towers": variant.spec().towers,
        "fen": position.to_string(),
        "side": side(position.side()),
        "pieces": pieces,
        "routes": routes,
        "last": game.moves().last().into_iter().flat_map(Move::routes).map(route).collect::<Vec<_>>(),
        "outcome": game.outcome().map(outcome_json),
        "boards": game.board_outcomes().map(|end| end.map(outcome_json)).collect::<Vec<_>>(),
        "tables": values,
    })
}

pub(crate) fn outcome_json(outcome: Outcome) -> Value {
    json!({
        "winner": outcome.winner().map(side),
        "points": [outcome.points(Color::White), outcome.points(Color::Black)],
        "reason": outcome.reason().to_string(),
        "code": outcome.reason().code(),
    })
}

fn side(color: Color) -> &'static str {
    if color == Color::White { "white" } else { "black" }
}

fn route(route: &Route) -> Value {
    let names = |squares: &[Square]| squares.iter().map(Square::to_string).collect::<Vec<_>>();
    json!({ "text": route.to_string(), "path": names(route.path()), "victims": names(route.victims()) })
}
