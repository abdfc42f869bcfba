//! A library's game counts and evaluations: sorted text, one position a line.
//!
//! ```text
//! 823c9b50fd114196 31@42 c7c5!9/12/11 e7e5:4/9/7
//! ```
//!
//! The text is searched as it stands, so the bundled file costs nothing at start-up.

use std::borrow::Cow;
use std::fmt::{self, Write};

use shakmaty::uci::UciMove;

use super::text;
use crate::chess::{Key, Results, Score, excerpt, printable};

pub(crate) const FILE_NAME: &str = "book.stats";
pub(crate) const MAX_FILE: u64 = 512 << 20;
const MAGIC: &str = "tabiya-statistics";
const VERSION: u32 = 1;
const KEY_DIGITS: usize = 16;

/// Where the figures come from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Header {
    pub(crate) sources: Vec<String>,
    /// The games that make a move a continuation.
    pub(crate) min_games: u64,
    pub(crate) engine: Option<String>,
    pub(crate) nodes: u64,
}

/// What is known of one position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    /// From White's side.
    pub(crate) score: Option<Score>,
    /// How level the book's lines from here end, in per cent. Only beside a score.
    pub(crate) balance: Option<u8>,
    /// The engine's move.
    pub(crate) best: Option<UciMove>,
    pub(crate) played: Vec<(UciMove, Results)>,
}

#[derive(Debug)]
pub(crate) struct Statistics {
    pub(crate) header: Header,
    /// Checked lines in key order, each ending in a line feed.
    body: Cow<'static, str>,
}

impl Statistics {
    /// Takes our own output on trust; a test holds the bundled file to [`Statistics::read`].
    pub(crate) fn trusted(content: &'static str) -> Option<Statistics> {
        let (header, _, start) = read_header(content).ok()?;
        Some(Statistics { header, body: content.get(start..)?.trim_start().into() })
    }

    /// Checks every line, and undoes what an editor may have done to order, blanks and line ends.
    pub(crate) fn read(content: &str) -> Result<Statistics, String> {
        let (header, expected, start) = read_header(content)?;
        let skipped = text::lines(&content[..start]).count() - 1;
        let mut records = Vec::new();
        for (number, line) in text::lines(&content[start..]).filter(|(_, line)| !line.trim().is_empty()) {
            let record = read_line(line).ok_or_else(|| {
                format!("line {}: `{}` is not a position's statistics", number + skipped, excerpt(line))
            })?;
            records.push(record);
        }
        records.sort_by_key(|(key, _)| *key);
        records.dedup_by_key(|(key, _)| *key);
        if let Some(expected) = expected.filter(|&expected| expected > records.len()) {
            return Err(format!("it is cut short: it holds {} of its {expected} positions", records.len()));
        }
        Ok(Statistics::new(header, records.iter().map(|(key, record)| (key, record))))
    }

    /// The records must come in the order of their keys.
    pub(crate) fn new<'a>(header: Header, records: impl IntoIterator<Item = (&'a Key, &'a Record)>) -> Statistics {
        Statistics {
            header,
            body: records.into_iter().map(|(key, record)| write_line(*key, record)).collect::<String>().into(),
        }
    }

    pub(crate) fn get(&self, key: Key) -> Option<Record> {
        read_line(self.line(key)?).map(|(_, record)| record)
    }

    /// A position's score and balance, without the cost of reading its moves.
    pub(crate) fn assessment(&self, key: Key) -> Option<(Score, Option<u8>)> {
        read_assessment(self.line(key)?.split(' ').nth(1)?)?
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = Key> {
        self.body.lines().filter_map(|line| read_key(line.get(..KEY_DIGITS)?))
    }

    pub(crate) fn records(&self) -> impl Iterator<Item = (Key, Record)> {
        self.body.lines().filter_map(read_line)
    }

    fn line(&self, key: Key) -> Option<&str> {
        let wanted: [u8; KEY_DIGITS] =
            std::array::from_fn(|at| b"0123456789abcdef"[(key.0 >> (60 - 4 * at)) as usize & 15]);
        let mut rest: &str = &self.body;
        while !rest.is_empty() {
            let start = memchr::memrchr(b'\n', &rest.as_bytes()[..rest.len() / 2]).map_or(0, |at| at + 1);
            let end = start + memchr::memchr(b'\n', &rest.as_bytes()[start..])?;
            rest = match rest.as_bytes().get(start..start + KEY_DIGITS)?.cmp(&wanted) {
                std::cmp::Ordering::Equal => return Some(rest[start..end].trim_end()),
                std::cmp::Ordering::Less => &rest[end + 1..],
                std::cmp::Ordering::Greater => &rest[..start],
            };
        }
        None
    }
}

/// The header, the number of positions that it promises, and where those start.
fn read_header(content: &str) -> Result<(Header, Option<usize>, usize), String> {
    let (mut header, mut positions, mut start, mut versioned) = (Header::default(), None, 0, false);
    for line in content.split_inclusive(['\n', '\r']) {
        let (name, value) =
            line.trim().split_once([' ', '\t']).map_or((line.trim(), ""), |(name, value)| (name, value.trim()));
        let number = || value.parse::<u64>().map_err(|_| format!("`{}` needs a number", excerpt(line.trim())));
        match name {
            "" => {}
            MAGIC if number()? == u64::from(VERSION) => versioned = true,
            MAGIC => {
                return Err(format!(
                    "it has format version {value}, and this Tabiya reads version {VERSION}; upgrade Tabiya"
                ));
            }
            _ if !versioned => break,
            "source" => header.sources.push(printable(value).into_owned()),
            "min-games" => header.min_games = number()?,
            "engine" => header.engine = Some(printable(value).into_owned()),
            "nodes" => header.nodes = number()?,
            "positions" => positions = Some(number()? as usize),
            _ => break,
        }
        start += line.len();
    }
    if versioned { Ok((header, positions, start)) } else { Err(format!("it does not start with `{MAGIC} {VERSION}`")) }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{MAGIC} {VERSION}")?;
        for source in &self.sources {
            writeln!(f, "source {}", printable(source))?;
        }
        writeln!(f, "min-games {}", self.min_games)?;
        match &self.engine {
            Some(engine) => writeln!(f, "engine {}\nnodes {}", printable(engine), self.nodes),
            None => Ok(()),
        }
    }
}

pub(crate) fn write(header: &Header, records: &std::collections::BTreeMap<Key, Record>) -> String {
    let mut content = format!("{header}positions {}\n\n", records.len());
    content.extend(records.iter().map(|(&key, record)| write_line(key, record)));
    content
}

pub(crate) fn write_line(key: Key, record: &Record) -> String {
    let mut line = match record.score {
        Some(Score::Centipawns(cp)) => format!("{:016x} {cp}", key.0),
        Some(Score::Mate(moves)) => format!("{:016x} #{moves}", key.0),
        None => format!("{:016x} ?", key.0),
    };
    if let Some(balance) = record.score.and(record.balance) {
        let _ = write!(line, "@{balance}");
    }
    for &(mv, Results { wins, draws, losses }) in &record.played {
        let mark = if record.best == Some(mv) { '!' } else { ':' };
        let _ = write!(line, " {mv}{mark}{wins}/{draws}/{losses}");
    }
    if let Some(best) = record.best.filter(|best| record.played.iter().all(|(mv, _)| mv != best)) {
        let _ = write!(line, " {best}!");
    }
    line + "\n"
}

fn read_key(word: &str) -> Option<Key> {
    u64::from_str_radix(word, 16).ok().filter(|_| word.len() == KEY_DIGITS).map(Key)
}

/// `Some(None)` is `?`, a position that has not been evaluated.
fn read_assessment(word: &str) -> Option<Option<(Score, Option<u8>)>> {
    if word == "?" {
        return Some(None);
    }
    let (score, balance) = match word.split_once('@') {
        Some((score, balance)) => (score, Some(balance.parse().ok().filter(|&percent| percent <= 100)?)),
        None => (word, None),
    };
    let score = score
        .strip_prefix('#')
        .map_or_else(|| score.parse().map(Score::Centipawns), |moves| moves.parse().map(Score::Mate));
    Some(Some((score.ok()?, balance)))
}

fn read_line(line: &str) -> Option<(Key, Record)> {
    let mut words = line.split_whitespace();
    let key = read_key(words.next()?)?;
    let (score, balance) = read_assessment(words.next()?)?.unzip();
    let mut record = Record { score, balance: balance.flatten(), ..Record::default() };
    for word in words {
        let (mv, counts) = word.split_once([':', '!'])?;
        let mv: UciMove = mv.parse().ok()?;
        if word.contains('!') {
            record.best = Some(mv);
        }
        if !word.ends_with('!') {
            let mut counts = counts.splitn(3, '/').map(|count| count.parse().ok());
            record
                .played
                .push((mv, Results { wins: counts.next()??, draws: counts.next()??, losses: counts.next()?? }));
        }
    }
    Some((key, record))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::seeded;

    fn record() -> impl Strategy<Value = Record> {
        let mv = || "[a-h][1-8][a-h][1-8]q?".prop_map(|text| text.parse::<UciMove>().unwrap());
        let results = any::<[u32; 3]>().prop_map(|[wins, draws, losses]| Results { wins, draws, losses });
        let score = prop_oneof![any::<i16>().prop_map(Score::Centipawns), any::<i16>().prop_map(Score::Mate)];
        (prop::option::of(score), prop::option::of(mv()), prop::collection::vec((mv(), results), 0..4)).prop_map(
            |(score, best, played)| Record {
                score,
                balance: score.and(best).map(|_| 40 * played.len().min(2) as u8),
                best,
                played,
            },
        )
    }

    proptest! {
        #![proptest_config(seeded(50))]
        #[test]
        fn records_round_trip(records in prop::collection::btree_map(any::<u64>().prop_map(Key), record(), 0..40), end in "\n|\r\n|\r| \n\n") {
            let header = Header { sources: vec!["a b.pgn".into()], min_games: 3, engine: Some("Fish 1".into()), nodes: 9 };
            let statistics = Statistics::read(&write(&header, &records).replace('\n', &end)).unwrap();
            prop_assert_eq!(&statistics.header, &header);
            for (&key, record) in &records {
                prop_assert_eq!(statistics.get(key), Some(record.clone()));
                prop_assert_eq!(statistics.assessment(key), record.score.map(|score| (score, record.balance)));
                prop_assert_eq!(statistics.get(Key(key.0 ^ 1)), None);
            }
        }
    }

    #[test]
    fn damage_is_named() {
        let cause = |content| Statistics::read(content).unwrap_err();
        assert!(cause("tabiya-statistics 2\n").contains("version 2"));
        assert!(cause("tabiya-statistics 1\npositions 2\n463b96181691fc9c 3\n").contains("cut short"));
        assert!(cause("tabiya-statistics 1\n\n463b96181691fc9c 3 e2e4:1/2\n").starts_with("line 3:"));
    }
}
