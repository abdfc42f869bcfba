//! A look at material alone, for a move that no book has judged.

use std::cmp::Reverse;

use shakmaty::{Chess, Color, Move, Position, Role};

use super::after;

/// Any move of the opponent's and any answer, which finds forks and threats. Captures are played out after them.
const FULL_PLIES: u8 = 2;
const MAX_PLIES: u8 = 8;
const MATE: i32 = 1000;

/// Whether a move neither loses material nor passes up a move that wins some at once, or mates.
pub(crate) fn keeps_material(position: &Chess, mv: Move) -> bool {
    let at_hand = search(position, -MATE, MATE, 1, MAX_PLIES).max(material(position));
    -search(&after(position, mv), -at_hand, 1 - at_hand, FULL_PLIES, MAX_PLIES) >= at_hand
}

fn search(position: &Chess, mut alpha: i32, beta: i32, full_plies: u8, plies_left: u8) -> i32 {
    let in_check = position.is_check();
    let is_full = full_plies > 0 || in_check;
    let mut best = if is_full && plies_left > 0 { -MATE } else { material(position) };
    if best >= beta || plies_left == 0 {
        return best;
    }
    let mut moves = position.legal_moves();
    moves.retain(|mv| is_full || mv.is_capture());
    moves.sort_unstable_by_key(|mv| (Reverse(mv.capture()), mv.role()));
    // A check costs no ply, or it would put off the loss that it cannot prevent.
    let next_full = if in_check { full_plies.max(1) } else { full_plies.saturating_sub(1) };
    for mv in moves {
        alpha = alpha.max(best);
        best = best.max(-search(&after(position, mv), -beta, -alpha, next_full, plies_left - 1));
        if best >= beta {
            break;
        }
    }
    best
}

/// In pawns, for the side to move.
pub(crate) fn material(position: &Chess) -> i32 {
    pawns_worth(position, position.turn()) - pawns_worth(position, !position.turn())
}

fn pawns_worth(position: &Chess, side: Color) -> i32 {
    let counts = Role::ALL.map(|role| position.board().by_piece(role.of(side)).count() as i32);
    counts.into_iter().zip([1, 3, 3, 5, 9, 0]).map(|(count, worth)| count * worth).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Line;

    fn is_kept(moves: &str) -> bool {
        let line = Line::read(moves).unwrap();
        keeps_material(line.prefix(line.len() - 1).position(), *line.moves().last().unwrap())
    }

    #[test]
    fn quiet_moves_and_even_trades_keep_material() {
        for moves in ["d4 f5 Bf4", "c4 f5", "d4 b6 Bf4 Bb7 e3", "e4 d5 exd5 Qxd5", "d4 Nf6 Bf4 g6 e3 Bg7"] {
            assert!(is_kept(moves), "{moves}");
        }
    }

    #[test]
    fn hung_men_forks_mates_and_missed_recaptures_do_not() {
        for moves in [
            "d4 e5 Bf4",
            "e4 f5",
            "d4 c6 Bg5 d6 e3",
            "f3 e5 g4",
            "f3 e5 g4 Nf6",
            "e4 d5 exd5 g6 d4 Qxd5 c4 Nf6",
            "e4 e5 Qh5 g6",
        ] {
            assert!(!is_kept(moves), "{moves}");
        }
    }
}
