//! A UCI engine in a child process that never blocks us and never outlives us.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, BufReader};
use std::path::Path;
use std::process::{ChildStderr, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::input::EngineInput;
use super::process_tree::ProcessTree;
use crate::error::cannot_start;
use crate::files::{self, Piped};
use crate::text::printable;

/// How long an engine may take over `quit`.
const QUIT_TIMEOUT: Duration = Duration::from_millis(300);
/// How long we wait to learn why an engine has ended. A clock may be running.
const EXIT_STATUS_WAIT: Duration = Duration::from_millis(20);
/// How much of its standard error is quoted then.
const QUOTED_LINES: usize = 3;
const QUOTED_CHARACTERS: usize = 300;

/// Kept outside their owners, so that a signal handler can reach them.
static CHILDREN: Mutex<BTreeMap<u32, ProcessTree>> = Mutex::new(BTreeMap::new());

fn children() -> MutexGuard<'static, BTreeMap<u32, ProcessTree>> {
    CHILDREN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends every child. No new one can start while the result is held.
pub(crate) fn kill_children() -> impl Sized {
    let mut children = children();
    for child in children.values_mut() {
        child.kill();
        let _ = child.root.wait();
    }
    children.clear();
    children
}

/// Why an engine has no more output. The text follows its name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum EngineEnd {
    #[error("{}", cannot_start(.0))]
    CannotStart(io::Error),
    #[error("floods us with an endless line")]
    EndlessLine,
    /// With its exit status and last error lines, as far as they are known.
    #[error("crashed or exited{0}")]
    Exited(String),
}

/// Where an engine starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WorkingDirectory {
    /// Where we were started, so that a relative path in an option means what the user meant.
    Ours,
    /// Beside its program, where some engines look for their networks.
    Its,
}

pub(crate) struct Child {
    id: u32,
    input: EngineInput,
}

impl Child {
    /// `hear` gets each line, then why there are no more, on a thread of its own. It is also told
    /// whether another line is already waiting.
    pub(crate) fn start(
        path: &Path,
        folder: WorkingDirectory,
        mut hear: impl FnMut(Result<String, EngineEnd>, bool) + Send + 'static,
    ) -> io::Result<Child> {
        let mut children = children();
        let mut child = ProcessTree::spawn(command(path, folder)?)?;
        let id = child.root.id();
        let stdin = child.root.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let stdout = child.root.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let stderr = child.root.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?;
        children.insert(id, child);

        let (sender, last_errors) = mpsc::channel();
        thread::spawn(move || sender.send(read_errors(stderr)));
        thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            let ending = loop {
                match files::next_line(&mut stdout) {
                    Ok(Some(Piped::Whole(line))) => {
                        log::debug!("engine > {}", printable(&line));
                        hear(Ok(line), stdout.buffer().contains(&b'\n'));
                    }
                    Ok(Some(Piped::Cut(_))) => break EngineEnd::EndlessLine,
                    Ok(None) | Err(_) => break exit_cause(id, &last_errors),
                }
            };
            hear(Err(ending), false);
        });
        Ok(Child { id, input: EngineInput::new(stdin) })
    }

    /// Sends one or more lines. An engine that takes no more is ended, and its reader says so.
    pub(crate) fn send(&self, lines: impl Into<String>) {
        let lines = lines.into();
        log::debug!("engine < {lines}");
        if self.input.write(&(lines + "\n")).is_err()
            && let Some(child) = children().get_mut(&self.id)
        {
            child.kill();
        }
    }

    /// Ends the engine without waiting for it, since the clock may be running.
    pub(crate) fn abandon(self) {
        if let Some(mut child) = children().remove(&self.id) {
            child.kill();
            thread::spawn(move || child.root.wait());
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.input.write("quit\n");
        wait_for_exit(self.id, Instant::now() + QUIT_TIMEOUT);
        if let Some(mut child) = children().remove(&self.id) {
            child.kill();
            let _ = child.root.wait();
        }
    }
}

/// `None` if it is still running then, or is no longer ours.
fn wait_for_exit(id: u32, deadline: Instant) -> Option<ExitStatus> {
    loop {
        let status = children().get_mut(&id)?.root.try_wait().ok()?;
        if status.is_some() || Instant::now() >= deadline {
            return status;
        }
        thread::sleep(Duration::from_millis(1));
    }
}

/// Logs an engine's standard error to its end, and returns the last lines.
fn read_errors(stderr: ChildStderr) -> Vec<String> {
    let mut stderr = BufReader::new(stderr);
    let mut last = VecDeque::new();
    while let Ok(Some(Piped::Whole(line) | Piped::Cut(line))) = files::next_line(&mut stderr) {
        let line = printable(line.trim());
        if line.is_empty() {
            continue;
        }
        log::info!("engine ! {line}");
        if last.len() == QUOTED_LINES {
            last.pop_front();
        }
        last.push_back(line.chars().take(QUOTED_CHARACTERS).collect());
    }
    last.into()
}

/// A missing library shows only on standard error, and a wrong processor only in the status.
fn exit_cause(id: u32, last_errors: &mpsc::Receiver<Vec<String>>) -> EngineEnd {
    let deadline = Instant::now() + EXIT_STATUS_WAIT;
    let mut cause = String::new();
    if let Some(status) = wait_for_exit(id, deadline) {
        cause += &format!(" ({status})");
    }
    let errors = last_errors.recv_timeout(deadline.saturating_duration_since(Instant::now())).unwrap_or_default();
    if !errors.is_empty() {
        cause += &format!(", saying `{}`", errors.join(" | "));
    }
    EngineEnd::Exited(cause)
}

/// A bare name is found on `PATH`.
fn command(path: &Path, folder: WorkingDirectory) -> io::Result<Command> {
    let has_folder = path.parent().is_some_and(|parent| !parent.as_os_str().is_empty());
    let program = if has_folder { std::path::absolute(path)? } else { path.to_owned() };
    let mut command = Command::new(&program);
    if has_folder
        && folder == WorkingDirectory::Its
        && let Some(parent) = program.parent()
    {
        command.current_dir(parent);
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    Ok(command)
}
