//! The text protocol, on the page's clock and with its signals.

use std::cell::RefCell;
use std::time::Duration;

use shashki::{Control, Engine, Platform, Session};

use crate::{INPUT, give_text, write};

#[link(wasm_import_module = "host")]
// SAFETY: the worker defines these with the same signatures.
unsafe extern "C" {
    /// Milliseconds since any fixed moment.
    safe fn now() -> f64;
    /// Whether the search is to go on, or [`STOP`] or [`PONDER_HIT`].
    safe fn poll() -> u32;
}

const STOP: u32 = 1;
const PONDER_HIT: u32 = 2;

thread_local! {
    static SESSION: RefCell<Session> = RefCell::new(new_session());
}

fn new_session() -> Session {
    let platform = Platform {
        clock: || Duration::from_secs_f64(now() / 1000.0),
        poll: |control: &Control| match poll() {
            STOP => control.stop(),
            PONDER_HIT => control.ponder_hit(),
            _ => {}
        },
    };
    let engine = Engine::new().expect("there is no memory for the hash table");
    Session::new(engine, platform, |line| write(line.as_ptr(), line.len()))
}

/// Carries out a line of the protocol, and gives the name of the game that is then chosen.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
pub extern "C" fn execute() {
    SESSION.with_borrow_mut(|session| {
        session.execute(&String::from_utf8_lossy(&INPUT.take()));
        give_text(&session.variant().to_string());
    });
}
