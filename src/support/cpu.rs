//! Compiling hot code twice, for any processor and for a modern one, and choosing at run time.
//!
//! Generic code takes a [`Cpu`] and wraps the body of each function that is not inlined in
//! [`Cpu::call`]. Whatever is inlined into that body is then compiled for the same processor.

/// An instruction set. A value is the proof that this processor has it.
pub(crate) trait Cpu: Copy + Send + Sync + 'static {
    /// Runs `work` in a function of its own. Mark the closure `#[inline(always)]`.
    #[inline(always)]
    fn call<R>(self, work: impl FnOnce() -> R) -> R {
        self.call_with(
            work,
            (),
            (),
            #[inline(always)]
            |work, (), ()| work(),
        )
    }

    /// As [`Cpu::call`], with arguments that travel in registers, where what a closure captures does not.
    fn call_with<X, Y, Z, R>(self, x: X, y: Y, z: Z, work: impl FnOnce(X, Y, Z) -> R) -> R;
}

/// What every processor of the target has.
#[derive(Clone, Copy)]
pub(crate) struct Baseline;

impl Cpu for Baseline {
    #[inline(never)]
    fn call_with<X, Y, Z, R>(self, x: X, y: Y, z: Z, work: impl FnOnce(X, Y, Z) -> R) -> R {
        work(x, y, z)
    }
}

/// AVX2 and the bit-counting instructions, which Intel has had since 2013 and AMD since 2015.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Modern(());

#[cfg(target_arch = "x86_64")]
impl Modern {
    pub fn detect() -> Option<Modern> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Modern(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl Cpu for Modern {
    #[inline(always)]
    fn call_with<X, Y, Z, R>(self, x: X, y: Y, z: Z, work: impl FnOnce(X, Y, Z) -> R) -> R {
        #[inline(never)]
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
        fn compiled_for_modern<X, Y, Z, R>(x: X, y: Y, z: Z, work: impl FnOnce(X, Y, Z) -> R) -> R {
            work(x, y, z)
        }
        // SAFETY: only `detect` makes a `Modern`, after finding each of these features.
        unsafe { compiled_for_modern(x, y, z, work) }
    }
}

/// All that [`Modern`] has, and AVX-512 with VNNI. Only the network and its trainer gain from it.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wide(());

#[cfg(target_arch = "x86_64")]
impl Wide {
    pub fn detect() -> Option<Wide> {
        let found = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni");
        Modern::detect().and(found.then_some(Wide(())))
    }
}

/// `with_cpu!(fastest, cpu => expression)` evaluates the expression with the best [`Cpu`] that this
/// processor has, or with [`Baseline`] if `fastest` is false.
macro_rules! with_cpu {
    ($fastest:expr, $cpu:ident => $body:expr) => {
        match $fastest {
            #[cfg(target_arch = "x86_64")]
            true if $crate::support::cpu::Modern::detect().is_some() => {
                let $cpu = $crate::support::cpu::Modern::detect().expect("the guard has found it");
                $body
            }
            _ => {
                let $cpu = $crate::support::cpu::Baseline;
                $body
            }
        }
    };
}

pub(crate) use with_cpu;

/// Asks for the cache line of `place`, so that a later read need not wait for memory.
#[inline(always)]
pub(crate) fn prefetch<T>(_place: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes no memory.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_place).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch changes no memory and no register.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _place, options(nostack, readonly, preserves_flags));
    }
}
