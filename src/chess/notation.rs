//! One move, as people and programs write it.

use shakmaty::san::{San, SanPlus, Suffix};
use shakmaty::uci::UciMove;
use shakmaty::{CastlingSide, Chess, Color, File, Move, Position, Rank, Role, Square};

use super::{after, has_move, legal_move};
use crate::text::excerpt;

/// Marks that may follow a move or stand between moves, and change nothing about it. The last stands
/// for a sign in another encoding.
const MARKS: &str = "+#!?=-/~.±∓⩲⩱∞−–†‡‼⁇⁈⁉！？□⨀⊙○⟳↻⊕⌓≤≥→↑⇆⇄∆Δ\u{fffd}";
/// Letters that annotators put between moves: en passant, a novelty, a diagram, an editor's remark.
const LETTER_MARKS: [&str; 6] = ["e.p.", "e.p", "ep", "TN", "D", "RR"];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum MoveError {
    #[error("`{0}` is not a move; write it as Nf3 or g1f3, with the piece letters K, Q, R, B and N")]
    Unreadable(String),
    #[error("`{0}` is illegal: {1}")]
    Illegal(String, String),
    #[error("`{0}` is ambiguous: it could be {1}")]
    Ambiguous(String, String),
}

/// For standard chess.
pub(crate) fn uci(mv: Move) -> UciMove {
    UciMove::from_standard(mv)
}

/// In Chess960 the king castles by taking its rook.
pub(crate) fn uci_in(position: &Chess, mv: Move) -> UciMove {
    mv.to_uci(position.castles().mode())
}

pub(crate) fn san(position: &Chess, mv: Move) -> String {
    san_plus(position, mv).to_string()
}

/// shakmaty's own lists the replies to every move, to see whether it mates.
fn san_plus(position: &Chess, mv: Move) -> SanPlus {
    let next = after(position, mv);
    let suffix = next.is_check().then(|| if has_move(&next) { Suffix::Check } else { Suffix::Checkmate });
    SanPlus { san: San::from_move(position, mv), suffix }
}

/// As `2. Nf3` or `2... d6`.
pub(crate) fn numbered(position: &Chess, mv: Move) -> String {
    format!("{}{} {}", position.fullmoves(), position.turn().fold_wb(".", "..."), san(position, mv))
}

/// As `2. Nf3 or Nc3`.
pub(crate) fn alternatives(position: &Chess, moves: &[Move]) -> String {
    moves
        .iter()
        .enumerate()
        .map(|(place, &mv)| if place == 0 { numbered(position, mv) } else { san(position, mv) })
        .collect::<Vec<_>>()
        .join(" or ")
}

/// Whether a word passes the turn, as `--` does. People type more dashes, and word processors join them.
pub(crate) fn is_null_move(word: &str) -> bool {
    let word = word.trim_end_matches(['!', '?']);
    let is_dashes = word.chars().all(|c| "-–—−".contains(c)) && (word.chars().count() > 1 || word == "—");
    is_dashes || ["Z0", "0000", "@@@@", "null", "pass", "<>"].contains(&word)
}

/// Whether a word only comments on a move, as `+-` or `e.p.` does.
pub(crate) fn is_annotation(word: &str) -> bool {
    // Several unreadable letters could be a move in another script.
    let is_legible = word.matches(char::REPLACEMENT_CHARACTER).count() <= 1;
    LETTER_MARKS.contains(&word) || (!is_null_move(word) && is_legible && word.chars().all(|c| MARKS.contains(c)))
}

/// Reads SAN, long algebraic, coordinates or figurines. A form that fits several legal moves is
/// an error, never a guess.
pub(crate) fn read_move(position: &Chess, word: &[u8]) -> Result<Move, MoveError> {
    let coordinates = UciMove::from_ascii(word).ok().and_then(|mv| legal_move(position, mv));
    if let Some(mv) = coordinates.or_else(|| standard_move(position, word)) {
        return Ok(mv);
    }
    read_loose_move(position, &String::from_utf8_lossy(word))
}

fn standard_move(position: &Chess, word: &[u8]) -> Option<Move> {
    standard_san(word)?.to_move(position).ok()
}

/// shakmaty would also take a Dutch knight, `Pf3`, or a bishop in lower case, `bb5`, for a pawn, and the move number in
/// `2e4` for a rank.
pub(super) fn standard_san(word: &[u8]) -> Option<San> {
    let starts_well = matches!(word, [b'a'..=b'h' | b'K' | b'Q' | b'R' | b'B' | b'N' | b'O', ..]);
    San::from_ascii(word).ok().filter(|_| starts_well && !word.starts_with(b"bb"))
}

#[cold]
fn read_loose_move(position: &Chess, word: &str) -> Result<Move, MoveError> {
    // Standard SAN wins over any looser reading, with or without marks: `bxc6?` is never the bishop's.
    let unmarked = without_marks(word);
    for text in [unmarked, without_marks(unmarked.trim_end_matches('N'))] {
        if let Some(mv) = standard_move(position, text.as_bytes()) {
            return Ok(mv);
        }
    }
    // This is what is left of a figurine that a file's encoding could not hold, or a Vietnamese rook.
    if word.starts_with(['?', char::REPLACEMENT_CHARACTER, 'X']) {
        return Err(MoveError::Unreadable(excerpt(word)));
    }
    let letters = bare_letters(unmarked);
    let side = match letters.trim_end_matches('N').to_ascii_lowercase().replace('0', "o").as_str() {
        "oo" => Some(CastlingSide::KingSide),
        "ooo" => Some(CastlingSide::QueenSide),
        _ => None,
    };
    if let Some(side) = side {
        let castling = position.castling_moves(side).first().copied();
        return castling.ok_or_else(|| MoveError::Illegal(excerpt(word), why_no_castling(position, side)));
    }
    let patterns = Pattern::readings(&letters);
    let first = patterns.first().ok_or_else(|| MoveError::Unreadable(excerpt(word)))?;
    let mut fitting = position.legal_moves();
    fitting.retain(|&mut mv| patterns.iter().any(|pattern| pattern.fits(mv)));
    match fitting[..] {
        [mv] => Ok(mv),
        [] => Err(MoveError::Illegal(excerpt(word), first.why_not(position))),
        _ => {
            let names: Vec<String> = fitting.iter().map(|&mv| san(position, mv)).collect();
            Err(MoveError::Ambiguous(excerpt(word), names.join(" or ")))
        }
    }
}

fn is_mark(letter: char) -> bool {
    MARKS.contains(letter)
}

fn without_marks(word: &str) -> &str {
    let word = word.trim_end_matches(is_mark);
    word.strip_suffix("e.p").or_else(|| word.strip_suffix("ep")).unwrap_or(word)
}

/// Keeps only the piece, the squares and the promotion.
fn bare_letters(word: &str) -> String {
    word.chars().filter_map(bare_letter).collect()
}

fn bare_letter(c: char) -> Option<char> {
    match c {
        '♔' | '♚' => Some('K'),
        '♕' | '♛' => Some('Q'),
        '♖' | '♜' => Some('R'),
        '♗' | '♝' => Some('B'),
        '♘' | '♞' => Some('N'),
        // Castling, typed on a Cyrillic keyboard.
        'О' | 'о' => Some('O'),
        '♙' | '♟' | '\u{fe0e}' | '\u{fe0f}' | 'x' | 'X' | '×' | ':' | '‑' | '—' => None,
        _ => (!is_mark(c)).then_some(c),
    }
}

/// What a written move says about the move that it means.
#[derive(Clone, Copy)]
struct Pattern {
    role: Option<Role>,
    file: Option<File>,
    rank: Option<Rank>,
    to: Square,
    /// A promotion, or else the `N` that marks a novelty.
    suffix: Option<Role>,
    /// The suffix is a capital `N`.
    may_be_novelty: bool,
}

impl Pattern {
    /// Usually one; two where a `b` could be the file or the bishop.
    fn readings(letters: &str) -> Vec<Pattern> {
        let lower = letters.to_ascii_lowercase();
        let (body, suffix) = match lower.as_bytes() {
            [body @ .., last @ (b'q' | b'r' | b'b' | b'n')] => (body, Role::from_char(char::from(*last))),
            body => (body, None),
        };
        let Some((head, Ok(to))) = body.split_last_chunk::<2>().map(|(head, to)| (head, Square::from_ascii(to))) else {
            return Vec::new();
        };
        let arrival =
            Pattern { role: None, file: None, rank: None, to, suffix, may_be_novelty: letters.ends_with('N') };
        let piece = head.split_first().and_then(|(&letter, rest)| {
            let (role, (file, rank)) = (Role::from_char(letter.into())?, read_origin(rest)?);
            // Only its square tells a pawn from a Dutch knight.
            let is_clear = role != Role::Pawn || (file.is_some() && rank.is_some());
            is_clear.then_some(Pattern { role: Some(role), file, rank, ..arrival })
        });
        // Among lower-case squares a capital is a piece, perhaps in another language.
        let capital = letters.starts_with(char::is_uppercase) && letters.contains(char::is_lowercase);
        let plain = read_origin(head).filter(|_| !capital || (head.len() == 2 && piece.is_none())).and_then(|origin| {
            match origin {
                (Some(file), Some(rank)) => Some(Pattern { file: Some(file), rank: Some(rank), ..arrival }),
                (Some(File::B), None) if to.file() == File::B => None,
                (file, None) => Some(Pattern { role: Some(Role::Pawn), file: file.or(Some(to.file())), ..arrival }),
                (None, Some(_)) => None,
            }
        });
        let has_coordinates = plain.as_ref().is_some_and(|pattern| pattern.role.is_none());
        plain.into_iter().chain(piece.filter(|_| !has_coordinates)).collect()
    }

    fn fits(&self, mv: Move) -> bool {
        let Some(from) = mv.from() else { return false };
        let suffix_fits = match (mv.promotion(), self.suffix) {
            (Some(role), Some(written)) => role == written,
            (None, Some(_)) => self.may_be_novelty,
            (_, None) => true,
        };
        // Castling is a king's move only when both squares are given.
        let arrives = if mv.is_castle() {
            self.rank.is_some() && (uci(mv).to() == Some(self.to) || mv.to() == self.to)
        } else {
            mv.to() == self.to
        };
        arrives
            && suffix_fits
            && self.role.is_none_or(|role| role == mv.role())
            && self.file.is_none_or(|file| file == from.file())
            && self.rank.is_none_or(|rank| rank == from.rank())
    }

    fn why_not(&self, position: &Chess) -> String {
        let mover = side_name(position.turn());
        let Some(from) = self.file.zip(self.rank).map(|(file, rank)| Square::from_coords(file, rank)) else {
            return format!("{mover} has no {} that can go to {}", role_name(self.role.unwrap_or(Role::Pawn)), self.to);
        };
        match position.board().piece_at(from) {
            None => format!("there is no piece on {from}"),
            Some(piece) if piece.color != position.turn() => format!("it is {mover}'s move"),
            Some(piece) if self.suffix.is_some() && !self.may_be_novelty => {
                format!("the {} on {from} cannot promote on {}", role_name(piece.role), self.to)
            }
            Some(piece) => {
                let check = if position.is_check() { " while in check" } else { "" };
                format!("the {} on {from} cannot go to {}{check}", role_name(piece.role), self.to)
            }
        }
    }
}

fn read_origin(text: &[u8]) -> Option<(Option<File>, Option<Rank>)> {
    match *text {
        [] => Some((None, None)),
        [file @ b'a'..=b'h'] => Some((File::from_char(file.into()), None)),
        [rank @ b'1'..=b'8'] => Some((None, Rank::from_char(rank.into()))),
        _ => Square::from_ascii(text).ok().map(|from| (Some(from.file()), Some(from.rank()))),
    }
}

fn why_no_castling(position: &Chess, side: CastlingSide) -> String {
    let blocker = (position.castles().path(position.turn(), side) & position.board().occupied()).first();
    let cause = match blocker.and_then(|square| Some((square, position.board().role_at(square)?))) {
        _ if !position.castles().has(position.turn(), side) => "once the king or that rook has moved".to_owned(),
        Some((square, role)) => format!("with a {} on {square}", role_name(role)),
        None => "out of, through or into check".to_owned(),
    };
    format!("{} cannot castle {cause}", side_name(position.turn()))
}

pub(crate) fn side_name(side: Color) -> &'static str {
    side.fold_wb("White", "Black")
}

fn role_name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][role as usize - 1]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::{Line, line_of, read_fen, seeded};

    fn read(moves: &str, word: &str) -> Result<String, MoveError> {
        read_move(Line::read(moves).unwrap().position(), word.as_bytes()).map(|mv| uci(mv).to_string())
    }

    #[test]
    fn loose_forms_give_the_move_that_was_meant() {
        let castling = "e4 e5 Nf3 Nc6 Bc4 Bc5";
        for (moves, words, expected) in [
            ("", "Nf3 ♘f3 ♞f3 nf3 NF3 Ng1-f3 g1f3 G1F3 g1-f3 Nxf3 Nf3!? Nf3N Nf3+- Ngf3", "g1f3"),
            ("", "b4 B4 b2b4 B2B4 Pb2-b4", "b2b4"),
            ("e4 d5", "exd5 ed5 e4xd5 e:d5 EXD5 exd5++", "e4d5"),
            ("e4 e5", "Bb5N bb5 bf1b5", "f1b5"),
            ("e4 e5 Bc4 Bc5 b4", "bb6 BB6 bb6!", "c5b6"),
            ("e4 a6 e5 d5", "exd6 exd6e.p. exd6ep e5d6", "e5d6"),
            (castling, "O-O О-О 0-0 o-o OO 0–0 e1g1 e1h1 E1G1 Ke1-g1 O-O+", "e1g1"),
            ("d4 e6 Bd2 Bb4 Nc3 Bxc3", "bxc3 bxc3? bxc3!? bxc3+- bxc3N bxc3N! bxc3± bxc3\u{fffd}", "b2c3"),
            ("d4 e6 Bd2 Bb4 Nc3 Bxc3", "Bxc3 Bxc3? Bxc3N", "d2c3"),
            ("e4 b5 a4 e6 a5 h6 h3 c6 Qe2 Ba6 Qd1 Bc8", "Bb5 Bxb5", "f1b5"),
        ] {
            for word in words.split(' ') {
                assert_eq!(read(moves, word).as_deref(), Ok(expected), "{word}");
            }
        }
    }

    #[test]
    fn doubtful_forms_are_refused() {
        for letter in ('A'..='Z').filter(|letter| !"KQRBN".contains(*letter)).chain("pКСФΠ¤".chars()) {
            for word in [format!("{letter}f3"), format!("{letter}xd5"), format!("{letter}exd5!")] {
                assert!(matches!(read("e4 d5", &word), Err(MoveError::Unreadable(_))), "{word}");
            }
        }
        assert!(matches!(read("", "?f3"), Err(MoveError::Unreadable(_))));
        assert!(matches!(read("e4 d5 d4 e5", "Dxe5"), Err(MoveError::Unreadable(_))));
        assert!(matches!(read("e4 d5", "d5"), Err(MoveError::Illegal(..))));
        assert!(matches!(read("Nf3 a6 d4 a5", "Nd2"), Err(MoveError::Ambiguous(..))));
        assert!(matches!(read("d4 e6 Bd2 Bb4 Nc3 Bxc3", "BXC3"), Err(MoveError::Ambiguous(..))));
    }

    #[test]
    fn promotions_name_their_piece_and_rooks_never_castle() {
        let position = read_fen("k7/4P3/8/8/8/8/8/K3R3 w - -").unwrap();
        let read = |word: &str| read_move(&position, word.as_bytes()).map(|mv| uci(mv).to_string());
        for word in ["e8N", "e8=N", "e7e8n", "e7e8=N", "E7E8N"] {
            assert_eq!(read(word).as_deref(), Ok("e7e8n"));
        }
        assert!(matches!(read("e8"), Err(MoveError::Ambiguous(..))));
        assert_eq!(read("e1h1").as_deref(), Ok("e1h1"));
    }

    #[test]
    fn a_mate_has_its_own_sign() {
        let line = Line::read("f3 e5 g4 Qh4").unwrap();
        assert_eq!(line.movetext(), "1. f3 e5 2. g4 Qh4#");
    }

    proptest! {
        #![proptest_config(seeded(60))]
        #[test]
        fn moves_are_written_as_shakmaty_writes_them(choices in prop::collection::vec(any::<u8>(), 0..300)) {
            for (position, _) in line_of(&choices).steps() {
                for mv in position.legal_moves() {
                    prop_assert_eq!(san_plus(&position, mv), SanPlus::from_move(position.clone(), mv));
                }
            }
        }
    }
}
