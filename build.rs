//! The board's page is embedded as a whole folder, and the compiler notices only the files that it has read before.

fn main() {
    // Without the application nothing is embedded, and the library is not built again for a change to the page.
    let watched = if std::env::var_os("CARGO_FEATURE_CLI").is_some() { "src/gui/web" } else { "build.rs" };
    println!("cargo::rerun-if-changed={watched}");
}
