//! Fills a suite with an engine: it checks the book's positions, and where they run out it adds
//! its own good alternatives, as late in the line as it can.

use std::collections::VecDeque;

use shakmaty::{Chess, Position};

use super::Report;
use super::stems::is_fresh;
use super::window::Window;
use crate::chess::{KeySet, Line, Score};
use crate::engine::{Analysts, Verdict};
use crate::error::Result;
use crate::library::Library;

/// Fixed, so that the number of engines cannot change the suite.
const BATCH: usize = 16;
const ALTERNATIVES: usize = 6;
/// An alternative is good within this many centipawns of the best move.
const GOOD: i32 = 50;
/// How far two evaluations of one position may differ, and how far each further ply may move one.
const DRIFT: i32 = 30;
/// Searches in a row without a new position, after which the window counts as out of reach.
const PATIENCE: usize = 500;

pub(super) struct Branching {
    window: Option<Window>,
    analysts: Analysts,
    /// Lines still to look at, by length. The last are of full length.
    pools: Vec<VecDeque<Line>>,
    seen: Vec<KeySet>,
}

impl Branching {
    pub(super) fn new(
        window: Option<Window>,
        library: &Library,
        analysts: Analysts,
        mut levels: Vec<Vec<Line>>,
        full_length: Vec<Line>,
    ) -> Branching {
        levels.push(full_length);
        let mut branching = Branching {
            window,
            analysts,
            pools: vec![VecDeque::new(); levels.len()],
            seen: vec![KeySet::default(); levels.len()],
        };
        for line in levels.into_iter().flatten() {
            let score = library.score(line.key());
            branching.offer(line, score);
        }
        branching
    }

    /// Queues a new line, unless its score, from White's side, is too far from the window.
    fn offer(&mut self, line: Line, score: Option<Score>) {
        let reach = DRIFT * (self.pools.len() - line.len()) as i32;
        if self.window.zip(score).is_none_or(|(window, score)| window.distance(score) <= reach)
            && self.seen[line.len()].insert(line.key())
        {
            self.pools[line.len()].push_back(line);
        }
    }

    pub(super) fn run(mut self, count: usize, report: &mut dyn Report) -> Result<Vec<Line>> {
        let (mut suite, mut fruitless) = (Vec::new(), 0);
        report.stage("finding positions", count as u64);
        while suite.len() < count && fruitless < PATIENCE + BATCH * self.pools.len() {
            let Some(length) = self.pools.iter().rposition(|pool| !pool.is_empty()) else { break };
            let pool = &mut self.pools[length];
            let (lines, before): (Vec<Line>, _) = (pool.drain(..BATCH.min(pool.len())).collect(), suite.len());
            fruitless += lines.len();
            match self.window {
                _ if length + 1 < self.pools.len() => self.branch(&lines)?,
                None => suite.extend(lines),
                Some(window) => {
                    let verdicts = self.analyse(&lines, 1)?;
                    let fits =
                        |line: &Line, best: &Verdict| window.distance(best.score.seen_by(line.position().turn())) == 0;
                    suite.extend(
                        lines
                            .into_iter()
                            .zip(verdicts)
                            .filter(|(line, verdicts)| verdicts.first().is_some_and(|best| fits(line, best)))
                            .map(|(line, _)| line),
                    );
                }
            }
            if suite.len() > before {
                fruitless = 0;
            }
            report.progress(suite.len().min(count) as u64);
        }
        suite.truncate(count);
        Ok(suite)
    }

    fn branch(&mut self, lines: &[Line]) -> Result<()> {
        for (line, verdicts) in lines.iter().zip(self.analyse(lines, ALTERNATIVES)?) {
            let best = verdicts.iter().map(|verdict| verdict.score.value()).max().unwrap_or(0);
            for verdict in verdicts {
                let (longer, score) = (line.with(verdict.mv), verdict.score.seen_by(line.position().turn()));
                let is_wanted = best - verdict.score.value() <= GOOD
                    || self.window.is_some_and(|window| window.distance(score) == 0);
                if is_wanted && is_fresh(&longer) {
                    self.offer(longer, Some(score));
                }
            }
        }
        Ok(())
    }

    fn analyse(&mut self, lines: &[Line], alternatives: usize) -> Result<Vec<Vec<Verdict>>> {
        let positions: Vec<Chess> = lines.iter().map(|line| line.position().clone()).collect();
        let mut found = vec![Vec::new(); lines.len()];
        self.analysts.analyse(&positions, alternatives, |index, verdicts| {
            found[index] = verdicts;
            Ok(())
        })?;
        Ok(found)
    }
}
