//! Builds a repertoire: an answer in every position that enough games would reach.

mod answer;
mod chapters;

use shakmaty::{Chess, Color, Move, Position};

use self::answer::{Coach, SoundMove};
use self::chapters::FillStep;
use super::Repertoire;
use crate::book::Book;
use crate::bundled;
use crate::chess::{Key, KeyMap, KeySet, Line, Tree, material};
use crate::error::Result;
use crate::play::{By, Share, Steering, shares};
use crate::report::Report;
use crate::threads::{cores, in_parallel};

/// An opponent's move that gives away so many centipawns is a mistake.
const MISTAKE: i32 = 100;
/// The answers that it may take to win the material, or to show that there is none to win.
const PUNISHING_MOVES: u8 = 3;
/// In pawns.
const PIECE: i32 = 3;
/// The highest band of the club book.
const STRONG_CLUB: u32 = 1900;
const MAX_PLIES: usize = 60;

pub(crate) struct FillOptions<'a> {
    pub(crate) repertoire: &'a Repertoire,
    pub(crate) opponents: &'a Book,
    /// Where the answers come from.
    pub(crate) masters: &'a Book,
    pub(crate) steering: Option<&'a Steering>,
    /// Shares are of the games that start so.
    pub(crate) opening: &'a Line,
    /// The share of games that makes a position worth an answer.
    pub(crate) least_reach: f64,
    /// For the new chapter.
    pub(crate) title: &'a str,
}

#[derive(Debug, Default)]
pub(crate) struct Filled {
    /// The new chapters; empty where nothing was missing.
    pub(crate) pgn: String,
    /// The likely positions that the user had an answer in.
    pub(crate) known: usize,
    pub(crate) new: usize,
    /// New answers that only the built-in search has judged.
    pub(crate) unchecked: usize,
    /// How many of the owner's moves in an average game are in the repertoire.
    pub(crate) mean_moves: f64,
}

/// A position of the repertoire, by the likeliest way to it.
#[derive(Clone)]
struct Stop {
    line: Line,
    node: usize,
    reach: f64,
    /// After the opponent's mistake: the answers that may still be given whatever the reach, and our material before it.
    punishment: Option<Punishment>,
}

#[derive(Clone, Copy)]
struct Punishment {
    moves_left: u8,
    material: i32,
}

/// A move from a position of one ply to a position of the next.
struct Way<'a> {
    from: &'a Stop,
    mv: Move,
    flow: f64,
    step: FillStep,
    punishment: Option<Punishment>,
}

/// What we may play in a position.
enum Choices {
    Own(Vec<Share<Move>>),
    New(Vec<SoundMove>),
}

struct Filler<'a> {
    options: &'a FillOptions<'a>,
    coach: Coach<'a>,
    steps: Tree<FillStep>,
    seen: KeySet,
    filled: Filled,
}

pub(crate) fn fill(options: &FillOptions, report: &mut dyn Report) -> Result<Filled> {
    if let Some(steering) = options.steering {
        options.repertoire.check_allows(options.masters, steering)?;
    }
    report.stage("finding answers", 0);
    let club = Book::new(options.masters.library.clone(), vec![bundled::club(STRONG_CLUB)]);
    let coach = Coach { masters: options.masters, club, steering: options.steering };
    let mut steps = Tree::new(Chess::default());
    let mut node = Tree::<FillStep>::ROOT;
    for (position, mv) in options.opening.steps() {
        let is_known = options.repertoire.moves(Key::of(&position)).any(|known| known == mv);
        let is_new = position.turn() == options.repertoire.color && !is_known;
        node = steps.add(node, mv, FillStep { is_new, ..FillStep::default() });
    }
    let seen = options.opening.keys().iter().copied().collect();
    let mut filler = Filler { options, coach, steps, seen, filled: Filled::default() };
    let mut level = vec![Stop { line: options.opening.clone(), node, reach: 1.0, punishment: None }];
    while level.first().is_some_and(|stop| stop.line.len() < options.opening.len() + MAX_PLIES) {
        let mut ways = Vec::new();
        if level[0].line.position().turn() == options.repertoire.color {
            for (stop, choices) in level.iter().zip(filler.choices(&level)?) {
                filler.add_our_moves(stop, choices, &mut ways);
            }
        } else {
            for stop in &level {
                filler.add_their_moves(stop, &mut ways)?;
            }
        }
        level = filler.next_level(ways);
        report.progress(filler.filled.new as u64);
    }
    Ok(Filled {
        pgn: chapters::write(&filler.steps, options.title, options.repertoire.color, &options.masters.library),
        ..filler.filled
    })
}

impl Filler<'_> {
    /// On all cores, since some positions need a search. Those are the rarer ones, so the positions are dealt out in turn.
    fn choices(&self, level: &[Stop]) -> Result<Vec<Choices>> {
        let threads = cores().min(level.len());
        let mut parts = in_parallel(0..threads, |first| {
            Vec::from_iter(level.iter().skip(first).step_by(threads).map(|stop| self.choices_in(&stop.line)))
                .into_iter()
        });
        (0..level.len()).filter_map(|place| parts[place % threads].next()).collect()
    }

    fn choices_in(&self, line: &Line) -> Result<Choices> {
        let listed = self.options.repertoire.candidates(line.key(), line.position())?;
        let own = Vec::from_iter(shares(listed.iter().filter(|candidate| candidate.is_playable()), By::Popularity));
        let avoided = Vec::from_iter(listed.iter().map(|candidate| candidate.edge.mv));
        Ok(if own.is_empty() { Choices::New(self.coach.answers(line, &avoided)) } else { Choices::Own(own) })
    }

    fn add_our_moves<'s>(&mut self, from: &'s Stop, choices: Choices, ways: &mut Vec<Way<'s>>) {
        let Stop { ref line, reach, punishment, .. } = *from;
        match choices {
            Choices::Own(moves) => {
                self.filled.known += 1;
                ways.extend(moves.into_iter().enumerate().map(|(place, Share { mv, share, .. })| {
                    let step = FillStep { is_favourite: place == 0, ..FillStep::default() };
                    Way { from, mv, flow: reach * share, step, punishment }
                }));
            }
            Choices::New(answers) => {
                let transposes = |answer: &&SoundMove| {
                    let key = line.key().after(line.position(), answer.mv);
                    self.options.repertoire.has(key)
                        || self.seen.contains(&key)
                        || ways.iter().any(|way| way.key() == key)
                };
                let Some(answer) = answers.iter().find(transposes).or(answers.first()) else { return };
                self.filled.new += 1;
                self.filled.unchecked += usize::from(answer.score.is_none());
                ways.push(Way {
                    from,
                    mv: answer.mv,
                    flow: reach,
                    step: FillStep { is_new: true, ..FillStep::default() },
                    punishment,
                });
            }
        }
        self.filled.mean_moves += reach;
    }

    fn add_their_moves<'s>(&self, stop: &'s Stop, ways: &mut Vec<Way<'s>>) -> Result<()> {
        let line = &stop.line;
        let mut candidates = self.options.opponents.default_probe(line).checked()?.candidates;
        if let Some(allowed) = self.first_moves(line) {
            candidates.retain(|candidate| allowed.contains(&candidate.edge.mv));
        }
        let mut moves = Vec::from_iter(shares(&candidates, By::Popularity));
        moves.sort_by(|one, other| other.share.total_cmp(&one.share));
        let mut punishment = stop.punishment.filter(|punishment| !punishment.is_done(line));
        for Share { mv, share, .. } in moves {
            let flow = stop.reach * share;
            let is_mistake =
                flow >= self.options.least_reach && self.loss(line, mv).is_some_and(|loss| loss >= MISTAKE);
            // Only the likeliest reply is followed for its own sake.
            let goes_on = punishment.take().map(|going| Punishment { moves_left: going.moves_left - 1, ..going });
            let begins = Punishment { moves_left: PUNISHING_MOVES - 1, material: -material(line.position()) };
            let step = FillStep { is_mistake, ..FillStep::default() };
            ways.push(Way { from: stop, mv, flow, step, punishment: is_mistake.then_some(begins).or(goes_on) });
        }
        Ok(())
    }

    /// The opponent's first moves that the opening is for. Any later move needs an answer, whatever its name. An opening
    /// of White's that arises against several first moves is meant for them all.
    fn first_moves(&self, line: &Line) -> Option<Vec<Move>> {
        let course = self.options.steering.filter(|_| line.len() < 2)?.course(line.keys());
        let mut moves = line.position().legal_moves().to_vec();
        moves.retain(|&mv| course.survives(line.position(), mv));
        Some(moves).filter(|moves| self.options.repertoire.color == Color::Black || moves.len() == 1)
    }

    /// By the masters' values, of the move or else of the position after it.
    fn loss(&self, line: &Line, mv: Move) -> Option<i32> {
        let masters = self.options.masters;
        let best_in =
            |line: &Line| masters.valued_nodes(line.key(), line.position()).find_map(|node| node.best_score());
        let score =
            masters.value(line, mv).map(|value| value.score).or_else(|| Some(best_in(&line.with(mv))?.before_move()));
        Some(best_in(line)?.value() - score?.value())
    }

    /// Adds the ways that matter to the tree, and returns their new positions, the likeliest first.
    fn next_level(&mut self, mut ways: Vec<Way>) -> Vec<Stop> {
        let mut reaches = KeyMap::<f64>::default();
        for way in &ways {
            *reaches.entry(way.key()).or_default() += way.flow;
        }
        // Stable, so that the user's moves keep their order.
        ways.sort_by(|one, other| other.flow.total_cmp(&one.flow));
        let mut level = Vec::new();
        for way in ways {
            let reach = reaches[&way.key()];
            let is_ours = way.from.line.position().turn() == self.options.repertoire.color;
            let transposes = self.seen.contains(&way.key());
            let is_likely = if transposes { way.flow } else { reach } >= self.options.least_reach;
            if is_ours || is_likely || way.punishment.is_some() {
                let node = self.steps.add(way.from.node, way.mv, FillStep { transposes, ..way.step });
                if self.seen.insert(way.key()) {
                    level.push(Stop { line: way.from.line.with(way.mv), node, reach, punishment: way.punishment });
                }
            }
        }
        level.sort_by(|one, other| other.reach.total_cmp(&one.reach));
        level
    }
}

impl Way<'_> {
    fn key(&self) -> Key {
        self.from.line.key().after(self.from.line.position(), self.mv)
    }
}

impl Punishment {
    /// The opponent is to move. The point is made early once a piece is won, and nothing can be taken back.
    fn is_done(self, line: &Line) -> bool {
        let position = line.position();
        let is_quiet = !position.is_check() && position.capture_moves().is_empty();
        self.moves_left == 0 || (is_quiet && -material(position) >= self.material + PIECE)
    }
}
