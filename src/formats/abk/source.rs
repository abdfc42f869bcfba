//! An Arena book as a source: its move orders joined by position, and its own rules made into weights.

use shakmaty::{Color, Position};

use super::{AbkMove, AbkRules, AbkTree};
use crate::book::{BookBytes, Edge, MemoryBook, PackedMove, Record};
use crate::chess::KeyMap;
use crate::error::Result;
use crate::report::Report;
use crate::text::counted;

/// What a position's weights add up to, where they are a blend.
const TOTAL_WEIGHT: f64 = 100_000.0;

struct AbkPosition {
    mover: Color,
    /// By the shortest way.
    ply: usize,
    moves: Vec<AbkMove>,
}

pub(crate) fn read_abk(stored: &BookBytes, report: &mut dyn Report) -> Result<MemoryBook> {
    let tree = AbkTree::read(stored)?;
    let mut places = KeyMap::<AbkPosition>::default();
    let illegal = tree.each_chain(|chain| {
        for (_, found) in &chain.moves {
            let place = places.entry(chain.key).or_insert(AbkPosition {
                mover: chain.position.turn(),
                ply: chain.ply,
                moves: Vec::new(),
            });
            place.ply = place.ply.min(chain.ply);
            match place.moves.iter_mut().find(|known| known.mv == found.mv) {
                Some(known) => join(known, found, tree.header.repeats_counts),
                None => place.moves.push(*found),
            }
        }
        Ok(())
    })?;
    if illegal > 0 {
        let moves = counted(illegal, "illegal move is", "illegal moves are");
        report.warn(&format!("{}: {moves} left out, with what follows", stored.path().display()));
    }
    let mut places = Vec::from_iter(places);
    places.sort_unstable_by_key(|&(key, _)| key);
    MemoryBook::of(places.into_iter().map(|(key, place)| Ok((key, record(&place, &tree.header.rules)))))
}

fn record(place: &AbkPosition, rules: &AbkRules) -> Record {
    let edges = place.moves.iter().map(|found| Edge {
        results: Some(found.results),
        weight: Some(if is_played(place, rules, found) { weight(place, rules, found).max(1) } else { 0 }),
        ..Edge::new(PackedMove::of(found.mv))
    });
    Record { edges: edges.collect(), ..Record::default() }
}

/// A warning in one move order holds for all of them.
fn join(known: &mut AbkMove, other: &AbkMove, repeats_counts: bool) {
    known.priority = if known.priority.min(other.priority) == 0 { 0 } else { known.priority.max(other.priority) };
    if !repeats_counts {
        known.results += other.results;
    }
}

/// Arena's formula is unpublished. This is the mean of a move's shares of priority, games and score, by their importance.
fn weight(place: &AbkPosition, rules: &AbkRules, found: &AbkMove) -> u64 {
    if rules.uses_games_alone() {
        return found.results.games();
    }
    let importance = rules.priority_importance + rules.games_importance + rules.score_importance;
    let blend = f64::from(rules.priority_importance) * share(place, rules, found, |found| found.priority.into())
        + f64::from(rules.games_importance) * share(place, rules, found, |found| found.results.games() as f64)
        + f64::from(rules.score_importance) * share(place, rules, found, |found| found.results.score());
    (TOTAL_WEIGHT * blend / f64::from(importance.max(1))).round() as u64
}

fn share(place: &AbkPosition, rules: &AbkRules, found: &AbkMove, amount: fn(&AbkMove) -> f64) -> f64 {
    let total: f64 = place.moves.iter().filter(|other| is_played(place, rules, other)).map(amount).sum();
    if total > 0.0 { amount(found) / total } else { 0.0 }
}

fn is_played(place: &AbkPosition, rules: &AbkRules, found: &AbkMove) -> bool {
    found.priority > 0
        && place.ply < rules.max_ply
        && found.results.games() >= rules.min_games.into()
        && found.results.wins >= rules.min_wins
        && 100.0 * found.results.score() >= f64::from(rules.min_percent[place.mover])
}
