//! What the tests share.

use assert_cmd::Command;
use shashki::Variant;
use shashki::pdn::{PdnError, Reader, Record};

/// The exit status, standard output and standard error.
pub fn shashki(args: &[&str], input: impl Into<Vec<u8>>) -> (i32, String, String) {
    let output = Command::from_std(crate::common::shashki()).args(args).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// The path of a sample, which is PDN unless its name says otherwise.
pub fn case(name: &str) -> String {
    let ending = if name.contains('.') { "" } else { ".pdn" };
    format!("{}/tests/data/cases/{name}{ending}", env!("CARGO_MANIFEST_DIR"))
}

pub fn read_case(name: &str) -> Vec<u8> {
    std::fs::read(case(name)).unwrap()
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

/// The main line.
pub fn moves(record: &Record) -> String {
    record.main_line().moves().map(|mv| mv.to_string()).collect::<Vec<_>>().join(" ")
}

pub fn assert_refused(text: impl AsRef<[u8]>, line: u64, cause: &str) {
    let games = games(&text);
    let fits = matches!(&games[..], [Err(error)] if error.line == line && error.to_string().contains(cause));
    assert!(fits, "{}: {games:?}", String::from_utf8_lossy(text.as_ref()));
}
