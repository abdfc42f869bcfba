//! Text whose encoding nobody declared.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// Reads bytes in the encoding that chardetng takes them for.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    of(bytes).decode(bytes).0
}

pub(crate) fn of(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}
