//! The part of a book that is to grow: its own lines, and those that opponents from another book lead into.

use shakmaty::Move;

use crate::book::{Book, Draft, Graph, roots, walk_from};
use crate::error::{Error, Result};
use crate::play::{ProbeOptions, Steering};

pub(super) struct Region {
    pub(super) graph: Graph,
    /// For each position, whether the selected opening is on the board. The others only lead there.
    pub(super) is_inside: Vec<bool>,
    /// For each step, how often the opponents play it. Empty without opponents.
    pub(super) opponent_shares: Vec<f64>,
}

impl Region {
    /// The opponents' moves are only followed. As moves of the book, it would play them.
    pub(super) fn of(draft: &Draft, steering: Option<&Steering>, opponents: Option<&Book>) -> Result<Region> {
        let mut is_inside = Vec::new();
        let mut opponent_shares = Vec::new();
        let mut starts = roots(draft)?;
        if steering.is_some() {
            starts.truncate(1);
        }
        let graph = walk_from(starts, |walk, here| {
            let mut moves = draft.moves(here);
            let replies = opponents.map(|book| book.probe_walk(walk, here, ProbeOptions::default())).transpose()?;
            let replies = replies.map(|probe| probe.played());
            for reply in replies.iter().flatten() {
                if !moves.contains(&reply.mv) {
                    moves.push(reply.mv);
                }
            }
            let course = steering.map(|steering| steering.course(&walk.keys(here.index)));
            is_inside.push(course.as_ref().is_none_or(|course| course.is_inside()));
            if let Some(course) = course {
                moves.retain(|&mv| course.allows(&here.position, mv) || course.survives(&here.position, mv));
            }
            // The walk makes its steps in this order.
            if let Some(replies) = replies {
                let share = |mv: &Move| replies.iter().find(|reply| reply.mv == *mv).map_or(0.0, |reply| reply.share);
                opponent_shares.extend(moves.iter().map(share));
            }
            Ok(moves)
        })?;
        if !is_inside.contains(&true) {
            return Err(Error::Unmet(
                "the book does not reach that opening; merge its lines in first, or check --opening".into(),
            ));
        }
        Ok(Region { graph, is_inside, opponent_shares })
    }

    /// Whether the opponents' book has a move in this position.
    pub(super) fn is_known_to_opponents(&self, index: usize) -> bool {
        self.opponent_shares
            .get(self.graph.step_range(index))
            .is_some_and(|shares| shares.iter().any(|&share| share > 0.0))
    }
}
