//! `shashki match` and `shashki merge`, mostly against engines that are shell scripts.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;
#[cfg(unix)]
mod forfeits;
#[cfg_attr(not(unix), expect(dead_code, reason = "the mock engines need a shell"))]
mod hall;
mod itself;
#[cfg(unix)]
mod playing;
#[cfg(unix)]
mod protocols;
#[cfg(unix)]
mod reports;
#[cfg(unix)]
mod resuming;
