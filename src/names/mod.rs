//! Named lines: their rows, their categories, and the queries that select them.

mod catalog;
mod category;
mod cursor;
mod query;
pub(crate) mod row;
pub(crate) mod variation;

pub(crate) use catalog::{Catalog, Rows};
pub(crate) use category::{Category, Class};
pub(crate) use cursor::Cursor;
pub(crate) use query::{Selection, Standing, Target, has_kinds_of, search, select};
pub(crate) use variation::Variation;
