//! The built-in search, which keeps a game legal and sensible when no other engine does.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use shakmaty::{Chess, Move, MoveList, Position, Square};

use super::evaluation::{evaluate, worth};
use super::{Handicap, TimeBudget};
use crate::chess::{FIFTY_MOVE_PLIES, Key, Line, Score, after, material};

const MAX_DEPTH: u8 = 64;
const MAX_PLY: usize = 100;
const MATE: i32 = 30_000;
const LEAST_MATE: i32 = MATE - MAX_PLY as i32;
/// Nodes between looks at the clock and the stop flag.
const POLL: u64 = 512;

/// Clearing the full table takes a millisecond or two, which a brief search cannot spare.
const FULL_TABLE: usize = 1 << 17;
const BRIEF_TABLE: usize = 1 << 11;
const BRIEF_DEPTH: u8 = 4;
const BRIEF_TIME: Duration = Duration::from_millis(30);

/// A search that is asked for no more plies than these prunes nothing, and so finds every mate in them.
const EXACT_DEPTH: u8 = 6;
/// This near to the horizon, a position that is ahead by the margin for each ply is not searched.
const FUTILE_DEPTH: i32 = 4;
const FUTILITY_MARGIN: i32 = 110;
/// Quiet moves from these places in the order are searched a ply less deep, and then two.
const LATE_MOVE: usize = 3;
const VERY_LATE_MOVE: usize = 8;
/// What a capture may gain in addition to its material, and how unequal an exchange may be.
const CAPTURE_MARGIN: i32 = 200;
/// The evaluation is rarely further below the material.
const POSITIONAL_MARGIN: i32 = 250;
const EXCHANGE_MARGIN: i32 = 50;
/// Past so many plies of captures, only the exchange on one square is played out. A board full of queens would
/// otherwise take minutes.
const FREE_CAPTURE_PLIES: u8 = 4;
/// Enough to put a score to a move that came without one.
const QUICK_NODES: u64 = 10_000;
/// Captures are ordered before the best history.
const MAX_HISTORY: i32 = 1 << 20;
const CAPTURE_MERIT: i32 = 1 << 24;

#[derive(Clone, Debug)]
pub(crate) struct SearchTask {
    pub(crate) line: Line,
    /// The legal moves to choose from.
    pub(crate) moves: Vec<Move>,
    pub(crate) depth: Option<u8>,
    pub(crate) nodes: Option<u64>,
    pub(crate) time: Option<TimeBudget>,
    pub(crate) handicap: Option<Handicap>,
    /// How many of the best moves get a line; at least 1.
    pub(crate) multi_pv: u16,
}

impl SearchTask {
    /// For the best of these moves, at full strength and with no other limit.
    pub(crate) fn new(line: &Line, moves: Vec<Move>, depth: u8) -> SearchTask {
        SearchTask {
            line: line.clone(),
            moves,
            depth: Some(depth),
            nodes: None,
            time: None,
            handicap: None,
            multi_pv: 1,
        }
    }

    /// Searches to its limits, and returns its last line.
    pub(crate) fn run(&self) -> Option<Iteration> {
        let mut last = None;
        search(self, &AtomicBool::new(false), |iteration| last = Some(iteration.clone()));
        last
    }
}

#[derive(Clone, Copy)]
struct RootMove {
    mv: Move,
    /// The centipawns that a handicap adds to its value when moves are compared.
    error: i32,
    /// From the last search that had it among the best.
    value: i32,
}

impl RootMove {
    /// The value that another move must pass to be preferred. No error outweighs a mate.
    fn to_beat(self, other: RootMove) -> i32 {
        if self.value.abs() < LEAST_MATE { self.value + self.error - other.error } else { self.value }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Iteration {
    pub(crate) depth: u8,
    /// 1 for the best move.
    pub(crate) rank: u16,
    /// From the mover's side.
    pub(crate) score: Score,
    pub(crate) nodes: u64,
    pub(crate) time: Duration,
    /// Legal, and cut where the game would end.
    pub(crate) pv: Vec<Move>,
}

/// Reports at least once, and returns the last report's moves.
pub(crate) fn search(task: &SearchTask, stop: &AtomicBool, mut report: impl FnMut(&Iteration)) -> Vec<Move> {
    let sight = task.handicap.map_or(MAX_DEPTH, Handicap::depth);
    let depths = 1..=task.depth.unwrap_or(MAX_DEPTH).min(sight).clamp(1, MAX_DEPTH);
    let is_brief = *depths.end() <= BRIEF_DEPTH || task.time.is_some_and(|time| time.hard < BRIEF_TIME);
    let mut searcher = AlphaBeta {
        task,
        stop,
        started: Instant::now(),
        // The root counts, so that no line has `nodes 0`.
        nodes: 1,
        halted: false,
        iteration: 0,
        path: task.line.keys().to_vec(),
        table: vec![None; if is_brief { BRIEF_TABLE } else { FULL_TABLE }],
        history: vec![0; 2 * 64 * 64],
    };
    let errors = task.handicap.into_iter().flat_map(Handicap::errors).chain(std::iter::repeat(0));
    let root = task.line.position();
    let root_move = |(&mv, error)| RootMove { mv, error, value: -evaluate(&after(root, mv)) };
    let mut moves = Vec::from_iter(task.moves.iter().zip(errors).map(root_move));
    let mut pv = Vec::new();
    moves.sort_by_key(|first| -first.value);
    for depth in depths {
        let has_news = searcher.root(&mut moves, depth.into());
        let Some(best) = moves.first().filter(|_| has_news || pv.is_empty()) else { break };
        pv = searcher.principal_variation(best.mv, depth.into());
        let time = searcher.started.elapsed();
        for (rank, shown) in (1..=task.multi_pv).zip(&moves) {
            let pv = searcher.principal_variation(shown.mv, depth.into());
            report(&Iteration { depth, rank, score: score(shown.value), nodes: searcher.nodes, time, pv });
        }
        let is_settled = MATE - best.value.abs() < i32::from(depth);
        if searcher.halted || is_settled || task.time.is_some_and(|allowed| time >= allowed.soft || moves.len() == 1) {
            break;
        }
    }
    pv
}

/// A move's score. At depth 1, that is by the captures that follow it, in a small fraction of a millisecond.
pub(crate) fn quick_search(line: &Line, mv: Move, depth: u8) -> Option<Iteration> {
    SearchTask { nodes: Some(QUICK_NODES), ..SearchTask::new(line, vec![mv], depth) }.run()
}

fn score(value: i32) -> Score {
    if value.abs() < LEAST_MATE {
        Score::Centipawns(value as i16)
    } else {
        Score::Mate((value.signum() * ((MATE - value.abs() + 1) / 2)) as i16)
    }
}

/// What an earlier visit learnt: the position's value lies from `lower` to `upper`.
#[derive(Clone, Copy)]
struct TtEntry {
    key: Key,
    best: Option<Move>,
    depth: i8,
    lower: i16,
    upper: i16,
}

/// Which captures are still played out.
#[derive(Clone, Copy)]
enum Captures {
    Any {
        plies: u8,
    },
    /// Only that by the least piece which can take there.
    On(Square),
}

impl Captures {
    fn after(self, mv: Move) -> Captures {
        match self {
            Captures::Any { plies: plies @ 2.. } => Captures::Any { plies: plies - 1 },
            _ => Captures::On(mv.to()),
        }
    }
}

struct AlphaBeta<'a> {
    task: &'a SearchTask,
    stop: &'a AtomicBool,
    started: Instant,
    nodes: u64,
    halted: bool,
    /// The depth of the present iteration.
    iteration: i32,
    /// The game and the line being searched, for repetitions.
    path: Vec<Key>,
    table: Vec<Option<TtEntry>>,
    history: Vec<i32>,
}

impl AlphaBeta<'_> {
    /// Puts the best moves first. Returns false if it was halted before the first had a value.
    fn root(&mut self, moves: &mut [RootMove], depth: i32) -> bool {
        self.iteration = depth;
        let shown = usize::from(self.task.multi_pv);
        for index in 0..moves.len() {
            let next = moves[index];
            let alpha = if index < shown { -MATE } else { moves[shown - 1].to_beat(next) };
            let reduction = (index >= shown).then_some(0);
            let value = self.try_move(self.task.line.position(), next.mv, (alpha, MATE), depth, reduction, 0);
            if self.halted {
                return index > 0;
            }
            if value > alpha {
                moves[index].value = value;
                let place = moves[..index].iter().position(|other| value > other.to_beat(next)).unwrap_or(index);
                moves[place..=index].rotate_right(1);
            }
        }
        true
    }

    /// A move's value. With a `reduction`, a shallow null-window search comes first.
    fn try_move(
        &mut self,
        position: &Chess,
        mv: Move,
        (alpha, beta): (i32, i32),
        depth: i32,
        reduction: Option<i32>,
        ply: usize,
    ) -> i32 {
        let mut next = position.clone();
        self.path.push(self.key().play(&mut next, mv));
        let is_check = next.is_check();
        // Checks that answer checks could go on for ever.
        let is_extended = is_check && (ply as i32) < 2 * self.iteration;
        let depth = depth - i32::from(!is_extended);
        let reduction = reduction.map(|plies| if is_check { 0 } else { plies });
        let mut value =
            reduction.map_or(MATE, |plies| -self.alpha_beta(&next, (-alpha - 1, -alpha), depth - plies, ply + 1));
        if value > alpha && (reduction != Some(0) || value < beta) {
            value = -self.alpha_beta(&next, (-beta, -alpha), depth, ply + 1);
        }
        self.path.pop();
        value
    }

    fn alpha_beta(&mut self, position: &Chess, (mut alpha, beta): (i32, i32), depth: i32, ply: usize) -> i32 {
        if self.is_drawn(position) {
            return 0;
        }
        if depth <= 0 || ply >= MAX_PLY {
            return self.quiesce(position, (alpha, beta), ply, Captures::Any { plies: FREE_CAPTURE_PLIES });
        }
        if self.count_node() {
            return 0;
        }
        let key = self.key();
        let in_check = position.is_check();
        let is_scout = beta - alpha == 1;
        let tt_entry = self.tt_entry(key);
        match tt_entry.filter(|tt_entry| is_scout && i32::from(tt_entry.depth) >= depth) {
            Some(TtEntry { lower, .. }) if i32::from(lower) >= beta => return lower.into(),
            Some(TtEntry { upper, .. }) if i32::from(upper) <= alpha => return upper.into(),
            _ => {}
        }
        let mut moves = position.legal_moves();
        if moves.is_empty() {
            return if in_check { ply as i32 - MATE } else { 0 };
        }
        let may_prune =
            is_scout && !in_check && beta.abs() < LEAST_MATE && self.task.depth.is_none_or(|limit| limit > EXACT_DEPTH);
        if may_prune && depth <= FUTILE_DEPTH && evaluate(position) - FUTILITY_MARGIN * depth >= beta {
            return beta;
        }
        self.order(position, &mut moves, tt_entry.and_then(|tt_entry| tt_entry.best));
        let floor = alpha;
        let mut best_value = -MATE;
        let mut best_move = None;
        for (index, &mv) in moves.iter().enumerate() {
            let is_late = may_prune && depth >= 2 && index >= LATE_MOVE && !mv.is_capture() && !mv.is_promotion();
            let reduction = if is_late { 1 + i32::from(index >= VERY_LATE_MOVE && depth >= 4) + depth / 8 } else { 0 };
            let value = self.try_move(position, mv, (alpha, beta), depth, (index > 0).then_some(reduction), ply);
            if self.halted {
                return 0;
            }
            if value > best_value {
                best_value = value;
                best_move = Some(mv);
                alpha = alpha.max(value);
            }
            if alpha >= beta {
                let merit = &mut self.history[history_slot(position, mv)];
                *merit = (*merit + depth * depth).min(MAX_HISTORY);
                break;
            }
        }
        // A mate's value depends on the ply, so only its move is worth keeping.
        let bound = |holds: bool, otherwise: i32| {
            (if holds && best_value.abs() < LEAST_MATE { best_value } else { otherwise }) as i16
        };
        let slot = self.slot(key);
        self.table[slot] = Some(TtEntry {
            key,
            best: best_move,
            depth: depth as i8,
            lower: bound(best_value > floor, -MATE),
            upper: bound(best_value < beta, MATE),
        });
        best_value
    }

    /// Plays out captures, so that no position is judged in the middle of an exchange.
    fn quiesce(&mut self, position: &Chess, (mut alpha, beta): (i32, i32), ply: usize, captures: Captures) -> i32 {
        if self.count_node() || ply >= MAX_PLY {
            return evaluate(position);
        }
        let in_check = position.is_check();
        let must_evade = in_check && matches!(captures, Captures::Any { .. });
        let least = 100 * material(position) - POSITIONAL_MARGIN;
        if !must_evade && least >= beta {
            return least;
        }
        let standing = if must_evade { ply as i32 - MATE } else { evaluate(position) };
        if standing >= beta {
            return standing;
        }
        let mut moves = position.legal_moves();
        if moves.is_empty() {
            return if in_check { ply as i32 - MATE } else { 0 };
        }
        moves.retain(|&mut mv| must_evade || mv.is_promotion() || may_raise_alpha(position, standing, alpha, mv));
        self.order(position, &mut moves, None);
        if let Captures::On(square) = captures {
            moves.retain(|mv| mv.to() == square);
            moves.truncate(1);
        }
        let mut best = standing;
        for mv in moves {
            alpha = alpha.max(best);
            best = best.max(-self.quiesce(&after(position, mv), (-beta, -alpha), ply + 1, captures.after(mv)));
            if best >= beta || self.halted {
                break;
            }
        }
        best
    }

    fn order(&self, position: &Chess, moves: &mut MoveList, first: Option<Move>) {
        moves.sort_by_cached_key(|&mv| match mv.capture().or(mv.promotion()) {
            _ if Some(mv) == first => i32::MIN,
            Some(gain) => -CAPTURE_MERIT - 16 * worth(gain) + worth(mv.role()),
            None => -self.history[history_slot(position, mv)],
        });
    }

    /// One repetition is enough: what was best once will be best again.
    fn is_drawn(&self, position: &Chess) -> bool {
        let mut earlier =
            self.path.iter().rev().take((position.halfmoves() as usize).saturating_add(1)).step_by(2).skip(1);
        earlier.any(|&key| key == self.key())
            || (position.halfmoves() >= FIFTY_MOVE_PLIES && !position.is_checkmate())
            || (position.board().pawns().is_empty() && position.is_insufficient_material())
    }

    /// Returns whether the search must halt.
    fn count_node(&mut self) -> bool {
        self.nodes += 1;
        self.halted |= self.task.nodes.is_some_and(|limit| self.nodes >= limit);
        if self.nodes.is_multiple_of(POLL) {
            self.halted |= self.stop.load(Ordering::Relaxed)
                || self.task.time.is_some_and(|time| self.started.elapsed() >= time.hard);
        }
        self.halted
    }

    fn key(&self) -> Key {
        self.path.last().copied().unwrap_or(self.task.line.key())
    }

    fn slot(&self, key: Key) -> usize {
        key.0 as usize & (self.table.len() - 1)
    }

    fn tt_entry(&self, key: Key) -> Option<TtEntry> {
        self.table[self.slot(key)].filter(|tt_entry| tt_entry.key == key)
    }

    fn principal_variation(&self, first: Move, depth: usize) -> Vec<Move> {
        let mut line = self.task.line.with(first);
        while line.len() < self.task.line.len() + depth && !line.is_over() {
            match self
                .tt_entry(line.key())
                .and_then(|tt_entry| tt_entry.best)
                .filter(|&mv| line.position().is_legal(mv))
            {
                Some(mv) => line.push(mv),
                None => break,
            }
        }
        line.moves()[self.task.line.len()..].to_vec()
    }
}

fn may_raise_alpha(position: &Chess, standing: i32, alpha: i32, mv: Move) -> bool {
    mv.capture().map(worth).is_some_and(|gain| {
        standing + gain + CAPTURE_MARGIN > alpha
            && (gain + EXCHANGE_MARGIN >= worth(mv.role()) || !is_defended(position, mv))
    })
}

fn is_defended(position: &Chess, mv: Move) -> bool {
    position.king_attackers(mv.to(), !position.turn(), position.board().occupied()).any()
}

#[inline]
fn history_slot(position: &Chess, mv: Move) -> usize {
    (position.turn() as usize * 64 + mv.from().map_or(0, usize::from)) * 64 + usize::from(mv.to())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{read_fen, uci};

    #[test]
    fn a_weaker_search_errs_more_often_and_still_mates() {
        let choice = |moves: &str, elo: u32, seed: u64| {
            let line = Line::read(moves).unwrap();
            let moves = line.position().legal_moves().to_vec();
            let task = SearchTask { handicap: Some(Handicap { elo, seed }), ..SearchTask::new(&line, moves, 4) };
            uci(search(&task, &AtomicBool::new(false), |_| {})[0]).to_string()
        };
        let pawn_takers = |elo: u32| (0..40).filter(|&seed| choice("d4 g5", elo, seed) == "c1g5").count();
        assert!(pawn_takers(1900) > pawn_takers(700) + 10);
        assert!((0..20).all(|seed| choice("f3 e5 g4", 700, seed) == "d8h4"));
    }

    fn best(fen: &str, moves: &str, depth: u8) -> (String, Score) {
        let mut line = Line::new(read_fen(fen).unwrap());
        line.play_text(moves).unwrap();
        let task = SearchTask::new(&line, line.position().legal_moves().to_vec(), depth);
        let mut score = None;
        let pv = search(&task, &AtomicBool::new(false), |iteration| score = Some(iteration.score));
        (uci(pv[0]).to_string(), score.unwrap())
    }

    #[test]
    fn finds_morphys_mate_in_two() {
        assert_eq!(best("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "", 4), ("a1a6".into(), Score::Mate(2)));
    }

    #[test]
    fn sees_the_recapture_at_depth_one() {
        assert_ne!(best("4k3/8/2p5/3p4/8/8/8/3QK3 w - - 0 1", "", 1).0, "d1d5");
    }

    #[test]
    fn the_losing_side_takes_a_draw() {
        let draw = Score::Centipawns(0);
        assert_eq!(best("7k/8/8/8/8/8/R7/1R2K3 b - - 0 1", "Kg8 Kd1 Kh8 Ke1 Kg8 Kd1", 3), ("g8h8".into(), draw));
        assert_eq!(best("7k/8/8/8/8/8/R7/1R2K3 b - - 99 80", "", 3).1, draw);
    }
}
