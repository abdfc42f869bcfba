//! Tells which candidates lie in a window, and stops each search as soon as it strays from there.

use super::Window;
use crate::chess::{Line, Score};
use crate::engine::{Bounds, EnginePool, ScoredMove, SearchRequest};
use crate::error::Result;
use crate::format::suite::SuiteOpening;

/// Screening starts at this fraction of a search's nodes, and lets its score stray so far from the window.
const SCREENING: u64 = 32;
const SLACK: i32 = 15;
/// With fewer nodes for each move that it scores, a search tells nothing.
const MIN_NODES: u64 = 2000;
/// How far two evaluations of one position may differ.
pub(super) const DRIFT: i32 = 30;

#[derive(Debug)]
pub(super) struct SuiteCandidate {
    pub(super) line: Line,
    /// It is expected in the window, and so is not screened.
    pub(super) is_expected: bool,
}

#[derive(Debug)]
pub(super) enum Finding {
    Fits(SuiteOpening),
    /// The screening stopped it just outside. It is worth a full search if nothing better turns up.
    Near(Line),
    Outside,
}

pub(crate) struct Examiner {
    pub(crate) engines: EnginePool,
    pub(crate) nodes: u64,
    pub(crate) window: Option<Window>,
    /// Even without a window, each position is to be evaluated.
    pub(crate) wants_scores: bool,
}

impl Examiner {
    /// A fraction of the full search, for one that scores so many moves.
    pub(super) fn short_search(&self, fraction: u64, moves: usize) -> u64 {
        (self.nodes / fraction).max(MIN_NODES * moves as u64).min(self.nodes)
    }

    /// One finding for each candidate. Only a full search lets one in.
    pub(super) fn examine(&mut self, candidates: Vec<SuiteCandidate>) -> Result<Vec<Finding>> {
        let mut scores = vec![None; candidates.len()];
        if self.window.is_some() || self.wants_scores {
            let requests: Vec<SearchRequest> = candidates.iter().map(|candidate| self.request(candidate)).collect();
            scores = self.engines.evaluate(&requests)?;
        }
        Ok(candidates.into_iter().zip(scores).map(|(candidate, score)| self.finding(candidate, score)).collect())
    }

    fn request(&self, candidate: &SuiteCandidate) -> SearchRequest {
        let screen =
            |window: Window| Bounds { scores: window.widened(SLACK), from_nodes: self.short_search(SCREENING, 1) };
        let bounds = self.window.filter(|_| !candidate.is_expected).map(screen);
        SearchRequest { bounds, ..SearchRequest::new(candidate.line.position(), self.nodes) }
    }

    fn finding(&self, SuiteCandidate { line, is_expected }: SuiteCandidate, score: Option<Score>) -> Finding {
        let Some(window) = self.window.filter(|window| !window.holds(score)) else {
            return Finding::Fits(SuiteOpening { line, score });
        };
        let is_near = score.is_some_and(|score| (SLACK + 1..=SLACK + DRIFT).contains(&window.distance(score)));
        if is_near && !is_expected { Finding::Near(line) } else { Finding::Outside }
    }

    /// The engine's best few moves at the end of each line.
    pub(super) fn alternatives(&mut self, lines: &[Line], count: usize, nodes: u64) -> Result<Vec<Vec<ScoredMove>>> {
        let ask = |line: &Line| SearchRequest { lines: count, ..SearchRequest::new(line.position(), nodes) };
        self.engines.scored_moves(&lines.iter().map(ask).collect::<Vec<_>>())
    }
}
