//! The adapter against the real engine, and against shell scripts that misbehave.

mod checkerboard;
mod faults;
mod folder;
mod kallisto;
mod settings;
