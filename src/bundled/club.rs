//! The club book: what lichess players of a rating play, mistakes included. Counts give the moves where there are some,
//! and the model everywhere else. Its records have no values, since those would change the weights.
//!
//! The arithmetic keeps to the four basic operations, whose results are the same on every system.

use std::ops::RangeInclusive;
use std::sync::Arc;

use shakmaty::Chess;

use super::counts::{self, BANDS, ByBand, PositionCounts};
use super::masters::MASTERS;
use super::model;
use crate::book::{BookKind, Edge, KeyedBook, MemoryBook, OpenBook, PackedMove, Record, Records, Source};
use crate::chess::{Key, Results};
use crate::error::{Error, Result};
use crate::play::{By, Ranking, shares};
use crate::text::excerpt;

pub(crate) const RATINGS: RangeInclusive<u32> = 100..=3500;
/// For a club player of whom no more is known.
pub(crate) const USUAL_RATING: u32 = 1500;
const BAND_WIDTH: u32 = BANDS[1] - BANDS[0];
/// The counts' say falls from the lowest band to nothing at this rating.
const BEGINNER: u32 = 500;
/// The master book's say rises from the highest band to everything at this rating.
const MASTER: u32 = 2500;
/// The model counts as so many games.
const MODEL_GAMES: f64 = 50.0;
/// Its moves with less than this part of the favourite's share are left out. Most are blunders that nobody makes.
const LEAST_PART: f64 = 0.05;
/// What a position's weights add up to.
const TOTAL_WEIGHT: f64 = 100_000.0;

#[derive(Debug)]
struct Club {
    rating: u32,
    /// The same book without the model. `None` in that book itself.
    counted: Option<Box<Club>>,
}

struct ClubMove {
    edge: Edge<PackedMove>,
    share: f64,
}

/// `rating` is as the user typed it.
pub(crate) fn open_club(rating: &str) -> Result<OpenBook> {
    rating.parse().ok().filter(|rating| RATINGS.contains(rating)).map(club).ok_or_else(|| {
        Error::Usage(format!(
            "`club:{}` needs a rating from {} to {}, such as club:1500",
            excerpt(rating),
            RATINGS.start(),
            RATINGS.end()
        ))
    })
}

pub(crate) fn club(rating: u32) -> OpenBook {
    OpenBook {
        name: format!("{}{rating}", OpenBook::CLUB),
        format: "the club book",
        source: Arc::new(Club { rating, counted: Some(Box::new(Club { rating, counted: None })) }),
        kind: BookKind::Club,
    }
}

impl Club {
    /// How far the rating is on the way between two others, from 0 to 1.
    fn progress(&self, from: u32, to: u32) -> f64 {
        f64::from(self.rating.clamp(from, to) - from) / f64::from(to - from)
    }

    fn banded_rating(&self) -> u32 {
        self.rating.clamp(BANDS[0], BANDS[BANDS.len() - 1])
    }

    /// The bands on either side of the rating count by their nearness.
    fn games(&self, games: ByBand<u32>) -> u32 {
        let nearness = BANDS.map(|band| BAND_WIDTH.saturating_sub(band.abs_diff(self.banded_rating())));
        games.iter().zip(nearness).map(|(games, nearness)| games * nearness).sum::<u32>().div_ceil(BAND_WIDTH)
    }

    /// Each with its games in place of a share.
    fn counted_moves(&self, counts: &PositionCounts) -> Vec<ClubMove> {
        let nearest_band = ((self.banded_rating() - BANDS[0] + BAND_WIDTH / 2) / BAND_WIDTH) as usize;
        let mut moves = Vec::new();
        for counted in &counts.moves {
            let games = self.games(counted.games);
            let sample = counted.results[nearest_band];
            let results = sample.scaled_to(sample.games().min(games.into()));
            let unfinished = games - results.games() as u32;
            let edge = Edge { results: Some(results), unfinished, ..Edge::new(counted.mv) };
            moves.extend((games > 0).then_some(ClubMove { edge, share: games.into() }));
        }
        moves
    }

    /// The model is the counts' prior, and also divides the `rest` games among the moves that are not counted.
    fn add_model(&self, moves: &mut Vec<ClubMove>, rest: f64, position: &Chess) {
        let predictions = model::predict(position, self.rating);
        let all_games = moves.iter().map(|known| known.share).sum::<f64>() + rest + MODEL_GAMES;
        let is_counted = |mv| moves.iter().any(|known| known.edge.mv == PackedMove::of(mv));
        let all_odds: f64 = predictions.iter().map(|predicted| f64::from(predicted.odds)).sum();
        let uncounted = predictions.iter().filter(|predicted| !is_counted(predicted.mv));
        let uncounted_odds = uncounted.map(|predicted| f64::from(predicted.odds)).sum::<f64>().max(1.0);
        let trust = self.progress(BEGINNER, BANDS[0]);
        for predicted in &predictions {
            let chance = f64::from(predicted.odds) / all_odds;
            let known = entry(moves, PackedMove::of(predicted.mv));
            let games = if known.share > 0.0 { known.share } else { rest * f64::from(predicted.odds) / uncounted_odds };
            known.share = trust * (games + MODEL_GAMES * chance) + (1.0 - trust) * all_games * chance;
        }
        let least = LEAST_PART * moves.iter().map(|known| known.share).fold(0.0, f64::max);
        moves.retain(|known| known.edge.results.is_some() || known.share >= least);
    }
}

fn entry(moves: &mut Vec<ClubMove>, mv: PackedMove) -> &mut ClubMove {
    let place = moves.iter().position(|known| known.edge.mv == mv).unwrap_or(moves.len());
    if place == moves.len() {
        moves.push(ClubMove { edge: Edge::new(mv), share: 0.0 });
    }
    &mut moves[place]
}

fn scale_to(moves: &mut [ClubMove], total: f64) {
    let factor = total / moves.iter().map(|known| known.share).sum::<f64>();
    for known in moves {
        known.share *= factor;
    }
}

/// A move shows the games of whoever has the larger say.
fn add_masters(moves: &mut Vec<ClubMove>, masters: &Record, say: f64) {
    // A position that only an engine has searched is none of the masters'.
    if say < 1.0 && !masters.edges.iter().any(Edge::is_human) {
        return;
    }
    for played in shares(&Ranking::default().rank(masters, |_| None), By::Weight) {
        let known = entry(moves, played.mv);
        known.share += say * played.share;
        if say > 0.5 || known.edge.results.is_none() {
            known.edge.results = masters.edge(played.mv).and_then(|edge| edge.results).or(Some(Results::default()));
            known.edge.unfinished = 0;
        }
    }
}

impl Source for Club {
    fn record(&self, key: Key, position: &Chess) -> Result<Record> {
        let mastery = self.progress(BANDS[BANDS.len() - 1], MASTER);
        let mut moves = Vec::new();
        if mastery < 1.0 {
            let counts = counts::find(key);
            moves = self.counted_moves(&counts);
            if self.counted.is_some() {
                self.add_model(&mut moves, self.games(counts.rest).into(), position);
            }
            scale_to(&mut moves, 1.0 - mastery);
        }
        if mastery > 0.0 {
            add_masters(&mut moves, &MASTERS.find(key)?, mastery);
        }
        scale_to(&mut moves, TOTAL_WEIGHT);
        let weighted = |known: ClubMove| Edge { weight: Some(known.share.ceil() as u64), ..known.edge };
        Ok(Record { edges: moves.into_iter().map(weighted).collect(), ..Record::default() })
    }

    fn records(&self) -> Option<Records<'_>> {
        Some(MemoryBook::explore(self.counted()?, usize::MAX).ok()?.into_records())
    }

    fn counted(&self) -> Option<&dyn Source> {
        Some(self.counted.as_deref()?)
    }
}
