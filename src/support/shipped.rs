//! The files of `nets/`. They are part of the binary, except in WebAssembly, where a page fetches
//! only those that it needs and supplies them.

/// `shipped!("russian.net")` gives that file's bytes, if they are there.
#[cfg(not(target_family = "wasm"))]
macro_rules! shipped {
    ($name:expr) => {{
        static BYTES: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/nets/", $name));
        Some(BYTES)
    }};
}

#[cfg(target_family = "wasm")]
macro_rules! shipped {
    ($name:expr) => {
        $crate::support::shipped::supplied::find($name)
    };
}

pub(crate) use shipped;

#[cfg(target_family = "wasm")]
pub(crate) mod supplied {
    use std::sync::Mutex;

    use crate::support::lock::lock;

    static FILES: Mutex<Vec<(String, &[u8])>> = Mutex::new(Vec::new());

    pub(crate) fn add(name: String, bytes: &'static [u8]) {
        lock(&FILES).push((name, bytes));
    }

    pub(crate) fn find(name: &str) -> Option<&'static [u8]> {
        let files = lock(&FILES);
        files.iter().find(|(own, _)| own == name).map(|&(_, bytes)| bytes)
    }
}
