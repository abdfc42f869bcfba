//! What a line is called: an ECO code and a name that is safe to print.

use std::borrow::Cow;
use std::fmt;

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

/// Blanks whatever could end a line, steer a terminal or reorder the text around it.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{a0}' | '\u{2028}'..='\u{202f}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    let is_plain = text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte));
    if !is_plain && text.contains(steers) { text.replace(steers, " ").into() } else { text.into() }
}

/// The start of some input, short and safe enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", printable(&text[..end])),
        None => printable(text).into_owned(),
    }
}

/// A number with its noun, as `1 game` or `2 games`.
pub(crate) fn counted(count: impl TryInto<u64>, one: &str, many: &str) -> String {
    let count = count.try_into().unwrap_or(0);
    format!("{count} {}", if count == 1 { one } else { many })
}
