//! OpenBench's `genfens N seed S book None`: exactly N openings, since its workers wait for them all.

use std::path::Path;

use shakmaty::Chess;

use super::MAX_COUNT;
use super::sample::from_suite;
use super::stems::Stems;
use crate::book::{Book, Filter, Layer, Steering};
use crate::chess::{KeySet, excerpt};
use crate::error::{Error, Result};
use crate::format::file;

const DEFAULT_PLIES: usize = 12;
const MAX_PLIES: usize = 60;

/// `arguments` are the words after `genfens`. Unknown ones are ignored, as OpenBench may add its own.
pub(crate) fn genfens(book: &Book, steering: Option<&Steering>, arguments: &str) -> Result<Vec<Chess>> {
    let words: Vec<&str> = arguments.split_whitespace().collect();
    let usage = || {
        Error::Usage(format!(
            "`genfens {}` should read `genfens N seed S book None`, with N at most {MAX_COUNT}",
            excerpt(arguments)
        ))
    };
    let value = |name: &str| words.iter().position(|&word| word == name).and_then(|at| words.get(at + 1).copied());
    let count: usize =
        words.first().and_then(|count| count.parse().ok()).filter(|&count| count <= MAX_COUNT).ok_or_else(usage)?;
    let seed = value("seed").map_or(Ok(0), str::parse::<i128>).map_err(|_| usage())? as u64;
    let plies = value("plies").map_or(Ok(DEFAULT_PLIES), str::parse).map_err(|_| usage())?.clamp(1, MAX_PLIES);

    let positions = match value("book").filter(|name| !name.eq_ignore_ascii_case("none")).map(Path::new) {
        None => from_book(book, steering, count, seed, plies),
        // Reading the GUI's own commands, or a pipe that nobody writes to, would hang the engine.
        Some(path) if file::is_standard(path) || path.metadata().is_ok_and(|found| !found.is_file()) => {
            return Err(Error::data(path, "the book of genfens must be an ordinary file; save it as one"));
        }
        Some(path) if file::extension(path) == "bin" => from_book(
            &Book { library: book.library.clone(), layers: vec![Layer::open(path)?] },
            steering,
            count,
            seed,
            plies,
        ),
        Some(path) => from_suite(path, count, seed)?,
    };
    if positions.is_empty() && count > 0 {
        return Err(Error::Data("genfens found no positions; check the book".into()));
    }
    Ok(positions.into_iter().cycle().take(count).collect())
}

/// Positions of the given length, then longer ones, then shorter ones.
fn from_book(book: &Book, steering: Option<&Steering>, count: usize, seed: u64, plies: usize) -> Vec<Chess> {
    let mut stems = Stems::new(book, steering, Filter::default(), seed, count);
    let (mut long, mut short) = (Vec::new(), Vec::new());
    let mut seen = KeySet::default();
    for ply in 1..=MAX_PLIES {
        stems.deepen();
        let fresh = stems.arrived().into_iter().filter(|line| seen.insert(line.key()));
        if ply < plies { &mut short } else { &mut long }.extend(fresh.map(|line| line.position().clone()));
        if long.len() >= count {
            break;
        }
    }
    long.extend(short.into_iter().rev());
    long
}
