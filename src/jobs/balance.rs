//! Works out each position's balance: the mean, by games, over the book's moves from it.

use std::collections::BTreeMap;

use crate::book::{Book, Candidate, Origin};
use crate::chess::{Key, KeyMap, Line, after};
use crate::format::statistics::Record;

/// Fills in the balance of every evaluated position from which the book goes on. `book` must hold
/// the same records, without balances.
pub(super) fn add_balances(book: &Book, records: &mut BTreeMap<Key, Record>) {
    enum Task {
        Enter(shakmaty::Chess),
        /// With each move's position, once those are done.
        Leave(Key, Vec<(Key, Candidate)>),
    }
    // `None` marks a line's end, and a position that is still open, which a repetition comes back to.
    let mut balances = KeyMap::<Option<u8>>::default();
    let mut tasks = vec![Task::Enter(shakmaty::Chess::default())];
    while let Some(task) = tasks.pop() {
        match task {
            Task::Enter(position) => {
                let line = Line::new(position);
                if balances.contains_key(&line.key()) {
                    continue;
                }
                balances.insert(line.key(), None);
                let mut moves = book.moves(&line).candidates;
                moves.retain(|candidate| candidate.origin != Origin::Engine);
                let next: Vec<_> = moves.iter().map(|candidate| after(line.position(), candidate.mv)).collect();
                let playable = next.iter().map(Key::of).zip(moves).filter(|(_, candidate)| candidate.is_playable());
                tasks.push(Task::Leave(line.key(), playable.collect()));
                tasks.extend(next.into_iter().map(Task::Enter));
            }
            Task::Leave(_, moves) if moves.is_empty() => {}
            Task::Leave(key, moves) => {
                let balance = |(next, candidate): &(Key, Candidate)| {
                    balances.get(next).copied().flatten().map_or_else(|| 100.0 * candidate.balance, f64::from)
                };
                let games: u64 = moves.iter().map(|(_, candidate)| candidate.count).sum();
                let mean = moves.iter().map(|step| step.1.count as f64 * balance(step)).sum::<f64>() / games as f64;
                balances.insert(key, Some(mean.round() as u8));
            }
        }
    }
    for (key, record) in records.iter_mut().filter(|(_, record)| record.score.is_some()) {
        record.balance = balances.get(key).copied().flatten();
    }
}
