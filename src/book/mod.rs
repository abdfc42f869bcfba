//! From a position to the moves that the book would play there: one probe for the library and
//! for Polyglot files.

mod candidate;
mod check;
mod layer;
mod pick;
mod probe;
mod steering;
mod weight;

pub(crate) use candidate::{Candidate, Filter, Origin};
pub(crate) use check::check;
pub(crate) use layer::{Layer, evaluation};
pub(crate) use pick::{Dice, Policy};
pub(crate) use probe::{Book, Probe};
pub(crate) use steering::{Course, Steering};
