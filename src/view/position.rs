//! A position with its name and book moves. Its serialised form is the output of `probe --json`.

use serde::Serialize;
use shakmaty::{Move, Position};

use crate::book::Book;
use crate::book::precision::EXACT;
use crate::chess::{Label, Line, Results, fen, san, uci_in};
use crate::names::Catalog;
use crate::play::{Candidate, Dropped, MoveExperience, Origin, Probe, ProbeOptions};

/// Longer than any line of a real book.
const MAX_LINE: usize = 100;
const SHARE_STEPS: f64 = 1e4;

#[derive(Debug, Serialize)]
pub(crate) struct PositionView {
    pub(crate) fen: String,
    eco: Option<String>,
    name: Option<String>,
    pub(crate) moves: Vec<MoveView>,
    search: Option<SearchView>,
    #[serde(skip)]
    pub(crate) label: Option<Label>,
    #[serde(skip)]
    pub(crate) is_over: bool,
}

/// The position's own deepest search, from the mover's side.
#[derive(Debug, Serialize)]
struct SearchView {
    source: String,
    nodes: u64,
    eval: Option<i16>,
    mate: Option<i16>,
}

/// Results and values are the mover's.
#[derive(Debug, Serialize)]
pub(crate) struct MoveView {
    pub(crate) uci: String,
    pub(crate) san: String,
    pub(crate) weight: u64,
    /// The book's author gave the weight, so it says more than the share does.
    #[serde(skip)]
    pub(crate) has_stored_weight: bool,
    #[serde(serialize_with = "rounded")]
    pub(crate) share: f64,
    pub(crate) playable: bool,
    source: &'static str,
    pub(crate) games: Option<u64>,
    wins: Option<u32>,
    draws: Option<u32>,
    losses: Option<u32>,
    eval: Option<i16>,
    mate: Option<i16>,
    pub(crate) mark: Option<&'static str>,
    comment: Option<String>,
    /// The comment without the commands for programs in it.
    #[serde(skip)]
    pub(crate) prose: Option<String>,
    nodes: Option<u64>,
    /// The centipawns by which `eval` may well be off.
    error: Option<u32>,
    /// The book's best continuation, starting with this move. See [`PositionView::add_lines`].
    line: Vec<String>,
    /// The games that are not old, in a position that has old ones.
    pub(crate) recent: Option<u64>,
    pub(crate) experience: Option<ExperienceView>,
    #[serde(skip)]
    pub(crate) mv: Move,
    /// `None` without a finished game.
    #[serde(skip)]
    pub(crate) results: Option<Results>,
    #[serde(skip)]
    pub(crate) score: Option<crate::chess::Score>,
    #[serde(skip)]
    pub(crate) origin: Origin,
    #[serde(skip)]
    pub(crate) dropped: Option<Dropped>,
    /// The name of the position after the move, where that has its own.
    #[serde(skip)]
    pub(crate) label: Option<Label>,
}

/// The user's own games with a move.
#[derive(Debug, Serialize)]
pub(crate) struct ExperienceView {
    pub(crate) wins: u32,
    pub(crate) draws: u32,
    pub(crate) losses: u32,
    #[serde(serialize_with = "rounded")]
    pub(crate) trust: f64,
}

fn rounded<S: serde::Serializer>(share: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64((share * SHARE_STEPS).round() / SHARE_STEPS)
}

impl PositionView {
    pub(crate) fn new(book: &Book, line: &Line, probe: &Probe) -> PositionView {
        let label = book.library.name_of(line.keys());
        PositionView {
            fen: fen(line.position()),
            eco: label.as_ref().and_then(|label| label.eco).map(|eco| eco.to_string()),
            name: label.as_ref().and_then(Label::name).map(str::to_owned),
            moves: probe.candidates.iter().map(|candidate| MoveView::new(book, line, probe, candidate)).collect(),
            search: probe.node.evaluation.as_ref().map(|search| SearchView {
                source: search.engine.name.to_string(),
                nodes: search.nodes,
                eval: search.score.centipawns(),
                mate: search.score.mate(),
            }),
            label,
            is_over: line.position().is_game_over(),
        }
    }

    /// Apart from the rest, since each move's line takes many look-ups and only JSON shows it.
    pub(crate) fn add_lines(&mut self, book: &Book, line: &Line) {
        for view in &mut self.moves {
            let best_line = book.best_line(line, view.mv, MAX_LINE, ProbeOptions::default());
            view.line = best_line.into_iter().map(|mv| uci_in(line.position(), mv).to_string()).collect();
        }
    }

    /// Under the default options. A book that cannot be read shows no moves.
    pub(crate) fn of(book: &Book, line: &Line) -> PositionView {
        PositionView::new(book, line, &book.default_probe(line))
    }
}

impl MoveView {
    fn new(book: &Book, line: &Line, probe: &Probe, candidate: &Candidate) -> MoveView {
        let edge = &candidate.edge;
        let results = edge.results.filter(|_| edge.games() > 0);
        let has_old_games = probe.candidates.iter().any(|other| other.edge.old_games > 0);
        MoveView {
            uci: uci_in(line.position(), edge.mv).to_string(),
            san: san(line.position(), edge.mv),
            weight: candidate.weight,
            has_stored_weight: edge.weight == Some(candidate.weight) && edge.edit.is_none(),
            share: probe.share(candidate),
            playable: candidate.is_playable(),
            source: match candidate.origin {
                Origin::Row => "row",
                Origin::Games => "games",
                Origin::Own => "own",
                Origin::Engine => "engine",
                Origin::File => "file",
            },
            games: results.map(|_| edge.games()),
            wins: results.map(|results| results.wins),
            draws: results.map(|results| results.draws),
            losses: results.map(|results| results.losses),
            eval: edge.score().and_then(|score| score.centipawns()),
            mate: edge.score().and_then(|score| score.mate()),
            mark: edge.annotation.mark.map(|mark| mark.symbol()),
            comment: edge.annotation.comment.clone(),
            prose: edge.annotation.prose(),
            nodes: edge.value.map(|value| value.nodes).filter(|nodes| (1..EXACT).contains(nodes)),
            error: edge.value.filter(|value| value.score.mate().is_none()).map(|value| value.error().round() as u32),
            line: Vec::new(),
            recent: results.filter(|_| has_old_games).map(|_| edge.games().saturating_sub(edge.old_games)),
            experience: candidate.experience.map(
                |MoveExperience { results: Results { wins, draws, losses }, trust }| ExperienceView {
                    wins,
                    draws,
                    losses,
                    trust,
                },
            ),
            mv: edge.mv,
            results: results.filter(|results| results.games() > 0),
            score: edge.score(),
            origin: candidate.origin,
            dropped: candidate.dropped,
            label: book.library.name_at(line.key().after(line.position(), edge.mv)),
        }
    }
}
