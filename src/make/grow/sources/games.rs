//! The evaluations in a game's comments, in its variations too.

use shakmaty::ByColor;

use super::{Found, StatedSearch, Wanted, stated_size};
use crate::book::PackedMove;
use crate::formats::pgn::{Game, GameScore, GameScores, Unplayable};
use crate::report::Report;

/// lichess states no size. These are the least nodes that it asks for in a game, and those in a broadcast.
const LICHESS_NODES: u64 = 300_000;
const BROADCAST_NODES: u64 = 5_000_000;

/// What a reading thread has made of a game.
pub(super) struct ScoredGame {
    found: GameScores,
    players: ByColor<Option<String>>,
    usual_size: u64,
}

impl ScoredGame {
    pub(super) fn of(game: Game) -> Option<ScoredGame> {
        let mut found = match game.has_evaluations().then(|| game.any_start())? {
            Ok(start) => game.scores(start),
            Err(Unplayable::Variant) => return None,
            Err(Unplayable::Fen(fault)) => GameScores { faults: vec![fault], ..GameScores::default() },
        };
        for comment in &mut found.unread {
            *comment = game.message(format_args!("`{comment}`"));
        }
        let players = ByColor { white: game.tag("White"), black: game.tag("Black") };
        Some(ScoredGame { found, players, usual_size: usual_size(&game) })
    }

    /// Returns how many evaluations it has.
    pub(super) fn give(self, file: &str, wanted: &mut dyn Wanted, report: &mut dyn Report) -> u64 {
        for fault in &self.found.faults {
            report.warn(fault);
        }
        for comment in self.found.unread {
            wanted.pass_over(comment);
        }
        for &GameScore { key, score, choice, depth, nodes } in &self.found.scores {
            if wanted.wants(key) {
                let source = choice.and_then(|(side, _)| self.players[side].as_deref()).unwrap_or(file);
                let best = choice.map(|(_, mv)| PackedMove::of(mv));
                let search = StatedSearch { score, best, nodes: stated_size(nodes, depth).unwrap_or(self.usual_size) };
                wanted.take(Found { key, source, search, others: Vec::new() });
            }
        }
        self.found.scores.len() as u64
    }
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
