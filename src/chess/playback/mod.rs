//! Follows a game's moves in bulk reading, where a move list for every ply would take most of the time.
//!
//! A light board reads the plain moves and keeps the key. shakmaty's position catches up only when
//! something else must be read.

mod board;
mod word;

use std::num::NonZeroU32;

use shakmaty::{Chess, Color, Move, Position};

use self::board::LightBoard;
use self::word::{Word, Words};
use super::{Key, is_standard_start};

/// Bounds the memory that a very long game needs.
const MAX_PENDING: usize = 256;

pub(crate) struct Playback {
    board: LightBoard,
    /// The position before the pending moves.
    settled: Chess,
    pending: Vec<Move>,
    words: Words,
    standard_start: LightBoard,
}

impl Default for Playback {
    fn default() -> Playback {
        let board = LightBoard::of(&Chess::default());
        Playback {
            standard_start: board.clone(),
            board,
            settled: Chess::default(),
            pending: Vec::new(),
            words: Words::default(),
        }
    }
}

impl Playback {
    pub(crate) fn restart(&mut self, start: Chess) {
        self.board = if is_standard_start(&start) { self.standard_start.clone() } else { LightBoard::of(&start) };
        self.settled = start;
        self.pending.clear();
    }

    pub(crate) fn key(&self) -> Key {
        self.board.key
    }

    pub(crate) fn turn(&self) -> Color {
        self.board.turn
    }

    pub(crate) fn fullmoves(&self) -> NonZeroU32 {
        self.board.fullmoves
    }

    pub(crate) fn position(&mut self) -> &Chess {
        for mv in self.pending.drain(..) {
            self.settled.play_unchecked(mv);
        }
        &self.settled
    }

    /// Plays the legal move that a word of SAN names. `None` leaves the word to a thorough reader.
    ///
    /// `text` is up to eight bytes, first byte lowest, padded with zeros.
    #[inline(always)]
    pub(crate) fn play_word(&mut self, text: u64) -> Option<Move> {
        // Each arm plays its own move, so that its kind need not be looked at again.
        match *self.words.get(text) {
            Word::Plain { role, from, to, captures } => {
                let mv = self.board.plain_move(role, from[self.board.turn as usize], to, captures)?;
                self.play(mv);
                Some(mv)
            }
            Word::Castle(side) => {
                let mv = self.board.castling_move(side)?;
                self.play(mv);
                Some(mv)
            }
            Word::Other => None,
        }
    }

    /// The move must be legal.
    #[inline(always)]
    pub(crate) fn play(&mut self, mv: Move) {
        if self.pending.len() == MAX_PENDING {
            self.position();
        }
        self.pending.push(mv);
        self.board.play(mv);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use shakmaty::san::San;
    use shakmaty::{ByColor, Square};

    use super::*;
    use crate::chess::{chess960_start, read_fen_in, seeded};

    const WORD_STARTS: [&str; 17] =
        ["", "Px", "ax", "dx", "ex", "N", "Nx", "Nb", "B", "Bx", "R", "Rx", "R1", "Q", "Qx", "K", "Kx"];
    /// Castling, en passant and promotion come soon from these.
    const STARTS: [&str; 4] = [
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 7",
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        "r3k2r/1P1p1p2/8/2P1P1P1/1p1p1p2/8/p1P1P1P1/R3K2R b KQkq - 0 1",
        "1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/R3K1R1 w GAgb - 0 1",
    ];

    fn packed(word: &str) -> u64 {
        word.bytes().rev().fold(0, |packed, byte| packed << 8 | u64::from(byte))
    }

    fn starts() -> impl Strategy<Value = Chess> {
        let chess960 = (0..960u32, 0..960u32).prop_map(|(white, black)| chess960_start(ByColor { white, black }));
        let listed = prop::sample::select(&STARTS[..])
            .prop_map(|fen| read_fen_in(fen, shakmaty::CastlingMode::Chess960).unwrap());
        prop_oneof![1 => Just(Chess::default()), 1 => chess960, 4 => listed]
    }

    #[test]
    fn the_usual_moves_need_no_other_reader() {
        let mut playback = Playback::default();
        for word in "e4 d5 exd5 Qxd5 Nc3 Qa5 d4 Nc6 Nf3 Bg4 Bb5 O-O-O O-O Nxd4 Qxd4 Rxd4 Bd7+ Kxd7".split(' ') {
            assert!(playback.play_word(packed(word)).is_some(), "{word}");
        }
    }

    proptest! {
        #![proptest_config(seeded(150))]
        #[test]
        fn every_answer_is_shakmatys(start in starts(), choices in prop::collection::vec(any::<u8>(), 0..300)) {
            let mut playback = Playback::default();
            let mut trial = Playback::default();
            let mut position = start.clone();
            playback.restart(start);
            for (ply, choice) in choices.iter().enumerate() {
                let mut words = vec!["O-O".to_owned(), "O-O-O".to_owned()];
                if ply % 32 == choices.len() % 32 {
                    words.extend(WORD_STARTS.iter().flat_map(|start| Square::ALL.map(|square| format!("{start}{square}"))));
                }
                trial.restart(position.clone());
                for word in words {
                    if let Some(mv) = trial.play_word(packed(&word)) {
                        prop_assert_eq!(word.parse::<San>().unwrap().to_move(&position), Ok(mv));
                        trial.restart(position.clone());
                    }
                }
                let moves = position.legal_moves();
                let Some(&mv) = moves.get(usize::from(*choice) % moves.len().max(1)) else { break };
                let updated = playback.key().play(&mut position, mv);
                playback.play(mv);
                prop_assert_eq!([playback.key(), updated], [Key::of(&position); 2]);
                prop_assert_eq!((playback.fullmoves(), playback.turn()), (position.fullmoves(), position.turn()));
            }
            prop_assert_eq!(playback.position(), &position);
        }
    }
}
