//! `shashki match` and `shashki merge`, against engines that are shell scripts.
#![cfg(unix)]

mod forfeits;
mod hall;
mod playing;
mod resuming;
