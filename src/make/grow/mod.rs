//! Evaluates and extends a book in place, in rounds: plan where searches matter most, make them,
//! take in the engine's good moves, and back the values up.

mod attention;
mod plan;

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use self::plan::{Plan, plan};
use super::SearchOptions;
use super::searches::Searcher;
use crate::book::bridges::{Continuations, walk_with_bridges};
use crate::book::{
    Book, BookBytes, Draft, Graph, Library, PackedMove, Record, Source, TbkReader, back_up, roots, walk,
};
use crate::chess::KeyMap;
use crate::error::{Error, Result};
use crate::files::FileKind;
use crate::formats::journal::SearchScope;
use crate::formats::{self, Destination};
use crate::names::Target;
use crate::play::Steering;
use crate::report::Report;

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
    pub(crate) search: SearchOptions,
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
    pub(crate) searches: u64,
    /// Of those, the searches for a move outside the book.
    pub(crate) alternatives: u64,
    /// Of those, the deeper searches of a value in doubt.
    pub(crate) deepened: u64,
    /// Searches that an interrupted run had left.
    pub(crate) resumed: usize,
    pub(crate) new_moves: u64,
    /// Positions whose best move is another now.
    pub(crate) changed_choices: usize,
    pub(crate) positions: usize,
    pub(crate) unevaluated: usize,
}

pub(crate) fn grow(options: &GrowOptions, report: &mut dyn Report) -> Result<Grown> {
    let started = Instant::now();
    // Before a lock is made next to it.
    open(options.book)?;
    let destination = Destination::in_place(options.book)?;
    report.stage("reading the book", 0);
    let mut draft = Draft::copy(&open(options.book)?)?;
    let steering = options.target.clone().map(|target| steering(options, target)).transpose()?;
    let old_moves = draft.entries().unwrap_or(0);
    let old_choices = choices(&mut draft);
    let mut searcher = Searcher::start(&options.search, &mut draft, &destination, report)?;
    let mut grown = Grown { resumed: searcher.resumed, ..Grown::default() };
    let nodes = searcher.nodes;
    connect(&mut draft)?;

    // A bar can follow one budget, and time is the steadier.
    report.stage("growing", options.time.map(|time| time.as_secs()).or(options.searches).unwrap_or(0));
    let is_spent = |grown: &Grown| {
        options.searches.is_some_and(|most| grown.searches >= most)
            || options.time.is_some_and(|time| started.elapsed() >= time)
    };
    let round = (NODES_A_ROUND / nodes).max(MIN_SEARCHES_A_ROUND) as usize * searcher.threads();
    let mut saved = Instant::now();
    let mut failure = None;
    loop {
        adopt_good_moves(&mut draft);
        let whole = draft.walk()?;
        back_up(&mut draft, &whole);
        let region = region(&draft, whole, steering.as_ref())?;
        let Plan { mut tasks, unevaluated } = plan(&draft, &region, &searcher, round);
        grown.unevaluated = unevaluated;
        let has_budget = options.searches.is_some() || options.time.is_some();
        if failure.is_some() || tasks.is_empty() || is_spent(&grown) || (!has_budget && unevaluated == 0) {
            break;
        }
        if saved.elapsed() >= SAVE_INTERVAL {
            searcher.save(&mut draft, &destination)?;
            saved = Instant::now();
            log::info!("saved after {} searches: {} positions, {unevaluated} unevaluated", grown.searches, draft.len());
        }
        if let Some(most) = options.searches {
            tasks.truncate(usize::try_from(most - grown.searches).unwrap_or(usize::MAX));
        }
        let searched = searcher.run(&mut draft, &region.graph, &tasks, |task| {
            grown.searches += 1;
            if task.scope == SearchScope::Rest {
                grown.alternatives += 1;
            } else if task.nodes > nodes {
                grown.deepened += 1;
            }
            report.progress(if options.time.is_some() { started.elapsed().as_secs() } else { grown.searches });
            if is_spent(&grown) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        failure = searched.err();
    }
    // What a failing engine did find is kept.
    if failure.is_none() || grown.searches > 0 {
        report.stage("writing the book", 0);
        adopt_good_moves(&mut draft);
        searcher.save(&mut draft, &destination)?;
    }
    searcher.report_shortfalls(report);
    let new_choices = choices(&mut draft);
    grown.changed_choices = old_choices.iter().filter(|&(key, mv)| new_choices.get(key) != Some(mv)).count();
    grown.new_moves = draft.entries().unwrap_or(0) - old_moves;
    grown.positions = draft.len();
    failure.map_or(Ok(grown), Err)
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
fn connect(draft: &mut Draft) -> Result<()> {
    // Where the book has moves, a bridge would become one more that it plays.
    let graph = walk_with_bridges(roots(draft)?, draft.keys()?, |_, here| {
        let moves = draft.moves(here);
        Ok(Continuations { is_closed: !moves.is_empty(), moves })
    })?;
    for step in graph.steps().iter().filter(|step| step.is_bridge) {
        draft.record_mut(graph.key(step.from)).edge_mut(PackedMove::of(step.mv));
    }
    Ok(())
}

fn adopt_good_moves(draft: &mut Draft) {
    for (_, record) in draft.records_mut().filter(|(_, record)| !record.is_weighted_by_hand()) {
        while let Some((search, best)) = record.best_outside().zip(record.best_score())
            && let Some(mv) = search.best
            && best.value() - search.score.value() <= GOOD
        {
            let value = search.value();
            record.edge_mut(mv).value = Some(value);
        }
    }
}

fn steering(options: &GrowOptions, target: Target) -> Result<Steering> {
    let book = formats::open(options.book, options.library, &mut Vec::new())?;
    Ok(Steering::new(&Book::new(options.library.clone(), vec![book]), target))
}

/// The part of a book that is to grow.
struct Region {
    graph: Graph,
    /// For each position, whether the selected opening is on the board. The others only lead there.
    is_inside: Vec<bool>,
}

fn region(draft: &Draft, whole: Graph, steering: Option<&Steering>) -> Result<Region> {
    let Some(steering) = steering else { return Ok(Region { is_inside: vec![true; whole.len()], graph: whole }) };
    let mut is_inside = Vec::new();
    let graph = walk(|walk, here| {
        let course = steering.course(&walk.keys(here.index));
        is_inside.push(course.is_inside());
        let node = draft.node(here.key, &here.position)?;
        Ok(node
            .edges
            .iter()
            .map(|edge| edge.mv)
            .filter(|&mv| course.allows(&here.position, mv) || course.survives(&here.position, mv))
            .collect())
    })?;
    if !is_inside.contains(&true) {
        return Err(Error::Unmet(
            "the book does not reach that opening; merge its lines in first, or check --opening".into(),
        ));
    }
    Ok(Region { graph, is_inside })
}
