//! A UCI engine in a child process that never blocks us and never outlives us.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Write};
use std::path::Path;
use std::process::{self, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::format::text::{self, Piped};

/// How long an engine may take over `quit`.
const FAREWELL: Duration = Duration::from_millis(300);

/// Kept outside their owners, so that a signal handler can reach them.
static CHILDREN: Mutex<BTreeMap<u32, process::Child>> = Mutex::new(BTreeMap::new());

fn children() -> MutexGuard<'static, BTreeMap<u32, process::Child>> {
    CHILDREN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends every child. No new one can start while the result is held.
pub(crate) fn kill_children() -> impl Sized {
    let mut children = children();
    for child in children.values_mut() {
        kill(child);
        let _ = child.wait();
    }
    children.clear();
    children
}

/// Also ends what a wrapper script has started.
fn kill(child: &mut process::Child) {
    #[cfg(unix)]
    if let Ok(group) = i32::try_from(child.id()) {
        let _ = nix::sys::signal::killpg(nix::unistd::Pid::from_raw(group), nix::sys::signal::SIGKILL);
    }
    let _ = child.kill();
}

/// Never waits, though an engine that stops reading fills its pipe.
type Writer = Box<dyn Fn(String) -> io::Result<()> + Send>;

#[cfg(unix)]
fn writer(stdin: process::ChildStdin) -> Writer {
    let _ = nix::fcntl::fcntl(&stdin, nix::fcntl::F_SETFL(nix::fcntl::OFlag::O_NONBLOCK));
    Box::new(move |lines| (&stdin).write_all(lines.as_bytes()))
}

/// Here pipes always block, so a thread does the waiting, at the cost of a wake-up.
#[cfg(not(unix))]
fn writer(mut stdin: process::ChildStdin) -> Writer {
    let (sender, waiting) = std::sync::mpsc::channel::<String>();
    thread::spawn(move || waiting.iter().try_for_each(|lines| stdin.write_all(lines.as_bytes())));
    Box::new(move |lines| sender.send(lines).map_err(io::Error::other))
}

pub(crate) struct Child {
    id: u32,
    input: Writer,
}

impl Child {
    /// `hear` gets each line, then why there are no more, on a thread of its own. It is also told
    /// whether another line is already waiting.
    pub(crate) fn start(
        path: &Path,
        mut hear: impl FnMut(Result<String, &'static str>, bool) + Send + 'static,
    ) -> io::Result<Child> {
        let mut children = children();
        let mut child = command(path)?.spawn()?;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            let ending = loop {
                match text::next_line(&mut stdout) {
                    Ok(Some(Piped::Whole(line))) => hear(Ok(line), stdout.buffer().contains(&b'\n')),
                    Ok(Some(Piped::Cut(_))) => break "floods us with an endless line",
                    Ok(None) | Err(_) => break "crashed or exited",
                }
            };
            hear(Err(ending), false);
        });
        let id = child.id();
        children.insert(id, child);
        Ok(Child { id, input: writer(stdin) })
    }

    /// Sends one or more lines. An engine that takes no more is ended, and its reader says so.
    pub(crate) fn send(&self, lines: impl Into<String>) {
        let lines = lines.into();
        log::debug!("engine < {lines}");
        if (self.input)(lines + "\n").is_err() {
            children().get_mut(&self.id).into_iter().for_each(kill);
        }
    }

    /// Ends the engine without waiting for it, since the clock may be running.
    pub(crate) fn abandon(self) {
        if let Some(mut child) = children().remove(&self.id) {
            kill(&mut child);
            thread::spawn(move || child.wait());
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let deadline = Instant::now() + FAREWELL;
        let _ = (self.input)("quit\n".into());
        while Instant::now() < deadline
            && children().get_mut(&self.id).is_some_and(|child| matches!(child.try_wait(), Ok(None)))
        {
            thread::sleep(Duration::from_millis(1));
        }
        if let Some(mut child) = children().remove(&self.id) {
            kill(&mut child);
            let _ = child.wait();
        }
    }
}

/// Engines look for their networks in their own folder, so they start there. A bare name is found on `PATH`.
fn command(path: &Path) -> io::Result<Command> {
    let has_folder = path.parent().is_some_and(|folder| !folder.as_os_str().is_empty());
    let program = if has_folder { std::path::absolute(path)? } else { path.to_owned() };
    let mut command = Command::new(&program);
    if let Some(folder) = program.parent().filter(|_| has_folder) {
        command.current_dir(folder);
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    Ok(command)
}
