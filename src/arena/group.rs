//! Ties an engine, and all that it starts, to the life of the runner.

use std::io;
use std::process::Command;

/// A process group led by a watchdog.
///
/// The watchdog waits on a pipe that only the runner writes to, and then kills its own group. The
/// kernel closes that pipe however the runner ends, so this holds after `kill -9` as well. Being
/// outside the terminal's group also keeps Ctrl-C from the engines, where it would look like a crash.
#[cfg(unix)]
pub(super) struct Group(std::process::Child);

#[cfg(unix)]
impl Group {
    /// A new group, which `command` joins when it is spawned.
    pub fn around(command: &mut Command) -> io::Result<Group> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let watchdog = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        command.process_group(watchdog.id() as i32);
        Ok(Group(watchdog))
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

/// Elsewhere the runner ends the engine's own process only.
#[cfg(not(unix))]
pub(super) struct Group;

#[cfg(not(unix))]
impl Group {
    pub fn around(command: &mut Command) -> io::Result<Group> {
        #[cfg(windows)]
        {
            // Keeps Ctrl-C from the engine, where it would look like a crash.
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
        }
        Ok(Group)
    }
}
