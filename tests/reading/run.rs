//! What the tests share.

use assert_cmd::Command;
use shashki::Variant;
use shashki::pdn::{PdnError, Reader, Record};

/// The exit status, standard output and standard error.
pub fn shashki(args: &[&str], input: impl Into<Vec<u8>>) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_shashki")).args(args).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

pub fn case(name: &str) -> String {
    format!("{}/tests/data/cases/{name}.pdn", env!("CARGO_MANIFEST_DIR"))
}

/// A public collection that is not part of the repository.
pub fn shared(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../shared/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn games(text: impl AsRef<[u8]>) -> Vec<Result<Record, PdnError>> {
    Reader::new(text.as_ref(), Variant::Russian).collect()
}

pub fn only_game(text: impl AsRef<[u8]>) -> Record {
    match &games(&text)[..] {
        [Ok(record)] => record.clone(),
        other => panic!("{}: {other:?}", String::from_utf8_lossy(text.as_ref())),
    }
}
