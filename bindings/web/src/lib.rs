//! The engine in WebAssembly.
