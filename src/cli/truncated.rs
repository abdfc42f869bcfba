//! The flag for a download that was stopped early.

use clap::Args;

use crate::formats::pgn::Truncation;

#[derive(Args)]
pub(super) struct Truncated {
    /// Use the complete games of an archive that breaks off, such as a stopped download
    #[arg(long)]
    allow_truncated: bool,
}

impl Truncated {
    pub(super) fn handling(&self) -> Truncation {
        if self.allow_truncated { Truncation::Accept } else { Truncation::Offer("--allow-truncated") }
    }
}
