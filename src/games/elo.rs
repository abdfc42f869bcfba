//! The Elo difference that a match shows, as fastchess and Fishtest reckon it.

/// A provisional rating ends in `?`, and one from a data frame in `.0`.
pub(super) fn read_rating(tag: &str) -> Option<u32> {
    tag.trim_end_matches('?').trim_end_matches(".0").parse().ok()
}

/// Standard deviations either side that hold 95% of a normal distribution.
const CONFIDENCE: f64 = 1.959_963_984_540_054;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Elo {
    pub(crate) difference: f64,
    /// `None` where the interval reaches a score of 0 or 1.
    pub(crate) margin: Option<f64>,
}

impl Elo {
    /// From the counts of each score, lowest to highest in equal steps: three for games, and five for pairs.
    /// `None` where one side has every point.
    pub(crate) fn of(counts: &[u64]) -> Option<Elo> {
        let total = counts.iter().sum::<u64>() as f64;
        let steps = counts.len().checked_sub(1)? as f64;
        let mean_of = |value: &dyn Fn(f64) -> f64| {
            (0..).zip(counts).map(|(step, &count)| count as f64 * value(f64::from(step) / steps)).sum::<f64>() / total
        };
        let score = mean_of(&|score| score);
        let error = CONFIDENCE * (mean_of(&|own| (own - score).powi(2)) / total).sqrt();
        let margin = difference(score + error).zip(difference(score - error)).map(|(high, low)| (high - low) / 2.0);
        Some(Elo { difference: difference(score)?, margin })
    }
}

pub(super) fn expected_score(difference: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-difference / 400.0))
}

fn difference(score: f64) -> Option<f64> {
    Some(400.0 * (score / (1.0 - score)).log10()).filter(|difference| difference.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_figures_are_those_that_fastchess_prints() {
        let Elo { difference, margin } = Elo::of(&[2, 1, 4, 3, 0]).unwrap();
        assert_eq!(format!("{difference:.2} +/- {:.2}", margin.unwrap()), "-34.86 +/- 122.07");
        assert_eq!((Elo::of(&[0, 0, 0, 0, 3]), Elo::of(&[0, 1, 0, 0, 1]).unwrap().margin), (None, None));
    }
}
