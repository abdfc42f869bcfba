//! What front ends show of a position: one view, as a table or as JSON.

mod chance;
pub(crate) mod diagram;
mod position;
mod svg;
mod table;

pub(crate) use chance::{one_in, percent};
pub(crate) use position::{MoveView, position_json};
pub(crate) use svg::Diagram;
pub(crate) use table::{or_dash, place, reason, split, steering_note, table};
