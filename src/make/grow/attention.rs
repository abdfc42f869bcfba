//! How much each position matters: drop-out expansion (Lincke, 2001) as chances of being reached.
//!
//! Three kinds of game are followed through the book: both sides by the default policy, and the
//! best moves of each colour against the likely moves of the other. A move drops out of the latter
//! as its value falls behind. Where a choice is close, some attention also runs down the best lines
//! of the contenders, since their ends decide it. So it does where a value has upset a position's own
//! search, or bans a move that people play: one weak search could otherwise condemn a sound move for good.

use crate::book::{Draft, Graph, PackedMove, Record};
use crate::play::{Candidate, Ranking};

/// Our own moves get half the attention for each of these centipawns behind the best.
const DROP_OUT_HALVING: f64 = 4.0;
/// The hope of a good move outside the book halves with each of these centipawns by which the last
/// one that the engine found is behind.
const HOPE_HALVING: f64 = 10.0;
/// When the book's moves have turned out worse than the engine thought, a better one is likely.
const MAX_HOPE: f64 = 4.0;
/// The chance that a position's next game has a new move is about `1 / (games + UNSEEN_GAMES)`.
const UNSEEN_GAMES: f64 = 3.0;
/// A second-best move within this many centipawns may well be the best.
const CLOSE: i32 = 15;
/// The part of a close choice's attention that runs down its lines, and what each ply leaves of it.
const DOUBT: f64 = 0.25;
const DOUBT_DECAY: f64 = 0.7;
/// A value that differs from its position's own search by more centipawns than this is in doubt. The doubt is
/// `gap / UPSET - 1`, up to a limit.
const UPSET: f64 = 25.0;
const MAX_UPSET_DOUBT: f64 = 4.0;
/// A banned move is doubted with this many times the attention that its games would give it.
const BAN_DOUBT: f64 = 8.0;
/// Any named line can be asked for, however rarely it is played. Together they count as one more kind of game.
const NAMED_LINES: f64 = 1.0;

/// What one position's facts say about its moves.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outlook {
    /// The chance that the next game here has a move that the book lacks, were there a good one.
    pub(super) novelty: f64,
    /// Whether there may be a good one: 1 where there is no evidence against it.
    pub(super) hope: f64,
    is_close: bool,
    /// The doubt that an upset raises, or 0.
    upset: f64,
    /// Its value bans a move to it that people play.
    decides_a_ban: bool,
}

impl Outlook {
    /// Whether a deeper search could well change the choice.
    pub(super) fn is_in_doubt(&self) -> bool {
        self.is_close || self.upset > 0.0 || self.decides_a_ban
    }

    fn doubt(&self) -> f64 {
        self.upset + if self.is_close { DOUBT } else { 0.0 }
    }

    /// An upset's cause lies at the end of the best line, so nothing is lost on the way to it.
    fn doubt_passed_on(&self) -> f64 {
        if self.upset > 0.0 { 1.0 } else { DOUBT_DECAY }
    }
}

/// A move's part in each kind of play.
#[derive(Clone, Copy, Debug, Default)]
struct Shares {
    usual: f64,
    likely: f64,
    best: f64,
    /// Its share of the games, if its value bans it.
    banned: f64,
}

pub(super) struct Attention {
    /// For each position of the graph.
    pub(super) amounts: Vec<f64>,
    pub(super) outlooks: Vec<Outlook>,
}

impl Attention {
    pub(super) fn of(draft: &Draft, graph: &Graph) -> Attention {
        let mut shares = vec![Shares::default(); graph.steps().len()];
        let mut outlooks = vec![Outlook::default(); graph.len()];
        let mut named = vec![0.0; graph.len()];
        for index in 0..graph.len() {
            let Some(record) = draft.record(graph.key(index)) else { continue };
            let moves: Vec<PackedMove> = graph.steps_from(index).iter().map(|step| PackedMove::of(step.mv)).collect();
            outlooks[index] = assess(record, &moves, &mut shares[graph.step_range(index)]);
            if record.name.is_some() {
                named[index] = 1.0;
            }
        }
        let named_count = named.iter().sum::<f64>().max(1.0);
        for seed in &mut named {
            *seed *= NAMED_LINES / named_count;
        }

        let is_whites = |at: usize| graph.ply(graph.steps()[at].from).is_multiple_of(2);
        // Default play stands for a game with each colour.
        let usual = graph.reach(graph.one_game().iter().map(|share| 2.0 * share).collect(), |at| shares[at].usual);
        let white = graph.reach(graph.one_game(), |at| if is_whites(at) { shares[at].best } else { shares[at].likely });
        let black = graph.reach(graph.one_game(), |at| if is_whites(at) { shares[at].likely } else { shares[at].best });
        let played = |index: usize| usual[index] + white[index] + black[index];
        let mut seeds: Vec<f64> =
            (0..graph.len()).map(|index| named[index] + outlooks[index].doubt() * played(index)).collect();
        for (step, share) in graph.steps().iter().zip(&shares).filter(|(_, share)| share.banned > 0.0) {
            seeds[step.to] += BAN_DOUBT * played(step.from) * share.banned;
            outlooks[step.to].decides_a_ban = true;
        }
        let doubt = graph.reach(seeds, |at| outlooks[graph.steps()[at].from].doubt_passed_on() * shares[at].best);
        let amounts = (0..graph.len()).map(|index| played(index) + doubt[index]).collect();
        Attention { amounts, outlooks }
    }
}

/// Fills in the shares of `moves`, which may be only some of the record's.
fn assess(record: &Record, moves: &[PackedMove], shares: &mut [Shares]) -> Outlook {
    let mut candidates = Ranking::default().rank(record, |_| None);
    candidates.retain(|candidate| moves.contains(&candidate.edge.mv));
    let best = record.best_score().map(|score| score.value());
    let loss = |candidate: &Candidate<PackedMove>| Some(best? - candidate.edge.score()?.value());

    // Every move that no search has chosen is at most as good as the worst that one did.
    let bound = record.searches().map(|search| search.score.value()).min();
    let hope =
        bound.zip(best).map_or(1.0, |(bound, best)| (f64::from(bound - best) / HOPE_HALVING).exp2().min(MAX_HOPE));
    let novelty = 1.0 / (candidates.iter().map(|candidate| candidate.popularity).sum::<f64>() + UNSEEN_GAMES);
    let stays_in_book = 1.0 - novelty * hope.min(1.0);

    let by_policy =
        normalised(&candidates, |candidate| if candidate.is_playable() { candidate.weight as f64 } else { 0.0 });
    let by_games = normalised(&candidates, |candidate| candidate.popularity);
    let by_value = normalised(&candidates, |candidate| {
        let loss = loss(candidate).filter(|_| !candidate.edge.annotation.is_bad());
        loss.map_or(0.0, |loss| (-f64::from(loss) / DROP_OUT_HALVING).exp2())
    });
    for (mv, share) in moves.iter().zip(shares) {
        let Some(at) = candidates.iter().position(|candidate| candidate.edge.mv == *mv) else { continue };
        let even = 1.0 / candidates.len() as f64;
        let usual = by_policy.as_ref().or(by_games.as_ref()).map_or(even, |shares| shares[at]);
        // Opponents care less about values than we do.
        let likely = by_games.as_ref().map_or(usual, |shares| (shares[at] + usual) / 2.0);
        *share = Shares {
            // Only every other move is the opponent's, who can leave the book.
            usual: usual * stays_in_book.sqrt(),
            likely: likely * stays_in_book,
            best: by_value.as_ref().map_or(usual, |shares| shares[at]),
            banned: by_games.as_ref().filter(|_| candidates[at].loses()).map_or(0.0, |shares| shares[at]),
        };
    }
    let contenders = candidates.iter().filter(|candidate| loss(candidate).is_some_and(|loss| loss <= CLOSE)).count();
    let own_score = record.evaluation.as_ref().map(|evaluation| evaluation.score.value());
    let gap = own_score.zip(best).map_or(0.0, |(own, best)| f64::from(own.abs_diff(best)));
    let upset = (gap / UPSET - 1.0).clamp(0.0, MAX_UPSET_DOUBT);
    Outlook { novelty, hope, is_close: contenders > 1, upset, decides_a_ban: false }
}

/// `None` where every amount is 0.
fn normalised(
    candidates: &[Candidate<PackedMove>],
    amount: impl Fn(&Candidate<PackedMove>) -> f64,
) -> Option<Vec<f64>> {
    let total: f64 = candidates.iter().map(&amount).sum();
    (total > 0.0).then(|| candidates.iter().map(|candidate| amount(candidate) / total).collect())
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
                record.evaluate(Evaluation { score, best, nodes: 100, engine: "".into() });
                if let Some(mv) = best {
                    record.edge_mut(mv).results = Some(Results { draws: games, ..Results::default() });
                }
            }
        }
        let graph = draft.walk().unwrap();
        back_up(&mut draft, &graph);
        Attention::of(&draft, &graph).amounts[graph.index(side_line.key()).unwrap()]
    }

    #[test]
    fn a_line_that_one_search_condemns_gets_more_attention_and_not_less() {
        let line = "d4 d5 c4 e6 Nc3 Nf6";
        assert!(attention_at_the_end(line, -150) > attention_at_the_end(line, 0));
    }

    #[test]
    fn so_does_a_played_move_that_one_search_bans() {
        assert!(attention_at_the_end("d4", 150) > attention_at_the_end("d4", 40));
    }
}
