//! Where two books play differently, and how likely each such position is to arise.

use crate::book::{Graph, PackedMove, Routes, SideBySide, Source, Step};
use crate::chess::{Key, Line};
use crate::error::Result;
use crate::play::{By, Ranking, as_written, shares};

/// Shares this close are the same but for rounding to another format's weights.
const SAME_SHARE: f64 = 0.0005;

/// A move that either book plays.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ComparedMove {
    pub(crate) mv: PackedMove,
    /// In each book; 0 where it does not play the move.
    pub(crate) shares: [f64; 2],
}

#[derive(Debug)]
pub(crate) struct Difference {
    pub(crate) key: Key,
    /// `None` where no line of either book leads there.
    pub(crate) line: Option<Line>,
    /// The mean of its chances under each book's own play.
    pub(crate) reach: f64,
    pub(crate) moves: Vec<ComparedMove>,
}

/// A position that differs.
#[derive(Clone, Copy, Debug)]
struct Unlike {
    index: u32,
    /// The share of all games that go on by other moves here.
    changed_games: f32,
}

#[derive(Debug)]
pub(crate) struct Comparison {
    graph: Graph,
    /// Each book's, for each step.
    shares: Vec<[f64; 2]>,
    reach: Vec<f64>,
    routes: Routes,
    unlike: Vec<Unlike>,
    overlap: Overlap,
}

/// The positions in which both books have a move, or only one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Overlap {
    pub(crate) shared: usize,
    pub(crate) only_first: usize,
    pub(crate) only_second: usize,
}

pub(crate) fn diff(first: &dyn Source, second: &dyn Source) -> Result<Comparison> {
    let mut graph = Graph::default();
    let shares = list_both(&mut graph, SideBySide::new(vec![as_written(first)?, as_written(second)?])?)?;
    graph.link_whole()?;
    let is_played =
        [0, 1].map(|book| Vec::from_iter((0..graph.len()).map(|index| plays(&graph, &shares, book, index))));
    // Where a book has no move, the game goes on by the other's, or else by any that is known.
    let share = |book: usize, step: Step| match [book, 1 - book].into_iter().find(|&book| is_played[book][step.from]) {
        Some(book) => shares.get(step.at).map_or(0.0, |both| both[book]),
        None => 1.0 / graph.steps_from(step.from).count() as f64,
    };
    let [mut reach, other] = [0, 1].map(|book| graph.forward(graph.one_game(), |step| share(book, step)));
    let routes =
        Routes::likeliest(&graph, |step| reach[step.from] * share(0, step) + other[step.from] * share(1, step));
    for (mean, chance) in reach.iter_mut().zip(other) {
        *mean = mean.midpoint(chance);
    }
    let mut comparison = Comparison { graph, shares, reach, routes, unlike: Vec::new(), overlap: Overlap::default() };
    comparison.compare();
    Ok(comparison)
}

/// Lists the moves that either book knows, and returns their shares.
fn list_both(graph: &mut Graph, mut books: SideBySide) -> Result<Vec<[f64; 2]>> {
    let mut all_shares = Vec::new();
    let mut records = Vec::new();
    let mut moves = Vec::new();
    while let Some(key) = books.next_position(&mut records)? {
        for found in &records {
            let candidates = Ranking::default().rank(&found.record, |_| None);
            for candidate in &candidates {
                entry(&mut moves, candidate.edge.mv);
            }
            for played in shares(&candidates, By::Weight) {
                entry(&mut moves, played.mv).shares[found.book] = played.share;
            }
        }
        graph.list(key, moves.iter().map(|known| known.mv))?;
        all_shares.extend(moves.drain(..).map(|known| known.shares));
    }
    Ok(all_shares)
}

fn entry(moves: &mut Vec<ComparedMove>, mv: PackedMove) -> &mut ComparedMove {
    let at = moves.iter().position(|known| known.mv == mv).unwrap_or(moves.len());
    moves.extend((at == moves.len()).then_some(ComparedMove { mv, shares: [0.0; 2] }));
    &mut moves[at]
}

fn plays(graph: &Graph, shares: &[[f64; 2]], book: usize, index: usize) -> bool {
    graph.steps_from(index).any(|step| shares.get(step.at).is_some_and(|both| both[book] > 0.0))
}

impl Comparison {
    fn compare(&mut self) {
        let mut moves = Vec::new();
        for index in 0..self.graph.len() {
            self.find_moves(index, &mut moves);
            match [0, 1].map(|book| moves.iter().any(|known| known.shares[book] > 0.0)) {
                [true, true] => self.overlap.shared += 1,
                [true, false] => self.overlap.only_first += 1,
                [false, true] => self.overlap.only_second += 1,
                [false, false] => {}
            }
            let both = || moves.iter().map(|known| known.shares);
            if both().any(|[one, other]| one.min(other) == 0.0 || (one - other).abs() >= SAME_SHARE) {
                let distance = 1.0 - both().map(|[one, other]| one.min(other)).sum::<f64>();
                self.unlike.push(Unlike { index: index as u32, changed_games: (self.reach[index] * distance) as f32 });
            }
        }
    }

    /// Only a position that is reached can show which moves are legal, and join castling's two spellings.
    fn find_moves(&self, index: usize, moves: &mut Vec<ComparedMove>) {
        let linked = self.graph.steps_from(index).map(|step| (step.at, PackedMove::of(step.mv)));
        let listed = self.graph.unlinked(index).filter(|_| !self.graph.is_reached(index));
        moves.clear();
        for (at, mv) in linked.chain(listed) {
            if let Some(&[first, second]) = self.shares.get(at).filter(|&&shares| shares != [0.0; 2]) {
                let known = entry(moves, mv);
                known.shares = [known.shares[0] + first, known.shares[1] + second];
            }
        }
    }

    /// The positions that differ.
    pub(crate) fn len(&self) -> usize {
        self.unlike.len()
    }

    pub(crate) fn overlap(&self) -> Overlap {
        self.overlap
    }

    /// Those that change most games, with the likeliest first.
    pub(crate) fn largest(&mut self, limit: usize) -> impl Iterator<Item = Difference> {
        let likelier = |one: &Unlike, other: &Unlike| {
            let [one, other] = [one.index as usize, other.index as usize];
            let nearness = |index: usize| (self.graph.ply(index), index);
            self.reach[other].total_cmp(&self.reach[one]).then_with(|| nearness(one).cmp(&nearness(other)))
        };
        let count = limit.min(self.unlike.len());
        if count < self.unlike.len() {
            self.unlike.select_nth_unstable_by(count, |one, other| {
                other.changed_games.total_cmp(&one.changed_games).then_with(|| likelier(one, other))
            });
        }
        self.unlike[..count].sort_unstable_by(likelier);
        self.unlike[..count].iter().map(|unlike| self.difference(unlike.index as usize))
    }

    fn difference(&self, index: usize) -> Difference {
        let mut moves = Vec::new();
        self.find_moves(index, &mut moves);
        let line = self.graph.is_reached(index).then(|| self.routes.line(&self.graph, index));
        Difference { key: self.graph.key(index), line, reach: self.reach[index], moves }
    }
}
