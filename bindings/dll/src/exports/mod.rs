//! The functions that the GUIs call. All are `stdcall` under plain names, and none lets a panic out.

mod boundary;
mod checkerboard;
mod kallisto;
