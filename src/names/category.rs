//! The three classes and 16 categories, and which of them a line belongs to.

use shakmaty::{Move, Square};

use crate::chess::{Eco, Key, Label, Line};

/// The position after 1.e4 e5 2.Nf3 Nc6 3.Bb5.
const RUY_LOPEZ: Key = Key(0x4b13_76a1_7217_ee1d);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Open,
    HalfOpen,
    Closed,
}

impl Class {
    pub(crate) const ALL: [Class; 3] = [Class::Open, Class::HalfOpen, Class::Closed];

    pub(crate) fn of(line: &Line) -> Class {
        match (target(line, 0), target(line, 1)) {
            (Some(Square::E4), Some(Square::E5)) => Class::Open,
            (Some(Square::E4), _) => Class::HalfOpen,
            _ => Class::Closed,
        }
    }

    pub(crate) fn code(self) -> &'static str {
        ["open", "half-open", "closed"][self as usize]
    }

    pub(crate) fn title(self) -> &'static str {
        ["Open games", "Half-open games", "Closed games"][self as usize]
    }

    pub(crate) fn categories(self) -> impl Iterator<Item = Category> {
        Category::all().filter(move |category| category.class() == self)
    }
}

fn target(line: &Line, ply: usize) -> Option<Square> {
    line.moves().get(ply).copied().map(Move::to)
}

struct CategoryDefinition {
    code: &'static str,
    title: &'static str,
    class: Class,
    /// How the names of its families start.
    families: &'static [&'static str],
}

const fn entry(
    code: &'static str,
    title: &'static str,
    class: Class,
    families: &'static [&'static str],
) -> CategoryDefinition {
    CategoryDefinition { code, title, class, families }
}

const CATEGORIES: [CategoryDefinition; 16] = [
    entry("Lop", "Ruy Lopez", Class::Open, &["Ruy Lopez"]),
    entry("Ope", "Other open games", Class::Open, &[]),
    entry("Ale", "Alekhine", Class::HalfOpen, &["Alekhine Def"]),
    entry("Car", "Caro-Kann", Class::HalfOpen, &["Caro-Kann"]),
    entry("Fre", "French", Class::HalfOpen, &["French Def"]),
    entry("Pir", "Pirc and Modern", Class::HalfOpen, &["Pirc Def", "Modern Def"]),
    entry("Sil", "Sicilian", Class::HalfOpen, &["Sicilian Def"]),
    entry("Hop", "Other half-open games", Class::HalfOpen, &[]),
    entry("Ben", "Benoni and Benko", Class::Closed, &["Benoni", "Benko Gambit", "Blumenfeld"]),
    entry("Eng", "English", Class::Closed, &["English Opening"]),
    entry("Gru", "Grunfeld", Class::Closed, &["Grunfeld", "Neo-Grunfeld"]),
    entry("Kin", "King's Indian", Class::Closed, &["King's Indian Def"]),
    entry("Nim", "Nimzo-Indian", Class::Closed, &["Nimzo-Indian"]),
    entry("Qgd", "Queen's Gambit", Class::Closed, &["Queen's Gambit", "Slav Def", "Semi-Slav", "Tarrasch Def"]),
    entry("Qin", "Queen's Indian", Class::Closed, &["Queen's Indian"]),
    entry("Clo", "Other closed games", Class::Closed, &[]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Category(usize);

impl Category {
    pub(crate) fn all() -> impl Iterator<Item = Category> {
        (0..CATEGORIES.len()).map(Category)
    }

    pub(crate) fn from_code(code: &str) -> Option<Category> {
        Category::all().find(|category| category.code().eq_ignore_ascii_case(code))
    }

    /// The category and number of a file such as `Sil` (1) or `SIL2`.
    pub(crate) fn from_file(stem: &str) -> Option<(Category, u32)> {
        let (code, number) = stem.split_at_checked(3)?;
        Some((Category::from_code(code)?, if number.is_empty() { 1 } else { number.parse().ok()? }))
    }

    /// Where a line belongs. The moves fix the class; within it, a reference name decides, then
    /// the moves, then the ECO code.
    pub(crate) fn of(line: &Line, reference: &Label) -> Category {
        let class = Class::of(line);
        let family = deunicode::deunicode(reference.family());
        let by_name = class
            .categories()
            .find(|category| CATEGORIES[category.0].families.iter().any(|start| family.starts_with(start)));
        let code = match (class, target(line, 1)) {
            (Class::Open, _) if line.keys().contains(&RUY_LOPEZ) => "Lop",
            (Class::Open, _) => "Ope",
            (Class::HalfOpen, Some(Square::F6)) if line.moves()[1].from() == Some(Square::G8) => "Ale",
            (Class::HalfOpen, Some(Square::C6)) if line.moves()[1].from() == Some(Square::C7) => "Car",
            (Class::HalfOpen, Some(Square::E6)) => "Fre",
            (Class::HalfOpen, Some(Square::D6 | Square::G6)) => "Pir",
            (Class::HalfOpen, Some(Square::C5)) => "Sil",
            (Class::HalfOpen, _) => "Hop",
            (Class::Closed, _) => reference.eco.map_or("Clo", closed_by_code),
        };
        by_name.or(Category::from_code(code)).unwrap_or(Category(CATEGORIES.len() - 1))
    }

    pub(crate) fn code(self) -> &'static str {
        CATEGORIES[self.0].code
    }

    /// Whether it holds the openings that belong to no other category of its class.
    pub(crate) fn is_miscellaneous(self) -> bool {
        CATEGORIES[self.0].families.is_empty()
    }

    pub(crate) fn title(self) -> &'static str {
        CATEGORIES[self.0].title
    }

    pub(crate) fn class(self) -> Class {
        CATEGORIES[self.0].class
    }
}

fn closed_by_code(eco: Eco) -> &'static str {
    match (eco.volume, eco.number) {
        ('A', 10..=39) => "Eng",
        ('A', 43 | 44 | 56..=79) => "Ben",
        ('D', 6..=69) => "Qgd",
        ('D', 70..) => "Gru",
        ('E', 12..=19) => "Qin",
        ('E', 20..=59) => "Nim",
        ('E', 60..) => "Kin",
        _ => "Clo",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_class_outranks_the_name() {
        for (moves, name, code) in [
            ("e4 e5 Nf3 Nc6 Bb5 h5", "-", "Lop"),
            ("e4", "B00 King's Pawn Game", "Hop"),
            ("e4 Nc6", "-", "Hop"),
            ("e4 f6", "-", "Hop"),
            ("d4 e6 e4 d5", "C00 French Defense", "Clo"),
            ("e4 g6 d4 c5", "B27 Sicilian Defense: Pterodactyl", "Sil"),
            ("Nf3 d5 g3", "A07 King's Indian Attack", "Clo"),
            ("d4 Nf6 c4 g6 Nc3 d5", "D80 Mine", "Gru"),
        ] {
            assert_eq!(Category::of(&Line::read(moves).unwrap(), &Label::read(name)).code(), code, "{moves}");
        }
    }
}
