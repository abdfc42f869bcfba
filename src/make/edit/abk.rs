//! Changes a move in every move order of an Arena book, and leaves all other bytes as they are.

use shakmaty::Position;

use super::{EditOptions, MoveChange};
use crate::book::BookBytes;
use crate::chess::{Key, Results};
use crate::error::{Error, Result};
use crate::formats::{AbkMove, AbkTree, Chain, DEFAULT_PRIORITY, MAX_PRIORITY};
use crate::report::Report;

pub(super) fn edit(book: BookBytes, options: &EditOptions, report: &mut dyn Report) -> Result<()> {
    let mut tree = AbkTree::read(&book)?;
    let key = Key::of(options.position);
    let mut ways = Vec::new();
    tree.each_chain(|chain| {
        if chain.key == key {
            ways.push(chain.clone());
        }
        Ok(())
    })?;
    if ways.is_empty() {
        return Err(Error::Unmet(
            "an ABK book is a tree, and no line of it comes here; set the moves on the way first".into(),
        ));
    }
    if !options.shares.is_empty() && !tree.rules().uses_games_alone() {
        return Err(Error::Usage(format!(
            "this book plays by priorities, which cannot hold a share; set one from 0 to {MAX_PRIORITY}"
        )));
    }
    for change in &options.changes_to(games(&tree, &ways), i32::MAX as u64)? {
        let known: Vec<(usize, AbkMove)> =
            ways.iter().flat_map(|way| &way.moves).copied().filter(|(_, known)| known.mv == change.mv).collect();
        match change.weight {
            None if known.is_empty() => return Err(options.not_there(change.mv)),
            None => {
                for (number, _) in known {
                    tree.delete(number);
                }
            }
            Some(weight) => set(&mut tree, &ways, change, weight, options),
        }
    }
    if !tree.rules().uses_games_alone() {
        let is_high =
            options.changes.iter().any(|change| change.weight.is_some_and(|weight| weight > MAX_PRIORITY.into()));
        if is_high {
            report.warn(&format!(
                "in this book a weight is a priority, from 0 to {MAX_PRIORITY}, so {MAX_PRIORITY} was set"
            ));
        }
    }
    drop(book);
    options.output.replace(tree.bytes())
}

/// The moves that are played, each with its games in all the move orders.
fn games(tree: &AbkTree, ways: &[Chain]) -> Vec<MoveChange> {
    let mut moves: Vec<MoveChange> = Vec::new();
    for (_, known) in ways.iter().flat_map(|way| &way.moves).filter(|(_, known)| known.priority > 0) {
        let games = known.results.games();
        match moves.iter_mut().find(|counted| counted.mv == known.mv).and_then(|counted| counted.weight.as_mut()) {
            Some(total) if tree.repeats_counts() => *total = games.max(*total),
            Some(total) => *total += games,
            None => moves.push(MoveChange { mv: known.mv, weight: Some(games) }),
        }
    }
    moves
}

/// Sets whatever the book draws by: its games, or else the priority.
fn set(tree: &mut AbkTree, ways: &[Chain], change: &MoveChange, weight: u64, options: &EditOptions) {
    let rules = tree.rules();
    for (ordinal, way) in (0..).zip(ways) {
        let known = way.moves.iter().find(|(_, known)| known.mv == change.mv);
        // A new move gets just the games that let it pass the book's minimums.
        let new =
            Results { wins: rules.min_wins, draws: rules.min_games.max(1).saturating_sub(rules.min_wins), losses: 0 };
        let mut record = known.map_or(AbkMove { mv: change.mv, priority: 0, results: new }, |&(_, known)| known);
        if weight > 0 && rules.uses_games_alone() {
            let parts = if tree.repeats_counts() { 1 } else { ways.len() as u64 };
            // The parts add up to exactly the weight.
            record.results = record.results.scaled_to(weight.saturating_add(ordinal % parts) / parts);
            record.priority = if record.priority == 0 { DEFAULT_PRIORITY } else { record.priority };
        } else {
            record.priority = weight.min(MAX_PRIORITY.into()) as u8;
        }
        match known {
            Some(&(number, _)) => tree.set(number, options.position.turn(), &record),
            None => _ = tree.add(way.parent, way.ply, options.position.turn(), &record),
        }
    }
}
