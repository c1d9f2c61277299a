//! Large blocks of bytes: mapped by the system with the feature `mmap`, and else on the heap.

/// The bytes that long work may take: most of what the machine has free, within the limits of this
/// process's control group and of those above it, as Slurm, systemd and containers set them.
#[cfg(feature = "cli")]
pub(crate) fn budget() -> anyhow::Result<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let free = system.available_memory();
    anyhow::ensure!(free > 0, "cannot tell how much memory is free; see --memory");
    #[cfg(target_os = "linux")]
    let free = free.min(control_groups::limit().unwrap_or(u64::MAX));
    Ok(free / 10 * 9)
}

#[cfg(all(feature = "cli", target_os = "linux"))]
mod control_groups {
    use std::path::Path;

    use procfs::process::Process;

    /// Those of version 2, and that of version 1. Past `memory.high` a process is slowed to a crawl.
    const LIMITS: [&str; 3] = ["memory.max", "memory.high", "memory.limit_in_bytes"];

    pub fn limit() -> Option<u64> {
        let own = Process::myself().ok()?;
        let (groups, mounts) = (own.cgroups().ok()?, own.mountinfo().ok()?);
        let limits = groups.into_iter().flat_map(|group| {
            let is_its_own = |mount: &&procfs::process::MountInfo| match &*mount.fs_type {
                "cgroup2" => group.hierarchy == 0,
                "cgroup" => group.controllers.iter().any(|name| mount.super_options.contains_key(name)),
                _ => false,
            };
            let limits = mounts.iter().filter(is_its_own).filter_map(|mount| {
                lowest_limit(&mount.mount_point, Path::new(&group.pathname).strip_prefix(&mount.root).ok()?)
            });
            limits.min()
        });
        limits.min()
    }

    fn lowest_limit(top: &Path, group: &Path) -> Option<u64> {
        let files = group.ancestors().flat_map(|group| LIMITS.map(|name| top.join(group).join(name)));
        files.filter_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok()).min()
    }

    #[test]
    fn a_limit_anywhere_above_the_group_holds() {
        let (top, task) = (tempfile::tempdir().unwrap(), Path::new("slurm/job/step/task"));
        std::fs::create_dir_all(top.path().join(task)).unwrap();
        for (file, text, lowest) in [
            ("slurm/job/step/memory.max", "max\n", None),
            ("slurm/job/memory.max", "900\n", Some(900)),
            ("slurm/job/step/task/memory.high", "800\n", Some(800)),
            ("memory.limit_in_bytes", "700\n", Some(700)),
        ] {
            std::fs::write(top.path().join(file), text).unwrap();
            assert_eq!(lowest_limit(top.path(), task), lowest);
        }
    }
}

#[cfg(feature = "mmap")]
mod imp {
    use std::fs::File;
    use std::io;
    use std::path::Path;
    use std::sync::atomic::AtomicU64;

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
                log::debug!("a hash table has small pages: {error}");
            }
            Some(Words(memory))
        }

        pub fn as_mut_slice(&mut self) -> &mut [u64] {
            bytemuck::cast_slice_mut(&mut self.0)
        }
    }

    /// Words that threads share.
    pub(crate) struct SharedWords(memmap2::MmapRaw);

    impl SharedWords {
        pub fn zeroed(count: usize) -> Option<SharedWords> {
            Words::zeroed(count).map(|words| SharedWords(words.0.into()))
        }
    }

    impl std::ops::Deref for SharedWords {
        type Target = [AtomicU64];

        #[inline(always)]
        fn deref(&self) -> &[AtomicU64] {
            // SAFETY: the map starts at a page and lives as long as `self`, any bytes are valid
            // atomics, and nothing else reaches them.
            unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / size_of::<u64>()) }
        }
    }
}

#[cfg(not(feature = "mmap"))]
mod imp {
    use std::sync::atomic::AtomicU64;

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

    pub(crate) struct SharedWords(Vec<AtomicU64>);

    impl SharedWords {
        pub fn zeroed(count: usize) -> Option<SharedWords> {
            let mut words = Vec::new();
            words.try_reserve_exact(count).ok()?;
            words.resize_with(count, AtomicU64::default);
            Some(SharedWords(words))
        }
    }

    impl std::ops::Deref for SharedWords {
        type Target = [AtomicU64];

        fn deref(&self) -> &[AtomicU64] {
            &self.0
        }
    }
}

pub(crate) use imp::{FileBytes, SharedWords, Words, file_bytes};
