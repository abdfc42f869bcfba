//! Results go to standard output; messages and progress to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serializer;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::files::FileKind;
use crate::files::{self, MAX_LINE, Piped};
use crate::make::{Fact, MAX_MOVES, Written};
use crate::report::{MAX_WARNINGS, Report};
use crate::text::{counted, printable};
use crate::view::percent;

pub(super) fn failed(cause: io::Error) -> Error {
    Error::write(Path::new("standard output"))(cause)
}

pub(super) fn write(bytes: &[u8]) -> Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(bytes).and_then(|()| output.flush()).map_err(failed)
}

/// A line may quote a file's name, which can hold anything.
pub(super) fn print(lines: impl IntoIterator<Item = impl Display>) -> Result<()> {
    write(lines.into_iter().map(|line| format!("{}\n", printable(&line.to_string()))).collect::<String>().as_bytes())
}

/// Lines under a heading, after a blank line. Without any, there is no heading either.
pub(super) fn section(heading: &str, lines: impl IntoIterator<Item = String>) -> Vec<String> {
    let lines = Vec::from_iter(lines);
    if lines.is_empty() { lines } else { [vec![String::new(), heading.into()], lines].concat() }
}

/// The next line that someone typed or piped, without blanks round it. `None` is the end of input.
pub(super) fn read_typed() -> Result<Option<String>> {
    match files::next_line(&mut io::stdin().lock()).map_err(Error::read(Path::new("-")))? {
        Some(Piped::Whole(line)) => {
            Ok(Some(line.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{1a}".contains(c)).to_owned()))
        }
        Some(Piped::Cut(_)) => {
            Err(Error::Data(format!("a command is over the limit of {} MiB; send one a line", MAX_LINE >> 20)))
        }
        None => Ok(None),
    }
}

pub(super) fn print_json(value: &Value) -> Result<()> {
    write(format!("{value}\n").as_bytes())
}

/// One item at a time, since a whole book's would take much memory.
pub(super) fn print_json_array(items: impl Iterator<Item = Value>) -> Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    serde_json::Serializer::new(&mut output).collect_seq(items).map_err(|cause| failed(cause.into()))?;
    writeln!(output).and_then(|()| output.flush()).map_err(failed)
}

/// A message that cannot be shown is no reason to fail.
pub(super) fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

pub(super) fn warn(message: impl Display) {
    note(format!("warning: {message}"));
}

/// `summary` says what became of the input.
pub(super) fn note_written(summary: Option<&dyn Display>, written: &Written, path: &Path) {
    let summary = summary.map(|summary| format!("{summary}; ")).unwrap_or_default();
    let mut form = written.kind.name();
    match written.kind {
        FileKind::Library => form = "a library row",
        FileKind::Lines => {
            note(format!("1 tree written to {}", path.display()));
            form = "a PGN tree";
        }
        _ => note(format!("{summary}{} written to {}", counted(written.entries, "entry", "entries"), path.display())),
    }
    if !written.left_out.is_empty() {
        let advice = if written.left_out.contains(&Fact::Learning) { "" } else { "; a .tbk keeps them" };
        let facts = Vec::from_iter(written.left_out.iter().map(Fact::to_string));
        note(format!("{form} cannot hold the book's {}{advice}", facts.join(" or ")));
    }
    if written.is_oversized {
        warn("the tree is too large for Tabiya to read back; export it in parts, with --opening");
    }
    if written.has_scaled_games {
        note("Arena draws moves by their games, so the counts are scaled to the weights; a .tbk keeps the real ones");
    }
    if written.unreached > 0 {
        let positions = counted(written.unreached, "position is", "positions are");
        warn(format!("{positions} left out: no line from the start reaches them"));
    }
    if let Some(cut) = &written.cut {
        note(format!(
            "the tree is full at {MAX_MOVES} moves, so its {} are cut: {} of games come to a cut, and {} in no other line",
            counted(cut.lines, "unlikeliest line", "unlikeliest lines"),
            percent(cut.chance),
            counted(cut.positions, "position is", "positions are"),
        ));
    }
}

pub(super) fn note_resumed(searches: u64) {
    if searches > 0 {
        note(format!("{} taken over from an interrupted run", counted(searches, "search", "searches")));
    }
}

pub(super) fn note_guesses(guesses: u64) {
    if guesses > 0 {
        note("some openings' names are guesses: their positions came without moves, and the book lacks them");
    }
}

/// A progress bar, which is drawn only on a terminal.
#[derive(Default)]
pub(super) struct Progress {
    bar: Option<ProgressBar>,
    warnings: usize,
}

impl Progress {
    fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            log::debug!("{} took {:.2?}", bar.message(), bar.elapsed());
            bar.finish_and_clear();
        }
    }
}

impl Report for Progress {
    fn stage(&mut self, name: &'static str, total: u64) {
        self.clear();
        log::info!("{name}");
        let template = if total == 0 { "{msg} {spinner} {elapsed}" } else { "{msg} {wide_bar} {percent}%, {eta} left" };
        let bar = ProgressBar::new(total)
            .with_message(name)
            .with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
        bar.tick();
        self.bar = Some(bar);
    }

    fn progress(&mut self, done: u64) {
        if let Some(bar) = &self.bar {
            bar.set_position(done);
        }
    }

    fn warn(&mut self, message: &str) {
        self.warnings += 1;
        match &self.bar {
            _ if self.warnings > MAX_WARNINGS => {}
            Some(bar) => bar.suspend(|| warn(message)),
            None => warn(message),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
        if self.warnings > MAX_WARNINGS {
            warn(format!("{} more warnings are not shown", self.warnings - MAX_WARNINGS));
        }
    }
}
