//! Steering plays as people did in the games that became the selected opening: each move's weight is multiplied by
//! the chance that a game which goes on from it ends under a selected name.

use shakmaty::{Chess, Move};

use super::Candidate;
use super::likely_games::{LikelyGames, Outlook, Prospect, SelectedMove};
use super::ranking::sort;
use super::setup::SetUp;
use crate::book::Book;
use crate::chess::{Key, KeyMap, Line};
use crate::names::{Standing, Target};

/// A move leaves the opening if it makes it less than half as likely as the main move or the defining line does, or as it
/// was at the start.
const LEAST_RATIO: f64 = 0.5;
/// Small weights are scaled up to this, so that rounding keeps their proportions.
const FINE_WEIGHT: f64 = 10_000.0;

/// Where a game stands with the selected openings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Nothing is selected.
    Free,
    Approaching,
    Inside,
    /// The name is out of reach, and the move is one of the opening's set-up.
    SetUp,
    Lost,
}

#[derive(Debug)]
pub(crate) struct Steering {
    target: Target,
    selected_moves: KeyMap<Vec<SelectedMove>>,
    outlooks: KeyMap<Outlook>,
    /// For a game from a FEN, whose earlier positions are unknown.
    usual_standings: KeyMap<Standing>,
    pub(super) set_up: SetUp,
}

impl Steering {
    pub(crate) fn new(book: &Book, mut target: Target) -> Steering {
        let selected_moves = selected_moves(&target);
        // Its budget is far below any limit of size.
        let games = LikelyGames::of(book, &selected_moves).unwrap_or_default();
        let outlooks = games.outlooks(&target);
        // Where most games leave a name for others of its family, it is only the start of the opening that is meant.
        let inside = Standing { is_inside: true, has_passed: false };
        target.include_branches(|trunk| {
            outlooks.get(&trunk).is_some_and(|outlook| outlook.prospect(inside).chance < LEAST_RATIO)
        });
        let mut steering = Steering {
            selected_moves,
            outlooks: games.outlooks(&target),
            usual_standings: games.standings(&target),
            set_up: SetUp::default(),
            target,
        };
        steering.set_up = SetUp::of(&book.main_line(&Line::default(), Some(&steering)));
        steering
    }

    pub(crate) fn target(&self) -> &Target {
        &self.target
    }

    /// `keys` are the game's positions, with the present one last.
    pub(crate) fn course(&self, keys: &[Key]) -> Course<'_> {
        self.course_in(keys.last().copied().unwrap_or(Key::START), self.standing(keys))
    }

    pub(crate) fn standing(&self, keys: &[Key]) -> Standing {
        let usual = keys.first().and_then(|first| self.usual_standings.get(first));
        let start = usual.copied().unwrap_or(self.target.start());
        keys.iter().fold(start, |standing, &key| self.target.arrive(standing, key))
    }

    pub(crate) fn course_in(&self, key: Key, standing: Standing) -> Course<'_> {
        let at_start = self.prospect(Key::START, self.target.start()).chance;
        Course {
            steering: self,
            key,
            standing,
            at_start,
            after_main_move: self.prospect(key, standing).after_main_move,
        }
    }

    /// Whether a game that ends here is in a selected opening.
    pub(crate) fn admits(&self, keys: &[Key]) -> bool {
        self.course(keys).is_inside()
    }

    /// Whether a selected line of the user's plays this move.
    pub(crate) fn has_own_move(&self, key: Key, mv: Move) -> bool {
        self.selected_moves.get(&key).into_iter().flatten().any(|selected| selected.is_own && selected.mv == mv)
    }

    fn prospect(&self, key: Key, standing: Standing) -> Prospect {
        self.outlooks.get(&key).unwrap_or(&Outlook::UNCHANGED).prospect(standing)
    }
}

/// The steering of one game, in its present position.
#[derive(Clone, Copy)]
pub(crate) struct Course<'a> {
    pub(super) steering: &'a Steering,
    key: Key,
    standing: Standing,
    /// The chances that a move's is compared with.
    at_start: f64,
    after_main_move: f64,
}

impl<'a> Course<'a> {
    pub(crate) fn is_inside(&self) -> bool {
        self.standing.is_inside
    }

    /// The chance that the game ends inside the opening.
    pub(crate) fn chance(&self) -> f64 {
        self.steering.prospect(self.key, self.standing).chance
    }

    /// Whether a move keeps to the opening. Of several openings, even the rarest keeps its defining line.
    pub(crate) fn allows(&self, position: &Chess, mv: Move) -> bool {
        self.keeps(position, mv)
            || (self.defining_moves().any(|defining| defining == mv)
                && !self.steering.target.excludes(self.key.after(position, mv)))
    }

    fn defining_moves(&self) -> impl Iterator<Item = Move> {
        self.selected_moves().iter().filter(|selected| selected.is_defining).map(|selected| selected.mv)
    }

    /// Whether the opening is still to be had after a move, though we might not choose it.
    pub(crate) fn survives(&self, position: &Chess, mv: Move) -> bool {
        self.is_likely(position, mv, self.at_start)
    }

    pub(super) fn keeps(&self, position: &Chess, mv: Move) -> bool {
        let defining = self.defining_moves().map(|defining| self.chance_after(position, defining));
        self.is_likely(position, mv, defining.fold(self.at_start.max(self.after_main_move), f64::max))
    }

    fn is_likely(&self, position: &Chess, mv: Move, compared_with: f64) -> bool {
        let chance = self.chance_after(position, mv);
        chance > 0.0 && chance >= LEAST_RATIO * compared_with
    }

    pub(super) fn selected_moves(&self) -> &'a [SelectedMove] {
        self.steering.selected_moves.get(&self.key).map_or(&[], Vec::as_slice)
    }

    /// Multiplies the weights of the playable moves by their chances.
    pub(super) fn weigh(&self, position: &Chess, candidates: &mut [Candidate]) {
        let count = candidates.partition_point(Candidate::is_playable);
        let playable = &mut candidates[..count];
        let chances = Vec::from_iter(playable.iter().map(|known| self.chance_after(position, known.edge.mv)));
        if chances.iter().all(|&chance| chance == chances[0]) {
            return;
        }
        let likeliest = chances.iter().copied().fold(0.0, f64::max);
        let scale = (FINE_WEIGHT / playable[0].weight as f64).max(1.0);
        for (candidate, chance) in playable.iter_mut().zip(chances) {
            candidate.weight = (candidate.weight as f64 * scale * (chance / likeliest)).round().max(1.0) as u64;
        }
        sort(candidates);
    }

    pub(super) fn chance_after(&self, position: &Chess, mv: Move) -> f64 {
        let next = self.key.after(position, mv);
        self.steering.prospect(next, self.steering.target.arrive(self.standing, next)).chance
    }
}

fn selected_moves(target: &Target) -> KeyMap<Vec<SelectedMove>> {
    let mut positions = KeyMap::<Vec<SelectedMove>>::default();
    for selected in target.lines() {
        for (&key, &mv) in selected.line.keys().iter().zip(selected.line.moves()).take(selected.plies) {
            let moves = positions.entry(key).or_default();
            match moves.iter_mut().find(|known| known.mv == mv) {
                Some(known) => {
                    known.lines += 1;
                    known.is_own |= selected.is_own;
                    known.is_defining |= selected.is_defining;
                }
                None => moves.push(SelectedMove {
                    mv,
                    lines: 1,
                    is_own: selected.is_own,
                    is_defining: selected.is_defining,
                }),
            }
        }
    }
    positions
}
