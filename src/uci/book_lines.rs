//! A position's book moves as `info` lines, which make a GUI's analysis window an opening explorer.

use std::cmp::Reverse;

use shakmaty::{Move, Position};

use super::adapter::{self, BookLine};
use super::effect::{Effect, Effects};
use super::options::Options;
use crate::book::{Book, Edge};
use crate::chess::{Line, Score};
use crate::engine::quick_search;
use crate::play::{Dropped, Probe, ProbeOptions};

/// Plies of the book's line after each move. Each costs a look-up on the clock.
const PV_PLIES: usize = 6;

pub(super) struct BookLines<'a> {
    pub(super) book: &'a Book,
    pub(super) line: &'a Line,
    pub(super) probe: &'a Probe,
    /// `searchmoves`; empty allows all.
    pub(super) only: &'a [Move],
    pub(super) pv_options: ProbeOptions<'a>,
    /// The lines stay in a GUI's window until it sends `stop`.
    pub(super) is_infinite: bool,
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
            if self.is_infinite && place > 0 {
                out.say("");
            }
            out.send(info.clone());
        }
        // Scid wipes its list after the first line, and files the others in the wrong places. In play, some programs
        // take the last line for that of the move.
        if infos.len() > 1 {
            let repeated = if self.is_infinite { infos.len() } else { 1 };
            out.0.extend(infos.into_iter().take(repeated).map(Effect::Send));
        }
        lines.swap_remove(0).pv
    }

    /// `first`, the other book moves by weight, and then the best of the rest. Some GUIs show nothing until they have
    /// as many lines as they asked for.
    fn collect(&self, first: &Edge, count: usize) -> Vec<BookLine> {
        let listed = self.probe.candidates.iter().filter(|known| known.dropped != Some(Dropped::NotSearched));
        let others = listed.map(|known| &known.edge).filter(|edge| edge.mv != first.mv);
        let mut lines = Vec::from_iter([first].into_iter().chain(others).take(count).map(|edge| self.book_line(edge)));
        if lines.len() < count {
            let mut moves = self.line.position().legal_moves();
            moves.retain(|mv| {
                (self.only.is_empty() || self.only.contains(mv)) && lines.iter().all(|line| line.pv[0] != *mv)
            });
            let mut rest = Vec::from_iter(moves.into_iter().map(|mv| self.book_line(&Edge::new(mv))));
            rest.sort_by_key(|line| Reverse(line.score.value()));
            lines.extend(rest.into_iter().take(count - lines.len()));
        }
        lines
    }

    fn book_line(&self, edge: &Edge) -> BookLine {
        let value = edge.value.or_else(|| self.book.value(self.line, edge.mv)).map(|value| value.score);
        let score = value.or_else(|| Some(quick_search(self.line, edge.mv)?.score));
        BookLine {
            score: score.unwrap_or(Score::Centipawns(0)),
            games: edge.games(),
            results: edge.results.filter(|results| results.games() > 0),
            pv: self.book.best_line(self.line, edge.mv, PV_PLIES, self.pv_options),
        }
    }
}
