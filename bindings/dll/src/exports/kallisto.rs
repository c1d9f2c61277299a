//! Kallisto's exports.

use std::ffi::{CString, c_char, c_void};
use std::sync::{LazyLock, Mutex};

use super::boundary::{guarded, new_engine, read, write};
use crate::engine::{NAME, lock};
use crate::kallisto::{Kallisto, Progress};

/// Score, depth, thousands of nodes a second, line, current move.
type Callback = unsafe extern "system" fn(i32, i32, i32, *const c_char, *const c_char);
/// The same as text. The line is a list of moves that ends with an empty one.
type TextCallback = unsafe extern "system" fn(
    *const c_char,
    *const c_char,
    *const c_char,
    *const *const c_char,
    *const c_char,
);

/// Room for twelve captures.
const MOVE_SIZE: usize = 64;
/// No limit is documented for a line, so it is kept well inside any likely buffer.
const MAX_SHOWN_PLIES: usize = 24;

static PLUGIN: LazyLock<Kallisto> = LazyLock::new(|| Kallisto::new(new_engine(), report));
static CALLBACKS: Mutex<(Option<Callback>, Option<TextCallback>)> = Mutex::new((None, None));

fn c_string(text: impl ToString) -> CString {
    CString::new(text.to_string()).unwrap_or_default()
}

fn report(&Progress { score, depth, kilonodes_per_second: speed, ref line }: &Progress) {
    let line = &line[..line.len().min(MAX_SHOWN_PLIES)];
    let current = c_string(line.first().map_or("", String::as_str));
    let callbacks = *lock(&CALLBACKS);
    match callbacks {
        (_, Some(callback)) => {
            let [score, depth, speed] = [score, depth, speed].map(c_string);
            let moves: Vec<_> = line.iter().map(c_string).collect();
            let list: Vec<_> = moves.iter().map(|mv| mv.as_ptr()).chain([c"".as_ptr()]).collect();
            // SAFETY: the GUI gave this function for such arguments, and they outlive the call.
            unsafe {
                callback(score.as_ptr(), depth.as_ptr(), speed.as_ptr(), list.as_ptr(), current.as_ptr())
            };
        }
        // SAFETY: as above.
        (Some(callback), None) => unsafe {
            callback(score, depth, speed, c_string(line.join(" ")).as_ptr(), current.as_ptr())
        },
        (None, None) => {}
    }
}

/// Gives the GUI a move in a buffer that never moves, and that the next one overwrites.
fn answer(find: impl FnOnce() -> String) -> *const c_char {
    static BUFFER: Mutex<[c_char; MOVE_SIZE]> = Mutex::new([0; MOVE_SIZE]);
    let text = guarded(String::new(), find);
    let mut buffer = lock(&BUFFER);
    // SAFETY: the buffer has that size.
    unsafe { write(buffer.as_mut_ptr(), MOVE_SIZE, &text) };
    buffer.as_ptr()
}

#[unsafe(no_mangle)]
extern "system" fn EI_GetName() -> *const c_char {
    static TEXT: LazyLock<CString> = LazyLock::new(|| c_string(NAME));
    TEXT.as_ptr()
}

#[unsafe(no_mangle)]
extern "system" fn EI_Initialization(callback: Option<Callback>, megabytes: i32) {
    lock(&CALLBACKS).0 = callback;
    guarded((), || PLUGIN.initialise(megabytes));
}

#[unsafe(no_mangle)]
extern "system" fn EI_SetSearchInfoEx(callback: Option<TextCallback>) {
    lock(&CALLBACKS).1 = callback;
}

#[unsafe(no_mangle)]
extern "system" fn EI_NewGame() {
    guarded((), || PLUGIN.new_game());
}

/// # Safety
/// `board` is null or ends in zero.
#[unsafe(no_mangle)]
unsafe extern "system" fn EI_SetupBoard(board: *const c_char) {
    // SAFETY: as the caller promises.
    guarded((), || PLUGIN.set_board(&unsafe { read(board) }));
}

/// # Safety
/// `mv` is null or ends in zero.
#[unsafe(no_mangle)]
unsafe extern "system" fn EI_MakeMove(mv: *const c_char) {
    // SAFETY: as the caller promises.
    guarded((), || PLUGIN.make_move(&unsafe { read(mv) }));
}

#[unsafe(no_mangle)]
extern "system" fn EI_SetTimeControl(minutes: i32, increment: i32) {
    guarded((), || PLUGIN.set_time_control(minutes, increment));
}

#[unsafe(no_mangle)]
extern "system" fn EI_SetTime(own: i32, _opponent: i32) {
    guarded((), || PLUGIN.set_time(own));
}

#[unsafe(no_mangle)]
extern "system" fn EI_Think() -> *const c_char {
    answer(|| PLUGIN.think())
}

#[unsafe(no_mangle)]
extern "system" fn EI_Ponder() {
    guarded((), || PLUGIN.ponder());
}

/// The opponent's move, expected or not.
///
/// # Safety
/// `mv` is null or ends in zero.
#[unsafe(no_mangle)]
unsafe extern "system" fn EI_PonderHit(mv: *const c_char) -> *const c_char {
    // SAFETY: as the caller promises.
    unsafe { EI_MakeMove(mv) };
    EI_Think()
}

#[unsafe(no_mangle)]
extern "system" fn EI_Analyse() {
    guarded((), || PLUGIN.analyse());
}

#[unsafe(no_mangle)]
extern "system" fn EI_Stop() {
    guarded(0, || PLUGIN.interrupt());
}

/// The engine has tables of its own.
#[unsafe(no_mangle)]
extern "system" fn EI_EGDB(_tables: *mut c_void) {}

#[unsafe(no_mangle)]
extern "system" fn EI_OnExit() {
    guarded((), || PLUGIN.exit());
}

/// The name that some hosts use for [`EI_OnExit`].
#[unsafe(no_mangle)]
extern "system" fn EI_Exit() {
    EI_OnExit();
}
