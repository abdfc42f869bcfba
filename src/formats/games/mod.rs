//! Filtering games by their tags, and counting their moves in bounded memory.

mod date;
mod filter;
mod player;
mod reading;
mod speed;
mod summary;

pub(crate) use date::Period;
pub(crate) use filter::{Chapters, GameFilter, VariantFilter, read_rating};
pub(crate) use player::{PlayerFilter, are_several, is_one_player, names_of};
pub(crate) use reading::{collect_games, read_filtered};
pub(crate) use speed::TimeControl;
pub(crate) use summary::Summary;
