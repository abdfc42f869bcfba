//! The Elo difference that a match shows, as fastchess and Fishtest calculate it.

/// Standard deviations either side that hold 95% of a normal distribution.
const CONFIDENCE: f64 = 1.959_963_984_540_054;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Elo {
    pub(crate) difference: f64,
    /// `None` where the interval reaches a score of 0 or 1, or the results show no variance.
    pub(crate) margin: Option<f64>,
}

/// How often so many games gave so many points.
struct Observed {
    count: f64,
    games: f64,
    points: f64,
}

impl Elo {
    /// From the counts of pairs and of single games by their half points, from none up. The two games of an opening
    /// are not independent, so a pair is one observation. `None` where one side has every point.
    pub(crate) fn of(pairs: [u64; 5], singles: [u64; 3]) -> Option<Elo> {
        let mut observations = Vec::new();
        for (games, counts) in [(2.0, &pairs[..]), (1.0, &singles[..])] {
            for (half_points, &count) in (0..).zip(counts) {
                observations.push(Observed { count: count as f64, games, points: f64::from(half_points) / 2.0 });
            }
        }
        let games: f64 = observations.iter().map(|seen| seen.count * seen.games).sum();
        let score = observations.iter().map(|seen| seen.count * seen.points).sum::<f64>() / games;
        let variance: f64 =
            observations.iter().map(|seen| seen.count * (seen.points - score * seen.games).powi(2)).sum();
        let error = CONFIDENCE * variance.sqrt() / games;
        let margin = difference(score + error).zip(difference(score - error)).map(|(high, low)| (high - low) / 2.0);
        Some(Elo { difference: difference(score)?, margin: margin.filter(|&margin| margin > 0.0) })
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
        let Elo { difference, margin } = Elo::of([2, 1, 4, 3, 0], [0; 3]).unwrap();
        assert_eq!(format!("{difference:.2} +/- {:.2}", margin.unwrap()), "-34.86 +/- 122.07");
        assert_eq!((Elo::of([0, 0, 0, 0, 3], [0; 3]), Elo::of([0, 1, 0, 0, 1], [0; 3]).unwrap().margin), (None, None));
    }
}
