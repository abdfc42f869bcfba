//! How much play hangs on each position's value: drop-out expansion (Lincke, 2001) as chances of being reached.
//!
//! Three kinds of game are followed through the book: likely moves on both sides, and the strongest moves of each
//! colour against the likely moves of the other.

use super::region::Region;
use crate::book::precision::{disagreement, search_error};
use crate::book::{MemoryBook, PackedMove, Record, Step};
use crate::play::{By, Candidate, Ranking, share_of, shares, strongest};

/// The chance that a position's next game has a new move is about `1 / (games + UNSEEN_GAMES)`.
const UNSEEN_GAMES: f64 = 3.0;

/// What one position's facts say about searching it again.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Doubt {
    /// The chance that it has a good move that the book lacks.
    pub(super) novelty: f64,
    /// That of its own search, or more if that search's move is refuted.
    pub(super) error: f64,
}

/// A move's part in each kind of play.
#[derive(Clone, Copy, Debug, Default)]
struct Parts {
    likely: f64,
    strongest: f64,
}

pub(super) struct Attention {
    /// For each position of the graph.
    pub(super) amounts: Vec<f64>,
    pub(super) doubts: Vec<Doubt>,
}

impl Attention {
    pub(super) fn of(book: &MemoryBook, region: &Region) -> Attention {
        let graph = &book.graph;
        let mut parts = vec![Parts::default(); graph.step_count()];
        let mut doubts = vec![Doubt::default(); graph.len()];
        let mut named = Vec::new();
        for index in region.positions().filter(|&index| book.facts.has(index)) {
            let record = book.facts.get(index);
            doubts[index] = assess(&record, region.steps_from(graph, index), &mut parts);
            named.extend(record.name.is_some().then_some(index));
        }
        // Opponents from another book take the place of the likely moves, and play each other too.
        for (part, &share) in parts.iter_mut().zip(&region.opponent_shares) {
            part.likely = share;
        }

        // Any named position can be asked for, so together they start one more game.
        let mut starts = graph.one_game();
        for &index in &named {
            starts[index] += 1.0 / named.len() as f64;
        }
        let mut amounts = graph.forward(starts, |step| parts[step.at].likely);
        for ours in [0, 1] {
            let share = |step: Step| {
                if graph.ply(step.from) % 2 == ours { parts[step.at].strongest } else { parts[step.at].likely }
            };
            for (amount, reach) in amounts.iter_mut().zip(graph.forward(graph.one_game(), share)) {
                *amount += reach;
            }
        }
        Attention { amounts, doubts }
    }
}

/// The chance that a figure is really above another that it leads by `lead`: a logistic fit of the normal curve.
fn chance_ahead(lead: i32, error: f64) -> f64 {
    const SLOPE: f64 = 1.7;
    1.0 / (1.0 + (-SLOPE * f64::from(lead) / error).exp())
}

/// Fills in the parts of a position's steps, whose moves may differ from the record's.
fn assess(record: &Record, steps: impl Iterator<Item = Step> + Clone, parts: &mut [Parts]) -> Doubt {
    let mut candidates = Ranking::default().rank(record, |_| None);
    candidates.retain(|candidate| steps.clone().any(|step| PackedMove::of(step.mv) == candidate.edge.mv));
    let best = record.best_value();

    let hope = record.bound_of_rest().zip(best).map_or(1.0, |(bound, best)| {
        2.0 * chance_ahead(bound.score.value() - best.score.value(), bound.error_against(best))
    });
    let novelty = hope / (candidates.iter().map(|candidate| candidate.popularity).sum::<f64>() + UNSEEN_GAMES);

    let by_policy = shares(&candidates, By::Weight);
    let by_games = shares(&candidates, By::Popularity);
    let has_games = by_games.clone().next().is_some();
    let strongest = strongest(&candidates[..candidates.partition_point(Candidate::is_playable)]);
    for step in steps {
        let mv = PackedMove::of(step.mv);
        if candidates.iter().all(|candidate| candidate.edge.mv != mv) {
            continue;
        }
        let usual = match strongest {
            Some(_) => share_of(by_policy.clone(), mv),
            None if has_games => share_of(by_games.clone(), mv),
            None => 1.0 / candidates.len() as f64,
        };
        // Opponents care less about values than we do. So a banned move keeps some attention, and can come back.
        let likely = if has_games { (share_of(by_games.clone(), mv) + usual) / 2.0 } else { usual };
        let valued = strongest.filter(|strongest| strongest.edge.value.is_some());
        parts[step.at] = Parts {
            likely: likely * (1.0 - novelty),
            strongest: valued.map_or(usual, |strongest| f64::from(strongest.edge.mv == mv)),
        };
    }
    let error = record.evaluation.as_ref().map_or(search_error(0), |own| {
        let refutation = own.best.and_then(|mv| record.value(mv)).filter(|value| value.refutes(own.value()));
        refutation.map_or(own.value().error(), |value| disagreement(own.score, value.score))
    });
    Doubt { novelty, error }
}

/// The part of the book's moves that have a value, in games that follow its popular moves.
pub(super) fn valued_share(book: &MemoryBook, region: &Region) -> f64 {
    let graph = &book.graph;
    let mut popular = vec![0.0; graph.step_count()];
    // For each position, the part of its games that go on by a move without a value, and with one.
    let mut going_on = vec![[0f32; 2]; graph.len()];
    for index in region.positions() {
        let record = book.facts.get(index);
        let candidates = Ranking::default().rank(&record, |_| None);
        let played = shares(&candidates, By::Popularity);
        for step in region.steps_from(graph, index) {
            let Some(edge) = record.edge(PackedMove::of(step.mv)) else { continue };
            popular[step.at] = share_of(played.clone(), edge.mv);
            going_on[index][usize::from(edge.value.is_some())] += popular[step.at] as f32;
        }
    }
    // A one-colour book has no games for the other side's moves.
    graph.share_out(&mut popular);
    let reach = graph.forward(graph.one_game(), |step| popular[step.at]);
    let [unvalued, valued] = [0, 1]
        .map(|kind| reach.iter().zip(&going_on).map(|(games, parts)| games * f64::from(parts[kind])).sum::<f64>());
    if valued > 0.0 { valued / (valued + unvalued) } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::super::region::Opponents;
    use super::*;
    use crate::book::graph::tests::book_of;
    use crate::book::{Evaluation, back_up};
    use crate::chess::{Line, Score};

    /// After 1. d4, which a tenth of the games play and every search but the last calls level.
    fn side_line(last_score: i16) -> (MemoryBook, Attention) {
        let lines = [("e4 e5", 90), ("d4 d5", 10)].map(|(moves, games)| (Line::read(moves).unwrap(), games));
        let mut book = book_of(lines.clone());
        book.graph.link_whole().unwrap();
        for (line, games) in lines {
            for (ply, &key) in line.keys().iter().enumerate() {
                let best = line.moves().get(ply).map(|&mv| PackedMove::of(mv));
                let score = Score::Centipawns(if games == 10 && best.is_none() { last_score } else { 0 });
                let search = Evaluation { score, best, nodes: 100_000, engine: "".into() };
                book.update(book.graph.index(key).unwrap(), |record| record.evaluate(search));
            }
        }
        back_up(&mut book);
        let attention = Attention::of(&book, &Region::of(&book.graph, None, &Opponents::default()).unwrap());
        (book, attention)
    }

    fn index(book: &MemoryBook, moves: &str) -> usize {
        book.graph.index(Line::read(moves).unwrap().key()).unwrap()
    }

    #[test]
    fn a_search_whose_move_is_refuted_is_doubted_by_as_much() {
        let (book, attention) = side_line(150);
        assert_eq!(attention.doubts[index(&book, "d4")].error, 150.0);
        assert_eq!(attention.doubts[index(&book, "e4")].error, search_error(100_000));
    }

    #[test]
    fn a_played_move_that_one_search_bans_keeps_half_of_its_games_attention() {
        let (book, attention) = side_line(150);
        assert!(attention.amounts[index(&book, "d4 d5")] > 0.05);
    }
}
