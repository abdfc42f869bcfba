//! Has engines search a draft's positions, and journals each result as it comes.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use crate::book::{Draft, Engine, Evaluation, Graph, PackedMove, legal};
use crate::chess::Key;
use crate::engine::{EnginePool, EngineSpec, SearchRequest, SearchResult};
use crate::error::{Error, Result};
use crate::formats::journal::{self, Journal, JournalEntry, SearchScope};
use crate::formats::{Destination, apply_journal, write_tbk};
use crate::report::Report;
use crate::text::counted;

const DEFAULT_NODES: u64 = 100_000;
/// Searches in a row without a score, after which the engine is taken to give none.
const MAX_MISSES: u32 = 8;
/// Each request holds a position, so a long list of tasks is asked in parts.
const MAX_REQUESTS: usize = 4096;

/// One search of a position in a [`Graph`].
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

/// Gives a draft the searches that an interrupted run left in its book's journal, and counts them.
pub(super) fn resume(draft: &mut Draft, book: &Destination, report: &mut dyn Report) -> Result<usize> {
    let unsaved = journal::unsaved(book.path())?;
    draft.notes.nodes = unsaved.nodes.or(draft.notes.nodes);
    let lines = unsaved.entries.len() + unsaved.spoiled;
    let taken = apply_journal(draft, unsaved)?;
    if taken < lines {
        let spoiled = counted(lines - taken, "line of the journal is", "lines of the journal are");
        report.warn(&format!("{}: {spoiled} damaged, and left out", book.path().display()));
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
    unproductive: HashSet<(Key, SearchScope)>,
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
        draft: &mut Draft,
        book: &Destination,
        report: &mut dyn Report,
    ) -> Result<Searcher> {
        let engines = EnginePool::start(&options.engine, options.threads)?;
        let engine = Engine::from(engines.name());
        if options.replaces_others {
            forget_others(draft, &engine);
        }
        let resumed = resume(draft, book, report)?;
        let nodes = options.nodes.or(draft.notes.nodes).filter(|&nodes| nodes > 0).unwrap_or(DEFAULT_NODES);
        draft.notes.nodes = Some(nodes);
        let journal = Journal::open(book.path(), &engine.name, nodes)?;
        if let Some(other) = other_engine(draft, &engine) {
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

    /// Writes the book, and empties the journal.
    pub(super) fn save(&mut self, draft: &mut Draft, book: &Destination) -> Result<()> {
        write_tbk(draft, book.output()?)?.commit()?;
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

    pub(super) fn can_answer(&self, key: Key, scope: SearchScope) -> bool {
        !(self.unproductive.contains(&(key, scope)) || (scope == SearchScope::Rest && self.ignores_searchmoves))
    }

    /// Runs the tasks in order. `after` is called for each that gave a score, and can end the run.
    pub(super) fn run(
        &mut self,
        draft: &mut Draft,
        graph: &Graph,
        tasks: &[PlannedSearch],
        mut after: impl FnMut(&PlannedSearch) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut flow = ControlFlow::Continue(());
        for tasks in tasks.chunks(MAX_REQUESTS) {
            if flow.is_break() {
                break;
            }
            let requests: Vec<SearchRequest> = tasks.iter().map(|task| request(draft, graph, task)).collect();
            self.engines.analyse(&requests, |index, result| {
                let PlannedSearch { scope, nodes, index: position } = tasks[index];
                let key = graph.key(position);
                let Some(scored_move) = result.scored_moves().first() else {
                    self.unproductive.insert((key, scope));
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
                let entry = JournalEntry { key, scope, search: search.clone() };
                self.journal.append(&entry)?;
                entry.add_to(draft);
                let is_kept = draft.record(key).is_some_and(|record| record.searches().any(|kept| *kept == search));
                let is_evaluation = draft.record(key).is_some_and(|record| record.evaluation == Some(search));
                if !is_kept || (scope == SearchScope::All && !is_evaluation) {
                    self.unproductive.insert((key, scope));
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

fn other_engine(draft: &mut Draft, engine: &Engine) -> Option<Engine> {
    let evaluations = draft.records_mut().filter_map(|(_, record)| record.evaluation.as_ref());
    evaluations.map(|search| &search.engine).find(|other| !other.is_comparable(engine)).cloned()
}

/// Values rest on the searches below them, so all go, and are backed up anew.
fn forget_others(draft: &mut Draft, engine: &Engine) {
    let mut has_forgotten = false;
    for (_, record) in draft.records_mut() {
        has_forgotten |= record.forget_searches(|search| search.engine.name != engine.name);
    }
    for (_, record) in draft.records_mut().filter(|_| has_forgotten) {
        for edge in &mut record.edges {
            edge.value = None;
        }
    }
}

fn request(draft: &Draft, graph: &Graph, task: &PlannedSearch) -> SearchRequest {
    let here = graph.reached(task.index);
    let mut except = Vec::new();
    if task.scope == SearchScope::Rest {
        let node = legal(draft.record(here.key).cloned().unwrap_or_default(), &here.position);
        except.extend(node.edges.iter().filter(|edge| edge.value.is_some()).map(|edge| edge.mv));
        except.extend(node.searches().filter_map(|search| search.best));
    }
    SearchRequest { except, ..SearchRequest::new(&here.position, task.nodes) }
}

fn no_scores(engine: &Path) -> Error {
    Error::data(engine, "the engine gives no scores, so it cannot evaluate; no evaluation was lost. Use one that does")
}
