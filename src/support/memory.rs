//! Large blocks of bytes: mapped by the system with the feature `mmap`, and else on the heap.

/// The bytes that long work may take: most of what the machine has free, within the limits of this
/// process's control group and of those above it, as Slurm, systemd and containers set them.
#[cfg(feature = "cli")]
pub(crate) fn budget() -> anyhow::Result<u64> {
    use anyhow::Context;
    use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

    let mut system = System::new().context("cannot tell how much memory is free")?;
    let own = Pid::from_u32(std::process::id());
    system.refresh_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, ProcessRefreshKind::nothing());
    let limits = system.process(own).and_then(sysinfo::Process::cgroup_limits);
    // The group's `free_memory` counts cached files as used, though the system drops them on demand.
    let allowed = limits.map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    Ok(system.available_memory().min(allowed) / 10 * 9)
}

#[cfg(feature = "mmap")]
mod imp {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub(crate) type FileBytes = memmap2::Mmap;

    pub(crate) fn file_bytes(path: &Path) -> io::Result<FileBytes> {
        // SAFETY: a mapped file must not change. The builder never writes to a finished file; it
        // renames a new one over it. The manual asks the same of other programs.
        unsafe { memmap2::Mmap::map(&File::open(path)?) }
    }

    pub(crate) struct Words(memmap2::MmapMut);

    impl Words {
        /// Mapped memory is zero without being written, so it costs no start-up time.
        pub fn zeroed(count: usize) -> Option<Words> {
            let memory = memmap2::MmapMut::map_anon(count.checked_mul(size_of::<u64>())?).ok()?;
            #[cfg(target_os = "linux")]
            if let Err(error) = memory.advise(memmap2::Advice::HugePage) {
                log::debug!("the hash table has small pages: {error}");
            }
            Some(Words(memory))
        }

        pub fn as_mut_slice(&mut self) -> &mut [u64] {
            bytemuck::cast_slice_mut(&mut self.0)
        }
    }
}

#[cfg(not(feature = "mmap"))]
mod imp {
    pub(crate) type FileBytes = Vec<u8>;

    pub(crate) fn file_bytes(path: &std::path::Path) -> std::io::Result<FileBytes> {
        std::fs::read(path)
    }

    pub(crate) struct Words(Box<[u64]>);

    impl Words {
        pub fn zeroed(count: usize) -> Option<Words> {
            bytemuck::try_zeroed_slice_box(count).ok().map(Words)
        }

        pub fn as_mut_slice(&mut self) -> &mut [u64] {
            &mut self.0
        }
    }
}

pub(crate) use imp::{FileBytes, Words, file_bytes};
