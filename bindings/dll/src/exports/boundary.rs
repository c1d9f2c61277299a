//! What both interfaces need between C and Rust.

use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::engine::Engine;
use crate::platform;

pub fn new_engine() -> Engine {
    Engine::new(&platform::folder(), Box::new(platform::show))
}

/// Runs a call. A panic becomes a message and `fallback`.
pub fn guarded<T>(fallback: T, call: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        platform::show(&format!(
            "The DLL has a bug; please report it: {}",
            cause.unwrap_or("no cause is known")
        ));
        fallback
    })
}

/// # Safety
/// `text` is null or a string that ends in zero.
pub unsafe fn read(text: *const c_char) -> String {
    if text.is_null() {
        return String::new();
    }
    // SAFETY: as the caller promises.
    platform::code_page().decode(unsafe { CStr::from_ptr(text) }.to_bytes()).0.into_owned()
}

/// Copies as much of `text` as fits, and a zero.
///
/// # Safety
/// `buffer` is null or has room for `size` bytes, which is one or more.
pub unsafe fn write(buffer: *mut c_char, size: usize, text: &str) {
    let bytes = platform::code_page().encode(text).0;
    let length = bytes.len().min(size - 1);
    if !buffer.is_null() {
        // SAFETY: `length` is less than `size`. The zero goes first, since the GUI may be reading.
        unsafe {
            buffer.add(length).write(0);
            buffer.copy_from_nonoverlapping(bytes.as_ptr().cast(), length);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_stays_inside() {
        assert_eq!(guarded(3, || panic!("on purpose")), 3);
    }

    #[test]
    fn a_long_text_is_cut_to_its_buffer() {
        let mut buffer = *b"......";
        // SAFETY: the buffer has more than four bytes.
        unsafe { write(buffer.as_mut_ptr().cast(), 4, "abcdef") };
        assert_eq!(&buffer, b"abc\0..");
    }
}
