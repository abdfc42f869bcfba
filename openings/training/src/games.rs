//! Reads the openings of rated games.

use std::fs::File;
use std::io;
use std::ops::ControlFlow;

use pgn_reader::{RawTag, Reader, SanPlus, Visitor};
use shakmaty::{ByColor, Chess, Color, Move, Position};

const PLIES: usize = 30;

#[derive(Default)]
pub struct Game {
    ratings: ByColor<u32>,
    pub moves: Vec<Move>,
}

/// A move that somebody chose.
pub struct Choice {
    pub position: Chess,
    pub rating: u32,
    pub mv: Move,
}

impl Game {
    pub fn choice(&self, ply: usize) -> Choice {
        let mut position = Chess::default();
        for &mv in &self.moves[..ply] {
            position.play_unchecked(mv);
        }
        Choice { rating: self.ratings[position.turn()], position, mv: self.moves[ply] }
    }
}

/// Leaves out games that lack a rating, start from a set-up position or have an illegal move.
pub fn read(path: &str) -> io::Result<Vec<Game>> {
    let mut reader = Reader::new(File::open(path)?);
    let mut games = Vec::new();
    while let Some(game) = reader.read_game(&mut Openings)? {
        games.extend(game);
    }
    Ok(games)
}

struct Openings;

impl Visitor for Openings {
    type Tags = Game;
    type Movetext = (Game, Chess);
    type Output = Option<Game>;

    fn begin_tags(&mut self) -> ControlFlow<Option<Game>, Game> {
        ControlFlow::Continue(Game::default())
    }

    fn tag(&mut self, game: &mut Game, name: &[u8], value: RawTag<'_>) -> ControlFlow<Option<Game>> {
        let side = match name {
            b"WhiteElo" => Color::White,
            b"BlackElo" => Color::Black,
            b"FEN" => return ControlFlow::Break(None),
            _ => return ControlFlow::Continue(()),
        };
        game.ratings[side] = value.decode_utf8_lossy().parse().unwrap_or(0);
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, game: Game) -> ControlFlow<Option<Game>, (Game, Chess)> {
        if game.ratings.white == 0 || game.ratings.black == 0 {
            return ControlFlow::Break(None);
        }
        ControlFlow::Continue((game, Chess::default()))
    }

    fn san(&mut self, (game, position): &mut (Game, Chess), san: SanPlus) -> ControlFlow<Option<Game>> {
        if game.moves.len() < PLIES {
            let Ok(mv) = san.san.to_move(position) else { return ControlFlow::Break(None) };
            position.play_unchecked(mv);
            game.moves.push(mv);
        }
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, (game, _): (Game, Chess)) -> Option<Game> {
        Some(game)
    }
}
