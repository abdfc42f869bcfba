//! A text file that a job appends its searches to, so that a kill costs only those that were running.
//!
//! Each run adds its format's name and version, a line `run …` that says what made the searches, and a line for each.
//! All but the first end with a checksum.

pub(crate) mod book;
pub(crate) mod suite;

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;

use crate::chess::Score;
use crate::error::{Error, Result};
use crate::files::{self, Transient, journal_path};
use crate::text::{self, printable};

/// Some fifty million searches.
const MAX_FILE: u64 = 4 << 30;

struct Format {
    magic: &'static str,
    version: u32,
    /// Earlier versions have no checksums.
    first_with_checksums: u32,
}

/// One search's line, without its checksum. It is empty where that is wrong.
struct Entry<'a> {
    /// What follows `run` in its heading.
    run: &'a str,
    line: &'a str,
    has_checksum: bool,
}

/// It is locked while it is open, which tells other jobs that its output is not worth waiting for.
#[derive(Debug)]
pub(crate) struct Journal {
    file: Transient,
    /// The lines that go before this run's first entry.
    heading: String,
    has_heading: bool,
}

impl Format {
    /// Visits what the journal of an output holds, if there is one.
    fn read(&self, output: &Path, mut visit: impl FnMut(Entry)) -> Result<()> {
        let path = journal_path(output);
        let bytes = if path.is_file() { files::read(&path, MAX_FILE)? } else { Vec::new() };
        let content = String::from_utf8_lossy(self.without_torn_line(&bytes));
        let mut version = None;
        let mut run = "";
        for line in text::lines(&content).map(|(_, line)| line.trim_end()).filter(|line| !line.is_empty()) {
            if let Some((_, number)) = line.split_once(' ').filter(|&(name, _)| name == self.magic) {
                version = number.parse().ok().filter(|number| (1..=self.version).contains(number));
                version
                    .ok_or_else(|| Error::data(&path, "it is the journal of a later Tabiya; upgrade, or delete it"))?;
                run = "";
                continue;
            }
            let foreign = || Error::data(&path, "it is not a Tabiya journal, and is in the way of one; move it");
            let has_checksum = version.ok_or_else(foreign)? >= self.first_with_checksums;
            let line = if has_checksum { without_checksum(line).unwrap_or("") } else { line };
            match line.strip_prefix("run ") {
                Some(heading) => run = heading,
                None => visit(Entry { run, line, has_checksum }),
            }
        }
        Ok(())
    }

    /// For the holder of the output's lock, who has read what the journal holds.
    fn open(&self, output: &Path, run: &str) -> Result<Journal> {
        let path = journal_path(output);
        let opened = Transient::open(&path, open_locked).and_then(|file| file.ok_or(io::ErrorKind::WouldBlock.into()));
        let mut file = opened.map_err(Error::write(&path))?;
        let whole_lines = self.without_torn_line(&files::read_open(&path, &file.file, MAX_FILE)?).len();
        file.file.set_len(whole_lines as u64).map_err(Error::write(&path))?;
        file.file.seek(io::SeekFrom::End(0)).map_err(Error::write(&path))?;
        // The last line may lack its end.
        let gap = if whole_lines > 0 { "\n" } else { "" };
        let run = with_checksum(&format!("run {}", printable(run)));
        Ok(Journal { file, heading: format!("{gap}{} {}\n{run}", self.magic, self.version), has_heading: false })
    }

    /// A kill may have torn the last line, which may be the first. Its checksum tells whether it is whole.
    fn without_torn_line<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        let magic = self.magic.as_bytes();
        match bytes.iter().rposition(|byte| b"\r\n".contains(byte)) {
            Some(end) if without_checksum(&String::from_utf8_lossy(&bytes[end + 1..])).is_none() => &bytes[..=end],
            None if magic.starts_with(bytes) || bytes.starts_with(magic) => &[],
            _ => bytes,
        }
    }
}

impl Journal {
    fn append_line(&mut self, line: &str) -> Result<()> {
        let heading = if self.has_heading { "" } else { &self.heading };
        let text = format!("{heading}{}", with_checksum(line));
        self.has_heading = true;
        self.file.file.write_all(text.as_bytes()).map_err(Error::write(&self.file.path))
    }

    /// Forgets the entries, once the output holds them.
    pub(crate) fn clear(&mut self) -> Result<()> {
        self.has_heading = false;
        self.heading = self.heading.trim_start().to_owned();
        self.file.file.set_len(0).and_then(|()| self.file.file.rewind()).map_err(Error::write(&self.file.path))
    }
}

fn open_locked(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    // Others hold it only for the moment in which they ask whether it is in use.
    let _ = file.lock();
    Ok(Some(file))
}

fn with_checksum(line: &str) -> String {
    format!("{line} {:08x}\n", crc32fast::hash(line.as_bytes()))
}

fn without_checksum(line: &str) -> Option<&str> {
    let (content, checksum) = line.rsplit_once(' ')?;
    (u32::from_str_radix(checksum, 16) == Ok(crc32fast::hash(content.as_bytes()))).then_some(content)
}

fn write_score(score: Score) -> String {
    match score {
        Score::Centipawns(cp) => format!("cp {cp}"),
        Score::Mate(moves) => format!("mate {moves}"),
    }
}

fn read_score(unit: &str, amount: &str) -> Option<Score> {
    match unit {
        "cp" => amount.parse().ok().map(Score::Centipawns),
        "mate" => amount.parse().ok().map(Score::Mate),
        _ => None,
    }
}
