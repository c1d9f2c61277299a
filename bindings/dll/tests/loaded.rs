//! The DLL as a GUI loads it, from an unpacked archive that `SHASHKI_ARCHIVE` names.
#![cfg(windows)]

use std::ffi::{CStr, c_char};
use std::path::Path;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use libloading::Library;

/// The depth of the last report.
static DEPTH: AtomicI32 = AtomicI32::new(0);

extern "system" fn on_report(
    _score: i32,
    depth: i32,
    _speed: i32,
    _line: *const c_char,
    _move: *const c_char,
) {
    DEPTH.store(depth, SeqCst);
}

/// Calls an export. The types of the arguments and the result are its signature.
macro_rules! call {
    ($dll:ident.$name:ident($($argument:expr => $kind:ty),*) $(-> $result:ty)?) => {{
        // SAFETY: the signatures below are those of the GUIs' interfaces.
        let export = unsafe { $dll.get::<extern "system" fn($($kind),*) $(-> $result)?>(stringify!($name).as_bytes()) };
        export.unwrap()($($argument),*)
    }};
}

type Text = *const c_char;

fn load() -> Library {
    let folder = std::env::var_os("SHASHKI_ARCHIVE").expect("SHASHKI_ARCHIVE names a folder");
    // SAFETY: the DLL runs no code of its own while it loads.
    unsafe { Library::new(Path::new(&folder).join(format!("shashki{}.dll", usize::BITS))) }.unwrap()
}

fn text(pointer: Text) -> String {
    // SAFETY: the DLL gives strings that end in zero.
    unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into()
}

/// Runs `search` on a second thread, and `interrupt` on this one once the search has reported.
fn interrupted<T: Send, U>(
    what: &str,
    search: impl FnOnce() -> T + Send,
    interrupt: impl FnOnce() -> U,
) -> (T, U) {
    DEPTH.store(0, SeqCst);
    thread::scope(|scope| {
        let search = scope.spawn(search);
        while DEPTH.load(SeqCst) < 8 {
            assert!(!search.is_finished(), "{what}: the search ended by itself");
            sleep(Duration::from_millis(5));
        }
        let begun = Instant::now();
        let second = interrupt();
        let first = search.join().unwrap();
        println!("{what}: {} ms", begun.elapsed().as_millis());
        (first, second)
    })
}

#[test]
#[ignore = "needs an archive; see .ci/cross"]
fn kallistos_searches_end_when_another_thread_says_so() {
    let dll = load();
    assert!(text(call!(dll.EI_GetName() -> Text)).starts_with("shashki "));
    call!(dll.EI_Initialization(on_report => extern "system" fn(i32, i32, i32, Text, Text), 16 => i32));
    // No book has this position, and no capture is near.
    call!(dll.EI_SetupBoard(c"bbbbbb....................wwwwwww".as_ptr() => Text));
    let (analyse, stop) = (|| call!(dll.EI_Analyse()), || call!(dll.EI_Stop()));
    interrupted("analysis, then stop", analyse, stop);
    interrupted("analysis, then a move", analyse, || call!(dll.EI_MakeMove(c"h2g3".as_ptr() => Text)));

    call!(dll.EI_SetTimeControl(600 => i32, 0 => i32));
    let (black, ()) = interrupted("thinking, then stop", || text(call!(dll.EI_Think() -> Text)), stop);
    assert!(black.len() == 4 && black.ends_with(['6', '7']), "{black}");

    let ponder = || call!(dll.EI_Ponder());
    interrupted("pondering, then stop", ponder, stop);
    call!(dll.EI_SetTime(300 => i32, 300 => i32));
    let hit = || text(call!(dll.EI_PonderHit(c"g3h4".as_ptr() => Text) -> Text));
    let ((), black) = interrupted("pondering, then the reply and our move", ponder, hit);
    assert!(black.len() == 4 && black.ends_with(['5', '6', '7']), "{black}");

    interrupted("analysis, then exit", analyse, || call!(dll.EI_OnExit()));
}

#[test]
#[ignore = "needs an archive; see .ci/cross"]
fn checkerboard_gets_a_move_and_may_unload_the_dll() {
    let dll = load();
    let mut reply = [0; 1024];
    assert_eq!(
        call!(dll.enginecommand(c"get gametype".as_ptr() => Text, reply.as_mut_ptr() => *mut c_char) -> i32),
        1
    );
    assert_eq!(text(reply.as_ptr()), "25");

    // A white man on c3 takes a black one on d4. The flag to play now is already set.
    let (mut board, mut mv) = ([[0; 8]; 8], [0; 67]);
    (board[5][5], board[4][4]) = (5, 6);
    assert_eq!(
        call!(dll.islegal(&board => &[[i32; 8]; 8], 1 => i32, 22 => i32, 15 => i32, &mut mv => &mut [i32; 67]) -> i32),
        1
    );
    let by_hand = std::mem::replace(&mut mv, [0; 67]);
    call!(dll.getmove(
        &mut board => &mut [[i32; 8]; 8], 1 => i32, 8.6e6 => f64, reply.as_mut_ptr() => *mut c_char,
        &1 => &i32, 0 => i32, 0 => i32, &mut mv => &mut [i32; 67]
    ) -> i32);
    assert_eq!((board[3][3], board[4][4], &mv[..7], mv), (5, 0, &[1, 5, 5, 5, 5, 3, 3][..], by_hand));
    dll.close().unwrap();
}
