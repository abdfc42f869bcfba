//! `tabiya replay`

use std::io::{self, IsTerminal, Write};

use clap::Args;

use super::console;
use super::context::{Books, Context};
use crate::error::Result;
use crate::study::Replayer;

/// Step through a line, forwards and backwards
///
/// Reads commands from standard input: next [N], prev [N], first, last, goto PLY, play MOVE, book,
/// list [QUERY], replay QUERY, help and quit. An empty line on a terminal steps on.
#[derive(Args)]
#[command(verbatim_doc_comment, after_help = "Example:\n  printf 'next 4\\nprev\\n' | tabiya replay najdorf")]
pub(super) struct Replay {
    /// The line to replay, as for `list`; with --book also any moves, or nothing for its main line
    #[arg(required_unless_present = "book")]
    query: Vec<String>,
    #[command(flatten)]
    books: Books,
}

impl Replay {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let book = context.book(&self.books.book)?;
        let mut replayer = Replayer::default();
        console::print(replayer.run(&book, &format!("replay {}", self.query.join(" ")))?)?;
        let is_typed = io::stdin().is_terminal();
        loop {
            if let Some(note) = replayer.note.take() {
                console::note(note);
            }
            if is_typed {
                let _ = write!(io::stderr(), "next, prev, help or quit> ");
            }
            let Some(line) = console::read_typed()? else { return Ok(()) };
            let command = match line.as_str() {
                "quit" | "exit" | "q" => return Ok(()),
                "" if is_typed => "next",
                "" => continue,
                command => command,
            };
            match replayer.run(&book, command) {
                Ok(lines) => console::print(lines)?,
                Err(error) => console::note(error),
            }
        }
    }
}
