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
use self::region::{Opponents, Region};
use super::SearchOptions;
use super::searches::{Searcher, resume};
use crate::book::{
    Book, BookBytes, Edge, Finding, Graph, Library, MAX_POSITIONS, MemoryBook, Onward, PackedMove, Reached, Record,
    SearchScope, TbkReader, back_up,
};
use crate::error::{Error, Result};
use crate::files::FileKind;
use crate::formats::{self, Destination, journal, write_tbk};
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
    /// Otherwise it only evaluates the positions that the book has.
    pub(crate) adds_moves: bool,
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
    /// Those that a line leads to, and that have a move to play.
    pub(crate) open_positions: usize,
    pub(crate) unevaluated: usize,
    /// The part of likely play whose moves have a value.
    pub(crate) valued: f64,
}

struct Grower<'a> {
    options: &'a GrowOptions<'a>,
    destination: Destination,
    /// It is linked once, and extended by each move that it gains.
    book: MemoryBook,
    steering: Option<Steering>,
    opponents: Opponents,
    started: Instant,
    grown: Grown,
}

pub(crate) fn grow(options: &GrowOptions, report: &mut dyn Report) -> Result<Grown> {
    // Before a lock is made next to it.
    open(options.book)?;
    let destination = Destination::in_place(options.book)?;
    report.stage("reading the book", 0);
    let saved = open(options.book)?;
    let book = MemoryBook { notes: saved.notes().clone(), ..MemoryBook::of(saved.all())? };
    drop(saved);
    grow_in_memory(book, destination, false, options, report)
}

/// For a book that is not yet linked. `is_changed` says that its file lacks some of it.
pub(super) fn grow_in_memory(
    book: MemoryBook,
    destination: Destination,
    is_changed: bool,
    options: &GrowOptions,
    report: &mut dyn Report,
) -> Result<Grown> {
    let started = Instant::now();
    let steering = options.target.clone().map(|target| steering(options, target)).transpose()?;
    let open_opponents = || formats::open_books(options.library.clone(), options.opponents, report);
    let opponents = Opponents::new((!options.opponents.is_empty()).then(open_opponents).transpose()?);
    let mut grower = Grower { options, destination, book, steering, opponents, started, grown: Grown::default() };
    grower.link()?;
    match &options.search {
        Some(search) => grower.with_engine(search, is_changed, report)?,
        None => grower.without_engine(report)?,
    }
    let Grower { book, grown, .. } = grower;
    let open_positions = (0..book.graph.len()).filter(|&index| is_open(&book.graph, index)).count();
    Ok(Grown { positions: book.known().count(), open_positions, ..grown })
}

fn is_open(graph: &Graph, index: usize) -> bool {
    graph.is_reached(index) && graph.ending(index).is_none()
}

impl Grower<'_> {
    fn link(&mut self) -> Result<()> {
        self.book.graph.link(self.book.graph.starts(), close_where_it_has_moves)?;
        if self.options.adds_moves {
            connect(&mut self.book)?;
        }
        // The opponents' moves must not stand in for the book's own bridges, so they take a second walk.
        if !self.options.opponents.is_empty() {
            self.book = MemoryBook { notes: self.book.notes.clone(), ..MemoryBook::of(self.book.all().map(Ok))? };
            let roots = self.book.graph.starts();
            self.book.graph.link(roots, |graph, here, onward| self.opponents.visit(graph, here, onward))?;
        }
        Ok(())
    }

    fn without_engine(&mut self, report: &mut dyn Report) -> Result<()> {
        self.grown.resumed = resume(&mut self.book, &self.destination, report)?;
        self.import(report)?;
        report.stage("writing the book", 0);
        let MemoryBook { graph, facts, .. } = &self.book;
        self.grown.unevaluated =
            (0..graph.len()).filter(|&index| is_open(graph, index) && !facts.has_searches(index)).count();
        self.grown.valued = valued_share(&self.book, &Region::of(graph, None, &self.opponents)?);
        self.save()?;
        journal::book::remove(self.destination.path());
        Ok(())
    }

    fn with_engine(&mut self, search: &SearchOptions, is_changed: bool, report: &mut dyn Report) -> Result<()> {
        let old_choices = choices(&self.book);
        let mut searcher = Searcher::start(search, &mut self.book, &self.destination, report)?;
        self.grown.resumed = searcher.resumed;
        // The journal holds only searches, and games or a dump take long to read again.
        if is_changed || !self.options.evaluations.is_empty() {
            self.import(report)?;
            self.save()?;
            searcher.clear_journal()?;
        }
        let failure = self.search(&mut searcher, report)?;
        // What a failing engine did find is kept.
        if failure.is_none() || self.grown.searches > 0 {
            report.stage("writing the book", 0);
            self.adopt_good_moves()?;
            self.save()?;
            searcher.clear_journal()?;
        }
        searcher.report_shortfalls(report);
        if self.book.graph.is_full() {
            report.warn(&format!("the book is at the limit of {MAX_POSITIONS} positions, so it gains no more moves"));
        }
        let has_changed = |&&(index, mv): &&(usize, PackedMove)| best_move(&self.book.facts.get(index)) != Some(mv);
        self.grown.changed_choices = old_choices.iter().filter(has_changed).count();
        failure.map_or(Ok(()), Err)
    }

    fn save(&self) -> Result<()> {
        write_tbk(&self.book, self.destination.output()?)?.commit()
    }

    fn import(&mut self, report: &mut dyn Report) -> Result<()> {
        self.grown.imported = import(self.options.evaluations, &mut self.book, self.options.library, report)?;
        back_up(&mut self.book);
        Ok(())
    }

    /// Also in the positions that those moves lead to, which a journal may have searches of.
    fn adopt_good_moves(&mut self) -> Result<()> {
        let mut done = if self.options.adds_moves { 0 } else { usize::MAX };
        while done < self.book.graph.reached().len() {
            let mut positions = Vec::from_iter(self.book.graph.reached().skip(done));
            done += positions.len();
            positions.retain(|&index| self.book.facts.has_searches(index));
            positions.into_iter().try_for_each(|index| self.adopt_in(index))?;
        }
        Ok(())
    }

    fn adopt_in(&mut self, index: usize) -> Result<()> {
        let mut record = self.book.facts.get(index);
        while let Some(finding) = good_move(&record).filter(|_| !self.book.graph.is_full()) {
            let here = self.book.graph.replay(index);
            let Some(mv) = finding.mv.legal_in(&here.position) else { break };
            self.book.graph.extend(&here, mv, |graph, here, onward| self.opponents.visit(graph, here, onward))?;
            record.edge_mut(finding.mv).value = Some(finding.value);
            self.book.facts.set(index, &record);
            self.grown.new_moves += 1;
        }
        Ok(())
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
        let until = match searches.is_some() || time.is_some() {
            _ if !self.options.adds_moves => Until::OnlyEvaluated,
            true => Until::BudgetSpent,
            false => Until::BookEvaluated,
        };
        let mut saved = Instant::now();
        let mut failure = None;
        loop {
            self.adopt_good_moves()?;
            back_up(&mut self.book);
            let region = Region::of(&self.book.graph, self.steering.as_ref(), &self.opponents)?;
            let Plan { mut tasks, unevaluated } = plan(&self.book, &region, searcher, round, until);
            let is_finished = until != Until::BudgetSpent && unevaluated == 0;
            if failure.is_some() || tasks.is_empty() || is_spent(&self.grown) || is_finished {
                self.grown.unevaluated = unevaluated;
                self.grown.valued = valued_share(&self.book, &region);
                return Ok(failure);
            }
            if saved.elapsed() >= SAVE_INTERVAL {
                self.save()?;
                searcher.clear_journal()?;
                saved = Instant::now();
                log::info!("saved after {} searches: {unevaluated} positions are unevaluated", self.grown.searches);
            }
            let grown = &mut self.grown;
            if let Some(most) = searches {
                tasks.truncate(usize::try_from(most - grown.searches).unwrap_or(usize::MAX));
            }
            let searched = searcher.run(&mut self.book, &tasks, |task| {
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
fn choices(book: &MemoryBook) -> Vec<(usize, PackedMove)> {
    book.known().filter_map(|index| Some((index, best_move(&book.facts.get(index))?))).collect()
}

fn best_move(record: &Record) -> Option<PackedMove> {
    let valued = record.edges.iter().filter_map(|edge| Some((edge.score()?.value(), edge.mv)));
    valued.max().map(|(_, mv)| mv)
}

/// There a bridge would become one more move that the book plays.
fn close_where_it_has_moves(_: &Graph, _: &Reached, onward: &mut Onward) -> Result<()> {
    onward.is_closed = !onward.moves.is_empty();
    Ok(())
}

/// Gives a one-colour book the opponent's moves that lead to its positions, so that values can pass.
fn connect(book: &mut MemoryBook) -> Result<()> {
    let listed_steps = book.graph.step_count();
    // Only its author's positions: a move to one that was prepared for opponents may be any blunder.
    book.graph.bridge(|index| book.facts.get(index).edges.iter().any(Edge::is_human), close_where_it_has_moves)?;
    for at in listed_steps..book.graph.step_count() {
        let Some(bridge) = book.graph.step(at) else { continue };
        book.update(bridge.from, |record| _ = record.edge_mut(PackedMove::of(bridge.mv)));
    }
    Ok(())
}

fn good_move(record: &Record) -> Option<Finding<PackedMove>> {
    let finding = record.best_outside().filter(|_| !record.is_weighted_by_hand())?;
    (record.best_score()?.value() - finding.value.score.value() <= GOOD).then_some(finding)
}

fn steering(options: &GrowOptions, target: Target) -> Result<Steering> {
    let book = formats::open(options.book, options.library, &mut Vec::new())?;
    Ok(Steering::new(&Book::new(options.library.clone(), vec![book]), target))
}
