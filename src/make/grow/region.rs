//! The part of a book that is to grow: its own lines, and those that opponents from another book lead into.

use shakmaty::Move;

use crate::book::{Book, Graph, Onward, Reached, Step};
use crate::chess::Key;
use crate::error::{Error, Result};
use crate::play::{ProbeOptions, Share, Steering, share_of};

/// Their moves are only followed. As moves of the book, it would play them.
#[derive(Default)]
pub(super) struct Opponents {
    book: Option<Book>,
    /// For each position in which they have any.
    replies: Vec<(usize, Vec<Share<Move>>)>,
}

impl Opponents {
    pub(super) fn new(book: Option<Book>) -> Opponents {
        Opponents { book, replies: Vec::new() }
    }

    pub(super) fn visit(&mut self, graph: &Graph, here: &Reached, onward: &mut Onward) -> Result<()> {
        let Some(book) = &self.book else { return Ok(()) };
        let replies = book.probe_walk(graph, here, ProbeOptions::default())?.played();
        for reply in &replies {
            if !onward.moves.contains(&reply.mv) {
                onward.moves.push(reply.mv);
            }
        }
        self.replies.extend((!replies.is_empty()).then_some((here.index, replies)));
        Ok(())
    }

    /// For each step, how often they play it. Empty without opponents.
    fn shares(&self, graph: &Graph) -> Vec<f64> {
        let mut shares = vec![0.0; if self.book.is_some() { graph.step_count() } else { 0 }];
        for (index, replies) in &self.replies {
            for step in graph.steps_from(*index) {
                shares[step.at] = share_of(replies.iter().copied(), step.mv);
            }
        }
        shares
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RegionPart {
    Outside,
    /// It leads to the selected opening.
    OnTheWay,
    Inside,
}

pub(super) struct Region {
    /// For each position.
    pub(super) places: Vec<RegionPart>,
    /// For each step, whether it keeps to the region.
    is_open: Vec<bool>,
    pub(super) opponent_shares: Vec<f64>,
}

impl Region {
    pub(super) fn of(graph: &Graph, steering: Option<&Steering>, opponents: &Opponents) -> Result<Region> {
        let is_whole = steering.is_none();
        let place =
            |index: usize| if is_whole && graph.is_reached(index) { RegionPart::Inside } else { RegionPart::Outside };
        let mut region = Region {
            places: (0..graph.len()).map(place).collect(),
            is_open: vec![is_whole; graph.step_count()],
            opponent_shares: opponents.shares(graph),
        };
        if let Some(steering) = steering {
            region.keep_to(steering, graph);
        }
        if !region.places.contains(&RegionPart::Inside) {
            return Err(Error::Unmet(
                "the book does not reach that opening; merge its lines in first, or check --opening".into(),
            ));
        }
        Ok(region)
    }

    fn keep_to(&mut self, steering: &Steering, graph: &Graph) {
        let mut standings = vec![None; graph.len()];
        standings[graph.roots()[0]] = Some(steering.standing(&[Key::START]));
        for step in graph.steps_in_order() {
            let Some(standing) = standings[step.from] else { continue };
            let course = steering.course_in(graph.key(step.from), standing);
            let position = graph.replay(step.from).position;
            if course.allows(&position, step.mv) || course.survives(&position, step.mv) {
                self.is_open[step.at] = true;
                standings[step.to].get_or_insert(steering.target().arrive(standing, graph.key(step.to)));
            }
        }
        for (place, standing) in self.places.iter_mut().zip(standings) {
            *place = standing.map_or(RegionPart::Outside, |own| {
                if own.is_inside { RegionPart::Inside } else { RegionPart::OnTheWay }
            });
        }
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = usize> {
        (0..self.places.len()).filter(|&index| self.places[index] != RegionPart::Outside)
    }

    pub(super) fn steps_from(&self, graph: &Graph, index: usize) -> impl Iterator<Item = Step> + Clone {
        graph.steps_from(index).filter(|step| self.is_open[step.at])
    }

    pub(super) fn is_played_by_opponents(&self, step: Step) -> bool {
        self.opponent_shares.get(step.at).is_some_and(|&share| share > 0.0)
    }
}
