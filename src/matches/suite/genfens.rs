//! OpenBench's `genfens N seed S book None`: exactly N openings, since its workers wait for them all.

use std::cell::Cell;
use std::path::Path;

use shakmaty::{CastlingMode, Chess};

use super::frontier::{Frontier, width_for};
use super::sample::Sample;
use crate::book::{Book, OpenBook};
use crate::chess::allowed;
use crate::error::{Error, Result};
use crate::files::{self, FileKind};
use crate::formats;
use crate::formats::suite::each_entry;
use crate::names::Target;
use crate::play::{ProbeOptions, Rng, Steering};
use crate::text::excerpt;

const MAX_COUNT: usize = 1_000_000;

const DEFAULT_PLIES: usize = 12;
const MAX_PLIES: usize = 60;

/// `arguments` are the words after `genfens`. Unknown ones are ignored, as OpenBench may add its own.
pub(crate) fn genfens(book: &Book, target: Option<Target>, arguments: &str, mode: CastlingMode) -> Result<Vec<Chess>> {
    let words: Vec<&str> = arguments.split_whitespace().collect();
    let value = |name: &str| words.iter().position(|&word| word == name).and_then(|at| words.get(at + 1).copied());
    let count: usize = words
        .first()
        .and_then(|count| count.parse().ok())
        .filter(|&count| count <= MAX_COUNT)
        .ok_or_else(|| usage(arguments))?;
    let seed = value("seed").map_or(Ok(0), str::parse::<i128>).map_err(|_| usage(arguments))? as u64;
    let plies = value("plies").map_or(Ok(DEFAULT_PLIES), str::parse).map_err(|_| usage(arguments))?.clamp(1, MAX_PLIES);

    let positions = match value("book").filter(|name| !name.eq_ignore_ascii_case("none")).map(Path::new) {
        None => from_book(book, target, count, seed, plies)?,
        // Reading the GUI's own commands, or a pipe that nobody writes to, would hang the engine.
        Some(path) if files::is_standard(path) || path.metadata().is_ok_and(|found| !found.is_file()) => {
            return Err(Error::data(path, "the book of genfens must be an ordinary file; save it as one"));
        }
        Some(path) if OpenBook::is_built_in(path) || FileKind::by_extension(path).is_some_and(FileKind::is_book) => {
            let named = formats::open(path, book.library(), &mut Vec::new())?;
            from_book(&book.with_only(named), target, count, seed, plies)?
        }
        Some(path) => from_suite(path, count, seed, mode)?,
    };
    if positions.is_empty() && count > 0 {
        return Err(Error::Data("genfens found no positions; check the book".into()));
    }
    Ok(positions.into_iter().cycle().take(count).collect())
}

fn usage(arguments: &str) -> Error {
    Error::Usage(format!(
        "`genfens {}` should read `genfens N seed S book None`, with N at most {MAX_COUNT}",
        excerpt(arguments)
    ))
}

/// Reads only the entries that could be drawn, which is what makes a huge suite quick. So whether a faulty one is
/// noticed depends on the seed.
fn from_suite(path: &Path, count: usize, seed: u64, mode: CastlingMode) -> Result<Vec<Chess>> {
    let mut rng = Rng::seeded(seed);
    let mut sample = Sample::new(count);
    each_entry(path, &Cell::new(0), |entry| {
        let ticket = rng.below(u64::MAX);
        if sample.wants(ticket) {
            let position = entry.read(mode)?.line.position().clone();
            sample.keep(ticket, allowed(position, mode).map_err(|cause| Error::Data(entry.message(&cause)))?);
        }
        Ok(())
    })?;
    Ok(sample.into_items())
}

/// Positions of the given length, then longer ones, then shorter ones.
fn from_book(book: &Book, target: Option<Target>, count: usize, seed: u64, plies: usize) -> Result<Vec<Chess>> {
    let steering = target.map(|target| Steering::new(book, target));
    let mut frontier = Frontier::new(
        book,
        ProbeOptions { steering: steering.as_ref(), ..ProbeOptions::default() },
        seed,
        width_for(count),
    )?;
    let mut long = Vec::new();
    let mut short = Vec::new();
    for ply in 1..=MAX_PLIES {
        frontier.deepen()?;
        let positions = frontier.arrived().into_iter().map(|end| end.reached.position.clone());
        if ply < plies {
            short.extend(positions);
        } else {
            long.extend(positions);
        }
        if long.len() >= count {
            break;
        }
    }
    long.extend(short.into_iter().rev());
    Ok(long)
}
