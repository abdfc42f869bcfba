//! The flag that switches Chess960 on.

use clap::{Args, ValueEnum};
use shakmaty::{CastlingMode, Chess};

use crate::chess::{allowed, read_fen_in};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Variant {
    Standard,
    #[value(aliases = ["960", "frc", "fischerandom", "fischerrandom"])]
    Chess960,
    /// Double Fischer random: each side has a back rank of its own
    Dfrc,
}

#[derive(Args)]
pub(super) struct VariantFlag {
    /// The game that is played
    #[arg(long, value_enum, ignore_case = true, default_value = "standard")]
    pub(super) variant: Variant,
}

impl VariantFlag {
    pub(super) fn mode(&self) -> CastlingMode {
        CastlingMode::from_standard(self.variant == Variant::Standard)
    }

    pub(super) fn read_fen(&self, text: &str) -> Result<Chess> {
        let position = read_fen_in(text, self.mode()).map_err(Error::invalid)?;
        allowed(position, self.mode()).map_err(|cause| Error::Data(format!("{cause}; add --variant chess960")))
    }
}
