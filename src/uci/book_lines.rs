//! A position's book moves as `info` lines, which make a GUI's analysis window an opening explorer.

use std::cmp::Reverse;
use std::time::Duration;

use shakmaty::{Move, Position};

use super::adapter::{self, BookLine};
use super::effect::{Effect, Effects};
use super::options::Options;
use crate::book::{Book, Edge};
use crate::chess::{Line, Results, Score};
use crate::engine::{Limits, quick_search};
use crate::play::{Candidate, Dropped, Origin, Probe, ProbeOptions};

/// Plies of the book's line after each move. Each costs a look-up on the clock.
const PV_PLIES: usize = 6;
/// Deep enough to see a fork, and what it takes to search every move so.
const FORK_DEPTH: u8 = 3;
const FORK_TIME: Duration = Duration::from_millis(30);
/// In `wdl`, what a move's value predicts counts as so many games.
const PREDICTED_GAMES: f64 = 10.0;
/// A lead of so many centipawns wins half the games, and each step more multiplies the odds by e.
const EVEN_ODDS: f64 = 100.0;
const ODDS_STEP: f64 = 120.0;

pub(super) struct BookLines<'a> {
    pub(super) book: &'a Book,
    pub(super) line: &'a Line,
    pub(super) probe: &'a Probe,
    pub(super) pv_options: ProbeOptions<'a>,
    pub(super) limits: &'a Limits,
}

impl BookLines<'_> {
    /// Returns the line of `first`.
    pub(super) fn send(&self, first: &Edge, options: &Options, out: &mut Effects) -> Vec<Move> {
        let mut lines = self.collect(first, options.multi_pv.into());
        let ranked = (1..).zip(&lines);
        let infos = Vec::from_iter(
            ranked.map(|(rank, line)| adapter::book_info(line, rank, options.shows_wdl, options.castling())),
        );
        for (place, info) in infos.iter().enumerate() {
            // xboard takes a second line of depth 1 for a new search and clears its list, unless an empty one precedes it.
            if self.limits.infinite && place > 0 {
                out.say("");
            }
            out.send(info.clone());
        }
        // Scid wipes its list after the first line, and files the others in the wrong places. In play, some programs
        // take the last line for that of the move.
        if infos.len() > 1 {
            let repeated = if self.limits.infinite { infos.len() } else { 1 };
            out.0.extend(infos.into_iter().take(repeated).map(Effect::Send));
        }
        lines.swap_remove(0).pv
    }

    /// `first`, the other book moves by weight, and then the best of the rest. Some GUIs show nothing until they have
    /// as many lines as they asked for.
    fn collect(&self, first: &Edge, count: usize) -> Vec<BookLine> {
        // Only the model's moves have had no check at all.
        let is_predicted = |known: &Candidate| known.edge.mv == first.mv && known.origin == Origin::Model;
        let is_wanted = count > 1 || self.probe.candidates.iter().any(is_predicted);
        let depth = if !is_wanted || self.limits.cannot_spare(FORK_TIME) { 1 } else { FORK_DEPTH };
        let listed = self.probe.candidates.iter().filter(|known| known.dropped != Some(Dropped::NotSearched));
        let others = listed.map(|known| &known.edge).filter(|edge| edge.mv != first.mv);
        let mut lines =
            Vec::from_iter([first].into_iter().chain(others).take(count).map(|edge| self.book_line(edge, depth)));
        if lines.len() < count {
            let mut moves = self.line.position().legal_moves();
            moves.retain(|mv| self.limits.allows(*mv) && lines.iter().all(|line| line.pv[0] != *mv));
            let mut rest = Vec::from_iter(moves.into_iter().map(|mv| self.book_line(&Edge::new(mv), depth)));
            rest.sort_by_key(|line| Reverse(line.score.value()));
            rest.truncate(count - lines.len());
            // A quick search is blind to what a gambit gives for its material, and a GUI takes the highest for the best.
            let best = lines.iter().map(|line| line.score).max_by_key(|score| score.value());
            for line in &mut rest {
                line.score = best.filter(|best| best.value() < line.score.value()).unwrap_or(line.score);
            }
            lines.append(&mut rest);
        }
        lines
    }

    fn book_line(&self, edge: &Edge, depth: u8) -> BookLine {
        let value = edge.value.or_else(|| self.book.value(self.line.key(), self.line.position(), edge.mv));
        let score = value.map(|value| value.score).or_else(|| Some(quick_search(self.line, edge.mv, depth)?.score));
        let score = score.unwrap_or(Score::Centipawns(0));
        BookLine {
            score,
            games: edge.games(),
            wdl: edge.results.filter(|results| results.games() > 0).map(|results| wdl(results, score)),
            pv: self.book.best_line(self.line, edge.mv, PV_PLIES, self.pv_options),
        }
    }
}

/// Nibbler shows this in place of the score, so one won game must not read as a won position.
fn wdl(results: Results, score: Score) -> Results {
    let thousandths = |games: u32, lead: i32| {
        let chance = 1.0 / (1.0 + ((EVEN_ODDS - f64::from(lead)) / ODDS_STEP).exp());
        (1000.0 * (f64::from(games) + PREDICTED_GAMES * chance) / (results.games() as f64 + PREDICTED_GAMES)) as u32
    };
    let wins = thousandths(results.wins, score.value());
    let losses = thousandths(results.losses, -score.value());
    Results { wins, draws: 1000 - wins - losses, losses }
}
