//! Bytes to text.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::text::line_places;

/// The longest line that we take from a GUI, an engine or a keyboard.
pub(crate) const MAX_LINE: usize = 1 << 20;

/// A whole file, or a line from a pipe, as text. A byte order mark overrules the guess.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes).decode(bytes).0
}

pub(crate) fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    // The detector is slow, and ASCII tells it nothing.
    if bytes.is_ascii() {
        return encoding_rs::UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii()) {
        detector.feed(line, false);
    }
    detector.feed(&[], true);
    detector.guess(None, Utf8Detection::Allow)
}

/// Notices a text that is only partly UTF-8, since either part would be garbled in the other's encoding.
#[derive(Default)]
pub(crate) struct Mixture {
    has_utf8: bool,
    first_other_line: Option<u64>,
}

impl Mixture {
    /// Takes the next part of a text. The one that shows a mixture gets the first line that is not UTF-8.
    pub(crate) fn find(&mut self, part: &[u8], first_line: u64) -> Option<u64> {
        if part.is_ascii() || (self.has_utf8 && self.first_other_line.is_some()) {
            return None;
        }
        for (number, place) in (first_line..).zip(line_places(part)) {
            match str::from_utf8(&part[place]) {
                Ok(line) => self.has_utf8 |= !line.is_ascii(),
                Err(_) => self.first_other_line = self.first_other_line.or(Some(number)),
            }
        }
        self.first_other_line.filter(|_| self.has_utf8)
    }
}

/// A line from a pipe.
pub(crate) enum Piped {
    Whole(String),
    /// The first [`MAX_LINE`] bytes. The rest is still unread.
    Cut(String),
}

/// The next line, or `None` at the end of input.
pub(crate) fn next_line(input: &mut impl BufRead) -> io::Result<Option<Piped>> {
    let mut bytes = Vec::new();
    if input.take(MAX_LINE as u64).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let cut = bytes.len() == MAX_LINE && !bytes.ends_with(b"\n");
    let line = decode(&bytes).trim_end_matches(['\r', '\n']).to_owned();
    Ok(Some(if cut { Piped::Cut(line) } else { Piped::Whole(line) }))
}
