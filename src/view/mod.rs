//! What front ends show of a position: one view, as a table or as JSON.

mod position;
mod table;

pub(crate) use position::{MoveView, PositionView};
pub(crate) use table::{reason, table};
