//! A look at anyone's suite, in eight bytes of memory a position.

use std::cell::Cell;
use std::path::Path;

use shakmaty::CastlingMode;

use super::check_size;
use super::sample::{Sample, ticket};
use crate::book::Library;
use crate::chess::{Line, is_chess960};
use crate::error::Result;
use crate::formats::suite::{SuiteFormat, each_entry};
use crate::matches::naming::{Families, Namer};
use crate::report::{Report, total_size};

const MAX_FAULTS: usize = 100;
/// Enough to give each family's share to within a point or so.
const SAMPLE: usize = 5000;

#[derive(Debug, Default)]
pub(crate) struct CheckedSuite {
    pub(crate) form: SuiteFormat,
    pub(crate) entries: u64,
    pub(crate) illegal: u64,
    pub(crate) finished: u64,
    /// Entries whose position an earlier one has, by whatever moves.
    pub(crate) duplicates: usize,
    pub(crate) chess960: u64,
    /// The first [`MAX_FAULTS`] illegal or finished entries.
    pub(crate) faults: Vec<String>,
    /// Distinct positions in which there is a game to play, in random order.
    pub(crate) sample: Vec<Line>,
    /// Of the sample.
    pub(crate) families: Families,
    pub(crate) guesses: u64,
}

pub(crate) fn check(
    path: &Path,
    library: &Library,
    least_sample: usize,
    report: &mut dyn Report,
) -> Result<CheckedSuite> {
    let mut checked = CheckedSuite::default();
    let mut keys = Vec::new();
    let mut sample = Sample::new(SAMPLE.max(least_sample));
    let consumed = Cell::new(0);
    report.stage("reading the suite", total_size(&[path.to_owned()]));
    each_entry(path, &consumed, |entry| {
        checked.form = entry.form();
        checked.entries += 1;
        check_size(path, checked.entries)?;
        report.progress(consumed.get());
        let line = match entry.read(CastlingMode::from_chess960(checked.chess960 > 0)) {
            Ok(opening) => opening.line,
            Err(fault) => {
                checked.illegal += 1;
                checked.note(fault.to_string());
                return Ok(());
            }
        };
        keys.push(line.key());
        if is_chess960(line.position()) {
            checked.chess960 += 1;
        }
        let ticket = ticket(line.key(), 0);
        if line.is_over() {
            checked.finished += 1;
            checked.note(entry.message("the game is over"));
        } else if sample.wants(ticket) {
            sample.keep(ticket, line);
        }
        Ok(())
    })?;
    keys.sort_unstable();
    checked.duplicates = keys.windows(2).filter(|pair| pair[0] == pair[1]).count();

    report.stage("naming openings", 0);
    checked.sample = sample.into_items();
    let mut namer = Namer::new(library);
    for line in &checked.sample {
        checked.families.add(namer.label(line)?.as_ref(), None);
    }
    checked.guesses = namer.guesses;
    Ok(checked)
}

impl CheckedSuite {
    fn note(&mut self, fault: String) {
        if self.faults.len() < MAX_FAULTS {
            self.faults.push(fault);
        }
    }
}
