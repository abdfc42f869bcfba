//! How several books' records of one position become one.

use std::collections::BTreeMap;

use crate::book::{Counting, Edge, Edit, PackedMove, Record, join};
use crate::chess::Results;
use crate::play::{By, Candidate, Ranking, shares};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum MergeMode {
    /// The first book that has the position wins
    First,
    /// Each move gets the mean of its shares
    Blend,
    /// Results and weights add up
    Sum,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MergeOptions {
    pub(crate) mode: MergeMode,
    /// For a move that is in the book only for its games.
    pub(crate) min_games: u64,
    /// A move with fewer games stays if one of them is recent, and its position has this many.
    pub(crate) min_position_games: Option<u64>,
}

impl MergeOptions {
    /// As an engine plays from a list of books.
    pub(crate) const FIRST: MergeOptions =
        MergeOptions { mode: MergeMode::First, min_games: 0, min_position_games: None };

    /// The flags tell what any of the books has.
    pub(super) fn apply(self, records: &mut Vec<Record>, has_games: bool, has_values: bool) -> Record {
        // A name belongs to the position, whichever book has its moves.
        let name =
            records.iter().filter_map(|record| record.name.as_ref()).min_by_key(|name| name.is_inherited).cloned();
        let mut record = match self.mode {
            MergeMode::Sum => sum(records, self, has_games),
            MergeMode::First => first(records, has_values),
            MergeMode::Blend => blend(records, has_values),
        };
        record.name = name;
        record
    }
}

fn added_up(records: &mut Vec<Record>) -> Record {
    let mut whole = records.remove(0);
    for record in records.drain(..) {
        join(&mut whole, record, Counting::Add);
    }
    whole
}

fn sum(records: &mut Vec<Record>, rules: MergeOptions, has_games: bool) -> Record {
    let mut whole = added_up(records);
    let games_here: u64 = whole.edges.iter().map(Edge::games).sum();
    let is_common = rules.min_position_games.is_some_and(|least| games_here >= least);
    whole.edges.retain(|edge| {
        let has_other_grounds =
            edge.results.is_none() || edge.rows.is_some() || edge.weight.is_some() || edge.edit.is_some();
        has_other_grounds || edge.games() >= rules.min_games || (is_common && edge.games() > edge.old_games)
    });
    // The books that count games have counted these rows too, and found none.
    for edge in whole.edges.iter_mut().filter(|edge| has_games && edge.rows.is_some()) {
        edge.results.get_or_insert(Results::default());
    }
    whole
}

/// None where the book never plays from the position, and so does not have it.
fn playable(record: &Record) -> Option<Vec<Candidate<PackedMove>>> {
    let mut candidates = Ranking::default().rank(record, |_| None);
    candidates.retain(Candidate::is_playable);
    Some(candidates).filter(|playable| !playable.is_empty())
}

/// The first book's moves, with every book's searches and comments.
fn first(records: &mut Vec<Record>, has_values: bool) -> Record {
    let place = if records.len() > 1 { records.iter().position(|record| playable(record).is_some()) } else { None };
    let mut winner = records.remove(place.unwrap_or(0));
    // The values of other books must not overrule what an author chose.
    if has_values && winner.best_score().is_none() {
        for edge in winner.edges.iter_mut().filter(|edge| edge.weight.is_some()) {
            edge.edit.get_or_insert(Edit::Weighted);
        }
    }
    for other in records {
        winner.take_searches(other);
        for edge in &mut winner.edges {
            if let Some(same) = other.edge(edge.mv) {
                edge.take_comment(same);
            }
        }
    }
    winner
}

/// Every book's facts, with each move's mean share as its weight, out of the largest that Polyglot has.
fn blend(records: &mut Vec<Record>, has_values: bool) -> Record {
    let playing = Vec::from_iter(records.iter().filter_map(playable));
    let mut weights = BTreeMap::<PackedMove, f64>::new();
    for candidates in &playing {
        for (candidate, played) in candidates.iter().zip(shares(candidates, By::Weight)) {
            let part = played.share * f64::from(u16::MAX) / playing.len() as f64;
            *weights.entry(played.mv).or_default() += if playing.len() > 1 { part } else { candidate.weight as f64 };
        }
    }
    let mut blended = added_up(records);
    for &mv in weights.keys() {
        blended.edge_mut(mv);
    }
    for edge in &mut blended.edges {
        let weight = weights.get(&edge.mv).copied().unwrap_or(0.0);
        edge.weight = Some((weight.round() as u64).max((weight > 0.0).into()));
        // The shares reflect values already.
        if has_values {
            edge.edit.get_or_insert(Edit::Weighted);
        }
    }
    blended
}
