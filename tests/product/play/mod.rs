//! Which move is chosen.

mod edges;
mod experience;
mod practical;
mod steering;
mod theory;
