//! How fast a game was played, by its `TimeControl` tag.

use std::str::FromStr;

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
pub(crate) struct TimeControl(pub(super) String);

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

pub(super) fn speed(control: &str) -> Option<&'static str> {
    if control == "-" {
        return Some("correspondence");
    }
    let first_period = control.split(':').next()?.rsplit('/').next()?;
    let (base, increment) = first_period.split_once('+').unwrap_or((first_period, "0"));
    let seconds = base.parse::<f64>().ok()? + 40.0 * increment.parse::<f64>().ok()?;
    SPEEDS.iter().find(|(_, under)| seconds < *under).map(|(name, _)| *name)
}
