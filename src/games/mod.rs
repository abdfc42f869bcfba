//! Filtering games by their tags, and counting their moves in bounded memory.

mod count;
mod filter;
mod runs;
mod summary;
mod tally;

pub(crate) use count::{Resources, count_main_line, tally};
pub(crate) use filter::{GameFilter, Period, TimeControl};
pub(crate) use summary::Summary;
pub(crate) use tally::{Tally, each_position};
