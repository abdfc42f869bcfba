//! One run of a drill: it plays the opponent's moves and those that are known, and asks the rest.

pub(crate) mod progress;
mod schedule;

use std::fmt;
use std::time::SystemTime;

use shakmaty::{Color, Move, Position};

use self::progress::DrillAnswer;
use self::schedule::Schedule;
use super::Repertoire;
use super::chances::Chances;
use crate::book::Book;
use crate::chess::{Annotation, KeySet, Line, alternatives, numbered, side_name, uci};
use crate::error::{Error, Result};
use crate::text::counted;

/// A chapter that no line leads to is taken for a rare opening.
const CHANCE_OF_DETACHED: f64 = 0.01;

/// How much a drill asks in addition to what is due.
#[derive(Clone, Debug)]
pub(crate) struct DrillOptions {
    /// Only what follows these moves is asked.
    pub(crate) branch: Line,
    /// Positions in which the student left the repertoire in a game.
    pub(crate) forgotten: KeySet,
    /// Positions that were never asked.
    pub(crate) new: usize,
    /// Also those that are not due.
    pub(crate) includes_known: bool,
}

/// Why a position is asked, the most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Lapsed,
    Due,
    New,
    Known,
    /// It went wrong in this drill.
    Again,
}

#[derive(Clone, Copy, Debug)]
struct Question {
    index: usize,
    need: Need,
}

/// A move that was played, with what its author says of it.
#[derive(Clone, Debug)]
pub(crate) struct CommentedMove {
    /// As `2... d6!`.
    pub(crate) text: String,
    pub(crate) comment: Option<String>,
}

impl fmt::Display for CommentedMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.comment {
            Some(comment) => write!(f, "{} {{{comment}}}", self.text),
            None => f.write_str(&self.text),
        }
    }
}

#[derive(Debug)]
pub(crate) enum Verdict {
    Right {
        played: CommentedMove,
        /// The opponent's move, if it has a comment. That comes only now, since it may give the answer away.
        before: Option<CommentedMove>,
    },
    /// The position is asked again.
    Wrong(Correction),
}

#[derive(Debug)]
pub(crate) struct Correction {
    /// `None` where the answer was asked for.
    played: Option<CommentedMove>,
    /// The repertoire has the move, as one to avoid.
    is_avoided: bool,
    /// The favourite first.
    pub(crate) expected: Vec<Move>,
    expected_text: String,
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(played) = &self.played {
            let fault = if self.is_avoided { "is a move to avoid" } else { "is not in the repertoire" };
            write!(f, "{played} {fault}; ")?;
        }
        write!(f, "play {}", self.expected_text)
    }
}

/// How the drill came to the position that it asks.
#[derive(Debug)]
pub(crate) struct Arrival {
    /// It went back to the start.
    pub(crate) is_new_line: bool,
}

#[derive(Debug)]
pub(crate) struct Drill {
    repertoire: Repertoire,
    chances: Chances,
    schedule: Schedule,
    /// The positions in which there is a move to know.
    cards: Vec<usize>,
    /// What is still to be asked, the most urgent first.
    questions: Vec<Question>,
    line: Line,
    /// `None` before the first line.
    here: Option<usize>,
    /// The move that led to the position that is asked.
    last_move: Option<CommentedMove>,
    /// The position that is asked has been answered wrongly.
    is_corrected: bool,
    right: usize,
    wrong: usize,
}

impl Drill {
    pub(crate) fn new(
        repertoire: Repertoire,
        book: &Book,
        history: &[DrillAnswer],
        plan: DrillOptions,
        now: SystemTime,
    ) -> Result<Drill> {
        let mut cards = Vec::new();
        let mut roots = vec![plan.branch.clone()];
        if plan.branch.len() == 0 {
            roots.extend(repertoire.detached.iter().cloned());
        } else {
            repertoire.check_passes(&plan.branch)?;
        }
        let chances = Chances::new(&repertoire, book, None, roots, |here, moves| {
            if here.position.turn() == repertoire.color && !moves.is_empty() {
                cards.push(here.index);
            }
            Ok(())
        })?;
        if cards.is_empty() {
            let side = side_name(repertoire.color);
            return Err(Error::Unmet(format!("there is no move for {side} to drill; check the colour")));
        }
        let mut schedule = Schedule::default();
        // Knowing another move there, of this repertoire as it was or of another, is no help.
        for &answer in history.iter().filter(|answer| repertoire.moves(answer.key).any(|mv| uci(mv) == answer.mv)) {
            schedule.record(answer);
        }
        let mut drill = Drill {
            repertoire,
            chances,
            schedule,
            cards,
            questions: Vec::new(),
            line: Line::default(),
            here: None,
            last_move: None,
            is_corrected: false,
            right: 0,
            wrong: 0,
        };
        drill.plan(&plan, now);
        Ok(drill)
    }

    fn plan(&mut self, plan: &DrillOptions, now: SystemTime) {
        let mut ranked = Vec::new();
        for &index in &self.cards {
            let card = self.schedule.card(self.chances.graph.key(index));
            let need = match card {
                _ if plan.forgotten.contains(&self.chances.graph.key(index)) => Need::Lapsed,
                None => Need::New,
                Some(card) if card.days_until_due(now) > 0 => Need::Known,
                Some(card) if card.has_lapsed => Need::Lapsed,
                Some(_) => Need::Due,
            };
            let is_detached = !self.repertoire.detached.is_empty() && self.chances.root_of(index) > 0;
            let chance = self.chances.reach[index] * if is_detached { CHANCE_OF_DETACHED } else { 1.0 };
            let forgotten = card.filter(|_| need == Need::Due).map_or(1.0, |card| card.chance_forgotten(now));
            ranked.push((Question { index, need }, chance * forgotten));
        }
        ranked.sort_by(|(one, urgency), (other, rival)| one.need.cmp(&other.need).then(rival.total_cmp(urgency)));
        let mut new = 0;
        for (question, _) in ranked {
            if question.need == Need::New {
                new += 1;
            }
            let is_wanted = match question.need {
                Need::New => new <= plan.new,
                Need::Known => plan.includes_known,
                Need::Lapsed | Need::Due | Need::Again => true,
            };
            if is_wanted {
                self.questions.push(question);
            }
        }
    }

    pub(crate) fn color(&self) -> Color {
        self.repertoire.color
    }

    pub(crate) fn line(&self) -> &Line {
        &self.line
    }

    pub(crate) fn is_over(&self) -> bool {
        self.questions.is_empty() && !self.is_corrected
    }

    /// Plays on to the next position to ask. `None` when the drill is over.
    pub(crate) fn advance(&mut self) -> Result<Option<Arrival>> {
        // What went wrong last time comes before the rest of any line.
        let is_urgent = |question: &&Question| self.questions[0].need != Need::Lapsed || question.need == Need::Lapsed;
        let mut urgent = self.questions.iter().take_while(is_urgent);
        let ahead = self.here.and_then(|here| urgent.find(|question| leads_through(&self.chances, question, here)));
        let Some(&target) = ahead.or(self.questions.first()) else { return Ok(None) };
        let is_new_line = ahead.is_none();
        let mut here = self.here.filter(|_| !is_new_line).unwrap_or_else(|| self.chances.root_of(target.index));
        if is_new_line {
            self.line = self.chances.graph.line(here);
        }
        let mut steps: Vec<_> = self.chances.way_back(target.index).take_while(|step| step.to != here).collect();
        let is_asked = |index: usize| {
            let on_the_way = self.questions.iter().find(|question| question.index == index);
            on_the_way.is_some_and(|question| target.need != Need::Lapsed || question.need == Need::Lapsed)
        };
        let mut last_move = None;
        while !is_asked(here)
            && let Some(step) = steps.pop()
        {
            last_move = Some(self.describe(step.mv)?.0);
            self.line.push(step.mv);
            here = step.to;
        }
        self.here = Some(here);
        self.last_move = last_move.filter(|played| played.comment.is_some());
        Ok(Some(Arrival { is_new_line }))
    }

    /// Judges a legal move in the position that is asked; `None` gives up. A first try is also an [`DrillAnswer`] to keep.
    pub(crate) fn answer(&mut self, mv: Option<Move>, now: SystemTime) -> Result<(Verdict, Option<DrillAnswer>)> {
        let here = self.here.unwrap_or(0);
        let step = self.chances.graph.steps_from(here).find(|step| Some(step.mv) == mv);
        let learnt = step.map(|step| step.mv).or(self.repertoire.moves(self.line.key()).next());
        let first_try = learnt.filter(|_| !self.is_corrected);
        let answer =
            first_try.map(|mv| DrillAnswer { key: self.line.key(), mv: uci(mv), time: now, is_right: step.is_some() });
        if let Some(answer) = answer {
            self.schedule.record(answer);
            self.questions.retain(|question| question.index != here);
            if answer.is_right {
                self.right += 1;
            } else {
                self.wrong += 1;
                self.questions.push(Question { index: here, need: Need::Again });
            }
        }
        self.is_corrected = step.is_none();
        let Some(step) = step else { return Ok((Verdict::Wrong(self.correction(mv)?), answer)) };
        let (played, _) = self.describe(step.mv)?;
        self.line.push(step.mv);
        self.here = Some(step.to);
        Ok((Verdict::Right { played, before: self.last_move.take() }, answer))
    }

    fn correction(&self, mv: Option<Move>) -> Result<Correction> {
        let expected: Vec<Move> = self.repertoire.moves(self.line.key()).collect();
        let expected_text = alternatives(self.line.position(), &expected);
        let described = mv.map(|mv| self.describe(mv)).transpose()?;
        let is_avoided = described.as_ref().is_some_and(|(_, is_listed)| *is_listed);
        Ok(Correction { played: described.map(|(played, _)| played), is_avoided, expected, expected_text })
    }

    /// A move from the end of the line, and whether the repertoire lists it.
    fn describe(&self, mv: Move) -> Result<(CommentedMove, bool)> {
        let position = self.line.position();
        let listed =
            self.repertoire.candidates(self.line.key(), position)?.into_iter().find(|known| known.edge.mv == mv);
        let is_listed = listed.is_some();
        let annotation = listed.map_or_else(Annotation::default, |known| known.edge.annotation);
        let text = numbered(position, mv) + annotation.mark.map_or("", |mark| mark.symbol());
        Ok((CommentedMove { text, comment: annotation.prose() }, is_listed))
    }

    /// As `12 to go, 7 right, 1 wrong`.
    pub(crate) fn standing(&self) -> String {
        format!("{} to go, {} right, {} wrong", self.questions.len(), self.right, self.wrong)
    }

    /// What the drill will ask.
    pub(crate) fn introduction(&self) -> String {
        let count = |needs: &[Need]| self.questions.iter().filter(|question| needs.contains(&question.need)).count();
        let positions = counted(self.cards.len(), "position", "positions");
        format!(
            "{} to repeat and {} new, of {positions}",
            count(&[Need::Lapsed, Need::Due, Need::Known]),
            count(&[Need::New])
        )
    }

    /// How the drill went, and what comes next.
    pub(crate) fn conclusion(&self, now: SystemTime) -> String {
        let card = |&index: &usize| self.schedule.card(self.chances.graph.key(index));
        let waits: Vec<u32> = self.cards.iter().filter_map(card).map(|card| card.days_until_due(now)).collect();
        let mut text = format!("{} right, {} wrong", self.right, self.wrong);
        if let Some(&days) = waits.iter().min() {
            let when = if days == 0 { "now".into() } else { format!("in {}", counted(days, "day", "days")) };
            let due = waits.iter().filter(|&&wait| wait == days).count();
            text += &format!("; {} due {when}", counted(due, "position is", "positions are"));
        }
        if waits.len() < self.cards.len() {
            text += &format!("; {} never asked", self.cards.len() - waits.len());
        }
        text
    }
}

fn leads_through(chances: &Chances, question: &Question, here: usize) -> bool {
    question.index == here || chances.way_back(question.index).any(|step| step.from == here)
}
