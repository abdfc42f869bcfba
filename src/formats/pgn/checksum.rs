//! One checksum over a whole file that Tabiya wrote, by which any edit shows.
//!
//! It is a tag of the first game, since every reader passes over a tag, also in files that were joined.

use std::io::{self, BufRead};

use super::tag;

const TAG: &str = "Checksum";

/// Of all the text but its own tag. Blanks do not count, so neither do line ends.
#[derive(Default)]
pub(crate) struct Checksum(crc32fast::Hasher);

impl Checksum {
    pub(crate) fn add(&mut self, text: &[u8]) {
        self.0.update(&Vec::from_iter(text.iter().copied().filter(|byte| !byte.is_ascii_whitespace())));
    }

    /// The start of a file with the checksum as its first game's last tag. That always adds the same length.
    pub(crate) fn stamp(&self, games: &str) -> String {
        games.replacen("\n\n", &format!("\n{}\n\n", self.tag()), 1)
    }

    fn tag(&self) -> String {
        tag(TAG, &format!("{:08x}", self.0.clone().finalize()))
    }
}

/// A whole file, ready to be written.
pub(crate) fn with_checksum(games: &str) -> String {
    let mut checksum = Checksum::default();
    checksum.add(games.as_bytes());
    checksum.stamp(games)
}

/// Whether a file is as Tabiya wrote it, so that to replace it loses nobody's work.
pub(crate) fn is_unedited(file: impl BufRead) -> io::Result<bool> {
    let start_of_tag = format!("[{TAG} ");
    let mut checksum = Checksum::default();
    let mut written = None;
    for line in file.split(b'\n') {
        let line = line?;
        if written.is_none() && line.starts_with(start_of_tag.as_bytes()) {
            written = Some(line);
        } else {
            checksum.add(&line);
        }
    }
    Ok(written.is_some_and(|line| line.trim_ascii() == checksum.tag().as_bytes()))
}
