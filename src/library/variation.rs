//! One row of the library.

use std::sync::Arc;

use super::{Category, Class};
use crate::chess::{Label, Line};

#[derive(Clone, Debug)]
pub(crate) struct Variation {
    pub(crate) line: Line,
    pub(crate) label: Label,
    pub(crate) category: Category,
    /// The file's name without its extension.
    pub(crate) file: Arc<str>,
    /// One of the user's lines, joined to the bundled ones.
    pub(crate) own: bool,
    /// Why the line stops short of its row.
    pub(crate) fault: Option<String>,
}

impl Variation {
    pub(crate) fn class(&self) -> Class {
        Class::of(&self.line)
    }

    /// One line of a listing.
    pub(crate) fn summary(&self) -> String {
        format!("{}  {}", self.label, self.line.movetext())
    }
}
