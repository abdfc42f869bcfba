//! A book's likeliest positions, and the chance that a game from each of them ends in a selected opening.

use shakmaty::Move;

use super::{ProbeOptions, Share};
use crate::book::{Book, LikelyWalk};
use crate::chess::{KeyMap, Line};
use crate::error::Result;
use crate::names::{Standing, Target};

/// The positions that are looked up besides those of the selected lines, so that any book takes the same time.
/// A game is taken to keep its standing beyond them.
const MAX_POSITIONS: usize = 20_000;
/// The share of a selected move that nobody has played.
const LEAST_SHARE: f64 = 1e-4;

/// A move of the selected lines.
#[derive(Clone, Copy, Debug)]
pub(super) struct SelectedMove {
    pub(super) mv: Move,
    pub(super) lines: u64,
    pub(super) is_own: bool,
    /// It is on the line that stands for one of the openings.
    pub(super) is_defining: bool,
}

/// The chance that a game from a position ends inside the opening.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Prospect {
    pub(super) chance: f64,
    /// The same after the main move, which most of the games that do so play.
    pub(super) after_main_move: f64,
}

/// A position's prospect for each standing that a game may have in it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Outlook([[Prospect; 2]; 2]);

impl Outlook {
    /// For a position from which nothing is known to follow.
    pub(super) const UNCHANGED: Outlook = Outlook([
        [Prospect { chance: 0.0, after_main_move: 0.0 }; 2],
        [Prospect { chance: 1.0, after_main_move: 1.0 }; 2],
    ]);

    pub(super) fn prospect(&self, standing: Standing) -> Prospect {
        self.0[usize::from(standing.is_inside)][usize::from(standing.has_passed)]
    }
}

#[derive(Debug, Default)]
pub(super) struct LikelyGames(LikelyWalk);

impl LikelyGames {
    /// Follows the selected moves, and then the book's, always from the likeliest position.
    pub(super) fn of(book: &Book, selected: &KeyMap<Vec<SelectedMove>>) -> Result<LikelyGames> {
        let mut walk = LikelyWalk::from(Line::default())?;
        for _ in 0..MAX_POSITIONS + selected.len() {
            let Some(here) = walk.take() else { break };
            // A fault in the book shows when it is played from.
            let popular = book.probe_walk(walk.graph(), &here, ProbeOptions::default()).map(|probe| probe.popular());
            let selected_here = selected.get(&here.key).map_or(&[][..], Vec::as_slice);
            for Share { mv, share, .. } in with_selected(popular.unwrap_or_default(), selected_here) {
                let next = walk.follow(&here, mv, share)?;
                if selected.contains_key(&walk.graph().key(next)) {
                    walk.queue(next, f64::INFINITY);
                }
            }
        }
        walk.share_out();
        Ok(LikelyGames(walk))
    }

    pub(super) fn outlooks(&self, target: &Target) -> KeyMap<Outlook> {
        let graph = self.0.graph();
        let mut outlooks =
            Vec::from_iter((0..graph.len()).map(|index| graph.has_steps(index).then_some(Outlook::UNCHANGED)));
        graph.backward(&mut outlooks, |index, later| {
            Some(Outlook([false, true].map(|is_inside| {
                [false, true].map(|has_passed| self.prospect(index, Standing { is_inside, has_passed }, target, later))
            })))
        });
        (0..graph.len()).filter_map(|index| Some((graph.key(index), outlooks[index]?))).collect()
    }

    fn prospect(&self, index: usize, standing: Standing, target: &Target, later: &[Option<Outlook>]) -> Prospect {
        let mut prospect = Prospect::default();
        let mut most_games = 0.0;
        for step in self.0.graph().steps_from(index) {
            let standing = target.arrive(standing, self.0.graph().key(step.to));
            let chance = later[step.to].as_ref().unwrap_or(&Outlook::UNCHANGED).prospect(standing).chance;
            let games = self.0.share(step) * chance;
            prospect.chance += games;
            if games > most_games {
                most_games = games;
                prospect.after_main_move = chance;
            }
        }
        prospect
    }

    /// The positions that their likeliest game comes to inside the opening.
    pub(super) fn standings(&self, target: &Target) -> KeyMap<Standing> {
        let graph = self.0.graph();
        let mut standings = vec![target.start(); graph.len()];
        for step in graph.steps().filter(|&step| graph.is_first_way(step)) {
            standings[step.to] = target.arrive(standings[step.from], graph.key(step.to));
        }
        let changed = standings.into_iter().enumerate().filter(|&(_, standing)| standing != target.start());
        changed.map(|(index, standing)| (graph.key(index), standing)).collect()
    }
}

fn with_selected(mut moves: Vec<Share<Move>>, selected: &[SelectedMove]) -> Vec<Share<Move>> {
    let least_share = if moves.is_empty() { 1.0 / selected.len() as f64 } else { LEAST_SHARE };
    for unplayed in selected {
        if moves.iter().all(|known| known.mv != unplayed.mv) {
            moves.push(Share { mv: unplayed.mv, share: least_share, games: None });
        }
    }
    moves
}
