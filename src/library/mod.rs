//! Named lines: their categories and articles, the queries over them, and their files.

mod article;
mod bundled;
mod category;
mod change;
mod collection;
mod folder;
mod index;
mod placement;
mod query;
mod row_index;
mod store;
mod variation;

pub(crate) use article::{Paragraph, article};
pub(crate) use category::{Category, Class};
pub(crate) use change::{OwnLines, RowChange, change, name_after};
pub(crate) use collection::{BOOK_FILE, Collection, text_evaluation};
pub(crate) use folder::{Fault, check, files_read, home, load, load_with};
pub(crate) use index::Library;
pub(crate) use placement::position_of;
pub(crate) use query::{Hit, Selection, search, select};
pub(crate) use store::{fits_a_row, store};
pub(crate) use variation::Variation;
