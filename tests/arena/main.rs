//! `shashki match` and `shashki merge`, mostly against engines that are shell scripts.
#![cfg(unix)]

mod forfeits;
mod hall;
mod itself;
mod playing;
mod resuming;
