//! The threads, clock and pipes around a session.
//!
//! Each thread handles its own events under one lock. Passing them to a central thread would cost
//! a wake-up, which takes longer than finding a book move.

use std::collections::HashSet;
use std::io::{self, BufRead, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Instant;

use super::effect::{Effect, Event};
use super::session::Session;
use super::{Launch, adapter, logging};
use crate::engine::{Child, EngineEnd, Iteration, SearchTask, WorkingDirectory, search};
use crate::files::{self, Piped};
use crate::formats::open_log;
use crate::text::printable;

/// A GUI may never read our standard error, and a full pipe would stop us.
const MAX_WARNINGS: usize = 10;

struct Runtime {
    state: Mutex<State>,
    /// Wakes the timer for an earlier deadline, or for the exit.
    timer: Condvar,
    /// Wakes the reader when the session can take more.
    room: Condvar,
    /// Stops the built-in search.
    stop: AtomicBool,
}

struct State {
    session: Session,
    delegate: Option<Child>,
    /// When the timer means to wake.
    alarm: Option<Instant>,
    /// Lines for the GUI that are not yet written.
    output: String,
    /// What standard error has been told.
    warnings: HashSet<String>,
    finished: bool,
}

/// Speaks UCI until `quit` or the end of input. `script` runs first, as if it had been typed.
pub(crate) fn run(launch: Launch, script: Vec<String>) {
    let state = State {
        session: Session::new(launch),
        delegate: None,
        alarm: None,
        output: String::new(),
        warnings: HashSet::new(),
        finished: false,
    };
    let runtime =
        Arc::new(Runtime { state: Mutex::new(state), timer: Condvar::new(), room: Condvar::new(), stop: false.into() });
    runtime.handle(Event::Tick);
    let reader = runtime.clone();
    thread::spawn(move || reader.read_input(script));

    let mut state = runtime.lock();
    while !state.finished {
        state.alarm = state.session.deadline();
        state = match state.alarm.map(|alarm| alarm.saturating_duration_since(Instant::now())) {
            Some(wait) => runtime.timer.wait_timeout(state, wait).unwrap_or_else(PoisonError::into_inner).0,
            None => runtime.timer.wait(state).unwrap_or_else(PoisonError::into_inner),
        };
        runtime.dispatch(&mut state, Event::Tick);
    }
    runtime.flush(&mut state);
    let delegate = state.delegate.take();
    // Its reader needs the lock to drain what the delegate prints on its way out.
    drop(state);
    drop(delegate);
}

impl Runtime {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read_input(self: &Arc<Self>, script: Vec<String>) {
        for line in script {
            self.handle(Event::Gui(Piped::Whole(line)));
        }
        let mut input = io::stdin().lock();
        while let Ok(Some(line)) = files::next_line(&mut input) {
            let is_cut = matches!(line, Piped::Cut(_));
            if let Piped::Whole(text) = &line {
                log::debug!("gui > {}", printable(text));
            }
            let mut state = self
                .room
                .wait_while(self.lock(), |state| state.session.is_full())
                .unwrap_or_else(PoisonError::into_inner);
            self.dispatch(&mut state, Event::Gui(line));
            drop(state);
            if is_cut && input.skip_until(b'\n').is_err() {
                break;
            }
        }
        self.handle(Event::EndOfInput);
    }

    fn handle(self: &Arc<Self>, event: Event) {
        self.dispatch(&mut self.lock(), event);
    }

    fn dispatch(self: &Arc<Self>, state: &mut State, event: Event) {
        self.apply(state, event);
        self.flush(state);
    }

    fn apply(self: &Arc<Self>, state: &mut State, event: Event) {
        if state.finished {
            return;
        }
        let was_full = state.session.is_full();
        let mut follow_ups = Vec::new();
        for effect in state.session.handle(event, Instant::now()) {
            let mut send = |line: String| {
                log::debug!("gui < {line}");
                state.output += &line;
                state.output.push('\n');
            };
            match effect {
                Effect::Send(line) => send(line),
                Effect::Warn(text) => {
                    if state.warnings.len() < MAX_WARNINGS && state.warnings.insert(text.clone()) {
                        log::warn!("{}", printable(&text));
                    }
                }
                Effect::StartSearch(task) => self.start_search(*task),
                Effect::StopSearch => self.stop.store(true, Ordering::Relaxed),
                Effect::StartDelegate(id, path) => match self.start_delegate(id, &path) {
                    Ok(child) => state.delegate = Some(child),
                    Err(cause) => follow_ups.push(Event::Delegate(id, Err(EngineEnd::CannotStart(cause)))),
                },
                Effect::TellDelegate(lines) => {
                    if let Some(delegate) = &state.delegate {
                        delegate.send(lines);
                    }
                }
                Effect::KillDelegate => {
                    if let Some(delegate) = state.delegate.take() {
                        delegate.abandon();
                    }
                }
                Effect::StartJob(job) => self.start_job(move || Event::Done(job())),
                Effect::LogTo(path) => {
                    logging::redirect(None);
                    match path.as_deref().map(open_log).transpose() {
                        Ok(file) => logging::redirect(file),
                        Err(error) => send(adapter::info_string(&format!("LogFile: {error}"))),
                    }
                }
                Effect::Exit => state.finished = true,
            }
        }
        if was_full {
            self.room.notify_one();
        }
        for event in follow_ups {
            self.apply(state, event);
        }
    }

    fn flush(&self, state: &mut State) {
        // With the GUI gone there is nobody to play for.
        if !state.output.is_empty() && io::stdout().write_all(state.output.as_bytes()).is_err() {
            state.finished = true;
        }
        state.output.clear();
        if state.finished
            || state.session.deadline().is_some_and(|deadline| state.alarm.is_none_or(|alarm| deadline < alarm))
        {
            self.timer.notify_one();
        }
    }

    fn start_delegate(self: &Arc<Self>, id: u64, path: &Path) -> io::Result<Child> {
        let runtime = self.clone();
        Child::start(path, WorkingDirectory::Ours, move |line, has_more| {
            let mut state = runtime.lock();
            runtime.apply(&mut state, Event::Delegate(id, line));
            // Lines that came together leave together, which wakes the GUI once.
            if !has_more {
                runtime.flush(&mut state);
            }
        })
    }

    fn start_job(self: &Arc<Self>, job: impl FnOnce() -> Event + Send + 'static) {
        let runtime = self.clone();
        thread::spawn(move || runtime.handle(job()));
    }

    fn start_search(self: &Arc<Self>, task: SearchTask) {
        self.stop.store(false, Ordering::Relaxed);
        let runtime = self.clone();
        self.start_job(move || {
            let report = |iteration: &Iteration| runtime.handle(Event::Searched(iteration.clone()));
            Event::SearchDone(search(&task, &runtime.stop, report))
        });
    }
}
