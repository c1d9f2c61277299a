//! The instruction sets that perft is compiled for.

/// A set of instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Path(Instructions);

#[derive(Clone, Copy, Debug)]
pub(super) enum Instructions {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Path {
    pub fn instructions(self) -> Instructions {
        self.0
    }

    /// The fastest first.
    pub fn supported() -> Vec<Path> {
        let mut paths = vec![Path(Instructions::Portable)];
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt") {
                paths.insert(0, Path(Instructions::Avx2));
                if has!("avx512f") && has!("avx512vl") && has!("avx512dq") && has!("avx512vpopcntdq") {
                    paths.insert(0, Path(Instructions::Avx512));
                }
            }
        }
        paths
    }
}
