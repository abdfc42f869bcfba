//! Tells which candidates lie in a window, with as few full searches as it can.

use super::Window;
use crate::chess::Line;
use crate::engine::{Analysts, Question, Verdict};
use crate::error::Result;
use crate::format::suite::Opening;

/// A screening search has this fraction of the nodes.
pub(super) const SCREENING: u64 = 12;
/// With fewer nodes for each move that it scores, a search tells nothing.
const MIN_NODES: u64 = 2000;
/// How far two evaluations of one position may differ.
pub(super) const DRIFT: i32 = 30;

#[derive(Debug)]
pub(super) struct Candidate {
    pub(super) line: Line,
    /// A search as good as the screening has put it in the window already.
    pub(super) is_vouched: bool,
}

#[derive(Debug)]
pub(super) enum Finding {
    Fits(Opening),
    /// The screening put it just outside. It is worth a full search if nothing better turns up.
    Near(Line),
    Outside,
}

pub(crate) struct Examiner {
    pub(crate) analysts: Analysts,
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
    pub(super) fn examine(&mut self, candidates: Vec<Candidate>) -> Result<Vec<Finding>> {
        let distances = self.screen(&candidates)?;
        let promising = candidates.iter().zip(&distances).filter(|(_, distance)| **distance == 0);
        let mut scores = Vec::new().into_iter();
        if self.window.is_some() || self.wants_scores {
            let positions = promising.map(|(candidate, _)| candidate.line.position());
            scores = self.analysts.evaluate(positions, self.nodes)?.into_iter();
        }
        let finding = |(Candidate { line, .. }, distance): (Candidate, i32)| match distance {
            0 => {
                let score = scores.next().flatten();
                let fits = self.window.is_none_or(|window| window.holds(score));
                if fits { Finding::Fits(Opening { line, score }) } else { Finding::Outside }
            }
            ..=DRIFT => Finding::Near(line),
            _ => Finding::Outside,
        };
        Ok(candidates.into_iter().zip(distances).map(finding).collect())
    }

    /// How far outside the window a short search puts each.
    fn screen(&mut self, candidates: &[Candidate]) -> Result<Vec<i32>> {
        let Some(window) = self.window else { return Ok(vec![0; candidates.len()]) };
        let unknown = candidates.iter().filter(|candidate| !candidate.is_vouched);
        let nodes = self.short_search(SCREENING, 1);
        let mut scores = self.analysts.evaluate(unknown.map(|candidate| candidate.line.position()), nodes)?.into_iter();
        let distance = |candidate: &Candidate| {
            if candidate.is_vouched { 0 } else { scores.next().flatten().map_or(0, |score| window.distance(score)) }
        };
        Ok(candidates.iter().map(distance).collect())
    }

    /// The engine's best few moves at the end of each line.
    pub(super) fn alternatives(&mut self, lines: &[Line], count: usize, nodes: u64) -> Result<Vec<Vec<Verdict>>> {
        let ask = |line: &Line| Question { position: line.position().clone(), nodes, lines: count, except: Vec::new() };
        self.analysts.verdicts(&lines.iter().map(ask).collect::<Vec<_>>())
    }
}
