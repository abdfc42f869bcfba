//! What an author wrote beside a move.

/// A judgement of a move. The number is that of its PGN glyph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Good = 1,
    Mistake = 2,
    Brilliant = 3,
    Blunder = 4,
    Interesting = 5,
    Dubious = 6,
}

impl Mark {
    pub(crate) const ALL: [Mark; 6] =
        [Mark::Good, Mark::Mistake, Mark::Brilliant, Mark::Blunder, Mark::Interesting, Mark::Dubious];

    pub(crate) fn from_glyph(number: u32) -> Option<Mark> {
        Mark::ALL.into_iter().find(|&mark| mark as u32 == number)
    }

    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Mark::Good => "!",
            Mark::Mistake => "?",
            Mark::Brilliant => "!!",
            Mark::Blunder => "??",
            Mark::Interesting => "!?",
            Mark::Dubious => "?!",
        }
    }

    /// Whether a book knows such a move only in order to avoid it.
    pub(crate) fn is_bad(self) -> bool {
        matches!(self, Mark::Mistake | Mark::Blunder)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Annotation {
    pub(crate) mark: Option<Mark>,
    pub(crate) comment: Option<String>,
}

impl Annotation {
    pub(crate) fn is_bad(&self) -> bool {
        self.mark.is_some_and(Mark::is_bad)
    }
}
