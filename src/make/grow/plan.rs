//! The searches of one round: the book's own unevaluated positions, likeliest first, and then
//! whichever others promise most for their cost.

use super::Region;
use super::attention::Attention;
use crate::book::{Draft, PackedMove};
use crate::chess::Key;
use crate::formats::journal::SearchScope;
use crate::make::searches::{PlannedSearch, Searcher};

/// No line is extended past this ply, or once one side is this many centipawns ahead.
const MAX_PLY: usize = 60;
const DECIDED: i32 = 250;
/// A move outside the book takes a second search before it has an answer.
const ALTERNATIVE_COST: f64 = 2.0;
/// Even where thousands of games have found nothing new, the engine might.
const MIN_NOVELTY: f64 = 0.02;
/// A choice in doubt is searched again with this many times the nodes, up to twice.
const DEEPENING: u64 = 4;
/// How often a deeper search finds a better move, roughly.
const DEEPENING_GAIN: f64 = 0.125;
/// People look at every named position, and at every move of a named or likely one, however rarely those are played.
const NAMED_INTEREST: f64 = 0.001;
const NAMED_MOVE_INTEREST: f64 = 0.0001;
const MOVE_INTEREST: f64 = 0.005;
/// A round has at most `evaluated / GROWTH` searches, so that its findings guide the next round.
const GROWTH: usize = 20;

pub(super) struct Plan {
    pub(super) tasks: Vec<PlannedSearch>,
    /// Positions that games, rows or an author lead to, and that have no search of this depth.
    pub(super) unevaluated: usize,
}

struct Proposal {
    task: PlannedSearch,
    priority: f64,
}

pub(super) fn plan(draft: &Draft, region: &Region, searcher: &Searcher, size: usize) -> Plan {
    let nodes = searcher.nodes;
    let graph = &region.graph;
    let attention = Attention::of(draft, graph);
    let ways_in = ways_in(draft, region);
    let interest = interest(draft, region, &attention);
    let mut unevaluated = Vec::new();
    let mut growth = Vec::new();
    let mut evaluated = 0;
    for index in (0..graph.len()).filter(|&index| graph.ending(index).is_none()) {
        let key = graph.key(index);
        let amount = attention.amounts[index];
        let propose = |scope: SearchScope, nodes: u64, priority: f64| {
            searcher
                .can_answer(key, scope)
                .then_some(Proposal { task: PlannedSearch { index, scope, nodes }, priority })
        };
        let evaluation = draft.record(key).and_then(|record| record.evaluation.as_ref());
        let Some(evaluation) = evaluation.filter(|known| searcher.is_done(known)) else {
            // Another engine's short search misleads wherever it stands, so it is as urgent as the book's own positions.
            let misleads = evaluation.is_some_and(|known| !searcher.can_improve(known));
            match if misleads { WayIn::Book } else { ways_in[index] } {
                WayIn::Book => unevaluated.extend(propose(SearchScope::All, nodes, amount.max(interest[index]))),
                WayIn::Extension => growth.extend(propose(SearchScope::All, nodes, amount)),
                WayIn::None => {}
            }
            continue;
        };
        evaluated += 1;
        if !searcher.can_improve(evaluation) || !may_extend(draft, region, index) {
            continue;
        }
        let outlook = attention.outlooks[index];
        let promise = outlook.hope * outlook.novelty.max(MIN_NOVELTY) / ALTERNATIVE_COST;
        growth.extend(propose(SearchScope::Rest, nodes, amount * promise));
        let deeper = evaluation.budget().saturating_mul(DEEPENING);
        let cheapness = nodes as f64 / deeper as f64;
        let mut priority = 0.0;
        if outlook.is_in_doubt() && deeper / nodes <= DEEPENING * DEEPENING {
            priority = amount * DEEPENING_GAIN * cheapness;
        }
        // Its value is shown with its name, and so should not rest on one short search.
        if is_named(draft, key) && deeper / nodes <= DEEPENING {
            priority = priority.max(NAMED_INTEREST * cheapness);
        }
        if priority > 0.0 {
            growth.extend(propose(SearchScope::All, deeper, priority));
        }
    }

    let count = unevaluated.len();
    // A large book has more unevaluated positions than any budget, so they get half of each round.
    let mut tasks = likeliest(unevaluated, size / 2);
    let room = (size - tasks.len()).min((evaluated / GROWTH).max(searcher.threads()));
    tasks.extend(likeliest(growth, room));
    Plan { tasks, unevaluated: count }
}

fn is_named(draft: &Draft, key: Key) -> bool {
    draft.record(key).is_some_and(|record| record.name.is_some())
}

/// The least attention that each position gets for its first search.
fn interest(draft: &Draft, region: &Region, attention: &Attention) -> Vec<f64> {
    let graph = &region.graph;
    let mut interest: Vec<f64> =
        (0..graph.len()).map(|index| if is_named(draft, graph.key(index)) { NAMED_INTEREST } else { 0.0 }).collect();
    for step in graph.steps() {
        let least = if is_named(draft, graph.key(step.from)) { NAMED_MOVE_INTEREST } else { 0.0 };
        interest[step.to] = interest[step.to].max(least).max(MOVE_INTEREST * attention.amounts[step.from]);
    }
    interest
}

fn likeliest(mut proposals: Vec<Proposal>, count: usize) -> Vec<PlannedSearch> {
    proposals.sort_by(|one, other| other.priority.total_cmp(&one.priority));
    proposals.iter().take(count).map(|proposal| proposal.task).collect()
}

/// The best reason for a position to be searched.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum WayIn {
    /// Only the engine's move at the end of a finished line leads to it.
    None,
    Extension,
    Book,
}

fn ways_in(draft: &Draft, region: &Region) -> Vec<WayIn> {
    let mut ways = vec![WayIn::None; region.graph.len()];
    ways[..region.graph.roots()].fill(WayIn::Book);
    for step in region.graph.steps() {
        let Some(record) = draft.record(region.graph.key(step.from)) else { continue };
        let mv = PackedMove::of(step.mv);
        let way = if record.edge(mv).is_some_and(|edge| edge.is_human()) || record.search_for(mv).is_none() {
            WayIn::Book
        } else if may_extend(draft, region, step.from) {
            WayIn::Extension
        } else {
            WayIn::None
        };
        ways[step.to] = ways[step.to].max(way);
    }
    ways
}

fn may_extend(draft: &Draft, region: &Region, index: usize) -> bool {
    let best = draft.record(region.graph.key(index)).and_then(|record| record.best_score());
    region.is_inside[index]
        && region.graph.ply(index) < MAX_PLY
        && best.is_some_and(|score| score.value().abs() < DECIDED)
}
