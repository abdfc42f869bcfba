//! Suites, and the matches that are played from them.

mod reports;
mod suites;
