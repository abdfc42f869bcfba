//! What happens to a session, and what it asks its runtime to do.

use std::path::PathBuf;
use std::sync::Arc;

use shakmaty::Move;

use super::adapter;
use super::loading::LoadedBooks;
use crate::engine::{EngineEnd, Iteration, SearchTask};
use crate::files::Piped;
use crate::matches::Learner;
use crate::play::Practical;

/// Delegates carry a number, so that words from an earlier one are ignored. Searches need none: a `go` ends only after
/// its search has.
pub(super) enum Event {
    Gui(Piped),
    EndOfInput,
    /// A line from the delegate, or why there are no more.
    Delegate(u64, Result<String, EngineEnd>),
    Searched(Iteration),
    SearchDone(Vec<Move>),
    Done(Done),
    /// The session's deadline may have passed.
    Tick,
}

/// The outcome of a job on another thread.
pub(super) enum Done {
    /// What the options name has been loaded, with these things to say of it.
    Loaded(Box<LoadedBooks>, Effects),
    /// The learner has caught up, and met these faults.
    Learnt(u64, Box<Learner>, Vec<String>),
    Studied(u64, crate::error::Result<Arc<Practical>>),
}

pub(super) enum Effect {
    Send(String),
    Warn(String),
    StartSearch(Box<SearchTask>),
    StopSearch,
    StartDelegate(u64, PathBuf),
    TellDelegate(String),
    KillDelegate,
    StartJob(Box<dyn FnOnce() -> Done + Send>),
    /// `None` is standard error.
    LogTo(Option<PathBuf>),
    Exit,
}

impl Effect {
    pub(super) fn is_remark(&self) -> bool {
        matches!(self, Effect::Send(line) if line.starts_with("info string"))
    }
}

#[derive(Default)]
pub(super) struct Effects(pub(super) Vec<Effect>);

impl Effects {
    pub(super) fn push(&mut self, effect: Effect) {
        self.0.push(effect);
    }

    pub(super) fn send(&mut self, line: String) {
        self.push(Effect::Send(line));
    }

    pub(super) fn start_job(&mut self, job: impl FnOnce() -> Done + Send + 'static) {
        self.push(Effect::StartJob(Box::new(job)));
    }

    /// A fault in the set-up, which also goes to standard error, since bots log that and no `info string`.
    pub(super) fn warn(&mut self, text: impl std::fmt::Display) {
        self.say(&text);
        self.push(Effect::Warn(text.to_string()));
    }

    pub(super) fn say(&mut self, text: impl std::fmt::Display) {
        self.send(adapter::info_string(&text.to_string()));
    }
}
