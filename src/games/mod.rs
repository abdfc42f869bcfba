//! Filtering games by their tags, and counting their moves in bounded memory.

mod count;
mod date;
mod elo;
mod feed;
mod filter;
mod player;
mod reading;
mod runs;
mod speed;
mod summary;
mod tally;

pub(crate) use count::{MainLines, Resources, tally};
pub(crate) use date::Period;
pub(crate) use elo::Elo;
pub(crate) use feed::{Feed, FinishedGame};
pub(crate) use filter::{Chapters, GameFilter, VariantFilter};
pub(crate) use player::{PlayerFilter, is_one_player};
pub(crate) use reading::read_filtered;
pub(crate) use speed::TimeControl;
pub(crate) use summary::Summary;
pub(crate) use tally::{Tally, each_position};
