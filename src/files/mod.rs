//! What kind a file is, how it is unpacked and decoded, and how it is locked and replaced.

mod decode;
pub(crate) mod input;
pub(crate) mod kind;
mod lock;
pub(crate) mod output;
pub(crate) mod read_ahead;
pub(crate) mod unpack;

pub(crate) use decode::{MAX_LINE, Piped, decode, encoding_of, next_line};
pub(crate) use input::{MAX_TEXT, extension, is_standard, open, open_book_bytes, read, read_open, read_text};
pub(crate) use lock::{Lock, is_journal_in_use, journal_path};
pub(crate) use output::Output;

pub(crate) use output::abandon;
