//! Unfolds a book's graph into the tree of an Arena book, likeliest lines first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::path::Path;

use shakmaty::{Color, Move};

use super::tree::ranked_steps;
use crate::book::{MemoryBook, PackedMove, Step};
use crate::chess::Results;
use crate::formats::{AbkMove, AbkTree, DEFAULT_PRIORITY};
use crate::play::{By, Candidate, share_of, shares};

/// Every move order is written out, so a tree can be vastly larger than its graph. This is 14 MB.
pub(crate) const MAX_MOVES: usize = 500_000;
/// The book never plays such a move, but an opponent may, and the answer is worth having.
const SHARE_OF_UNPLAYED: f64 = 0.001;
/// Weights that stand in for games are scaled down to this.
const MAX_GAMES: u64 = 1_000_000;
/// Where positions are lost anyway, this part of the tree is for the commonest other move orders.
const ROOM_FOR_ORDERS: f64 = 0.1;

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
}

/// One way to a position, which is written and has not yet been given its replies.
#[derive(Clone, Copy)]
struct End {
    index: u32,
    ply: u32,
    /// The number of the end before it, and the tree's record of the move between them.
    before: Option<(u32, u32)>,
}

/// Each position is written by its likeliest way. Other move orders get the room that is left, the likeliest first.
pub(super) fn unfold(book: &MemoryBook, path: &Path, max_moves: usize) -> Unfolded {
    let graph = &book.graph;
    let mut spare =
        max_moves.checked_sub(graph.steps().count()).unwrap_or((ROOM_FOR_ORDERS * max_moves as f64) as usize);
    let mut unfolded = Unfolded { tree: AbkTree::new(path), cut: None, has_scaled_games: false };
    let mut ends = vec![End { index: graph.roots()[0] as u32, ply: 0, before: None }];
    // Chances with the ends' numbers. Positive floats are in the order of their bits.
    let mut waiting = BinaryHeap::from([(1f64.to_bits(), Reverse(0))]);
    let mut is_written = vec![false; graph.len()];
    while let Some((chance, Reverse(number))) = waiting.pop() {
        let chance = f64::from_bits(chance);
        let End { index, ply, before } = ends[number];
        let mut earlier = std::iter::successors(before, |&(number, _)| ends[number as usize].before);
        if is_written[index as usize] && earlier.any(|(number, _)| ends[number as usize].index == index) {
            continue;
        }
        let count = graph.steps_from(index as usize).count();
        let order_cost = if is_written[index as usize] { count } else { 0 };
        if order_cost > spare || unfolded.tree.len() + count > max_moves {
            let cut = unfolded.cut.get_or_insert_default();
            cut.lines += 1;
            cut.chance = (cut.chance + chance).min(1.0);
            continue;
        }
        spare -= order_cost;
        is_written[index as usize] = true;
        for (step, found, share) in moves(book, index as usize, &mut unfolded.has_scaled_games) {
            let mover = Color::from_white(ply.is_multiple_of(2));
            let record = unfolded.tree.add(before.map(|(_, record)| record as usize), ply as usize, mover, &found);
            if graph.has_steps(step.to) {
                waiting.push(((chance * share).to_bits(), Reverse(ends.len())));
                ends.push(End { index: step.to as u32, ply: ply + 1, before: Some((number as u32, record as u32)) });
            }
        }
    }
    if let Some(cut) = &mut unfolded.cut {
        cut.positions = (0..graph.len()).filter(|&index| !is_written[index] && graph.has_steps(index)).count();
    }
    unfolded
}

/// A position's steps, each as Arena has it and with its share.
fn moves(book: &MemoryBook, index: usize, has_scaled_games: &mut bool) -> Vec<(Step, AbkMove, f64)> {
    let steps = ranked_steps(book, index);
    let candidates = || steps.iter().filter_map(|(_, candidate)| candidate.as_ref());
    // Arena draws by games. Where the book's shares are not those of its games, its weights take their place.
    let has_real_games = candidates().all(|known| known.is_playable() && known.weight == known.edge.games());
    *has_scaled_games |= !has_real_games && candidates().any(|known| known.edge.games() > 0);
    let heaviest = candidates().next().map_or(0, |first| first.weight).max(MAX_GAMES);
    let played = shares(candidates(), By::Weight);
    let least_share = if played.clone().next().is_some() { SHARE_OF_UNPLAYED } else { 1.0 / steps.len() as f64 };
    let moves = steps.iter().map(|(step, candidate)| match candidate.as_ref().filter(|known| known.is_playable()) {
        Some(known) => {
            let found = played_move(step.mv, known, if has_real_games { MAX_GAMES } else { heaviest });
            (*step, found, share_of(played.clone(), known.edge.mv))
        }
        None => (*step, AbkMove { mv: step.mv, priority: 0, results: Results::default() }, least_share),
    });
    moves.collect()
}

fn played_move(mv: Move, candidate: &Candidate<PackedMove>, heaviest: u64) -> AbkMove {
    let games = (u128::from(candidate.weight) * u128::from(MAX_GAMES) / u128::from(heaviest)).max(1) as u64;
    AbkMove { mv, priority: DEFAULT_PRIORITY, results: candidate.edge.results.unwrap_or_default().scaled_to(games) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::book::Source;
    use crate::book::graph::tests::book_of;
    use crate::chess::Line;
    use crate::play::Ranking;

    /// The lines of the tree, for a book in which each line has so many games.
    fn unfolded(lines: &[(&str, u32)], max_moves: usize) -> (Vec<usize>, Option<Cut>) {
        let mut book = MemoryBook::default();
        let games = book_of(lines.iter().map(|&(moves, games)| (Line::read(moves).unwrap(), games)));
        for (key, record) in games.records().unwrap().flatten() {
            let ranked = Ranking::default().rank(&record, |_| None);
            book.add(key, &record, ranked.iter().map(|known| known.edge.mv)).unwrap();
        }
        book.graph.link_whole().unwrap();
        let Unfolded { tree, cut, .. } = unfold(&book, Path::new(""), max_moves);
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
    fn a_rare_position_stays_where_a_common_move_order_does_not_fit() {
        let (lengths, cut) = unfolded(&[("d4 Nf6 c4 e6 Nc3", 9), ("c4 Nf6 d4", 8), ("a3 a6", 1)], 10);
        assert_eq!((lengths, cut.unwrap().positions), (vec![5, 3, 2], 0));
    }

    #[test]
    fn the_unlikeliest_lines_are_cut() {
        let (lengths, cut) = unfolded(&[("e4 e5 Nf3 Nc6", 3), ("a3 a6 h3", 1)], 5);
        let cut = cut.unwrap();
        assert_eq!((lengths, cut.lines, cut.positions, cut.chance), (vec![4, 1], 1, 2, 0.25));
    }
}
