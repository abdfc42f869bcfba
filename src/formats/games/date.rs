//! Dates, as flags give them and as `Date` tags hold them.

use std::str::FromStr;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const LAST_MONTH: u32 = 12;
const LAST_DAY: u32 = 31;
const FORM: &str = "write a date as 1999, 1999-05 or 1999-05-31";
const YEAR_DIGITS: usize = 4;
/// As in `20210304`.
const COMPACT_DIGITS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Day {
    year: u32,
    month: u32,
    day: u32,
}

/// The days that a date such as `1999`, `1999-05` or `1999.??.??` can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Period {
    pub(super) first: Day,
    pub(super) last: Day,
}

impl Period {
    /// `None` if the month or the day is out of range.
    fn new(year: u32, month: Option<u32>, day: Option<u32>) -> Option<Period> {
        let first = Day { year, month: month.unwrap_or(1), day: day.unwrap_or(1) };
        let last = Day { year, month: month.unwrap_or(LAST_MONTH), day: day.unwrap_or(LAST_DAY) };
        let exists = (1..=LAST_MONTH).contains(&first.month) && (1..=LAST_DAY).contains(&first.day);
        exists.then_some(Period { first, last })
    }

    /// Reads a tag in any order that has a whole year. What stays unclear widens the period, so
    /// `04/03/2021` runs from 4 March to 3 April.
    pub(super) fn of_tag(text: &str) -> Option<Period> {
        let numbers: Vec<&str> =
            text.split(|c: char| !c.is_ascii_digit() && c != '?').filter(|part| !part.is_empty()).collect();
        if let Some(compact) = numbers.first().filter(|first| first.len() == COMPACT_DIGITS) {
            return Period::new(compact[..4].parse().ok()?, known(&compact[4..6]), known(&compact[6..]));
        }
        let year_at = numbers.iter().position(|number| number.len() == YEAR_DIGITS)?;
        let year = known(numbers[year_at])?;
        let number = |index: usize| numbers.get(index).copied().and_then(known);
        let exact = match (month_by_name(text), year_at) {
            (Some(month), 0) => Period::new(year, Some(month), number(1)),
            (Some(month), _) => Period::new(year, Some(month), number(0)),
            (None, 0) => Period::new(year, number(1), number(2)),
            // Beside a month in another language, the one number is the day.
            (None, 1) if text.contains(char::is_alphabetic) => None,
            (None, 1) => Period::new(year, number(0), None),
            (None, _) => {
                let readings = [Period::new(year, number(1), number(0)), Period::new(year, number(0), number(1))];
                readings.into_iter().flatten().reduce(Period::joined)
            }
        };
        exact.or(Period::new(year, None, None))
    }

    fn joined(self, other: Period) -> Period {
        Period { first: self.first.min(other.first), last: self.last.max(other.last) }
    }
}

/// PGN writes an unknown part as `??`, and some programs as `00`.
fn known(part: &str) -> Option<u32> {
    part.parse().ok().filter(|&number| number > 0)
}

fn month_by_name(text: &str) -> Option<u32> {
    let mut words = text.split(|c: char| !c.is_alphabetic());
    words.find_map(|word| {
        let start = word.get(..3)?;
        (1..).zip(MONTHS).find(|(_, name)| name.eq_ignore_ascii_case(start)).map(|(month, _)| month)
    })
}

/// A flag's date has one order, so that it can mean only one thing.
impl FromStr for Period {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Period, Self::Err> {
        let mut parts = text.split(['.', '-', '/']);
        let year = parts.next().filter(|year| year.len() == YEAR_DIGITS).and_then(|year| year.parse().ok());
        let month = next_part(&mut parts)?;
        let day = next_part(&mut parts)?;
        Period::new(year.ok_or(FORM)?, month, day).ok_or(FORM)
    }
}

fn next_part<'a>(parts: &mut impl Iterator<Item = &'a str>) -> Result<Option<u32>, &'static str> {
    match parts.next() {
        None | Some("??" | "00") => Ok(None),
        Some(part) => part.parse().map(Some).map_err(|_| FORM),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn period(text: &str) -> Period {
        text.parse().unwrap()
    }

    #[test]
    fn a_tag_gives_the_days_that_it_can_mean() {
        for (tags, expected) in [
            ("2021.03.04|2021-3-4|2021/03/04 18:30|2021-03-04T18:30:00Z|20210304", period("2021-03-04")),
            ("Mar 4, 2021|4 March 2021|Thursday, March 4th 2021|04-MAR-2021|2021 Mar 4", period("2021-03-04")),
            ("24.03.2021|3/24/2021", period("2021-03-24")),
            ("2021.03.??|2021.03.00|March 2021|03/2021", period("2021-03")),
            ("2021|2021.??.??|??.??.2021|4 März 2021|2021.14.40", period("2021")),
            ("04/03/2021", period("2021-03-04").joined(period("2021-04-03"))),
        ] {
            for tag in tags.split('|') {
                assert_eq!(Period::of_tag(tag), Some(expected), "{tag}");
            }
        }
        for tag in ["????.??.??", "04/03/21", "spring", "19??.??.??"] {
            assert_eq!(Period::of_tag(tag), None, "{tag}");
        }
    }

    #[test]
    fn a_flag_starts_with_the_year() {
        for text in ["04/03/2021", "2021-13", "2021-02-32", "99"] {
            assert!(text.parse::<Period>().is_err(), "{text}");
        }
    }
}
