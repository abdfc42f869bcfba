//! The browser's state, and what each action does to it. It touches no terminal and no file.

use shakmaty::{Color, Move, Position, Role, Square};

use super::action::Action;
use super::menu::Menu;
use crate::chess::{Label, Line, read_move, uci};
use crate::error::Result;
use crate::library::{Category, Library};
use crate::play::Book;
use crate::study::{Cursor, find, has_files};

const MAX_TYPED: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Dialog {
    Help,
    /// With the first line shown.
    Article(Category, usize),
    Promotion(Vec<Move>),
    Name(String),
    /// Asks before an action that would drop the unsaved line.
    Discard(Action),
}

/// What only the runtime can do.
pub(super) enum Request {
    Store(Box<Line>, Label),
    Quit,
}

pub(crate) struct Browser {
    pub(super) book: Book,
    pub(super) menu: Menu,
    pub(super) in_menu: bool,
    pub(super) cursor: Cursor,
    /// The open row's category.
    category: Option<Category>,
    pub(super) dialog: Option<Dialog>,
    pub(super) viewer: Color,
    pub(super) letters: bool,
    /// The square of the piece in hand.
    pub(super) held: Option<Square>,
    /// The highlighted book move.
    pub(super) choice: Option<usize>,
    pub(super) typed: String,
    pub(super) message: String,
}

impl Browser {
    /// Opens the line that a query names. Without one it opens the menu, or for a book file the board.
    pub(crate) fn new(book: Book, query: &str) -> Result<Browser> {
        let first = (!query.trim().is_empty()).then(|| find(&book, query)).transpose()?;
        let mut menu = Menu { search: query.trim().to_owned(), ..Menu::default() };
        menu.refresh(&book.library);
        Ok(Browser {
            in_menu: first.is_none() && !has_files(&book),
            book,
            menu,
            cursor: first.as_ref().map(|first| first.cursor.clone()).unwrap_or_default(),
            category: first.as_ref().and_then(|first| first.category),
            dialog: None,
            viewer: Color::White,
            letters: false,
            held: None,
            choice: None,
            typed: String::new(),
            message: first.and_then(|first| first.note).unwrap_or_default(),
        })
    }

    pub(super) fn is_unsaved(&self) -> bool {
        self.cursor.label().is_none() && self.cursor.line().len() > 0
    }

    pub(super) fn category(&self) -> Option<Category> {
        let line = self.cursor.line();
        let by_moves = || (line.len() > 0).then(|| self.book.library.category_for(line, &Label::default()));
        self.category.filter(|_| !self.is_unsaved()).or_else(by_moves)
    }

    pub(super) fn act(&mut self, action: Action) -> Option<Request> {
        if !matches!(action, Action::Release(_)) {
            self.message.clear();
        }
        match (self.dialog.take(), action) {
            (Some(dialog), Action::Release(_)) => self.dialog = Some(dialog),
            (Some(Dialog::Discard(pending)), Action::Enter | Action::Type('y' | 'Y') | Action::Quit) => {
                self.cursor = Cursor::default();
                return self.act(if action == Action::Quit { action } else { pending });
            }
            (_, Action::Quit | Action::Open(_)) if self.is_unsaved() => self.dialog = Some(Dialog::Discard(action)),
            (_, Action::Quit) => return Some(Request::Quit),
            (Some(dialog), _) => return self.act_in_dialog(dialog, action),
            (None, Action::Open(row)) => self.open(row),
            (None, Action::Help) => self.dialog = Some(Dialog::Help),
            (None, Action::Article) => {
                let category = if self.in_menu { self.menu.category(&self.book.library) } else { self.category() };
                self.dialog = category.map(|category| Dialog::Article(category, 0));
                self.message =
                    if category.is_none() { "Open a line or play a move first.".into() } else { String::new() };
            }
            (None, _) if self.in_menu => return self.act_in_menu(action),
            (None, _) => self.act_on_board(action),
        }
        None
    }

    fn act_in_dialog(&mut self, dialog: Dialog, action: Action) -> Option<Request> {
        self.dialog = match (dialog, action) {
            (Dialog::Name(name), Action::Enter) if !name.trim().is_empty() => {
                // The dialog stays until the line is stored, so that a failure loses nothing.
                let request = Request::Store(Box::new(self.cursor.line().clone()), Label::read(&name));
                self.dialog = Some(Dialog::Name(name));
                return Some(request);
            }
            (Dialog::Name(mut name), Action::Type(_) | Action::Erase) => {
                edit(&mut name, action);
                Some(Dialog::Name(name))
            }
            (Dialog::Article(category, top), Action::Scroll(rows)) => {
                Some(Dialog::Article(category, top.saturating_add_signed(rows)))
            }
            (Dialog::Promotion(moves), Action::Type(_) | Action::Enter | Action::Play(_)) => {
                let role = if let Action::Type(letter) = action { Role::from_char(letter) } else { Some(Role::Queen) };
                let chosen = if let Action::Play(mv) = action {
                    Some(mv)
                } else {
                    moves.iter().copied().find(|mv| mv.promotion() == role)
                };
                chosen.into_iter().for_each(|mv| self.play(mv));
                chosen.is_none().then_some(Dialog::Promotion(moves))
            }
            (Dialog::Discard(_), Action::Save | Action::Type('s' | 'S')) => Some(Dialog::Name(String::new())),
            (_, Action::Escape) | (Dialog::Discard(_), Action::Type('n' | 'N')) => None,
            (Dialog::Help | Dialog::Article(..), Action::Type(_) | Action::Enter | Action::Help | Action::Article) => {
                None
            }
            (dialog, _) => Some(dialog),
        };
        None
    }

    fn act_in_menu(&mut self, action: Action) -> Option<Request> {
        let (menu, library) = (&mut self.menu, &self.book.library);
        match action {
            Action::Scroll(rows) => menu.scroll(rows, library),
            Action::Focus(on_lines) => menu.on_lines = on_lines,
            Action::Shelf(shelf) => menu.choose_shelf(shelf, library),
            Action::Type(_) | Action::Erase => {
                edit(&mut menu.search, action);
                menu.refresh(library);
            }
            Action::Enter if !menu.on_lines => menu.on_lines = true,
            Action::Enter => return menu.chosen().and_then(|row| self.act(Action::Open(Some(row)))),
            Action::Escape if !menu.search.is_empty() => menu.choose_shelf(menu.shelf, library),
            Action::Escape => self.in_menu = false,
            _ => {}
        }
        None
    }

    fn act_on_board(&mut self, action: Action) {
        match action {
            Action::Step(plies) => {
                let edge = if plies < 0 { "This is the start of the line." } else { "This is the end of the line." };
                self.message = if self.cursor.step(plies) { "" } else { edge }.into();
            }
            Action::GoTo(ply) => _ = self.cursor.go_to(ply),
            Action::TakeBack => self.cursor.take_back(),
            Action::Play(mv) => self.play(mv),
            Action::Press(square) => return self.press(square),
            Action::Release(square) if self.held.is_some_and(|held| held != square) => self.put_down(square),
            Action::Release(_) => return,
            Action::Flip => self.viewer = !self.viewer,
            Action::Letters => self.letters = !self.letters,
            Action::Scroll(rows) => {
                let last = self.book.moves(self.cursor.shown()).candidates.len().checked_sub(1);
                self.choice =
                    last.map(|last| self.choice.map_or(0, |choice| choice.saturating_add_signed(rows).min(last)));
                return;
            }
            Action::Type(_) | Action::Erase => edit(&mut self.typed, action),
            Action::Enter => self.enter(),
            Action::Escape if !self.typed.is_empty() || self.held.is_some() => self.typed.clear(),
            Action::Escape => self.in_menu = true,
            Action::Menu => {
                self.menu.choose_shelf(self.menu.shelf, &self.book.library);
                self.in_menu = true;
            }
            Action::Save if self.cursor.line().len() == 0 => {
                self.message = "Play some moves first, then SAVE them.".into()
            }
            Action::Save => self.dialog = Some(Dialog::Name(String::new())),
            _ => {}
        }
        (self.held, self.choice) = (None, None);
    }

    fn open(&mut self, row: Option<usize>) {
        let variation = row.and_then(|row| self.book.library.variations().get(row));
        (self.cursor, self.category) =
            (variation.map(Cursor::new).unwrap_or_default(), variation.map(|variation| variation.category));
        self.menu.row = self.menu.rows.iter().position(|&listed| Some(listed) == row).unwrap_or(self.menu.row);
        self.message = self.cursor.fault().map(|fault| format!("Faulty row: {fault}")).unwrap_or_default();
        (self.in_menu, self.held, self.choice) = (false, None, None);
        self.typed.clear();
    }

    fn enter(&mut self) {
        let typed = std::mem::take(&mut self.typed);
        if let Some(candidate) =
            self.choice.and_then(|choice| self.book.moves(self.cursor.shown()).candidates.into_iter().nth(choice))
        {
            self.play(candidate.edge.mv);
        }
        for word in Line::words(&typed) {
            let position = self.cursor.shown().position();
            let promotions = Role::ALL
                .iter()
                .rev()
                .filter_map(|role| read_move(position, format!("{word}={}", role.upper_char()).as_bytes()).ok());
            let promotions: Vec<Move> = promotions.filter(|mv| mv.is_promotion()).collect();
            match read_move(position, word.as_bytes()) {
                Ok(mv) => self.play(mv),
                Err(_) if !promotions.is_empty() => return self.dialog = Some(Dialog::Promotion(promotions)),
                Err(cause) => return self.message = cause.to_string(),
            }
        }
    }

    /// The legal moves of the piece in hand to a square. The king castles onto its own rook too.
    pub(super) fn moves_to(&self, square: Square) -> Vec<Move> {
        let arrives = |mv: &Move| mv.from() == self.held && (mv.to() == square || uci(*mv).to() == Some(square));
        self.cursor.shown().position().legal_moves().into_iter().filter(arrives).collect()
    }

    fn press(&mut self, square: Square) {
        if self.cursor.shown().position().us().contains(square) && self.moves_to(square).is_empty() {
            self.held = Some(square);
        } else if self.held.is_some() {
            self.put_down(square);
        }
    }

    fn put_down(&mut self, square: Square) {
        match self.moves_to(square)[..] {
            [] => self.message = format!("That piece cannot go to {square}."),
            [mv] => self.play(mv),
            ref promotions => self.dialog = Some(Dialog::Promotion(promotions.to_vec())),
        }
        self.held = None;
    }

    fn play(&mut self, mv: Move) {
        self.cursor.play(mv);
        self.choice = None;
    }

    /// Takes the outcome of a [`Request::Store`]: a report and the library as it now is.
    pub(super) fn stored(&mut self, label: Label, outcome: Result<(String, Library)>) {
        match outcome {
            Ok((report, library)) => {
                self.book = self.book.with_library(library);
                self.dialog = None;
                self.category = None;
                self.message = format!("Saved: {report}");
                self.cursor.rename(label);
                self.menu.refresh(&self.book.library);
            }
            Err(error) => self.message = format!("Not saved: {error}"),
        }
    }
}

fn edit(text: &mut String, action: Action) {
    match action {
        Action::Type(letter) if !letter.is_control() && text.chars().count() < MAX_TYPED => text.push(letter),
        Action::Erase => _ = text.pop(),
        _ => {}
    }
}
