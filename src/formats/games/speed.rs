//! How fast a game was played, by its `TimeControl` tag.

use std::str::FromStr;

const MINUTE: f64 = 60.0;
const HOUR: f64 = 60.0 * MINUTE;
const DAY: f64 = 24.0 * HOUR;

/// A speed is judged by the time for this many moves.
const MOVES: f64 = 40.0;
/// No game starts with more minutes than this, so a larger number is seconds.
const MOST_MINUTES: f64 = 180.0;
/// A base of up to this many increments, as in `90+30` or `3+2`, is as likely minutes as seconds.
const DOUBTFUL_INCREMENTS: f64 = 5.0;
/// A first clock of more than this many times the base shows that the base is in minutes.
const CLOCK_RATIO: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Speed {
    Bullet,
    Blitz,
    Rapid,
    Classical,
    Correspondence,
}

impl Speed {
    fn named(name: &str) -> Option<Speed> {
        match name {
            "bullet" => Some(Speed::Bullet),
            "blitz" => Some(Speed::Blitz),
            "rapid" => Some(Speed::Rapid),
            "classical" => Some(Speed::Classical),
            "correspondence" => Some(Speed::Correspondence),
            _ => None,
        }
    }

    /// Reads a tag in lower case. `first_clock` gives the seconds that the game's first clock shows.
    pub(super) fn of_tag(control: &str, first_clock: impl FnOnce() -> Option<f64>) -> Option<Speed> {
        if control == "-" {
            return Some(Speed::Correspondence);
        }
        if let Some(time) = Time::standard(control) {
            return time.with_likely_unit(first_clock).map(Time::speed);
        }
        Time::on_a_clock(control)
            .or_else(|| Time::in_words(control))
            .map(Time::speed)
            .or_else(|| control.split(|c: char| !c.is_alphabetic()).find_map(Speed::named))
    }
}

/// What `--time-control` asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum TimeControl {
    Speed(Speed),
    /// A tag's value, in lower case.
    Exact(String),
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<TimeControl, Self::Err> {
        let text = text.trim().to_ascii_lowercase();
        match Speed::named(&text) {
            Some(speed) => Ok(TimeControl::Speed(speed)),
            None if text == "-" || text.contains(|c: char| c.is_ascii_digit()) => Ok(TimeControl::Exact(text)),
            None => Err("use bullet, blitz, rapid, classical, correspondence, or seconds as in 600+5"),
        }
    }
}

/// A game's first period, in seconds.
#[derive(Clone, Copy)]
struct Time {
    base: f64,
    increment: f64,
}

impl Time {
    /// The bounds are lichess's.
    fn speed(self) -> Speed {
        match self.base + MOVES * self.increment {
            seconds if seconds < 3.0 * MINUTE => Speed::Bullet,
            seconds if seconds < 8.0 * MINUTE => Speed::Blitz,
            seconds if seconds < 25.0 * MINUTE => Speed::Rapid,
            seconds if seconds < DAY => Speed::Classical,
            _ => Speed::Correspondence,
        }
    }

    /// PGN's own forms: `600+5`, `40/7200:3600` and `*180`.
    fn standard(control: &str) -> Option<Time> {
        let (first, later) = control.split_once(':').unwrap_or((control, ""));
        let (moves, time) = first.split_once('/').unwrap_or(("", first));
        let (base, increment) = time.split_once('+').unwrap_or((time, "0"));
        let time = Time { base: number(base.trim_start_matches('*'))?, increment: number(increment)? };
        let is_clock = !later.is_empty() && moves.is_empty() && time.base < MINUTE;
        let has_words = control.contains(char::is_alphabetic);
        (!is_clock && !has_words).then_some(time)
    }

    /// The standard says seconds, but organisers write minutes in the same form.
    fn with_likely_unit(self, first_clock: impl FnOnce() -> Option<f64>) -> Option<Time> {
        if self.base == 0.0 || self.base > MOST_MINUTES {
            return Some(self);
        }
        match first_clock() {
            Some(clock) if clock > CLOCK_RATIO * self.base + self.increment => {
                Some(Time { base: self.base * MINUTE, ..self })
            }
            None if self.base <= DOUBTFUL_INCREMENTS * self.increment => None,
            _ => Some(self),
        }
    }

    /// As `1:30:00`.
    fn on_a_clock(control: &str) -> Option<Time> {
        let (base, increment) = control.split_once('+').unwrap_or((control, "0"));
        Some(Time { base: clock_seconds(base)?, increment: number(increment)? })
    }

    /// As `90 min/40 moves + 30 sec`, `G/15+10` or `3 days per move`.
    fn in_words(control: &str) -> Option<Time> {
        // Which round this game is in, and whether `5:00` is hours or minutes, nobody says.
        let has_clock = control.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1] == b':');
        if control.contains("round") || has_clock {
            return None;
        }
        let amounts = Amount::all_in(control);
        let mut times = amounts.iter().filter(|amount| !amount.counts_moves());
        let first = times.next()?;
        let bare_unit = if first.value > MOST_MINUTES { 1.0 } else { MINUTE };
        let base = first.value * first.unit().unwrap_or(bare_unit);
        if first.is_per_move() {
            return Some(Time { base: 0.0, increment: base });
        }
        let increment = times.find(|amount| amount.unit().map_or(amount.is_added, |unit| unit < MINUTE));
        Some(Time { base, increment: increment.map_or(0.0, |amount| amount.value) })
    }
}

/// A number in a sentence.
struct Amount<'a> {
    value: f64,
    /// A `+` stands before it.
    is_added: bool,
    /// The text up to the next number.
    after: &'a str,
}

impl Amount<'_> {
    fn all_in(text: &str) -> Vec<Amount<'_>> {
        let is_digit = |c: char| c.is_ascii_digit();
        let (mut before, mut rest) = text.split_at(text.find(is_digit).unwrap_or(text.len()));
        let mut amounts = Vec::new();
        while !rest.is_empty() {
            let (digits, tail) = rest.split_at(rest.find(|c| !is_digit(c) && c != '.').unwrap_or(rest.len()));
            let (after, next) = tail.split_at(tail.find(is_digit).unwrap_or(tail.len()));
            if let Some(value) = number(digits) {
                amounts.push(Amount { value, is_added: before.trim_end().ends_with('+'), after: after.trim() });
            }
            before = after;
            rest = next;
        }
        amounts
    }

    fn word(&self) -> &str {
        self.after.split(|c: char| !c.is_alphabetic()).next().unwrap_or("")
    }

    /// As the 40 in `40/90`, `40 in 90` and `40 moves`.
    fn counts_moves(&self) -> bool {
        self.after == "/" || matches!(self.word(), "in" | "move" | "moves" | "mv" | "mvs")
    }

    fn is_per_move(&self) -> bool {
        self.after.ends_with("per move") || self.after.ends_with("/move")
    }

    /// In seconds.
    fn unit(&self) -> Option<f64> {
        match self.word() {
            "day" | "days" => Some(DAY),
            "h" | "hr" | "hrs" | "hour" | "hours" | "std" => Some(HOUR),
            word if word == "m" || word == "mn" || word.starts_with("min") => Some(MINUTE),
            word if word == "s" || word.starts_with("se") => Some(1.0),
            _ if self.after.starts_with("''") || self.after.starts_with(['"', '\\', '″', '”']) => Some(1.0),
            _ if self.after.starts_with(['\'', '′', '’']) => Some(MINUTE),
            _ => None,
        }
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0)
}

/// The seconds in `1:30:25`.
pub(super) fn clock_seconds(text: &str) -> Option<f64> {
    let (hours, rest) = text.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':')?;
    Some(number(hours)? * HOUR + number(minutes)? * MINUTE + number(seconds)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_gives_its_speed_or_none() {
        for (speed, tags) in [
            (Some(Speed::Bullet), "60+0|60+1|10+0.1|0+1|40/60|1 min|2 min + 1 s"),
            (Some(Speed::Blitz), "180+2|300|*180|3 minutes + 2 seconds a move|5'+3''|g/5 d2|10 sec/move|blitz"),
            (Some(Speed::Rapid), "600+5|600 + 5|g/15+10|15 min + 5 s per move|0:15:00|rapid 10+5|3 min + 10 sec"),
            (Some(Speed::Classical), "40/7200:3600|5400+30:1800|60 mins|1.5 hours|1:30:00+30|40/90, sd/30|g90"),
            (Some(Speed::Classical), "40 moves in 2 h|40 in 100|90'/40 + 30'|90/40 + 30 min|45m+10s|40/7200, 20/3600"),
            (Some(Speed::Correspondence), "-|1/86400|3 days per move|1 day per move|24 hours per move"),
            (None, "90+30|3+2|15+10|5:00|slow|round 1: 15 min, round 2: 90 min"),
        ] {
            for tag in tags.split('|') {
                assert_eq!(Speed::of_tag(tag, || None), speed, "{tag}");
            }
        }
    }

    #[test]
    fn the_first_clock_tells_minutes_from_seconds() {
        for (tag, clock, speed) in [
            ("90+30", "1:30:25", Speed::Classical),
            ("90+30", "0:01:30", Speed::Rapid),
            ("3+2", "0:03:01.5", Speed::Blitz),
            ("60", "0:59:58", Speed::Classical),
            ("60", "0:01:00", Speed::Bullet),
        ] {
            assert_eq!(Speed::of_tag(tag, || clock_seconds(clock)), Some(speed), "{tag} at {clock}");
        }
    }
}
