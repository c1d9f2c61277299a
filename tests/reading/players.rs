//! Finding games by who played them, and when.

use crate::run::{case, only_game, read_case, shashki};

fn is_found(tags: &str, flags: &[&str]) -> bool {
    !shashki(&[&["pdn", "-"], flags].concat(), format!("{tags} 1. c3-d4 *")).1.is_empty()
}

#[test]
fn the_first_player_is_white() {
    let record = only_game(read_case("p1-p2-tags"));
    assert_eq!([record.tag("White"), record.tag("Black")], [Some("first_player"), Some("second_player")]);
    let record = only_game("[White \"a\"][P1 \"b\"][Black \"?\"][P2 \"c\"][P2Elo \"1500\"][P10 \"d\"] *");
    assert_eq!(
        ["White", "Black", "BlackElo", "P10"].map(|name| record.tag(name).unwrap()),
        ["a", "c", "1500", "d"]
    );
}

#[test]
fn accents_and_the_order_of_names_do_not_matter() {
    for flags in [["--player", "joao"], ["--year", "2021"]] {
        assert!(shashki(&[&["pdn", &case("accents")], &flags[..]].concat(), "").1.contains("João"));
    }
    for (name, text, found) in [
        ("Joa\u{303}o Primeiro", "JOÃO", true),
        ("João Primeiro", "Primeiro, Joa\u{303}o", true),
        ("Primeiro, João", "j. primeiro", true),
        ("Michał Groß", "gross michal", true),
        ("Иванов Игорь", "И. Иванов", true),
        ("Иванов Б.", "Иванов И.", false),
        ("João Primeiro", "João Segundo", false),
    ] {
        assert_eq!(is_found(&format!("[Black \"{name}\"]"), &["--player", text]), found, "{text}");
    }
}

#[test]
fn a_year_may_have_two_digits() {
    for (date, year) in [("5/3/21", "2021"), ("05.03.47", "1947"), ("47-03-05", "1947"), ("05032021", "2021")]
    {
        assert!(is_found(&format!("[Date \"{date}\"]"), &["--year", year]), "{date}");
    }
    assert!(!is_found("[Date \"????.03.21\"]", &["--year", "1900-"]));
}

#[test]
fn every_command_says_if_a_name_fits_no_one_or_several() {
    let game = |name: &str| format!("[White \"{name}\"][FEN \"W:Wa3,c3,f4,h4:Bc5,d6,g7,f8\"] 1. c3-d4 1-0\n");
    let games = ["Ivanov A.", "A. Ivanov", "Ivanov B."].map(game).concat();
    for command in [&["pdn"][..], &["explore"], &["worksheet"], &["annotate", "--nodes", "10"]] {
        let errors = |name| shashki(&[command, &["-", "--player", name]].concat(), &*games).2;
        assert!(errors("petrov").contains("no player's name matches"), "{command:?}");
        if command[0] != "annotate" {
            assert!(errors("ivanov").contains(": \"Ivanov A.\", \"Ivanov B.\"\n"), "{command:?}");
            assert!(!errors("ivanov a").contains("--player"), "{command:?}");
        }
    }
    let shown = shashki(&["explore", "-", "--player", "petrov"], games).1;
    assert!(shown.ends_with("None of the 3 games is of the kind asked for.\n"), "{shown}");
}
