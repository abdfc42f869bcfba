//! Which games count, judged by their tags and first clock.

use std::borrow::Cow;

use shakmaty::Color;

use super::date::Day;
use super::speed::{Speed, clock_seconds};
use super::{Period, PlayerFilter, TimeControl};
use crate::formats::pgn::{Game, Truncation};

#[derive(Clone, Debug, Default)]
pub(crate) struct GameFilter {
    /// For both players, as `max_elo` is.
    pub(crate) min_elo: Option<u32>,
    pub(crate) max_elo: Option<u32>,
    pub(crate) player: Option<PlayerFilter>,
    pub(crate) since: Option<Period>,
    pub(crate) until: Option<Period>,
    pub(crate) time_controls: Vec<TimeControl>,
    pub(crate) needs_result: bool,
    pub(crate) chapters: Chapters,
    pub(crate) variant: VariantFilter,
    pub(crate) truncation: Truncation,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum VariantFilter {
    #[default]
    Standard,
    Chess960,
    Either,
}

/// Which chapters of a study count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Chapters {
    #[default]
    All,
    /// Not model games or exercises, nor, where a colour is given, the chapters of the other.
    Repertoire(Option<Color>),
}

/// One of a filter's conditions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Criterion {
    Player,
    MinElo,
    MaxElo,
    Since,
    Until,
    TimeControl,
}

/// Why a game does not meet a criterion.
#[derive(Debug)]
pub(super) enum Rejection {
    Fails,
    NoTag,
    /// The tag, whose value does not settle the matter.
    Unclear(&'static str),
}

type FilterResult = Result<(), Rejection>;

impl GameFilter {
    /// The first criterion after the player that leaves the game out.
    pub(super) fn judge(&self, game: &Game) -> Result<(), (Criterion, Rejection)> {
        let by = |criterion| move |rejection| (criterion, rejection);
        if let Some(least) = self.min_elo {
            judge_ratings(game, |elo| elo >= least).map_err(by(Criterion::MinElo))?;
        }
        if let Some(most) = self.max_elo {
            judge_ratings(game, |elo| elo <= most).map_err(by(Criterion::MaxElo))?;
        }
        if let Some(since) = self.since {
            judge_date(game, |day| day >= since.first).map_err(by(Criterion::Since))?;
        }
        if let Some(until) = self.until {
            judge_date(game, |day| day <= until.last).map_err(by(Criterion::Until))?;
        }
        if !self.time_controls.is_empty() {
            judge_time_control(game, &self.time_controls).map_err(by(Criterion::TimeControl))?;
        }
        Ok(())
    }
}

fn passes_if(is_met: bool) -> FilterResult {
    if is_met { Ok(()) } else { Err(Rejection::Fails) }
}

/// A tag that says more than "unknown".
fn value<'a>(game: &Game<'a>, name: &str) -> Option<Cow<'a, str>> {
    let bytes = game.raw_tag(name).filter(|bytes| !bytes.iter().all(|byte| b"?.-/0".contains(byte)))?;
    Some(String::from_utf8_lossy(bytes))
}

fn judge_ratings(game: &Game, is_wanted: impl Fn(u32) -> bool) -> FilterResult {
    for name in ["WhiteElo", "BlackElo"] {
        let text = value(game, name).ok_or(Rejection::NoTag)?;
        passes_if(is_wanted(read_rating(&text).ok_or(Rejection::Unclear(name))?))?;
    }
    Ok(())
}

fn judge_date(game: &Game, is_wanted: impl Fn(Day) -> bool) -> FilterResult {
    let mut rejection = Rejection::NoTag;
    for name in ["Date", "UTCDate"] {
        let Some(text) = value(game, name) else { continue };
        match Period::of_tag(&text) {
            Some(date) if is_wanted(date.first) == is_wanted(date.last) => return passes_if(is_wanted(date.first)),
            _ => rejection = Rejection::Unclear(name),
        }
    }
    Err(rejection)
}

fn judge_time_control(game: &Game, wanted: &[TimeControl]) -> FilterResult {
    const NAME: &str = "TimeControl";
    let tag = game.raw_tag(NAME).filter(|tag| !matches!(*tag, b"" | b"?")).ok_or(Rejection::NoTag)?;
    let control = String::from_utf8_lossy(tag).to_ascii_lowercase();
    let mut rejection = Rejection::Fails;
    let speed = Speed::of_tag(&control, || clock_seconds(game.first_clock()?));
    for wanted in wanted {
        match wanted {
            TimeControl::Exact(value) if *value == control => return Ok(()),
            TimeControl::Speed(wanted) if speed == Some(*wanted) => return Ok(()),
            TimeControl::Speed(_) if speed.is_none() => rejection = Rejection::Unclear(NAME),
            _ => {}
        }
    }
    Err(rejection)
}

/// A provisional rating ends in `?`, and one from a data frame in `.0`.
pub(crate) fn read_rating(tag: &str) -> Option<u32> {
    tag.trim_end_matches('?').trim_end_matches(".0").parse().ok()
}
