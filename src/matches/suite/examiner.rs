//! Tells which candidates lie in a window, and stops each search as soon as it strays from there.

use shakmaty::Position;

use super::SuiteOptions;
use super::collector::SuiteCandidate;
use super::{Searches, Window};
use crate::chess::Line;
use crate::engine::{Bounds, ScoredMove, SearchRequest};
use crate::error::Result;

/// Screening starts at this fraction of a search's nodes, and lets its score stray so far from the window.
const SCREENING: u64 = 32;
const SLACK: i32 = 15;
/// With fewer nodes for each move that it scores, a search tells nothing.
const MIN_NODES: u64 = 2000;
/// How far two evaluations of one position may differ.
pub(super) const DRIFT: i32 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WindowFit {
    Inside,
    /// The screening stopped its search just outside the window.
    Near,
    Outside,
}

pub(crate) struct Examiner {
    searches: Searches,
    nodes: u64,
    window: Option<Window>,
    /// Even without a window, each position is to be evaluated.
    wants_scores: bool,
    /// Near misses get their full search at once, since a filter must not lose what fits.
    is_filter: bool,
}

impl Examiner {
    /// `window` may be there where the options have none.
    pub(crate) fn new(searches: Searches, nodes: u64, window: Option<Window>, options: &SuiteOptions) -> Examiner {
        Examiner { searches, nodes, window, wants_scores: options.wants_scores, is_filter: options.count.is_none() }
    }

    pub(super) fn into_searches(self) -> Searches {
        self.searches
    }

    /// A fraction of the full search, for one that scores so many moves.
    pub(super) fn short_search(&self, fraction: u64, moves: usize) -> u64 {
        (self.nodes / fraction).max(MIN_NODES * moves as u64).min(self.nodes)
    }

    /// Gives each candidate its score, and tells how it fits. Only a full search lets one in.
    pub(super) fn examine(&mut self, candidates: &mut [SuiteCandidate]) -> Result<Vec<WindowFit>> {
        if self.window.is_some() || self.wants_scores {
            self.evaluate(candidates.iter_mut().collect())?;
        }
        if self.is_filter {
            let mut near = Vec::from_iter(candidates.iter_mut().filter(|known| self.fit(known) == WindowFit::Near));
            for candidate in &mut near {
                candidate.is_expected = true;
            }
            self.evaluate(near)?;
        }
        Ok(candidates.iter().map(|candidate| self.fit(candidate)).collect())
    }

    fn evaluate(&mut self, candidates: Vec<&mut SuiteCandidate>) -> Result<()> {
        let requests = Vec::from_iter(candidates.iter().map(|candidate| self.request(candidate)));
        for (candidate, scored_moves) in candidates.into_iter().zip(self.searches.scored_moves(&requests)?) {
            let mover = candidate.opening.line.position().turn();
            candidate.opening.score = scored_moves.first().map(|best| best.score.seen_by(mover));
        }
        Ok(())
    }

    fn request(&self, candidate: &SuiteCandidate) -> SearchRequest {
        let bounds = self
            .window
            .filter(|_| !candidate.is_expected)
            .map(|window| Bounds { scores: window.widened(SLACK), from_nodes: self.short_search(SCREENING, 1) });
        SearchRequest { bounds, ..SearchRequest::new(candidate.opening.line.position(), self.nodes) }
    }

    fn fit(&self, candidate: &SuiteCandidate) -> WindowFit {
        let score = candidate.opening.score;
        let Some(window) = self.window.filter(|window| !window.holds(score)) else { return WindowFit::Inside };
        let is_near = score.is_some_and(|score| (SLACK + 1..=SLACK + DRIFT).contains(&window.distance(score)));
        if is_near && !candidate.is_expected { WindowFit::Near } else { WindowFit::Outside }
    }

    /// The engine's best few moves at the end of each line.
    pub(super) fn alternatives(&mut self, lines: &[Line], count: usize, nodes: u64) -> Result<Vec<Vec<ScoredMove>>> {
        let mut requests = Vec::new();
        for line in lines {
            requests.push(SearchRequest { lines: count, ..SearchRequest::new(line.position(), nodes) });
        }
        self.searches.scored_moves(&requests)
    }
}
