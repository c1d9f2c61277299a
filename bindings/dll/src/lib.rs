//! A Windows DLL that plugs shashki into CheckerBoard and Kallisto's GUI.
//!
//! Searches run in `shashki.exe`, beside the DLL, so a 32-bit GUI gets a 64-bit engine and outlives
//! its faults. Only the rules are linked in: a GUI asks about them while a search runs.
//!
//! `exports` is the C interface and `platform` the calls to Windows. The rest is safe and portable.

mod checkerboard;
mod engine;
mod exports;
mod kallisto;
mod platform;
mod process;
mod report;
mod settings;
mod squares;
#[cfg(all(test, unix))]
mod tests;
