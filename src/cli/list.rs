//! `tabiya list`

use clap::Args;
use serde_json::{Value, json};

use super::console;
use super::context::Context;
use crate::error::Result;
use crate::names::{Catalog, Variation, select};
use crate::study::listing;

/// List the lines that a query selects, or the menu of categories
#[derive(Args)]
#[command(after_help = "Examples:\n  tabiya list najdorf\n  tabiya list B20-B99 --json")]
pub(super) struct List {
    /// Words of a name, an ECO code or range, a category, a class or moves; `;` joins alternatives
    query: Vec<String>,
    /// Print a JSON array; without a query, of every line
    #[arg(long)]
    json: bool,
}

impl List {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let library = context.library()?;
        let query = self.query.join(" ");
        if !self.json {
            return console::print(listing(&library, &query)?);
        }
        let lines: Value = if query.trim().is_empty() {
            library.variations().iter().map(object).collect()
        } else {
            select(&library, &query)?.matches(&library).map(object).collect()
        };
        console::print_json(&lines)
    }
}

fn object(variation: &Variation) -> Value {
    json!({
        "eco": variation.label.eco.map(|eco| eco.to_string()),
        "name": variation.label.name(),
        "category": variation.category.code(),
        "class": variation.class().code(),
        "moves": variation.line.uci_moves(),
    })
}
