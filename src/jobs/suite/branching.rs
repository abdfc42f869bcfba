//! Fills a suite with an engine: it checks the book's positions, and where they run out it adds
//! its own good alternatives, as late in the line as it can.

use std::collections::VecDeque;

use shakmaty::{Chess, Position};

use super::shard::Shard;
use super::window::Window;
use crate::chess::{KeySet, Line, Score};
use crate::engine::{Analysts, Answer, Question, Verdict};
use crate::error::Result;
use crate::play::Book;
use crate::report::Report;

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
    nodes: u64,
    /// Lines still to look at, by length. The last are of full length.
    pools: Vec<VecDeque<Line>>,
    seen: Vec<KeySet>,
}

impl Branching {
    pub(super) fn new(
        window: Option<Window>,
        book: &Book,
        analysts: Analysts,
        nodes: u64,
        levels: Vec<Vec<Line>>,
    ) -> Branching {
        let mut branching = Branching {
            window,
            analysts,
            nodes,
            pools: vec![VecDeque::new(); levels.len()],
            seen: vec![KeySet::default(); levels.len()],
        };
        for line in levels.into_iter().flatten() {
            let score = super::value(book, &line);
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

    /// The stream of candidates never depends on which of them fit, so every shard sees the same one.
    pub(super) fn run(mut self, count: usize, shard: Shard, report: &mut dyn Report) -> Result<Vec<Line>> {
        let mut quotas = shard.quotas(count);
        let (wanted, mut lanes) = (quotas.iter().sum(), (0..quotas.len()).cycle());
        let (mut suite, mut spare, mut fruitless) = (Vec::new(), Vec::new(), 0);
        report.stage("finding positions", wanted as u64);
        while suite.len() < wanted && fruitless < PATIENCE + BATCH * self.pools.len() {
            let Some(length) = self.pools.iter().rposition(|pool| !pool.is_empty()) else { break };
            let (is_full_length, mut batch) = (length + 1 == self.pools.len(), Vec::new());
            while batch.len() < BATCH
                && let Some(line) = self.pools[length].pop_front()
            {
                match is_full_length.then(|| lanes.next()).flatten() {
                    Some(lane) if quotas[lane] == 0 => spare.push(line),
                    lane => batch.push((lane.unwrap_or(0), line)),
                }
            }
            fruitless += batch.len();
            let (batch_lanes, lines): (Vec<usize>, Vec<Line>) = batch.into_iter().unzip();
            if !is_full_length {
                self.branch(&lines)?;
                continue;
            }
            for ((lane, fits), line) in batch_lanes.into_iter().zip(self.fit(&lines)?).zip(lines) {
                if quotas[lane] == 0 {
                    spare.push(line);
                } else if fits {
                    suite.push(line);
                    (quotas[lane], fruitless) = (quotas[lane] - 1, 0);
                }
            }
            report.progress(suite.len() as u64);
        }
        // Where some lanes ran dry, an undivided suite can still use what the full ones passed over.
        for lines in spare.chunks(BATCH).filter(|_| shard.is_whole()) {
            if suite.len() < wanted {
                suite
                    .extend(lines.iter().zip(self.fit(lines)?).filter(|(_, fits)| *fits).map(|(line, _)| line.clone()));
            }
        }
        suite.truncate(wanted);
        Ok(suite)
    }

    /// Whether each line ends inside the window.
    fn fit(&mut self, lines: &[Line]) -> Result<Vec<bool>> {
        let Some(window) = self.window else { return Ok(vec![true; lines.len()]) };
        let fits = |(line, verdicts): (&Line, Vec<Verdict>)| {
            verdicts.first().is_some_and(|best| window.distance(best.score.seen_by(line.position().turn())) == 0)
        };
        Ok(lines.iter().zip(self.analyse(lines, 1)?).map(fits).collect())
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
        let ask = |position: Chess| Question { position, nodes: self.nodes, lines: alternatives, except: Vec::new() };
        let questions: Vec<Question> = lines.iter().map(|line| ask(line.position().clone())).collect();
        let mut found = vec![Vec::new(); lines.len()];
        self.analysts.analyse(&questions, |index, answer: Answer| {
            found[index] = answer.verdicts().to_vec();
            Ok(std::ops::ControlFlow::Continue(()))
        })?;
        Ok(found)
    }
}

/// Whether a game could start here: it is not over, and has not gone round in a circle.
fn is_fresh(line: &Line) -> bool {
    line.occurrences(line.key()) == 1 && !line.is_over()
}
