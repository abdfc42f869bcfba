//! The lengths that a suite's lines may have.

use std::str::FromStr;

const MAX_PLIES: usize = 200;

/// In plies, both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lengths {
    pub(crate) least: usize,
    pub(crate) most: usize,
}

impl FromStr for Lengths {
    type Err = String;

    fn from_str(text: &str) -> Result<Lengths, String> {
        let (least, most) = text.split_once("..").unwrap_or((text, text));
        match (least.trim().parse(), most.trim().parse()) {
            (Ok(least), Ok(most)) if least <= most && most <= MAX_PLIES => Ok(Lengths { least, most }),
            _ => Err(format!("write a number up to {MAX_PLIES}, or two with the lower first, as in 6..16")),
        }
    }
}
