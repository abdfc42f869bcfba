//! Trains the club book's model, and reports on games that it has not seen. openings/README.md has the command.

#[path = "../../../src/bundled/model/inputs.rs"]
mod inputs;
#[path = "../../../src/bundled/model/network.rs"]
mod network;
#[path = "../../../src/bundled/model/threats.rs"]
mod threats;

mod games;
mod learner;

use std::error::Error;
use std::ops::RangeInclusive;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use self::games::Game;
use self::learner::Learner;
use self::network::Network;

const USAGE: &str = "usage: tabiya-training MODEL HELD-OUT.pgn GAMES.pgn...";
const PASSES: usize = 3;
/// The size of a step, which falls from this to 0.
const FIRST_RATE: f32 = 0.005;
/// How far each step pulls the weights towards 0. So many steps' pull is applied at once.
const DECAY: f32 = 0.00005;
const DECAY_INTERVAL: usize = 4000;
/// The report takes so many games, and counts no surprise as more than so many bits.
const REPORTED_GAMES: usize = 10_000;
const MAX_BITS: f64 = 8.0;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [output, held_out, first, others @ ..] = &arguments[..] else { return Err(USAGE.into()) };
    let held_out = read(held_out)?;
    let mut games = read(first)?;
    for path in others {
        games.append(&mut read(path)?);
    }
    let weights = train(&games).bytes();
    std::fs::write(output, &weights).map_err(|cause| format!("{output}: {cause}"))?;
    let network = Network::new(&weights).ok_or("the learner's tables do not fit the network")?;
    for plies in [1..=8, 7..=16, 9..=24] {
        report(&network, &held_out, plies);
    }
    Ok(())
}

fn read(path: &str) -> Result<Vec<Game>, String> {
    let games = games::read(path).map_err(|cause| format!("{path}: {cause}"))?;
    println!("{path}: {} rated games", games.len());
    Ok(games)
}

fn train(games: &[Game]) -> Learner {
    let mut rng = Pcg64::seed_from_u64(1);
    let mut learner = Learner::new(&mut rng);
    let mut choices = Vec::from_iter(games.iter().flat_map(|game| (0..game.moves.len()).map(move |ply| (game, ply))));
    let mut steps_left = PASSES * choices.len();
    for pass in 1..=PASSES {
        choices.shuffle(&mut rng);
        let mut surprise = 0.0;
        for batch in choices.chunks(DECAY_INTERVAL) {
            let rate = FIRST_RATE * steps_left as f32 / (PASSES * choices.len()) as f32;
            for &(game, ply) in batch {
                surprise += f64::from(learner.learn(&game.choice(ply), rate));
            }
            learner.decay(DECAY * rate * batch.len() as f32);
            steps_left -= batch.len();
        }
        println!("pass {pass}: {:.3} bits of surprise", surprise / choices.len() as f64);
    }
    learner
}

/// With the weights as they are stored, and the code that plays.
fn report(network: &Network, games: &[Game], plies: RangeInclusive<usize>) {
    let mut choices = 0.0;
    let mut favourites = 0.0;
    let mut bits = 0.0;
    for game in games.iter().take(REPORTED_GAMES) {
        for ply in plies.clone().filter(|&ply| ply <= game.moves.len()) {
            let choice = game.choice(ply - 1);
            let predictions = network.predict(&choice.position, choice.rating);
            let odds = predictions.iter().find(|known| known.mv == choice.mv).map_or(0, |known| known.odds);
            let total: f64 = predictions.iter().map(|known| f64::from(known.odds)).sum();
            choices += 1.0;
            favourites += f64::from(predictions.iter().all(|known| known.odds <= odds));
            bits += (total / f64::from(odds)).log2().min(MAX_BITS);
        }
    }
    println!(
        "held out, plies {} to {}: {:.3} bits of surprise, and the favourite is played in {:.1}%",
        plies.start(),
        plies.end(),
        bits / choices,
        100.0 * favourites / choices
    );
}
