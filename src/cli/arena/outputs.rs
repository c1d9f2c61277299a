//! The files that a match adds to. The journal checks their contents; this keeps them apart.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::support::files::{Kind, Output, is_same, is_standard_output};

/// Whether two names lead to one file, which may not exist yet.
fn clash(a: &Path, b: &Path) -> bool {
    let place = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    is_same(a, b) || !a.exists() && place(a).is_some_and(|a| place(b) == Some(a))
}

/// `records` are the PDN file and the state. `logs` take the engines' standard error, and may be one file.
pub(super) fn check(records: &[&Path], logs: &[&Path], inputs: &[&Path]) -> Result<()> {
    for (index, path) in records.iter().chain(logs).enumerate() {
        let name = path.display();
        ensure!(
            !inputs.iter().any(|input| is_same(path, input)),
            "cannot write {name}: it is an input of this command"
        );
        let is_shared = records.iter().take(index).any(|record| clash(path, record));
        ensure!(!is_shared, "cannot write {name}: it is named for two outputs");
    }
    for path in records.iter().filter(|path| !path.starts_with("/dev")) {
        ensure!(!is_standard_output(path), "cannot write {}: the report goes there too", path.display());
    }
    // A log may hold anything, so all that can be refused is a file that is known to be something else.
    for path in
        logs.iter().filter(|path| path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0))
    {
        let state = Kind { name: "match state", starts: &["{\"format\":\"shashki "] };
        for kind in
            [state, Kind::PDN, Kind::HTML, Kind::SVG, Kind::BOOK, Kind::NETWORK, Kind::TABLE, Kind::GAMES]
        {
            ensure!(
                Output::claim(path, kind, &[]).is_err(),
                "cannot write {}: it is a {}, not a log",
                path.display(),
                kind.name
            );
        }
    }
    Ok(())
}
