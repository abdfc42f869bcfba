//! Without the feature `bundled`, there is no club book.

use crate::book::OpenBook;
use crate::error::{Error, Result};

pub(super) fn open_club(_: &str) -> Result<OpenBook> {
    Err(Error::Data("the club book needs the feature `bundled`".into()))
}
