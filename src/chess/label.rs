//! What a line is called: an ECO code and a name that is safe to print.

use std::fmt;

use crate::text::printable;

/// A code from `A00` to `E99`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Eco {
    pub(crate) volume: char,
    pub(crate) number: u8,
}

impl Eco {
    pub(crate) fn read(text: &str) -> Option<Eco> {
        match *text.as_bytes() {
            [volume @ b'A'..=b'E', tens @ b'0'..=b'9', units @ b'0'..=b'9'] => {
                Some(Eco { volume: volume.into(), number: (tens - b'0') * 10 + (units - b'0') })
            }
            _ => None,
        }
    }
}

impl fmt::Display for Eco {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:02}", self.volume, self.number)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Label {
    pub(crate) eco: Option<Eco>,
    name: Option<String>,
}

impl Label {
    /// Splits a leading ECO code from the name; `-` is no name.
    pub(crate) fn read(text: &str) -> Label {
        let text = printable(text);
        let text = text.trim();
        let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
        let eco = Eco::read(first);
        let name = if eco.is_some() { rest.trim_start() } else { text };
        Label { eco, name: (!matches!(name, "" | "-")).then(|| name.to_owned()) }
    }

    /// As [`Label::read`], with a code from elsewhere for a name that brings none.
    pub(crate) fn with_code(eco: Option<Eco>, text: &str) -> Label {
        let label = Label::read(text);
        Label { eco: label.eco.or(eco), ..label }
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The name up to its first colon or comma, such as `Sicilian Defense`.
    pub(crate) fn family(&self) -> &str {
        self.name().and_then(|name| name.split([':', ',']).next()).unwrap_or("")
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(eco) = self.eco {
            write!(f, "{eco} ")?;
        }
        f.write_str(self.name().unwrap_or("-"))
    }
}
