//! A child process with all that it starts in turn, as a wrapper script does, so that they end together.

use std::io;
use std::process::{Child, Command};

pub(super) struct ProcessTree {
    pub(super) root: Child,
    /// Windows ends a job's processes when its handle closes, even if we are killed. `None` where it refuses us one.
    #[cfg(windows)]
    job: Option<win32job::Job>,
}

#[cfg(unix)]
impl ProcessTree {
    pub(super) fn spawn(mut command: Command) -> io::Result<ProcessTree> {
        Ok(ProcessTree { root: std::os::unix::process::CommandExt::process_group(&mut command, 0).spawn()? })
    }

    pub(super) fn kill(&mut self) {
        if let Ok(group) = i32::try_from(self.root.id()) {
            let _ = nix::sys::signal::killpg(nix::unistd::Pid::from_raw(group), nix::sys::signal::SIGKILL);
        }
        let _ = self.root.kill();
    }
}

#[cfg(windows)]
impl ProcessTree {
    pub(super) fn spawn(mut command: Command) -> io::Result<ProcessTree> {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        let root = std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW).spawn()?;
        Ok(ProcessTree { job: job_for(&root).ok(), root })
    }

    pub(super) fn kill(&mut self) {
        drop(self.job.take());
        let _ = self.root.kill();
    }
}

#[cfg(windows)]
fn job_for(child: &Child) -> Result<win32job::Job, win32job::JobError> {
    let job = win32job::Job::create_with_limit_info(win32job::ExtendedLimitInfo::new().limit_kill_on_job_close())?;
    job.assign_process(std::os::windows::io::AsRawHandle::as_raw_handle(child) as isize)?;
    Ok(job)
}
