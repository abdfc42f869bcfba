//! Which move is chosen.

mod edges;
mod experience;
mod steering;
mod theory;
