//! Ties an engine, and all that it starts, to the life of the runner.

use std::io;
use std::process::{Child, Command};

/// A process group led by a watchdog.
///
/// The watchdog waits on a pipe that only the runner writes to, and then kills its own group. The
/// kernel closes that pipe however the runner ends, so this holds after `kill -9` as well. Being
/// outside the terminal's group also keeps Ctrl-C from the engines, where it would look like a crash.
#[cfg(unix)]
pub(super) struct Group(Child);

#[cfg(unix)]
impl Group {
    /// Runs `command` in a new group.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Group)> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let watchdog = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let group = Group(watchdog);
        Ok((command.process_group(group.0.id() as i32).spawn()?, group))
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        // SAFETY: `killpg` takes no pointers. The watchdog has not been waited for, so its id still
        // names this group and no other.
        unsafe { libc::killpg(self.0.id() as i32, libc::SIGKILL) };
        let _ = self.0.wait();
    }
}

/// A job object. Windows kills a job's processes when its last handle closes, however the runner ends.
#[cfg(windows)]
pub(super) struct Group {
    _job: Option<win32job::Job>,
}

#[cfg(windows)]
impl Group {
    /// Runs `command` in a new job.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Group)> {
        use std::os::windows::io::AsRawHandle;
        use std::os::windows::process::CommandExt;
        use std::sync::OnceLock;

        /// Keeps Ctrl-C from the engine, where it would look like a crash.
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        /// An engine joins its job only once it runs. What it starts before that is in this one.
        static RUNNER: OnceLock<Option<win32job::Job>> = OnceLock::new();

        RUNNER.get_or_init(|| job_with(win32job::Job::assign_current_process));
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        let job = job_with(|job| job.assign_process(child.as_raw_handle() as isize));
        Ok((child, Group { _job: job }))
    }
}

/// A process that has already ended cannot join a job, and the match goes on without one.
#[cfg(windows)]
fn job_with(join: impl FnOnce(&win32job::Job) -> Result<(), win32job::JobError>) -> Option<win32job::Job> {
    let job =
        win32job::Job::create_with_limit_info(win32job::ExtendedLimitInfo::new().limit_kill_on_job_close());
    job.and_then(|job| join(&job).map(|()| job))
        .inspect_err(|error| log::warn!("no job object: {error}"))
        .ok()
}
