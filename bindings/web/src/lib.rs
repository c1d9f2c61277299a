//! The engine as a WebAssembly module, for `package/worker.js`.
//!
//! Text and files come in through one buffer, which [`input`] makes room in. Text goes out through the
//! imports, so no memory changes hands.

#![cfg(target_family = "wasm")]

#[cfg(not(feature = "board"))]
mod protocol;

use std::cell::RefCell;

#[link(wasm_import_module = "host")]
// SAFETY: the worker defines this with the same signature, and only reads the bytes that it is shown.
unsafe extern "C" {
    /// Takes the result of the export that is running.
    safe fn give(text: *const u8, length: usize);
}

thread_local! {
    static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

fn give_text(text: &str) {
    give(text.as_ptr(), text.len());
}

/// Gives the answer or the error's message, and says which.
fn give_result(result: Result<String, impl ToString>) -> bool {
    let succeeded = result.is_ok();
    give_text(&result.unwrap_or_else(|error| error.to_string()));
    succeeded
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

/// Installs a file of `nets/`.
#[unsafe(no_mangle)]
pub extern "C" fn supply() -> bool {
    give_result(shashki::supply(INPUT.take()).map(|()| String::new()))
}

/// Answers a request of the board: its name, and then its body.
#[cfg(feature = "board")]
#[unsafe(no_mangle)]
pub extern "C" fn answer(name_length: usize) -> bool {
    let request = INPUT.take();
    let (name, body) = request.split_at(name_length);
    give_result(shashki::answer_board(&String::from_utf8_lossy(name), body))
}
