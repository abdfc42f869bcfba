//! The moves that a player would pick, in the positions that its opponents are likeliest to lead to, as a book.

use shakmaty::{Color, Move, Position};

use crate::book::tbk::BookNotes;
use crate::book::{Book, Edge, Edit, LikelyWalk, MemoryBook, Node, OpenBook, Reached, packed};
use crate::chess::{Line, after};
use crate::error::Result;
use crate::play::{Player, ProbeOptions, Stage, share_of};

/// The share of a move that no opponent is known to play.
const LEAST_SHARE: f64 = 1e-3;

pub(crate) struct PickedMoves<'a> {
    pub(crate) player: &'a Player,
    /// Each is as likely as the others.
    pub(crate) opponents: &'a [Book],
    pub(crate) colors: &'a [Color],
    pub(crate) positions: usize,
    pub(crate) max_ply: usize,
}

impl PickedMoves<'_> {
    /// Each position comes after one that leads to it, so all can be reached.
    pub(crate) fn book(&self) -> Result<OpenBook> {
        let book = self.player.book();
        book.books().iter().try_for_each(|book| book.source.expect_walk())?;
        let mut walks = Vec::new();
        for &color in self.colors {
            walks.push((color, LikelyWalk::from(Line::default())?));
        }
        let notes = BookNotes { is_fixed_by_merge: true, ..BookNotes::default() };
        let mut selected = MemoryBook { notes, ..MemoryBook::default() };
        while selected.graph.len() < self.positions
            && let Some((color, walk)) = walks.iter_mut().max_by_key(|(_, walk)| walk.next_reach().to_bits())
            && let Some(here) = walk.take()
        {
            if walk.graph().ply(here.index) >= self.max_ply {
                continue;
            }
            if here.position.turn() == *color {
                selected.add(here.key, &packed(self.follow_ours(walk, &here)?), [])?;
            } else {
                self.follow_theirs(walk, &here)?;
            }
        }
        Ok(OpenBook::in_memory(&book.books()[0].name, selected))
    }

    /// Returns the moves, with their weights fixed.
    fn follow_ours(&self, walk: &mut LikelyWalk, here: &Reached) -> Result<Node> {
        let options = ProbeOptions { is_counted: true, ..self.player.probe_options(here.position.turn()) };
        let probe = self.player.probe_with(&walk.graph().line(here.index), options).checked()?;
        let mut node = Node { name: probe.node.name.clone(), ..Node::default() };
        if matches!(probe.stage, Stage::SetUp | Stage::Lost) {
            return Ok(Node::default());
        }
        for pick in self.player.picks(&probe) {
            let edge = pick.candidate.edge.clone();
            walk.follow(here, edge.mv, pick.share)?;
            node.edges.push(Edge { weight: Some(pick.weight), edit: Some(Edit::Weighted), ..edge });
        }
        Ok(if node.edges.is_empty() { Node::default() } else { node })
    }

    /// Any move at all that the book has an answer to.
    fn follow_theirs(&self, walk: &mut LikelyWalk, here: &Reached) -> Result<()> {
        let mut played = Vec::new();
        for opponent in self.opponents {
            played.push(opponent.probe_walk(walk.graph(), here, ProbeOptions::default())?.popular());
        }
        let is_answered =
            |&mv: &Move| self.player.book().has(here.key.after(&here.position, mv), &after(&here.position, mv));
        for mv in here.position.legal_moves().into_iter().filter(is_answered) {
            let total: f64 = played.iter().map(|shares| share_of(shares.iter().copied(), mv)).sum();
            walk.follow(here, mv, (total / played.len() as f64).max(LEAST_SHARE))?;
        }
        Ok(())
    }
}
