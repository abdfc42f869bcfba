//! `replay`'s prompt on a terminal, with history and completion.

use std::collections::BTreeSet;
use std::io;
use std::sync::mpsc::{Receiver, Sender, channel};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{
    Cmd, CompletionType, ConditionalEventHandler, Config, Context, Editor, Event, EventContext, EventHandler, Helper,
    KeyCode, KeyEvent, Modifiers, RepeatCount, highlight, hint, validate,
};
use shakmaty::{Chess, Position};

use super::console;
use crate::book::Library;
use crate::chess::san;
use crate::error::Result;
use crate::names::{Catalog, search};
use crate::study::COMMANDS;

pub(super) struct Prompt {
    editor: Editor<Completions, MemHistory>,
    /// The commands of the arrow keys that ended a line.
    steps: Receiver<&'static str>,
}

/// On an empty line, an arrow key stands for a command.
struct Arrow {
    command: &'static str,
    steps: Sender<&'static str>,
}

impl ConditionalEventHandler for Arrow {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        (context.line().is_empty() && self.steps.send(self.command).is_ok()).then_some(Cmd::AcceptLine)
    }
}

struct Completions {
    library: Library,
    position: Chess,
}

impl Prompt {
    pub(super) fn new(library: Library) -> Result<Prompt> {
        let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
        let mut editor = Editor::with_history(config, MemHistory::new()).map_err(failed)?;
        editor.set_helper(Some(Completions { library, position: Chess::default() }));
        let (sender, steps) = channel();
        for (key, command) in [(KeyCode::Left, "prev"), (KeyCode::Right, "next")] {
            let arrow = Box::new(Arrow { command, steps: sender.clone() });
            editor.bind_sequence(KeyEvent(key, Modifiers::NONE), EventHandler::Conditional(arrow));
        }
        Ok(Prompt { editor, steps })
    }

    /// `None` after Ctrl-C or Ctrl-D.
    pub(super) fn read(&mut self, position: Chess) -> Result<Option<String>> {
        if let Some(completions) = self.editor.helper_mut() {
            completions.position = position;
        }
        match self.editor.readline("Enter steps on; help, quit> ") {
            Ok(line) => Ok(Some(self.steps.try_recv().unwrap_or(line.trim()).to_owned())),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(cause) => Err(failed(cause)),
        }
    }
}

fn failed(cause: ReadlineError) -> crate::error::Error {
    console::failed(io::Error::other(cause))
}

impl Completions {
    /// The names that start so, as far as their next part. Failing those, the best known with words that start so.
    fn names(&self, typed: &str) -> Vec<String> {
        let names = self.library.variations().iter().filter_map(|row| row.label.name());
        let begun = names.filter(|name| name.get(..typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(typed)));
        let parts: BTreeSet<&str> = begun.map(|name| to_next_part(name, typed.len())).collect();
        if !parts.is_empty() {
            return parts.into_iter().map(str::to_owned).collect();
        }
        let rows = search(&self.library, typed).into_iter().map(|row| &self.library.variations()[row]);
        rows.filter_map(|row| row.label.name()).take(1).map(str::to_owned).collect()
    }

    fn moves(&self, typed: &str) -> Vec<String> {
        let moves = self.position.legal_moves().into_iter().map(|mv| san(&self.position, mv));
        moves.filter(|mv| mv.starts_with(typed)).collect()
    }
}

fn to_next_part(name: &str, from: usize) -> &str {
    name[from..].find([':', ',']).map_or(name, |length| &name[..from + length])
}

impl Completer for Completions {
    type Candidate = String;

    fn complete(&self, line: &str, end: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let Some((command, typed)) = line[..end].split_once(' ') else {
            let commands = COMMANDS.iter().filter(|command| command.starts_with(&line[..end]));
            return Ok((0, commands.map(|command| format!("{command} ")).collect()));
        };
        let candidates = match command {
            "play" => self.moves(typed),
            "replay" | "list" => self.names(typed),
            _ => Vec::new(),
        };
        Ok((command.len() + 1, candidates))
    }
}

impl hint::Hinter for Completions {
    type Hint = String;
}

impl highlight::Highlighter for Completions {}
impl validate::Validator for Completions {}
impl Helper for Completions {}
