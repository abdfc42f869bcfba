//! Reads PGN files on several threads, and delivers the results in the order of the input.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, TrySendError};

use super::{Batch, Game, Truncation, split};
use crate::error::{Error, Result};
use crate::files::{self, each_text, each_text_ahead};

/// How many finished batches may wait for a slow one before them.
const MAX_WAITING: u64 = 64;

/// The input of a scan.
#[derive(Clone, Copy)]
pub(crate) struct Files<'a> {
    pub(crate) paths: &'a [PathBuf],
    pub(crate) truncation: Truncation,
}

/// Runs `work` on every batch, on one thread for each worker, this one included. `deliver` also
/// gets the bytes taken from the files so far.
pub(crate) fn scan<W: Send, R: Send>(
    files: Files,
    workers: &mut [W],
    work: impl Fn(&mut W, &Batch) -> Result<R> + Sync,
    mut deliver: impl FnMut(R, u64) -> Result<()>,
) -> Result<()> {
    let Files { paths, truncation } = files;
    // A misspelt last file should not wait for the first to be read.
    for path in paths.iter().filter(|path| !files::is_standard(path)) {
        std::fs::metadata(path).map_err(Error::read(path))?;
    }
    let has_helpers = workers.len() > 1;
    let consumed = Cell::new(0);
    let read_all = |read: ReadText| {
        paths.iter().try_for_each(|path| match has_helpers {
            true => each_text_ahead(path, &consumed, read),
            false => each_text(path, &mut files::open(path)?, &consumed, read),
        })
    };
    scan_texts(read_all, truncation, workers, work, |result| deliver(result, consumed.get()))
}

/// Takes a text with its name.
pub(crate) type ReadText<'a> = &'a mut dyn FnMut(&str, &mut dyn Read) -> Result<()>;

/// As [`scan`], for the texts that `read_all` has open.
pub(crate) fn scan_texts<W: Send, R: Send>(
    read_all: impl FnOnce(ReadText) -> Result<()>,
    truncation: Truncation,
    workers: &mut [W],
    work: impl Fn(&mut W, &Batch) -> Result<R> + Sync,
    mut deliver: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let Some((own, others)) = workers.split_first_mut() else { return Ok(()) };
    let backlog = 2 * others.len();
    let (to_workers, batches) = mpsc::sync_channel::<(u64, Batch)>(backlog);
    let batches = &Mutex::new(batches);
    let work = &work;
    std::thread::scope(move |scope| {
        let (to_reader, results) = mpsc::channel();
        for worker in others {
            let to_reader = to_reader.clone();
            let next = move || batches.lock().ok()?.recv().ok();
            scope.spawn(move || {
                while let Some((index, batch)) = next() {
                    if to_reader.send((index, work(worker, &batch))).is_err() {
                        break;
                    }
                }
            });
        }
        drop(to_reader);
        let mut games = 0;
        let mut sent = 0;
        let mut delivered = 0;
        let mut early: BTreeMap<u64, Result<R>> = BTreeMap::new();
        // Delivers what is ready, and waits until no more than `open` batches are outstanding.
        let mut catch_up = |own_result: Option<(u64, Result<R>)>, sent: u64, open: u64| {
            early.extend(own_result.into_iter().chain(results.try_iter()));
            loop {
                while let Some(result) = early.remove(&delivered) {
                    delivered += 1;
                    deliver(result?)?;
                }
                if sent - delivered <= open {
                    return Ok(());
                }
                early.extend([results.recv().map_err(|_| Error::Data("a reading thread stopped".into()))?]);
            }
        };
        let mut read = |source: &str, text: &mut dyn Read| {
            split(source, text, truncation, &mut games, &mut |batch| {
                // When the others are busy, the reader does the work itself.
                let own_result = match to_workers.try_send((sent, batch)) {
                    Ok(()) => None,
                    Err(TrySendError::Full((index, batch)) | TrySendError::Disconnected((index, batch))) => {
                        Some((index, work(own, &batch)))
                    }
                };
                sent += 1;
                catch_up(own_result, sent, MAX_WAITING + backlog as u64)
            })
        };
        read_all(&mut read)?;
        drop(to_workers);
        catch_up(None, sent, 0)
    })
}

/// Visits every game of an open file in order, on this thread.
pub(crate) fn each_game(path: &Path, input: &mut dyn Read, mut visit: impl FnMut(Game) -> Result<()>) -> Result<()> {
    let mut games = 0;
    each_text(path, input, &Cell::new(0), &mut |source, text| {
        split(source, text, Truncation::Refuse, &mut games, &mut |batch| batch.games().try_for_each(&mut visit))
    })
}
