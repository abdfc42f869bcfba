//! What kind a file is, how it is unpacked and decoded, and how it is locked and replaced.

mod decode;
mod input;
mod kind;
mod lock;
mod output;
mod read_ahead;
mod unpack;

pub(crate) use decode::{MAX_LINE, Mixture, Piped, decode, encoding_of, next_line};
pub(crate) use input::{
    MAX_TEXT, extension, is_same_file, is_standard, open, open_book_bytes, read, read_open, read_text,
};
pub(crate) use kind::{FileKind, is_binary, is_json};
pub(crate) use lock::{Lock, is_journal_in_use, journal_path};
pub(crate) use output::{Output, Transient, abandon, is_stream, scratch_folder};
pub(crate) use read_ahead::each_text_ahead;
pub(crate) use unpack::each_text;
