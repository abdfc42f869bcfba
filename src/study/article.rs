//! The articles: one on each category, and one on each of the main openings that share a category. An article is a
//! Markdown heading, paragraphs and a list, with the names of lines in bold.

use std::collections::HashMap;
use std::sync::LazyLock;

use textwrap::{Options, WordSplitter};

use crate::bundled::{self, ARTICLES};
use crate::chess::Label;
use crate::names::{Category, select};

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

#[derive(Debug, Default)]
pub(crate) struct ArticleLine {
    pub(crate) text: String,
    pub(crate) is_heading: bool,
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

    /// What follows the title, in lines of at most `width` characters.
    pub(crate) fn body(self, width: usize) -> Vec<ArticleLine> {
        // Castling and names such as Caro-Kann stay whole.
        let prose = Options::new(width).word_splitter(WordSplitter::NoHyphenation);
        let item = prose.clone().initial_indent("- ").subsequent_indent("  ");
        let mut lines = Vec::new();
        for paragraph in self.0.replace("**", "").split("\n\n").skip(1) {
            if !lines.is_empty() {
                lines.push(ArticleLine::default());
            }
            let heading = paragraph.strip_prefix("## ");
            let texts = match paragraph.strip_prefix("- ") {
                Some(list) => list.split("\n- ").flat_map(|text| rewrap(text, &item)).collect(),
                None => rewrap(heading.unwrap_or(paragraph), &prose),
            };
            lines.extend(texts.into_iter().map(|text| ArticleLine { text, is_heading: heading.is_some() }));
        }
        lines
    }
}

fn rewrap(text: &str, options: &Options) -> Vec<String> {
    let joined = Vec::from_iter(text.split_whitespace()).join(" ");
    textwrap::wrap(&joined, options).into_iter().map(String::from).collect()
}
