//! The one way into a suite. Each source of positions offers its candidates in batches, until the suite is full.

use super::examiner::WindowFit;
use super::{Examiner, Searches, SuiteOptions};
use crate::chess::Line;
use crate::error::Result;
use crate::formats::suite::SuiteOpening;

/// Searches in a row without a new position, after which the window counts as out of reach.
const PATIENCE: usize = 500;

#[derive(Debug)]
pub(super) struct SuiteCandidate {
    pub(super) opening: SuiteOpening,
    /// It is expected in the window, and so gets its full search at once.
    pub(super) is_expected: bool,
    /// See [`super::shard`]. Without one it may fill any place.
    pub(super) lane: Option<usize>,
}

impl SuiteCandidate {
    pub(super) fn new(line: Line, is_expected: bool) -> SuiteCandidate {
        SuiteCandidate { opening: SuiteOpening { line, score: None }, is_expected, lane: None }
    }
}

pub(crate) struct Collector<'a> {
    /// Without one, every candidate fits.
    examiner: Option<Examiner>,
    quotas: Vec<usize>,
    missing: usize,
    found: u64,
    /// The searches since the last position was found.
    unproductive: usize,
    keep: &'a mut dyn FnMut(SuiteOpening) -> Result<()>,
}

impl<'a> Collector<'a> {
    pub(crate) fn new(
        options: &SuiteOptions,
        examiner: Option<Examiner>,
        keep: &'a mut dyn FnMut(SuiteOpening) -> Result<()>,
    ) -> Collector<'a> {
        let quotas = options.shard.quotas(options.count.unwrap_or(usize::MAX));
        Collector { examiner, missing: quotas.iter().sum(), quotas, found: 0, unproductive: 0, keep }
    }

    /// Keeps the candidates that fit. Returns the near misses, which deserve a full search if nothing better turns up.
    pub(super) fn offer(&mut self, mut batch: Vec<SuiteCandidate>) -> Result<Vec<SuiteCandidate>> {
        let fits = match &mut self.examiner {
            Some(examiner) => examiner.examine(&mut batch)?,
            None => vec![WindowFit::Inside; batch.len()],
        };
        self.unproductive += batch.len();
        let mut near_misses = Vec::new();
        for (candidate, fit) in batch.into_iter().zip(fits) {
            match fit {
                WindowFit::Inside if self.missing > 0 && candidate.lane.is_none_or(|lane| self.quotas[lane] > 0) => {
                    self.add(candidate)?
                }
                WindowFit::Near => near_misses.push(SuiteCandidate::new(candidate.opening.line, true)),
                WindowFit::Inside | WindowFit::Outside => {}
            }
        }
        Ok(near_misses)
    }

    pub(super) fn examiner(&mut self) -> Option<&mut Examiner> {
        self.examiner.as_mut()
    }

    /// How many positions each lane still needs.
    pub(super) fn quotas(&self) -> &[usize] {
        &self.quotas
    }

    pub(super) fn missing(&self) -> usize {
        self.missing
    }

    pub(super) fn found(&self) -> u64 {
        self.found
    }

    /// Whether positions are missing, and one has come within the last `PATIENCE + slack` searches.
    pub(super) fn is_hopeful(&self, slack: usize) -> bool {
        self.missing > 0 && self.unproductive < PATIENCE + slack
    }

    /// Counts searches that gave no candidate.
    pub(super) fn spend(&mut self, searches: usize) {
        self.unproductive += searches;
    }

    pub(crate) fn into_searches(self) -> Option<Searches> {
        self.examiner.map(Examiner::into_searches)
    }

    fn add(&mut self, candidate: SuiteCandidate) -> Result<()> {
        if let Some(lane) = candidate.lane {
            self.quotas[lane] -= 1;
        }
        self.missing -= 1;
        self.found += 1;
        self.unproductive = 0;
        (self.keep)(candidate.opening)
    }
}
