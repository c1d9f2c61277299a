//! Lists of positions: a FEN a line, a table, or the games of a PDN file.

use std::io::{self, Read};
use std::sync::Arc;

pub(crate) use super::expected::Expected;
use super::layout::{Clues, content, next_text};
pub(crate) use super::named::read_line;
use super::pdn::{Cause, ChosenRules, Encoding, Options, PdnError, Reader, Record};
use super::quoted;
use super::table::Table;
use super::text::{Decoding, MAX_LINE, TextLines};
use crate::rules::{Rules, Variant};
use crate::support::message::{Message, message};

/// The lines that may stand before the one that shows a file's format.
const MAX_UNDECIDED: usize = 1000;

/// One position of a list, or one game of a PDN file.
pub(crate) struct Entry {
    pub line: u64,
    /// The game's number, if the list is PDN.
    pub game: Option<u64>,
    pub name: String,
    /// A FEN is a game without moves.
    pub record: Result<Record, ListError>,
    pub expected: Expected,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message())]
pub(crate) struct ListError {
    pub game: Option<u64>,
    pub line: u64,
    pub cause: Cause,
}

impl ListError {
    pub fn message(&self) -> Message {
        match self.game {
            Some(game) => PdnError { game, line: self.line, cause: self.cause.clone() }.message(),
            None => message!("in_line", "line {}: {}", self.line, self.cause.message()),
        }
    }
}

impl Entry {
    fn bad(line: u64, cause: Cause) -> Entry {
        let record = Err(ListError { game: None, line, cause });
        Entry { line, game: None, name: String::new(), record, expected: Expected::default() }
    }
}

enum State<R> {
    Unread(R),
    Fens(Box<TextLines<R>>),
    Games(Box<Reader<R>>, u64),
    Over,
}

/// The entries of a list in either format, in memory that does not grow with it.
pub(crate) struct Positions<R> {
    state: State<R>,
    options: Options,
    decoding: Decoding,
    title: Option<u64>,
    table: Option<Table>,
    /// The first name that may hold an expectation, with its line.
    unmarked: Option<(u64, String)>,
}

impl<R: Read> Positions<R> {
    /// Games whose tags name another variant keep it.
    pub fn new(input: R, variant: Variant) -> Positions<R> {
        let (state, options) = (State::Unread(input), Options { variant, ..Options::default() });
        Positions { state, options, decoding: Decoding::default(), title: None, table: None, unmarked: None }
    }

    pub fn encoding(self, encoding: Option<Encoding>) -> Positions<R> {
        Positions { decoding: Decoding { named: encoding, ..self.decoding }, ..self }
    }

    /// See [`Reader::on_detection`].
    pub fn on_detection(self, listener: impl Fn(Encoding) + Send + Sync + 'static) -> Positions<R> {
        Positions { decoding: Decoding { listener: Some(Arc::new(listener)), ..self.decoding }, ..self }
    }

    /// See [`Reader::flying_ballots`].
    pub fn flying_ballots(self, flying_ballots: bool) -> Positions<R> {
        Positions { options: Options { flying_ballots, ..self.options }, ..self }
    }

    /// Reads every entry under these rules, whatever its tags say.
    pub fn rules(self, rules: ChosenRules) -> Positions<R> {
        Positions { options: Options { rules, ..self.options }, ..self }
    }

    /// For a writer that waits for each answer: the format is judged from the text that has arrived,
    /// and a first line with nothing behind it is an entry, not a title.
    pub fn live(self) -> Positions<R> {
        Positions { decoding: Decoding { live: true, ..self.decoding }, ..self }
    }

    pub fn variant(&self) -> Variant {
        self.options.variant
    }

    /// The last line above the first FEN that was passed over as a title.
    pub fn title(&self) -> Option<u64> {
        self.title
    }

    /// What has been read so far that may not mean what its writer meant.
    pub fn doubts(&self) -> Vec<String> {
        let columns: Vec<_> = self.table.iter().flat_map(Table::unknown_columns).map(quoted).collect();
        let doubts = [
            self.title.map(|line| format!("line {line} was taken for a title")),
            (!columns.is_empty()).then(|| {
                format!("nothing is expected by {}: the columns for that are bm, am and result", columns.join(", "))
            }),
            self.unmarked.as_ref().map(|(line, text)| {
                format!("line {line}: {} was taken for a part of the name; to expect it, put bm, am or result before it or in a header row", quoted(text))
            }),
        ];
        doubts.into_iter().flatten().collect()
    }

    /// Reads as far as the line that shows the format, and goes back.
    fn open(&mut self, input: R) -> Result<State<R>, (u64, io::Error)> {
        let mut lines = TextLines::new(input, self.decoding.clone()).map_err(|error| (1, error))?;
        let (mut seen, mut bytes, mut line) = (Vec::new(), 0, String::new());
        let mut clues = Clues::default();
        while !clues.decided && seen.len() < MAX_UNDECIDED && bytes < MAX_LINE {
            if !lines.read(&mut line).map_err(|error| (lines.number(), error))? {
                break;
            }
            bytes += line.len();
            seen.push(line.clone());
            if clues.take(&line, lines.number(), self.options.variant) {
                clues.decided |= self.decoding.live && !lines.has_more_at_hand();
            }
        }
        let is_list = clues.is_list();
        if is_list {
            let (first, table) = clues.start();
            self.table = table;
            let above =
                seen.iter_mut().zip(1..first.unwrap_or(0)).filter(|(line, _)| content(line).is_some());
            for (title, number) in above {
                title.clear();
                self.title = Some(number);
            }
        }
        lines.put_back(seen.into_iter().map(Ok));
        Ok(if is_list {
            State::Fens(Box::new(lines))
        } else {
            State::Games(Box::new(Reader::of_lines(lines, self.options)), 0)
        })
    }

    fn entry(&mut self, line: u64, text: &str) -> Result<Entry, Cause> {
        let Options { variant, rules, .. } = self.options;
        let named =
            self.table.as_ref().map_or_else(|| read_line(variant, text), |it| it.read_row(variant, text))?;
        if self.unmarked.is_none() && self.table.is_none() {
            self.unmarked = named.unmarked().map(|text| (line, text.into()));
        }
        let record = Record { rules: rules.over(Rules::default()), ..Record::new(named.position) };
        Ok(Entry { line, game: None, name: named.name, record: Ok(record), expected: named.expected })
    }
}

impl<R: Read> Iterator for Positions<R> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let unreadable = |line, error: io::Error| Some(Entry::bad(line, Cause::input(error)));
        self.state = match std::mem::replace(&mut self.state, State::Over) {
            State::Unread(input) => match self.open(input) {
                Ok(state) => state,
                Err((line, error)) => return unreadable(line, error),
            },
            state => state,
        };
        match &mut self.state {
            State::Fens(lines) => match next_text(lines, self.table.as_ref(), self.decoding.live) {
                Ok(found) => {
                    let ((line, text), detected) = (found?, lines.detected());
                    Some(
                        self.entry(line, &text)
                            .unwrap_or_else(|cause| Entry::bad(line, cause.in_encoding(detected))),
                    )
                }
                Err(error) => {
                    let line = lines.number();
                    if error.kind() != io::ErrorKind::InvalidData {
                        self.state = State::Over;
                    }
                    unreadable(line, error)
                }
            },
            State::Games(reader, count) => {
                let game = Some(*count + 1);
                let record =
                    reader.next()?.map_err(|bad| ListError { game, line: bad.line, cause: bad.cause });
                *count += 1;
                let name = record.as_ref().map(name_of).unwrap_or_default();
                Some(Entry { line: reader.line(), game, name, record, expected: Expected::default() })
            }
            State::Unread(_) | State::Over => None,
        }
    }
}

fn name_of(record: &Record) -> String {
    record.tag("Opening").or(record.tag("Event")).unwrap_or_default().into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::expected::Named;
    use crate::notation::pdn::GameResult;
    use crate::rules::Color;

    fn described(list: Positions<impl Read>) -> Vec<String> {
        let describe = |entry: Entry| match entry.record {
            Ok(record) => format!("{} {}|{}", entry.line, record.final_position(), entry.name),
            Err(error) => error.to_string(),
        };
        list.map(describe).collect()
    }

    fn read(text: &str) -> Vec<String> {
        described(Positions::new(text.as_bytes(), Variant::Russian))
    }

    #[test]
    fn a_bad_line_spoils_no_other() {
        let entries = read("My list\n# note\nW:Wc3:Bb8 one\n\nnonsense\n\0\n,,\n[FEN \"B:Wc3:Bb8\"];two");
        let [one, nonsense, zero, two] = &entries[..] else { panic!("{entries:?}") };
        assert_eq!([one, two], ["3 W:Wc3:Bb8|one", "8 B:Wc3:Bb8|two"]);
        assert!(nonsense.starts_with("line 5: bad FEN") && zero.starts_with("line 6: "));
    }

    #[test]
    fn a_damaged_first_fen_is_not_a_title() {
        for first in ["Wc3:Bb8", "W;Wc3;Bb8", "X:W22:B1", "1. W:Wc3:Bb9", "W Wc3 Bb8"] {
            let entries = read(&format!("{first}\nW:Wc3:Bb8"));
            assert!(entries[0].contains("line 1: "), "{first}: {entries:?}");
        }
    }

    #[test]
    fn a_name_may_come_first() {
        for text in ["name,fen\nstudy 4,\"W:Wc3:Bb8\"", "```\nstudy 4\tW:Wc3:Bb8\n```"] {
            assert_eq!(read(text), ["2 W:Wc3:Bb8|study 4"]);
        }
    }

    #[test]
    fn games_are_entries_too() {
        let entries = read("Title\n\n[FEN \"W:Wc3:Bb8\"]\n[Event \"a\"]\nc3-d4 *\n\n1. c3-c4 *");
        assert_eq!(entries[0], "3 B:Wd4:Bb8|a");
        assert!(entries[1].starts_with("game 2, line 7: "));
        assert_eq!(read("[FEN \"W:Wc3:Bb8\"]\n\n1. c3-d4"), ["1 B:Wd4:Bb8|"]);
    }

    #[test]
    fn a_live_list_never_reads_ahead() {
        struct Waiting;
        impl Read for Waiting {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                panic!("it waited for more input")
            }
        }
        for (line, good) in
            [(&b"W:Wc3:Bb8 Jo\xe3o\n"[..], true), (b"[FEN \"W:Wc3:Bb8\"]\r\n", true), (b"x\n", false)]
        {
            let entry = Positions::new(line.chain(Waiting), Variant::Russian).live().next().unwrap();
            assert_eq!(entry.record.is_ok(), good);
        }
    }

    #[test]
    fn expectations_are_told_from_the_name() {
        let read = |rest| read_line(Variant::Russian, &format!("B:Wc3:Bb8,h8 {rest}"));
        for rest in
            ["study 4; bm\tb8-a7\u{a0}hg7; result\u{a0}loss", "bm ba7, h8-g7; id \"study 4\"; result 1-0;"]
        {
            let Named { name, expected, .. } = read(rest).unwrap();
            let moves: Vec<_> = expected.moves.iter().map(ToString::to_string).collect();
            assert_eq!((name.as_str(), moves.join(" ").as_str()), ("study 4", "b8-a7 h8-g7"));
            assert_eq!(expected.result, Some(GameResult::Win(Color::White)));
        }
        assert_eq!(read("a result of play; 1947").unwrap().name, "a result of play; 1947");
        assert!(read("bm c3-d4").is_err() && read("result wins").is_err() && read("f8,d8").is_err());
        assert!(read_line(Variant::Russian, "W:W22:B1 2,3").is_err());
    }

    #[test]
    fn spaces_inside_a_fen_start_no_name() {
        for fen in ["w : w c3 : b k b8", "W:Wc3:B b8(w b), h8", "W:B:W22:B 1 :H0:F1", "W:Wc3:B 1-4, 8"] {
            let position = crate::Position::from_fen(Variant::Bashni, fen).unwrap();
            let named = read_line(Variant::Bashni, &format!("{fen} name")).unwrap();
            assert_eq!((named.position, named.name.as_str()), (position, "name"));
        }
    }
}
