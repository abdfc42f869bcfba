//! The searches of a suite that is not yet written. The same command asks the same questions again, and so goes on.
//!
//! ```text
//! tabiya-suite-journal 1
//! run Stockfish 17.1 1a3a1da4
//! 463b96181691fc9c,100000,2 031c cp 28 100000 02db cp 21 100000 c23de62e
//! ```

use std::collections::HashMap;
use std::path::Path;

use super::journal::{read_score, write_score};
use super::journal_file::{JournalFile, MAX_FILE, Unreadable, without_checksum, without_torn_line};
use crate::book::PackedMove;
use crate::chess::Score;
use crate::error::{Error, Result};
use crate::files::{self, journal_path};
use crate::text::{self, printable};

const MAGIC: &str = "tabiya-suite-journal";
const VERSION: &str = "1";

/// One move of an answer, with the mover's score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NotedMove {
    pub(crate) mv: PackedMove,
    pub(crate) score: Score,
    pub(crate) nodes: u64,
}

type Answers = HashMap<String, Vec<NotedMove>>;

#[derive(Debug)]
pub(crate) struct SuiteJournal {
    file: JournalFile,
    /// Those of earlier runs, by their questions.
    answers: Answers,
}

impl SuiteJournal {
    /// For the holder of the suite's lock. Only the answers of this `engine`, which has its options in its name, count.
    pub(crate) fn open(suite: &Path, engine: &str) -> Result<SuiteJournal> {
        let path = journal_path(suite);
        let run = format!("run {}", printable(engine));
        let bytes = if path.is_file() { files::read(&path, MAX_FILE)? } else { Vec::new() };
        let answers = read(&bytes, &run).map_err(|cause| Error::data(&path, cause))?;
        drop(bytes);
        Ok(SuiteJournal { file: JournalFile::open(suite, MAGIC, VERSION, &run)?, answers })
    }

    pub(crate) fn answer(&self, question: &str) -> Option<&[NotedMove]> {
        self.answers.get(question).map(Vec::as_slice)
    }

    /// `question` is one word.
    pub(crate) fn append(&mut self, question: &str, answer: impl Iterator<Item = NotedMove>) -> Result<()> {
        let mut line = question.to_owned();
        for NotedMove { mv, score, nodes } in answer {
            line += &format!(" {:04x} {} {nodes}", mv.0, write_score(score));
        }
        self.file.append(&line)
    }

    /// Removes the journal, once the suite is written.
    pub(crate) fn finish(mut self) -> Result<()> {
        self.file.clear()
    }
}

/// A damaged line is passed over, and its search made again.
fn read(bytes: &[u8], run: &str) -> Result<Answers, Unreadable> {
    let content = String::from_utf8_lossy(without_torn_line(bytes, MAGIC));
    let mut answers = Answers::new();
    let mut is_same_engine = None;
    for line in text::lines(&content).map(|(_, line)| line.trim_end()).filter(|line| !line.is_empty()) {
        match line.split_once(' ') {
            Some((MAGIC, VERSION)) => is_same_engine = Some(false),
            Some((MAGIC, _)) => return Err(Unreadable::Later),
            _ if is_same_engine.is_none() => return Err(Unreadable::Foreign),
            Some(("run", _)) => is_same_engine = Some(without_checksum(line) == Some(run)),
            _ if is_same_engine == Some(true) => answers.extend(without_checksum(line).and_then(read_entry)),
            _ => {}
        }
    }
    Ok(answers)
}

fn read_entry(line: &str) -> Option<(String, Vec<NotedMove>)> {
    let words = Vec::from_iter(line.split(' '));
    let (question, answer) = words.split_first()?;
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
        fn a_cut_loses_one_answer_and_another_engine_gets_none(answers in answers(), cut in 1usize..20) {
            let folder = tempfile::tempdir().unwrap();
            let suite = folder.path().join("suite.epd");
            let mut journal = SuiteJournal::open(&suite, "Fish 1").unwrap();
            for (question, answer) in answers.iter().enumerate() {
                journal.append(&question.to_string(), answer.iter().copied()).unwrap();
            }
            drop(journal);
            let bytes = std::fs::read(journal_path(&suite)).unwrap();
            let whole = answers[..answers.len() - 1].iter().enumerate();
            let expected = Answers::from_iter(whole.map(|(question, answer)| (question.to_string(), answer.clone())));
            prop_assert_eq!(read(&bytes[..bytes.len() - cut], "run Fish 1")?, expected);
            prop_assert!(read(&bytes, "run Fish 2")?.is_empty());
        }
    }
}
