//! Who plays in some games, and so whose games they are.

use shakmaty::ByColor;

use crate::formats::pgn::Game;

/// A name, by the order in which the names first came.
pub(super) type PlayerId = u32;

#[derive(Debug, Default)]
pub(super) struct Players {
    ids: foldhash::HashMap<String, PlayerId>,
    names: Vec<String>,
    games: Vec<u64>,
}

impl Players {
    pub(super) const UNKNOWN: &str = "?";

    pub(super) fn of(&mut self, game: &Game) -> ByColor<PlayerId> {
        let white = self.id(game.tag("White"));
        ByColor { white, black: self.id(game.tag("Black")) }
    }

    fn id(&mut self, name: Option<String>) -> PlayerId {
        *self.ids.entry(name.unwrap_or_else(|| Players::UNKNOWN.into())).or_insert_with_key(|name| {
            self.names.push(name.clone());
            self.games.push(0);
            self.names.len() as PlayerId - 1
        })
    }

    pub(super) fn count_game(&mut self, players: ByColor<PlayerId>) {
        self.games[players.white as usize] += 1;
        self.games[players.black as usize] += u64::from(players.black != players.white);
    }

    /// Whether two games are between the same named players, with either colours.
    pub(super) fn is_rematch(&self, one: ByColor<PlayerId>, other: ByColor<PlayerId>) -> bool {
        (one == other || one == other.into_swapped()) && one.iter().all(|&player| self.name(player) != Players::UNKNOWN)
    }

    /// By their ids.
    pub(super) fn names(&self) -> &[String] {
        &self.names
    }

    pub(super) fn name(&self, player: PlayerId) -> &str {
        &self.names[player as usize]
    }

    /// The named players who have the most games, in the order in which they came. In a match that is both.
    pub(super) fn busiest(&self) -> Vec<PlayerId> {
        let named = || (0..self.names.len() as PlayerId).filter(|&player| self.name(player) != Players::UNKNOWN);
        let most = named().map(|player| self.games[player as usize]).max();
        named().filter(|&player| Some(self.games[player as usize]) == most).collect()
    }
}
