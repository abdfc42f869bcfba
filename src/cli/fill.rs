//! `tabiya gaps --fill`

use std::path::Path;
use std::sync::Arc;

use super::console::{self, Progress};
use super::context::{Context, steering};
use super::gaps::Gaps;
use super::repertoire::read_moves;
use crate::book::MemoryBook;
use crate::bundled::without_own_lines;
use crate::chess::side_name;
use crate::error::{Error, Result};
use crate::files::{self, FileKind};
use crate::formats::{Destination, pgn};
use crate::study::{Editor, FillOptions, Filled, Repertoire, fill};
use crate::text::counted;

impl Gaps {
    /// The user's file is copied as it is, and the new answers follow it in a chapter of their own.
    pub(super) fn fill(&self, context: &Context, one_in: u32, output: &Path) -> Result<()> {
        let color = self.owner.color(self.repertoire.as_slice())?;
        let is_output = |path: &Path| files::is_same_file(path, output);
        let destination = if self.repertoire.as_deref().is_some_and(is_output) {
            Destination::in_place(output)?
        } else {
            let inputs = [&self.book[..], self.repertoire.as_slice()].concat();
            Destination::claim(output, FileKind::Lines, &context.inputs(&inputs))?
        };
        let editor = self.repertoire.as_deref().map(open_pgn).transpose()?;
        let opponents = without_own_lines(&context.book(&self.book)?, self.opening.as_deref());
        let repertoire = match editor.as_ref().filter(|editor| editor.chapters().next().is_some()) {
            Some(editor) if editor.orientation() == Some(!color) => {
                let cause = format!(
                    "every chapter's Orientation is {}. For a new repertoire, leave this file out; if it is {}'s, turn its chapters",
                    side_name(!color),
                    side_name(color)
                );
                return Err(Error::data(editor.path(), cause));
            }
            Some(_) => self.owner.open(self.repertoire.as_slice(), opponents.library())?,
            None => Repertoire::new(Arc::new(MemoryBook::default()), color)?,
        };
        let masters = opponents.library_only();
        let opening = read_moves(&self.moves)?;
        let subject = self.opening.as_deref().map_or("Repertoire".into(), deunicode::deunicode);
        let filled = fill(
            &FillOptions {
                repertoire: &repertoire,
                opponents: &opponents,
                masters: &masters,
                steering: steering(&masters, self.opening.as_deref())?.as_ref(),
                opening: &opening,
                least_reach: 1.0 / f64::from(one_in),
                title: &format!("{subject} for {}, to 1 game in {one_in}", side_name(color)),
            },
            &mut Progress::default(),
        )?;
        if filled.known + filled.new == 0 {
            return Err(Error::Unmet("no position is that likely; raise --fill, or check --book and --moves".into()));
        }
        if let Some(editor) = editor.as_ref().filter(|_| destination.is_in_place()) {
            editor.check_unchanged()?;
        }
        let bytes = match editor.map(|editor| editor.with_games(&filled.pgn)) {
            // A checksum would let other commands replace the user's own lines.
            Some(with_own) if with_own != filled.pgn.as_bytes() => with_own,
            _ => pgn::with_checksum(&filled.pgn).into_bytes(),
        };
        destination.replace(&bytes)?;
        let lines = summary(&filled, output);
        if files::is_standard(output) {
            lines.iter().for_each(console::note);
            return Ok(());
        }
        console::print(lines)
    }
}

fn open_pgn(path: &Path) -> Result<Editor> {
    path.metadata().map_err(Error::read(path))?;
    if !Editor::can_open(path) {
        return Err(Error::data(
            path,
            "--fill adds to a plain PGN file; convert it with `tabiya export --book FILE -o OUT.pgn`",
        ));
    }
    let editor = Editor::open(path)?;
    editor.check_whole()?;
    Ok(editor)
}

fn summary(filled: &Filled, output: &Path) -> Vec<String> {
    let new = counted(filled.new, "new position", "new positions");
    let known = if filled.known > 0 { format!(", beside {} of yours", filled.known) } else { String::new() };
    let mut lines = vec![
        format!("{new} to learn{known}, written to {}.", output.display()),
        format!("With them you know {:.1} of your moves in an average game.", filled.mean_moves),
    ];
    if filled.unchecked > 0 {
        lines.push(format!(
            "The book has no value for {} of the answers, so a short search chose them.",
            filled.unchecked
        ));
    }
    lines
}
