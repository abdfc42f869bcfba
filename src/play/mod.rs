//! From what books know to what is played. `Ranking` weighs a position's moves and drops the bad ones, `Steering`
//! keeps to an opening, and `Player` picks one of the rest by its `Policy`.

mod experience;
mod likely_games;
mod own_lines;
mod player;
mod policy;
mod practical;
mod probe;
mod ranking;
mod rng;
mod setup;
mod shares;
mod steered;
mod steering;
#[cfg(test)]
mod tests;

pub(crate) use experience::{Experience, MoveExperience, PlayedBookMove, Verdict};
pub(crate) use own_lines::as_written;
pub use player::Player;
pub use policy::Policy;
pub(crate) use policy::{Pick, strength, strongest};
pub(crate) use practical::{HopedMistake, Practical, SOUND};
pub(crate) use probe::{Probe, ProbeOptions};
pub(crate) use ranking::{Candidate, Dropped, Origin, Ranking};
pub(crate) use rng::Rng;
pub(crate) use setup::MAX_SET_UP_LOSS;
pub(crate) use shares::{By, Share, share_of, shares};
pub(crate) use steering::{Stage, Steering};
