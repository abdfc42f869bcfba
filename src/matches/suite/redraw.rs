//! A suite drawn from another, without its duplicates and finished games.

use std::cell::Cell;
use std::path::Path;

use super::collector::SuiteCandidate;
use super::drawn::value;
use super::sample::{Sample, ticket};
use super::{Collector, SuiteOptions, check_size};
use crate::book::Book;
use crate::chess::{KeySet, Line, allowed, is_chess960};
use crate::error::{Error, Result};
use crate::formats::suite::{SuiteEntry, SuiteOpening, each_entry};
use crate::matches::naming::Namer;
use crate::report::{Report, total_size};

const BATCH: usize = 48;
/// For an engine to choose from, a pass over the file takes this many for each that is wanted.
const CANDIDATES: usize = 20;
const MIN_CANDIDATES: usize = 2000;
const MAX_CANDIDATES: usize = 1_000_000;

#[derive(Debug, Default)]
pub(crate) struct Redrawn {
    pub(crate) entries: u64,
    /// Unreadable, or with no game left to play.
    pub(crate) faulty: u64,
    /// Counted only where the whole suite is taken.
    pub(crate) duplicates: u64,
    /// Outside a range of plies.
    pub(crate) other_lengths: u64,
    /// Neither the suite nor the book has an evaluation of them.
    pub(crate) unvalued: u64,
    /// Whose opening was judged by likeness.
    pub(crate) guesses: u64,
}

struct Redraw<'a> {
    path: &'a Path,
    options: &'a SuiteOptions<'a>,
    book: &'a Book,
    namer: Namer<'a>,
    has_engine: bool,
    done: Redrawn,
}

pub(crate) fn redraw(
    path: &Path,
    book: &Book,
    options: &SuiteOptions,
    collector: &mut Collector,
    report: &mut dyn Report,
) -> Result<Redrawn> {
    let namer = Namer::new(book.library());
    let mut job =
        Redraw { path, options, book, namer, has_engine: collector.examiner().is_some(), done: Redrawn::default() };
    match options.count {
        Some(count) => job.draw(count, collector, report)?,
        None => job.take_all(collector, report)?,
    }
    Ok(Redrawn { guesses: job.namer.guesses, ..job.done })
}

impl Redraw<'_> {
    fn take_all(&mut self, collector: &mut Collector, report: &mut dyn Report) -> Result<()> {
        let mut seen = KeySet::default();
        let mut batch = Vec::new();
        self.each_opening(report, |job, mut opening| {
            if !seen.insert(opening.line.key()) {
                job.done.duplicates += 1;
            } else if job.admits(&mut opening)? {
                batch.push(job.candidate(opening));
            }
            if batch.len() == BATCH { collector.offer(std::mem::take(&mut batch)).map(drop) } else { Ok(()) }
        })?;
        collector.offer(batch).map(drop)
    }

    /// An engine may turn down so many that the file has to be read again.
    fn draw(&mut self, count: usize, collector: &mut Collector, report: &mut dyn Report) -> Result<()> {
        let is_choosy = self.has_engine && self.options.window.is_some();
        let size = if is_choosy { (CANDIDATES * count).clamp(MIN_CANDIDATES, MAX_CANDIDATES) } else { count };
        let mut cut_off = None;
        loop {
            let mut sample = Sample::new(size);
            let mut quiet = Vec::new();
            self.each_opening(if cut_off.is_none() { &mut *report } else { &mut quiet }, |job, mut opening| {
                let ticket = ticket(opening.line.key(), job.options.seed);
                if cut_off < Some(ticket) && sample.wants(ticket) && job.admits(&mut opening)? {
                    sample.keep(ticket, opening);
                }
                Ok(())
            })?;
            cut_off = sample.cut_off();
            report.stage("finding positions", count as u64);
            let mut candidates = sample.into_items().into_iter().map(|opening| self.candidate(opening));
            while collector.missing() > 0 && candidates.len() > 0 {
                collector.offer(candidates.by_ref().take(BATCH.min(2 * collector.missing())).collect())?;
                report.progress(collector.found());
            }
            if collector.missing() == 0 || cut_off.is_none() || !self.path.is_file() {
                return Ok(());
            }
        }
    }

    fn candidate(&self, opening: SuiteOpening) -> SuiteCandidate {
        let is_expected = self.options.window.is_some_and(|window| window.holds(opening.score));
        SuiteCandidate { opening, is_expected, lane: None }
    }

    fn each_opening(
        &mut self,
        report: &mut dyn Report,
        mut visit: impl FnMut(&mut Self, SuiteOpening) -> Result<()>,
    ) -> Result<()> {
        let path = self.path;
        let consumed = Cell::new(0);
        self.done = Redrawn::default();
        report.stage("reading the suite", total_size(&[path.to_owned()]));
        each_entry(path, &consumed, |entry| {
            self.done.entries += 1;
            check_size(path, self.done.entries)?;
            report.progress(consumed.get());
            match self.read(&entry) {
                Ok(opening) => return visit(self, opening),
                Err(Error::Unmet(fault)) => report.warn(&fault),
                Err(error) => return Err(error),
            }
            self.done.faulty += 1;
            Ok(())
        })
    }

    /// A fault of this entry alone is [`Error::Unmet`].
    fn read(&self, entry: &SuiteEntry) -> Result<SuiteOpening> {
        let mut opening = entry.read(self.options.castling).map_err(|fault| Error::Unmet(fault.to_string()))?;
        if is_chess960(opening.line.position()) {
            allowed(opening.line.start(), self.options.castling)
                .map_err(|cause| Error::Data(entry.message(format!("{cause}; add --variant chess960"))))?;
        }
        if let Some(plies) = self.options.plies.map(|lengths| lengths.most).filter(|&plies| plies < opening.line.len())
        {
            opening = SuiteOpening { line: opening.line.prefix(plies), score: None };
        }
        if opening.line.is_over() { Err(Error::Unmet(entry.message("the game is over"))) } else { Ok(opening) }
    }

    /// What can be judged without an engine. It also gives the opening the book's value, where it has none.
    fn admits(&mut self, opening: &mut SuiteOpening) -> Result<bool> {
        // A single length only cuts.
        if let Some(range) = self.options.plies.filter(|lengths| lengths.least < lengths.most)
            && length(&opening.line).is_some_and(|plies| !(range.least..=range.most).contains(&plies))
        {
            self.done.other_lengths += 1;
            return Ok(false);
        }
        if self.options.window.is_some() || self.options.wants_scores {
            opening.score = opening.score.or_else(|| value(self.book, &opening.line));
            if !self.has_engine && opening.score.is_none() {
                self.done.unvalued += 1;
            }
        }
        if !self.has_engine && self.options.window.is_some_and(|window| !window.holds(opening.score)) {
            return Ok(false);
        }
        let Some(steering) = self.options.steering else { return Ok(true) };
        Ok(self.namer.keys(&opening.line)?.is_some_and(|keys| steering.admits(&keys)))
    }
}

/// An EPD row has no moves to count, so its move number tells. One without a number is read as at move 1.
fn length(line: &Line) -> Option<usize> {
    if line.len() > 0 {
        return Some(line.len());
    }
    usize::try_from(line.game_ply()).ok().filter(|&plies| plies > 1)
}
