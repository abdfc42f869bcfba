//! `tabiya about`

use clap::Args;

use super::console;
use super::context::{Context, select};
use crate::error::Result;
use crate::names::Category;
use crate::study::{Paragraph, article};

const WIDTH: usize = 78;

/// Print a category's article: its ideas, structures, plans and main branches
#[derive(Args)]
#[command(after_help = "Examples:\n  tabiya about Sil\n  tabiya about caro-kann")]
pub(super) struct About {
    /// A category, or any query that leads to one [default: list the articles]
    category: Vec<String>,
}

impl About {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let query = self.category.join(" ");
        if query.trim().is_empty() {
            return console::print(
                Category::all().map(|category| format!("{}  {}", category.code(), category.title())),
            );
        }
        let category = match Category::all()
            .find(|category| [category.code(), category.title()].iter().any(|name| name.eq_ignore_ascii_case(&query)))
        {
            Some(category) => category,
            None => context.library().and_then(|library| Ok(select(&library, &query)?.best(&library).category))?,
        };
        console::print(Paragraph::lay_out(&article(category), WIDTH).into_iter().map(|(line, _)| line))
    }
}
