//! What is shown of a position's book moves, and the output of `probe --json`.

use serde_json::{Value, json};

use crate::book::Book;
use crate::book::precision::EXACT;
use crate::chess::{Label, Line, Results, fen, san, uci_in};
use crate::names::Catalog;
use crate::play::{Candidate, MoveExperience, Origin, Probe, ProbeOptions};

/// Longer than any line of a real book.
const MAX_LINE: usize = 100;
const SHARE_STEPS: f64 = 1e4;

/// A candidate, with the figures that every view gives of it. Results and values are the mover's.
#[derive(Debug)]
pub(crate) struct MoveView<'a> {
    pub(crate) candidate: &'a Candidate,
    pub(crate) share: f64,
    pub(crate) games: Option<u64>,
    /// The games that are not old, in a position that has old ones.
    pub(super) recent: Option<u64>,
    /// `None` without a finished game.
    pub(crate) results: Option<Results>,
    /// The name of the position after the move, where that has its own.
    pub(crate) label: Option<Label>,
}

impl<'a> MoveView<'a> {
    pub(crate) fn new(book: &Book, line: &Line, probe: &Probe, candidate: &'a Candidate) -> MoveView<'a> {
        let edge = &candidate.edge;
        let games = edge.results.map(|_| edge.games()).filter(|&games| games > 0);
        let has_old_games = probe.candidates.iter().any(|other| other.edge.old_games > 0);
        MoveView {
            candidate,
            share: probe.share(candidate),
            games,
            recent: games.filter(|_| has_old_games).map(|games| games.saturating_sub(edge.old_games)),
            results: edge.results.filter(|results| results.games() > 0),
            label: book.library.name_at(line.key().after(line.position(), edge.mv)),
        }
    }
}

pub(crate) fn position_json(book: &Book, line: &Line, probe: &Probe) -> Value {
    let label = book.library.name_of(line.keys()).unwrap_or_default();
    // In Polyglot a weight of 0 is how a move is deleted.
    let is_polyglot = probe.book.is_some_and(|index| book.books[index].polyglot().is_some());
    let listed = probe.candidates.iter().filter(|candidate| !is_polyglot || candidate.weight > 0);
    let moves: Value = listed.map(|candidate| move_json(book, line, probe, candidate)).collect();
    // The position's own deepest search, from the mover's side.
    let search = probe.node.evaluation.as_ref().map(|search| {
        json!({
            "source": search.engine.name.to_string(),
            "nodes": search.nodes,
            "eval": search.score.centipawns(),
            "mate": search.score.mate(),
        })
    });
    json!({
        "fen": fen(line.position()),
        "eco": label.eco.map(|eco| eco.to_string()),
        "name": label.name(),
        "moves": moves,
        "search": search,
    })
}

fn move_json(book: &Book, line: &Line, probe: &Probe, candidate: &Candidate) -> Value {
    let view = MoveView::new(book, line, probe, candidate);
    let edge = &candidate.edge;
    let results = view.games.and(edge.results);
    let source = match candidate.origin {
        Origin::Row => "row",
        Origin::Games => "games",
        Origin::Own => "own",
        Origin::Engine => "engine",
        Origin::File => "file",
    };
    let best_line = book.best_line(line, edge.mv, MAX_LINE, ProbeOptions::default());
    json!({
        "uci": uci_in(line.position(), edge.mv).to_string(),
        "san": san(line.position(), edge.mv),
        "weight": candidate.weight,
        "share": rounded(view.share),
        "playable": candidate.is_playable(),
        "source": source,
        "games": view.games,
        "wins": results.map(|results| results.wins),
        "draws": results.map(|results| results.draws),
        "losses": results.map(|results| results.losses),
        "eval": edge.score().and_then(|score| score.centipawns()),
        "mate": edge.score().and_then(|score| score.mate()),
        "mark": edge.annotation.mark.map(|mark| mark.symbol()),
        "comment": edge.annotation.comment,
        "nodes": edge.value.map(|value| value.nodes).filter(|nodes| (1..EXACT).contains(nodes)),
        "error": edge.value.filter(|value| value.score.mate().is_none()).map(|value| value.error().round() as u32),
        "line": Vec::from_iter(best_line.into_iter().map(|mv| uci_in(line.position(), mv).to_string())),
        "recent": view.recent,
        "experience": candidate.experience.map(experience_json),
    })
}

/// The user's own games with a move.
fn experience_json(MoveExperience { results, trust }: MoveExperience) -> Value {
    json!({"wins": results.wins, "draws": results.draws, "losses": results.losses, "trust": rounded(trust)})
}

fn rounded(share: f64) -> f64 {
    (share * SHARE_STEPS).round() / SHARE_STEPS
}
