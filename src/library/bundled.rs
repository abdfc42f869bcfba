//! What the build script compiled in from `openings`.

use std::borrow::Cow;

#[allow(unused_imports, reason = "the generated source names whichever it needs")]
use shakmaty::{Move::*, Role::*, Square::*};

use super::graph::{Graph, Node, RowMove};
use crate::chess::{Eco, Key, Label};

/// Each file's name and bytes.
pub(super) const ROWS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/rows.rs"));
pub(super) const ARTICLES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/articles.rs"));
pub(super) static STATISTICS: &str = include_str!("../../openings/book.stats");

include!(concat!(env!("OUT_DIR"), "/graph.rs"));

pub(super) fn graph() -> Graph {
    Graph { nodes: Cow::Borrowed(&NODES), moves: Cow::Borrowed(&MOVES), labels: Cow::Borrowed(&LABELS) }
}
