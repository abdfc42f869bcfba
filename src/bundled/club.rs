//! The club book: what lichess players of a rating play. It has no values, so their mistakes stay in.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use shakmaty::Chess;

use super::club_counts::{self, BANDS, MoveCounts, POSITIONS};
use super::master_book;
use crate::book::{BookKind, Edge, OpenBook, Record, Records, Source, TbkReader};
use crate::chess::{Key, Results};
use crate::error::{Error, Result};
use crate::play::{By, Ranking, shares};
use crate::text::excerpt;

const RATINGS: RangeInclusive<u32> = 100..=3500;
/// The other bands count as this many games, which is as few as a band's own counts go down to.
const PRIOR_GAMES: f64 = 50.0;
/// A band's say in that halves with each step of this many points away from the rating.
const HALVING_DISTANCE: f64 = 100.0;
/// From this rating, it plays the master book alone.
const MASTER: f64 = 2500.0;
/// Just above the bands, a position that only masters reach needs this many of their games. A master needs one.
const KNOWN_TO_AMATEURS: f64 = 150.0;
/// What a position's weights add up to.
const TOTAL_WEIGHT: f64 = 100_000.0;

#[derive(Debug)]
struct Club {
    /// Within the bands.
    rating: f64,
    /// The master book's part in each share, from 0 to 1.
    mastery: f64,
    masters: Option<TbkReader>,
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
    let [lowest, .., highest] = BANDS;
    let mastery = ((f64::from(rating) - highest) / (MASTER - highest)).clamp(0.0, 1.0);
    // Now, and not at the first move.
    LazyLock::force(&POSITIONS);
    let club = Club {
        rating: f64::from(rating).clamp(lowest, highest),
        mastery,
        masters: master_book().filter(|_| mastery > 0.0),
    };
    OpenBook {
        name: format!("{}{rating}", OpenBook::CLUB),
        format: "the club book",
        source: Arc::new(club),
        kind: BookKind::Other,
    }
}

impl Club {
    fn find(&self, key: Key) -> Result<Record> {
        let moves = if self.mastery < 1.0 { club_counts::moves(key) } else { Vec::new() };
        let mut record = Record::default();
        // The bands on either side of the rating count by their nearness, and the others only where games are few.
        let own = BANDS.map(|band| (1.0 - (band - self.rating).abs() / (BANDS[1] - BANDS[0])).max(0.0));
        let near = BANDS.map(|band| (-(band - self.rating).abs() / HALVING_DISTANCE).exp2());
        let own_total: f64 = moves.iter().map(|counts| games(counts, own)).sum();
        let near_total: f64 = moves.iter().map(|counts| games(counts, near)).sum();
        for counts in &moves {
            let share =
                (games(counts, own) + PRIOR_GAMES * games(counts, near) / near_total) / (own_total + PRIOR_GAMES);
            add(record.edge_mut(counts.mv), (1.0 - self.mastery) * share, games(counts, own).round() as u32);
        }
        if let Some(masters) = &self.masters {
            self.add_masters(&mut record, &masters.find(key)?);
        }
        Ok(record)
    }

    fn add_masters(&self, record: &mut Record, masters: &Record) {
        let games: u64 = masters.edges.iter().map(Edge::games).sum();
        if record.is_empty() && (games as f64) < KNOWN_TO_AMATEURS.powf(1.0 - self.mastery) {
            return;
        }
        for played in shares(&Ranking::default().rank(masters, |_| None), By::Weight) {
            let games = played.games.unwrap_or(0).try_into().unwrap_or(u32::MAX);
            add(record.edge_mut(played.mv), self.mastery * played.share, games);
        }
    }
}

fn games(counts: &MoveCounts, parts: [f64; BANDS.len()]) -> f64 {
    counts.games.iter().zip(parts).map(|(games, part)| games * part).sum()
}

/// The club's games have no results.
fn add<M>(edge: &mut Edge<M>, share: f64, games: u32) {
    *edge.weight.get_or_insert(0) += (share * TOTAL_WEIGHT).ceil() as u64;
    edge.results = Some(Results::default());
    edge.unfinished = edge.unfinished.saturating_add(games);
}

impl Source for Club {
    fn record(&self, key: Key, _: &Chess) -> Result<Record> {
        self.find(key)
    }

    fn records(&self) -> Option<Records<'_>> {
        let mut keys = Vec::from_iter(POSITIONS.keys().copied());
        keys.extend(self.masters.iter().flat_map(|masters| masters.all().flatten().map(|(key, _)| key)));
        keys.sort_unstable();
        keys.dedup();
        let records = keys.into_iter().map(|key| Ok((key, self.find(key)?)));
        Some(Box::new(
            records.filter(|found: &Result<(Key, Record)>| !found.as_ref().is_ok_and(|(_, record)| record.is_empty())),
        ))
    }
}
