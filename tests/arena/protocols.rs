//! Hub engines, and pondering in either protocol.

use crate::hall::{Hall, KINGS, WHITE_WINS, tally};

/// Writes a Hub engine that runs `on_go` for each `go`, and logs its input to `hub.log`.
fn hub_engine(hall: &Hall, on_go: &str) {
    let script = format!(
        "while read -r line; do echo \"$line\" >> hub.log; case $line in
         hub) echo id name=Other version=3.1; echo param name=variant value=normal values='\"normal russian\"'; echo wait;;
         init) echo ready;;
         ping) echo pong;;
         *wrong*) echo error message='\"no such thing\"';;
         pos*) last=$line;;
         go*) {on_go};;
         quit) exit;;
         esac; done"
    );
    hall.write("hub", &script);
}

fn assert_sent(log: &str, lines: &[&str]) {
    for sent in lines {
        assert!(log.contains(sent), "{sent} is not in {log}");
    }
}

#[test]
fn a_hub_engine_gets_numbers_and_a_clock_without_its_increment() {
    let hall = Hall::new("[FEN \"B:Wc3:Be5\"] 1... e5-d4 *");
    hub_engine(&hall, "echo info depth=4 score=99.99 nps=2.5; echo done move=22x15x18");
    let result =
        hall.json("match @hub proto=hub tc=9/1:00+1.5 option.bb-size=0 @good depth=1 --rounds 1 --pdn games");
    assert_eq!((tally(&result), &result["engines"][0]["nps"]), ([1, 0, 1], &2_500_000.into()));
    assert_eq!(hall.tags("games", "White")[0], "Other 3.1");
    assert!(hall.read("games").contains("c3:e5 {+M1/4 "), "{}", hall.read("games"));
    assert_sent(
        &hall.read("hub.log"),
        &[
            "hub\nset-param name=variant value=russian\nset-param name=bb-size value=0\ninit\nnew-game\nping\n",
            "pos pos=Beeeeeeeeeeeeeebeeeeeeweeeeeeeeee moves=\"15-18\"\nlevel moves=9 time=58.5 inc=1.5\ngo think\n",
        ],
    );
}

#[test]
fn a_hub_engine_is_held_to_the_same_rules() {
    let hall = Hall::new(WHITE_WINS);
    for answer in ["done move=22-17", "done"] {
        hub_engine(&hall, &format!("echo {answer}"));
        let result = hall.json("match @hub proto=hub @good --each depth=1 --rounds 1");
        assert_eq!(result["engines"][0]["forfeits"]["illegal_move"], 1);
    }
    hall.assert_refused("match @hub proto=hub option.wrong=1 @good --each depth=1", 1, "no such thing");
    hall.assert_refused("match @hub proto=dxp @good --each depth=1", 2, "proto must be uci or hub");
}

/// White's and Black's answers in [`KINGS`], with White's guess at Black's first move.
fn shuffle_with_guess(guess: &str) -> String {
    format!(
        "case $last in *d2) m=f8-e7;; *e7) m=d2-c1;; *c1) m=e7-f8;; *) m='c1-d2 ponder {guess}';; esac
         case $line in 'go ponder'*) yes info depth 7 score cp 3 | head -20000; : > pondered
           read -r line; echo $line >> thinker.log;; esac; echo bestmove $m"
    )
}

#[test]
fn a_right_guess_is_a_hit_and_a_wrong_or_illegal_one_costs_nothing() {
    for (guess, sent, hit) in [
        ("f8-e7", "moves c1-d2 f8-e7\ngo ponder depth 1\nponderhit\n", true),
        ("f8-g7", "moves c1-d2 f8-g7\ngo ponder depth 1\nstop\nposition", false),
        ("a1-h8", "f8-e7\ngo depth 1\n", false),
    ] {
        let hall = Hall::new(KINGS);
        hall.engine("thinker", &shuffle_with_guess(guess));
        // It moves only once the pondering engine has got rid of more output than a pipe holds.
        let wait = "case $last in *d2) until [ -e pondered ]; do sleep 0.01; done;; esac";
        hall.engine(
            "other",
            &format!("{}\n{}", if guess == "a1-h8" { "" } else { wait }, shuffle_with_guess("")),
        );
        let result =
            hall.json("match @thinker ponder @other --each depth=1 --rounds 1 --max-moves 2 --pdn games");
        assert_eq!(tally(&result), [0, 2, 0], "{}", hall.read("games"));
        assert_sent(&hall.read("thinker.log"), &["setoption name Ponder value true\n", sent]);
        assert_eq!(hall.read("games").contains("{+0.03/7"), hit);
        assert!(!hall.read("other.log").contains("onder"));
    }
}

#[test]
fn a_hub_engine_may_end_its_pondering_early() {
    let hall = Hall::new(KINGS);
    hub_engine(
        &hall,
        "case $last in *3-7*) echo done move=26-30;; *) echo done move=30-26 ponder=3-7;; esac",
    );
    hall.engine("other", &shuffle_with_guess(""));
    hall.json("match @hub proto=hub ponder=on @other --each depth=1 --rounds 1 --shard 1/1 --max-moves 2 --pdn games");
    assert_sent(&hall.read("hub.log"), &["moves=\"30-26 3-7\"\nlevel depth=1\ngo ponder\n"]);
    assert_eq!(hall.tags("games", "Termination")[0], "adjudication");
}
