//! A UCI engine that opens from the bundled book. Its "search" takes the largest piece that it can.
//!
//! `cargo run --example engine --no-default-features --features bundled -- caro-kann`

use std::error::Error;
use std::io;

use tabiya::shakmaty::{CastlingMode, Position as _};
use tabiya::{Book, Player, Position};

fn main() -> Result<(), Box<dyn Error>> {
    let opening = std::env::args().nth(1).unwrap_or_default();
    let mut player = Player::new(&Book::bundled()).opening(&opening)?;
    let mut position = Position::default();
    for line in io::stdin().lines() {
        let line = line?;
        let (command, arguments) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        match command {
            "uci" => println!("id name Example\nid author the Tabiya developers\nuciok"),
            "isready" => println!("readyok"),
            "position" => position = read_position(arguments)?,
            "go" => {
                println!("bestmove {}", player.pick(&position).map_or_else(|| search(&position), |found| found.uci))
            }
            "quit" => break,
            _ => {}
        }
    }
    Ok(())
}

/// Reads `startpos` or `fen FEN`, and any `moves` after it.
fn read_position(arguments: &str) -> Result<Position, tabiya::Error> {
    let (start, moves) = arguments.split_once("moves").unwrap_or((arguments, ""));
    let mut position = match start.trim().strip_prefix("fen") {
        Some(fen) => Position::from_fen(fen)?,
        None => Position::default(),
    };
    position.play(moves)?;
    Ok(position)
}

/// Your engine's search goes here.
fn search(position: &Position) -> String {
    let greediest = position.chess().legal_moves().into_iter().max_by_key(|mv| mv.capture());
    greediest.map_or("0000".into(), |mv| mv.to_uci(CastlingMode::Standard).to_string())
}
