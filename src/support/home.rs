//! The user's data folder.

use std::path::PathBuf;

/// `SHASHKI_HOME`, or else the platform's folder for application data. It need not exist yet.
pub(crate) fn data_folder() -> Option<PathBuf> {
    let named = std::env::var_os("SHASHKI_HOME").filter(|name| !name.is_empty());
    named.map(PathBuf::from).or_else(|| Some(dirs::data_local_dir()?.join("shashki")))
}
