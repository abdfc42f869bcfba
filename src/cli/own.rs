//! `tabiya remove` and `tabiya rename`

use clap::Args;

use super::console;
use super::context::Context;
use crate::chess::Label;
use crate::error::{Error, Result};
use crate::names::Variation;
use crate::study::{OwnLines, RowChange, change, name_after};
use crate::text::{counted, printable};

/// Lines that are shown when a query takes too many.
const MAX_SHOWN: usize = 10;

/// Remove a line of your own
#[derive(Args)]
#[command(after_help = "Examples:\n  tabiya remove \"My Anti-Sicilian\"\n  tabiya remove \"My French\" --all")]
pub(super) struct Remove {
    /// Its name, its moves, or a query as for `list`
    #[arg(required = true)]
    query: Vec<String>,
    /// Remove every line of yours that matches
    #[arg(long)]
    all: bool,
}

/// Rename a line of your own
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya rename \"My Anti-Sicilian\" \"Sicilian, 2. Na3\"")]
pub(super) struct Rename {
    /// Its name, its moves, or a query as for `list`
    query: String,
    /// The new name, perhaps after an ECO code
    name: String,
    /// Rename every line of yours that matches; names that start with QUERY keep their ends
    #[arg(long)]
    all: bool,
}

impl Remove {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let own = OwnLines::load(context.folder.as_deref())?;
        let lines = own.matching(&self.query.join(" "), self.all)?;
        refuse_several(&lines, self.all)?;
        remove(context, &lines)
    }
}

/// Prints each line in full, so that it can be added again.
pub(super) fn remove(context: &Context, lines: &[&Variation]) -> Result<()> {
    let changes: Vec<RowChange> = lines.iter().map(|&line| RowChange { line, new_label: None }).collect();
    let count = change(context.folder.as_deref(), &changes)?;
    console::print(lines.iter().map(|line| line.summary()))?;
    console::note(format!("removed {}", counted(count, "line", "lines")));
    Ok(())
}

impl Rename {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        refuse_empty(&self.name)?;
        let own = OwnLines::load(context.folder.as_deref())?;
        let lines = own.matching(&self.query, self.all)?;
        refuse_several(&lines, self.all)?;
        let new_label = |line: &Variation| {
            let end = name_after(&line.label, &Label::read(&self.query)).filter(|_| self.all);
            Label::with_code(line.label.eco, &format!("{}{}", self.name.trim(), end.unwrap_or("")))
        };
        let changes: Vec<RowChange> =
            lines.iter().map(|&line| RowChange { line, new_label: Some(new_label(line)) }).collect();
        let count = change(context.folder.as_deref(), &changes)?;
        console::print(lines.iter().map(|line| format!("{} -> {}", line.label, new_label(line))))?;
        console::note(format!("renamed {}", counted(count, "line", "lines")));
        Ok(())
    }
}

pub(super) fn refuse_empty(name: &str) -> Result<()> {
    if printable(name).trim().is_empty() {
        return Err(Error::Usage("the name is empty; give one, or `-` for an unnamed line".into()));
    }
    Ok(())
}

pub(super) fn refuse_several(lines: &[&Variation], all: bool) -> Result<()> {
    if all || lines.len() < 2 {
        return Ok(());
    }
    for line in lines.iter().take(MAX_SHOWN) {
        console::note(line.summary());
    }
    Err(Error::Usage(format!("{} lines match, and nothing was changed; add --all to change them all", lines.len())))
}
