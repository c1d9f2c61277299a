use super::folder::Folder;

/// The move, and all that the user is told.
fn think(folder: &Folder) -> (String, String) {
    let (kallisto, messages, _) = folder.kallisto();
    kallisto.set_time(200);
    (kallisto.think(), messages.try_iter().collect())
}

fn assert_fails(folder: &Folder, cause: &str) {
    let (mv, told) = think(folder);
    assert!(
        mv.is_empty() && told.contains(cause) && told.contains(folder.path().to_str().unwrap()),
        "{mv} {told}"
    );
}

#[test]
fn a_missing_engine_is_named() {
    assert_fails(&Folder::empty(), "cannot be started");
}

#[test]
fn an_engine_that_dies_is_started_again_once() {
    let (mv, told) = think(&Folder::mock("[ -e once ] && echo bestmove c3-d4 || { : > once; exit; }", ""));
    assert!(mv == "c3d4" && told.contains("was started again"), "{mv} {told}");
    assert_fails(&Folder::mock("exit", ""), "ended unexpectedly, and again");
}

#[test]
fn an_engine_that_hangs_or_floods_is_ended() {
    for misdeed in [":", "exec cat /dev/zero", "exec yes info string chatter"] {
        assert_fails(&Folder::mock(misdeed, "Timeout = 1"), "stopped answering");
    }
    let mute = Folder::mock(":", "Timeout = 1");
    mute.install("#!/bin/sh\nexec sleep 100");
    assert_fails(&mute, "did not get ready within 1 s");
}

#[test]
fn an_illegal_move_never_reaches_the_gui() {
    assert_fails(&Folder::mock("echo bestmove a1-h8", ""), "gave no legal move: a1-h8");
}

#[test]
fn a_refused_setting_is_shown_and_play_goes_on() {
    let (mv, told) = think(&Folder::real("Threads = 0"));
    assert!(mv.len() == 4 && told.contains("Threads takes a whole number"), "{mv} {told}");
}
