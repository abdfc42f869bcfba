//! An opening's main branches, as the steered book plays them.

use shakmaty::Position;

use crate::book::Book;
use crate::chess::{Line, Results, Score};
use crate::play::{ProbeOptions, Steering};

/// A branch with more of the opening's games is divided, and one with fewer than the second figure is left out.
const MAX_SHARE: f64 = 0.2;
const MIN_SHARE: f64 = 0.02;
const MAX_BRANCHES: usize = 8;
/// Each is shown with so many plies of its main line.
const SEQUEL_PLIES: usize = 4;
const MAX_PLIES: usize = 40;

#[derive(Clone, Debug)]
pub(crate) struct MainBranch {
    pub(crate) line: Line,
    pub(crate) share: f64,
    /// Of the move that makes it a branch.
    pub(crate) games: u64,
    /// White's.
    pub(crate) results: Option<Results>,
    /// White's, at the end of the line, or else after that move.
    pub(crate) score: Option<Score>,
}

/// The most played first.
pub(crate) fn main_branches(book: &Book, steering: &Steering) -> Vec<MainBranch> {
    let mut branches = Vec::new();
    let mut level = vec![MainBranch { line: Line::default(), share: 1.0, games: 0, results: None, score: None }];
    while !level.is_empty() {
        let mut next: Vec<MainBranch> = Vec::new();
        for branch in level {
            let is_inside = steering.admits(branch.line.keys());
            let is_small = is_inside && branch.share <= MAX_SHARE;
            let parts = if is_small { Vec::new() } else { divided(book, steering, &branch) };
            // Steering also plays lines that the book lacks.
            if parts.is_empty() && is_inside && is_in_book(book, &branch.line) {
                branches.push(branch);
            }
            for part in parts {
                match next.iter_mut().find(|known| known.line.key() == part.line.key()) {
                    Some(known) => join(known, part),
                    None => next.push(part),
                }
            }
        }
        next.retain(|branch| branch.share >= MIN_SHARE);
        next.sort_by(|one, other| other.share.total_cmp(&one.share));
        level = next;
    }
    branches.sort_by(|one, other| other.share.total_cmp(&one.share));
    let mut shown = with_sequels(book, steering, branches);
    shown.sort_by(|one, other| other.share.total_cmp(&one.share));
    shown.truncate(MAX_BRANCHES);
    shown
}

/// Branches whose main lines meet are one.
fn with_sequels(book: &Book, steering: &Steering, branches: Vec<MainBranch>) -> Vec<MainBranch> {
    let mut shown: Vec<MainBranch> = Vec::new();
    for branch in branches {
        let line = book.main_line(&branch.line, Some(steering)).prefix(branch.line.len() + SEQUEL_PLIES);
        let sequel = &line.keys()[branch.line.len()..];
        match shown.iter_mut().find(|known| known.line.keys().iter().any(|key| sequel.contains(key))) {
            Some(known) => join(known, branch),
            None => {
                let worth = book.worth(line.key(), line.position());
                let score = worth.map(|worth| worth.score.seen_by(line.position().turn())).or(branch.score);
                shown.push(MainBranch { line, score, ..branch });
            }
        }
    }
    shown
}

fn is_in_book(book: &Book, line: &Line) -> bool {
    let before = line.prefix(line.len().saturating_sub(1));
    line.moves().last().is_none_or(|&mv| book.default_probe(&before).node.edge(mv).is_some())
}

/// Nothing where the games are thin.
fn divided(book: &Book, steering: &Steering, branch: &MainBranch) -> Vec<MainBranch> {
    let probe = book.probe(&branch.line, ProbeOptions { steering: Some(steering), ..ProbeOptions::default() });
    let position = branch.line.position();
    let is_whites = position.turn().is_white();
    let theory = probe.playable().iter().filter(|known| !probe.is_thin(known) && branch.line.len() < MAX_PLIES);
    let parts = theory.map(|candidate| MainBranch {
        line: branch.line.with(candidate.edge.mv),
        share: branch.share * probe.share(candidate),
        games: candidate.edge.games(),
        results: candidate.edge.results.map(|results| if is_whites { results } else { results.reversed() }),
        score: book
            .value(branch.line.key(), position, candidate.edge.mv)
            .map(|value| value.score.seen_by(position.turn())),
    });
    parts.collect()
}

/// Another move order to the same position.
fn join(branch: &mut MainBranch, other: MainBranch) {
    branch.share += other.share;
    branch.games += other.games;
    if let Some((results, others)) = branch.results.as_mut().zip(other.results) {
        *results += others;
    }
}
