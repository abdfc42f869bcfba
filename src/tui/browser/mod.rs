//! The browser's state, and what each action does to it. It touches no terminal.

mod dialog;
mod editing;
mod menu;
mod own;

use std::path::PathBuf;

use shakmaty::{Color, Move};

pub(super) use self::dialog::{Dialog, Purpose};
use self::menu::Menu;
pub(super) use self::menu::Section;
use super::action::Action;
use super::board_input::{BoardInput, MoveInput};
use super::field::Field;
use super::input::Mode;
use crate::book::{Book, BookKind, OpenBook};
use crate::bundled::{USUAL_RATING, club};
use crate::chess::{FenError, Label, Line, read_fen};
use crate::error::Result;
use crate::names::{Catalog, Category, Cursor};
use crate::study::{Article, Editor, continuation, find, has_files};

pub(crate) struct Browser {
    pub(super) book: Book,
    /// What [`Action::Rating`] changes to.
    other_books: Vec<OpenBook>,
    /// Where rows are stored; `None` is the user's own library.
    folder: Option<PathBuf>,
    /// The repertoire that moves on the board go into.
    pub(super) editor: Option<Editor>,
    pub(super) menu: Menu,
    pub(super) in_menu: bool,
    pub(super) cursor: Cursor,
    /// The open row's category.
    category: Option<Category>,
    /// The name of the user's row that the line on the board began as.
    own_name: Option<Label>,
    /// The repertoire's chapter that was last opened.
    chapter: Option<usize>,
    pub(super) dialog: Option<Dialog>,
    pub(super) hand: BoardInput,
    /// The highlighted move of [`Browser::listed_moves`].
    pub(super) choice: Option<usize>,
    pub(super) typed: Field,
    pub(super) message: String,
    pub(super) has_quit: bool,
}

impl Browser {
    /// Opens the line that a query names. Without one it opens the menu, or for a file the board.
    pub(crate) fn new(book: Book, folder: Option<PathBuf>, editor: Option<Editor>, query: &str) -> Result<Browser> {
        let is_club = book.books().iter().all(|book| matches!(book.kind, BookKind::Club));
        let viewer = editor.as_ref().and_then(Editor::orientation).unwrap_or(Color::White);
        let mut browser = Browser {
            other_books: vec![if is_club { OpenBook::of(book.library()) } else { club(USUAL_RATING) }],
            in_menu: editor.is_none() && !has_files(&book),
            book,
            folder,
            editor,
            menu: Menu::default(),
            cursor: Cursor::default(),
            category: None,
            own_name: None,
            chapter: None,
            dialog: None,
            hand: BoardInput::new(viewer),
            choice: None,
            typed: Field::default(),
            message: String::new(),
            has_quit: false,
        };
        browser.menu.search = Field::new(query.trim());
        browser.menu.refresh(browser.book.library());
        if let Some(line) = Line::read(query).ok().filter(|_| browser.editor.is_some()) {
            browser.show(line);
        } else if !query.trim().is_empty() {
            let found = find(&browser.book, query)?;
            browser.cursor = found.cursor;
            browser.category = found.category;
            browser.own_name = browser.own_row().and(browser.cursor.label().cloned());
            browser.message = found.note.unwrap_or_default();
            browser.in_menu = false;
        }
        if let Some(fault) = browser.editor.as_ref().and_then(Editor::fault) {
            browser.message = format!("SAVE needs a new name: {fault}");
        }
        Ok(browser)
    }

    pub(super) fn mode(&self) -> Mode {
        match self.dialog {
            Some(Dialog::Text(..) | Dialog::Mark) => Mode::Text,
            Some(_) => Mode::Page,
            None if self.hand.is_promoting() => Mode::Page,
            None if self.in_menu => Mode::Menu { on_lines: self.menu.on_lines },
            None => Mode::Board { is_typing: !self.typed.is_empty() },
        }
    }

    /// Of the club book, where that is shown.
    pub(super) fn rating(&self) -> Option<&str> {
        self.book.books().first()?.name.strip_prefix(OpenBook::CLUB)
    }

    /// Whether the board has moves that are in no row and no file.
    pub(super) fn has_new_line(&self) -> bool {
        self.editor.is_none() && self.cursor.label().is_none() && self.cursor.line().len() > 0
    }

    /// Whether an action would drop something that is not saved.
    fn loses_work(&self, action: Action) -> bool {
        let has_tail = !self.cursor.is_at_end();
        match action {
            Action::Quit => self.has_new_line() || self.editor.as_ref().is_some_and(Editor::is_unsaved),
            Action::Open(_) | Action::Fen => self.has_new_line(),
            Action::Play(mv) => self.has_new_line() && has_tail && !self.cursor.continues_with(mv),
            Action::TakeBack => self.has_new_line() && has_tail && self.cursor.ply() > 0,
            _ => false,
        }
    }

    pub(super) fn article(&self) -> Option<Article> {
        let line = self.cursor.line();
        let library = self.book.library();
        let category = self.category.filter(|_| !self.has_new_line());
        let category = category.or_else(|| (line.len() > 0).then(|| library.category_for(line, &Label::default())))?;
        Some(Article::nearest(self.cursor.label().cloned().or_else(|| library.name_of(line.keys())).as_ref(), category))
    }

    /// A bundled line goes on along its opening's main line.
    fn step(&mut self, plies: isize) {
        let is_at_end = plies > 0 && self.cursor.is_at_end();
        let is_named = self.editor.is_none() && self.cursor.label().is_some() && self.own_row().is_none();
        if is_at_end
            && is_named
            && let Some(longer) = continuation(&self.book, &self.cursor, None)
        {
            self.cursor.extend(longer);
        }
        let edge = if plies < 0 { "This is the start of the line." } else { "This is the end of the line." };
        self.message = if self.cursor.step(plies) { "" } else { edge }.into();
    }

    /// The repertoire's moves in the position, and then the book's others.
    pub(super) fn listed_moves(&self) -> Vec<Move> {
        let line = self.cursor.shown();
        let mut moves = self.editor.as_ref().map(|editor| editor.moves(line.key())).unwrap_or_default();
        for candidate in self.book.default_probe(line).candidates {
            if !moves.contains(&candidate.edge.mv) {
                moves.push(candidate.edge.mv);
            }
        }
        moves
    }

    pub(super) fn act(&mut self, action: Action) {
        if !matches!(action, Action::Release(_)) {
            self.message.clear();
        }
        match self.dialog.take() {
            Some(dialog) => self.act_in_dialog(dialog, action),
            None if self.hand.is_promoting() && action != Action::Quit => self.move_by_hand(action),
            None => self.attempt(action),
        }
    }

    fn attempt(&mut self, action: Action) {
        if self.loses_work(action) {
            self.dialog = Some(Dialog::Discard(action));
        } else {
            self.carry_out(action);
        }
    }

    fn carry_out(&mut self, action: Action) {
        match action {
            Action::Quit => self.has_quit = true,
            Action::Open(row) => self.open(row),
            Action::Help => self.dialog = Some(Dialog::Help),
            Action::Article => self.open_article(),
            Action::Save if self.editor.is_some() => self.save(None),
            _ if self.in_menu => self.act_in_menu(action),
            _ => self.act_on_board(action),
        }
    }

    fn open_article(&mut self) {
        match if self.in_menu { self.menu.article(self.book.library()) } else { self.article() } {
            Some(article) => self.dialog = Some(Dialog::Article(article, 0)),
            None => self.message = "Open a line or play a move first.".into(),
        }
    }

    fn act_in_menu(&mut self, action: Action) {
        let menu = &mut self.menu;
        let library = self.book.library();
        match action {
            Action::Scroll(rows) => menu.scroll(rows, library),
            Action::Focus(on_lines) => menu.on_lines = on_lines,
            Action::Section(section) => menu.choose_section(section, library),
            Action::Type(_) | Action::Erase | Action::Clear => {
                menu.search.act(action);
                menu.refresh(library);
            }
            Action::Delete | Action::Write => self.act_on_row(action),
            Action::Enter if !menu.on_lines => menu.on_lines = true,
            Action::Enter if let Some(row) = menu.chosen() => self.attempt(Action::Open(Some(row))),
            Action::Escape if menu.search.is_empty() => self.in_menu = false,
            Action::Escape | Action::Menu => menu.choose_section(menu.section, library),
            _ => {}
        }
    }

    fn act_on_board(&mut self, action: Action) {
        match action {
            Action::Press(_) | Action::Release(_) | Action::Flip | Action::Letters => return self.move_by_hand(action),
            Action::Scroll(rows) => {
                let last = self.listed_moves().len().checked_sub(1);
                self.choice =
                    last.map(|last| self.choice.map_or(0, |choice| choice.saturating_add_signed(rows).min(last)));
                return;
            }
            Action::Rating => {
                let books = std::mem::replace(&mut self.other_books, self.book.books().to_vec());
                // Rows may have been saved since.
                self.book = self.book.with_books(books).with_library(self.book.library().clone());
            }
            Action::Step(plies) => self.step(plies),
            Action::GoTo(ply) => _ = self.cursor.go_to(ply),
            Action::Type(_) | Action::Erase | Action::Clear => self.typed.act(action),
            Action::Enter => self.enter(),
            Action::Fen => self.dialog = Some(Dialog::Text(Purpose::Fen, Field::default())),
            Action::Escape if !self.typed.is_empty() || self.hand.held().is_some() => self.typed = Field::default(),
            Action::Escape => self.in_menu = true,
            Action::Menu => {
                self.menu.choose_section(self.menu.section, self.book.library());
                self.in_menu = true;
            }
            _ if self.editor.is_some() => self.edit(action),
            Action::Play(mv) => self.cursor.play(mv),
            Action::TakeBack => self.cursor.take_back(),
            Action::Save | Action::Delete | Action::Write => self.act_on_row(action),
            _ => self.message = "That is for a repertoire in plain PGN: tabiya browse --book FILE.pgn".into(),
        }
        self.hand.put_down();
        self.choice = None;
    }

    fn open(&mut self, row: Option<usize>) {
        let variation = row.and_then(|row| self.book.library().variations().get(row));
        self.cursor = variation.map(Cursor::new).unwrap_or_default();
        self.category = variation.map(|variation| variation.category);
        self.own_name = self.own_row().and(self.cursor.label().cloned());
        self.menu.row = self.menu.rows.iter().position(|&listed| Some(listed) == row).unwrap_or(self.menu.row);
        self.message = self.cursor.fault().map(|fault| format!("Faulty row: {fault}")).unwrap_or_default();
        self.in_menu = false;
        self.hand.put_down();
        self.choice = None;
        self.typed = Field::default();
        if row.is_none() {
            self.show(Line::default());
        }
    }

    /// Stands at the end of a line, with the repertoire's main line ahead.
    fn show(&mut self, line: Line) {
        let ply = line.len();
        let label = self.book.library().name_of(line.keys()).filter(|_| ply > 0);
        let whole = match &self.editor {
            Some(editor) => editor.continued(line),
            None => line,
        };
        self.cursor = Cursor::along(whole, label);
        self.cursor.go_to(ply);
        self.category = None;
    }

    /// With the moves that lead there, where the repertoire or the library has them.
    fn go_to_fen(&mut self, text: &str) -> Result<(), FenError> {
        let line = Line::new(read_fen(text)?);
        let in_repertoire = self.editor.as_ref().and_then(|editor| editor.line_to(line.key()));
        self.show(in_repertoire.or_else(|| self.book.library().line_to(line.key())).unwrap_or(line));
        self.own_name = None;
        Ok(())
    }

    fn enter(&mut self) {
        let typed = std::mem::take(&mut self.typed).text();
        if let Some(mv) = self.choice.and_then(|choice| self.listed_moves().into_iter().nth(choice)) {
            self.attempt(Action::Play(mv));
        }
        // Only a FEN has so many slashes.
        if typed.matches('/').count() >= 7 && !self.has_new_line() {
            self.message = self.go_to_fen(&typed).err().map(|cause| cause.to_string()).unwrap_or_default();
            return;
        }
        let mut words = Line::words(&typed);
        while self.mode() != Mode::Page
            && let Some(word) = words.next()
        {
            let input = self.hand.read(word, self.cursor.shown().position());
            let is_refused = input.is_err();
            self.take(input);
            if is_refused {
                return;
            }
        }
        // What a dialog holds up waits at the prompt.
        self.typed = Field::new(&words.collect::<Vec<_>>().join(" "));
    }

    fn move_by_hand(&mut self, action: Action) {
        let input = self.hand.act(action, self.cursor.shown().position());
        self.take(input);
    }

    fn take(&mut self, input: MoveInput) {
        match input {
            Ok(Some(mv)) => self.attempt(Action::Play(mv)),
            Ok(None) => {}
            Err(cause) => self.message = cause,
        }
    }
}
