//! Fills a suite with an engine: it checks the book's positions, and where they run out it adds
//! its own good alternatives, as late in the line as it can.

use std::collections::VecDeque;

use shakmaty::Position;

use super::examiner::{DRIFT, Examiner, Finding, SuiteCandidate};
use super::shard::Shard;
use super::{PATIENCE, Window, is_fresh};
use crate::chess::{KeyMap, KeySet, Line, Score};
use crate::error::Result;
use crate::format::suite::SuiteOpening;
use crate::play::{Book, Steering};
use crate::report::Report;

/// Fixed, so that the number of engines cannot change the suite.
const BATCH: usize = 48;
const BRANCHING_BATCH: usize = 16;
const ALTERNATIVES: usize = 10;
/// An alternative is good within this many centipawns of the best move.
const GOOD: i32 = 50;
/// Where a full search checks each result, a branching one has this fraction of its nodes.
const ROUGH_BRANCHING: u64 = 4;

/// How likely a search is to put a book's position in the window, the likeliest first. The grades
/// are coarse, so that the seed still decides the suite.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum WindowChance {
    WellInside,
    Inside,
    /// It is expected so many times the drift outside, rounded up.
    Unchecked(i32),
}

impl WindowChance {
    fn of(candidate: &SuiteCandidate, expected: Option<&Score>, window: Window) -> WindowChance {
        let expected = expected.copied().unwrap_or(Score::Centipawns(0));
        match candidate.is_expected {
            true if window.core().holds(Some(expected)) => WindowChance::WellInside,
            true => WindowChance::Inside,
            false => WindowChance::Unchecked((window.distance(expected) + DRIFT - 1) / DRIFT),
        }
    }
}

pub(super) struct Branching<'a> {
    examiner: Examiner,
    steering: Option<&'a Steering>,
    /// Lines still to look at, by length. The last are of full length.
    pools: Vec<VecDeque<SuiteCandidate>>,
    seen: Vec<KeySet>,
    suite: Vec<SuiteOpening>,
    /// What was passed over, and might fit.
    spare: Vec<SuiteCandidate>,
}

impl<'a> Branching<'a> {
    pub(super) fn new(book: &Book, steering: Option<&'a Steering>, examiner: Examiner, levels: Vec<Vec<Line>>) -> Self {
        let window = examiner.window;
        let mut branching = Branching {
            examiner,
            steering,
            pools: levels.iter().map(|_| VecDeque::new()).collect(),
            seen: vec![KeySet::default(); levels.len()],
            suite: Vec::new(),
            spare: Vec::new(),
        };
        // Each position's value, or else the last on the way to it.
        let mut expected = KeyMap::<Score>::default();
        for line in levels.into_iter().flatten() {
            let score = super::value(book, &line);
            let earlier = line.keys().iter().rev().nth(1).and_then(|key| expected.get(key)).copied();
            expected.extend(score.or(earlier).map(|score| (line.key(), score)));
            branching
                .offer(SuiteCandidate { line, is_expected: window.is_some_and(|window| window.holds(score)) }, score);
        }
        if let Some(window) = window {
            for pool in &mut branching.pools {
                let promise = |candidate: &SuiteCandidate| {
                    WindowChance::of(candidate, expected.get(&candidate.line.key()), window)
                };
                pool.make_contiguous().sort_by_cached_key(promise);
            }
        }
        branching
    }

    /// Queues a new line, unless its score, from White's side, is further from the window than its last plies can move it.
    fn offer(&mut self, candidate: SuiteCandidate, score: Option<Score>) {
        let length = candidate.line.len();
        let reach = DRIFT * (self.pools.len() - length) as i32;
        if self.examiner.window.zip(score).is_none_or(|(window, score)| window.distance(score) <= reach)
            && self.seen[length].insert(candidate.line.key())
        {
            self.pools[length].push_back(candidate);
        }
    }

    /// The stream of candidates never depends on which of them fit, so every shard sees the same one.
    pub(super) fn run(mut self, count: usize, shard: Shard, report: &mut dyn Report) -> Result<Vec<SuiteOpening>> {
        let mut quotas = shard.quotas(count);
        let wanted = quotas.iter().sum();
        let mut lanes = (0..quotas.len()).cycle().peekable();
        let mut unproductive = 0;
        report.stage("finding positions", wanted as u64);
        while self.suite.len() < wanted && unproductive < PATIENCE + BRANCHING_BATCH * self.pools.len() {
            let Some(length) = self.pools.iter().rposition(|pool| !pool.is_empty()) else { break };
            if length + 1 < self.pools.len() {
                unproductive += self.branch(length)?;
                continue;
            }
            let mut batch = Vec::new();
            let mut batch_lanes = Vec::new();
            while batch.len() < BATCH
                && let Some(&lane) = lanes.peek()
            {
                // Whether this lane needs another candidate depends on those that it has in the batch.
                let is_undecided =
                    quotas[lane] > 0 && batch_lanes.iter().filter(|&&other| other == lane).count() == quotas[lane];
                let Some(candidate) = self.pools[length].pop_front_if(|_| !is_undecided) else { break };
                lanes.next();
                if quotas[lane] > 0 {
                    batch.push(candidate);
                    batch_lanes.push(lane);
                } else {
                    self.spare.push(candidate);
                }
            }
            unproductive += batch.len();
            for (lane, finding) in batch_lanes.into_iter().zip(self.examiner.examine(batch)?) {
                match finding {
                    Finding::Fits(opening) => {
                        self.suite.push(opening);
                        quotas[lane] -= 1;
                        unproductive = 0;
                    }
                    Finding::Near(line) => {
                        self.spare.push(SuiteCandidate { line, is_expected: true });
                    }
                    Finding::Outside => {}
                }
            }
            report.progress(self.suite.len() as u64);
        }
        if shard.is_whole() {
            self.use_spare(wanted)?;
        }
        Ok(self.suite)
    }

    /// Where some lanes ran dry, an undivided suite can still use what the others passed over.
    fn use_spare(&mut self, wanted: usize) -> Result<()> {
        let mut spare = VecDeque::from(std::mem::take(&mut self.spare));
        while self.suite.len() < wanted && !spare.is_empty() {
            let batch = spare.drain(..BRANCHING_BATCH.min(spare.len())).collect();
            for finding in self.examiner.examine(batch)? {
                match finding {
                    Finding::Fits(opening) => self.suite.push(opening),
                    Finding::Near(line) => spare.push_back(SuiteCandidate { line, is_expected: true }),
                    Finding::Outside => {}
                }
            }
        }
        self.suite.truncate(wanted);
        Ok(())
    }

    /// Returns the number of searches.
    fn branch(&mut self, length: usize) -> Result<usize> {
        let pool = &mut self.pools[length];
        let lines: Vec<Line> = pool.drain(..BRANCHING_BATCH.min(pool.len())).map(|stem| stem.line).collect();
        let window = self.examiner.window;
        let nodes = self.examiner.short_search(if window.is_some() { ROUGH_BRANCHING } else { 1 }, ALTERNATIVES);
        for (line, scored_moves) in lines.iter().zip(self.examiner.alternatives(&lines, ALTERNATIVES, nodes)?) {
            let best = scored_moves.iter().map(|scored_move| scored_move.score.value()).max().unwrap_or(0);
            for scored_move in scored_moves {
                let longer = line.with(scored_move.mv);
                let score = Some(scored_move.score.seen_by(line.position().turn()));
                let is_wanted =
                    best - scored_move.score.value() <= GOOD || window.is_some_and(|window| window.holds(score));
                let is_avoided =
                    self.steering.is_some_and(|steering| steering.avoids(line.keys(), line.position(), scored_move.mv));
                if is_wanted && !is_avoided && is_fresh(&longer) {
                    self.offer(SuiteCandidate { line: longer, is_expected: false }, score);
                }
            }
        }
        Ok(lines.len())
    }
}
