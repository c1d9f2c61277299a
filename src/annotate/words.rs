//! The words of reports and worksheets, in each language.

use std::str::FromStr;

use crate::notation::pdn::Record;
use crate::rules::{Color, Variant};
use crate::study::exercise::Theme;
use crate::study::player;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Language {
    #[default]
    English,
    Russian,
}

impl FromStr for Language {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Language, &'static str> {
        match name.to_lowercase().as_str() {
            "en" | "english" => Ok(Language::English),
            "ru" | "russian" | "русский" => Ok(Language::Russian),
            _ => Err("the languages are en and ru"),
        }
    }
}

impl Language {
    pub(crate) fn words(self) -> &'static Words {
        [&ENGLISH, &RUSSIAN][self as usize]
    }
}

pub(crate) struct Words {
    pub code: &'static str,
    sides: [&'static str; 2],
    pub review: &'static str,
    pub legend: &'static str,
    pub graph: &'static str,
    /// The player, the games, the moves, and after the marks the average loss.
    pub columns: [&'static str; 4],
    pub summary_note: &'static str,
    pub better: &'static str,
    pub punishment: &'static str,
    pub only_move: &'static str,
    pub best_play_after: &'static str,
    pub found: &'static str,
    pub missed: &'static str,
    pub avoided: &'static str,
    pub games: &'static str,
    pub mistakes: &'static str,
    pub no_mistakes: &'static str,
    pub level: &'static str,
    pub last_move: &'static str,
    pub as_good: &'static str,
    pub but_not: &'static str,
    pub not_proved: &'static str,
    /// In the order of [`Theme::ALL`].
    themes: [&'static str; Theme::ALL.len()],
    pub exercises: &'static str,
    pub answers: &'static str,
    pub no_answer: &'static str,
    /// After the side's name: to move, to win, to draw.
    pub tasks: [&'static str; 3],
    variants: &'static [(Variant, &'static str)],
}

impl Words {
    pub fn side(&self, side: Color) -> &'static str {
        self.sides[side as usize]
    }

    /// A player without a name goes by the colour.
    pub fn name<'a>(&self, record: &'a Record, side: Color) -> &'a str {
        player(record, side).unwrap_or(self.side(side))
    }

    /// A comment in this language, if it is one that an exercise was given in any.
    pub fn translated(&self, comment: &str) -> String {
        let phrases = |words: &Words| [words.found, words.missed, words.avoided];
        let mut pairs =
            [&ENGLISH, &RUSSIAN].into_iter().flat_map(|other| phrases(other).into_iter().zip(phrases(self)));
        let is_move =
            |rest: &&str| rest.is_empty() || rest.rfind(' ') == Some(0) && rest.ends_with(char::is_numeric);
        let own = pairs
            .find_map(|(other, own)| Some(format!("{own}{}", comment.strip_prefix(other).filter(is_move)?)));
        own.unwrap_or_else(|| comment.to_owned())
    }

    pub fn theme(&self, theme: Theme) -> &'static str {
        self.themes[theme as usize]
    }

    pub fn variant(&self, variant: Variant) -> &'static str {
        self.variants.iter().find(|(named, _)| *named == variant).map_or(variant.name(), |(_, name)| name)
    }
}

const ENGLISH: Words = Words {
    code: "en",
    sides: ["White", "Black"],
    review: "Game review",
    legend: "The graphs show White's expected result. A red arrow is a mistake, a green one the best move.",
    graph: "Evaluation graph",
    columns: ["Player", "Games", "Moves", "Average loss"],
    summary_note: "Forced moves are not counted. The loss is the share of a point given away by a move.",
    better: "Better",
    punishment: "Punished by",
    only_move: "The only move. Then",
    best_play_after: "Best play after",
    found: "Played in the game",
    missed: "The game went",
    avoided: "The game avoided this trap",
    games: "Games",
    mistakes: "Mistakes",
    no_mistakes: "None was found.",
    level: "Level",
    last_move: "After",
    as_good: "As good",
    but_not: "Not",
    not_proved: "Not proved",
    themes: [
        "Turkish stroke",
        "Blocking",
        "Trapping a king",
        "Breakthrough",
        "Combination",
        "Opposition",
        "Fork",
        "The long diagonal",
        "Sacrifice",
        "Zugzwang",
        "Exchange",
        "Attack",
        "Making a king",
        "Quiet move",
    ],
    exercises: "Exercises",
    answers: "Answers",
    no_answer: "No answer is given",
    tasks: ["to move", "to move and win", "to move and draw"],
    variants: &[],
};

const RUSSIAN: Words = Words {
    code: "ru",
    sides: ["Белые", "Чёрные"],
    review: "Разбор партий",
    legend: "Графики показывают ожидаемый результат белых. Красная стрелка — ошибка, зелёная — лучший ход.",
    graph: "График оценки",
    columns: ["Игрок", "Партии", "Ходы", "Средняя потеря"],
    summary_note: "Вынужденные ходы не учитываются. Потеря — доля очка, упущенная за один ход.",
    better: "Лучше",
    punishment: "Опровержение",
    only_move: "Единственный ход. Далее",
    best_play_after: "Лучшая игра после",
    found: "Так и было в партии",
    missed: "В партии было",
    avoided: "В партии этой ошибки не было",
    games: "Партии",
    mistakes: "Ошибки",
    no_mistakes: "Ошибок не найдено.",
    level: "Уровень",
    last_move: "После",
    as_good: "Можно и",
    but_not: "Но не",
    not_proved: "Не доказано",
    themes: [
        "Турецкий удар",
        "Запирание",
        "Ловля дамки",
        "Прорыв",
        "Комбинация",
        "Оппозиция",
        "Вилка",
        "Большая дорога",
        "Жертва",
        "Цугцванг",
        "Размен",
        "Нападение",
        "Проход в дамки",
        "Тихий ход",
    ],
    exercises: "Упражнения",
    answers: "Ответы",
    no_answer: "Ответ не указан",
    tasks: ["начинают", "начинают и выигрывают", "начинают и делают ничью"],
    variants: &[
        (Variant::Brazilian, "бразильские шашки"),
        (Variant::Poddavki, "поддавки"),
        (Variant::Spantsiretti, "шашки Спанцирети"),
        (Variant::Bashni, "башни"),
        (Variant::Laska, "ласка"),
        (Variant::Vigman, "шашки Вигмана"),
    ],
};
