//! Finished games from PGN files that are still being written. Each game is read once.

use std::cell::Cell;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::{self, FileKind, each_text};
use crate::formats::pgn::{self, Game, Truncation};
use crate::report::Report;

/// The bytes at the end of what was read, by which a file shows that it has only grown.
const TAIL: u64 = 4096;

type Reader<'a, T> = &'a mut dyn FnMut(&Game) -> Option<T>;

/// How far a file has been read.
#[derive(Clone, Copy, Debug, Default)]
struct ReadPosition {
    length: u64,
    tail_checksum: u32,
    /// It cannot be read from its middle, so even growth outdates it.
    is_packed: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Feed {
    marks: HashMap<PathBuf, ReadPosition>,
}

impl Feed {
    /// Whether a file is gone, or holds other games than those that were read from it.
    pub(crate) fn is_outdated(&self) -> bool {
        self.marks.iter().any(|(path, mark)| {
            File::open(path).and_then(|mut file| tail_checksum(&mut file, mark.length)).ok() != Some(mark.tail_checksum)
                || (mark.is_packed && fs::metadata(path).is_ok_and(|found| found.len() != mark.length))
        })
    }

    /// What `read` makes of the games that are new in some files and folders. One that does not exist yet has none.
    pub(crate) fn read<T>(
        &mut self,
        paths: &[PathBuf],
        report: &mut dyn Report,
        mut read: impl FnMut(&Game) -> Option<T>,
    ) -> Vec<T> {
        let mut games = Vec::new();
        for path in paths.iter().flat_map(|path| files(path)).filter_map(|path| path.canonicalize().ok()) {
            if let Err(error) = self.read_file(&path, &mut read, &mut games) {
                report.warn(&error.to_string());
            }
        }
        games
    }

    fn read_file<T>(&mut self, path: &Path, read: Reader<T>, games: &mut Vec<T>) -> Result<()> {
        let size = fs::metadata(path).map_err(Error::read(path))?.len();
        let mut length = self.marks.get(path).map_or(0, |mark| mark.length);
        if length >= size {
            return Ok(());
        }
        let mut file = File::open(path).map_err(Error::read(path))?;
        let mut head = Vec::new();
        (&mut file).take(FileKind::HEAD as u64).read_to_end(&mut head).map_err(Error::read(path))?;
        let is_utf16 = head.starts_with(b"\xff\xfe") || head.starts_with(b"\xfe\xff");
        let found = FileKind::of(&head);
        let is_packed = found.is_archive() || is_utf16;
        let outcome = match found {
            _ if found.is_book() || matches!(found, FileKind::Foreign(_)) => {
                Err(Error::data(path, format!("it is {found}, and not PGN")))
            }
            FileKind::Unknown if files::is_binary(&head) => Err(Error::data(path, "it is binary, and not PGN")),
            // It has grown since `is_outdated` was asked, and will be found so the next time.
            _ if is_packed && length > 0 => return Ok(()),
            _ if is_packed => {
                let outcome = read_packed(path, read, games);
                length = size;
                outcome
            }
            _ => {
                file.seek(SeekFrom::Start(length)).map_err(Error::read(path))?;
                read_on(&path.display().to_string(), &mut file, &mut length, read, games)
            }
        };
        // After an error, skip to the end so that it is not reported again.
        let length = if outcome.is_ok() { length } else { size };
        self.marks.insert(
            path.to_owned(),
            ReadPosition {
                length,
                tail_checksum: tail_checksum(&mut file, length).map_err(Error::read(path))?,
                is_packed,
            },
        );
        outcome
    }
}

/// Ordinary files only, since a pipe could keep us waiting for ever.
fn files(path: &Path) -> Vec<PathBuf> {
    if path.is_file() {
        return vec![path.to_owned()];
    }
    let is_pgn = |path: &PathBuf| FileKind::inside_archive(path) == Some(FileKind::Lines);
    let entries = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> = entries.filter(|path| is_pgn(path) && path.is_file()).collect();
    files.sort();
    files
}

fn tail_checksum(file: &mut File, length: u64) -> std::io::Result<u32> {
    let mut bytes = vec![0; length.min(TAIL) as usize];
    file.seek(SeekFrom::Start(length - bytes.len() as u64))?;
    file.read_exact(&mut bytes)?;
    Ok(crc32fast::hash(&bytes))
}

fn read_packed<T>(path: &Path, read: Reader<T>, games: &mut Vec<T>) -> Result<()> {
    each_text(path, &mut files::open(path)?, &Cell::new(0), &mut |name, text| {
        pgn::split(name, text, Truncation::Accept, &mut 0, &mut |batch| {
            games.extend(batch.games().filter(|game| !game.is_truncated()).filter_map(|game| read(&game)));
            Ok(())
        })
    })
}

/// Adds to `length` what need not be read again: all but a last game that has no result after its moves yet.
fn read_on<T>(name: &str, text: &mut dyn Read, length: &mut u64, read: Reader<T>, games: &mut Vec<T>) -> Result<()> {
    let mut open = None;
    let mut passed = *length;
    pgn::split(name, text, Truncation::Accept, &mut 0, &mut |batch| {
        for part in batch.parts() {
            if part.number().is_some() {
                games.extend(open.take());
                *length = passed;
                open = read(&part);
            }
            passed += part.bytes().len() as u64;
            if part.ends_with_result() {
                games.extend(open.take());
                *length = passed;
            }
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::seeded;

    const GAMES: &str = "\u{feff}[Result \"1-0\"]\n\n1. e4 {book} e5 {+0.1/5 1-0} 1-0\n\n[Result \"*\"]\n\n1. a3 *\n\n\
        [Result \"0-1\"]\r\n\r\n1. d4\r\n\r\n[Result \"1/2-1/2\"]\n\n1. c4 c5 2. Nc3 1/2-1/2\n\n";

    fn finished(game: &Game) -> Option<String> {
        let (line, _) = game.opening(game.start().ok()?, usize::MAX);
        (game.outcome().is_some() && line.len() > 0).then(|| line.movetext())
    }

    #[test]
    fn an_archive_gives_its_last_game_and_is_outdated_by_growth() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.pgn.zst");
        let packed = zstd::encode_all(&b"[Result \"0-1\"]\n\n1. d4\n"[..], 1).unwrap();
        fs::write(&path, &packed).unwrap();
        let mut feed = Feed::default();
        assert_eq!(feed.read(std::slice::from_ref(&path), &mut Vec::new(), finished), ["1. d4"]);
        assert!(!feed.is_outdated());
        fs::write(&path, packed.repeat(2)).unwrap();
        assert!(feed.is_outdated());
    }

    proptest! {
        #![proptest_config(seeded(150))]
        #[test]
        fn each_game_comes_once_and_whole_however_it_is_written(mut cuts in prop::collection::vec(0..GAMES.len(), 0..6)) {
            let folder = tempfile::tempdir()?;
            let mut feed = Feed::default();
            let mut games = Vec::new();
            let mut warnings = Vec::new();
            cuts.sort();
            for cut in cuts.into_iter().chain([GAMES.len()]) {
                fs::write(folder.path().join("match.pgn"), &GAMES.as_bytes()[..cut])?;
                prop_assert!(!feed.is_outdated());
                games.extend(feed.read(&[folder.path().to_owned()], &mut warnings, finished));
            }
            prop_assert_eq!(games, ["1. e4 e5", "1. d4", "1. c4 c5 2. Nc3"]);
            prop_assert!(warnings.is_empty());
            fs::write(folder.path().join("match.pgn"), GAMES.replace("e5", "e6"))?;
            prop_assert!(feed.is_outdated());
        }
    }
}
