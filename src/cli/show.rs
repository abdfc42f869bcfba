//! `tabiya show`

use std::io::{self, IsTerminal};

use clap::{Args, ValueEnum};
use shakmaty::{Color, Position};

use super::console;
use super::context::{Books, Context};
use crate::chess::fen;
use crate::error::{Error, Result};
use crate::formats::{board, pgn};
use crate::names::{Catalog, row};
use crate::play::{By, shares};
use crate::study::{continuation, find, preview, view};
use crate::view::Diagram;
use crate::view::diagram::BoardStyle;

/// Print a line, or one of its positions
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabiya show najdorf --format pgn\n  tabiya show french --ply 2 --format svg > french.svg"
)]
pub(super) struct Show {
    /// The line to show, as for `list`; with --book also any moves, or nothing for its main line
    #[arg(required_unless_present = "book")]
    query: Vec<String>,
    #[command(flatten)]
    books: Books,
    /// Go on from the named line along the opening's main line
    #[arg(long)]
    main_line: bool,
    /// Stop after this many plies [default: the line's end]
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// What to print
    #[arg(long, value_enum, default_value = "diagram")]
    format: ShowFormat,
    /// Draw the diagram or the SVG from Black's side
    #[arg(long)]
    flip: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ShowFormat {
    Diagram,
    Board,
    Fen,
    Pgn,
    Uci,
    Row,
    Svg,
}

impl Show {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let book = context.book(&self.books.book)?;
        let query = self.query.join(" ");
        let found = find(&book, &query)?;
        if let Some(note) = found.note {
            console::note(note);
        }
        let mut cursor = found.cursor;
        let name = cursor.label().cloned().unwrap_or_default();
        let named_plies = cursor.line().len();
        let is_read = self.format == ShowFormat::Diagram && io::stdout().is_terminal();
        let longer = (self.main_line || is_read).then(|| continuation(&book, &cursor, Some(&query)));
        match longer.flatten() {
            Some(longer) if self.main_line => cursor.extend(longer),
            Some(longer) => console::note(format!("{}; --main-line follows it", preview(cursor.line(), &longer))),
            None => {}
        }
        let plies = cursor.line().len();
        if !cursor.go_to(self.ply.unwrap_or(plies)) {
            return Err(Error::Usage(format!("{name} has {plies} plies; give --ply from 0 to {plies}")));
        }
        if self.format != ShowFormat::Diagram {
            console::note(&name);
        }
        let line = cursor.shown();
        let label = if line.len() == named_plies { Some(name) } else { book.library().name_of(line.keys()) };
        match self.format {
            ShowFormat::Diagram => {
                let style = BoardStyle { is_flipped: self.flip, has_colors: false };
                console::print(view(&cursor, &book, style).into_iter().chain([line.movetext()]))
            }
            ShowFormat::Board => console::write(board::write(line.position().board()).as_bytes()),
            ShowFormat::Fen => console::print([fen(line.position())]),
            ShowFormat::Pgn => console::write(pgn::write_line(line, label.as_ref()).as_bytes()),
            ShowFormat::Uci => console::print([line.uci_moves().join(" ")]),
            ShowFormat::Row => console::print([row::write(line, &label.unwrap_or_default())]),
            ShowFormat::Svg => {
                let probe = book.default_probe(line).checked()?;
                let unnamed = if line.len() == 0 { "Starting position".into() } else { line.movetext() };
                let diagram = Diagram {
                    line,
                    caption: &label.map_or(unnamed, |label| label.to_string()),
                    arrows: shares(&probe.candidates, By::Weight).collect(),
                    viewer: Color::from_white(!self.flip),
                };
                console::write(diagram.to_string().as_bytes())
            }
        }
    }
}
