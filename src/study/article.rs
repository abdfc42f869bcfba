//! The article on each category: a Markdown heading, paragraphs and a list, with the names of
//! lines in bold.

use crate::bundled::ARTICLES;
use crate::names::Category;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Paragraph {
    Heading(String),
    Text(String),
    Item(String),
}

/// The article as plain paragraphs, to be wrapped by whoever shows it.
pub(crate) fn article(category: Category) -> Vec<Paragraph> {
    let file = ARTICLES.iter().find(|file| file.name.strip_suffix(".md") == Some(category.code()));
    let source = file.map_or("", |file| file.text).replace("**", "");
    let mut paragraphs = Vec::new();
    let mut is_open = false;
    for (_, line) in text::lines(&source) {
        match (line.split_once(' '), paragraphs.last_mut()) {
            _ if line.is_empty() => {}
            (Some(("#" | "##", heading)), _) => paragraphs.push(Paragraph::Heading(heading.into())),
            (Some(("-", item)), _) => paragraphs.push(Paragraph::Item(item.into())),
            (_, Some(Paragraph::Text(text) | Paragraph::Item(text))) if is_open => {
                *text += &format!(" {}", line.trim())
            }
            _ => paragraphs.push(Paragraph::Text(line.into())),
        }
        is_open = !line.is_empty();
    }
    paragraphs
}

impl Paragraph {
    /// Lines of at most `width` characters, each with whether it is a heading.
    pub(crate) fn lay_out(paragraphs: &[Paragraph], width: usize) -> Vec<(String, bool)> {
        let mut lines = Vec::new();
        for (index, paragraph) in paragraphs.iter().enumerate() {
            if index > 0 && !matches!(paragraphs[index - 1..=index], [Paragraph::Item(_), Paragraph::Item(_)]) {
                lines.push((String::new(), false));
            }
            lines.extend(
                paragraph.wrapped(width).into_iter().map(|line| (line, matches!(paragraph, Paragraph::Heading(_)))),
            );
        }
        lines
    }

    fn wrapped(&self, width: usize) -> Vec<String> {
        let (text, first, indent) = match self {
            Paragraph::Heading(text) | Paragraph::Text(text) => (text, "", ""),
            Paragraph::Item(text) => (text, "- ", "  "),
        };
        let options = textwrap::Options::new(width).initial_indent(first).subsequent_indent(indent);
        // Castling and names such as Caro-Kann stay whole.
        let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::wrap(text, options).into_iter().map(String::from).collect()
    }
}
