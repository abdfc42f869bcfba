//! Unpacks a file on a thread of its own, so that an archive is read as fast as it can be unpacked.

use std::cell::Cell;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};

use super::{open, unpack};
use crate::error::{Error, Result};

const CHUNK: u64 = 256 << 10;
const CHUNKS_AHEAD: usize = 4;
const STOPPED: &str = "the thread that unpacks it stopped";

enum Piece {
    /// A text starts, with this name.
    Text(String),
    /// With the bytes that were taken from the file to unpack them.
    Bytes {
        bytes: Vec<u8>,
        taken: u64,
    },
    TextEnd(io::Result<()>),
    FileEnd(Result<()>),
}

/// As [`unpack::each_text`]. `read` must read each text to its end, or fail.
pub(crate) fn each_text_ahead(
    path: &Path,
    consumed: &Cell<u64>,
    read: &mut dyn FnMut(&str, &mut dyn Read) -> Result<()>,
) -> Result<()> {
    let (sender, pieces) = mpsc::sync_channel(CHUNKS_AHEAD);
    let own_path = path.to_owned();
    // Never joined: after a fault of ours, it might be waiting for a pipe.
    std::thread::spawn(move || sender.send(Piece::FileEnd(send_texts(&own_path, &sender))).ok());
    loop {
        match pieces.recv() {
            Ok(Piece::Text(name)) => {
                read(&name, &mut Text { pieces: &pieces, chunk: Cursor::default(), consumed, has_ended: false })?;
            }
            Ok(Piece::FileEnd(outcome)) => return outcome,
            _ => return Err(Error::data(path, STOPPED)),
        }
    }
}

fn send_texts(path: &Path, sender: &SyncSender<Piece>) -> Result<()> {
    let send = |piece| sender.send(piece).map_err(|_| Error::data(path, STOPPED));
    let consumed = Cell::new(0);
    let mut reported = 0;
    unpack::each_text(path, &mut open(path)?, &consumed, &mut |name, text| {
        send(Piece::Text(name.to_owned()))?;
        loop {
            let mut bytes = Vec::with_capacity(CHUNK as usize);
            let outcome = text.take(CHUNK).read_to_end(&mut bytes);
            let is_whole = bytes.len() as u64 == CHUNK;
            send(Piece::Bytes { bytes, taken: consumed.get() - reported })?;
            reported = consumed.get();
            if !is_whole || outcome.is_err() {
                return send(Piece::TextEnd(outcome.map(drop)));
            }
        }
    })
}

struct Text<'a> {
    pieces: &'a Receiver<Piece>,
    chunk: Cursor<Vec<u8>>,
    consumed: &'a Cell<u64>,
    has_ended: bool,
}

impl Read for Text<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.has_ended && self.chunk.position() == self.chunk.get_ref().len() as u64 {
            match self.pieces.recv() {
                Ok(Piece::Bytes { bytes, taken }) => {
                    self.chunk = Cursor::new(bytes);
                    self.consumed.set(self.consumed.get() + taken);
                }
                Ok(Piece::TextEnd(outcome)) => {
                    self.has_ended = true;
                    outcome?;
                }
                _ => return Err(io::Error::other(STOPPED)),
            }
        }
        self.chunk.read(buffer)
    }
}
