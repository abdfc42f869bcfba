//! A book's distinct positions, ply by ply, in an order drawn by seed.

use crate::book::{Book, Course, Dice, Filter, Steering};
use crate::chess::{KeyMap, Line};

/// A level of a huge book is sampled down to this many positions, or to a few times those wanted.
const MIN_WIDTH: usize = 50_000;

pub(super) struct Stem {
    pub(super) line: Line,
    /// How likely weighted play is to come here.
    chance: f64,
}

/// One ply of the book at a time.
pub(super) struct Stems<'a> {
    book: &'a Book,
    steering: Option<&'a Steering>,
    filter: Filter<'a>,
    dice: Dice,
    width: usize,
    /// Shuffled, with common positions tending to come first.
    pub(super) level: Vec<Stem>,
}

impl<'a> Stems<'a> {
    /// Starts at ply 0.
    pub(super) fn new(
        book: &'a Book,
        steering: Option<&'a Steering>,
        filter: Filter<'a>,
        seed: u64,
        wanted: usize,
    ) -> Stems<'a> {
        let level = vec![Stem { line: Line::default(), chance: 1.0 }];
        Stems { book, steering, filter, dice: Dice::seeded(seed), width: MIN_WIDTH.max(2 * wanted), level }
    }

    pub(super) fn deepen(&mut self) {
        let (mut next, mut places) = (Vec::<Stem>::new(), KeyMap::<usize>::default());
        for stem in &self.level {
            let probe = self.book.probe(&stem.line, &self.filter, self.steering);
            for candidate in probe.playable() {
                let (line, chance) = (stem.line.with(candidate.mv), stem.chance * probe.share(candidate));
                match places.get(&line.key()) {
                    Some(&place) => next[place].chance += chance,
                    None if is_fresh(&line) => {
                        places.insert(line.key(), next.len());
                        next.push(Stem { line, chance });
                    }
                    None => {}
                }
            }
        }
        // A weighted shuffle. The root keeps the main lines from crowding out all the others.
        let mut drawn: Vec<(f64, Stem)> =
            next.into_iter().map(|stem| (-self.dice.fraction().ln() / stem.chance.sqrt(), stem)).collect();
        drawn.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.level = drawn.into_iter().take(self.width).map(|(_, stem)| stem).collect();
    }

    /// The level's lines that have the selected opening on the board.
    pub(super) fn arrived(&self) -> Vec<Line> {
        let has_arrived = |line: &&Line| self.steering.is_none_or(|steering| steering.course(line) == Course::Inside);
        self.level.iter().map(|stem| &stem.line).filter(has_arrived).cloned().collect()
    }
}

/// Whether a game could start here: it is not over, and has not gone round in a circle.
pub(super) fn is_fresh(line: &Line) -> bool {
    line.occurrences(line.key()) == 1 && !line.is_over()
}
