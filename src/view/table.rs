//! A position's book moves as lines of text.

use shakmaty::{Chess, Position};

use super::{MoveView, one_in, percent};
use crate::chess::{Line, Results, fen, san, uci_in};
use crate::play::{Candidate, Dropped, MoveExperience, Origin, Player, Probe, Stage};
use crate::text::excerpt;

/// Why a move is not played, with the option that would change it.
pub(crate) fn reason(dropped: Dropped) -> String {
    match dropped {
        Dropped::NotSearched => "not in searchmoves".into(),
        Dropped::Repetition => "threefold repetition".into(),
        Dropped::Marked(mark) => format!("marked {}", mark.symbol()),
        Dropped::NoWeight => "weight 0".into(),
        Dropped::Loses(loss) => format!("loses {loss} cp, over BookMaxLoss"),
        Dropped::FallsBehind(loss) => {
            format!("loses {loss} cp, over half of BookMaxLoss, and its value is -1.00 or worse")
        }
        Dropped::LosesByMate => "loses by a mate, over BookMaxLoss".into(),
        Dropped::KeepsLosing => "keeps losing in Experience".into(),
        Dropped::Avoided => "leaves the selected opening".into(),
        Dropped::Rare => "under BookMinShare".into(),
        Dropped::OwnLine => "your line, played when Opening selects it".into(),
        Dropped::Outside => "the engine's move, kept for when the book has none".into(),
    }
}

/// What to say of a game that can no longer have the name of its opening.
pub(crate) fn steering_note(stage: Stage, query: &str) -> Option<String> {
    let cause = match stage {
        Stage::SetUp => "has no name against these moves; keeping to its set-up",
        Stage::Lost => "is unreachable from here; using the whole book",
        Stage::Free | Stage::Approaching | Stage::Inside => return None,
    };
    Some(format!("Opening `{}` {cause}", excerpt(query)))
}

/// A heading and one line a move.
pub(crate) fn table(player: &Player, line: &Line, probe: &Probe) -> Vec<String> {
    if probe.candidates.is_empty() {
        return vec![if line.position().is_game_over() { "the game is over" } else { "no book moves" }.into()];
    }
    let moves = MoveView::all(player, line, probe);
    let has_games = moves.iter().any(|mv| mv.games.is_some());
    let columns = OptionalColumns {
        has_weight: !has_games && probe.candidates.iter().any(has_stored_weight),
        has_recent: moves.iter().any(|mv| mv.recent.is_some()),
        has_sample: moves.iter().any(|mv| mv.sample().is_some()),
        has_chance: moves.iter().any(|mv| mv.expected.is_some()),
    };
    let weight = if columns.has_weight { "   weight" } else { "" };
    let recent = if columns.has_recent { " recent" } else { "" };
    let sample = if columns.has_sample { "     of" } else { "" };
    let chance = if columns.has_chance { " chance" } else { "" };
    let heading = format!("move         {weight}  share  games{recent} win/draw/loss{sample}   eval{chance}");
    let rows = moves.iter().flat_map(|mv| [row(line.position(), mv, columns)].into_iter().chain(hope(line, mv)));
    [heading].into_iter().chain(rows).collect()
}

fn hope(line: &Line, mv: &MoveView) -> Option<String> {
    let mistake = mv.mistake.as_ref()?;
    let moves = mistake.line.suffix(line.len() + 1).movetext();
    let share = percent(mistake.share);
    Some(format!("        plays for {moves}? {}: {share} go wrong there, {}", -mistake.score, one_in(mistake.reach)))
}

/// The book's author gave the weight, so it says more than the share does.
fn has_stored_weight(candidate: &Candidate) -> bool {
    candidate.edge.weight == Some(candidate.weight)
        && candidate.edge.edit.is_none()
        && candidate.origin != Origin::Model
}

#[derive(Clone, Copy)]
struct OptionalColumns {
    has_weight: bool,
    has_recent: bool,
    has_sample: bool,
    has_chance: bool,
}

fn row(position: &Chess, mv: &MoveView, columns: OptionalColumns) -> String {
    let edge = &mv.candidate.edge;
    let marked = san(position, edge.mv) + edge.annotation.mark.map_or("", |mark| mark.symbol());
    let mut row = format!("{marked:7} {:5}", uci_in(position, edge.mv).to_string());
    if columns.has_weight {
        row += &format!(" {:8}", mv.candidate.weight);
    }
    row += &format!(" {:5.1}% {:>6}", 100.0 * mv.share, or_dash(mv.games));
    if columns.has_recent {
        row += &format!(" {:>6}", or_dash(mv.recent));
    }
    row += &format!(" {:>13}", or_dash(mv.results.map(split)));
    if columns.has_sample {
        row += &format!(" {:>6}", or_dash(mv.results.map(Results::games)));
    }
    row += &format!(" {:>6}", or_dash(mv.score()));
    if columns.has_chance {
        row += &format!(" {:>6}", or_dash(mv.expected.map(|expected| format!("{:.1}%", 100.0 * expected))));
    }
    if let Some(label) = &mv.label {
        row += &format!("  {label}");
    }
    if let Some(MoveExperience { results, trust }) = mv.candidate.experience {
        row += &format!("  (experience +{} ={} -{}, trust {trust:.2})", results.wins, results.draws, results.losses);
    }
    if let Some(dropped) = mv.candidate.dropped {
        row += &format!("  (not played: {})", reason(dropped));
    } else if mv.candidate.origin == Origin::Engine {
        row += "  (the engine's move)";
    } else if mv.candidate.origin == Origin::Model {
        row += "  (the model's move)";
    }
    if let Some(comment) = edge.annotation.prose() {
        row += &format!("  {{{comment}}}");
    }
    row
}

pub(crate) fn or_dash(figure: Option<impl ToString>) -> String {
    figure.map_or("-".into(), |figure| figure.to_string())
}

/// As `35/39/26%`.
pub(crate) fn split(results: Results) -> String {
    let percent = |count: u32| 100.0 * f64::from(count) / results.games() as f64;
    format!("{:.0}/{:.0}/{:.0}%", percent(results.wins), percent(results.draws), percent(results.losses))
}

/// A line's moves, after its start if that is not the standard one.
pub(crate) fn place(line: &Line) -> String {
    match (line.has_standard_start(), line.len()) {
        (true, 0) => "the start".into(),
        (true, _) => line.movetext(),
        (false, 0) => fen(&line.start()),
        (false, _) => format!("{}, then {}", fen(&line.start()), line.movetext()),
    }
}
