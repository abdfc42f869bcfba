//! What an author wrote about a move.

use std::ops::Range;

use super::markup::without_markup;
use crate::text::printable;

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

    /// The mark that a written move carries, or that a word is.
    pub(crate) fn written_in(word: &[u8]) -> Option<Mark> {
        let mut signs = String::new();
        for letter in String::from_utf8_lossy(word).chars() {
            signs += match letter {
                '!' | '！' => "!",
                '?' | '？' => "?",
                '‼' => "!!",
                '⁇' => "??",
                '⁉' => "!?",
                '⁈' => "?!",
                _ => "",
            };
        }
        // A third sign only adds emphasis.
        signs.truncate(2);
        Mark::ALL.into_iter().find(|mark| mark.symbol() == signs)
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

    /// Of two marks the later counts, but nothing takes back a warning.
    pub(crate) fn after(self, earlier: Option<Mark>) -> Mark {
        earlier.filter(|earlier| earlier.is_bad() && !self.is_bad()).unwrap_or(self)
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

    pub(crate) fn add_mark(&mut self, mark: Mark) {
        self.mark = Some(mark.after(self.mark));
    }

    /// The comment without markup and commands for programs; `None` if that leaves no word.
    pub(crate) fn prose(&self) -> Option<String> {
        let comment = without_markup(self.comment.as_deref()?);
        let mut prose = Annotation::default();
        let mut from = 0;
        for command in commands_in(comment.as_bytes()) {
            prose.add_comment(&comment[from..command.start]);
            from = command.end;
        }
        prose.add_comment(&comment[from..]);
        prose.comment
    }

    /// Adds to the comment, which stays one line with single blanks.
    pub(crate) fn add_comment(&mut self, text: &str) {
        for word in printable(text).split_whitespace() {
            match &mut self.comment {
                Some(comment) => comment.extend([" ", word]),
                None => self.comment = Some(word.to_owned()),
            }
        }
    }
}

/// Where a comment has commands such as `[%eval 0.3]`, or ChessBase's `[#]` for a diagram.
pub(crate) fn commands_in(comment: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + comment[from..].windows(3).position(|bytes| matches!(bytes, [b'[', b'%', _] | b"[#]"))?;
        from = start + memchr::memchr(b']', &comment[start..])? + 1;
        Some(start..from)
    })
}
