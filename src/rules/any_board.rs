//! The one place where a variant chosen at run time becomes a type.

use super::catalogue::catalogue;
use super::variant::rulesets;

macro_rules! define_boards {
    (
        ($d:tt)
        single {$(
            $(#[$_doc:meta])* $game:ident = $_number:literal, $_name:literal, $board:ident
            $(, network($_file:literal))? { $($_spec:tt)* }
        )*}
        doubled {$( $(#[$_pair_doc:meta])* $pair:ident = $_pair_number:literal, $_pair_name:literal, $_half:ident; )*}
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum AnyBoard {
            $($game(super::$board<rulesets::$game>),)*
        }

        $(impl From<super::$board<rulesets::$game>> for AnyBoard {
            fn from(board: super::$board<rulesets::$game>) -> AnyBoard {
                AnyBoard::$game(board)
            }
        })*

        /// `with_board!(any, board => expression)` evaluates the expression with the typed board.
        macro_rules! with_board {
            ($d any:expr, $d typed:ident => $d body:expr) => {
                match $d any {
                    $($crate::rules::AnyBoard::$game($d typed) => $d body,)*
                }
            };
        }

        /// `with_variant!(variant, B => expression)` evaluates the expression with `B` as the
        /// variant's board type, which for Vigman is the Russian one.
        macro_rules! with_variant {
            ($d variant:expr, $d alias:ident => $d body:expr) => {
                match $crate::rules::Variant::spec($d variant).variant {
                    $($crate::rules::Variant::$game => {
                        type $d alias = $crate::rules::$board<$crate::rules::rulesets::$game>;
                        $d body
                    })*
                    $($crate::rules::Variant::$pair => unreachable!("a board's rules are those of a single game"),)*
                }
            };
        }

        pub(crate) use {with_board, with_variant};
    };
}

catalogue!(define_boards);
