//! The one table of variants.
//!
//! A new game needs a row here and nothing else: it is then played, written, searched and, if it is
//! flat, given endgame tables. Until its row names a network it counts material, which is where
//! training starts from.

/// Passes the table to the macro `$then`, which makes from it whatever its module needs.
///
/// A row gives the game's number, which table files store and which must never change; its kind of
/// board; its file in `nets/`, if it has one yet; and how its [`Spec`](super::Spec) differs from
/// Russian's. A game under `doubled` is two games of another kind, played at once.
macro_rules! catalogue {
    ($then:ident) => {
        $then! {
            // A macro that defines macros cannot write their dollar signs itself.
            ($)
            single {
                /// Russian draughts.
                #[default]
                Russian = 0, "russian", Flat, network("russian") {
                    aliases: &["русские", "russas"],
                    game_type: Some(25),
                }
                /// International rules on the 8×8 board.
                Brazilian = 1, "brazilian", Flat, network("brazilian") {
                    aliases: &["бразильские", "brasileiras"],
                    game_type: Some(26),
                    crowning: Crowning::Passes,
                    most_captures: true,
                }
                /// Russian moves, but the side with no move wins.
                Poddavki = 2, "poddavki", Flat, network("poddavki") {
                    aliases: &["поддавки"],
                    giveaway: true,
                    material_draws: false,
                    diagonal_draw: false,
                }
                /// Russian rules on 10 files by 8 ranks.
                Spantsiretti = 3, "spantsiretti", Flat, network("spantsiretti") {
                    aliases: &["10x8", "10×8", "spancirety", "спанцирети"],
                    game_type: Some(41),
                    geometry: Geometry::new(10, 8),
                    diagonal_draw: false,
                }
                /// Russian moves with towers.
                Bashni = 4, "bashni", Stacked, network("bashni") {
                    aliases: &["bashne", "башни", "столбовые"],
                    towers: true,
                    lifts_at_once: true,
                    material_draws: false,
                    diagonal_draw: false,
                }
                /// Lasker's tower game on 7×7.
                Laska = 5, "laska", Stacked, network("laska") {
                    aliases: &["lasca", "ласка"],
                    geometry: Geometry::new(7, 7),
                    flying_kings: false,
                    men_capture_backwards: false,
                    crowning: Crowning::Stops,
                    towers: true,
                    king_plies: 100,
                    material_draws: false,
                    diagonal_draw: false,
                }
            }
            doubled {
                /// Two Russian games at once, on the dark and on the light squares.
                Vigman = 6, "vigman", Russian;
            }
        }
    };
}

pub(crate) use catalogue;
