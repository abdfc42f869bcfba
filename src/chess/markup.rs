//! What forums and web pages put around moves and inside comments: HTML, BBCode and Markdown's fences.

/// Elements that part the words around them. Other words in brackets are an author's own.
const BLOCKS: [&str; 16] = [
    "pgn",
    "code",
    "pre",
    "quote",
    "blockquote",
    "spoiler",
    "div",
    "p",
    "br",
    "hr",
    "ul",
    "ol",
    "li",
    "h1",
    "h2",
    "h3",
];
const INLINE: [&str; 14] =
    ["a", "b", "i", "u", "em", "strong", "span", "font", "sub", "sup", "img", "url", "color", "size"];
const LONGEST_TAG: usize = 1024;
/// HTML's, and those of Chessable's courses. `&amp;` is last, so that nothing is unescaped twice.
const ESCAPES: [(&str, &str); 12] = [
    ("@@StartBracket@@", "("),
    ("@@EndBracket@@", ")"),
    ("@@StartFEN@@", "("),
    ("@@EndFEN@@", ")"),
    ("&nbsp;", " "),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&quot;", "\""),
    ("&apos;", "'"),
    ("&#39;", "'"),
    ("&#x27;", "'"),
    ("&amp;", "&"),
];

/// A tag such as `<br/>`, `[/pgn]` or `[url=...]`, or a fence.
pub(crate) struct Markup {
    pub(crate) length: usize,
    parts_words: bool,
}

impl Markup {
    /// The markup that a text starts with.
    #[cold]
    pub(crate) fn read(text: &[u8]) -> Option<Markup> {
        let closer = match text {
            [b'`', b'p', b'g', b'n', ..] => return Some(Markup { length: "`pgn".len(), parts_words: true }),
            [b'`', ..] => return Some(Markup { length: 1, parts_words: false }),
            [b'<', ..] => b'>',
            [b'[', ..] => b']',
            _ => return None,
        };
        let end = text.iter().take(LONGEST_TAG).position(|&byte| byte == closer)?;
        let inside = String::from_utf8_lossy(&text[1..end]).to_ascii_lowercase();
        let inside = inside.trim_matches('/').trim_end();
        // In `a<b or c>d`, the words after the name are no attributes.
        let name = if inside.contains('=') { inside.split([' ', '=']).next()? } else { inside };
        let parts_words = BLOCKS.contains(&name);
        (parts_words || INLINE.contains(&name)).then_some(Markup { length: end + 1, parts_words })
    }
}

/// The words that a browser would show.
pub(super) fn without_markup(text: &str) -> String {
    let mut words = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(['<', '[']) {
        words += &rest[..start];
        rest = &rest[start..];
        match Markup::read(rest.as_bytes()) {
            Some(markup) => {
                words.extend(markup.parts_words.then_some(' '));
                rest = &rest[markup.length..];
            }
            None => {
                words += &rest[..1];
                rest = &rest[1..];
            }
        }
    }
    ESCAPES.iter().fold(words + rest, |words, (escape, meaning)| words.replace(escape, meaning))
}
