//! The engine as a WebAssembly module, for `package/worker.js`.
//!
//! Text and files come in through one buffer, which [`input`] makes room in. Text goes out through the
//! imports, so no memory changes hands.

#![cfg(target_family = "wasm")]

#[cfg(not(feature = "board"))]
mod protocol;

use std::cell::RefCell;

#[link(wasm_import_module = "host")]
// SAFETY: the worker defines these with the same signatures, and only reads the bytes that it is shown.
unsafe extern "C" {
    /// Takes the result of the export that is running.
    safe fn give(text: *const u8, length: usize);
    /// Takes a line of the protocol, or of the reply to a request.
    safe fn write(text: *const u8, length: usize);
}

thread_local! {
    static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

fn give_text(text: &str) {
    give(text.as_ptr(), text.len());
}

/// Call first. The module has no other source of randomness, by which weak levels and the book vary.
// SAFETY, here and below: nothing else in the module has these names.
#[unsafe(no_mangle)]
pub extern "C" fn start(seed: u32) {
    fastrand::seed(seed.into());
    std::panic::set_hook(Box::new(|panic| give_text(&panic.to_string())));
}

/// Where to put this many bytes for the next call.
#[unsafe(no_mangle)]
pub extern "C" fn input(length: usize) -> *mut u8 {
    INPUT.set(vec![0; length]);
    INPUT.with_borrow_mut(Vec::as_mut_ptr)
}

/// Installs a file of `nets/`, or gives the reason why not.
#[unsafe(no_mangle)]
pub extern "C" fn supply() -> bool {
    shashki::supply(INPUT.take()).map_err(|error| give_text(&error.to_string())).is_ok()
}

/// Answers a request of the board: its name, and then its body.
#[cfg(feature = "board")]
#[unsafe(no_mangle)]
pub extern "C" fn answer(name_length: usize) {
    let request = INPUT.take();
    let (name, body) = request.split_at(name_length);
    shashki::answer_board(&String::from_utf8_lossy(name), body, &|line| write(line.as_ptr(), line.len()));
}
