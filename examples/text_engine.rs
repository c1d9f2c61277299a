//! A UCI and Hub engine in a few lines, on one thread. Each search runs to its limit.
//!
//! `echo 'go depth 12' | cargo run --release --no-default-features --example text_engine`

use shashki::{Engine, Platform, Session};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut session = Session::new(Engine::new()?, Platform::default(), |line| println!("{line}"));
    for line in std::io::stdin().lines() {
        if !session.execute(&line?) {
            break;
        }
    }
    Ok(())
}
