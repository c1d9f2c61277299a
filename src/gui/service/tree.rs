//! A game as the page sends and takes it: a tree in JSON.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::notation::pdn::{GameResult, Line, MAX_NESTING, Node, Record};
use crate::rules::{Color, DrawRules, Game, Position, Rules};
use crate::support::message::message;

/// The main line and each variation within it take four levels of JSON, and the game one.
const MAX_JSON_DEPTH: usize = 4 * (MAX_NESTING + 1) + 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::gui) struct GameTree {
    variant: String,
    fen: String,
    tags: Vec<(String, String)>,
    result: String,
    draw_rules: String,
    last_piece_loses: bool,
    first_number: u32,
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
    pub fn of(record: Record) -> GameTree {
        GameTree {
            variant: record.start.variant().to_string(),
            fen: set_up(&record).unwrap_or_else(|| "startpos".into()),
            tags: record.tags,
            result: record.result.to_string(),
            draw_rules: record.rules.draws.name().to_owned(),
            last_piece_loses: record.rules.last_piece_loses,
            first_number: record.first_number,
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
        let mut record = Record { main, first_number: self.first_number, ..Record::from_game(&game) };
        let stated = [
            GameResult::Win(Color::White),
            GameResult::Win(Color::Black),
            GameResult::Draw,
            GameResult::BothLost,
        ];
        record.result =
            stated.into_iter().find(|result| result.to_string() == self.result).unwrap_or(record.result);
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        ensure!(self.tags.iter().all(|(name, _)| is_name(name)), "a tag has a bad name");
        for (name, value) in std::mem::replace(&mut record.tags, self.tags) {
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

    /// Leaves `game` as it found it.
    fn into_variation(self, game: &mut Game) -> Result<Line> {
        let line = self.into_line(game)?;
        for _ in &line.nodes {
            game.undo();
        }
        Ok(line)
    }

    /// Checks the moves by playing them in `game`.
    fn into_line(self, game: &mut Game) -> Result<Line> {
        let node = |NodeTree { text, nags, comments, variations }| -> Result<Node> {
            let variations =
                variations.into_iter().map(|line| line.into_variation(game)).collect::<Result<_>>()?;
            Ok(Node { mv: game.play_text(&text)?, nags, comments, variations })
        };
        Ok(Line { comments: self.comments, nodes: self.nodes.into_iter().map(node).collect::<Result<_>>()? })
    }
}

/// The FEN of a game that does not start from the usual position.
pub(super) fn set_up(record: &Record) -> Option<String> {
    (record.start != Position::start(record.start.variant())).then(|| record.start.to_string())
}

/// Reads a [`GameTree`] and checks its moves.
pub(in crate::gui) fn read_record(json: &[u8]) -> Result<Record> {
    ensure!(
        json_depth(json) <= MAX_JSON_DEPTH,
        message!("deep_nesting", "variations are nested more than {} deep", MAX_NESTING)
    );
    let mut reader = serde_json::Deserializer::from_slice(json);
    // Its own limit is reached by games that PDN allows.
    reader.disable_recursion_limit();
    let tree = GameTree::deserialize(&mut reader)?;
    reader.end()?;
    tree.into_record()
}

fn json_depth(json: &[u8]) -> usize {
    let (mut depth, mut deepest, mut in_string) = (0_usize, 0, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}
