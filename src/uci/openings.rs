//! The book side of a session: keeps what the options name, and chooses and explains book moves.

use std::path::PathBuf;
use std::time::Instant;

use shakmaty::{CastlingMode, Chess, Color, Move, Position};

use super::book_lines::BookLines;
use super::consent::SetUpMove;
use super::effect::{Done, Effects};
use super::history::History;
use super::learning::Learning;
use super::loading::LoadedBooks;
use super::opponent::Opponent;
use super::options::Options;
use crate::book::Book;
use crate::bundled::without_own_lines;
use crate::chess::{Line, san};
use crate::engine::{Handicap, Limits};
use crate::error::Result;
use crate::matches::{Learner, genfens};
use crate::names::{Catalog, Target};
use crate::play::{Player, Probe, ProbeOptions, Ranking, Rng, Stage};
use crate::view::{reason, steering_note, table};

/// Dropped moves that are named on leaving the book.
const MAX_REASONS: usize = 3;

/// The options that decide what a game is blamed on, besides the books and the openings.
#[derive(Debug, Default, PartialEq, Eq)]
struct LearningOptions {
    paths: Vec<PathBuf>,
    ranking: Ranking,
    depth: u64,
}

pub(super) enum BookAnswer {
    /// The move and the book's line after it; empty where there is no legal move.
    Move(Vec<Move>),
    Proposal(SetUpMove),
    /// Somebody has to search.
    None,
}

/// What the GUI has been told, and need not be told again.
#[derive(Clone, Copy, Debug, Default)]
struct Announced {
    out_of_book: bool,
    lost: bool,
    fault: bool,
}

#[derive(Debug)]
pub(super) struct Openings {
    /// Empty while it is being loaded.
    loaded: LoadedBooks,
    is_loading: bool,
    awaited_since: Option<Instant>,
    learning: Learning,
    learnt_under: LearningOptions,
    opponent: Opponent,
    player: Player,
    seed: u64,
    /// Options have been set, or files written, since the last look at them.
    stale: bool,
    said: Announced,
    /// What is said while pondering does not count, unless the guess was right.
    said_before_pondering: Option<Announced>,
    /// That `OwnBook` is off. It outlasts a game, as the option does.
    has_said_bypassed: bool,
    history: History,
}

impl Openings {
    pub(super) fn new() -> Openings {
        Openings {
            loaded: LoadedBooks::default(),
            is_loading: false,
            awaited_since: None,
            learning: Learning::default(),
            learnt_under: LearningOptions::default(),
            opponent: Opponent::default(),
            player: Player::new(&Book::default()),
            seed: 0,
            stale: true,
            said: Announced::default(),
            said_before_pondering: None,
            has_said_bypassed: false,
            history: History::default(),
        }
    }

    pub(super) fn options_changed(&mut self, options: &Options) {
        self.stale = true;
        let mut player =
            self.player.clone().policy(options.policy).tolerance(options.tolerance).with_ranking(options.ranking);
        if options.seed != self.seed {
            self.seed = options.seed;
            player = player.seed(if self.seed == 0 { Rng::fresh_seed() } else { self.seed });
        }
        self.player = player;
    }

    pub(super) fn new_game(&mut self) {
        self.said = Announced::default();
        self.said_before_pondering = None;
        self.learning.new_game();
        self.loaded.check_files();
        self.stale = true;
    }

    pub(super) fn book(&self) -> &Book {
        self.loaded.book()
    }

    /// When a command first had to wait for the present loading.
    pub(super) fn awaited_since(&self) -> Option<Instant> {
        self.awaited_since
    }

    pub(super) fn is_loading(&self) -> bool {
        self.is_loading
    }

    /// Starts to load late, so that the order of the options does not matter.
    pub(super) fn prepare(&mut self, options: &Options, now: Instant, out: &mut Effects) {
        if !self.stale || self.is_loading {
            return;
        }
        let wanted = options.wanted();
        if self.loaded.holds(&wanted) {
            self.stale = false;
            self.prepare_learning(options);
            self.opponent.prepare(&self.player, options.opponent(), now, out);
        } else {
            self.is_loading = true;
            self.learning.restart(None);
            self.opponent.forget();
            self.learnt_under = LearningOptions::default();
            let mut loaded = Box::new(std::mem::take(&mut self.loaded));
            out.start_job(move || {
                let notes = loaded.load(&wanted);
                Done::Loaded(loaded, notes)
            });
        }
    }

    pub(super) fn await_loading(&mut self, now: Instant) {
        if self.is_loading {
            self.awaited_since.get_or_insert(now);
        }
    }

    /// Since when the games of `Experience` are being read.
    pub(super) fn reading_since(&self) -> Option<Instant> {
        self.learning.reading_since()
    }

    pub(super) fn studied_since(&self) -> Option<Instant> {
        self.opponent.studied_since()
    }

    pub(super) fn read_new_games(&mut self, now: Instant, out: &mut Effects) {
        self.learning.advance(now, out);
    }

    /// Takes the outcome of one of its jobs.
    pub(super) fn finish(&mut self, done: Done, out: &mut Effects) {
        match done {
            Done::Loaded(loaded, notes) => self.finish_loading(*loaded, notes, out),
            Done::Learnt(id, learner, faults) => self.learning.finish(id, learner, &faults, out),
            Done::Studied(id, outcome) => self.opponent.finish(id, outcome, out),
        }
    }

    fn finish_loading(&mut self, loaded: LoadedBooks, mut notes: Effects, out: &mut Effects) {
        self.player = loaded.give_to(self.player.clone());
        self.loaded = loaded;
        self.is_loading = false;
        self.awaited_since = None;
        self.said.lost = false;
        out.0.append(&mut notes.0);
    }

    fn prepare_learning(&mut self, options: &Options) {
        let terms =
            LearningOptions { paths: options.experience.clone(), ranking: options.ranking, depth: options.book_depth };
        if terms != self.learnt_under {
            let learner = Learner::new(terms.paths.clone(), self.player.clone(), terms.depth);
            self.learning.restart((!terms.paths.is_empty()).then_some(learner));
            self.learnt_under = terms;
        }
    }

    /// Openings for a match, which follow White's `Opening`.
    pub(super) fn genfens(&self, arguments: &str, mode: CastlingMode) -> Result<Vec<Chess>> {
        let query = self.loaded.query(Color::White);
        let book = without_own_lines(self.book(), query);
        genfens(&book, query.map(|query| Target::of(book.library(), query)).transpose()?, arguments, mode)
    }

    /// For the built-in search. Analysis is at full strength.
    pub(super) fn handicap(&mut self, options: &Options, limits: &Limits) -> Option<Handicap> {
        let elo = options.elo().filter(|_| !options.analyse_mode && !limits.infinite)?;
        Some(Handicap { elo, seed: self.player.next_seed() })
    }

    pub(super) fn ponder_hit(&mut self) {
        self.said_before_pondering = None;
    }

    /// Announces a book move and returns it with the book's line after it, or says why there is none.
    pub(super) fn answer(&mut self, options: &Options, line: &Line, limits: &Limits, out: &mut Effects) -> BookAnswer {
        self.said = self.said_before_pondering.take().unwrap_or(self.said);
        self.said_before_pondering = limits.ponder.then_some(self.said);
        if !options.own_book && (options.explains || !self.has_said_bypassed) {
            out.say("the book is bypassed, since OwnBook is false");
        }
        self.has_said_bypassed = !options.own_book;
        if !options.own_book {
            return BookAnswer::None;
        }
        if self.is_loading {
            self.leave("the book is still loading, and the clock cannot wait for it", out);
            return BookAnswer::None;
        }
        let game = self.history.complete(line);
        if options.analyse_mode || limits.infinite {
            return self.explore(options, &game, limits, out);
        }
        if line.game_ply() >= options.book_depth {
            self.leave(&format!("BookDepth {} is reached", options.book_depth), out);
            return BookAnswer::None;
        }
        self.choose(options, &game, limits, out)
    }

    /// Shows the whole book's moves, whatever `Opening` is. A delegate then analyses.
    fn explore(&self, options: &Options, line: &Line, limits: &Limits, out: &mut Effects) -> BookAnswer {
        let pv_options = ProbeOptions { ranking: options.ranking, ..ProbeOptions::default() };
        let probe = self.book().probe(line, ProbeOptions { only: &limits.only, ..pv_options });
        let Some(heaviest) = probe.playable().first() else { return BookAnswer::None };
        let lines = BookLines { book: self.book(), line, probe: &probe, pv_options, limits };
        if options.engine().is_none() {
            self.announce(line, out);
        }
        let pv = lines.send(&heaviest.edge, options, out);
        if options.engine().is_some() { BookAnswer::None } else { BookAnswer::Move(pv) }
    }

    fn choose(&mut self, options: &Options, line: &Line, limits: &Limits, out: &mut Effects) -> BookAnswer {
        self.learning.teach(&mut self.player);
        self.opponent.brief(&mut self.player);
        let probe = self.player.probe(line, &limits.only);
        self.warn(&probe, line, options.opening(line.position().turn()), out);
        let chosen = self.player.choose(&probe).map(|chosen| &chosen.edge);
        if options.explains {
            self.explain(options, line, &probe, chosen.map(|chosen| chosen.mv), out);
        }
        let Some(chosen) = chosen else {
            self.leave(&why_no_move(line, &probe), out);
            return BookAnswer::None;
        };
        self.said.out_of_book = false;
        // A new game from a GUI that sends no `ucinewgame`.
        if probe.stage == Stage::Approaching {
            self.said.lost = false;
        }
        let mut pv_options = self.player.probe_options(line.position().turn());
        // The opponent has no part in a set-up.
        pv_options.steering.take_if(|_| matches!(probe.stage, Stage::SetUp | Stage::Lost));
        let mut announcement = Effects::default();
        self.announce(&line.with(chosen.mv), &mut announcement);
        let lines = BookLines { book: self.book(), line, probe: &probe, pv_options, limits };
        let pv = lines.send(chosen, options, &mut announcement);
        if options.engine().is_some() && probe.stage == Stage::SetUp && chosen.value.is_none() {
            return BookAnswer::Proposal(SetUpMove { mv: chosen.mv, pv, announcement, rival: None, score: None });
        }
        out.0.append(&mut announcement.0);
        BookAnswer::Move(pv)
    }

    /// Names the position that is to be on the board. This line is how a program tells a book move from a searched one.
    fn announce(&self, line: &Line, out: &mut Effects) {
        let label = self.book().library().name_of(line.keys());
        out.say(label.map_or("book move".into(), |label| format!("book: {label}")));
    }

    fn warn(&mut self, probe: &Probe, line: &Line, query: &str, out: &mut Effects) {
        if let Some(error) = probe.error.as_ref().filter(|_| !self.said.fault) {
            self.said.fault = true;
            out.say(format!("book passed over: {error}"));
        }
        // A game from a FEN may be in the opening without our knowing.
        if let Some(note) = steering_note(probe.stage, query).filter(|_| !self.said.lost && line.has_standard_start()) {
            self.said.lost = true;
            out.say(note);
        }
    }

    fn leave(&mut self, reason: &str, out: &mut Effects) {
        if !self.said.out_of_book {
            self.said.out_of_book = true;
            out.say(format!("out of book: {reason}"));
        }
    }

    fn explain(&self, options: &Options, line: &Line, probe: &Probe, chosen: Option<Move>, out: &mut Effects) {
        if let Some(book) = probe.book.filter(|_| !probe.candidates.is_empty()) {
            out.say(format!("candidates from {}:", self.book().books()[book].name));
        }
        for row in table(&self.player, line, probe) {
            out.say(row);
        }
        if let Some(mv) = chosen {
            out.say(format!("BookPolicy {} chose {}", options.policy.name(), san(line.position(), mv)));
        }
    }
}

fn why_no_move(line: &Line, probe: &Probe) -> String {
    let mut reasons = Vec::new();
    for candidate in probe.candidates.iter().take(MAX_REASONS) {
        if let Some(dropped) = candidate.dropped {
            reasons.push(format!("{}: {}", san(line.position(), candidate.edge.mv), reason(dropped)));
        }
    }
    if reasons.is_empty() {
        "no book move in this position".into()
    } else {
        format!("no book move is playable ({})", reasons.join("; "))
    }
}
