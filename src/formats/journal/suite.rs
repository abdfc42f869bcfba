//! The searches of a suite that is not yet written. The same command asks the same questions again, and so goes on.
//!
//! ```text
//! tabiya-suite-journal 1
//! run Stockfish 17.1 1a3a1da4
//! 463b96181691fc9c,100000,2 031c cp 28 100000 02db cp 21 100000 c23de62e
//! ```
//!
//! `run` names the engine and its options. A search starts with its position's key, the nodes and the number of moves
//! asked for, and any bounds that stop it early, as `,LO..HI,FROM_NODES`. Then come each move, the mover's score and
//! the nodes searched. Moves, scores and checksums are as in a book's journal, which `docs/tbk.md` describes.

use std::collections::HashMap;
use std::path::Path;

use super::{Format, Journal, read_score, write_score};
use crate::book::PackedMove;
use crate::chess::Score;
use crate::error::Result;
use crate::text::printable;

const FORMAT: Format = Format { magic: "tabiya-suite-journal", version: 1, first_with_checksums: 1 };

/// One move of an answer, with the mover's score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NotedMove {
    pub(crate) mv: PackedMove,
    pub(crate) score: Score,
    pub(crate) nodes: u64,
}

/// By their questions, each of which is one word.
pub(crate) type Answers = HashMap<String, Vec<NotedMove>>;

/// Only the answers of this `engine`, which has its options in its name, count. A damaged line is passed over, and its
/// search made again.
pub(crate) fn answers(suite: &Path, engine: &str) -> Result<Answers> {
    let mut answers = Answers::new();
    FORMAT.read(suite, |entry| answers.extend(read_entry(entry.line).filter(|_| entry.run == printable(engine))))?;
    Ok(answers)
}

/// For the holder of the suite's lock, who has read its [`answers`].
pub(crate) fn open(suite: &Path, engine: &str) -> Result<Journal> {
    FORMAT.open(suite, engine)
}

pub(crate) fn append(journal: &mut Journal, question: &str, answer: impl Iterator<Item = NotedMove>) -> Result<()> {
    let mut line = question.to_owned();
    for NotedMove { mv, score, nodes } in answer {
        line += &format!(" {:04x} {} {nodes}", mv.0, write_score(score));
    }
    journal.append_line(&line)
}

fn read_entry(line: &str) -> Option<(String, Vec<NotedMove>)> {
    let words = Vec::from_iter(line.split(' '));
    let (question, answer) = words.split_first().filter(|_| !line.is_empty())?;
    let (moves, []) = answer.as_chunks() else { return None };
    Some((question.to_string(), moves.iter().map(read_move).collect::<Option<_>>()?))
}

fn read_move([mv, unit, amount, nodes]: &[&str; 4]) -> Option<NotedMove> {
    let mv = PackedMove(u16::from_str_radix(mv, 16).ok()?);
    Some(NotedMove { mv, score: read_score(unit, amount)?, nodes: nodes.parse().ok()? })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::seeded;
    use crate::files::journal_path;

    fn answers() -> impl Strategy<Value = Vec<Vec<NotedMove>>> {
        let noted = any::<(u16, i16, bool, u64)>().prop_map(|(mv, amount, is_mate, nodes)| NotedMove {
            mv: PackedMove(mv),
            score: if is_mate { Score::Mate(amount) } else { Score::Centipawns(amount) },
            nodes,
        });
        prop::collection::vec(prop::collection::vec(noted, 1..4), 1..6)
    }

    proptest! {
        #![proptest_config(seeded(100))]
        #[test]
        fn a_cut_loses_one_answer_and_another_engine_gets_none(answers in answers(), cut in 2usize..20) {
            let folder = tempfile::tempdir().unwrap();
            let suite = folder.path().join("suite.epd");
            let mut journal = open(&suite, "Fish 1")?;
            for (question, answer) in answers.iter().enumerate() {
                append(&mut journal, &question.to_string(), answer.iter().copied()).unwrap();
            }
            drop(journal);
            let bytes = std::fs::read(journal_path(&suite)).unwrap();
            let whole = answers[..answers.len() - 1].iter().enumerate();
            let expected = Answers::from_iter(whole.map(|(question, answer)| (question.to_string(), answer.clone())));
            std::fs::write(journal_path(&suite), &bytes[..bytes.len() - cut]).unwrap();
            prop_assert_eq!(super::answers(&suite, "Fish 1")?, expected);
            prop_assert!(super::answers(&suite, "Fish 2")?.is_empty());
        }
    }
}
