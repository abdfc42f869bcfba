//! A student's answers in drills: a text file that is only appended to, so that a kill loses none.
//!
//! ```text
//! tabiya-progress 1
//! 823c9b50fd114196 e7e6 2026-03-01T18:04:11Z right
//! ```

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use shakmaty::uci::UciMove;

use crate::chess::Key;
use crate::error::{Error, Result};
use crate::files;
use crate::report::Report;
use crate::text::{self, excerpt};

/// In the data folder. With an extension, so that it is not taken for library rows.
pub(super) const FILE_NAME: &str = "drill.progress";
const MAGIC: &str = "tabiya-progress";
const VERSION: &str = "1";
/// Five million answers.
const MAX_FILE: u64 = 256 << 20;

/// Another machine's clock may be ahead of ours by as much as a wrong time zone makes.
const CLOCK_SKEW: Duration = Duration::from_secs(24 * 60 * 60);

/// The first try at a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct DrillAnswer {
    pub(super) key: Key,
    /// The repertoire's move that was played, or should have been.
    pub(super) mv: UciMove,
    pub(super) time: SystemTime,
    pub(super) is_right: bool,
}

/// In the order of their times, none of which is after `now`. A missing file has none.
pub(super) fn read(path: &Path, now: SystemTime, report: &mut dyn Report) -> Result<Vec<DrillAnswer>> {
    let content = match files::read_text(path, MAX_FILE) {
        Err(Error::Read { source, .. }) if source.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        content => content?,
    };
    let mut answers = Vec::new();
    let mut has_header = false;
    for (number, line) in text::lines(&content) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => {}
            // Files from two machines may have been joined.
            [MAGIC, VERSION] => has_header = true,
            [MAGIC, _] => return Err(Error::data(path, "a later Tabiya wrote this progress; upgrade Tabiya")),
            _ if !has_header => {
                return Err(Error::data(path, "it is not Tabiya's progress, and is in the way; move it"));
            }
            ref words => match read_answer(words) {
                // It would count as the latest answer, whatever came after it.
                Some(answer) if answer.time > now + CLOCK_SKEW => {
                    report.warn(&format!(
                        "{}:{number}: the answer is dated in the future, and is left out",
                        path.display()
                    ));
                }
                Some(answer) => answers.push(answer),
                None => report.warn(&format!("{}:{number}: `{}` is no answer", path.display(), excerpt(line))),
            },
        }
    }
    // An answer that is a little ahead of our clock came no later than the next one in the file.
    let mut next = now;
    for answer in answers.iter_mut().rev() {
        if answer.time > now {
            answer.time = next;
        }
        next = answer.time;
    }
    answers.sort_by_key(|answer| answer.time);
    Ok(answers)
}

fn read_answer(words: &[&str]) -> Option<DrillAnswer> {
    let [key, mv, time, verdict @ ("right" | "wrong")] = *words else { return None };
    Some(DrillAnswer {
        key: Key(u64::from_str_radix(key, 16).ok()?),
        mv: mv.parse().ok()?,
        time: humantime::parse_rfc3339(time).ok()?,
        is_right: verdict == "right",
    })
}

/// Drills that run at once take turns.
pub(super) fn append(path: &Path, answer: DrillAnswer) -> Result<()> {
    let verdict = if answer.is_right { "right" } else { "wrong" };
    let time = humantime::format_rfc3339_seconds(answer.time);
    let line = format!("{:016x} {} {time} {verdict}\n", answer.key.0, answer.mv);
    append_line(path, &line).map_err(Error::write(path))
}

fn append_line(path: &Path, line: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    file.lock()?;
    let mut start = Vec::new();
    (&file).take(2).read_to_end(&mut start)?;
    let mut last = [0];
    if !start.is_empty() {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    let text = match last {
        _ if start.is_empty() => format!("{MAGIC} {VERSION}\n{line}"),
        [b'\n'] => line.to_owned(),
        // A power cut or an editor may have left the last line open.
        _ => format!("\n{line}"),
    };
    // Notepad may have saved it as UTF-16.
    file.write_all(&match start[..] {
        [0xff, 0xfe] => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff] => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::prelude::*;

    use super::*;
    use crate::chess::seeded;

    proptest! {
        #![proptest_config(seeded(40))]
        #[test]
        fn a_torn_line_costs_only_itself(tries in prop::collection::vec(any::<(u64, bool)>(), 2..9), cut in 2u64..40) {
            let folder = tempfile::tempdir()?;
            let path = folder.path().join(FILE_NAME);
            let mut answers = Vec::new();
            for (second, (key, is_right)) in (0..).zip(tries) {
                answers.push(DrillAnswer { key: Key(key), mv: "e7e8q".parse()?, time: SystemTime::UNIX_EPOCH + Duration::from_secs(second), is_right });
                append(&path, answers[answers.len() - 1])?;
                if second == 0 {
                    File::options().write(true).open(&path)?.set_len(fs::metadata(&path)?.len() - cut)?;
                }
            }
            let mut warnings = Vec::new();
            prop_assert_eq!(&read(&path, SystemTime::now(), &mut warnings)?[..], &answers[1..]);
            prop_assert_eq!(warnings.len(), 1);
        }
    }
}
