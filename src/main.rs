//! The `shashki` command.

use std::process::ExitCode;
use std::thread;

/// What Linux and macOS give the main thread, and a deep search needs. Windows gives as little as 1 MiB.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    if cfg!(windows)
        && let Ok(command) = thread::Builder::new().stack_size(STACK_BYTES).spawn(shashki::run_command_line)
    {
        return command.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
    shashki::run_command_line()
}
