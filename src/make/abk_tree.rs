//! Unfolds a book's graph into the tree of an Arena book, likeliest lines first.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::path::Path;

use shakmaty::Move;

use crate::book::bridges::{Continuations, walk_with_bridges};
use crate::book::{Draft, Graph, legal, roots};
use crate::chess::{Key, Line, Results};
use crate::error::{Error, Result};
use crate::formats::{AbkMove, AbkTree, DEFAULT_PRIORITY};
use crate::play::{Candidate, Ranking};

/// Every move order is written out, so a tree can be vastly larger than its graph. This is 14 MB.
pub(crate) const MAX_MOVES: usize = 500_000;
/// The book never plays such a move, but an opponent may, and the answer is worth having.
const SHARE_OF_UNPLAYED: f64 = 0.001;
/// Weights that stand in for games are scaled down to this.
const MAX_GAMES: u64 = 1_000_000;

pub(super) const ONE_START: &str = "a tree has only the standard start, so a book with Chess960 needs a .tbk or .bin";

/// What did not fit.
#[derive(Debug, Default)]
pub(crate) struct Cut {
    pub(crate) lines: usize,
    /// Those that are in no line of the tree.
    pub(crate) positions: usize,
    /// The chance that play by the book comes to a line's cut end.
    pub(crate) chance: f64,
}

pub(super) struct Unfolded {
    pub(super) tree: AbkTree,
    pub(super) cut: Option<Cut>,
    /// Somewhere the games are not the real ones, so as to give the book's shares.
    pub(super) has_scaled_games: bool,
    pub(super) unreached: usize,
}

/// One way to a position, which is written and has not yet been given its replies.
#[derive(Clone, Copy)]
struct End {
    /// In the list of all ends, for the way back.
    number: usize,
    index: usize,
    record: Option<usize>,
    ply: usize,
    chance: f64,
}

impl Ord for End {
    fn cmp(&self, other: &End) -> Ordering {
        self.chance.total_cmp(&other.chance).then(other.number.cmp(&self.number))
    }
}

impl PartialOrd for End {
    fn partial_cmp(&self, other: &End) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for End {
    fn eq(&self, other: &End) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for End {}

/// An end's position, and the end before it.
struct Way {
    index: usize,
    before: Option<usize>,
}

pub(super) fn unfold(draft: &Draft, wanted: Vec<Key>, path: &Path, max_moves: usize) -> Result<Unfolded> {
    if roots(draft)?.len() > 1 {
        return Err(Error::data(path, ONE_START));
    }
    let mut has_scaled_games = false;
    let mut moves: Vec<Vec<AbkMove>> = Vec::new();
    let graph = walk_with_bridges(vec![Line::default()], wanted, |_, here| {
        let node = legal(draft.record(here.key).cloned().unwrap_or_default(), &here.position);
        let candidates = Ranking::default().rank(&node, |_| None);
        let are_real = has_real_games(&candidates);
        has_scaled_games |= !are_real && candidates.iter().any(|candidate| candidate.edge.games() > 0);
        moves.push(candidates.iter().map(|candidate| move_record(candidate, &candidates, are_real)).collect());
        Ok(Continuations::open(candidates.iter().map(|candidate| candidate.edge.mv).collect()))
    })?;

    let mut tree = AbkTree::new(path);
    let mut ways = vec![Way { index: 0, before: None }];
    let mut ends = BinaryHeap::from([End { number: 0, index: 0, record: None, ply: 0, chance: 1.0 }]);
    let mut is_written = vec![false; graph.len()];
    while let Some(&end) = ends.peek().filter(|end| tree.len() + graph.steps_from(end.index).len() <= max_moves) {
        ends.pop();
        is_written[end.index] = true;
        let position = graph.reached(end.index).position;
        let total: u64 = moves[end.index].iter().map(|known| known.results.games()).sum();
        for step in graph.steps_from(end.index) {
            let known = moves[end.index].iter().find(|known| known.mv == step.mv).copied().unwrap_or(unplayed(step.mv));
            let record = Some(tree.add(end.record, end.ply, &position, &known));
            let mut way = std::iter::successors(ways.get(end.number), |way| ways.get(way.before?));
            if graph.steps_from(step.to).is_empty() || way.any(|way| way.index == step.to) {
                continue;
            }
            let share = match known.results.games() {
                _ if total == 0 => 1.0 / graph.steps_from(end.index).len() as f64,
                0 => SHARE_OF_UNPLAYED,
                games => games as f64 / total as f64,
            };
            ends.push(End { number: ways.len(), index: step.to, record, ply: end.ply + 1, chance: end.chance * share });
            ways.push(Way { index: step.to, before: Some(end.number) });
        }
    }
    let cut = (!ends.is_empty()).then(|| cut(&graph, &ends, &is_written));
    Ok(Unfolded { tree, cut, has_scaled_games, unreached: graph.unreached })
}

fn cut(graph: &Graph, ends: &BinaryHeap<End>, is_written: &[bool]) -> Cut {
    let missing = (0..graph.len()).filter(|&index| !is_written[index] && !graph.steps_from(index).is_empty());
    Cut {
        lines: ends.len(),
        positions: missing.count(),
        chance: ends.iter().map(|end| end.chance).sum::<f64>().min(1.0),
    }
}

/// Arena draws by games. Where the book's shares are not those of its games, its weights take their place.
fn has_real_games(candidates: &[Candidate]) -> bool {
    candidates.iter().all(|known| known.is_playable() && known.weight == known.edge.games())
}

fn unplayed(mv: Move) -> AbkMove {
    AbkMove { mv, priority: 0, results: Results::default() }
}

fn move_record(candidate: &Candidate, all: &[Candidate], has_real_games: bool) -> AbkMove {
    if !candidate.is_playable() {
        return unplayed(candidate.edge.mv);
    }
    let heaviest = all.first().map_or(0, |first| first.weight).max(MAX_GAMES);
    let scaled = (u128::from(candidate.weight) * u128::from(MAX_GAMES) / u128::from(heaviest)).max(1) as u64;
    let results = candidate.edge.results.unwrap_or_default();
    let games = if has_real_games { candidate.weight } else { scaled };
    AbkMove { mv: candidate.edge.mv, priority: DEFAULT_PRIORITY, results: results.scaled_to(games) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::book::PackedMove;
    use crate::chess::Line;

    /// The lines of the tree, for a book in which each line has so many games.
    fn unfolded(lines: &[(&str, u32)], max_moves: usize) -> (Vec<usize>, Option<Cut>) {
        let mut draft = Draft::default();
        for &(moves, draws) in lines {
            let line = Line::read(moves).unwrap();
            for (key, mv) in line.keys().iter().zip(line.moves()) {
                *draft.record_mut(*key).edge_mut(PackedMove::of(*mv)).results.get_or_insert_default() +=
                    Results { draws, ..Results::default() };
            }
        }
        let Unfolded { tree, cut, .. } = unfold(&draft, Vec::new(), Path::new(""), max_moves).unwrap();
        let mut lengths = Vec::new();
        tree.each_chain(|chain| {
            lengths.extend(chain.moves.is_empty().then_some(chain.ply));
            Ok(())
        })
        .unwrap();
        lengths.reverse();
        (lengths, cut)
    }

    #[test]
    fn each_move_order_gets_the_replies_and_a_repetition_ends_its_line() {
        assert_eq!(unfolded(&[("d4 Nf6 c4 e6", 2), ("c4 Nf6 d4", 1)], 99).0, [4, 4]);
        assert_eq!(unfolded(&[("Nf3 Nf6 Ng1 Ng8", 1)], 99).0, [4]);
    }

    #[test]
    fn the_unlikeliest_lines_are_cut() {
        let (lengths, cut) = unfolded(&[("e4 e5 Nf3 Nc6", 3), ("a3 a6 h3", 1)], 5);
        let cut = cut.unwrap();
        assert_eq!((lengths, cut.lines, cut.positions, cut.chance), (vec![4, 1], 1, 2, 0.25));
    }
}
