//! One run of a drill: it plays the opponent's moves and those that are known, and asks the rest.

mod progress;
mod schedule;

use std::path::PathBuf;
use std::time::SystemTime;

use shakmaty::{Color, Move, Position};

use self::progress::DrillAnswer;
use self::schedule::Schedule;
use super::chances::Chances;
use super::{Repertoire, library};
use crate::book::Book;
use crate::chess::{Annotation, KeySet, Line, alternatives, numbered, side_name, uci};
use crate::error::{Error, Result};
use crate::play::SOUND;
use crate::report::Report;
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
    /// It went wrong in this drill, or was only shown.
    Again,
}

#[derive(Clone, Copy, Debug)]
struct DrillQuestion {
    index: usize,
    need: Need,
}

/// Moves are given with what their author says of them, as `2... d6! {Solid.}`.
#[derive(Debug)]
pub(crate) enum DrillVerdict {
    Right {
        played: String,
        /// The opponent's move, if it has a comment. That comes only now, since it may give the answer away.
        before: Option<String>,
    },
    /// The position is asked again.
    Wrong {
        correction: String,
        /// The favourite first.
        expected: Vec<Move>,
    },
}

/// How the drill came to the position that it asks.
#[derive(Debug)]
pub(crate) struct Approach {
    /// It went back to the start.
    pub(crate) is_new_line: bool,
}

#[derive(Debug)]
pub(crate) struct Drill {
    repertoire: Repertoire,
    /// For the values of wrong answers.
    book: Book,
    chances: Chances,
    schedule: Schedule,
    progress_file: PathBuf,
    /// The positions in which there is a move to know.
    cards: Vec<usize>,
    /// What is still to be asked, the most urgent first.
    questions: Vec<DrillQuestion>,
    line: Line,
    /// `None` before the first line.
    here: Option<usize>,
    /// The move that led to the position that is asked, if it has a comment.
    last_move: Option<String>,
    /// The answer in the position that is asked has been given away.
    is_corrected: bool,
    right: usize,
    wrong: usize,
}

impl Drill {
    pub(crate) fn new(
        repertoire: Repertoire,
        book: &Book,
        plan: DrillOptions,
        now: SystemTime,
        report: &mut dyn Report,
    ) -> Result<Drill> {
        let progress_file = library::home()?.join(progress::FILE_NAME);
        let history = progress::read(&progress_file, now, report)?;
        let mut cards = Vec::new();
        let mut roots = vec![plan.branch.clone()];
        if plan.branch.len() == 0 {
            roots.extend(repertoire.detached().iter().cloned());
        } else {
            repertoire.check_passes(&plan.branch)?;
        }
        let chances = Chances::new(&repertoire, book, None, roots, |here, moves| {
            if here.position.turn() == repertoire.color() && !moves.is_empty() {
                cards.push(here.index);
            }
            Ok(())
        })?;
        if cards.is_empty() {
            let side = side_name(repertoire.color());
            return Err(Error::Unmet(format!("there is no move for {side} to drill; check the colour")));
        }
        let mut schedule = Schedule::default();
        // Knowing another move there, of this repertoire as it was or of another, is no help.
        for &answer in history.iter().filter(|answer| repertoire.moves(answer.key).any(|mv| uci(mv) == answer.mv)) {
            schedule.record(answer);
        }
        let mut drill = Drill {
            repertoire,
            book: book.clone(),
            chances,
            schedule,
            progress_file,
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
            let start = self.chances.graph.roots()[0];
            let is_detached = !self.repertoire.detached().is_empty() && self.chances.root_of(index) != start;
            let chance = self.chances.reach[index] * if is_detached { CHANCE_OF_DETACHED } else { 1.0 };
            let forgotten = card.filter(|_| need == Need::Due).map_or(1.0, |card| card.chance_forgotten(now));
            ranked.push((DrillQuestion { index, need }, chance * forgotten));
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
        self.repertoire.color()
    }

    pub(crate) fn line(&self) -> &Line {
        &self.line
    }

    pub(crate) fn is_over(&self) -> bool {
        self.questions.is_empty() && !self.is_corrected
    }

    /// Plays on to the next position to ask. `None` when the drill is over.
    pub(crate) fn advance(&mut self) -> Result<Option<Approach>> {
        // What went wrong last time comes before the rest of any line.
        let is_urgent =
            |question: &&DrillQuestion| self.questions[0].need != Need::Lapsed || question.need == Need::Lapsed;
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
        self.last_move = None;
        while !is_asked(here)
            && let Some(step) = steps.pop()
        {
            let commented = self.annotation(step.mv)?.filter(|annotation| annotation.prose().is_some());
            self.last_move = commented.map(|annotation| self.describe(step.mv, &annotation));
            self.line.push(step.mv);
            here = step.to;
        }
        self.here = Some(here);
        Ok(Some(Approach { is_new_line }))
    }

    /// Gives the moves of the position that is asked, if it is new. Its first real question then comes later.
    pub(crate) fn teach(&mut self) -> Vec<Move> {
        let is_new = |question: &DrillQuestion| Some(question.index) == self.here && question.need == Need::New;
        let Some(place) = self.questions.iter().position(is_new) else { return Vec::new() };
        let question = self.questions.remove(place);
        self.questions.push(DrillQuestion { need: Need::Again, ..question });
        self.is_corrected = true;
        self.repertoire.moves(self.line.key()).collect()
    }

    /// Judges a legal move in the position that is asked; `None` gives up. A first try is saved at once.
    pub(crate) fn answer(&mut self, mv: Option<Move>, now: SystemTime) -> Result<DrillVerdict> {
        let here = self.here.unwrap_or(self.chances.graph.roots()[0]);
        let step = self.chances.graph.steps_from(here).find(|step| Some(step.mv) == mv);
        let learnt = step.map(|step| step.mv).or(self.repertoire.moves(self.line.key()).next());
        if let Some(mv) = learnt.filter(|_| !self.is_corrected) {
            let answer = DrillAnswer { key: self.line.key(), mv: uci(mv), time: now, is_right: step.is_some() };
            progress::append(&self.progress_file, answer)?;
            self.schedule.record(answer);
            self.questions.retain(|question| question.index != here);
            if answer.is_right {
                self.right += 1;
            } else {
                self.wrong += 1;
                self.questions.push(DrillQuestion { index: here, need: Need::Again });
            }
        }
        self.is_corrected = step.is_none();
        let Some(step) = step else { return self.correction(mv) };
        let played = self.describe(step.mv, &self.annotation(step.mv)?.unwrap_or_default());
        self.line.push(step.mv);
        self.here = Some(step.to);
        Ok(DrillVerdict::Right { played, before: self.last_move.take() })
    }

    fn correction(&self, mv: Option<Move>) -> Result<DrillVerdict> {
        let expected: Vec<Move> = self.repertoire.moves(self.line.key()).collect();
        let mut correction = format!("play {}", alternatives(self.line.position(), &expected));
        if let Some(mv) = mv {
            let annotation = self.annotation(mv)?;
            let fault = match self.book.loss(self.line.key(), self.line.position(), mv) {
                _ if annotation.is_some() => "is a move to avoid",
                Some(..=SOUND) => "is sound, but is not in the repertoire",
                _ => "is not in the repertoire",
            };
            correction = format!("{} {fault}; {correction}", self.describe(mv, &annotation.unwrap_or_default()));
        }
        Ok(DrillVerdict::Wrong { correction, expected })
    }

    /// Of a move from the end of the line. `None` where the repertoire does not list it.
    fn annotation(&self, mv: Move) -> Result<Option<Annotation>> {
        let listed = self.repertoire.candidates(self.line.key(), self.line.position())?;
        Ok(listed.into_iter().find(|known| known.edge.mv == mv).map(|known| known.edge.annotation))
    }

    fn describe(&self, mv: Move, annotation: &Annotation) -> String {
        let text = numbered(self.line.position(), mv) + annotation.mark.map_or("", |mark| mark.symbol());
        match annotation.prose() {
            Some(comment) => format!("{text} {{{comment}}}"),
            None => text,
        }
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

fn leads_through(chances: &Chances, question: &DrillQuestion, here: usize) -> bool {
    question.index == here || chances.way_back(question.index).any(|step| step.from == here)
}
