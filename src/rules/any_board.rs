//! The one place where a variant chosen at run time becomes a type.

use super::{Bashni, Brazilian, Flat, Laska, Poddavki, Russian, Spantsiretti, Stacked};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AnyBoard {
    Russian(Flat<Russian>),
    Brazilian(Flat<Brazilian>),
    Poddavki(Flat<Poddavki>),
    Spantsiretti(Flat<Spantsiretti>),
    Bashni(Stacked<Bashni>),
    Laska(Stacked<Laska>),
}

macro_rules! wrap {
    ($($board:ident<$rules:ident>),*) => {$(
        impl From<$board<$rules>> for AnyBoard {
            fn from(board: $board<$rules>) -> AnyBoard {
                AnyBoard::$rules(board)
            }
        }
    )*};
}

wrap!(Flat<Russian>, Flat<Brazilian>, Flat<Poddavki>, Flat<Spantsiretti>, Stacked<Bashni>, Stacked<Laska>);

/// `with_board!(any, board => expression)` evaluates the expression with the typed board.
macro_rules! with_board {
    ($any:expr, $board:ident => $body:expr) => {
        match $any {
            $crate::rules::AnyBoard::Russian($board) => $body,
            $crate::rules::AnyBoard::Brazilian($board) => $body,
            $crate::rules::AnyBoard::Poddavki($board) => $body,
            $crate::rules::AnyBoard::Spantsiretti($board) => $body,
            $crate::rules::AnyBoard::Bashni($board) => $body,
            $crate::rules::AnyBoard::Laska($board) => $body,
        }
    };
}

/// `with_variant!(variant, B => expression)` evaluates the expression with `B` as the variant's
/// board type, which for Vigman is the Russian one.
macro_rules! with_variant {
    (@as $board:ident<$rules:ident>, $alias:ident, $body:expr) => {{
        type $alias = $crate::rules::$board<$crate::rules::$rules>;
        $body
    }};
    ($variant:expr, $alias:ident => $body:expr) => {{
        use $crate::rules::{Variant as V, with_variant as with};
        match $variant {
            V::Russian | V::Vigman => with!(@as Flat<Russian>, $alias, $body),
            V::Brazilian => with!(@as Flat<Brazilian>, $alias, $body),
            V::Poddavki => with!(@as Flat<Poddavki>, $alias, $body),
            V::Spantsiretti => with!(@as Flat<Spantsiretti>, $alias, $body),
            V::Bashni => with!(@as Stacked<Bashni>, $alias, $body),
            V::Laska => with!(@as Stacked<Laska>, $alias, $body),
        }
    }};
}

pub(crate) use {with_board, with_variant};
