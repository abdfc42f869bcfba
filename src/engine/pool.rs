//! Evaluations from UCI engines that work side by side, one a core.

use std::ops::ControlFlow;
use std::sync::mpsc;

use shakmaty::Position;

use super::analysis::AnalysisEngine;
use super::{EngineSpec, ScoredMove, SearchRequest, SearchResult};
use crate::chess::Score;
use crate::error::{Error, Result};

/// One position may have nothing to search. So many in a row show a fault of the engine.
const MIN_SAMPLE: usize = 4;
/// No search ends by itself after fewer nodes, unless it finds a mate.
const MIN_NODES: u64 = 100;

fn is_unsearched((request, best): (&SearchRequest, &ScoredMove)) -> bool {
    best.nodes < MIN_NODES.min(request.nodes / 10) && best.score.mate().is_none()
}

pub(crate) struct EnginePool {
    engines: Vec<AnalysisEngine>,
}

/// A search that has ended, and so an engine that is free.
struct FinishedSearch {
    engine: usize,
    request: usize,
    answer: Result<SearchResult>,
}

impl EnginePool {
    /// Starts at least one engine.
    pub(crate) fn start(spec: &EngineSpec, count: usize) -> Result<EnginePool> {
        let engines = (0..count.max(1)).map(|_| AnalysisEngine::start(spec)).collect::<Result<_>>()?;
        Ok(EnginePool { engines })
    }

    pub(crate) fn name(&self) -> &str {
        self.engines.first().map_or("", |engine| &engine.name)
    }

    pub(crate) fn len(&self) -> usize {
        self.engines.len()
    }

    /// Each request's scored moves, in the order of the requests. `note` gets each real search as it ends.
    pub(crate) fn scored_moves(
        &mut self,
        requests: &[SearchRequest],
        mut note: impl FnMut(&SearchRequest, &[ScoredMove]) -> Result<()>,
    ) -> Result<Vec<Vec<ScoredMove>>> {
        let mut found = vec![Vec::new(); requests.len()];
        self.analyse(requests, |index, answer| {
            if let SearchResult::Failed(cause) = &answer {
                log::warn!("{cause}; the position is left out");
            }
            found[index] = answer.scored_moves().to_vec();
            if found[index].first().is_some_and(|best| !is_unsearched((&requests[index], best))) {
                note(&requests[index], &found[index])?;
            }
            Ok(ControlFlow::Continue(()))
        })?;
        let mut searches = requests.iter().zip(&found).filter_map(|(request, moves)| Some((request, moves.first()?)));
        if searches.clone().count() >= MIN_SAMPLE && searches.all(is_unsearched) {
            let cause = "ignores `go nodes` and answers at once, so its scores mean nothing here; use another engine";
            return Err(Error::Data(format!("{} {cause}", self.name())));
        }
        Ok(found)
    }

    /// Each position's score from White's side, where the engine gives one.
    pub(crate) fn evaluate(&mut self, requests: &[SearchRequest]) -> Result<Vec<Option<Score>>> {
        Ok(requests
            .iter()
            .zip(self.scored_moves(requests, |_, _| Ok(()))?)
            .map(|(request, scored_moves)| Some(scored_moves.first()?.score.seen_by(request.position.turn())))
            .collect())
    }

    /// Hands the requests out in order, and delivers the answers by index as they finish. After a
    /// `Break` or an engine's last failure no search starts, but those that are running are still
    /// delivered. After an error from `deliver`, nothing is.
    pub(crate) fn analyse(
        &mut self,
        requests: &[SearchRequest],
        mut deliver: impl FnMut(usize, SearchResult) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut unasked = 0..requests.len();
        let mut running = self.len().min(requests.len());
        std::thread::scope(|scope| {
            let (finished, results) = mpsc::channel();
            let mut inboxes = Vec::new();
            for (engine, worker) in self.engines.iter_mut().enumerate() {
                let Some(first) = unasked.next() else { break };
                let (inbox, later) = mpsc::channel();
                inboxes.push(inbox);
                let finished = finished.clone();
                scope.spawn(move || {
                    for request in std::iter::once(first).chain(later) {
                        let answer = worker.answer(&requests[request]);
                        let _ = finished.send(FinishedSearch { engine, request, answer });
                    }
                });
            }

            let mut is_stopping = false;
            let mut failure = None;
            while running > 0
                && let Ok(FinishedSearch { engine, request, answer }) = results.recv()
            {
                match answer {
                    Ok(answer) => is_stopping |= deliver(request, answer)?.is_break(),
                    Err(error) => {
                        is_stopping = true;
                        failure.get_or_insert(error);
                    }
                }
                match unasked.next() {
                    Some(next) if !is_stopping => _ = inboxes[engine].send(next),
                    _ => running -= 1,
                }
            }
            failure.map_or(Ok(()), Err)
        })
    }
}

#[cfg(all(test, unix))]
mod tests;
