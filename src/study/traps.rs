//! Traps: the losing moves that people often make, and how each is punished.

use shakmaty::{Chess, Color, Move, Position};

use crate::book::precision::DECIDED;
use crate::book::{Book, LikelyWalk, Routes};
use crate::chess::{Key, Line, Score, material};
use crate::engine::SearchTask;
use crate::error::Result;
use crate::play::{ProbeOptions, SOUND, Share, Steering, share_of, strongest};

/// A move is a trap if it loses so many centipawns, and this share of the games in its position make it.
pub(super) const TRAP_LOSS: i32 = 100;
const TRAP_SHARE: f64 = 0.02;
const TRAP_GAMES: u64 = 10;
/// In centipawns lost.
const BLUNDER: i32 = 150;
const MAX_POSITIONS: usize = 5000;
/// A line is continued into a trap only if this share of its games may come to it.
const LEAST_REACH: f64 = 0.02;
/// The answers that it may take to win the material, or to show that there is none to win.
pub(super) const PUNISHING_MOVES: usize = 4;
/// In pawns: a piece for one.
const PIECE: i32 = 2;
/// Enough to finish a game that is won already.
const PUNISHING_DEPTH: u8 = 5;

/// A move that is both common and bad, in a position that was not lost already.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mistake {
    pub(crate) mv: Move,
    /// Of the games in its position.
    pub(crate) share: f64,
    /// The mover's, with the best move and with this one.
    pub(crate) best: Score,
    pub(crate) score: Score,
}

impl Mistake {
    /// The expected score that it throws away, over all those games.
    pub(super) fn cost(&self) -> f64 {
        self.share * (self.best.expected() - self.score.expected())
    }
}

#[derive(Debug)]
pub(crate) struct Trap {
    /// To the mistake's position.
    pub(crate) line: Line,
    /// The share of the opening's games that come there.
    pub(crate) reach: f64,
    pub(crate) mistake: Mistake,
}

/// Those among the moves that people play, by the book's values.
pub(crate) fn mistakes(book: &Book, key: Key, position: &Chess, played: &[Share<Move>]) -> Vec<Mistake> {
    let Some(best) = book.worth(key, position).map(|worth| worth.score) else { return Vec::new() };
    let judged = |&Share { mv, share, .. }| {
        let score = book.value(key, position, mv)?.score;
        let is_bad = best.value() > -DECIDED && score.value() < DECIDED && best.loss_to(score) >= TRAP_LOSS;
        is_bad.then_some(Mistake { mv, share, best, score })
    };
    played.iter().filter(|played| played.share >= TRAP_SHARE).filter_map(judged).collect()
}

/// What is said of a move, as `is a blunder, which loses 2.10`. `None` where it has no value.
pub(crate) fn verdict(book: &Book, line: &Line, mv: Move) -> Option<String> {
    let score = book.value(line.key(), line.position(), mv)?.score;
    let loss = book.worth(line.key(), line.position())?.score.loss_to(score);
    let pawns = f64::from(loss) / 100.0;
    Some(match loss {
        ..=SOUND => "is sound".into(),
        _ if score.mate().is_some_and(|moves| moves < 0) => "is a blunder, which allows mate".into(),
        BLUNDER.. => format!("is a blunder, which loses {pawns:.2}"),
        _ => format!("loses {pawns:.2}"),
    })
}

/// Those in an opening's games, the ones that cost most points first.
pub(crate) fn traps(book: &Book, steering: &Steering) -> Result<Vec<Trap>> {
    let mut walk = LikelyWalk::from(Line::default())?;
    let mut found = Vec::new();
    for _ in 0..MAX_POSITIONS {
        let Some(here) = walk.take() else { break };
        let options = ProbeOptions { steering: Some(steering), ..ProbeOptions::default() };
        let probe = book.probe_walk(walk.graph(), &here, options)?;
        let is_inside = steering.admits(&walk.graph().keys(here.index));
        let mut common = probe.popular();
        common.retain(|played| is_inside && played.games.is_none_or(|games| games >= TRAP_GAMES));
        let mut steered = probe.played();
        for mistake in mistakes(book, here.key, &here.position, &common) {
            found.push((here.index, mistake));
            // The mistakes of a lost game are no traps of the opening.
            steered.retain(|played| played.mv != mistake.mv || mistake.score.value() > -DECIDED);
        }
        for Share { mv, share, .. } in steered {
            walk.follow(&here, mv, share)?;
        }
    }
    let graph = walk.graph();
    let reach = graph.forward(vec![1.0], |step| walk.share(step));
    let routes = Routes::likeliest(graph, |step| reach[step.from] * walk.share(step));
    let placed = |(index, mistake)| Trap { line: routes.line(graph, index), reach: reach[index], mistake };
    let mut traps = Vec::from_iter(found.into_iter().map(placed));
    let points = |trap: &Trap| trap.reach * trap.mistake.cost();
    traps.sort_by(|one, other| points(other).total_cmp(&points(one)));
    Ok(traps)
}

/// A line, continued by the likeliest way in which `people` come to a decided game, and then to its point.
pub(super) fn into_trap(people: &Book, start: &Line) -> Result<Option<Line>> {
    let mut walks = Vec::new();
    for setter in Color::ALL {
        walks.push((setter, LikelyWalk::from(start.clone())?));
    }
    while let Some((setter, walk)) = walks.iter_mut().max_by_key(|(_, walk)| walk.next_reach().to_bits())
        && walk.next_reach() >= LEAST_REACH
        && let Some(here) = walk.take()
    {
        let line = walk.graph().line(here.index);
        let Some(worth) = people.worth(here.key, &here.position) else { continue };
        let lead = if here.position.turn() == *setter { worth.score } else { -worth.score };
        if lead.value() >= DECIDED {
            return Ok(Some(punished(people, line, *setter)));
        }
        let mut moves = people.probe_walk(walk.graph(), &here, ProbeOptions::default())?.popular();
        // The side that is ahead knows its best move. To set a trap, it may also play as people do.
        if let Some((best, _)) =
            book_move(people, &line).filter(|_| here.position.turn() == *setter && lead.value() > 0)
        {
            walk.follow(&here, best, share_of(moves.iter().copied(), best).max(0.5))?;
            moves.retain(|played| played.mv != best);
        }
        for Share { mv, share, .. } in moves {
            walk.follow(&here, mv, share)?;
        }
    }
    Ok(None)
}

/// A line, continued by the winner's best moves and the loser's commonest until the point is made.
pub(crate) fn punished(people: &Book, mut line: Line, winner: Color) -> Line {
    let mut answers = 0;
    let mut sees_mate = false;
    while !line.is_over() {
        let searched = || SearchTask::new(&line, line.position().legal_moves().to_vec(), PUNISHING_DEPTH).run();
        let next = if line.position().turn() == winner {
            answers += 1;
            let best = book_move(people, &line).or_else(|| searched().map(|best| (best.pv[0], best.score)));
            sees_mate = best.is_some_and(|(_, score)| score.mate() > Some(0));
            best.map(|(mv, _)| mv)
        } else if !sees_mate && (answers >= PUNISHING_MOVES || has_won_piece(&line, 0)) {
            None
        } else {
            let commonest = people.default_probe(&line).candidates.first().map(|known| known.edge.mv);
            commonest.or_else(|| Some(searched()?.pv[0]))
        };
        let Some(mv) = next.filter(|_| answers <= 2 * PUNISHING_MOVES) else { break };
        line.push(mv);
    }
    line
}

/// The loser is to move, and can take nothing back. `lead` is the winner's material before the mistake.
pub(super) fn has_won_piece(line: &Line, lead: i32) -> bool {
    let position = line.position();
    !position.is_check() && position.capture_moves().is_empty() && -material(position) >= lead + PIECE
}

fn book_move(book: &Book, line: &Line) -> Option<(Move, Score)> {
    let probe = book.library_only().default_probe(line);
    strongest(probe.playable()).and_then(|best| Some((best.edge.mv, best.edge.score()?)))
}
