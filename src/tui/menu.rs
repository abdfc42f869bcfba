//! The Openings menu: classes and categories, their lines, and the search.

use crate::library::{Category, Class, Library, Variation, search};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shelf {
    Class(Class),
    Category(Category),
    Own,
}

impl Shelf {
    pub(super) fn all() -> Vec<Shelf> {
        let with_categories =
            |class: Class| [Shelf::Class(class)].into_iter().chain(class.categories().map(Shelf::Category));
        Class::ALL.into_iter().flat_map(with_categories).chain([Shelf::Own]).collect()
    }

    pub(super) fn holds(self, variation: &Variation) -> bool {
        match self {
            Shelf::Class(class) => variation.category.class() == class,
            Shelf::Category(category) => variation.category == category,
            Shelf::Own => variation.own,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Menu {
    /// An index into [`Shelf::all`].
    pub(super) shelf: usize,
    pub(super) search: String,
    /// The rows on the shelf, or those that the search finds.
    pub(super) rows: Vec<usize>,
    pub(super) row: usize,
    pub(super) on_lines: bool,
}

impl Menu {
    pub(super) fn refresh(&mut self, library: &Library) {
        self.row = 0;
        if !self.search.trim().is_empty() {
            (self.rows, self.on_lines) = (search(library, &self.search), true);
            return;
        }
        let (shelf, variations) = (Shelf::all()[self.shelf], library.variations());
        self.rows = (0..variations.len()).filter(|&row| shelf.holds(&variations[row])).collect();
        // The user's lines first, then families by size, so that the Sicilian's list starts with the Sicilian.
        let mut sizes = std::collections::HashMap::<&str, usize>::new();
        self.rows.iter().for_each(|&row| *sizes.entry(variations[row].label.family()).or_default() += 1);
        self.rows.sort_by_key(|&row| {
            let variation = &variations[row];
            (
                !variation.own,
                std::cmp::Reverse(sizes[variation.label.family()]),
                variation.label.name(),
                variation.line.len(),
            )
        });
    }

    pub(super) fn choose_shelf(&mut self, shelf: usize, library: &Library) {
        (self.shelf, self.on_lines) = (shelf.min(Shelf::all().len() - 1), false);
        self.search.clear();
        self.refresh(library);
    }

    pub(super) fn scroll(&mut self, rows: isize, library: &Library) {
        if self.on_lines {
            self.row = self.row.saturating_add_signed(rows).min(self.rows.len().saturating_sub(1));
        } else {
            self.choose_shelf(self.shelf.saturating_add_signed(rows), library);
        }
    }

    pub(super) fn chosen(&self) -> Option<usize> {
        self.rows.get(self.row).copied()
    }

    /// The category whose article fits what is highlighted.
    pub(super) fn category(&self, library: &Library) -> Option<Category> {
        match Shelf::all()[self.shelf] {
            Shelf::Category(category) if self.search.is_empty() => Some(category),
            _ => self.chosen().map(|row| library.variations()[row].category),
        }
    }
}
