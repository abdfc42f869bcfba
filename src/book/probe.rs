//! The book as a whole: steering first, then each layer in turn.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;

use shakmaty::{Chess, Move, Position};

use super::{Candidate, Course, Filter, Layer, Origin, Steering, evaluation};
use crate::chess::{Line, san};
use crate::error::Result;
use crate::library::Library;

#[derive(Debug, Default)]
pub(crate) struct Book {
    /// Names positions and steers, whether or not it is a layer.
    pub(crate) library: Arc<Library>,
    pub(crate) layers: Vec<Layer>,
}

/// The book's moves in one position, playable ones first and heaviest first.
#[derive(Debug)]
pub(crate) struct Probe {
    pub(crate) candidates: Vec<Candidate>,
    /// The layer that they come from; `None` when steering gave them, or nothing did.
    pub(crate) layer: Option<usize>,
    pub(crate) course: Course,
}

impl Book {
    /// The files in order, or the library where there are none.
    pub(crate) fn open(library: Library, files: &[PathBuf]) -> Result<Book> {
        let layers = if files.is_empty() {
            vec![Layer::Library]
        } else {
            files.iter().map(|path| Layer::open(path)).collect::<Result<_>>()?
        };
        Ok(Book { library: Arc::new(library), layers })
    }

    pub(crate) fn of(library: Library) -> Book {
        Book { library: Arc::new(library), layers: vec![Layer::Library] }
    }

    /// The moves under the default options.
    pub(crate) fn moves(&self, line: &Line) -> Probe {
        self.probe(line, &Filter::default(), None)
    }

    pub(crate) fn probe(&self, line: &Line, filter: &Filter, steering: Option<&Steering>) -> Probe {
        let (course, mut candidates) =
            steering.map_or((Course::Free, Vec::new()), |steering| self.steered(line, filter, steering));
        let mut layer = None;
        for (index, source) in self.layers.iter().enumerate() {
            if candidates.iter().any(Candidate::is_playable) {
                break;
            }
            let found = source.candidates(&self.library, line, filter);
            // Where nothing is playable, the first moves that were set aside give the reason.
            if found.iter().any(Candidate::is_playable) || (candidates.is_empty() && !found.is_empty()) {
                (candidates, layer) = (found, Some(index));
            }
        }
        if let Some(steering) = steering.filter(|_| course == Course::Inside) {
            self.join_own(line, filter, steering.own_moves(line.key()), &mut candidates);
        }
        candidates.sort_by_key(|candidate| (!candidate.is_playable(), Reverse(candidate.weight)));
        Probe { candidates, layer, course }
    }

    /// The user's selected moves get the share that their rows have among all the rows here.
    fn join_own(&self, line: &Line, filter: &Filter, own: &[(Move, u64)], candidates: &mut Vec<Candidate>) {
        let weight: u64 =
            candidates.iter().filter(|candidate| candidate.is_playable()).map(|candidate| candidate.weight).sum();
        let all_rows: u64 = self.library.row_moves(line.key()).iter().map(|known| u64::from(known.rows)).sum();
        for &(mv, rows) in own {
            if !candidates.iter().any(|known| known.mv == mv && known.is_playable()) {
                candidates.retain(|known| known.mv != mv);
                candidates.extend(self.selected(line, filter, [(mv, (weight * rows / all_rows.max(1)).max(1))]));
            }
        }
    }

    /// What the user selects is played, however rare or bad.
    fn selected(&self, line: &Line, filter: &Filter, moves: impl IntoIterator<Item = (Move, u64)>) -> Vec<Candidate> {
        let candidate = |(mv, weight)| Candidate {
            score: evaluation(&self.library, line, mv),
            ..Candidate::new(mv, weight, Origin::Row)
        };
        let mut candidates: Vec<Candidate> = moves.into_iter().map(candidate).collect();
        Filter { min_share: 0, ..*filter }.apply(line, &mut candidates);
        candidates
    }

    fn steered(&self, line: &Line, filter: &Filter, steering: &Steering) -> (Course, Vec<Candidate>) {
        let (mut course, route) = steering.route(line);
        let mut moves = route.to_vec();
        if course == Course::Lost {
            let rejoins =
                |candidate: &&Candidate| steering.is_on_the_way(line.key().after(line.position(), candidate.mv));
            let known = Layer::Library.candidates(&self.library, line, filter);
            moves.extend(
                known.iter().filter(|known| known.is_playable()).filter(rejoins).map(|known| (known.mv, known.weight)),
            );
            course = if moves.is_empty() { Course::Lost } else { Course::Approaching };
        }
        (course, self.selected(line, filter, moves))
    }
}

impl Probe {
    pub(crate) fn playable(&self) -> &[Candidate] {
        &self.candidates[..self.candidates.partition_point(Candidate::is_playable)]
    }

    /// The chance that weighted play picks this move.
    pub(crate) fn share(&self, candidate: &Candidate) -> f64 {
        let total: u64 = self.playable().iter().map(|playable| playable.weight).sum();
        if candidate.is_playable() { candidate.weight as f64 / total as f64 } else { 0.0 }
    }

    /// A heading and one line a move, with each move's name where it has its own.
    pub(crate) fn table(&self, line: &Line, library: &Library) -> Vec<String> {
        if self.candidates.is_empty() {
            return vec![if line.position().is_game_over() { "the game is over" } else { "no book moves" }.into()];
        }
        let heading = format!(
            "{:13} {:>8} {:>6} {:>6} {:>13} {:>6}",
            "move", "weight", "share", "games", "win/draw/loss", "eval"
        );
        let row = |candidate: &Candidate| {
            let name =
                library.name_at(line.key().after(line.position(), candidate.mv)).map(|label| format!("  {label}"));
            let note = match candidate.dropped {
                Some(reason) => format!("  (not played: {reason})"),
                None if candidate.origin == Origin::Engine => "  (the engine's move)".into(),
                None => String::new(),
            };
            format!("{}{}{note}", self.figures(line.position(), candidate), name.unwrap_or_default())
        };
        [heading].into_iter().chain(self.candidates.iter().map(row)).collect()
    }

    fn figures(&self, position: &Chess, candidate: &Candidate) -> String {
        let results = candidate.results.filter(|results| results.games() > 0);
        let games = results.map_or("-".into(), |results| results.games().to_string());
        let split = results.map_or("-".into(), |results| {
            let percent = |count: u32| 100.0 * f64::from(count) / results.games() as f64;
            format!("{:.0}/{:.0}/{:.0}%", percent(results.wins), percent(results.draws), percent(results.losses))
        });
        let score = candidate.score.map_or("-".into(), |score| score.to_string());
        let (san, uci) = (san(position, candidate.mv), crate::chess::uci(candidate.mv).to_string());
        format!(
            "{san:7} {uci:5} {:8} {:5.1}% {games:>6} {split:>13} {score:>6}",
            candidate.weight,
            100.0 * self.share(candidate)
        )
    }
}
