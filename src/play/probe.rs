//! A book's candidate moves in a position: those of the first of its files that has a playable one.

use shakmaty::{Chess, Move, Position};

use super::own_lines::RankedNode;
use super::steered::probe_steered;
use super::{By, Candidate, Dropped, Experience, Origin, Ranking, Share, Stage, Steering, share_of, shares, strongest};
use crate::book::{Book, BookKind, Graph, Node, Reached, Value};
use crate::chess::{FIFTY_MOVE_PLIES, Key, Line};
use crate::error::{Error, Result};

/// A third occurrence takes eight plies with no capture or pawn move.
const PLIES_BEFORE_REPETITION: u32 = 7;
/// A main line ends before a move with fewer games than these, in a book that counts them.
const MAIN_LINE_GAMES: u64 = 3;
const MAIN_LINE_PLIES: usize = 40;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ProbeOptions<'a> {
    pub(crate) ranking: Ranking,
    /// Empty allows every move.
    pub(crate) only: &'a [Move],
    pub(crate) steering: Option<&'a Steering>,
    pub(crate) experience: Option<&'a Experience>,
    /// Leaves the club book's model out, whose lines would never end.
    pub(crate) is_counted: bool,
}

/// The book's moves in one position.
#[derive(Debug)]
pub(crate) struct Probe {
    /// Playable ones first, and the heaviest first.
    pub(crate) candidates: Vec<Candidate>,
    /// The facts that they were ranked from.
    pub(crate) node: Node,
    /// The book that they come from; `None` where no book has the position.
    pub(crate) book: Option<usize>,
    pub(crate) stage: Stage,
    /// A book that could not be read, and was passed over so as not to cost the move.
    pub(crate) error: Option<Error>,
}

/// A position, with the keys of the game so far and its own last.
#[derive(Clone, Copy)]
pub(super) struct GamePosition<'a> {
    pub(super) position: &'a Chess,
    pub(super) key: Key,
    pub(super) keys: &'a [Key],
}

impl Book {
    /// The moves under the default options.
    pub(crate) fn default_probe(&self, line: &Line) -> Probe {
        self.probe(line, ProbeOptions::default())
    }

    pub(crate) fn probe(&self, line: &Line, options: ProbeOptions) -> Probe {
        self.probe_game(GamePosition { position: line.position(), key: line.key(), keys: line.keys() }, options)
    }

    /// As [`Book::probe`] during a walk of the counted positions, which a book that cannot be read ends.
    pub(crate) fn probe_walk(&self, graph: &Graph, here: &Reached, options: ProbeOptions) -> Result<Probe> {
        let options = ProbeOptions { is_counted: true, ..options };
        // A shortest way repeats nothing, so only steering asks how the game came here.
        let keys = if options.steering.is_some() { graph.keys(here.index) } else { Vec::new() };
        self.probe_game(GamePosition { position: &here.position, key: here.key, keys: &keys }, options).checked()
    }

    /// The default moves of a position, however the game came to it.
    pub(crate) fn probe_position(&self, key: Key, position: &Chess) -> Probe {
        self.probe_game(GamePosition { position, key, keys: &[] }, ProbeOptions::default())
    }

    /// Gives the library's values to the moves of a book that has none in this position.
    pub(super) fn lend_values(&self, key: Key, position: &Chess, probe: &mut Probe, ranking: Ranking) {
        let has_written_weights = probe.book.is_some_and(|index| self.books()[index].source.has_written_weights(key));
        if has_written_weights || probe.playable().iter().any(|candidate| candidate.edge.value.is_some()) {
            return;
        }
        let Some(node) = self.valued_nodes(key, position).find(|node| node.best_score().is_some()) else {
            return;
        };
        for candidate in &mut probe.candidates {
            // A move that is known to lose must not rank above one of which nothing is known.
            let is_sound = |value: &Value| ranking.judge(Some(*value), node.best_value()).is_none();
            candidate.edge.value = self.value(key, position, candidate.edge.mv).filter(is_sound);
        }
    }

    /// A move and the book's best play after it: by value, or else by weight.
    pub(crate) fn best_line(&self, line: &Line, mv: Move, max_plies: usize, options: ProbeOptions) -> Vec<Move> {
        let mut game = line.with(mv);
        let options = ProbeOptions { only: &[], is_counted: true, ..options };
        // Mate and stalemate leave no book move, so only the draws by rule need a look.
        while game.len() < line.len() + max_plies
            && game.occurrences(game.key()) == 1
            && game.position().halfmoves() < FIFTY_MOVE_PLIES
        {
            let ranked = || strongest(self.probe(&game, options).playable()).map(|best| best.edge.mv);
            let Some(next) = self.plain_strongest(&game, options).or_else(ranked) else { break };
            game.push(next);
        }
        game.moves()[line.len()..].to_vec()
    }

    /// Where the first book has a move, and nothing but its own facts decides.
    fn plain_strongest(&self, line: &Line, options: ProbeOptions) -> Option<Move> {
        let source =
            &self.books().first().filter(|_| options.steering.is_none() && options.experience.is_none())?.source;
        let record = source.counted().unwrap_or(&**source).record(line.key(), line.position()).ok()?;
        let mv = options.ranking.strongest(&record)?.legal_in(line.position())?;
        let game = GamePosition { position: line.position(), key: line.key(), keys: line.keys() };
        (barred(game, options, mv).is_none() && source.own_moves(game.key, game.position).is_empty()).then_some(mv)
    }

    /// A line, continued by the heaviest moves of both sides until the games get thin inside the opening.
    pub(crate) fn main_line(&self, start: &Line, steering: Option<&Steering>) -> Line {
        let mut line = start.clone();
        while line.len() < MAIN_LINE_PLIES && line.occurrences(line.key()) == 1 {
            let probe = self.probe(&line, ProbeOptions { steering, ..ProbeOptions::default() });
            let Some(heaviest) = probe.playable().first().filter(|heaviest| !probe.is_thin(heaviest)) else { break };
            line.push(heaviest.edge.mv);
        }
        line
    }

    fn probe_game(&self, game: GamePosition, options: ProbeOptions) -> Probe {
        let mut probe = match options.steering {
            Some(steering) => probe_steered(self, game, options, steering),
            None => self.probe_books(game, options, |_| true),
        };
        if let Some(experience) = options.experience {
            experience.apply(game.key, &mut probe.candidates);
        }
        probe
    }

    pub(super) fn probe_books(
        &self,
        game: GamePosition,
        options: ProbeOptions,
        is_wanted: impl Fn(Move) -> bool,
    ) -> Probe {
        let mut probe =
            Probe { candidates: Vec::new(), node: Node::default(), book: None, stage: Stage::Free, error: None };
        for (index, book) in self.books().iter().enumerate() {
            if probe.candidates.iter().any(Candidate::is_playable) {
                break;
            }
            let source = book.source.counted().filter(|_| options.is_counted).unwrap_or(&*book.source);
            let ranked = options.ranking.rank_source(source, game.key, game.position, |mv| {
                barred(game, options, mv).or_else(|| (!is_wanted(mv)).then_some(Dropped::Avoided))
            });
            let RankedNode { node, candidates: found } = ranked.unwrap_or_else(|error| {
                probe.error = Some(error);
                RankedNode::default()
            });
            // Where nothing is playable, the first moves that were set aside give the reason.
            if found.iter().any(Candidate::is_playable) || (probe.candidates.is_empty() && !node.is_empty()) {
                probe = Probe { candidates: found, node, book: Some(index), ..probe };
            }
        }
        if let Some(book) = probe.book.map(|index| &self.books()[index]).filter(|book| !book.has_rows()) {
            for candidate in probe.candidates.iter_mut().filter(|candidate| candidate.origin != Origin::Engine) {
                let is_predicted = matches!(book.kind, BookKind::Club) && candidate.edge.results.is_none();
                candidate.origin = if is_predicted { Origin::Model } else { Origin::File };
            }
        }
        probe
    }
}

pub(super) fn barred(game: GamePosition, options: ProbeOptions, mv: Move) -> Option<Dropped> {
    if !options.only.is_empty() && !options.only.contains(&mv) {
        return Some(Dropped::NotSearched);
    }
    if game.position.halfmoves() < PLIES_BEFORE_REPETITION {
        return None;
    }
    let next = game.key.after(game.position, mv);
    (game.keys.iter().filter(|&&key| key == next).count() >= 2).then_some(Dropped::Repetition)
}

impl Probe {
    pub(crate) fn playable(&self) -> &[Candidate] {
        &self.candidates[..self.candidates.partition_point(Candidate::is_playable)]
    }

    /// Whether too few games have a move for it to be theory. On the way to an opening, none is thin.
    pub(crate) fn is_thin(&self, candidate: &Candidate) -> bool {
        let has_counts = candidate.edge.results.is_some() || matches!(candidate.origin, Origin::Engine | Origin::Model);
        self.stage != Stage::Approaching && has_counts && candidate.edge.games() < MAIN_LINE_GAMES
    }

    pub(crate) fn played(&self) -> Vec<Share<Move>> {
        shares(self.playable(), By::Weight).collect()
    }

    /// As the book's people play, mistakes included.
    pub(crate) fn popular(&self) -> Vec<Share<Move>> {
        shares(&self.candidates, By::Popularity).collect()
    }

    /// The chance that weighted play picks this move.
    pub(crate) fn share(&self, candidate: &Candidate) -> f64 {
        share_of(shares(self.playable(), By::Weight), candidate.edge.mv)
    }

    /// For a caller that would rather fail than pass a book over.
    pub(crate) fn checked(mut self) -> Result<Probe> {
        self.error.take().map_or(Ok(self), Err)
    }
}
