//! `tabiya replay`

use std::io::{self, IsTerminal};

use clap::Args;

use super::console;
use super::context::{Books, Context};
use super::prompt::Prompt;
use crate::error::Result;
use crate::study::{Replayer, is_quit};
use crate::tui;

/// Step through a line, forwards and backwards
///
/// Reads commands from standard input: next [N], prev [N], first, last, goto PLY, more, flip,
/// any move, book, list [QUERY], replay QUERY, help and quit. On a terminal, Enter and the
/// arrow keys step, and Tab completes.
#[derive(Args)]
#[command(verbatim_doc_comment, after_help = "Example:\n  printf 'next 4\\nprev\\n' | tabiya replay najdorf")]
pub(super) struct ReplayLine {
    /// The line to replay, as for `list`; with --book also any moves, or nothing for its main line
    #[arg(required_unless_present = "book")]
    query: Vec<String>,
    #[command(flatten)]
    books: Books,
    /// Go on from the named line along the opening's main line
    #[arg(long)]
    main_line: bool,
}

impl ReplayLine {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let book = context.book(&self.books.book)?;
        let is_typed = io::stdin().is_terminal();
        let is_shown = io::stdout().is_terminal();
        let mut prompt = (is_typed && is_shown).then(|| Prompt::new(book.library().clone())).transpose()?;
        let mut replayer = Replayer::new(is_shown && tui::has_colors());
        show(replayer.open(&book, &self.query.join(" "), self.main_line)?)?;
        loop {
            if let Some(note) = replayer.take_note() {
                console::note(note);
            }
            let typed = prompt.as_mut().map_or_else(console::read_typed, |prompt| prompt.read(replayer.position()))?;
            let Some(line) = typed else { return Ok(()) };
            let command = match line.as_str() {
                typed if is_quit(typed) => return Ok(()),
                "" if is_typed => "next",
                "" => continue,
                command => command,
            };
            // As in the browser, a key steps on into the main line.
            if prompt.is_some() && command == "next" && replayer.is_at_end() {
                replayer.run(&book, "more")?;
            }
            match replayer.run(&book, command) {
                Ok(lines) => show(lines)?,
                Err(error) => console::note(error),
            }
        }
    }
}

/// With the board's colours, which `console::print` would take out.
fn show(lines: Vec<String>) -> Result<()> {
    console::write((lines.join("\n") + "\n").as_bytes())
}
