//! Builds a repertoire: an answer in every position that enough games would reach.

mod answer;
mod chapters;

use std::sync::Arc;

use shakmaty::{Chess, Color, Move, Position};

use self::answer::{Coach, SoundMove};
use self::chapters::FillStep;
use super::Repertoire;
use super::traps::{Mistake, PUNISHING_MOVES, has_won_piece, mistakes};
use crate::book::Book;
use crate::bundled;
use crate::chess::{Key, KeyMap, KeySet, Line, Tree, material, numbered};
use crate::error::Result;
use crate::play::{By, Origin, Player, Policy, Practical, Share, Steering, share_of, shares};
use crate::report::Report;
use crate::threads::{cores, in_parallel};
use crate::view::percent;

/// What one more position to learn must add to the expected score, in as many games as reach the rarest position.
const POSITION_COST: f64 = 0.01;
/// The expected score that club players throw away with a usual move. A position in which they lose several times as
/// much is worth learning though it is that much rarer, up to a limit.
const USUAL_DANGER: f64 = 0.03;
const MAX_URGENCY: f64 = 6.0;
/// The part of that which makes one mistake worth a comment.
const WORTH_A_COMMENT: f64 = USUAL_DANGER / 2.0;
/// The share that makes a first move of the masters' a main one.
const MAIN_FIRST_MOVE: f64 = 0.05;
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
    sequel: Option<Sequel>,
}

/// The opponent's likeliest replies that are followed whatever their reach: to punish a mistake, or on the way to one.
#[derive(Clone, Copy)]
struct Sequel {
    moves_left: usize,
    /// Ours, before it began.
    material: i32,
}

/// A move from a position of one ply to a position of the next.
struct Way<'a> {
    from: &'a Stop,
    mv: Move,
    flow: f64,
    step: FillStep,
    sequel: Option<Sequel>,
    /// Of the opponent's replies.
    is_commonest: bool,
}

/// What we may play in a position.
enum Choices {
    Own(Vec<Share<Move>>),
    New(Vec<SoundMove>),
}

struct Filler<'a> {
    options: &'a FillOptions<'a>,
    coach: Coach<'a>,
    practical: Arc<Practical>,
    steps: Tree<FillStep>,
    seen: KeySet,
    filled: Filled,
}

pub(crate) fn fill(options: &FillOptions, report: &mut dyn Report) -> Result<Filled> {
    if let Some(steering) = options.steering {
        options.repertoire.check_allows(options.masters, steering)?;
    }
    report.stage("finding answers", 0);
    let practical = Arc::new(Practical::new(&Player::new(options.masters), options.opponents)?);
    let mut player = Player::new(options.masters).policy(Policy::Practical);
    player.prepare(Some(practical.clone()));
    let coach = Coach {
        player,
        club: options.masters.with_only(bundled::club(STRONG_CLUB)),
        steering: options.steering,
        is_system: options.steering.is_some_and(|steering| is_system(options, steering)),
    };
    let mut steps = Tree::new(Chess::default());
    let mut node = Tree::<FillStep>::ROOT;
    for (position, mv) in options.opening.steps() {
        let is_known = options.repertoire.moves(Key::of(&position)).any(|known| known == mv);
        let is_new = position.turn() == options.repertoire.color() && !is_known;
        node = steps.add(node, mv, FillStep { is_new, ..FillStep::default() });
    }
    let seen = options.opening.keys().iter().copied().collect();
    let mut filler = Filler { options, coach, practical, steps, seen, filled: Filled::default() };
    let mut level = vec![Stop { line: options.opening.clone(), node, reach: 1.0, sequel: None }];
    while level.first().is_some_and(|stop| stop.line.len() < options.opening.len() + MAX_PLIES) {
        let mut ways = Vec::new();
        if level[0].line.position().turn() == options.repertoire.color() {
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
        pgn: chapters::write(&filler.steps, options.title, options.repertoire.color(), options.masters.library()),
        ..filler.filled
    })
}

/// The opponent's moves after a line that leave the opening to be had.
fn surviving(steering: &Steering, line: &Line) -> Vec<Move> {
    let course = steering.course(line.keys());
    line.position().legal_moves().into_iter().filter(|&mv| course.survives(line.position(), mv)).collect()
}

/// A system arises against several of the opponent's main first moves.
fn is_system(options: &FillOptions, steering: &Steering) -> bool {
    let main_line = options.masters.main_line(&Line::default(), Some(steering));
    let line = main_line.prefix(options.repertoire.color().fold_wb(1, 0));
    let popular = options.masters.default_probe(&line).popular();
    let is_main = |&mv: &Move| share_of(popular.iter().copied(), mv) >= MAIN_FIRST_MOVE;
    surviving(steering, &line).into_iter().filter(is_main).count() > 1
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
        let Stop { ref line, reach, sequel, .. } = *from;
        match choices {
            Choices::Own(moves) => {
                self.filled.known += 1;
                ways.extend(moves.into_iter().enumerate().map(|(place, Share { mv, share, .. })| {
                    let step = FillStep { is_favourite: place == 0, ..FillStep::default() };
                    Way { from, mv, flow: reach * share, step, sequel, is_commonest: false }
                }));
            }
            Choices::New(answers) => {
                let merits = answers.iter().map(|answer| (answer, self.merit(from, answer, ways)));
                let Some((answer, _)) = merits.rev().max_by(|one, other| one.1.total_cmp(&other.1)) else { return };
                self.filled.new += 1;
                self.filled.unchecked += usize::from(answer.expected.is_none());
                ways.push(Way {
                    from,
                    mv: answer.mv,
                    flow: reach,
                    step: FillStep { is_new: true, reason: self.reason(line, answer.mv), ..FillStep::default() },
                    sequel,
                    is_commonest: false,
                });
            }
        }
        self.filled.mean_moves += reach;
    }

    /// Its expected score, less the cost of the positions that it leaves to learn. A transposition leaves none.
    fn merit(&self, from: &Stop, answer: &SoundMove, ways: &[Way]) -> f64 {
        let FillOptions { repertoire, least_reach, .. } = *self.options;
        let key = from.line.key().after(from.line.position(), answer.mv);
        let transposes = repertoire.has(key) || self.seen.contains(&key) || ways.iter().any(|way| way.key() == key);
        let positions =
            if transposes { 0 } else { 1 + self.practical.positions_to_learn(key, from.reach, least_reach) };
        answer.expected.unwrap_or(0.0) - POSITION_COST * positions as f64 * (least_reach / from.reach).min(1.0)
    }

    /// Why an answer is worth knowing: the costliest mistake that players like the opponents make in its place or after it.
    fn reason(&self, line: &Line, mv: Move) -> Option<String> {
        let mut found = Vec::new();
        for (before, verb) in [(line.clone(), "go wrong with"), (line.with(mv), "play")] {
            found.extend(self.mistakes(&before).into_iter().map(|mistake| (mistake, before.clone(), verb)));
        }
        let (mistake, before, verb) = found.into_iter().max_by(|one, other| one.0.cost().total_cmp(&other.0.cost()))?;
        let after = Some(before.with(mistake.mv)).filter(|_| mistake.cost() >= WORTH_A_COMMENT)?;
        let answer = numbered(after.position(), self.coach.answers(&after, &[]).first()?.mv);
        let score = mistake.score.seen_by(before.position().turn());
        let outcome = if answer.ends_with('#') { String::new() } else { format!(" ({score})") };
        let played = numbered(before.position(), mistake.mv);
        Some(format!("{} at this level {verb} {played}, which allows {answer}{outcome}.", percent(mistake.share)))
    }

    fn mistakes(&self, line: &Line) -> Vec<Mistake> {
        let mut counted = self.options.opponents.default_probe(line).popular();
        counted.retain(|played| played.games > Some(0));
        mistakes(self.options.masters, line.key(), line.position(), &counted)
    }

    fn add_their_moves<'s>(&self, stop: &'s Stop, ways: &mut Vec<Way<'s>>) -> Result<()> {
        let line = &stop.line;
        let mut candidates = self.options.opponents.default_probe(line).checked()?.candidates;
        if let Some(allowed) = self.first_moves(line) {
            candidates.retain(|candidate| allowed.contains(&candidate.edge.mv));
        }
        let mut moves = Vec::from_iter(shares(&candidates, By::Popularity));
        moves.sort_by(|one, other| other.share.total_cmp(&one.share));
        let mut sequel = stop.sequel.filter(|going| going.moves_left > 0 && !has_won_piece(line, going.material));
        let mistakes = self.mistakes(line);
        for (place, Share { mv, share, .. }) in moves.into_iter().enumerate() {
            let flow = stop.reach * share;
            let next = line.with(mv);
            // The model's moves never end, so they are followed only as far as an engine has checked the answers.
            let is_predicted = candidates.iter().any(|known| known.edge.mv == mv && known.origin == Origin::Model);
            if is_predicted && sequel.is_none() && self.options.masters.worth(next.key(), next.position()).is_none() {
                continue;
            }
            let is_mistake = flow >= self.options.least_reach && mistakes.iter().any(|known| known.mv == mv);
            let goes_on = sequel.take().map(|going| Sequel { moves_left: going.moves_left - 1, ..going });
            let punishment = Sequel { moves_left: PUNISHING_MOVES - 2, material: -material(line.position()) };
            let step = FillStep { reason: is_mistake.then(|| "A mistake.".into()), ..FillStep::default() };
            let sequel = is_mistake.then_some(punishment).or(goes_on);
            ways.push(Way { from: stop, mv, flow, step, sequel, is_commonest: place == 0 });
        }
        Ok(())
    }

    /// The opponent's first moves that the opening is for. Any later move needs an answer, whatever its name. An opening
    /// of White's that arises against several first moves is meant for them all.
    fn first_moves(&self, line: &Line) -> Option<Vec<Move>> {
        let moves = surviving(self.options.steering.filter(|_| line.len() < 2)?, line);
        Some(moves).filter(|moves| self.options.repertoire.color() == Color::Black || moves.len() == 1)
    }

    /// Whether a way is worth learning for its own sake. One that is so for a danger further on gets a sequel to it.
    fn is_wanted(&self, way: &mut Way, reach: f64) -> bool {
        let position = way.from.line.position();
        if position.turn() == self.options.repertoire.color() || way.sequel.is_some() {
            return true;
        }
        if self.seen.contains(&way.key()) {
            return way.flow >= self.options.least_reach;
        }
        let rarity = self.options.least_reach / reach;
        if rarity > 1.0 && rarity <= MAX_URGENCY {
            let turns = self.practical.turns_to_danger(way.key(), rarity * USUAL_DANGER);
            way.sequel = turns.map(|moves_left| Sequel { moves_left, material: -material(position) });
        }
        rarity <= 1.0 || way.sequel.is_some()
    }

    /// Adds the ways that matter to the tree, and returns their new positions, the likeliest first.
    fn next_level(&mut self, mut ways: Vec<Way>) -> Vec<Stop> {
        let mut reaches = KeyMap::<f64>::default();
        for way in &ways {
            *reaches.entry(way.key()).or_default() += way.flow;
        }
        // Stable, so that the user's moves keep their order.
        ways.sort_by(|one, other| other.flow.total_cmp(&one.flow));
        let mut are_wanted = Vec::new();
        let mut answered = KeySet::default();
        for way in &mut ways {
            let is_wanted = self.is_wanted(way, reaches[&way.key()]);
            answered.extend(is_wanted.then_some(way.from.line.key()));
            are_wanted.push(is_wanted);
        }
        let mut level = Vec::new();
        for (way, is_wanted) in ways.into_iter().zip(are_wanted) {
            // To know a side line and not the main one would be no preparation.
            if is_wanted || (way.is_commonest && answered.contains(&way.from.line.key())) {
                let transposes = !self.seen.insert(way.key());
                let node = self.steps.add(way.from.node, way.mv, FillStep { transposes, ..way.step.clone() });
                let line = way.from.line.with(way.mv);
                let stop = Stop { line, node, reach: reaches[&way.key()], sequel: way.sequel };
                level.extend((!transposes).then_some(stop));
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
