//! A suite's searches, each of which is made only once, however often the run is stopped.

use std::path::Path;

use shakmaty::Chess;

use crate::book::PackedMove;
use crate::chess::Key;
use crate::engine::{EnginePool, EngineSpec, ScoredMove, SearchRequest};
use crate::error::Result;
use crate::files::is_stream;
use crate::formats::journal::Journal;
use crate::formats::journal::suite::{self, Answers, NotedMove};

pub(crate) struct Searches {
    engines: EnginePool,
    /// A stream has no place for one.
    journal: Option<Journal>,
    /// Those of earlier runs.
    answers: Answers,
    resumed: u64,
}

impl Searches {
    /// For the holder of the output's lock.
    pub(crate) fn start(engine: &EngineSpec, threads: usize, output: &Path) -> Result<Searches> {
        let engines = EnginePool::start(engine, threads)?;
        let mut name = engines.name().to_owned();
        for option in &engine.options {
            name += &format!(", {}={}", option.name, option.value.as_deref().unwrap_or_default());
        }
        if is_stream(output) {
            return Ok(Searches { engines, journal: None, answers: Answers::new(), resumed: 0 });
        }
        let answers = suite::answers(output, &name)?;
        let journal = suite::open(output, &name)?;
        Ok(Searches { engines, journal: Some(journal), answers, resumed: 0 })
    }

    /// Each request's scored moves, in the order of the requests.
    pub(super) fn scored_moves(&mut self, requests: &[SearchRequest]) -> Result<Vec<Vec<ScoredMove>>> {
        let known = Vec::from_iter(requests.iter().map(|request| self.known(request)));
        let open = requests.iter().zip(&known).filter(|(_, known)| known.is_none()).map(|(request, _)| request.clone());
        let searched = self.engines.scored_moves(&Vec::from_iter(open), |request, answer| match &mut self.journal {
            Some(journal) => suite::append(journal, &question(request), answer.iter().map(noted)),
            None => Ok(()),
        })?;
        self.resumed += (requests.len() - searched.len()) as u64;
        let mut searched = searched.into_iter();
        Ok(known.into_iter().map(|known| known.or_else(|| searched.next()).unwrap_or_default()).collect())
    }

    fn known(&self, request: &SearchRequest) -> Option<Vec<ScoredMove>> {
        let answer = self.answers.get(&question(request))?;
        answer.iter().map(|noted| scored(noted, &request.position)).collect()
    }

    /// For a suite that is written. Returns how many searches an interrupted run had left.
    pub(crate) fn finish(self) -> Result<u64> {
        self.journal.map_or(Ok(()), |mut journal| journal.clear())?;
        Ok(self.resumed)
    }
}

/// All that an answer depends on, as one word.
fn question(request: &SearchRequest) -> String {
    let SearchRequest { position, nodes, lines, bounds, .. } = request;
    let bounds = bounds
        .as_ref()
        .map(|bounds| format!(",{}..{},{}", bounds.scores.start(), bounds.scores.end(), bounds.from_nodes));
    format!("{:016x},{nodes},{lines}{}", Key::of(position).0, bounds.unwrap_or_default())
}

fn noted(scored: &ScoredMove) -> NotedMove {
    NotedMove { mv: PackedMove::of(scored.mv), score: scored.score, nodes: scored.nodes }
}

fn scored(noted: &NotedMove, position: &Chess) -> Option<ScoredMove> {
    Some(ScoredMove { mv: noted.mv.legal_in(position)?, score: noted.score, nodes: noted.nodes })
}
