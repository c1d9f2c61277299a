//! Ctrl-C as a flag, for commands that have something to finish before they exit.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

/// The shell's status for a command that Ctrl-C ended.
pub(crate) const EXIT_STATUS: u8 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on, Ctrl-C or a termination signal sets the flag, and a second one exits at once.
/// A signal that the process was told to ignore, as by `nohup`, stays ignored.
pub(crate) fn catch() -> &'static AtomicBool {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let installed = keeping_ignored_signals(|| {
            ctrlc::set_handler(|| {
                if INTERRUPTED.swap(true, Ordering::Relaxed) {
                    std::process::exit(EXIT_STATUS.into());
                }
            })
        });
        if let Err(error) = installed {
            log::warn!("Ctrl-C will end the process at once: {error}");
        }
    });
    &INTERRUPTED
}

/// `ctrlc` takes over all three signals, whatever they were set to.
#[cfg(unix)]
fn keeping_ignored_signals<T>(install: impl FnOnce() -> T) -> T {
    let is_ignored = |&signal: &libc::c_int| {
        // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    };
    let ignored: Vec<_> =
        [libc::SIGHUP, libc::SIGINT, libc::SIGTERM].into_iter().filter(is_ignored).collect();
    let installed = install();
    for signal in ignored {
        // SAFETY: ignoring a signal installs no code.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
    installed
}

#[cfg(not(unix))]
fn keeping_ignored_signals<T>(install: impl FnOnce() -> T) -> T {
    install()
}
