//! Results go to standard output; messages and progress to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};

use crate::chess::printable;
use crate::error::{Error, Result};
use crate::report::Report;

/// A file of junk has a fault on every line.
const MAX_WARNINGS: u64 = 1000;

pub(super) fn failed(cause: io::Error) -> Error {
    Error::write(Path::new("standard output"))(cause)
}

pub(super) fn write(bytes: &[u8]) -> Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(bytes).and_then(|()| output.flush()).map_err(failed)
}

pub(super) fn print(lines: impl IntoIterator<Item = impl Display>) -> Result<()> {
    write(lines.into_iter().map(|line| format!("{line}\n")).collect::<String>().as_bytes())
}

/// A message that cannot be shown is no reason to fail.
pub(super) fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

pub(super) fn warn(message: impl Display) {
    note(format!("warning: {message}"));
}

/// A progress bar, which is drawn only on a terminal.
#[derive(Default)]
pub(super) struct Progress {
    bar: Option<ProgressBar>,
    warnings: u64,
}

impl Report for Progress {
    fn stage(&mut self, name: &'static str, total: u64) {
        self.bar.take().iter().for_each(ProgressBar::finish_and_clear);
        let template = if total == 0 { "{msg} {spinner} {elapsed}" } else { "{msg} {wide_bar} {percent}%, {eta} left" };
        let bar = ProgressBar::new(total)
            .with_message(name)
            .with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
        bar.tick();
        self.bar = Some(bar);
    }

    fn progress(&mut self, done: u64) {
        self.bar.iter().for_each(|bar| bar.set_position(done));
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
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        if self.warnings > MAX_WARNINGS {
            warn(format!("{} more warnings are not shown", self.warnings - MAX_WARNINGS));
        }
    }
}
