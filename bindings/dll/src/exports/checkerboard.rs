//! CheckerBoard's exports.

use std::ffi::c_char;
use std::sync::LazyLock;

use super::boundary::{guarded, new_engine, read, write};
use crate::checkerboard::{self, Cells, CheckerBoard, Claim, GuiMove, TEXT_SIZE, Turn};

static PLUGIN: LazyLock<CheckerBoard> = LazyLock::new(|| CheckerBoard::new(new_engine()));

/// The GUI gives only this much room for some replies, and copies the status into as little.
const SHORT_TEXT_SIZE: usize = 250;

/// # Safety
/// Each pointer is null or valid for the whole call, and `status` has room for 1,024 bytes.
#[unsafe(no_mangle)]
unsafe extern "system" fn getmove(
    board: *mut Cells,
    side: i32,
    seconds: f64,
    status: *mut c_char,
    play_now: *const i32,
    info: i32,
    more_info: i32,
    found: *mut GuiMove,
) -> i32 {
    guarded(Claim::Unknown, || {
        // SAFETY: as the caller promises.
        let Some(cells) = (unsafe { board.as_mut() }) else { return Claim::Unknown };
        // SAFETY: as the caller promises. The read is volatile because the GUI's thread sets the flag.
        let is_stopped = || !play_now.is_null() && unsafe { play_now.read_volatile() } != 0;
        // SAFETY: as the caller promises.
        let show_status = |text: &str| unsafe { write(status, SHORT_TEXT_SIZE, text) };
        let limit = checkerboard::limit(seconds, info, more_info);
        let (mv, claim) =
            PLUGIN.get_move(cells, &Turn { side, limit, is_stopped: &is_stopped, show_status: &show_status });
        // SAFETY: as the caller promises.
        unsafe { give(found, mv) };
        claim
    }) as i32
}

/// # Safety
/// Each pointer is null or valid.
#[unsafe(no_mangle)]
unsafe extern "system" fn islegal(
    board: *const Cells,
    side: i32,
    from: i32,
    to: i32,
    found: *mut GuiMove,
) -> i32 {
    guarded(false, || {
        // SAFETY: as the caller promises.
        let mv = unsafe { board.as_ref() }.and_then(|cells| PLUGIN.legal_move(cells, side, from, to));
        // SAFETY: as the caller promises.
        mv.map(|mv| unsafe { give(found, mv) }).is_some()
    })
    .into()
}

/// # Safety
/// `command` is null or ends in zero. `reply` is null or has room for 1,024 bytes if a list of moves
/// is asked for, and for 250 otherwise.
#[unsafe(no_mangle)]
unsafe extern "system" fn enginecommand(command: *const c_char, reply: *mut c_char) -> i32 {
    guarded(false, || {
        // SAFETY: as the caller promises.
        let command = unsafe { read(command) };
        let answer = PLUGIN.command(&command);
        let size = if command.starts_with("get movelist") { TEXT_SIZE } else { SHORT_TEXT_SIZE };
        // SAFETY: as the caller promises.
        unsafe { write(reply, size, answer.as_deref().unwrap_or_default()) };
        answer.is_some()
    })
    .into()
}

/// # Safety
/// `place` is null or valid.
unsafe fn give(place: *mut GuiMove, mv: GuiMove) {
    if !place.is_null() {
        // SAFETY: as the caller promises.
        unsafe { place.write(mv) };
    }
}
