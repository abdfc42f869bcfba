//! The evaluations in a game's comments, in its variations too.

use shakmaty::ByColor;

use super::{Found, StatedSearch, Wanted, stated_size};
use crate::book::PackedMove;
use crate::formats::pgn::{Game, GameScore, Unplayable};
use crate::report::Report;

/// lichess states no size. These are the least nodes that it asks for in a game, and those in a broadcast.
const LICHESS_NODES: u64 = 300_000;
const BROADCAST_NODES: u64 = 5_000_000;

/// Returns how many it has.
pub(super) fn read(game: &Game, file: &str, wanted: &mut dyn Wanted, report: &mut dyn Report) -> u64 {
    if !game.has_evaluations() {
        return 0;
    }
    let start = match game.any_start() {
        Ok(start) => start,
        Err(Unplayable::Variant) => return 0,
        Err(Unplayable::Fen(fault)) => {
            report.warn(&fault);
            return 0;
        }
    };
    let found = game.scores(start);
    for fault in &found.faults {
        report.warn(fault);
    }
    for comment in &found.unread {
        wanted.pass_over(&|| game.message(format_args!("`{comment}`")));
    }
    let players = ByColor { white: game.tag("White"), black: game.tag("Black") };
    let usual_size = usual_size(game);
    for &GameScore { key, score, choice, depth, nodes } in &found.scores {
        if wanted.wants(key) {
            let source = choice.and_then(|(side, _)| players[side].as_deref()).unwrap_or(file);
            let best = choice.map(|(_, mv)| PackedMove::of(mv));
            let search = StatedSearch { score, best, nodes: stated_size(nodes, depth).unwrap_or(usual_size) };
            wanted.take(Found { key, source, search, others: Vec::new() });
        }
    }
    found.scores.len() as u64
}

fn usual_size(game: &Game) -> u64 {
    let has_address = |path: &str| {
        ["Site", "GameURL", "BroadcastURL"].iter().any(|name| game.tag(name).is_some_and(|url| url.contains(path)))
    };
    if has_address("lichess.org/broadcast/") {
        BROADCAST_NODES
    } else if has_address("lichess.org/") {
        LICHESS_NODES
    } else {
        super::UNSTATED_NODES
    }
}
