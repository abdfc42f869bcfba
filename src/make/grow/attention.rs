//! How much play hangs on each position's value: drop-out expansion (Lincke, 2001) as chances of being reached.
//!
//! Three kinds of game are followed through the book: both sides by the default policy, and the best moves of each
//! colour against the likely moves of the other. A move whose error could change a choice also sends attention down
//! its own best line, since the end of that line decides its value.

use super::region::Region;
use crate::book::precision::{disagreement, search_error};
use crate::book::{Draft, Edge, Graph, PackedMove, Record};
use crate::play::{Candidate, HALVING, Ranking, strongest};

/// The chance that a position's next game has a new move is about `1 / (games + UNSEEN_GAMES)`.
const UNSEEN_GAMES: f64 = 3.0;

/// What one position's facts say about searching it again.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outlook {
    /// The chance that it has a good move that the book lacks.
    pub(super) novelty: f64,
    /// That of its own search, or more if that search's move is refuted.
    pub(super) error: f64,
}

/// A move's part in each kind of play.
#[derive(Clone, Copy, Debug, Default)]
struct Shares {
    usual: f64,
    likely: f64,
    strongest: f64,
    /// The chance that it is really the best, and so gives the position its value.
    best: f64,
    /// The part of the position's play that its error could change.
    at_stake: f64,
}

pub(super) struct Attention {
    /// For each position of the graph.
    pub(super) amounts: Vec<f64>,
    pub(super) outlooks: Vec<Outlook>,
}

impl Attention {
    pub(super) fn of(draft: &Draft, region: &Region) -> Attention {
        let graph = &region.graph;
        let mut shares = vec![Shares::default(); graph.steps().len()];
        let mut outlooks = vec![Outlook::default(); graph.len()];
        let mut named = Vec::new();
        for index in 0..graph.len() {
            let Some(record) = draft.record(graph.key(index)) else { continue };
            let moves: Vec<PackedMove> = graph.steps_from(index).iter().map(|step| PackedMove::of(step.mv)).collect();
            outlooks[index] = assess(record, &moves, &mut shares[graph.step_range(index)]);
            named.extend(record.name.is_some().then_some(index));
        }
        // Opponents from another book take the place of the likely moves, and play each other too.
        for (share, &theirs) in shares.iter_mut().zip(&region.opponent_shares) {
            share.usual = theirs;
            share.likely = theirs;
        }

        let against = |ours: usize| {
            let is_ours = |at: usize| graph.ply(graph.steps()[at].from) % 2 == ours;
            graph.reach(graph.one_game(), |at| if is_ours(at) { shares[at].strongest } else { shares[at].likely })
        };
        // Default play stands for a game with each colour.
        let mut played = graph.reach(graph.one_game().iter().map(|share| 2.0 * share).collect(), |at| shares[at].usual);
        for games in [against(0), against(1)] {
            for (total, chance) in played.iter_mut().zip(games) {
                *total += chance;
            }
        }

        // Any named position can be asked for, and its moves looked at. Together they count as one more game.
        let mut stakes = vec![0.0; graph.len()];
        for &index in &named {
            stakes[index] += 1.0 / named.len() as f64;
            for step in graph.steps_from(index) {
                stakes[step.to] += 1.0 / (named.len() * graph.steps_from(index).len()) as f64;
            }
        }
        for (step, share) in graph.steps().iter().zip(&shares) {
            stakes[step.to] += played[step.from] * share.at_stake;
        }
        let stakes = graph.reach(stakes, |at| shares[at].best);
        Attention { amounts: played.iter().zip(stakes).map(|(played, stake)| played + stake).collect(), outlooks }
    }
}

/// The chance that a figure is really above another that it leads by `lead`: a logistic fit of the normal curve.
fn chance_ahead(lead: i32, error: f64) -> f64 {
    const SLOPE: f64 = 1.7;
    1.0 / (1.0 + (-SLOPE * f64::from(lead) / error).exp())
}

/// Fills in the shares of `moves`, which may differ from the record's.
fn assess(record: &Record, moves: &[PackedMove], shares: &mut [Shares]) -> Outlook {
    let mut candidates = Ranking::default().rank(record, |_| None);
    candidates.retain(|candidate| moves.contains(&candidate.edge.mv));
    let best = record.best_value();

    let hope = record.bound_of_rest().zip(best).map_or(1.0, |(bound, best)| {
        2.0 * chance_ahead(bound.score.value() - best.score.value(), bound.error_against(best))
    });
    let novelty = hope / (candidates.iter().map(|candidate| candidate.popularity).sum::<f64>() + UNSEEN_GAMES);
    let stays_in_book = 1.0 - novelty;

    let by_policy =
        normalised(&candidates, |candidate| if candidate.is_playable() { candidate.weight as f64 } else { 0.0 });
    let by_games = normalised(&candidates, |candidate| candidate.popularity);
    let by_value = normalised(&candidates, |candidate| match candidate.edge.value.zip(best) {
        Some((value, best)) if !candidate.edge.annotation.is_bad() => {
            chance_ahead(value.score.value() - best.score.value(), value.error_against(best))
        }
        _ => 0.0,
    });
    let strongest = strongest(&candidates[..candidates.partition_point(Candidate::is_playable)]);
    for (mv, share) in moves.iter().zip(shares) {
        let Some(at) = candidates.iter().position(|candidate| candidate.edge.mv == *mv) else { continue };
        let usual = by_policy.as_ref().or(by_games.as_ref()).map_or(1.0 / candidates.len() as f64, |shares| shares[at]);
        // Opponents care less about values than we do. So a banned move keeps some attention, and can come back.
        let likely = by_games.as_ref().map_or(usual, |shares| (shares[at] + usual) / 2.0);
        let best = by_value.as_ref().map_or(usual, |shares| shares[at]);
        let halvings = candidates[at].edge.value.map_or(1.0, |value| value.error() / HALVING);
        let is_strongest = strongest.is_some_and(|strongest| strongest.edge.mv == *mv);
        *share = Shares {
            // Only every other move is the opponent's, who can leave the book.
            usual: usual * stays_in_book.sqrt(),
            likely: likely * stays_in_book,
            strongest: if by_value.is_some() { f64::from(u8::from(is_strongest)) } else { usual },
            best: best * stays_in_book,
            at_stake: halvings * (likely * (1.0 - likely) + best * (1.0 - best)),
        };
    }
    let error = record.evaluation.as_ref().map_or(search_error(0), |own| {
        let refutation = own.best.and_then(|mv| record.value(mv)).filter(|value| value.refutes(own.value()));
        refutation.map_or(own.value().error(), |value| disagreement(own.score, value.score))
    });
    Outlook { novelty, error }
}

/// `None` where every amount is 0.
fn normalised(
    candidates: &[Candidate<PackedMove>],
    amount: impl Fn(&Candidate<PackedMove>) -> f64,
) -> Option<Vec<f64>> {
    let mut amounts = Vec::from_iter(candidates.iter().map(amount));
    let total: f64 = amounts.iter().sum();
    for amount in &mut amounts {
        *amount /= total;
    }
    (total > 0.0).then_some(amounts)
}

/// Near enough to a ranking's for a summary, and much quicker.
fn popularity(edge: &Edge<PackedMove>) -> f64 {
    let counted = if edge.results.is_some() { edge.current_games() } else { edge.rows.unwrap_or(0).into() };
    edge.weight.map_or(counted, |weight| weight as f64)
}

/// The part of the book's moves that have a value, in games that follow its popular moves.
pub(super) fn valued_share(draft: &Draft, graph: &Graph) -> f64 {
    let mut shares = vec![0.0; graph.steps().len()];
    let mut is_valued = vec![false; graph.steps().len()];
    for index in 0..graph.len() {
        let Some(record) = draft.record(graph.key(index)) else { continue };
        let total: f64 = record.edges.iter().map(popularity).sum();
        for at in graph.step_range(index).filter(|_| total > 0.0) {
            let Some(edge) = record.edge(PackedMove::of(graph.steps()[at].mv)) else { continue };
            shares[at] = popularity(edge) / total;
            is_valued[at] = edge.value.is_some();
        }
    }
    let reach = graph.reach(graph.one_game(), |at| shares[at]);
    let games = |at: usize| reach[graph.steps()[at].from] * shares[at];
    let valued: f64 = (0..shares.len()).filter(|&at| is_valued[at]).map(games).sum();
    if valued > 0.0 { valued / (0..shares.len()).map(games).sum::<f64>() } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::book::{Evaluation, back_up};
    use crate::chess::{Line, Results, Score};

    /// The attention at the end of a side line, every search of which but the last calls it level.
    fn attention_at_the_end(side_line: &str, last_score: i16) -> f64 {
        let side_line = Line::read(side_line).unwrap();
        let mut draft = Draft::default();
        for (line, games) in [(Line::read("e4 e5").unwrap(), 90), (side_line.clone(), 10)] {
            for (ply, &key) in line.keys().iter().enumerate() {
                let best = line.moves().get(ply).map(|&mv| PackedMove::of(mv));
                let score = Score::Centipawns(if key == side_line.key() { last_score } else { 0 });
                let record = draft.record_mut(key);
                record.evaluate(Evaluation { score, best, nodes: 100_000, engine: "".into() });
                if let Some(mv) = best {
                    record.edge_mut(mv).results = Some(Results { draws: games, ..Results::default() });
                }
            }
        }
        let region = Region::of(&draft, None, None).unwrap();
        back_up(&mut draft, &region.graph);
        Attention::of(&draft, &region).amounts[region.graph.index(side_line.key()).unwrap()]
    }

    #[test]
    fn a_played_move_that_one_search_bans_keeps_half_of_its_games_attention() {
        assert!(attention_at_the_end("d4", 150) > 0.05);
    }
}
