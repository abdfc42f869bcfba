//! A Polyglot book from games, or from a repertoire.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use shakmaty::{ByColor, Chess, Position};

use crate::chess::{Annotation, Key, Outcome, Results, Tree};
use crate::error::Result;
use crate::format::pgn::Game;
use crate::format::polyglot::{Packed, Writer};
use crate::games::GameFilter;
use crate::games::{self, Resources, Summary};
use crate::games::{Tally, each_position};
use crate::report::Report;

const MAIN_LINE_WEIGHT: u64 = 10;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    Games { min_games: u64 },
    Repertoire { keep_mistakes: bool },
}

#[derive(Debug)]
pub(crate) struct Recipe {
    pub(crate) source: Source,
    /// Whose moves go into the book.
    pub(crate) sides: ByColor<bool>,
    pub(crate) max_ply: usize,
    pub(crate) filter: GameFilter,
}

/// Returns what became of the games, and the number of entries written.
pub(crate) fn build(
    paths: &[PathBuf],
    output: &Path,
    recipe: &Recipe,
    resources: Resources,
    report: &mut dyn Report,
) -> Result<(Summary, u64)> {
    // Before the long part, so that a folder that cannot be written fails at once.
    let mut writer = Writer::create(output)?;
    let (tallies, summary) =
        games::tally(paths, &recipe.filter, resources, report, |game, start, tally| match recipe.source {
            Source::Games { .. } => games::count_main_line(game, start, recipe.max_ply, recipe.sides, tally),
            Source::Repertoire { keep_mistakes } => count_variations(game, start, recipe, keep_mistakes, tally),
        })?;
    report.stage("writing the book", 0);
    let (mut weights, most_games) = (Vec::new(), AtomicU64::new(0));
    let keep = |_, results: Results| match recipe.source {
        Source::Games { .. } if results.half_points() == 0 => false,
        Source::Games { min_games } => {
            if results.games() > most_games.load(Relaxed) {
                most_games.fetch_max(results.games(), Relaxed);
            }
            results.games() >= min_games
        }
        Source::Repertoire { .. } => true,
    };
    each_position(tallies, keep, |key, moves| {
        weights.clear();
        match recipe.source {
            Source::Games { .. } => weights.extend(moves.iter().map(|&(mv, results)| (mv, results.half_points()))),
            Source::Repertoire { .. } => {
                let standing = |results: Results| (results.wins > 0, results.wins > 0 || results.draws > 0);
                let highest = moves.iter().map(|&(_, results)| standing(results)).max();
                weights.extend(
                    moves.iter().map(|&(mv, results)| {
                        (mv, if Some(standing(results)) == highest { MAIN_LINE_WEIGHT } else { 1 })
                    }),
                );
            }
        }
        writer.position(key, &mut weights)
    })?;
    let entries = writer.finish(|| format!("{summary}; {}", advice(&summary, recipe, most_games.into_inner())))?;
    Ok((summary, entries))
}

/// A repertoire has no results, so the tally's three outcomes hold a move's standing: on the
/// game's main line, first choice in a variation, or an alternative.
fn count_variations(
    game: &Game,
    start: Chess,
    recipe: &Recipe,
    keep_mistakes: bool,
    tally: &mut Tally,
) -> Result<Vec<String>> {
    let (tree, faults) = game.tree(start.clone());
    let mut waiting = vec![(Tree::<Annotation>::ROOT, Key::of(&start), start, 0, true)];
    while let Some((node, key, position, ply, on_main_line)) = waiting.pop() {
        let is_ours = recipe.sides[position.turn()];
        let kept = tree
            .children(node)
            .filter(|&(_, _, annotation)| ply < recipe.max_ply && (keep_mistakes || !is_ours || !annotation.is_bad()));
        for (index, (child, mv, _)) in kept.enumerate() {
            let standing = match index {
                0 if on_main_line => Outcome::Win,
                0 => Outcome::Draw,
                _ => Outcome::Loss,
            };
            if is_ours {
                tally.add(key, Packed::of(mv), standing)?;
            }
            let mut next = position.clone();
            waiting.push((child, key.play(&mut next, mv), next, ply + 1, standing == Outcome::Win));
        }
    }
    Ok(faults)
}

fn advice(summary: &Summary, recipe: &Recipe, most_games: u64) -> String {
    match (recipe.source, summary.strictest_filter()) {
        (Source::Games { min_games }, _) if most_games > 0 => {
            format!(
                "no move was played {min_games} times, so lower --min-games to {most_games}, or use --repertoire for a repertoire"
            )
        }
        (_, Some(flag)) => format!("loosen or drop {flag}"),
        _ if summary.used() <= summary.faulty => "check that the input is PGN of standard chess".into(),
        (Source::Games { .. }, None) => {
            "no move of the chosen side won or drew, so check --color and --max-ply, or use --repertoire".into()
        }
        (Source::Repertoire { .. }, None) => {
            "the chosen side has no moves, so check --repertoire, or add --keep-mistakes".into()
        }
    }
}
