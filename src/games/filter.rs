//! Which games count, judged by their tags alone.

use std::str::FromStr;

use crate::format::pgn::Game;

/// The days that a date such as `1999`, `1999-05` or `1999.??.??` can mean, as YYYYMMDD.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Period {
    first: u32,
    last: u32,
}

impl FromStr for Period {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Period, Self::Err> {
        const FORM: &str = "write a date as 1999, 1999-05 or 1999-05-31";
        let mut parts = text.split(['.', '-', '/']);
        let year: u32 = parts.next().filter(|year| year.len() == 4).and_then(|year| year.parse().ok()).ok_or(FORM)?;
        let mut range = |most: u32| match parts.next() {
            None | Some("??" | "00") => Ok((1, most)),
            Some(part) => part
                .parse()
                .ok()
                .filter(|number| (1..=most).contains(number))
                .map(|number| (number, number))
                .ok_or(FORM),
        };
        let (month, day) = (range(12)?, range(31)?);
        Ok(Period { first: year * 10_000 + month.0 * 100 + day.0, last: year * 10_000 + month.1 * 100 + day.1 })
    }
}

/// Each speed with the game length in seconds, at 40 moves, that it stays under. The bounds are lichess's.
const SPEEDS: [(&str, f64); 5] = [
    ("bullet", 180.0),
    ("blitz", 480.0),
    ("rapid", 1500.0),
    ("classical", 86_400.0),
    ("correspondence", f64::INFINITY),
];

/// A speed, or the exact value of a `TimeControl` tag.
#[derive(Clone, Debug)]
pub(crate) struct TimeControl(String);

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<TimeControl, Self::Err> {
        let text = text.trim().to_ascii_lowercase();
        let is_known = SPEEDS.iter().any(|(name, _)| *name == text) || speed(&text).is_some();
        is_known
            .then_some(TimeControl(text))
            .ok_or("use bullet, blitz, rapid, classical, correspondence, or seconds as in 600+5")
    }
}

fn speed(control: &str) -> Option<&'static str> {
    if control == "-" {
        return Some("correspondence");
    }
    let first_period = control.split(':').next()?.rsplit('/').next()?;
    let (base, increment) = first_period.split_once('+').unwrap_or((first_period, "0"));
    let seconds = base.parse::<f64>().ok()? + 40.0 * increment.parse::<f64>().ok()?;
    SPEEDS.iter().find(|(_, under)| seconds < *under).map(|(name, _)| *name)
}

#[derive(Clone, Debug, Default)]
pub(crate) struct GameFilter {
    pub(crate) min_elo: Option<u32>,
    pub(crate) since: Option<Period>,
    pub(crate) until: Option<Period>,
    pub(crate) time_controls: Vec<TimeControl>,
    pub(crate) needs_result: bool,
}

impl GameFilter {
    /// Why the game is left out, if it is. A game without the tag that a filter needs is.
    pub(super) fn rejects(&self, game: &Game) -> Option<&'static str> {
        let text = |name| std::str::from_utf8(game.raw_tag(name)?).ok();
        let date = || ["Date", "UTCDate"].into_iter().find_map(|name| text(name)?.parse::<Period>().ok());
        let is_rated = |least: u32| {
            ["WhiteElo", "BlackElo"]
                .into_iter()
                .all(|name| text(name).and_then(|elo| elo.parse().ok()).is_some_and(|elo: u32| elo >= least))
        };
        let has_control = |wanted: &TimeControl| {
            text("TimeControl").is_some_and(|control| wanted.0 == control || speed(control) == Some(&wanted.0))
        };
        if !self.min_elo.is_none_or(is_rated) {
            Some("by --min-elo")
        } else if self.since.is_some_and(|since| date().is_none_or(|date| date.first < since.first)) {
            Some("by --since")
        } else if self.until.is_some_and(|until| date().is_none_or(|date| date.last > until.last)) {
            Some("by --until")
        } else if !self.time_controls.is_empty() && !self.time_controls.iter().any(has_control) {
            Some("by --time-control")
        } else {
            (self.needs_result && game.outcome().is_none()).then_some("without a result")
        }
    }
}
