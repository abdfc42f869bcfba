//! Evaluates and extends a book in place. It takes the evaluations that exist already, and then works in rounds: plan
//! where searches matter most, make them, take in the engine's good moves, and back the values up.

mod attention;
mod import;
mod plan;
mod region;
mod sources;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use self::attention::valued_share;
use self::import::import;
use self::plan::{Plan, Until, plan};
use self::region::Region;
use super::SearchOptions;
use super::searches::{Searcher, resume};
use crate::book::bridges::{Continuations, walk_with_bridges};
use crate::book::{Book, BookBytes, Draft, Edge, Library, PackedMove, Record, Source, TbkReader, back_up, roots};
use crate::chess::KeyMap;
use crate::error::{Error, Result};
use crate::files::FileKind;
use crate::formats::journal::{self, SearchScope};
use crate::formats::{self, Destination, write_tbk};
use crate::names::Target;
use crate::play::Steering;
use crate::report::Report;

pub(crate) use self::import::Imported;

/// The engine's move joins the book when it is within this many centipawns of the best.
const GOOD: i32 = 30;
/// For each engine: well under a minute's work, and far more than planning takes.
const NODES_A_ROUND: u64 = 30_000_000;
const MIN_SEARCHES_A_ROUND: u64 = 4;
/// The journal holds each search at once. This is how far the book itself may lag.
const SAVE_INTERVAL: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub(crate) struct GrowOptions<'a> {
    pub(crate) book: &'a Path,
    /// Files and books to take evaluations from.
    pub(crate) evaluations: &'a [PathBuf],
    /// The books that the opponents play from, in place of this one's games.
    pub(crate) opponents: &'a [PathBuf],
    /// `None` searches nothing, and adds no move.
    pub(crate) search: Option<SearchOptions>,
    /// With neither budget, it ends once the book's own positions are evaluated.
    pub(crate) searches: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) library: &'a Library,
    /// The opening that is to grow.
    pub(crate) target: Option<Target>,
}

/// What changed.
#[derive(Debug, Default)]
pub(crate) struct Grown {
    pub(crate) imported: Imported,
    pub(crate) searches: u64,
    /// Of those, the searches for a move outside the book.
    pub(crate) alternatives: u64,
    /// Of those, the deeper searches of a position that had one.
    pub(crate) deepened: u64,
    /// Searches that an interrupted run had left.
    pub(crate) resumed: usize,
    pub(crate) new_moves: u64,
    /// Positions whose best move is another now.
    pub(crate) changed_choices: usize,
    pub(crate) positions: usize,
    pub(crate) unevaluated: usize,
    /// The part of likely play whose moves have a value.
    pub(crate) valued: f64,
}

struct Grower<'a> {
    options: &'a GrowOptions<'a>,
    destination: Destination,
    draft: Draft,
    steering: Option<Steering>,
    opponents: Option<Book>,
    started: Instant,
    grown: Grown,
}

pub(crate) fn grow(options: &GrowOptions, report: &mut dyn Report) -> Result<Grown> {
    let mut grower = Grower::open(options, report)?;
    match &options.search {
        Some(search) => grower.with_engine(search, report)?,
        None => grower.without_engine(report)?,
    }
    Ok(Grown { positions: grower.draft.len(), ..grower.grown })
}

impl<'a> Grower<'a> {
    fn open(options: &'a GrowOptions, report: &mut dyn Report) -> Result<Grower<'a>> {
        let started = Instant::now();
        // Before a lock is made next to it.
        open(options.book)?;
        let destination = Destination::in_place(options.book)?;
        report.stage("reading the book", 0);
        let draft = Draft::copy(&open(options.book)?)?;
        let steering = options.target.clone().map(|target| steering(options, target)).transpose()?;
        let opponents = (!options.opponents.is_empty())
            .then(|| formats::open_books(options.library.clone(), options.opponents, report))
            .transpose()?;
        Ok(Grower { options, destination, draft, steering, opponents, started, grown: Grown::default() })
    }

    fn without_engine(&mut self, report: &mut dyn Report) -> Result<()> {
        self.grown.resumed = resume(&mut self.draft, &self.destination, report)?;
        let whole = self.import(report)?;
        report.stage("writing the book", 0);
        self.grown.valued = valued_share(&self.draft, &whole.graph);
        write_tbk(&mut self.draft, self.destination.output()?)?.commit()?;
        journal::remove(self.destination.path());
        Ok(())
    }

    fn with_engine(&mut self, search: &SearchOptions, report: &mut dyn Report) -> Result<()> {
        let old_moves = self.draft.entries().unwrap_or(0);
        let old_choices = choices(&mut self.draft);
        let mut searcher = Searcher::start(search, &mut self.draft, &self.destination, report)?;
        self.grown.resumed = searcher.resumed;
        if self.options.evaluations.is_empty() {
            connect(&mut self.draft)?;
        } else {
            self.import(report)?;
            // The journal holds only searches, and a dump takes long to read again.
            searcher.save(&mut self.draft, &self.destination)?;
        }
        let failure = self.search(&mut searcher, report)?;
        // What a failing engine did find is kept.
        if failure.is_none() || self.grown.searches > 0 {
            report.stage("writing the book", 0);
            adopt_good_moves(&mut self.draft);
            searcher.save(&mut self.draft, &self.destination)?;
        }
        searcher.report_shortfalls(report);
        let new_choices = choices(&mut self.draft);
        self.grown.changed_choices = old_choices.iter().filter(|&(key, mv)| new_choices.get(key) != Some(mv)).count();
        self.grown.new_moves = self.draft.entries().unwrap_or(0) - old_moves;
        failure.map_or(Ok(()), Err)
    }

    /// Returns the whole book, whose values it has backed up.
    fn import(&mut self, report: &mut dyn Report) -> Result<Region> {
        let GrowOptions { evaluations, library, .. } = *self.options;
        let mut whole = self.region(None)?;
        // A walk is much of the work in a large book, and most books need no second one.
        let reached = (0..whole.graph.len()).filter(|&index| self.draft.record(whole.graph.key(index)).is_some());
        if reached.count() < self.draft.len() && connect(&mut self.draft)? {
            whole = self.region(None)?;
        }
        self.grown.imported = import(evaluations, &mut self.draft, &whole.graph, library, report)?;
        back_up(&mut self.draft, &whole.graph);
        Ok(whole)
    }

    fn region(&self, steering: Option<&Steering>) -> Result<Region> {
        Region::of(&self.draft, steering, self.opponents.as_ref())
    }

    /// Returns the engine's failure, if that ended the rounds.
    fn search(&mut self, searcher: &mut Searcher, report: &mut dyn Report) -> Result<Option<Error>> {
        let GrowOptions { searches, time, .. } = *self.options;
        let started = self.started;
        // A bar can follow one budget, and time is the steadier.
        report.stage("growing", time.map(|time| time.as_secs()).or(searches).unwrap_or(0));
        let is_spent = |grown: &Grown| {
            searches.is_some_and(|most| grown.searches >= most) || time.is_some_and(|time| started.elapsed() >= time)
        };
        let nodes = searcher.nodes;
        let round = (NODES_A_ROUND / nodes).max(MIN_SEARCHES_A_ROUND) as usize * searcher.threads();
        let until = if searches.is_some() || time.is_some() { Until::BudgetSpent } else { Until::BookEvaluated };
        let mut saved = Instant::now();
        let mut failure = None;
        loop {
            adopt_good_moves(&mut self.draft);
            let whole = self.region(None)?;
            back_up(&mut self.draft, &whole.graph);
            let region = if self.steering.is_some() { self.region(self.steering.as_ref())? } else { whole };
            let Plan { mut tasks, unevaluated } = plan(&self.draft, &region, searcher, round, until);
            let grown = &mut self.grown;
            let is_finished = until == Until::BookEvaluated && unevaluated == 0;
            if failure.is_some() || tasks.is_empty() || is_spent(grown) || is_finished {
                grown.unevaluated = unevaluated;
                grown.valued = valued_share(&self.draft, &region.graph);
                return Ok(failure);
            }
            if saved.elapsed() >= SAVE_INTERVAL {
                searcher.save(&mut self.draft, &self.destination)?;
                saved = Instant::now();
                let positions = self.draft.len();
                log::info!("saved after {} searches: {positions} positions, {unevaluated} unevaluated", grown.searches);
            }
            if let Some(most) = searches {
                tasks.truncate(usize::try_from(most - grown.searches).unwrap_or(usize::MAX));
            }
            let searched = searcher.run(&mut self.draft, &region.graph, &tasks, |task| {
                grown.searches += 1;
                if task.scope == SearchScope::Rest {
                    grown.alternatives += 1;
                } else if task.nodes > nodes {
                    grown.deepened += 1;
                }
                report.progress(if time.is_some() { started.elapsed().as_secs() } else { grown.searches });
                if is_spent(grown) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            failure = searched.err();
        }
    }
}

fn open(path: &Path) -> Result<TbkReader> {
    let stored = BookBytes::open(path)?;
    match FileKind::of(&stored.head(FileKind::HEAD)?) {
        FileKind::Tbk => TbkReader::open(stored),
        other => Err(Error::data(
            path,
            format!(
                "only a .tbk holds evaluations, and this is {other}; convert it with `tabiya merge BOOK -o OUT.tbk`"
            ),
        )),
    }
}

/// Each position's best move, where it has values.
fn choices(draft: &mut Draft) -> KeyMap<PackedMove> {
    draft.records_mut().filter_map(|(key, record)| Some((key, best_move(record)?))).collect()
}

fn best_move(record: &Record) -> Option<PackedMove> {
    let valued = record.edges.iter().filter_map(|edge| Some((edge.score()?.value(), edge.mv)));
    valued.max().map(|(_, mv)| mv)
}

/// Gives a one-colour book the opponent's moves that lead to its positions, so that values can pass.
/// Returns whether it lacked any.
fn connect(draft: &mut Draft) -> Result<bool> {
    // Only its author's positions: a move to one that was prepared for opponents may be any blunder.
    let is_own = |record: &Record| record.edges.iter().any(Edge::is_human);
    let own = Vec::from_iter(draft.records_mut().filter(|(_, record)| is_own(record)).map(|(key, _)| key));
    // Where the book has moves, a bridge would become one more that it plays.
    let graph = walk_with_bridges(roots(draft)?, own, |_, here| {
        let moves = draft.moves(here);
        Ok(Continuations { is_closed: !moves.is_empty(), moves })
    })?;
    for step in graph.steps().iter().filter(|step| step.is_bridge) {
        draft.record_mut(graph.key(step.from)).edge_mut(PackedMove::of(step.mv));
    }
    Ok(graph.steps().iter().any(|step| step.is_bridge))
}

fn adopt_good_moves(draft: &mut Draft) {
    for (_, record) in draft.records_mut().filter(|(_, record)| !record.is_weighted_by_hand()) {
        while let Some((finding, best)) = record.best_outside().zip(record.best_score())
            && best.value() - finding.value.score.value() <= GOOD
        {
            record.edge_mut(finding.mv).value = Some(finding.value);
        }
    }
}

fn steering(options: &GrowOptions, target: Target) -> Result<Steering> {
    let book = formats::open(options.book, options.library, &mut Vec::new())?;
    Ok(Steering::new(&Book::new(options.library.clone(), vec![book]), target))
}
