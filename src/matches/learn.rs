//! Keeps experience up with the games that a runner or a bot writes.

use std::path::PathBuf;
use std::sync::Arc;

use shakmaty::{ByColor, Color};

use super::elo::expected_score;
use super::feed::Feed;
use super::players::{PlayerId, Players};
use crate::chess::{Line, Outcome};
use crate::formats::pgn::Game;
use crate::formats::read_rating;
use crate::play::{Experience, PlayedBookMove, Player, Verdict};
use crate::report::Report;
use crate::text::{counted, excerpt};

/// Longer than any line of a real book.
const MAX_PLIES: usize = 100;

/// Kept, since later games can show that the earlier ones are another player's.
#[derive(Debug)]
struct FinishedGame {
    players: ByColor<PlayerId>,
    book_moves: ByColor<Vec<PlayedBookMove>>,
    /// Whether the side's last move in the book was one that the book would not have played.
    has_departed: ByColor<bool>,
    /// White's.
    outcome: Outcome,
    /// White's score by the ratings; a half without them.
    expected: f32,
}

#[derive(Debug)]
pub(crate) struct Learner {
    paths: Vec<PathBuf>,
    /// Its options decide which move a result is blamed on.
    player: Player,
    /// The plies after which the book is left.
    depth: u64,
    feed: Feed,
    players: Players,
    games: Vec<FinishedGame>,
    /// Those whose moves count.
    owners: Vec<PlayerId>,
    experience: Arc<Experience>,
}

impl Learner {
    pub(crate) fn new(paths: Vec<PathBuf>, player: Player, depth: u64) -> Learner {
        Learner {
            paths,
            player,
            depth,
            feed: Feed::default(),
            players: Players::default(),
            games: Vec::new(),
            owners: Vec::new(),
            experience: Arc::default(),
        }
    }

    /// Moves are chosen by a copy while more is learnt.
    pub(crate) fn experience(&self) -> &Arc<Experience> {
        &self.experience
    }

    /// As `2 finished games, as MyBot`, with the paths at which there is nothing yet.
    pub(crate) fn summary(&self) -> String {
        let mut summary = counted(self.games.len(), "finished game", "finished games");
        if let [owner] = self.owners[..] {
            summary += &format!(", as {}", excerpt(self.players.name(owner)));
        }
        for path in self.paths.iter().filter(|path| !path.exists()) {
            summary += &format!("; {} does not exist yet", path.display());
        }
        summary
    }

    /// Reads the new games. If a file has been replaced, it starts afresh.
    pub(crate) fn catch_up(&mut self, report: &mut dyn Report) {
        if self.feed.is_outdated() {
            *self = Learner::new(self.paths.clone(), self.player.clone(), self.depth);
        }
        let new_games = self.feed.read(&self.paths, report, |game| {
            read_game(game, &self.player, self.depth, &mut self.players, Arc::make_mut(&mut self.experience))
        });
        if new_games.is_empty() {
            return;
        }
        for game in &new_games {
            self.players.count_game(game.players);
        }
        let mut learnt = self.games.len();
        self.games.extend(new_games);
        let owners = self.find_owners();
        let experience = Arc::make_mut(&mut self.experience);
        if owners != self.owners {
            self.owners = owners;
            experience.unlearn();
            learnt = 0;
        }
        for (index, game) in self.games.iter().enumerate().skip(learnt) {
            if !self.games[..index].last().is_some_and(|last| self.players.is_rematch(last.players, game.players)) {
                experience.change_opponent();
            }
            let is_self_play = game.players.white == game.players.black;
            for side in Color::ALL {
                if is_self_play || self.owners.binary_search(&game.players[side]).is_ok() {
                    let expected = side.fold_wb(game.expected, 1.0 - game.expected);
                    experience.learn(&game.book_moves[side], game.outcome.seen_by(side), expected);
                }
            }
        }
    }

    /// Whoever has the most games. Of a match's two players, ours is the one who keeps to the book, or else both are.
    fn find_owners(&self) -> Vec<PlayerId> {
        let mut departures = vec![0u64; self.players.names().len()];
        for game in &self.games {
            for side in Color::ALL {
                departures[game.players[side] as usize] += u64::from(game.has_departed[side]);
            }
        }
        let mut owners = self.players.busiest();
        let fewest = owners.iter().map(|&owner| departures[owner as usize]).min().unwrap_or(0);
        // A suite's openings make both leave it, and by chance one does so a little more often.
        owners.retain(|&owner| departures[owner as usize] <= fewest + self.games.len() as u64 / 4);
        owners
    }
}

/// The moves before a fault still tell of the opening.
fn read_game(
    game: &Game,
    player: &Player,
    depth: u64,
    players: &mut Players,
    experience: &mut Experience,
) -> Option<FinishedGame> {
    // A loss on time or by a crash says nothing of the opening.
    let outcome = game.outcome().filter(|_| game.forfeit().is_none())?;
    let start = game.any_start().ok()?;
    let mut line = Line::new(start.clone());
    let mut book_moves = ByColor::<Vec<PlayedBookMove>>::default();
    let mut has_departed = ByColor::<bool>::default();
    let mut is_out_of_book = ByColor::<bool>::default();
    let mut has_moves = false;
    game.main_line_while(start, MAX_PLIES, |step| {
        has_moves = true;
        if line.game_ply() >= depth {
            return false;
        }
        let verdict = experience.verdict(player, &line, step.mv);
        if let Verdict::Book(played) = verdict {
            book_moves[step.mover].push(played);
        }
        if matches!(verdict, Verdict::Book(_) | Verdict::Departure) {
            has_departed[step.mover] = matches!(verdict, Verdict::Departure);
        }
        is_out_of_book[step.mover] = matches!(verdict, Verdict::OutOfBook);
        line.push(step.mv);
        // It takes two plies in a row to end the book, as one is the opponent's in a one-colour book.
        !(is_out_of_book.white && is_out_of_book.black)
    });
    let rating = |tag: &str| read_rating(&game.tag(tag)?).filter(|&rating| rating > 0).map(f64::from);
    let lead = rating("WhiteElo").zip(rating("BlackElo")).map_or(0.0, |(white, black)| white - black);
    let expected = expected_score(lead) as f32;
    // The rest of a result that was read half-written looks like a game without moves.
    has_moves.then(|| FinishedGame { players: players.of(game), book_moves, has_departed, outcome, expected })
}
