//! What the DLL needs of its system. Outside Windows there is enough to build and test the rest.

pub use system::{Leash, code_page, folder, show, spawn};

#[cfg(windows)]
mod system {
    use std::ffi::OsString;
    use std::os::windows::ffi::OsStringExt;
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;
    use std::path::PathBuf;
    use std::process::{Child, Command};
    use std::sync::Mutex;
    use std::{io, ptr, thread};

    use win32job::{ExtendedLimitInfo, Job};
    use windows_sys::Win32::Globalization::GetACP;
    use windows_sys::Win32::System::LibraryLoader::{
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleFileNameW,
        GetModuleHandleExW,
    };
    use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONWARNING, MB_TOPMOST, MessageBoxW};

    /// While it lives, the engine may. Windows closes it however the GUI ends.
    pub struct Leash {
        _job: Option<Job>,
    }

    /// The DLL's own folder. This also keeps the DLL in memory for good, because CheckerBoard
    /// unloads engines without notice, which would pull the code from under our threads.
    pub fn folder() -> PathBuf {
        let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
        let (mut module, mut name) = (ptr::null_mut(), vec![0; 1 << 15]);
        // SAFETY: with that flag the second argument is any address in the module, and is not read.
        // The buffer has the length that is given.
        let length = unsafe {
            GetModuleHandleExW(flags, folder as *const u16, &mut module);
            GetModuleFileNameW(module, name.as_mut_ptr(), name.len() as u32)
        };
        let mut path = PathBuf::from(OsString::from_wide(&name[..length as usize]));
        path.pop();
        path
    }

    /// The encoding of the strings that a GUI gives and takes.
    pub fn code_page() -> &'static encoding_rs::Encoding {
        // SAFETY: it takes no arguments.
        codepage::to_encoding(unsafe { GetACP() } as u16).unwrap_or(encoding_rs::WINDOWS_1252)
    }

    /// Opens a message box on a thread of its own, so that the GUI goes on. A fault that comes back
    /// with every move gets no second box while the first is open.
    pub fn show(message: &str) {
        static OPEN: Mutex<Vec<String>> = Mutex::new(Vec::new());
        let message = message.to_owned();
        let Ok(mut open) = OPEN.lock() else { return };
        if open.contains(&message) {
            return;
        }
        open.push(message.clone());
        let _ = thread::Builder::new().spawn(move || {
            let [text, title] =
                [&message, "shashki"].map(|text| text.encode_utf16().chain([0]).collect::<Vec<_>>());
            // SAFETY: both strings end in zero and outlive the call.
            unsafe {
                MessageBoxW(ptr::null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONWARNING | MB_TOPMOST)
            };
            let _ = OPEN.lock().map(|mut open| open.retain(|other| *other != message));
        });
    }

    pub fn spawn(command: &mut Command) -> io::Result<(Child, Leash)> {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        let child = command.creation_flags(CREATE_NO_WINDOW).spawn()?;
        // Without a job the engine still ends, a little later, when it finds its pipes closed.
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close()).ok();
        let job = job.filter(|job| job.assign_process(child.as_raw_handle() as isize).is_ok());
        Ok((child, Leash { _job: job }))
    }
}

#[cfg(not(windows))]
mod system {
    use std::io::{self, Write};
    use std::path::PathBuf;
    use std::process::{Child, Command};

    pub struct Leash;

    pub fn folder() -> PathBuf {
        std::env::current_dir().unwrap_or_default()
    }

    pub fn code_page() -> &'static encoding_rs::Encoding {
        encoding_rs::UTF_8
    }

    pub fn show(message: &str) {
        let _ = writeln!(io::stderr(), "shashki: {message}");
    }

    pub fn spawn(command: &mut Command) -> io::Result<(Child, Leash)> {
        Ok((command.spawn()?, Leash))
    }
}
