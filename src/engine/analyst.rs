//! Evaluations from a UCI engine at a fixed node count, one engine a core.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use shakmaty::fen::Epd;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, EnPassantMode, Move, Position};

use super::{Child, declared_option};
use crate::chess::{Score, fen, printable};
use crate::error::{Error, Result};

const START: Duration = Duration::from_secs(10);
const SEARCH: Duration = Duration::from_secs(60);
/// An engine slower than this many nodes a second counts as hung.
const SLOWEST: u64 = 1000;

/// One of the engine's moves with its exact score, from the mover's side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict {
    pub(crate) mv: Move,
    pub(crate) score: Score,
}

pub(crate) struct Analysts {
    engines: Vec<Analyst>,
    nodes: u64,
}

impl Analysts {
    pub(crate) fn start(path: &Path, count: usize, nodes: u64) -> Result<Analysts> {
        Ok(Analysts { engines: (0..count.max(1)).map(|_| Analyst::start(path)).collect::<Result<_>>()?, nodes })
    }

    pub(crate) fn name(&self) -> &str {
        self.engines.first().map_or("", |engine| &engine.name)
    }

    /// Finds the `lines` best moves of each position, and delivers them by index as they finish.
    /// A finished game has none, and so has a search that gave only bounds.
    pub(crate) fn analyse(
        &mut self,
        positions: &[Chess],
        lines: usize,
        mut deliver: impl FnMut(usize, Vec<Verdict>) -> Result<()>,
    ) -> Result<()> {
        let (next, nodes) = (&AtomicUsize::new(0), self.nodes);
        std::thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for engine in &mut self.engines {
                let sender = sender.clone();
                let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                let mut claimed = indices.map_while(|index| Some((index, positions.get(index)?)));
                scope.spawn(move || {
                    claimed.try_for_each(|(index, position)| {
                        sender.send((index, engine.analyse(position, nodes, lines))).ok()
                    })
                });
            }
            drop(sender);
            results.into_iter().try_for_each(|(index, verdicts)| deliver(index, verdicts?))
        })
    }
}

struct Analyst {
    path: PathBuf,
    name: String,
    child: Child,
    output: mpsc::Receiver<Result<String, &'static str>>,
    /// The engine's MultiPV, if it has that option.
    lines: Option<usize>,
}

impl Analyst {
    fn start(path: &Path) -> Result<Analyst> {
        let (sender, output) = mpsc::sync_channel(1024);
        let child = Child::start(path, move |line, _| _ = sender.send(line))
            .map_err(|source| Error::Start { path: path.to_owned(), source })?;
        let mut analyst = Analyst { path: path.to_owned(), name: "unnamed engine".into(), child, output, lines: None };
        analyst.child.send("uci");
        let deadline = Instant::now() + START;
        loop {
            let line = analyst.line(deadline, "uci")?;
            match declared_option(&line).map(|(name, _)| name.to_ascii_lowercase()).as_deref() {
                Some("ownbook") => analyst.child.send("setoption name OwnBook value false"),
                Some("threads") => analyst.child.send("setoption name Threads value 1"),
                Some("multipv") => analyst.lines = Some(1),
                _ if line.trim() == "uciok" => return Ok(analyst),
                _ => {
                    analyst.name =
                        line.strip_prefix("id name ").map_or(analyst.name, |name| printable(name).trim().to_owned())
                }
            }
        }
    }

    fn line(&self, deadline: Instant, waiting_for: &str) -> Result<String> {
        let heard =
            deadline.checked_duration_since(Instant::now()).and_then(|left| self.output.recv_timeout(left).ok());
        let advice = "check that it is a working UCI engine, and run the command again";
        heard
            .unwrap_or(Err("did not answer in time"))
            .map_err(|cause| Error::data(&self.path, format!("the engine {cause} after `{waiting_for}`; {advice}")))
    }

    /// Starts afresh each time, so that a result depends on the position alone.
    fn analyse(&mut self, position: &Chess, nodes: u64, lines: usize) -> Result<Vec<Verdict>> {
        if position.legal_moves().is_empty() {
            return Ok(Vec::new());
        }
        if self.lines.is_some_and(|set| set != lines) {
            self.child.send(format!("setoption name MultiPV value {lines}"));
            self.lines = Some(lines);
        }
        let deadline = Instant::now() + SEARCH + Duration::from_secs((nodes / SLOWEST).min(1 << 30));
        self.child.send("ucinewgame\nisready");
        while self.line(deadline, "isready")?.trim() != "readyok" {}
        self.child.send(format!(
            "position fen {} 0 1\ngo nodes {nodes}",
            Epd::from_position(position, EnPassantMode::PseudoLegal)
        ));

        let context = format!("position fen {}", fen(position));
        let legal = |word: &str| word.parse::<UciMove>().ok()?.to_move(position).ok();
        let mut exact: BTreeMap<usize, (Score, Option<Move>)> = BTreeMap::new();
        loop {
            let line = self.line(deadline, &context)?;
            let words: Vec<&str> = line.split_whitespace().take_while(|&word| word != "string").collect();
            let value =
                |key: &str| words.iter().position(|&word| word == key).and_then(|at| words.get(at + 1).copied());
            if words.first() == Some(&"bestmove") {
                let best = value("bestmove").and_then(legal);
                let mut verdicts: Vec<Verdict> = Vec::new();
                for (score, mv) in exact.into_values() {
                    verdicts.extend(
                        mv.or(best)
                            .filter(|&mv| verdicts.iter().all(|known| known.mv != mv))
                            .map(|mv| Verdict { mv, score }),
                    );
                }
                return Ok(verdicts);
            }
            let number = |key| value(key)?.parse::<i64>().ok().map(|number| number.clamp(-30_000, 30_000) as i16);
            let score = number("cp").map(Score::Centipawns).or(number("mate").map(Score::Mate));
            if let Some(score) =
                score.filter(|_| words[0] == "info" && !words.iter().any(|word| word.ends_with("bound")))
            {
                exact.insert(number("multipv").map_or(1, |rank| rank as usize), (score, value("pv").and_then(legal)));
            }
        }
    }
}
