//! Has engines search a draft's positions, and journals each result as it comes.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::book::{Draft, Graph, legal};
use crate::chess::{Evaluation, Key};
use crate::engine::{Analysts, Answer, Question};
use crate::error::{Error, Result};
use crate::format::journal::{Entry, Scope};
use crate::format::packed::Packed;

pub(super) const DEFAULT_NODES: u64 = 100_000;
/// Searches in a row without a score, after which the engine is taken to give none.
const MAX_MISSES: u32 = 8;
/// Each question holds a position, so a long list of tasks is asked in parts.
const QUESTIONS: usize = 4096;

/// One search of a position in a [`Graph`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub(super) index: usize,
    pub(super) scope: Scope,
    pub(super) nodes: u64,
}

pub(super) struct Searcher {
    path: PathBuf,
    analysts: Analysts,
    engine: Arc<str>,
    /// Searches that gave nothing, and would give nothing again.
    fruitless: HashSet<(Key, Scope)>,
    pub(super) ignores_searchmoves: bool,
    has_scored: bool,
    misses: u32,
}

impl Searcher {
    pub(super) fn start(path: &Path, threads: usize) -> Result<Searcher> {
        let analysts = Analysts::start(path, threads)?;
        Ok(Searcher {
            path: path.to_owned(),
            engine: analysts.name().into(),
            analysts,
            fruitless: HashSet::new(),
            ignores_searchmoves: false,
            has_scored: false,
            misses: 0,
        })
    }

    pub(super) fn engine(&self) -> &str {
        &self.engine
    }

    pub(super) fn threads(&self) -> usize {
        self.analysts.len()
    }

    pub(super) fn can_answer(&self, key: Key, scope: Scope) -> bool {
        !(self.fruitless.contains(&(key, scope)) || (scope == Scope::Rest && self.ignores_searchmoves))
    }

    /// Runs the tasks in order. `after` hears of each that gave a score, and can end the run.
    pub(super) fn run(
        &mut self,
        draft: &mut Draft,
        graph: &Graph,
        tasks: &[Task],
        mut after: impl FnMut(&Task) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut flow = ControlFlow::Continue(());
        for tasks in tasks.chunks(QUESTIONS) {
            if flow.is_break() {
                break;
            }
            let questions: Vec<Question> = tasks.iter().map(|task| question(draft, graph, task)).collect();
            self.analysts.analyse(&questions, |index, answer| {
                let Task { scope, nodes, index: position } = tasks[index];
                let key = graph.key(position);
                let Some(verdict) = answer.verdicts().first() else {
                    self.fruitless.insert((key, scope));
                    self.ignores_searchmoves |= answer == Answer::OnlyExcepted;
                    if answer == Answer::NoScore {
                        self.misses += 1;
                    }
                    return if self.misses < MAX_MISSES { Ok(flow) } else { Err(no_scores(&self.path)) };
                };
                self.has_scored = true;
                self.misses = 0;
                let best = Some(Packed::of(verdict.mv));
                let search = Evaluation { score: verdict.score, best, nodes, engine: self.engine.clone() };
                draft.note(Entry { key, scope, search })?;
                if after(&tasks[index]).is_break() {
                    flow = ControlFlow::Break(());
                }
                Ok(flow)
            })?;
        }
        if self.misses > 0 && !self.has_scored { Err(no_scores(&self.path)) } else { Ok(()) }
    }
}

fn question(draft: &Draft, graph: &Graph, task: &Task) -> Question {
    let here = graph.reached(task.index);
    let mut except = Vec::new();
    if task.scope == Scope::Rest {
        let node = legal(draft.record(here.key).cloned().unwrap_or_default(), &here.position);
        except.extend(node.edges.iter().filter(|edge| edge.value.is_some()).map(|edge| edge.mv));
        except.extend(node.searches().filter_map(|search| search.best));
    }
    Question { except, ..Question::new(&here.position, task.nodes) }
}

fn no_scores(engine: &Path) -> Error {
    Error::data(engine, "the engine gives no scores, so it cannot evaluate; no evaluation was lost. Use one that does")
}
