//! Evaluations from one UCI engine at a fixed node count, also from one that is slow, crashes or ignores the count.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use shakmaty::fen::Epd;
use shakmaty::{Chess, Color, EnPassantMode, Move, Position};

use super::{Child, EngineEnd, EngineLine, Scored, WorkingDirectory};
use crate::chess::{Score, after, fen, is_chess960, legal_move, uci_in};
use crate::error::{Error, Result};
use crate::text::{excerpt, printable};

const START: Duration = Duration::from_secs(10);
/// For `readyok`, for a first score, and for `bestmove` after `stop`. Lc0 loads its network in one of them.
const ANSWER: Duration = Duration::from_secs(60);
/// A search is told to stop once it has reported no new nodes for this long, plus a multiple of the time that it took
/// to report the last ones, since each iteration takes longer than the one before.
const STALL: Duration = Duration::from_secs(5);
const ITERATION_GROWTH: u32 = 10;
/// Some engines report nothing between their first score and their last. They are given the time for this speed.
const SILENT_NODES_A_SECOND: u64 = 50_000;
/// Keeps a deadline within what an `Instant` can hold.
const MAX_SECONDS: u64 = 1 << 30;
/// An engine looks at its count of nodes only now and then, and so may pass it by this part.
const OVERSHOOT: u64 = 4;
/// For one request. An engine that fails this often will not answer it.
pub(super) const RESTARTS: u32 = 3;
const QUEUED_LINES: usize = 1024;
const CHESS960: &str = "UCI_Chess960";
const ADVICE: &str = "check that it is a working UCI engine, and run the command again";

/// An engine's program, and what the user sets in it.
#[derive(Clone, Debug, Default)]
pub(crate) struct EngineSpec {
    pub(crate) path: PathBuf,
    pub(crate) options: Vec<EngineOption>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct EngineOption {
    pub(crate) name: String,
    /// `None` for a button.
    pub(crate) value: Option<String>,
}

impl EngineOption {
    /// `Hash=256`, or `Clear Hash`.
    pub(crate) fn read(text: &str) -> EngineOption {
        match text.split_once('=') {
            Some((name, value)) => EngineOption { name: name.trim().into(), value: Some(value.trim().into()) },
            None => EngineOption { name: text.trim().into(), value: None },
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SearchRequest {
    pub(crate) position: Chess,
    pub(crate) nodes: u64,
    /// How many moves to score. An engine without MultiPV gives one.
    pub(crate) lines: usize,
    /// Moves to leave out of the search.
    pub(crate) except: Vec<Move>,
    pub(crate) bounds: Option<Bounds>,
}

impl SearchRequest {
    /// What a position is worth.
    pub(crate) fn new(position: &Chess, nodes: u64) -> SearchRequest {
        SearchRequest { position: position.clone(), nodes, lines: 1, except: Vec::new(), bounds: None }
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
    fn exclude(&self, score: Score, nodes: u64, mover: Color) -> bool {
        nodes >= self.from_nodes && !self.scores.contains(&score.seen_by(mover).value())
    }
}

/// One of the engine's moves with its exact score, from the mover's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ScoredMove {
    pub(crate) mv: Move,
    pub(crate) score: Score,
    /// Of the whole search, as far as the engine tells.
    pub(crate) nodes: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SearchResult {
    /// Best first, never empty, and without the moves of `except`.
    Moves(Vec<ScoredMove>),
    /// The game is over, or `except` holds every legal move. Nothing was searched.
    NoMove,
    /// The engine ignores `searchmoves`, and scored only moves of `except`.
    OnlyExcepted,
    /// The search gave no exact score for a legal move.
    NoScore,
    /// The engine always crashes or hangs on this position, though it works on others. The text says how.
    Failed(String),
}

impl SearchResult {
    /// Best first; empty for every answer but [`SearchResult::Moves`].
    pub(crate) fn scored_moves(&self) -> &[ScoredMove] {
        match self {
            SearchResult::Moves(scored_moves) => scored_moves,
            SearchResult::NoMove | SearchResult::OnlyExcepted | SearchResult::NoScore | SearchResult::Failed(_) => &[],
        }
    }
}

pub(super) struct AnalysisEngine {
    spec: EngineSpec,
    pub(super) name: String,
    child: Child,
    output: mpsc::Receiver<Result<String, EngineEnd>>,
    /// The names of its options.
    declared: Vec<String>,
}

/// What an engine has said of its search so far.
struct SearchProgress {
    started: Instant,
    nodes: u64,
    /// When it is told to stop, or after that, counts as hung.
    deadline: Instant,
    is_stopped: bool,
    /// The last exact score of each rank.
    ranks: BTreeMap<usize, Ranked>,
}

struct Ranked {
    score: Score,
    mv: Option<Move>,
}

impl AnalysisEngine {
    pub(super) fn start(spec: &EngineSpec) -> Result<AnalysisEngine> {
        let (sender, output) = mpsc::sync_channel(QUEUED_LINES);
        let child = Child::start(&spec.path, WorkingDirectory::Its, move |line, _| _ = sender.send(line))
            .map_err(|source| Error::Start { path: spec.path.clone(), source })?;
        let mut engine =
            AnalysisEngine { spec: spec.clone(), name: "unnamed engine".into(), child, output, declared: Vec::new() };
        engine.child.send("uci");
        let deadline = Instant::now() + START;
        loop {
            match EngineLine::read(
                &engine.line(deadline, "uci").map_err(|error| Error::Data(format!("{error}; {ADVICE}")))?,
            ) {
                EngineLine::Name(name) => engine.name = printable(name).into_owned(),
                EngineLine::Option(option) => engine.declared.push(option.name),
                EngineLine::UciOk => return engine.set_up().map(|()| engine),
                _ => {}
            }
        }
    }

    /// A book gives no scores, and several threads give different ones each time.
    fn set_up(&self) -> Result<()> {
        self.set("OwnBook", Some("false"));
        self.set("Threads", Some("1"));
        for EngineOption { name, value } in &self.spec.options {
            if !self.set(name, value.as_deref().map(in_our_folder).as_deref()) {
                let known = printable(&self.declared.join(", ")).into_owned();
                let engine = self.spec.path.display();
                return Err(Error::Usage(format!("{engine} has no option `{}`; it has: {known}", excerpt(name))));
            }
        }
        Ok(())
    }

    /// Returns whether the engine has the option.
    fn set(&self, name: &str, value: Option<&str>) -> bool {
        let Some(name) = self.declared.iter().find(|declared| declared.eq_ignore_ascii_case(name)) else {
            return false;
        };
        let value = value.map(|value| format!(" value {}", printable(value))).unwrap_or_default();
        self.child.send(format!("setoption name {name}{value}"));
        true
    }

    fn line(&self, deadline: Instant, after: &str) -> Result<String> {
        self.line_before(deadline, after)?
            .ok_or_else(|| self.failure("crashed or hangs: it did not answer in time", after))
    }

    fn line_before(&self, deadline: Instant, after: &str) -> Result<Option<String>> {
        // A line that is waiting would be received even after the deadline, so a flood would never end.
        let left = deadline.checked_duration_since(Instant::now());
        let received = left.and_then(|left| self.output.recv_timeout(left).ok());
        received.transpose().map_err(|cause| self.failure(&cause.to_string(), after))
    }

    fn failure(&self, cause: &str, after: &str) -> Error {
        Error::data(&self.spec.path, format!("the engine {cause} after `{after}`"))
    }

    /// Neither one crash nor one position that the engine cannot search should end a job of hours.
    pub(super) fn answer(&mut self, request: &SearchRequest) -> Result<SearchResult> {
        if is_chess960(&request.position) && !self.declared.iter().any(|name| name.eq_ignore_ascii_case(CHESS960)) {
            let cause = "the engine has no option UCI_Chess960; use one that plays Chess960";
            return Err(Error::data(&self.spec.path, cause));
        }
        let mut outcome = self.search(request);
        for _ in 0..RESTARTS {
            let Err(error) = &outcome else { break };
            log::info!("restarting after: {error}");
            // The first failure says more than that of a start, since it names the position.
            if self.restart() {
                outcome = self.search(request);
            }
        }
        match outcome {
            Err(error) if self.restart() && self.search(&control_for(request)).is_ok() => {
                Ok(SearchResult::Failed(error.to_string()))
            }
            Err(error) => Err(Error::Data(format!("{error}; {ADVICE}"))),
            answer => answer,
        }
    }

    fn restart(&mut self) -> bool {
        AnalysisEngine::start(&self.spec).map(|fresh| *self = fresh).inspect_err(|error| log::info!("{error}")).is_ok()
    }

    /// Starts afresh each time, so that a result depends on the request alone.
    fn search(&mut self, request: &SearchRequest) -> Result<SearchResult> {
        let position = &request.position;
        let mut allowed = position.legal_moves();
        allowed.retain(|mv| !request.except.contains(mv));
        if allowed.is_empty() {
            return Ok(SearchResult::NoMove);
        }
        self.set("MultiPV", Some(&request.lines.max(1).to_string()));
        self.set(CHESS960, Some(&is_chess960(position).to_string()));
        let deadline = Instant::now() + ANSWER;
        self.child.send("ucinewgame\nisready");
        while EngineLine::read(&self.line(deadline, "isready")?) != EngineLine::ReadyOk {}

        let epd = Epd::from_position(position, EnPassantMode::PseudoLegal);
        let mut command = format!("position fen {epd} 0 1\ngo nodes {}", request.nodes);
        if !request.except.is_empty() {
            command += " searchmoves";
            for &mv in &allowed {
                command += &format!(" {}", uci_in(position, mv));
            }
        }
        self.child.send(command);

        let mut scored_moves = self.scored_moves(request)?;
        if scored_moves.is_empty() {
            return Ok(SearchResult::NoScore);
        }
        scored_moves.retain(|scored_move| allowed.contains(&scored_move.mv));
        Ok(if scored_moves.is_empty() { SearchResult::OnlyExcepted } else { SearchResult::Moves(scored_moves) })
    }

    /// Reads a search to its end, and ends one that does not do so itself.
    fn scored_moves(&mut self, request: &SearchRequest) -> Result<Vec<ScoredMove>> {
        let asked = format!("position fen {}", fen(&request.position));
        let mut progress = SearchProgress::new(request);
        loop {
            let line = if progress.is_stopped {
                Some(self.line(progress.deadline, &asked)?)
            } else {
                self.line_before(progress.deadline, &asked)?
            };
            let goes_on = match line.as_deref().map(EngineLine::read) {
                Some(EngineLine::BestMove { best, .. }) => return Ok(progress.scored_moves(request, best)),
                Some(EngineLine::Progress { nodes, scored }) => {
                    progress.is_stopped || progress.note(request, nodes, scored)
                }
                Some(_) => true,
                None => false,
            };
            if !goes_on {
                self.child.send("stop");
                progress.is_stopped = true;
                progress.deadline = Instant::now() + ANSWER;
            }
        }
    }
}

impl SearchProgress {
    fn new(request: &SearchRequest) -> SearchProgress {
        let started = Instant::now();
        let deadline = started + ANSWER + silent_time(request);
        SearchProgress { started, nodes: 0, deadline, is_stopped: false, ranks: BTreeMap::new() }
    }

    /// Takes an `info` line, and returns whether the search should go on.
    fn note(&mut self, request: &SearchRequest, nodes: u64, scored: Option<Scored>) -> bool {
        let exact = scored.filter(|scored| !scored.is_bound);
        let has_advanced = nodes > self.nodes || (exact.is_some() && self.ranks.is_empty());
        self.nodes = self.nodes.max(nodes);
        if let Some(Scored { score, rank, first_move, .. }) = exact {
            let mv = first_move.and_then(|word| coordinate_move(&request.position, word));
            self.ranks.insert(rank, Ranked { score, mv });
            if request.bounds.as_ref().is_some_and(|bounds| bounds.exclude(score, nodes, request.position.turn())) {
                return false;
            }
        }
        if has_advanced && !self.ranks.is_empty() {
            self.deadline = Instant::now() + STALL + silent_time(request) + self.started.elapsed() * ITERATION_GROWTH;
        }
        self.ranks.is_empty() || self.nodes <= most_nodes(request)
    }

    fn scored_moves(self, request: &SearchRequest, best: &str) -> Vec<ScoredMove> {
        // A round number takes less room in a book. It is also all that we know of an engine that reports none.
        let is_as_asked = self.nodes == 0 || (request.nodes..=most_nodes(request)).contains(&self.nodes);
        let nodes = if is_as_asked { request.nodes } else { self.nodes };
        let mut scored_moves: Vec<ScoredMove> = Vec::new();
        for ranked in self.ranks.into_values() {
            if let Some(mv) = ranked.mv.or_else(|| coordinate_move(&request.position, best))
                && scored_moves.iter().all(|known| known.mv != mv)
            {
                scored_moves.push(ScoredMove { mv, score: ranked.score, nodes });
            }
        }
        scored_moves
    }
}

fn most_nodes(request: &SearchRequest) -> u64 {
    request.nodes.saturating_add(request.nodes / OVERSHOOT)
}

fn silent_time(request: &SearchRequest) -> Duration {
    Duration::from_secs((request.nodes / SILENT_NODES_A_SECOND).min(MAX_SECONDS))
}

/// UCI has only coordinates, so any other word is no move.
fn coordinate_move(position: &Chess, word: &str) -> Option<Move> {
    legal_move(position, word.parse().ok()?)
}

/// The same request for another position, which any working engine answers.
fn control_for(request: &SearchRequest) -> SearchRequest {
    let start = Chess::default();
    let other = if request.position == start { after(&start, start.legal_moves()[0]) } else { start };
    SearchRequest::new(&other, request.nodes)
}

/// The engine runs in its own folder, and a relative path in an option starts in ours.
fn in_our_folder(value: &str) -> String {
    let is_path = value.contains(['.', '/', '\\']) && Path::new(value).exists();
    let whole = is_path.then(|| std::path::absolute(value).ok()).flatten();
    whole.map_or_else(|| value.to_owned(), |path| path.display().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_engines_move_counts_only_in_coordinates() {
        let request = SearchRequest::new(&Chess::default(), 1);
        for (word, moves) in [("g1f3", 1), ("Nf3", 0), ("g1-f3", 0), ("g1g3", 0)] {
            let scored = Scored { score: Score::Centipawns(0), is_bound: false, rank: 1, first_move: Some(word) };
            let mut progress = SearchProgress::new(&request);
            progress.note(&request, 1, Some(scored));
            assert_eq!(progress.scored_moves(&request, word).len(), moves, "{word}");
        }
    }
}
