//! A suite drawn from another, without its duplicates and finished games.

use std::cell::Cell;
use std::path::Path;

use shakmaty::CastlingMode;

use super::examiner::{Examiner, Finding, SuiteCandidate};
use super::sample::{Sample, ticket};
use super::{MAX_COUNT, Window};
use crate::chess::{KeySet, allowed, is_chess960};
use crate::error::{Error, Result};
use crate::format::suite::{SuiteEntry, SuiteOpening, each_entry};
use crate::jobs::limits::check_suite;
use crate::jobs::naming::Namer;
use crate::play::{Book, Steering};
use crate::report::{Report, total_size};

const BATCH: usize = 48;
/// For an engine to choose from, a pass over the file takes this many for each that is wanted.
const CANDIDATES: usize = 20;
const MIN_CANDIDATES: usize = 2000;

pub(crate) struct Redraw<'a> {
    pub(crate) path: &'a Path,
    /// Without one, all that pass, in the file's order.
    pub(crate) count: Option<usize>,
    /// Cuts longer lines to this.
    pub(crate) plies: Option<usize>,
    pub(crate) seed: u64,
    pub(crate) window: Option<Window>,
    pub(crate) wants_scores: bool,
    pub(crate) steering: Option<&'a Steering>,
    pub(crate) castling: CastlingMode,
}

#[derive(Debug, Default)]
pub(crate) struct Redrawn {
    pub(crate) entries: u64,
    /// Unreadable, or with no game left to play.
    pub(crate) faulty: u64,
    /// Counted only where the whole suite is taken.
    pub(crate) duplicates: u64,
    /// Neither the suite nor the book has an evaluation of them.
    pub(crate) unvalued: u64,
    /// Whose opening was judged by likeness.
    pub(crate) guesses: u64,
}

struct Job<'a> {
    request: &'a Redraw<'a>,
    book: &'a Book,
    namer: Namer<'a>,
    examiner: Option<Examiner>,
    keep: &'a mut dyn FnMut(SuiteOpening) -> Result<()>,
    /// How many more are to be kept.
    room: usize,
    done: Redrawn,
}

pub(crate) fn redraw(
    request: &Redraw,
    book: &Book,
    examiner: Option<Examiner>,
    report: &mut dyn Report,
    keep: &mut dyn FnMut(SuiteOpening) -> Result<()>,
) -> Result<Redrawn> {
    let room = request.count.unwrap_or(usize::MAX);
    let mut job =
        Job { request, book, namer: Namer::new(&book.library), examiner, keep, room, done: Redrawn::default() };
    match request.count {
        Some(count) => job.draw(count, report)?,
        None => job.take_all(report)?,
    }
    Ok(Redrawn { guesses: job.namer.guesses, ..job.done })
}

impl Job<'_> {
    fn take_all(&mut self, report: &mut dyn Report) -> Result<()> {
        let mut seen = KeySet::default();
        let mut batch = Vec::new();
        self.each_opening(report, |job, mut opening| {
            if !seen.insert(opening.line.key()) {
                job.done.duplicates += 1;
            } else if job.admits(&mut opening)? {
                batch.push(opening);
            }
            if batch.len() == BATCH { job.deliver(std::mem::take(&mut batch)) } else { Ok(()) }
        })?;
        self.deliver(batch)
    }

    /// An engine may turn down so many that the file has to be read again.
    fn draw(&mut self, count: usize, report: &mut dyn Report) -> Result<()> {
        let is_choosy = self.examiner.is_some() && self.request.window.is_some();
        let size = if is_choosy { (CANDIDATES * count).clamp(MIN_CANDIDATES, MAX_COUNT) } else { count };
        let mut cut_off = None;
        loop {
            let mut sample = Sample::new(size);
            let mut quiet = Vec::new();
            self.each_opening(if cut_off.is_none() { &mut *report } else { &mut quiet }, |job, mut opening| {
                let ticket = ticket(opening.line.key(), job.request.seed);
                if cut_off < Some(ticket) && sample.wants(ticket) && job.admits(&mut opening)? {
                    sample.keep(ticket, opening);
                }
                Ok(())
            })?;
            cut_off = sample.cut_off();
            report.stage("finding positions", count as u64);
            let mut openings = sample.into_items().into_iter();
            while self.room > 0 && openings.len() > 0 {
                self.deliver(openings.by_ref().take(BATCH.min(2 * self.room)).collect())?;
                report.progress((count - self.room) as u64);
            }
            if self.room == 0 || cut_off.is_none() || !self.request.path.is_file() {
                return Ok(());
            }
        }
    }

    fn each_opening(
        &mut self,
        report: &mut dyn Report,
        mut visit: impl FnMut(&mut Self, SuiteOpening) -> Result<()>,
    ) -> Result<()> {
        let path = self.request.path;
        let consumed = Cell::new(0);
        self.done = Redrawn::default();
        report.stage("reading the suite", total_size(&[path.to_owned()]));
        each_entry(path, &consumed, |entry| {
            self.done.entries += 1;
            check_suite(path, self.done.entries)?;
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
        let mut opening = entry.read(self.request.castling).map_err(Error::Unmet)?;
        if is_chess960(opening.line.position()) {
            let advice = |cause| Error::Data(entry.message(&format!("{cause}; add --variant chess960")));
            allowed(opening.line.start(), self.request.castling).map_err(advice)?;
        }
        if let Some(plies) = self.request.plies.filter(|&plies| plies < opening.line.len()) {
            opening = SuiteOpening { line: opening.line.prefix(plies), score: None };
        }
        if opening.line.is_over() { Err(Error::Unmet(entry.message("the game is over"))) } else { Ok(opening) }
    }

    /// What can be judged without an engine. It also gives the opening the book's value, where it has none.
    fn admits(&mut self, opening: &mut SuiteOpening) -> Result<bool> {
        if self.request.window.is_some() || self.request.wants_scores {
            opening.score = opening.score.or_else(|| super::value(self.book, &opening.line));
            if self.examiner.is_none() && opening.score.is_none() {
                self.done.unvalued += 1;
            }
        }
        if self.examiner.is_none() && self.request.window.is_some_and(|window| !window.holds(opening.score)) {
            return Ok(false);
        }
        let Some(steering) = self.request.steering else { return Ok(true) };
        Ok(self.namer.keys(&opening.line)?.is_some_and(|keys| steering.admits(&keys)))
    }

    fn deliver(&mut self, mut openings: Vec<SuiteOpening>) -> Result<()> {
        if let Some(examiner) = &mut self.examiner {
            let is_expected =
                |opening: &SuiteOpening| examiner.window.is_some_and(|window| window.holds(opening.score));
            let candidates = openings
                .into_iter()
                .map(|opening| SuiteCandidate { is_expected: is_expected(&opening), line: opening.line });
            let mut findings = examiner.examine(candidates.collect())?;
            // A filter must not lose what fits, so the near misses get their full search too.
            let near = findings.iter().filter_map(|finding| match finding {
                Finding::Near(line) if self.request.count.is_none() => {
                    Some(SuiteCandidate { line: line.clone(), is_expected: true })
                }
                _ => None,
            });
            let mut second = examiner.examine(near.collect())?.into_iter();
            for finding in findings.iter_mut().filter(|finding| matches!(finding, Finding::Near(_))) {
                *finding = second.next().unwrap_or(Finding::Outside);
            }
            let fitting = findings
                .into_iter()
                .filter_map(|finding| if let Finding::Fits(opening) = finding { Some(opening) } else { None });
            openings = fitting.collect();
        }
        for opening in openings.into_iter().take(self.room) {
            (self.keep)(opening)?;
            self.room -= 1;
        }
        Ok(())
    }
}
