//! A book from games, or from a repertoire.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use shakmaty::ByColor;

use super::count::{self, MainLines, Tally, each_position};
use super::writer::BookWriter;
use super::{Resources, Written, kind_for};
use crate::book::tbk::BookNotes;
use crate::book::{Edge, PackedMove, Record};
use crate::chess::{Key, Outcome, Results};
use crate::error::Result;
use crate::files::FileKind;
use crate::formats::{
    ChapterOptions, Chapters, Destination, GameFilter, Recommendation, RepertoireMove, RepertoireReader, Summary,
    each_choice,
};
use crate::report::Report;

#[derive(Clone, Copy, Debug)]
pub(crate) enum BuildInput {
    Games { min_games: u64 },
    Repertoire { keep_mistakes: bool },
}

#[derive(Debug)]
pub(crate) struct BuildOptions {
    pub(crate) material: BuildInput,
    /// Whose moves go into the book.
    pub(crate) sides: ByColor<bool>,
    pub(crate) max_ply: usize,
    pub(crate) filter: GameFilter,
}

struct Builder<'a> {
    paths: &'a [PathBuf],
    options: &'a BuildOptions,
    resources: Resources<'a>,
    report: &'a mut dyn Report,
    writer: BookWriter<'a>,
    /// The most games that a move had, for advice on an empty book.
    most_games: u64,
    evaluated_games: AtomicU64,
}

#[derive(Debug)]
pub(crate) struct Built {
    pub(crate) summary: Summary,
    pub(crate) written: Written,
    /// The games whose comments hold evaluations, which a build does not take.
    pub(crate) evaluated_games: u64,
}
pub(crate) fn build(
    paths: &[PathBuf],
    output: &Destination,
    options: &BuildOptions,
    resources: Resources,
    report: &mut dyn Report,
) -> Result<Built> {
    // Before the long part, so that a folder that cannot be written fails at once.
    let kind = kind_for(output.path());
    let mut writer = BookWriter::create(output, kind)?;
    writer.expect_nothing_protected()?;
    let mut job =
        Builder { paths, options, resources, report, writer, most_games: 0, evaluated_games: AtomicU64::new(0) };
    let is_polyglot = kind == FileKind::Polyglot;
    let summary = match options.material {
        BuildInput::Games { min_games } => job.count_games(min_games, is_polyglot)?,
        BuildInput::Repertoire { keep_mistakes } if is_polyglot => job.count_variations(keep_mistakes)?,
        BuildInput::Repertoire { keep_mistakes } => job.gather_variations(keep_mistakes)?,
    };
    let written = job
        .writer
        .finish(&BookNotes::default(), || format!("{summary}; {}", advice(&summary, options, job.most_games)))?;
    Ok(Built { summary, written, evaluated_games: job.evaluated_games.into_inner() })
}

impl Builder<'_> {
    /// Polyglot output keeps polyglot's rules: a move's weight is its half points, and each time that it is played counts.
    /// Unlike polyglot's, the counts are exact.
    fn count_games(&mut self, min_games: u64, is_polyglot: bool) -> Result<Summary> {
        let lines = MainLines { max_ply: self.options.max_ply, sides: self.options.sides, counts_repeats: is_polyglot };
        let (tallies, summary) =
            count::tally(self.paths, &self.options.filter, self.resources, self.report, |game, start, tally| {
                if game.has_evaluations() {
                    self.evaluated_games.fetch_add(1, Relaxed);
                }
                lines.count(game, start, tally)
            })?;
        self.report.stage("writing the book", 0);
        let most_games = AtomicU64::new(0);
        let keep = |_, results: Results| {
            if is_polyglot && results.half_points() == 0 {
                return false;
            }
            // Most calls change nothing, and a plain read does not make the threads take turns.
            if results.games() > most_games.load(Relaxed) {
                most_games.fetch_max(results.games(), Relaxed);
            }
            results.games() >= min_games
        };
        let mut record = Record::default();
        each_position(tallies, min_games <= 1, keep, |key, moves| {
            record.edges.clear();
            record.edges.extend(moves.iter().map(|counted| counted_edge(is_polyglot, counted)));
            self.writer.position(key, &mut record)
        })?;
        self.most_games = most_games.into_inner();
        Ok(summary)
    }

    /// The tally can spill to disk, so it counts here too: a main line as a win, a first choice as a draw, and any other
    /// move as a loss. Warnings and given weights are few, and stay in memory.
    fn count_variations(&mut self, keep_mistakes: bool) -> Result<Summary> {
        let given = Mutex::new(HashMap::<(Key, PackedMove), u64>::new());
        let avoided = Mutex::new(HashSet::<(Key, PackedMove)>::new());
        let (tallies, summary) = self.tally_choices(self.resources, keep_mistakes, |choice, tally| {
            let outcome = match choice.recommendation {
                Recommendation::Avoided => {
                    if choice.annotation.is_bad() {
                        avoided
                            .lock()
                            .unwrap_or_else(PoisonError::into_inner)
                            .insert((choice.key, PackedMove::of(choice.mv)));
                    }
                    return Ok(());
                }
                Recommendation::Alternative => Outcome::Loss,
                Recommendation::FirstChoice => Outcome::Draw,
                Recommendation::MainLine => Outcome::Win,
            };
            if let Some(weight) = choice.given_weight() {
                let mut given = given.lock().unwrap_or_else(PoisonError::into_inner);
                let known = given.entry((choice.key, PackedMove::of(choice.mv))).or_default();
                *known = weight.max(*known);
            }
            tally.add(choice.key, PackedMove::of(choice.mv), outcome)
        })?;
        self.report.stage("writing the book", 0);
        let given = given.into_inner().unwrap_or_else(PoisonError::into_inner);
        let avoided = avoided.into_inner().unwrap_or_else(PoisonError::into_inner);
        each_position(
            tallies,
            true,
            |_, _| true,
            |key, moves| {
                // One chapter's warning holds for all of them.
                let moves = || moves.iter().filter(|&&(mv, _)| !avoided.contains(&(key, mv)));
                let highest =
                    moves().map(|&(_, results)| recommendation(results)).max().unwrap_or(Recommendation::MainLine);
                let mut record = Record::default();
                for &(mv, results) in moves() {
                    let weight = given.get(&(key, mv)).copied().unwrap_or(recommendation(results).weight(highest));
                    if weight > 0 {
                        record.edges.push(Edge { weight: Some(weight), ..Edge::new(mv) });
                    }
                }
                self.writer.position(key, &mut record)
            },
        )?;
        Ok(summary)
    }

    /// With marks and comments, in memory. One thread keeps the comments in the file's order.
    fn gather_variations(&mut self, keep_mistakes: bool) -> Result<Summary> {
        let repertoire = Mutex::new(RepertoireReader::default());
        let (_, summary) =
            self.tally_choices(Resources { threads: 1, ..self.resources }, keep_mistakes, |choice, _| {
                repertoire.lock().unwrap_or_else(PoisonError::into_inner).add(&choice)
            })?;
        self.report.stage("writing the book", 0);
        self.writer.all(repertoire.into_inner().unwrap_or_else(PoisonError::into_inner).finish()?.into_records())?;
        Ok(summary)
    }

    /// Runs `count` on each move of the repertoire's sides that follows no mistake, perhaps more than once.
    fn tally_choices(
        &mut self,
        resources: Resources,
        keep_mistakes: bool,
        count: impl Fn(RepertoireMove, &mut Tally) -> Result<()> + Sync,
    ) -> Result<(Vec<Tally>, Summary)> {
        let BuildOptions { sides, max_ply, ref filter, .. } = *self.options;
        let avoids_mistakes = ByColor::new_with(|side| sides[side] && !keep_mistakes);
        let owner = if sides.white == sides.black { None } else { sides.find(|&is_taken| is_taken) };
        let filter = &GameFilter { chapters: Chapters::Repertoire(owner), ..filter.clone() };
        count::tally(self.paths, filter, resources, self.report, |game, start, tally| {
            let reading = ChapterOptions { max_ply, avoids_mistakes, student: game.student(owner) };
            game.tree_in_parts(start, |tree| {
                each_choice(tree, reading, |choice| {
                    if sides[choice.mover] && !choice.follows_mistake { count(choice, tally) } else { Ok(()) }
                })
            })
        })
    }
}

fn recommendation(results: Results) -> Recommendation {
    match results {
        Results { wins: 1.., .. } => Recommendation::MainLine,
        Results { draws: 1.., .. } => Recommendation::FirstChoice,
        _ => Recommendation::Alternative,
    }
}

fn counted_edge(is_polyglot: bool, &(mv, results): &(PackedMove, Results)) -> Edge<PackedMove> {
    if is_polyglot {
        Edge { weight: Some(results.half_points()), ..Edge::new(mv) }
    } else {
        Edge { results: Some(results), ..Edge::new(mv) }
    }
}

fn advice(summary: &Summary, options: &BuildOptions, most_games: u64) -> String {
    match (options.material, summary.strictest_filter()) {
        (BuildInput::Games { min_games }, _) if most_games > 0 => {
            format!(
                "no move was played {min_games} times, so lower --min-games to {most_games}, or use --repertoire for a repertoire"
            )
        }
        (_, Some(flag)) => format!("loosen or drop {flag}"),
        _ if summary.used() <= summary.faulty() => {
            "check that the input is PGN of standard chess, or give --variant".into()
        }
        (BuildInput::Games { .. }, None) => {
            "no move of the chosen side won or drew, so check --color and --max-ply, or use --repertoire".into()
        }
        (BuildInput::Repertoire { .. }, None) => {
            "the chosen side has no moves, so check --repertoire, or add --keep-mistakes".into()
        }
    }
}
