//! The Openings menu: classes and categories, their lines, and the search.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::book::Library;
use crate::names::{Catalog, Category, Class, Variation, search};
use crate::study::Article;
use crate::tui::field::Field;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::tui) enum Section {
    Class(Class),
    Category(Category),
    Own,
}

impl Section {
    pub(in crate::tui) fn all() -> Vec<Section> {
        Class::ALL
            .into_iter()
            .flat_map(|class| [Section::Class(class)].into_iter().chain(class.categories().map(Section::Category)))
            .chain([Section::Own])
            .collect()
    }

    pub(in crate::tui) fn holds(self, library: &Library, variation: &Variation) -> bool {
        match self {
            Section::Class(class) => variation.category.class() == class,
            Section::Category(category) => variation.category == category,
            Section::Own => library.is_users(variation),
        }
    }
}

#[derive(Debug, Default)]
pub(in crate::tui) struct Menu {
    /// An index into [`Section::all`].
    pub(in crate::tui) section: usize,
    pub(in crate::tui) search: Field,
    /// The rows in the section, or those that the search finds.
    pub(in crate::tui) rows: Vec<usize>,
    pub(in crate::tui) row: usize,
    pub(in crate::tui) on_lines: bool,
}

impl Menu {
    pub(in crate::tui) fn refresh(&mut self, library: &Library) {
        self.row = 0;
        if !self.search.text().trim().is_empty() {
            self.rows = search(library, &self.search.text());
            self.on_lines = true;
            return;
        }
        let section = Section::all()[self.section];
        let variations = library.variations();
        self.rows = (0..variations.len()).filter(|&row| section.holds(library, &variations[row])).collect();
        // The user's lines first, then families by size, so that the Sicilian's list starts with the Sicilian.
        let mut sizes = HashMap::<&str, usize>::new();
        for &row in &self.rows {
            *sizes.entry(variations[row].label.family()).or_default() += 1;
        }
        self.rows.sort_by_cached_key(|&row| {
            let Variation { own, label, line, .. } = &variations[row];
            (!own, Reverse(sizes[label.family()]), natural_order(label.name().unwrap_or("")), line.len())
        });
    }

    pub(in crate::tui) fn choose_section(&mut self, section: usize, library: &Library) {
        self.section = section.min(Section::all().len() - 1);
        self.on_lines = false;
        self.search = Field::default();
        self.refresh(library);
    }

    pub(in crate::tui) fn scroll(&mut self, rows: isize, library: &Library) {
        if self.on_lines {
            self.row = self.row.saturating_add_signed(rows).min(self.rows.len().saturating_sub(1));
        } else {
            self.choose_section(self.section.saturating_add_signed(rows), library);
        }
    }

    pub(in crate::tui) fn chosen(&self) -> Option<usize> {
        self.rows.get(self.row).copied()
    }

    /// The article that fits what is highlighted.
    pub(in crate::tui) fn article(&self, library: &Library) -> Option<Article> {
        match Section::all()[self.section] {
            Section::Category(category) if self.search.is_empty() && !self.on_lines => {
                Some(Article::on_category(category))
            }
            _ => self
                .chosen()
                .map(|row| &library.variations()[row])
                .map(|row| Article::nearest(Some(&row.label), row.category)),
        }
    }
}

/// Runs of digits are compared by length first, so that `4. Nf3` comes before `10. f3`.
fn natural_order(name: &str) -> Vec<(usize, &[u8])> {
    let runs = name.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run)).collect()
}
