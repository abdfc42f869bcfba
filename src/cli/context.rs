//! What commands share: the library, the books, and the arguments that several of them take.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use shakmaty::Color;

use super::console::{self, Progress};
use crate::book::{Book, Library};
use crate::error::Result;
use crate::formats::{self, check_stdout, files_read};
use crate::make::Resources;
use crate::names::{self, Selection, Target};
use crate::play::Steering;
use crate::study::library;
use crate::threads::cores;

pub(super) struct Context {
    /// From `--library`.
    pub(super) folder: Option<PathBuf>,
}

impl Context {
    /// Loads the library, and warns of its faults.
    pub(super) fn library(&self) -> Result<Library> {
        check_stdout(&self.inputs(&[]))?;
        library::load(self.folder.as_deref(), &mut Progress::default())
    }

    pub(super) fn book(&self, paths: &[PathBuf]) -> Result<Book> {
        check_stdout(paths)?;
        formats::open_books(self.library()?, paths, &mut Progress::default())
    }

    /// Every file that a command with these books reads, for the guard on its output.
    pub(super) fn inputs(&self, books: &[PathBuf]) -> Vec<PathBuf> {
        let folder = library::folder_or_home(self.folder.as_deref()).ok();
        let mut inputs: Vec<PathBuf> = books.iter().cloned().chain(folder).collect();
        for folder in inputs.clone().iter().filter(|path| path.is_dir()) {
            inputs.extend(files_read(folder));
        }
        inputs
    }
}

/// Selects lines, and says which meaning of a name was taken.
pub(super) fn select(library: &Library, query: &str) -> Result<Selection> {
    let selection = names::select(library, query)?;
    if let Some(note) = selection.note() {
        console::note(note);
    }
    Ok(selection)
}

/// As [`select`], for steering.
pub(super) fn target(library: &Library, query: &str) -> Result<Target> {
    let target = Target::of(library, query)?;
    if let Some(note) = target.note() {
        console::note(note);
    }
    Ok(target)
}

pub(super) fn steering(book: &Book, opening: Option<&str>) -> Result<Option<Steering>> {
    opening.map(|query| Ok(Steering::new(book, target(book.library(), query)?))).transpose()
}

#[derive(Args)]
pub(super) struct Books {
    /// A .tbk, Polyglot, ABK or CTG book, a repertoire PGN, a library folder, `library` or `club:ELO`; the first with a move wins
    #[arg(long, value_name = "FILE")]
    pub(super) book: Vec<PathBuf>,
}

pub(super) fn side() -> impl TypedValueParser<Value = Color> {
    PossibleValuesParser::new(["white", "black"]).map(|name| Color::from_white(name.eq_ignore_ascii_case("white")))
}

#[derive(Args)]
pub(super) struct Threads {
    /// Threads, or engines, to run at once [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub(super) fn count(&self) -> usize {
        self.threads.map_or_else(cores, usize::from)
    }
}

#[derive(Args)]
pub(super) struct Machine {
    #[command(flatten)]
    threads: Threads,
    /// Memory for counting games, such as 256M or 4G; the rest goes through temporary files
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = size)]
    memory: u64,
    /// The folder for those files [default: the output's]
    #[arg(long, value_name = "DIR")]
    temp_dir: Option<PathBuf>,
}

impl Machine {
    pub(super) fn resources<'a>(&'a self, output_folder: &'a Path) -> Resources<'a> {
        Resources {
            threads: self.threads.count(),
            memory: self.memory,
            scratch: self.temp_dir.as_deref().unwrap_or(output_folder),
        }
    }
}

fn size(text: &str) -> Result<u64, &'static str> {
    let text = text.to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power =
        ["", "K", "M", "G", "T"].iter().position(|&known| known == unit.trim_end_matches('B').trim_end_matches('I'));
    let bytes = power
        .zip(number.trim().parse::<f64>().ok())
        .map(|(power, number)| (number * 1024f64.powi(power as i32)) as u64);
    bytes.filter(|&bytes| bytes >= 64 << 10).ok_or("write a size of at least 64K, such as 256M or 4G")
}
