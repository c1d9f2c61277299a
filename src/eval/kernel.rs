//! The choice among the ways to compute the network. There is one file for each instruction set.

use super::network::Head;
use super::portable;
use super::row::Row;
#[cfg(target_arch = "x86_64")]
use crate::support::cpu::{Modern, Wide};

/// A way to compute the network that this processor supports. All give the same result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kernel {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Modern),
    #[cfg(target_arch = "x86_64")]
    Avx512(Wide),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon,
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128,
}

impl Kernel {
    pub fn detect() -> Kernel {
        Kernel::supported().next().unwrap_or(Kernel::Portable)
    }

    /// The fastest first.
    pub fn supported() -> impl Iterator<Item = Kernel> {
        let supported = [
            #[cfg(target_arch = "x86_64")]
            Wide::detect().map(Kernel::Avx512),
            #[cfg(target_arch = "x86_64")]
            Modern::detect().map(Kernel::Avx2),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Some(Kernel::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Some(Kernel::Simd128),
            Some(Kernel::Portable),
        ];
        supported.into_iter().flatten()
    }

    #[cfg(feature = "cli")]
    pub fn name(self) -> &'static str {
        match self {
            Kernel::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(_) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512(_) => "AVX-512",
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Kernel::Neon => "NEON",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Kernel::Simd128 => "SIMD128",
        }
    }

    /// Adds and subtracts the rows of `changes`, and gives the head's outputs for the new sums.
    #[inline(always)]
    pub(super) fn run<'a>(
        self,
        sums: &mut Row,
        changes: impl Iterator<Item = [&'a Row; 2]>,
        head: &Head,
    ) -> [i32; 2] {
        #[cfg(target_arch = "x86_64")]
        match self {
            // SAFETY: a `Wide` exists only if the processor has all that `run` is compiled for.
            Kernel::Avx512(_) => return unsafe { super::avx512::run(sums, changes, head) },
            // SAFETY: a `Modern` exists only if the processor has AVX2.
            Kernel::Avx2(_) => return unsafe { super::avx2::run(sums, changes, head) },
            Kernel::Portable => {}
        }
        portable::update(sums, changes);
        match self {
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            // SAFETY: the whole program is compiled for NEON.
            Kernel::Neon => unsafe { super::neon::forward(sums, head) },
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Kernel::Simd128 => super::simd128::forward(sums, head),
            _ => portable::forward(sums, head),
        }
    }
}
