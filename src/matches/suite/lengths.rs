//! The lengths that a suite's lines may have.

use std::str::FromStr;

const MAX_PLIES: usize = 200;

/// In plies, both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lengths {
    pub(crate) least: usize,
    pub(crate) most: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("write a number up to {MAX_PLIES}, or two with the lower first, as in 6..16")]
pub(crate) struct BadLengths;

impl FromStr for Lengths {
    type Err = BadLengths;

    fn from_str(text: &str) -> Result<Lengths, BadLengths> {
        let (least, most) = text.split_once("..").unwrap_or((text, text));
        let read = |text: &str| text.trim().parse().map_err(|_| BadLengths);
        let lengths = Lengths { least: read(least)?, most: read(most)? };
        if lengths.least <= lengths.most && lengths.most <= MAX_PLIES { Ok(lengths) } else { Err(BadLengths) }
    }
}
