//! Fills a suite with an engine: it checks the book's positions, and where they run out it adds
//! its own good alternatives, as late in the line as it can.

use std::collections::VecDeque;

use shakmaty::Position;

use super::collector::SuiteCandidate;
use super::drawn::value;
use super::examiner::DRIFT;
use super::{Collector, Examiner, SuiteOptions, Window, is_fresh};
use crate::book::Book;
use crate::chess::{KeyMap, KeySet, Line, Score};
use crate::error::Result;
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
    options: &'a SuiteOptions<'a>,
    /// Lines still to look at, by length, to branch from. The last pool has the candidates instead.
    pools: Vec<VecDeque<SuiteCandidate>>,
    seen: Vec<KeySet>,
    /// What was passed over, and might fit.
    spare: VecDeque<SuiteCandidate>,
}

impl<'a> Branching<'a> {
    /// `stems` has the book's lines of each length but the greatest, and `ends` those of every wanted length.
    pub(super) fn new(book: &Book, options: &'a SuiteOptions, stems: Vec<Vec<Line>>, ends: Vec<Line>) -> Self {
        let window = options.window;
        let pools = (0..=stems.len()).map(|_| VecDeque::new()).collect();
        let mut branching =
            Branching { options, pools, seen: vec![KeySet::default(); stems.len() + 1], spare: VecDeque::new() };
        // Each position's value, or else the last on the way to it.
        let mut expected = KeyMap::<Score>::default();
        for (pool, lines) in stems.into_iter().chain([ends]).enumerate() {
            for line in lines {
                let score = value(book, &line);
                let earlier = line.keys().iter().rev().nth(1).and_then(|key| expected.get(key)).copied();
                expected.extend(score.or(earlier).map(|score| (line.key(), score)));
                let is_expected = window.is_some_and(|window| window.holds(score));
                branching.queue(pool, SuiteCandidate::new(line, is_expected), score);
            }
        }
        if let Some(window) = window {
            for pool in &mut branching.pools {
                pool.make_contiguous().sort_by_cached_key(|candidate| {
                    WindowChance::of(candidate, expected.get(&candidate.opening.line.key()), window)
                });
            }
        }
        branching
    }

    /// Queues a new line, unless its score, from White's side, is further from the window than its last plies can move it.
    fn queue(&mut self, pool: usize, candidate: SuiteCandidate, score: Option<Score>) {
        let reach = DRIFT * (self.pools.len() - pool) as i32;
        if self.options.window.zip(score).is_none_or(|(window, score)| window.distance(score) <= reach)
            && self.seen[pool].insert(candidate.opening.line.key())
        {
            self.pools[pool].push_back(candidate);
        }
    }

    /// Queues a line that the engine has made: as a stem, as a candidate, or as both.
    fn queue_branch(&mut self, line: Line, score: Option<Score>) {
        let last = self.pools.len() - 1;
        if line.len() < last {
            self.queue(line.len(), SuiteCandidate::new(line.clone(), false), score);
        }
        if line.len() >= self.options.plies.unwrap_or_default().least {
            self.queue(last, SuiteCandidate::new(line, false), score);
        }
    }

    /// The stream of candidates never depends on which of them fit, so every shard sees the same one.
    pub(super) fn run(mut self, collector: &mut Collector, report: &mut dyn Report) -> Result<()> {
        let mut lanes = (0..collector.quotas().len()).cycle().peekable();
        report.stage("finding positions", collector.missing() as u64);
        while collector.is_hopeful(BRANCHING_BATCH * self.pools.len()) {
            let Some(length) = self.pools.iter().rposition(|pool| !pool.is_empty()) else { break };
            if let Some(examiner) = collector.examiner().filter(|_| length + 1 < self.pools.len()) {
                let searches = self.branch(length, examiner)?;
                collector.spend(searches);
                continue;
            }
            let mut batch: Vec<SuiteCandidate> = Vec::new();
            while batch.len() < BATCH
                && let Some(&lane) = lanes.peek()
            {
                // Whether this lane needs another candidate depends on those that it has in the batch.
                let quota = collector.quotas()[lane];
                let is_undecided = quota > 0 && batch.iter().filter(|other| other.lane == Some(lane)).count() == quota;
                let Some(candidate) = self.pools[length].pop_front_if(|_| !is_undecided) else { break };
                lanes.next();
                if quota > 0 {
                    batch.push(SuiteCandidate { lane: Some(lane), ..candidate });
                } else {
                    self.spare.push_back(candidate);
                }
            }
            self.spare.extend(collector.offer(batch)?);
            report.progress(collector.found());
        }
        // Where some lanes ran dry, an undivided suite can still use what the others passed over.
        while self.options.shard.is_whole() && collector.missing() > 0 && !self.spare.is_empty() {
            let batch = self.spare.drain(..BRANCHING_BATCH.min(self.spare.len())).collect();
            self.spare.extend(collector.offer(batch)?);
        }
        Ok(())
    }

    /// Returns the number of searches.
    fn branch(&mut self, length: usize, examiner: &mut Examiner) -> Result<usize> {
        let pool = &mut self.pools[length];
        let lines: Vec<Line> = pool.drain(..BRANCHING_BATCH.min(pool.len())).map(|stem| stem.opening.line).collect();
        let SuiteOptions { window, steering, .. } = *self.options;
        let nodes = examiner.short_search(if window.is_some() { ROUGH_BRANCHING } else { 1 }, ALTERNATIVES);
        for (line, scored_moves) in lines.iter().zip(examiner.alternatives(&lines, ALTERNATIVES, nodes)?) {
            let best = scored_moves.iter().map(|scored_move| scored_move.score.value()).max().unwrap_or(0);
            for scored_move in scored_moves {
                let longer = line.with(scored_move.mv);
                let score = Some(scored_move.score.seen_by(line.position().turn()));
                let is_wanted =
                    best - scored_move.score.value() <= GOOD || window.is_some_and(|window| window.holds(score));
                let is_avoided = steering
                    .is_some_and(|steering| !steering.course(line.keys()).allows(line.position(), scored_move.mv));
                if is_wanted && !is_avoided && is_fresh(&longer) {
                    self.queue_branch(longer, score);
                }
            }
        }
        Ok(lines.len())
    }
}
