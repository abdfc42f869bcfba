//! What is shown of a position's book moves, and the output of `probe --json`.

use serde_json::{Value, json};

use crate::book::precision::EXACT;
use crate::book::{self, Book};
use crate::chess::{Label, Line, Results, Score, fen, san, uci_in};
use crate::names::Catalog;
use crate::play::{Candidate, HopedMistake, MoveExperience, Origin, Player, Policy, Probe, ProbeOptions, strength};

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
    /// The book's own, or else the library's.
    value: Option<book::Value>,
    /// The expected score under `practical`.
    pub(super) expected: Option<f64>,
    pub(super) mistake: Option<HopedMistake>,
    /// The name of the position after the move, where that has its own.
    pub(crate) label: Option<Label>,
}

impl<'a> MoveView<'a> {
    /// A policy that goes by values has its best move first, and any other the heaviest.
    pub(crate) fn all(player: &Player, line: &Line, probe: &'a Probe) -> Vec<MoveView<'a>> {
        let picks = player.picks(probe);
        let has_old_games = probe.candidates.iter().any(|other| other.edge.old_games > 0);
        let mut views = Vec::new();
        for candidate in &probe.candidates {
            let edge = &candidate.edge;
            let games = edge.results.map(|_| edge.games()).filter(|&games| games > 0);
            let is_judged = player.chooses_by().needs_values() && candidate.is_playable();
            let expected = strength(candidate, probe.playable()).filter(|_| is_judged).map(Score::expected_for);
            let practical = player.practical().filter(|_| candidate.gain > 0.0);
            views.push(MoveView {
                candidate,
                share: picks.iter().find(|pick| pick.candidate.edge.mv == edge.mv).map_or(0.0, |pick| pick.share),
                games,
                recent: games.filter(|_| has_old_games).map(|games| games.saturating_sub(edge.old_games)),
                results: edge.results.filter(|results| results.games() > 0),
                value: edge.value.or_else(|| player.book().value(line.key(), line.position(), edge.mv)),
                expected,
                mistake: practical.and_then(|practical| practical.hoped_mistake(&line.with(edge.mv))),
                label: player.book().library().name_at(line.key().after(line.position(), edge.mv)),
            });
        }
        views.sort_by(|one, other| other.expected.unwrap_or(-1.0).total_cmp(&one.expected.unwrap_or(-1.0)));
        for view in views.iter_mut().filter(|_| player.chooses_by() != Policy::Practical) {
            view.expected = None;
        }
        views
    }

    /// The games that its results are from, where those are fewer than it has.
    pub(crate) fn sample(&self) -> Option<u64> {
        self.results.map(Results::games).filter(|&sample| Some(sample) < self.games)
    }

    pub(crate) fn score(&self) -> Option<Score> {
        self.value.map(|value| value.score)
    }
}

pub(crate) fn position_json(player: &Player, line: &Line, probe: &Probe) -> Value {
    let book = player.book();
    let label = book.library().name_of(line.keys()).unwrap_or_default();
    // In Polyglot a weight of 0 is how a move is deleted.
    let is_polyglot = probe.book.is_some_and(|index| book.books()[index].polyglot().is_some());
    let listed =
        MoveView::all(player, line, probe).into_iter().filter(|view| !is_polyglot || view.candidate.weight > 0);
    let moves: Value = listed.map(|view| move_json(book, line, &view)).collect();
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

fn move_json(book: &Book, line: &Line, view: &MoveView) -> Value {
    let candidate = view.candidate;
    let edge = &candidate.edge;
    let results = view.games.and(edge.results);
    let source = match candidate.origin {
        Origin::Row => "row",
        Origin::Games => "games",
        Origin::Own => "own",
        Origin::Engine => "engine",
        Origin::Model => "model",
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
        "eval": view.score().and_then(|score| score.centipawns()),
        "mate": view.score().and_then(|score| score.mate()),
        "mark": edge.annotation.mark.map(|mark| mark.symbol()),
        "comment": edge.annotation.comment,
        "nodes": view.value.map(|value| value.nodes).filter(|nodes| (1..EXACT).contains(nodes)),
        "error": view.value.filter(|value| value.score.mate().is_none()).map(|value| value.error().round() as u32),
        "line": Vec::from_iter(best_line.into_iter().map(|mv| uci_in(line.position(), mv).to_string())),
        "recent": view.recent,
        "experience": candidate.experience.map(experience_json),
        "chance": view.expected.map(rounded),
        "mistake": view.mistake.as_ref().map(|mistake| mistake_json(line, mistake)),
    })
}

/// Its moves start with the candidate.
fn mistake_json(line: &Line, mistake: &HopedMistake) -> Value {
    json!({
        "line": mistake.line.suffix(line.len()).uci_moves(),
        "share": rounded(mistake.share),
        "reach": rounded(mistake.reach),
        "eval": (-mistake.score).centipawns(),
        "mate": (-mistake.score).mate(),
    })
}

/// The user's own games with a move.
fn experience_json(MoveExperience { results, trust }: MoveExperience) -> Value {
    json!({"wins": results.wins, "draws": results.draws, "losses": results.losses, "trust": rounded(trust)})
}

fn rounded(share: f64) -> f64 {
    (share * SHARE_STEPS).round() / SHARE_STEPS
}
