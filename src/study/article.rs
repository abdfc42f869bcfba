//! The articles: one on each category, and one on each of the main openings that share a category. An article is a
//! Markdown heading, paragraphs and a list, with the names of lines in bold.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::bundled::{self, ARTICLES};
use crate::chess::Label;
use crate::names::{Category, select};
use crate::text;

/// The opening's article for each bundled name that has one. Such a file is named by a query for its opening.
static BY_NAME: LazyLock<HashMap<String, Article>> = LazyLock::new(|| {
    let library = bundled::library();
    let mut articles = HashMap::new();
    for (query, article) in Article::openings() {
        let Ok(selection) = select(&library, query) else { continue };
        let names = selection.variations(&library).filter_map(|row| row.label.name());
        articles.extend(names.map(|name| (name.to_owned(), article)));
    }
    articles
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Article(&'static str);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Paragraph {
    Heading(String),
    Text(String),
    Item(String),
}

impl Article {
    pub(crate) fn on_category(category: Category) -> Article {
        let file = ARTICLES.iter().find(|file| file.name.strip_suffix(".md") == Some(category.code()));
        Article(file.map_or("", |file| file.text))
    }

    pub(crate) fn on_opening(label: &Label) -> Option<Article> {
        BY_NAME.get(label.name()?).copied()
    }

    /// The opening's own, or else its category's.
    pub(crate) fn nearest(label: Option<&Label>, category: Category) -> Article {
        label.and_then(Article::on_opening).unwrap_or_else(|| Article::on_category(category))
    }

    /// The queries that name the openings with an article of their own, each with that article.
    pub(crate) fn openings() -> impl Iterator<Item = (&'static str, Article)> {
        let files = ARTICLES.iter().filter(|file| file.name.starts_with(char::is_lowercase));
        files.map(|file| (file.name.trim_end_matches(".md"), Article(file.text)))
    }

    pub(crate) fn title(self) -> &'static str {
        self.0.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    /// To be wrapped by whoever shows them.
    pub(crate) fn paragraphs(self) -> Vec<Paragraph> {
        paragraphs(&self.0.replace("**", ""))
    }
}

fn paragraphs(source: &str) -> Vec<Paragraph> {
    let mut paragraphs = Vec::new();
    let mut is_open = false;
    for (_, line) in text::lines(source) {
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
