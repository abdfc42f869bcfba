//! The searches of one round: the opponents' unevaluated positions and those that a refutation has unsettled, likeliest
//! first, and then whichever others remove the most error from play for their cost.

use super::attention::Attention;
use super::region::{Region, RegionPart};
use crate::book::precision::{DECIDED, search_error};
use crate::book::{MemoryBook, PackedMove, Record, SearchScope};
use crate::make::searches::{PlannedSearch, Searcher};

/// No line is extended past this ply.
const MAX_PLY: usize = 60;
/// A position is searched again with this many times the nodes, up to three times.
const DEEPENING: u64 = 4;
/// A round has at most `evaluated / GROWTH` further searches, so that its findings guide the next round.
const GROWTH: usize = 20;

pub(super) struct Plan {
    pub(super) tasks: Vec<PlannedSearch>,
    /// Positions that games, rows, an author or the opponents lead to, and that have no search of this depth or are
    /// unsettled.
    pub(super) unevaluated: usize,
}

/// What ends a run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Until {
    BudgetSpent,
    BookEvaluated,
    /// The same, with no other search on the way.
    OnlyEvaluated,
}

struct Proposal {
    task: PlannedSearch,
    /// Attention, times the centipawns of error that it removes, for each search of the usual size.
    priority: f64,
}

/// `size` counts searches of the usual size.
pub(super) fn plan(book: &MemoryBook, region: &Region, searcher: &Searcher, size: usize, until: Until) -> Plan {
    let nodes = searcher.nodes;
    let attention = Attention::of(book, region);
    let ways_in = ways_in(book, region);
    let first_gain = search_error(0) - search_error(nodes);
    let mut unanswered = Vec::new();
    let mut unevaluated = Vec::new();
    let mut growth = Vec::new();
    let mut evaluated = 0;
    for index in region.positions().filter(|&index| book.graph.ending(index).is_none()) {
        let record = book.facts.get(index);
        let propose = |scope: SearchScope, nodes: u64, gain: f64| {
            let priority = attention.amounts[index] * gain;
            searcher
                .can_answer(index, scope)
                .then_some(Proposal { task: PlannedSearch { index, scope, nodes }, priority })
        };
        let doubt = attention.doubts[index];
        let evaluation = record.evaluation.as_ref();
        evaluated += usize::from(evaluation.is_some());
        let Some(evaluation) = evaluation.filter(|known| searcher.is_done(known)) else {
            // Another engine's short search misleads wherever it stands, so it is as urgent as the book's own positions.
            let misleads = evaluation.is_some_and(|known| !searcher.can_improve(known));
            let gain = if evaluation.is_some() { doubt.error - search_error(nodes) } else { first_gain };
            match if misleads { WayIn::Book } else { ways_in[index] } {
                WayIn::Opponents => unanswered.extend(propose(SearchScope::All, nodes, gain)),
                WayIn::Book => unevaluated.extend(propose(SearchScope::All, nodes, gain)),
                WayIn::Extension => growth.extend(propose(SearchScope::All, nodes, gain)),
                WayIn::None => {}
            }
            continue;
        };
        let is_unsettled = region.places[index] == RegionPart::Inside && record.is_unsettled();
        if is_unsettled && searcher.can_improve(evaluation) && searcher.can_answer(index, SearchScope::Rest) {
            unanswered.extend(propose(SearchScope::Rest, nodes, first_gain));
            continue;
        }
        if !searcher.can_improve(evaluation) || !may_extend(book, region, index, &record) {
            continue;
        }
        // A move outside the book takes a second search before it has an answer.
        growth.extend(propose(SearchScope::Rest, nodes, doubt.novelty * first_gain / 2.0));
        let deeper = evaluation.budget().saturating_mul(DEEPENING);
        if deeper / nodes <= DEEPENING.pow(3) {
            let gain = doubt.error - search_error(deeper);
            growth.extend(propose(SearchScope::All, deeper, gain * nodes as f64 / deeper as f64));
        }
    }

    let count = unanswered.len() + unevaluated.len();
    // There is always more growth, so a run that must evaluate the whole book keeps half of each round for that.
    let room = match until {
        Until::BudgetSpent => size,
        Until::BookEvaluated => size.div_ceil(2),
        Until::OnlyEvaluated => 0,
    };
    let mut rivals = most_promising(growth, room.min((evaluated / GROWTH).max(searcher.threads())), nodes);
    rivals.append(&mut unevaluated);
    let mut chosen = most_promising(unanswered, size, nodes);
    chosen.extend(most_promising(rivals, size - chosen.len(), nodes));
    Plan { tasks: chosen.into_iter().map(|proposal| proposal.task).collect(), unevaluated: count }
}

/// As many as it takes to use up `count` searches of `nodes`.
fn most_promising(mut proposals: Vec<Proposal>, count: usize, nodes: u64) -> Vec<Proposal> {
    proposals.sort_by(|one, other| other.priority.total_cmp(&one.priority));
    let mut budget = nodes.saturating_mul(count as u64);
    let mut chosen = Vec::new();
    for proposal in proposals {
        if budget == 0 {
            break;
        }
        budget = budget.saturating_sub(proposal.task.nodes);
        chosen.push(proposal);
    }
    chosen
}

/// The best reason for a position to be searched.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum WayIn {
    /// Only the engine's move at the end of a finished line leads to it.
    None,
    Extension,
    Book,
    /// A move of the opponents leads to it.
    Opponents,
}

fn ways_in(book: &MemoryBook, region: &Region) -> Vec<WayIn> {
    let graph = &book.graph;
    let mut ways = vec![WayIn::None; graph.len()];
    for &root in graph.roots() {
        ways[root] = WayIn::Book;
    }
    for index in region.positions() {
        let record = book.facts.get(index);
        for step in region.steps_from(graph, index) {
            let mv = PackedMove::of(step.mv);
            let way = if region.is_played_by_opponents(step) {
                WayIn::Opponents
            } else if region.places[index] == RegionPart::OnTheWay
                || record.edge(mv).is_some_and(|edge| edge.is_human() || record.search_for(mv).is_none())
            {
                WayIn::Book
            } else if may_extend(book, region, index, &record) {
                WayIn::Extension
            } else {
                WayIn::None
            };
            ways[step.to] = ways[step.to].max(way);
        }
    }
    ways
}

fn may_extend(book: &MemoryBook, region: &Region, index: usize, record: &Record) -> bool {
    region.places[index] == RegionPart::Inside
        && book.graph.ply(index) < MAX_PLY
        && record.worth().is_some_and(|worth| worth.score.value().abs() < DECIDED)
}
