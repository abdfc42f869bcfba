//! Evaluations from UCI engines that work side by side, one a core.

use std::ops::ControlFlow;
use std::sync::mpsc;

use shakmaty::Position;

use super::analyst::{Analyst, Answer, EngineSpec, Question, Verdict};
use crate::chess::Score;
use crate::error::Result;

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
    pub(crate) fn start(spec: &EngineSpec, count: usize) -> Result<Analysts> {
        let engines = (0..count.max(1)).map(|_| Analyst::start(spec)).collect::<Result<_>>()?;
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
            if let Answer::Failed(cause) = &answer {
                log::warn!("{cause}; the position is left out");
            }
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

#[cfg(all(test, unix))]
mod tests;
