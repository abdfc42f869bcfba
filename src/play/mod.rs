//! From what books know to what is played: the policy that weighs moves, steering towards an
//! opening, and the pick.

mod book;
mod experience;
mod pick;
mod policy;
mod steering;
#[cfg(test)]
mod tests;
mod transposing;

pub(crate) use book::{Book, Probe, ProbeOptions};
pub(crate) use experience::{Experience, MoveExperience};
pub(crate) use pick::{Policy, Rng};
pub(crate) use policy::{Candidate, Dropped, Origin, Ranking};
pub(crate) use steering::{Stage, Steering};
