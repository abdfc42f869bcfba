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

pub(crate) use book::{Book, Probe, Settings};
pub(crate) use experience::{Experience, Lesson};
pub(crate) use pick::{Choice, Dice};
pub(crate) use policy::{Candidate, Dropped, Origin, Policy};
pub(crate) use steering::{Stage, Steering};
