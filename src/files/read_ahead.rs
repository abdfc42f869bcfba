//! Unpacks a file on a thread of its own, so that an archive is read as fast as it can be unpacked.

use std::cell::Cell;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};

use super::{open, unpack};
use crate::error::{Error, Result};

const CHUNK: usize = 256 << 10;
const CHUNKS_AHEAD: usize = 4;
const STOPPED: &str = "the thread that unpacks it stopped";

/// Unpacked bytes, and how many were taken from the file to get them.
struct Chunk {
    bytes: Vec<u8>,
    taken: u64,
}

/// Each text has a channel of its own, which closes at its end.
type Chunks = Receiver<io::Result<Chunk>>;

/// As [`unpack::each_text`]. `read` must read each text to its end, or fail.
pub(crate) fn each_text_ahead(
    path: &Path,
    consumed: &Cell<u64>,
    read: &mut dyn FnMut(&str, &mut dyn Read) -> Result<()>,
) -> Result<()> {
    let (sender, texts) = mpsc::sync_channel(1);
    let own_path = path.to_owned();
    let unpacker = std::thread::spawn(move || send_texts(&own_path, &sender));
    for (name, chunks) in texts {
        // After a fault of ours the thread is not joined, since it might be waiting for a pipe.
        read(&name, &mut Text { chunks, bytes: Cursor::default(), consumed })?;
    }
    unpacker.join().unwrap_or_else(|_| Err(Error::data(path, STOPPED)))
}

fn send_texts(path: &Path, texts: &SyncSender<(String, Chunks)>) -> Result<()> {
    let consumed = Cell::new(0);
    let mut reported = 0;
    unpack::each_text(path, &mut open(path)?, &consumed, &mut |name, text| {
        let (sender, chunks) = mpsc::sync_channel(CHUNKS_AHEAD);
        texts.send((name.to_owned(), chunks)).map_err(|_| Error::data(path, STOPPED))?;
        let send = |chunk| sender.send(chunk).map_err(|_| Error::data(path, STOPPED));
        loop {
            let mut bytes = Vec::with_capacity(CHUNK);
            let outcome = text.take(CHUNK as u64).read_to_end(&mut bytes);
            send(Ok(Chunk { bytes, taken: consumed.get() - reported }))?;
            reported = consumed.get();
            match outcome {
                Ok(CHUNK) => {}
                Ok(_) => return Ok(()),
                Err(cause) => return send(Err(cause)),
            }
        }
    })
}

struct Text<'a> {
    chunks: Chunks,
    bytes: Cursor<Vec<u8>>,
    consumed: &'a Cell<u64>,
}

impl Read for Text<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.bytes.position() == self.bytes.get_ref().len() as u64
            && let Ok(chunk) = self.chunks.recv()
        {
            let Chunk { bytes, taken } = chunk?;
            self.bytes = Cursor::new(bytes);
            self.consumed.set(self.consumed.get() + taken);
        }
        self.bytes.read(buffer)
    }
}
