//! The book side of a session: loads what the options name, and chooses and explains book moves.

use std::path::PathBuf;
use std::sync::Arc;

use shakmaty::{ByColor, Color, Move, Position};

use super::adapter;
use super::effect::Effects;
use super::options::Options;
use crate::book::{Book, Course, Dice, Layer, Probe, Steering, evaluation};
use crate::chess::{Line, Score, counted, excerpt, san};
use crate::engine::Limits;
use crate::library::{self, select};

/// The GUI's log is no place for a thousand faulty rows.
const MAX_FAULTS: usize = 20;

/// Each part remembers what it was made from, so that an unchanged option reloads nothing.
#[derive(Debug)]
pub(super) struct Openings {
    pub(super) book: Book,
    library_from: Option<Option<PathBuf>>,
    layers_from: Option<Vec<PathBuf>>,
    steering: ByColor<(String, Option<Arc<Steering>>)>,
    dice: Dice,
    seed: u64,
    /// Options have been set since the last look at them.
    stale: bool,
    said_out_of_book: bool,
    said_lost: bool,
}

impl Openings {
    pub(super) fn new() -> Openings {
        let (book, steering, dice) = (Book::default(), ByColor::default(), Dice::seeded(Dice::fresh_seed()));
        Openings {
            book,
            library_from: None,
            layers_from: None,
            steering,
            dice,
            seed: 0,
            stale: true,
            said_out_of_book: false,
            said_lost: false,
        }
    }

    pub(super) fn options_changed(&mut self, options: &Options) {
        self.stale = true;
        if options.seed != self.seed {
            self.seed = options.seed;
            self.dice = Dice::seeded(if self.seed == 0 { Dice::fresh_seed() } else { self.seed });
        }
    }

    pub(super) fn new_game(&mut self) {
        (self.said_out_of_book, self.said_lost) = (false, false);
    }

    pub(super) fn steering(&self, side: Color) -> Option<&Steering> {
        self.steering[side].1.as_deref()
    }

    /// Loads late, at `isready` or `go`, so that the order of the options does not matter.
    pub(super) fn prepare(&mut self, options: &Options, out: &mut Effects) {
        if !std::mem::take(&mut self.stale) {
            return;
        }
        let is_new = |side: Color| self.steering[side].0 != options.opening(side) && !options.opening(side).is_empty();
        // A query may name a line that was saved while we were running.
        let is_missing = |side: Color| is_new(side) && select(&self.book.library, options.opening(side)).is_err();
        if self.library_from != Some(options.library()) || Color::ALL.into_iter().any(is_missing) {
            self.load_library(options.library(), out);
        }
        if self.layers_from != Some(options.books()) {
            self.load_layers(options.books(), out);
        }
        for side in Color::ALL {
            let query = options.opening(side);
            if self.steering[side].0 != query {
                let other = Some(&self.steering[!side]).filter(|(same, _)| same == query).cloned();
                self.steering[side] = other.unwrap_or_else(|| (query.to_owned(), self.select(query, out)));
            }
        }
    }

    fn load_library(&mut self, folder: Option<PathBuf>, out: &mut Effects) {
        let loaded = library::load(folder.as_deref());
        if let Ok((library, faults)) = &loaded {
            folder.iter().for_each(|folder| {
                out.say(format!(
                    "library {}: {}",
                    folder.display(),
                    counted(library.variations().len(), "line", "lines")
                ))
            });
            faults.iter().take(MAX_FAULTS).for_each(|fault| out.say(fault));
            if faults.len() > MAX_FAULTS {
                out.say(format!("{} more faults; `tabiya check` lists them", faults.len() - MAX_FAULTS));
            }
        }
        self.book.library =
            Arc::new(loaded.inspect_err(|error| out.say(format!("no library: {error}"))).unwrap_or_default().0);
        (self.library_from, self.steering) = (Some(folder), ByColor::default());
    }

    fn load_layers(&mut self, paths: Vec<PathBuf>, out: &mut Effects) {
        self.book.layers = if paths.is_empty() { vec![Layer::Library] } else { Vec::new() };
        for path in &paths {
            // Standard input is the GUI's.
            let path =
                if crate::format::file::is_standard(path) { PathBuf::from(".").join(path) } else { path.clone() };
            match Layer::open(&path) {
                Ok(layer) => {
                    if let Layer::File(reader) = &layer {
                        out.say(format!("book {}: {}", path.display(), counted(reader.len(), "entry", "entries")));
                    }
                    self.book.layers.push(layer);
                }
                Err(error) => out.say(format!("book not loaded: {error}")),
            }
        }
        self.layers_from = Some(paths);
    }

    fn select(&self, query: &str, out: &mut Effects) -> Option<Arc<Steering>> {
        let library = &self.book.library;
        let selection = (!query.is_empty())
            .then(|| select(library, query))?
            .inspect_err(|error| out.say(format!("Opening ignored: {error}")))
            .ok()?;
        out.say(format!("Opening `{}` selects {}", excerpt(query), counted(selection.hits.len(), "line", "lines")));
        if let Some(note) = selection.note() {
            out.say(note);
        }
        Some(Arc::new(Steering::new(library, &selection)))
    }

    /// Announces a book move and returns it with the expected reply, or says why there is none.
    pub(super) fn choose(
        &mut self,
        options: &Options,
        line: &Line,
        limits: &Limits,
        only: &[Move],
        explain: bool,
        out: &mut Effects,
    ) -> Option<Vec<Move>> {
        if !options.own_book || options.analyse_mode || limits.infinite {
            if explain {
                out.say("the book is bypassed by OwnBook, UCI_AnalyseMode or go infinite");
            }
            return None;
        }
        if line.game_ply() >= options.book_depth {
            self.leave(&format!("BookDepth {} is reached", options.book_depth), out);
            return None;
        }
        let side = line.position().turn();
        let probe = self.book.probe(line, &options.filter(only), self.steering(side));
        if probe.course == Course::Lost && !std::mem::replace(&mut self.said_lost, true) {
            out.say(format!(
                "Opening `{}` is unreachable from here; using the whole book",
                excerpt(options.opening(side))
            ));
        }
        let chosen = options.policy.pick(&probe, &mut self.dice);
        if explain {
            self.explain(options, line, &probe, chosen.map(|chosen| chosen.mv), out);
        }
        let Some(chosen) = chosen else {
            let reasons = probe.candidates.iter().take(3).filter_map(|candidate| {
                Some(format!("{}: {}", san(line.position(), candidate.mv), candidate.dropped?))
            });
            let reasons = reasons.collect::<Vec<_>>().join("; ");
            self.leave(
                &if reasons.is_empty() {
                    "no book move in this position".into()
                } else {
                    format!("no book move is playable ({reasons})")
                },
                out,
            );
            return None;
        };
        self.said_out_of_book = false;
        // A new game from a GUI that sends no `ucinewgame`, or a ponder move that was not played.
        self.said_lost &= probe.course != Course::Approaching;

        let (library, next) = (&self.book.library, line.with(chosen.mv));
        let replies = (!next.is_over()).then(|| self.book.probe(&next, &options.filter(&[]), self.steering(side)));
        let pv: Vec<Move> =
            [chosen.mv].into_iter().chain(replies.and_then(|replies| Some(replies.playable().first()?.mv))).collect();
        out.say(library.name_of(next.keys()).map_or("book move".into(), |label| format!("book: {label}")));
        out.send(adapter::book_info(
            chosen.score.or_else(|| evaluation(library, line, chosen.mv)).unwrap_or(Score::Centipawns(0)),
            &pv,
        ));
        Some(pv)
    }

    fn leave(&mut self, reason: &str, out: &mut Effects) {
        if !std::mem::replace(&mut self.said_out_of_book, true) {
            out.say(format!("out of book: {reason}"));
        }
    }

    fn explain(&self, options: &Options, line: &Line, probe: &Probe, chosen: Option<Move>, out: &mut Effects) {
        match probe.layer {
            Some(layer) => out.say(format!("candidates from {}:", self.book.layers[layer].name())),
            None if !probe.candidates.is_empty() => {
                out.say("candidates from the lines that Opening selects; other book moves are left out:")
            }
            None => {}
        }
        probe.table(line, &self.book.library).into_iter().for_each(|row| out.say(row));
        if let Some(mv) = chosen {
            out.say(format!(
                "BookPolicy {} chose {}",
                crate::book::Policy::NAMES[options.policy as usize],
                san(line.position(), mv)
            ));
        }
    }
}
