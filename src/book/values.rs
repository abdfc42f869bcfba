//! Backs evaluations up through a book, so that each move's value is the best knowledge of it.
//!
//! It is negamax, with the engine's moves outside the book counted too. But the largest of many
//! noisy figures is too large. So where a position's own search gives a second opinion on a move,
//! and the two differ by no more than noise, they are averaged by the work behind each. Where they
//! differ by more, the better founded is believed. Such a refutation bans its move at once, but improves
//! the move before it only once the other replies have been searched.

use std::hint::black_box;

use shakmaty::Position;

use super::graph::BATCH;
use super::precision::{EXACT, NOISE};
use super::{Evaluation, MemoryBook, PackedMove, Record, Step, Value};
use crate::chess::Score;

/// Each sweep carries values once more around the book's cycles. Real books settle in a few.
const MAX_SWEEPS: usize = 16;

/// Transpositions and cycles count the same work again and again, so the sum needs a ceiling.
const MAX_WORK: f64 = 1e18;

/// Aligned, so that each lies in one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Estimate {
    value: Value,
    /// The nodes searched here and below.
    work: f64,
    /// The line ends in mate, stalemate or a repetition.
    is_exact: bool,
}

/// Its work grows with each turn round a cycle, and is no news.
impl PartialEq for Estimate {
    fn eq(&self, other: &Estimate) -> bool {
        self.value == other.value && self.is_exact == other.is_exact
    }
}

impl Estimate {
    fn of(value: Value) -> Estimate {
        Estimate { value, work: value.nodes as f64, is_exact: false }
    }

    fn exact(score: Score, nodes: u64) -> Estimate {
        Estimate { value: Value { score, nodes }, work: 0.0, is_exact: true }
    }

    fn score(&self) -> i32 {
        self.value.score.value()
    }

    fn with_opinion(self, search: &Evaluation<PackedMove>) -> Estimate {
        let opinion = Estimate::of(search.value());
        if self.is_exact {
            return self;
        }
        let (stronger, weaker) = if opinion.work > self.work { (opinion, self) } else { (self, opinion) };
        let weaker_share = weaker.work / (stronger.work + weaker.work).max(1.0);
        let gap = f64::from(weaker.score() - stronger.score());
        let noise_share = (2.0 - gap.abs() / (NOISE * stronger.value.error_against(weaker.value))).clamp(0.0, 1.0);
        let score = match stronger.value.score {
            Score::Centipawns(score) => {
                Score::Centipawns((f64::from(score) + gap * noise_share * weaker_share).round() as i16)
            }
            mate => mate,
        };
        Estimate { value: Value { score, ..stronger.value }, ..stronger }
    }

    /// A search that preferred another move only says what this one is worth at most, so it lends it no precision.
    fn bounded_by(self, search: &Evaluation<PackedMove>) -> Estimate {
        let bounded = self.with_opinion(search);
        if self.work >= search.nodes as f64 {
            return bounded;
        }
        Estimate { value: Value { score: bounded.value.score, ..self.value }, ..self }
    }
}

/// Sets the value of every linked move that has an evaluation behind it.
pub(crate) fn back_up(book: &mut MemoryBook) {
    let MemoryBook { graph, facts, .. } = book;
    // A position that a line comes back to before it has a value is a draw by repetition, until
    // one side finds something better.
    let first_estimate = |index: usize| match graph.ending(index) {
        Some(score) => Some(Estimate::exact(score, EXACT)),
        None => Some(Estimate::exact(Score::Centipawns(0), facts.evaluation(index)?.nodes)),
    };
    let mut positions = Vec::from_iter((0..graph.len()).map(first_estimate));
    let mut moves = Vec::new();
    let fetch = |index: usize| facts.fetch(index);
    graph.sweep_back(&mut positions, MAX_SWEEPS, fetch, |index, positions| {
        let record = facts.get(index);
        let mut work_below = 0.0;
        moves.clear();
        for step in graph.steps_from(index) {
            // The walk may also follow an opponent's moves, which are no part of the book's values.
            let Some(estimate) = estimate_move(&record, step, positions[step.to]) else { continue };
            moves.push(estimate);
            work_below += positions[step.to].map_or(0.0, |below| below.work);
        }
        let legal_moves = || graph.replay(index).position.legal_moves().len();
        estimate_position(&record, &moves, work_below, legal_moves).or(positions[index])
    });
    let has_value = Vec::from_iter(positions.iter().map(Option::is_some));
    let gains_values =
        |&index: &usize| facts.has_searches(index) || graph.steps_from(index).any(|step| has_value[step.to]);
    for batch in Vec::from_iter((0..graph.len()).filter(gains_values)).chunks(BATCH) {
        let steps = batch.iter().flat_map(|&index| graph.steps_from(index));
        black_box(steps.fold(false, |any, step| any | positions[step.to].is_some()));
        for &index in batch {
            let mut record = facts.get(index);
            let mut has_changed = false;
            for step in graph.steps_from(index) {
                if let Some(Estimate { value, .. }) = estimate_move(&record, step, positions[step.to]) {
                    has_changed |= record.edge_mut(PackedMove::of(step.mv)).value.replace(value) != Some(value);
                }
            }
            if has_changed {
                facts.set(index, &record);
            }
        }
    }
}

fn estimate_move(record: &Record, step: Step, below: Option<Estimate>) -> Option<Estimate> {
    let edge = record.edge(PackedMove::of(step.mv))?;
    let below =
        below.map(|below| Estimate { value: Value { score: below.value.score.before_move(), ..below.value }, ..below });
    let estimate = match (below, record.search_for(edge.mv)) {
        (Some(below), Some(search)) => below.with_opinion(search),
        (Some(below), None) => below,
        // A part of a larger book keeps the values that it was given, unless it knows better.
        (None, search) => {
            let given = edge.value.filter(|given| search.is_none_or(|search| search.nodes <= given.nodes));
            Estimate::of(given.or(search.map(|search| record.bounded(search)))?)
        }
    };
    // The search of all the moves looked at this one too, and found it no better than its own.
    let doubter = record.evaluation.as_ref().filter(|evaluation| evaluation.best != Some(edge.mv));
    match doubter.filter(|evaluation| estimate.score() > evaluation.score.value()) {
        Some(evaluation) => Some(estimate.bounded_by(evaluation)),
        None => Some(estimate),
    }
}

/// Without a search of its own a position has no value, since its best move may not be in the book.
fn estimate_position(
    record: &Record,
    moves: &[Estimate],
    work_below: f64,
    legal_moves: impl Fn() -> usize,
) -> Option<Estimate> {
    let evaluation = record.evaluation.as_ref()?;
    let outside = match evaluation.best {
        None => Some(evaluation.value()),
        Some(_) => record.best_outside().map(|finding| finding.value),
    };
    let estimates = moves.iter().copied().chain(outside.map(Estimate::of));
    let mut best = estimates.max_by_key(|estimate| estimate.value.rank()).unwrap_or(Estimate::of(evaluation.value()));
    let with_rest = record.with_rest(best.value);
    if with_rest != best.value && moves.len() < legal_moves() {
        best = Estimate::of(with_rest);
    }
    Some(Estimate {
        value: Value { score: best.value.score, nodes: evaluation.nodes },
        work: evaluation.nodes as f64 + work_below.min(MAX_WORK),
        // A repetition is no certain draw where the engine hardly looked for a better move.
        is_exact: best.is_exact && !evaluation.fell_short(),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use shakmaty::Position;

    use super::*;
    use crate::book::graph::tests::book_of;
    use crate::chess::{Line, line_of, read_move, seeded};

    const NODES: u64 = 100_000;

    /// A book of some lines, with searches as (position, the mover's score, the engine's move).
    fn backed_up(lines: &[&str], searches: &[(&str, i16, &str)]) -> MemoryBook {
        let mut book = book_of(lines.iter().map(|text| (Line::read(text).unwrap(), 1)));
        book.graph.link_whole().unwrap();
        for &(moves, score, best) in searches {
            let line = Line::read(moves).unwrap();
            let best = Some(PackedMove::of(read_move(line.position(), best.as_bytes()).unwrap()));
            let search = Evaluation { score: Score::Centipawns(score), best, nodes: NODES, engine: "".into() };
            book.update(book.graph.index(line.key()).unwrap(), |record| record.evaluate(search));
        }
        back_up(&mut book);
        book
    }

    /// The value of a line's last move.
    fn value(book: &MemoryBook, moves: &str) -> Option<String> {
        let line = Line::read(moves).unwrap();
        let record = book.facts.get(book.graph.index(line.keys()[line.len() - 1])?);
        record.edge(PackedMove::of(line.moves()[line.len() - 1]))?.score().map(|score| score.to_string())
    }

    #[test]
    fn a_thin_position_is_as_good_as_its_best_move_outside_the_book() {
        let book = backed_up(&["e4 f6"], &[("e4", -30, "c5"), ("e4 f6", 150, "d4")]);
        assert_eq!((value(&book, "e4").unwrap(), value(&book, "e4 f6").unwrap()), ("+0.30".into(), "-1.50".into()));
    }

    #[test]
    fn a_refutation_reaches_every_move_order_and_an_unsearched_position_has_no_value() {
        let searches = [("e4", -30, "e5"), ("e4 e5", 30, "Nf3"), ("Nf3 e5", 30, "e4"), ("e4 e5 Nf3", -400, "Nc6")];
        let book = backed_up(&["e4 e5 Nf3", "Nf3 e5 e4"], &searches);
        assert_eq!(value(&book, "e4 e5").unwrap(), "-4.00");
        assert_eq!(value(&book, "Nf3 e5").unwrap(), "-4.00");
        assert_eq!(value(&book, "Nf3"), None);
    }

    #[test]
    fn a_lucky_figure_is_not_taken_at_face_value() {
        let book = backed_up(&["e4", "a3"], &[("", 20, "e4"), ("e4", -20, "e5"), ("a3", -40, "e5")]);
        assert_eq!(value(&book, "a3").unwrap(), "+0.30");
    }

    #[test]
    fn a_refutation_improves_the_move_before_only_once_the_other_replies_are_searched() {
        let mut searches = vec![("e4", -30, "f5"), ("e4 f5", 250, "exf5")];
        let book = backed_up(&["e4 f5"], &searches);
        assert_eq!([value(&book, "e4").unwrap(), value(&book, "e4 f5").unwrap()], ["+0.30", "-2.50"]);
        searches.push(("e4", -120, "e5"));
        assert_eq!(value(&backed_up(&["e4 f5"], &searches), "e4").unwrap(), "+1.20");
    }

    #[test]
    fn the_refutation_of_an_only_move_settles_its_position() {
        let searches = [("e4 f5 Qh5+", -30, "g6"), ("e4 f5 Qh5+ g6", 240, "Qf3")];
        assert_eq!(value(&backed_up(&["e4 f5 Qh5+ g6"], &searches), "e4 f5 Qh5+").unwrap(), "+2.40");
    }

    #[test]
    fn a_repetition_is_a_draw_unless_a_side_has_better() {
        let dance = [("", 25, "Nf3"), ("Nf3", -25, "Nf6"), ("Nf3 Nf6", 25, "Ng1"), ("Nf3 Nf6 Ng1", -25, "Ng8")];
        assert_eq!(value(&backed_up(&["Nf3 Nf6 Ng1 Ng8"], &dance), "Nf3").unwrap(), "+0.00");
        let way_out = [&dance[..], &[("e4", -300, "e5")]].concat();
        assert_eq!(value(&backed_up(&["Nf3 Nf6 Ng1 Ng8", "e4"], &way_out), "Nf3 Nf6 Ng1 Ng8").unwrap(), "-3.00");
    }

    #[test]
    fn mates_count_their_moves() {
        let book = backed_up(&["f3 e5 g4 Qh4#"], &[("f3 e5 g4", 0, "Qh4")]);
        assert_eq!(value(&book, "f3 e5 g4 Qh4").unwrap(), "#1");
        assert_eq!(value(&book, "f3 e5 g4").unwrap(), "#-1");
    }

    /// Plain negamax over the lines, with each position's engine move outside them.
    fn negamax(book: &MemoryBook, line: &Line) -> i32 {
        let record = book.facts.get(book.graph.index(line.key()).unwrap());
        let moves =
            record.edges.iter().map(|edge| -negamax(book, &line.with(edge.mv.legal_in(line.position()).unwrap())));
        moves.chain(record.best_outside().map(|finding| finding.value.score.value())).max().unwrap()
    }

    proptest! {
        #![proptest_config(seeded(100))]
        /// Whole pawns apart, no two figures differ by noise.
        #[test]
        fn clear_differences_back_up_as_negamax(games in prop::collection::vec(prop::collection::vec(0u8..3, 1..6), 1..20), salt: u64) {
            let mut book = book_of(games.iter().map(|choices| (line_of(choices), 1)));
            book.graph.link_whole()?;
            for index in 0..book.graph.len() {
                let here = book.graph.replay(index);
                let score = Score::Centipawns(((here.key.0 ^ salt) % 9) as i16 * 100 - 400);
                let best = here.position.legal_moves().last().copied().map(PackedMove::of);
                book.update(index, |record| record.evaluate(Evaluation { score, best, nodes: NODES, engine: "".into() }));
            }
            back_up(&mut book);
            for step in book.graph.steps() {
                let score = book.facts.get(step.from).edge(PackedMove::of(step.mv)).unwrap().score();
                prop_assert_eq!(score.unwrap().value(), -negamax(&book, &book.graph.line(step.to)));
            }
        }
    }
}
