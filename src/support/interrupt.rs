//! Ctrl-C as a flag, for commands that have something to finish before they exit.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

/// The shell's status for a command that Ctrl-C ended.
pub(crate) const EXIT_STATUS: u8 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on, Ctrl-C or a termination signal sets the flag, and a second one exits at once.
pub(crate) fn catch() -> &'static AtomicBool {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let installed = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(EXIT_STATUS.into());
            }
        });
        if let Err(error) = installed {
            log::warn!("Ctrl-C will end the process at once: {error}");
        }
    });
    &INTERRUPTED
}
