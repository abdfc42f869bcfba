//! Has engines search a book's positions, and journals each result as it comes.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use crate::book::{Engine, Evaluation, MemoryBook, NewSearch, PackedMove, SearchScope, legal};
use crate::engine::{EnginePool, EngineSpec, SearchRequest, SearchResult};
use crate::error::{Error, Result};
use crate::formats::Destination;
use crate::formats::journal::{self, Journal};
use crate::report::Report;
use crate::text::counted;

const DEFAULT_NODES: u64 = 100_000;
/// Searches in a row without a score, after which the engine is taken to give none.
const MAX_MISSES: u32 = 8;
/// Each request holds a position, so a long list of tasks is asked in parts.
const MAX_REQUESTS: usize = 4096;

/// One search of a position in a book's graph.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlannedSearch {
    pub(super) index: usize,
    pub(super) scope: SearchScope,
    pub(super) nodes: u64,
}

/// How a job's searches are made.
#[derive(Clone, Debug)]
pub(crate) struct SearchOptions {
    pub(crate) engine: EngineSpec,
    pub(crate) threads: usize,
    /// `None` is as many as in the book's last run.
    pub(crate) nodes: Option<u64>,
    /// Whether other engines' searches are dropped, and so made again.
    pub(crate) replaces_others: bool,
}

/// Gives a linked book the searches that an interrupted run left in its journal, and counts them.
pub(super) fn resume(book: &mut MemoryBook, file: &Destination, report: &mut dyn Report) -> Result<usize> {
    let unsaved = journal::book::unsaved(file.path())?;
    let lines = unsaved.lines();
    let taken = unsaved.add_to(book)?;
    if taken < lines {
        let spoiled = counted(lines - taken, "line of the journal is", "lines of the journal are");
        report.warn(&format!("{}: {spoiled} damaged, and left out", file.path().display()));
    }
    Ok(taken)
}

pub(super) struct Searcher {
    path: PathBuf,
    engines: EnginePool,
    engine: Engine,
    /// A search is safe from a kill once it is in here.
    journal: Journal,
    /// For each search.
    pub(super) nodes: u64,
    /// Searches that an interrupted run had left.
    pub(super) resumed: usize,
    /// Searches that added nothing, and would add nothing again.
    unproductive: HashSet<(usize, SearchScope)>,
    ignores_searchmoves: bool,
    scored: u64,
    /// Of those, the searches that fell short.
    short: u64,
    misses: u32,
    /// How the engine failed on each position that it cannot search.
    failures: Vec<String>,
}

impl Searcher {
    /// Starts the engines, resumes an interrupted run, and opens the journal for new searches.
    pub(super) fn start(
        options: &SearchOptions,
        book: &mut MemoryBook,
        file: &Destination,
        report: &mut dyn Report,
    ) -> Result<Searcher> {
        let engines = EnginePool::start(&options.engine, options.threads)?;
        let engine = Engine::from(engines.name());
        if options.replaces_others {
            forget_others(book, &engine);
        }
        let resumed = resume(book, file, report)?;
        let nodes = options.nodes.or(book.notes.nodes).filter(|&nodes| nodes > 0).unwrap_or(DEFAULT_NODES);
        book.notes.nodes = Some(nodes);
        let journal = journal::book::open(file.path(), &engine.name, nodes)?;
        if let Some(other) = other_engine(book, &engine) {
            report.warn(&format!(
                "the book was evaluated by {}, and this is {}. Two engines' nodes do not compare, so its whole searches \
                 stay, and only other positions are searched; --replace-evaluations makes them all again",
                other.name, engine.name
            ));
        }
        Ok(Searcher {
            path: options.engine.path.clone(),
            engines,
            engine,
            journal,
            nodes,
            resumed,
            unproductive: HashSet::new(),
            ignores_searchmoves: false,
            scored: 0,
            short: 0,
            misses: 0,
            failures: Vec::new(),
        })
    }

    /// For when the book holds the searches.
    pub(super) fn clear_journal(&mut self) -> Result<()> {
        self.journal.clear()
    }

    /// Whether our searches can be weighed against this one, and so add to it.
    pub(super) fn can_improve(&self, known: &Evaluation<PackedMove>) -> bool {
        known.engine.is_comparable(&self.engine)
    }

    /// Whether a search of the usual size would add nothing to this one.
    pub(super) fn is_done(&self, known: &Evaluation<PackedMove>) -> bool {
        if self.can_improve(known) { known.budget() >= self.nodes } else { !known.fell_short() }
    }

    /// Says how the engine fell short of what it was asked.
    pub(super) fn report_shortfalls(&self, report: &mut dyn Report) {
        for failure in &self.failures {
            report.warn(&format!("{failure}; that position is left without an evaluation"));
        }
        if self.ignores_searchmoves {
            report.warn("the engine ignores `searchmoves`, so it added no second-best moves");
        }
        if 2 * self.short > self.scored {
            report.warn(&format!(
                "the engine stopped far short of its nodes in {} of {} searches, and the book records what it did search",
                self.short, self.scored
            ));
        }
    }

    pub(super) fn threads(&self) -> usize {
        self.engines.len()
    }

    pub(super) fn can_answer(&self, index: usize, scope: SearchScope) -> bool {
        !(self.unproductive.contains(&(index, scope)) || (scope == SearchScope::Rest && self.ignores_searchmoves))
    }

    /// Runs the tasks in order. `after` is called for each that gave a score, and can end the run.
    pub(super) fn run(
        &mut self,
        book: &mut MemoryBook,
        tasks: &[PlannedSearch],
        mut after: impl FnMut(&PlannedSearch) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut flow = ControlFlow::Continue(());
        for tasks in tasks.chunks(MAX_REQUESTS) {
            if flow.is_break() {
                break;
            }
            let requests: Vec<SearchRequest> = tasks.iter().map(|task| request(book, task)).collect();
            self.engines.analyse(&requests, |index, result| {
                let PlannedSearch { scope, nodes, index: position } = tasks[index];
                let Some(scored_move) = result.scored_moves().first() else {
                    self.unproductive.insert((position, scope));
                    self.ignores_searchmoves |= result == SearchResult::OnlyExcepted;
                    match result {
                        SearchResult::NoScore => self.misses += 1,
                        SearchResult::Failed(cause) => self.failures.push(cause),
                        _ => {}
                    }
                    return if self.misses < MAX_MISSES { Ok(flow) } else { Err(no_scores(&self.path)) };
                };
                self.scored += 1;
                self.misses = 0;
                let best = Some(PackedMove::of(scored_move.mv));
                let engine = Engine { asked: (scored_move.nodes < nodes).then_some(nodes), ..self.engine.clone() };
                let search = Evaluation { score: scored_move.score, best, nodes: scored_move.nodes, engine };
                self.short += u64::from(search.fell_short());
                let new = NewSearch { key: book.graph.key(position), scope, search };
                journal::book::append(&mut self.journal, &new)?;
                let is_kept = book.update(position, |record| {
                    new.add_to(record);
                    match scope {
                        SearchScope::All => record.evaluation.as_ref() == Some(&new.search),
                        SearchScope::Rest => record.alternatives.contains(&new.search),
                    }
                });
                if !is_kept {
                    self.unproductive.insert((position, scope));
                }
                if after(&tasks[index]).is_break() {
                    flow = ControlFlow::Break(());
                }
                Ok(flow)
            })?;
        }
        if self.misses > 0 && self.scored == 0 { Err(no_scores(&self.path)) } else { Ok(()) }
    }
}

fn other_engine(book: &MemoryBook, engine: &Engine) -> Option<Engine> {
    let evaluations = (0..book.graph.len()).filter_map(|index| book.facts.evaluation(index));
    evaluations.map(|search| search.engine).find(|other| !other.is_comparable(engine))
}

/// Values rest on the searches below them, so all go, and are backed up anew.
fn forget_others(book: &mut MemoryBook, engine: &Engine) {
    let mut has_forgotten = false;
    for index in book.searched() {
        has_forgotten |=
            book.update(index, |record| record.forget_searches(|search| search.engine.name != engine.name));
    }
    for index in (0..book.graph.len()).filter(|_| has_forgotten) {
        book.update(index, |record| record.edges.iter_mut().for_each(|edge| edge.value = None));
    }
}

fn request(book: &MemoryBook, task: &PlannedSearch) -> SearchRequest {
    let here = book.graph.replay(task.index);
    let mut except = Vec::new();
    if task.scope == SearchScope::Rest {
        let node = legal(book.facts.get(task.index), &here.position);
        except.extend(node.edges.iter().filter(|edge| edge.value.is_some()).map(|edge| edge.mv));
        except.extend(node.searches().filter_map(|search| search.best));
    }
    SearchRequest { except, ..SearchRequest::new(&here.position, task.nodes) }
}

fn no_scores(engine: &Path) -> Error {
    Error::data(engine, "the engine gives no scores, so it cannot evaluate; no evaluation was lost. Use one that does")
}
