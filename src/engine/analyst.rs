//! Evaluations from a UCI engine at a fixed node count, one engine a core.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use shakmaty::fen::Epd;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Color, EnPassantMode, Move, Position};

use super::output::Scored;
use super::{Child, Folder, Output};
use crate::chess::{Score, fen, is_chess960, printable, uci_in};
use crate::error::{Error, Result};

const START: Duration = Duration::from_secs(10);
const SEARCH: Duration = Duration::from_secs(60);
/// An engine slower than this many nodes a second counts as hung.
const SLOWEST: u64 = 1000;
/// Keeps a deadline within what an `Instant` can hold.
const MAX_SECONDS: u64 = 1 << 30;
/// For one question. An engine that fails this often will not answer it.
const RESTARTS: u32 = 3;
const QUEUED_LINES: usize = 1024;

#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub(crate) position: Chess,
    pub(crate) nodes: u64,
    /// How many moves to score. An engine without MultiPV gives one.
    pub(crate) lines: usize,
    /// Moves to leave out of the search.
    pub(crate) except: Vec<Move>,
    pub(crate) bounds: Option<Bounds>,
}

impl Question {
    /// What a position is worth.
    pub(crate) fn new(position: &Chess, nodes: u64) -> Question {
        Question { position: position.clone(), nodes, lines: 1, except: Vec::new(), bounds: None }
    }
}

/// The first score outside these stops a search, and is its answer.
#[derive(Clone, Debug)]
pub(crate) struct Bounds {
    /// Centipawns from White's side.
    pub(crate) scores: RangeInclusive<i32>,
    /// Earlier scores are too rough to count.
    pub(crate) from_nodes: u64,
}

impl Bounds {
    fn exclude(&self, scored: &Scored, mover: Color) -> bool {
        scored.nodes >= self.from_nodes && !self.scores.contains(&scored.score.seen_by(mover).value())
    }
}

/// One of the engine's moves with its exact score, from the mover's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Verdict {
    pub(crate) mv: Move,
    pub(crate) score: Score,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    /// Best first, never empty, and without the moves of `except`.
    Verdicts(Vec<Verdict>),
    /// The game is over, or `except` holds every legal move. Nothing was searched.
    NoMove,
    /// The engine ignores `searchmoves`, and scored only moves of `except`.
    OnlyExcepted,
    /// The search gave no exact score for a legal move.
    NoScore,
}

impl Answer {
    /// Best first; empty for every answer but [`Answer::Verdicts`].
    pub(crate) fn verdicts(&self) -> &[Verdict] {
        match self {
            Answer::Verdicts(verdicts) => verdicts,
            Answer::NoMove | Answer::OnlyExcepted | Answer::NoScore => &[],
        }
    }
}

pub(crate) struct Analysts {
    engines: Vec<Analyst>,
}

/// A search that has ended, and so an engine that is free.
struct Finished {
    engine: usize,
    question: usize,
    answer: Result<Answer>,
}

impl Analysts {
    /// Starts at least one engine.
    pub(crate) fn start(path: &Path, count: usize) -> Result<Analysts> {
        let engines = (0..count.max(1)).map(|_| Analyst::start(path)).collect::<Result<_>>()?;
        Ok(Analysts { engines })
    }

    pub(crate) fn name(&self) -> &str {
        self.engines.first().map_or("", |engine| &engine.name)
    }

    pub(crate) fn len(&self) -> usize {
        self.engines.len()
    }

    /// Each question's verdicts, in the questions' order.
    pub(crate) fn verdicts(&mut self, questions: &[Question]) -> Result<Vec<Vec<Verdict>>> {
        let mut found = vec![Vec::new(); questions.len()];
        self.analyse(questions, |index, answer| {
            found[index] = answer.verdicts().to_vec();
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(found)
    }

    /// Each position's score from White's side, where the engine gives one.
    pub(crate) fn evaluate(&mut self, questions: &[Question]) -> Result<Vec<Option<Score>>> {
        let score = |(question, verdicts): (&Question, Vec<Verdict>)| {
            Some(verdicts.first()?.score.seen_by(question.position.turn()))
        };
        Ok(questions.iter().zip(self.verdicts(questions)?).map(score).collect())
    }

    /// Hands the questions out in order, and delivers the answers by index as they finish. After a
    /// `Break` or an engine's last failure no search starts, but those that are running are still
    /// delivered. After an error from `deliver`, nothing is.
    pub(crate) fn analyse(
        &mut self,
        questions: &[Question],
        mut deliver: impl FnMut(usize, Answer) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut unasked = 0..questions.len();
        let mut running = self.len().min(questions.len());
        std::thread::scope(|scope| {
            let (finished, results) = mpsc::channel();
            let mut inboxes = Vec::new();
            for (engine, analyst) in self.engines.iter_mut().enumerate() {
                let Some(first) = unasked.next() else { break };
                let (inbox, later) = mpsc::channel();
                inboxes.push(inbox);
                let finished = finished.clone();
                scope.spawn(move || {
                    for question in std::iter::once(first).chain(later) {
                        let answer = analyst.answer(&questions[question]);
                        let _ = finished.send(Finished { engine, question, answer });
                    }
                });
            }

            let mut is_stopping = false;
            let mut failure = None;
            while running > 0
                && let Ok(Finished { engine, question, answer }) = results.recv()
            {
                match answer {
                    Ok(answer) => is_stopping |= deliver(question, answer)?.is_break(),
                    Err(error) => {
                        is_stopping = true;
                        failure.get_or_insert(error);
                    }
                }
                match unasked.next() {
                    Some(next) if !is_stopping => _ = inboxes[engine].send(next),
                    _ => running -= 1,
                }
            }
            failure.map_or(Ok(()), Err)
        })
    }
}

struct Analyst {
    path: PathBuf,
    name: String,
    child: Child,
    output: mpsc::Receiver<Result<String, String>>,
    /// The engine's MultiPV, if it has that option.
    lines: Option<usize>,
    /// Its UCI_Chess960, if it has that option.
    is_chess960: Option<bool>,
}

impl Analyst {
    fn start(path: &Path) -> Result<Analyst> {
        let (sender, output) = mpsc::sync_channel(QUEUED_LINES);
        let child = Child::start(path, Folder::Its, move |line, _| _ = sender.send(line))
            .map_err(|source| Error::Start { path: path.to_owned(), source })?;
        let mut analyst = Analyst {
            path: path.to_owned(),
            name: "unnamed engine".into(),
            child,
            output,
            lines: None,
            is_chess960: None,
        };
        analyst.child.send("uci");
        let deadline = Instant::now() + START;
        loop {
            match Output::read(&analyst.line(deadline, "uci")?) {
                Output::Name(name) => analyst.name = printable(name).into_owned(),
                Output::Option(option) => analyst.set_up(&option.name),
                Output::UciOk => return Ok(analyst),
                _ => {}
            }
        }
    }

    /// A book gives no scores, and several threads give different ones each time.
    fn set_up(&mut self, option: &str) {
        match option.to_ascii_lowercase().as_str() {
            "ownbook" => self.child.send("setoption name OwnBook value false"),
            "threads" => self.child.send("setoption name Threads value 1"),
            "multipv" => self.lines = Some(1),
            "uci_chess960" => self.is_chess960 = Some(false),
            _ => {}
        }
    }

    fn line(&self, deadline: Instant, after: &str) -> Result<String> {
        // A line that is waiting would be received even after the deadline, so a flood would never end.
        let left = deadline.checked_duration_since(Instant::now());
        let cause = match left.and_then(|left| self.output.recv_timeout(left).ok()) {
            Some(Ok(line)) => return Ok(line),
            Some(Err(cause)) => cause,
            None => "crashed or hangs: it did not answer in time".into(),
        };
        let advice = "check that it is a working UCI engine, and run the command again";
        Err(Error::data(&self.path, format!("the engine {cause} after `{after}`; {advice}")))
    }

    /// One crash should not end a job of hours.
    fn answer(&mut self, question: &Question) -> Result<Answer> {
        if is_chess960(&question.position) && self.is_chess960.is_none() {
            return Err(Error::data(&self.path, "the engine has no option UCI_Chess960; use one that plays Chess960"));
        }
        let mut outcome = self.search(question);
        for _ in 0..RESTARTS {
            let Err(error) = &outcome else { break };
            log::info!("restarting after: {error}");
            match Analyst::start(&self.path) {
                Ok(fresh) => {
                    *self = fresh;
                    outcome = self.search(question);
                }
                // The first failure says more, since it names the position.
                Err(error) => log::info!("{error}"),
            }
        }
        outcome
    }

    /// Starts afresh each time, so that a result depends on the question alone.
    fn search(&mut self, question: &Question) -> Result<Answer> {
        let position = &question.position;
        let mut allowed = position.legal_moves();
        allowed.retain(|mv| !question.except.contains(mv));
        if allowed.is_empty() {
            return Ok(Answer::NoMove);
        }
        let lines = question.lines.max(1);
        if self.lines.is_some_and(|set| set != lines) {
            self.child.send(format!("setoption name MultiPV value {lines}"));
            self.lines = Some(lines);
        }
        if self.is_chess960.is_some_and(|set| set != is_chess960(position)) {
            self.child.send(format!("setoption name UCI_Chess960 value {}", is_chess960(position)));
            self.is_chess960 = Some(is_chess960(position));
        }
        let deadline = Instant::now() + SEARCH + Duration::from_secs((question.nodes / SLOWEST).min(MAX_SECONDS));
        self.child.send("ucinewgame\nisready");
        while Output::read(&self.line(deadline, "isready")?) != Output::ReadyOk {}

        let epd = Epd::from_position(position, EnPassantMode::PseudoLegal);
        let mut request = format!("position fen {epd} 0 1\ngo nodes {}", question.nodes);
        if !question.except.is_empty() {
            request += " searchmoves";
            for &mv in &allowed {
                request += &format!(" {}", uci_in(position, mv));
            }
        }
        self.child.send(request);

        let mut verdicts = self.verdicts(question, deadline)?;
        if verdicts.is_empty() {
            return Ok(Answer::NoScore);
        }
        verdicts.retain(|verdict| allowed.contains(&verdict.mv));
        Ok(if verdicts.is_empty() { Answer::OnlyExcepted } else { Answer::Verdicts(verdicts) })
    }

    /// Reads a search to its end, and keeps the last exact score of each rank.
    fn verdicts(&mut self, question: &Question, deadline: Instant) -> Result<Vec<Verdict>> {
        struct Ranked {
            score: Score,
            mv: Option<Move>,
        }

        let position = &question.position;
        let asked = format!("position fen {}", fen(position));
        let legal = |word: &str| word.parse::<UciMove>().ok()?.to_move(position).ok();
        let mut ranks = BTreeMap::new();
        let mut is_stopped = false;
        let best = loop {
            match Output::read(&self.line(deadline, &asked)?) {
                Output::Progress(Some(scored)) if !scored.is_bound && !is_stopped => {
                    ranks.insert(scored.rank, Ranked { score: scored.score, mv: scored.first_move.and_then(legal) });
                    is_stopped =
                        question.bounds.as_ref().is_some_and(|bounds| bounds.exclude(&scored, position.turn()));
                    if is_stopped {
                        self.child.send("stop");
                    }
                }
                Output::BestMove { best, .. } => break legal(best),
                _ => {}
            }
        };
        let mut verdicts: Vec<Verdict> = Vec::new();
        for ranked in ranks.into_values() {
            if let Some(mv) = ranked.mv.or(best)
                && verdicts.iter().all(|known| known.mv != mv)
            {
                verdicts.push(Verdict { mv, score: ranked.score });
            }
        }
        Ok(verdicts)
    }
}

#[cfg(all(test, unix))]
mod tests;
