//! Our UCI options, each declared once.

use std::path::{Path, PathBuf};
use std::time::Duration;

use shakmaty::{ByColor, CastlingMode, Color};

use super::adapter::{self, OptionType};
use super::loading::BookOptions;
use super::menu::OPENING_MENU;
use crate::book::OpenBook;
use crate::bundled::RATINGS;
use crate::engine::EngineOption;
use crate::error::{Error, Result};
use crate::play::{Policy, Ranking};
use crate::text::excerpt;

/// What the command line gave. An empty option falls back to it, since GUIs send every default.
#[derive(Clone, Debug, Default)]
pub(crate) struct Launch {
    pub(crate) library: Option<PathBuf>,
    pub(crate) books: Vec<PathBuf>,
    pub(crate) engine: Option<PathBuf>,
    pub(crate) engine_options: Vec<EngineOption>,
}

#[derive(Debug, Default)]
pub(super) struct Options {
    launch: Launch,
    pub(super) own_book: bool,
    library: String,
    book_files: String,
    pub(super) book_depth: u64,
    pub(super) ranking: Ranking,
    pub(super) policy: Policy,
    pub(super) tolerance: u32,
    opening: String,
    /// 0 is `Any`.
    menu_choice: usize,
    pub(super) multi_pv: u16,
    pub(super) shows_wdl: bool,
    opening_white: String,
    opening_black: String,
    limits_strength: bool,
    elo: u32,
    pub(super) experience: Vec<PathBuf>,
    opponent_books: Vec<PathBuf>,
    /// As `UCI_Opponent` has it: a title, a rating, `computer` or `human`, and a name.
    opponent: String,
    is_chess960: bool,
    pub(super) seed: u64,
    engine: String,
    pub(super) engine_options: Vec<EngineOption>,
    pub(super) analyse_mode: bool,
    pub(super) overhead: Duration,
    pub(super) log_file: Option<PathBuf>,
    /// `debug on`.
    pub(super) explains: bool,
}

impl OptionType {
    fn expected(self) -> String {
        match self {
            OptionType::Check(_) => "false or true".into(),
            OptionType::Combo(choices) => choices.join(" or "),
            OptionType::Spin { min, max, .. } => format!("a whole number from {min} to {max}"),
            OptionType::Text => "text".into(),
        }
    }

    /// The number that a [`Setter`] gets.
    fn read(self, value: &str) -> Option<u64> {
        let choices = match self {
            OptionType::Check(_) => &["false", "true"],
            OptionType::Combo(choices) => choices,
            OptionType::Spin { min, max, .. } => {
                return value.parse().ok().map(|number: i64| number.clamp(min, max).unsigned_abs());
            }
            OptionType::Text => return Some(0),
        };
        choices.iter().position(|choice| choice.eq_ignore_ascii_case(value)).map(|at| at as u64)
    }
}

/// A value that fits its option: a number for a check, a spin or a combo, and text for a string.
type Setter = fn(&mut Options, u64, &str);

const fn spin(default: i64, max: i64) -> OptionType {
    OptionType::Spin { default, min: 0, max }
}

pub(super) const CHESS960: &str = "UCI_Chess960";

pub(super) const LIMIT_STRENGTH: &str = "UCI_LimitStrength";
pub(super) const ELO: &str = "UCI_Elo";

/// GUIs list them in this order, so what a player needs comes first.
const TABLE: [(&str, OptionType, Setter); 27] = [
    ("Opening", OptionType::Text, |options, _, text| options.opening = text.into()),
    ("OpeningMenu", OptionType::Combo(OPENING_MENU), |options, choice, _| options.menu_choice = choice as usize),
    ("Engine", OptionType::Text, |options, _, text| options.engine = text.into()),
    (LIMIT_STRENGTH, OptionType::Check(false), |options, on, _| options.limits_strength = on == 1),
    (ELO, OptionType::Spin { default: 1500, min: 500, max: 3200 }, |options, elo, _| options.elo = elo as u32),
    ("OpeningWhite", OptionType::Text, |options, _, text| options.opening_white = text.into()),
    ("OpeningBlack", OptionType::Text, |options, _, text| options.opening_black = text.into()),
    ("MultiPV", OptionType::Spin { default: 1, min: 1, max: 500 }, |options, lines, _| options.multi_pv = lines as u16),
    ("OwnBook", OptionType::Check(true), |options, on, _| options.own_book = on == 1),
    ("Library", OptionType::Text, |options, _, text| options.library = text.into()),
    ("BookFile", OptionType::Text, |options, _, text| options.book_files = text.into()),
    ("BookDepth", spin(255, 1024), |options, plies, _| options.book_depth = plies),
    ("BookPolicy", OptionType::Combo(&Policy::NAMES), |options, choice, _| {
        options.policy = Policy::ALL[choice as usize]
    }),
    ("BookTolerance", spin(0, 1000), |options, centipawns, _| options.tolerance = centipawns as u32),
    ("OpponentBook", OptionType::Text, |options, _, text| options.opponent_books = paths(text)),
    ("BookMinShare", spin(0, 100), |options, share, _| options.ranking.min_share = share),
    ("BookMaxLoss", spin(Ranking::DEFAULT_MAX_LOSS as i64, 100_000), |options, loss, _| {
        options.ranking.max_loss = loss as i32
    }),
    ("Experience", OptionType::Text, |options, _, text| options.experience = paths(text)),
    ("Seed", spin(0, i32::MAX as i64), |options, seed, _| options.seed = seed),
    ("EngineOptions", OptionType::Text, |options, _, text| options.engine_options = engine_options(text)),
    // It only tells the GUI that `go ponder` is welcome.
    ("Ponder", OptionType::Check(false), |_, _, _| {}),
    ("UCI_AnalyseMode", OptionType::Check(false), |options, on, _| options.analyse_mode = on == 1),
    ("UCI_ShowWDL", OptionType::Check(false), |options, on, _| options.shows_wdl = on == 1),
    (CHESS960, OptionType::Check(false), |options, on, _| options.is_chess960 = on == 1),
    ("UCI_Opponent", OptionType::Text, |options, _, text| options.opponent = text.into()),
    ("MoveOverhead", spin(30, 5000), |options, millis, _| options.overhead = Duration::from_millis(millis)),
    ("LogFile", OptionType::Text, |options, _, text| options.log_file = path(text).map(Path::to_owned)),
];

/// Ours, but the delegate needs them too.
pub(super) fn is_shared(name: &str) -> bool {
    ["MultiPV", "Ponder", "UCI_AnalyseMode", "UCI_ShowWDL", CHESS960, "UCI_Opponent", "MoveOverhead"]
        .iter()
        .any(|shared| shared.eq_ignore_ascii_case(name))
}

pub(super) fn declarations() -> impl Iterator<Item = String> {
    TABLE.iter().map(|(name, kind, _)| adapter::declaration(name, *kind))
}

pub(super) fn is_ours(name: &str) -> bool {
    TABLE.iter().any(|(ours, ..)| ours.eq_ignore_ascii_case(name))
}

/// A path as GUIs and file managers hand it over, perhaps in quotes.
fn path(text: &str) -> Option<&Path> {
    Some(text.trim().trim_matches('"')).filter(|text| !text.is_empty()).map(Path::new)
}

fn paths(text: &str) -> Vec<PathBuf> {
    text.split(';').filter_map(path).map(Path::to_owned).collect()
}

/// `Hash=256;Clear Hash` as names and values. A piece that is a path continues a list of paths.
fn engine_options(text: &str) -> Vec<EngineOption> {
    let mut options: Vec<EngineOption> = Vec::new();
    for piece in text.split(';').map(str::trim).filter(|piece| !piece.is_empty()) {
        match options.last_mut().and_then(|last| last.value.as_mut()) {
            Some(paths) if !piece.contains('=') && piece.contains(['/', '\\']) => *paths += &format!(";{piece}"),
            _ => options.push(EngineOption::read(piece)),
        }
    }
    options
}

impl Options {
    pub(super) fn new(launch: Launch) -> Options {
        let mut options = Options { launch, ..Options::default() };
        for (_, kind, set) in TABLE {
            let default = match kind {
                OptionType::Check(on) => on.into(),
                OptionType::Spin { default, .. } => default.unsigned_abs(),
                OptionType::Combo(_) | OptionType::Text => 0,
            };
            set(&mut options, default, "");
        }
        options
    }

    /// Returns the value as it was taken: of a number, the nearest in range. One of another kind changes nothing.
    pub(super) fn set(&mut self, name: &str, value: &str) -> Result<String> {
        let Some(&(name, kind, set)) = TABLE.iter().find(|(ours, ..)| ours.eq_ignore_ascii_case(name)) else {
            return Ok(value.into());
        };
        let Some(number) = kind.read(value) else {
            return Err(Error::Usage(format!(
                "{name} stays as it was: `{}` is not {}",
                excerpt(value),
                kind.expected()
            )));
        };
        // Scid and xboard show the word in the field, and users type after it.
        set(self, number, value.trim_start_matches("<empty>").trim_start());
        Ok(match kind {
            OptionType::Check(_) => value.to_ascii_lowercase(),
            OptionType::Spin { .. } => number.to_string(),
            OptionType::Combo(_) | OptionType::Text => value.into(),
        })
    }

    pub(super) fn wanted(&self) -> BookOptions {
        let queries = ByColor::new_with(|side| self.opening(side).to_owned());
        BookOptions { library: self.library(), books: self.books(), queries }
    }

    fn library(&self) -> Option<PathBuf> {
        path(&self.library).or(self.launch.library.as_deref()).map(Path::to_owned)
    }

    fn books(&self) -> Vec<PathBuf> {
        let books = paths(&self.book_files);
        let mut books = if books.is_empty() { self.launch.books.clone() } else { books };
        if books.is_empty() {
            books.push(OpenBook::LIBRARY.into());
        }
        if let Some(elo) = self.elo().filter(|_| self.library().is_none()) {
            for book in books.iter_mut().filter(|book| OpenBook::is_library(book)) {
                *book = format!("{}{elo}", OpenBook::CLUB).into();
            }
        }
        books
    }

    /// The books that the opponent is taken to play as. None where that is unknown, or does not matter.
    pub(super) fn opponent(&self) -> Vec<PathBuf> {
        if self.policy != Policy::Practical {
            return Vec::new();
        }
        if !self.opponent_books.is_empty() || self.opponent.trim().is_empty() {
            return self.opponent_books.clone();
        }
        let mut words = self.opponent.split_whitespace().skip(1);
        let rating = words.next().and_then(|rating| rating.parse::<u32>().ok()).filter(|&rating| rating > 0);
        match rating.filter(|_| words.next().is_some_and(|kind| kind.eq_ignore_ascii_case("human"))) {
            Some(rating) => {
                vec![format!("{}{}", OpenBook::CLUB, rating.clamp(*RATINGS.start(), *RATINGS.end())).into()]
            }
            None => vec![OpenBook::LIBRARY.into()],
        }
    }

    /// The rating to play at, if the strength is limited.
    pub(super) fn elo(&self) -> Option<u32> {
        self.limits_strength.then_some(self.elo)
    }

    pub(super) fn castling(&self) -> CastlingMode {
        CastlingMode::from_chess960(self.is_chess960)
    }

    pub(super) fn engine(&self) -> Option<&Path> {
        path(&self.engine).or(self.launch.engine.as_deref())
    }

    /// Empty when nothing is selected.
    pub(super) fn opening(&self, side: Color) -> &str {
        let own = side.fold_wb(&self.opening_white, &self.opening_black);
        let chosen = if self.menu_choice == 0 { "" } else { OPENING_MENU[self.menu_choice] };
        [own, &self.opening, chosen].into_iter().find(|query| !query.is_empty()).unwrap_or("")
    }
}
