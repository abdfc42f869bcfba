//! Engine matches: suites of openings, reports, and learning from finished games.

mod book_ends;
mod book_lines;
mod elo;
mod feed;
mod learn;
mod naming;
mod opening_index;
mod pairs;
mod players;
mod report;
mod suite;

pub(crate) use book_lines::CostlyLine;
pub(crate) use elo::Elo;
pub(crate) use learn::Learner;
pub(crate) use naming::Family;
pub(crate) use report::{Match, SideRecord, read_match};
pub(crate) use suite::{
    CheckedSuite, Collector, Examiner, Lengths, MAX_SUITE, Searches, Shard, Starts, SuiteOptions, Window, book_suite,
    check, genfens, random_suite, redraw,
};
