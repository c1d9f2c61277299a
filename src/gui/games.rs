//! Games between the page, which holds them as JSON trees, and PDN.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use axum::body::Bytes;
use axum::extract::{RawQuery, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Shared;
use crate::annotate::{DEFAULT_NODES, Reviewer};
use crate::notation::pdn::{GameResult, Line, Node, Reader, Record};
use crate::rules::{Color, DrawRules, Game, Position, Rules};

/// The page is given this many games of a file.
const MAX_GAMES: usize = 2000;

type Reply = Result<String, (StatusCode, String)>;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct GameTree {
    variant: String,
    fen: String,
    tags: Vec<(String, String)>,
    result: String,
    draw_rules: String,
    last_piece_loses: bool,
    line: LineTree,
}

#[derive(Serialize, Deserialize)]
struct LineTree {
    comments: Vec<String>,
    nodes: Vec<NodeTree>,
}

#[derive(Serialize, Deserialize)]
struct NodeTree {
    text: String,
    nags: Vec<u8>,
    comments: Vec<String>,
    variations: Vec<LineTree>,
}

impl GameTree {
    fn of(record: Record) -> GameTree {
        GameTree {
            variant: record.start.variant().to_string(),
            fen: record.start.to_string(),
            tags: record.tags,
            result: record.result.to_string(),
            draw_rules: record.rules.draws.name().to_owned(),
            last_piece_loses: record.rules.last_piece_loses,
            line: LineTree::of(record.main),
        }
    }

    fn into_record(self) -> Result<Record> {
        let draws = DrawRules::ALL
            .into_iter()
            .find(|rules| rules.name() == self.draw_rules)
            .context("unknown draw rules")?;
        let rules = Rules { draws, last_piece_loses: self.last_piece_loses };
        let mut game = Game::new(Position::from_fen(self.variant.parse()?, &self.fen)?, rules);
        let main = self.line.into_line(&mut game)?;
        let mut record = Record { main, ..Record::from_game(&game) };
        let stated = [
            GameResult::Win(Color::White),
            GameResult::Win(Color::Black),
            GameResult::Draw,
            GameResult::BothLost,
        ];
        record.result =
            stated.into_iter().find(|result| result.to_string() == self.result).unwrap_or(record.result);
        for (name, value) in self.tags {
            ensure!(
                !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'),
                "a tag has a bad name"
            );
            record.set_tag(&name, value);
        }
        Ok(record)
    }
}

impl LineTree {
    fn of(line: Line) -> LineTree {
        let node = |Node { mv, nags, comments, variations }| NodeTree {
            text: mv.to_string(),
            nags,
            comments,
            variations: variations.into_iter().map(LineTree::of).collect(),
        };
        LineTree { comments: line.comments, nodes: line.nodes.into_iter().map(node).collect() }
    }

    /// Checks the moves by playing them in `game`.
    fn into_line(self, game: &mut Game) -> Result<Line> {
        let node = |NodeTree { text, nags, comments, variations }| -> Result<Node> {
            let variations = variations
                .into_iter()
                .map(|line| line.into_line(&mut game.clone()))
                .collect::<Result<_>>()?;
            Ok(Node { mv: game.play_text(&text)?, nags, comments, variations })
        };
        Ok(Line { comments: self.comments, nodes: self.nodes.into_iter().map(node).collect::<Result<_>>()? })
    }
}

/// Does the work away from the server's one thread, and turns its error into a reply.
async fn answer(work: impl FnOnce() -> Result<String> + Send + 'static) -> Reply {
    let done = tokio::task::spawn_blocking(work)
        .await
        .map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?;
    done.map_err(|error| (StatusCode::BAD_REQUEST, format!("{error:#}")))
}

/// The body is a file's bytes; the query is the variant of games whose tags name none.
pub(super) async fn read(RawQuery(variant): RawQuery, body: Bytes) -> Reply {
    answer(move || {
        let mut reader = Reader::new(&body[..], variant.as_deref().unwrap_or("russian").parse()?);
        let (mut games, mut errors) = (Vec::new(), Vec::new());
        for game in reader.by_ref().take(MAX_GAMES) {
            game.map_or_else(
                |error| errors.push(error.to_string()),
                |record| games.push(GameTree::of(record)),
            );
        }
        if reader.next().is_some() {
            errors.push(format!("only the first {MAX_GAMES} games are listed"));
        }
        Ok(json!({ "games": games, "errors": errors }).to_string())
    })
    .await
}

pub(super) async fn write(body: Bytes) -> Reply {
    answer(move || Ok(serde_json::from_slice::<GameTree>(&body)?.into_record()?.to_string())).await
}

/// Sets its flag when the request's future is dropped, as it is when the tab closes.
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

pub(super) async fn review(State(shared): State<Arc<Shared>>, body: Bytes) -> Reply {
    let guard = StopOnDrop(Arc::default());
    let stop = guard.0.clone();
    answer(move || {
        let mut record = serde_json::from_slice::<GameTree>(&body)?.into_record()?;
        let reviewer = Reviewer { nodes: DEFAULT_NODES, tables: shared.tables.clone() };
        let review = reviewer.review(&record, &stop)?.context("the review was stopped")?;
        review.write_into(&mut record);
        let expected: Vec<_> = std::iter::once(review.start)
            .chain(review.moves.iter().map(|mv| mv.after))
            .map(|at| at.expected)
            .collect();
        Ok(json!({ "game": GameTree::of(record), "expected": expected }).to_string())
    })
    .await
}
