//! The move order by which most games come to each position of a walk.

use shakmaty::Move;

use super::{Graph, Step};
use crate::chess::Line;

/// For each position, the step by which most games come to it.
#[derive(Debug)]
pub(crate) struct Routes(Vec<Option<usize>>);

impl Routes {
    /// `flow` is the share of all games that take a step.
    pub(crate) fn likeliest(graph: &Graph, flow: impl Fn(usize) -> f64) -> Routes {
        let mut ways_in: Vec<Option<usize>> = vec![None; graph.len()];
        let mut is_done = vec![false; graph.len()];
        for &index in graph.order() {
            is_done[index] = true;
            for at in graph.step_range(index) {
                let to = graph.steps()[at].to;
                // A step back to a finished position is a repetition.
                if to >= graph.roots() && !is_done[to] && ways_in[to].is_none_or(|way| flow(way) < flow(at)) {
                    ways_in[to] = Some(at);
                }
            }
        }
        Routes(ways_in)
    }

    /// The steps to a position, from the last to the first.
    pub(crate) fn way_back<'a>(&self, graph: &'a Graph, index: usize) -> impl Iterator<Item = &'a Step> {
        let step_into = |index: usize| self.0[index].map(|at| &graph.steps()[at]);
        std::iter::successors(step_into(index), move |step| step_into(step.from))
    }

    pub(crate) fn root_of(&self, graph: &Graph, index: usize) -> usize {
        self.way_back(graph, index).last().map_or(index, |first| first.from)
    }

    pub(crate) fn line(&self, graph: &Graph, index: usize) -> Line {
        let moves: Vec<Move> = self.way_back(graph, index).map(|step| step.mv).collect();
        let mut line = graph.line(self.root_of(graph, index));
        for mv in moves.into_iter().rev() {
            line.push(mv);
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::book::walk::tests::graph_of;

    #[test]
    fn the_usual_move_order_wins_over_the_one_that_was_walked_first() {
        let lines = ["Nc3 c5 e4 d6", "e4 c5 Nc3 d6"].map(|text| Line::read(text).unwrap());
        let graph = graph_of(&lines, Vec::new());
        let is_usual = |at: usize| lines[1].keys().contains(&graph.key(graph.steps()[at].from));
        let routes = Routes::likeliest(&graph, |at| if is_usual(at) { 0.9 } else { 0.1 });
        let end = graph.index(lines[0].key()).unwrap();
        assert_eq!(graph.line(end).moves(), lines[0].moves());
        assert_eq!(routes.line(&graph, end).moves(), lines[1].moves());
    }
}
