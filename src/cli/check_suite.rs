//! What `tabiya check` says of a suite.

use std::path::{Path, PathBuf};

use clap::{Args, value_parser};

use super::console::{self, Progress};
use super::context::Threads;
use super::engine::EngineOptions;
use crate::book::Library;
use crate::chess::{Line, Score};
use crate::engine::{EnginePool, SearchRequest};
use crate::error::Result;
use crate::formats::suite::SuiteFormat;
use crate::matches::{CheckedSuite, check};
use crate::report::Report;
use crate::text::counted;
use crate::view::percent;

const MAX_FAMILIES: usize = 12;
/// The histogram's steps, and the evaluation past which it has one step either way.
const STEP: i32 = 25;
const LIMIT: i32 = 300;
const BAR_WIDTH: usize = 40;
/// Positions between two steps of the progress bar.
const BATCH: usize = 64;

#[derive(Args)]
pub(super) struct SuiteCheck {
    /// For a suite: draw a histogram of this UCI engine's evaluations
    #[arg(long, value_name = "PATH")]
    pub(super) engine: Option<PathBuf>,
    #[command(flatten)]
    engine_options: EngineOptions,
    /// Nodes for each of its searches
    #[arg(long, value_name = "N", default_value_t = 100_000, requires = "engine", value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// How many positions it evaluates, drawn at random
    #[arg(long, value_name = "N", default_value_t = 200, requires = "engine", value_parser = value_parser!(u32).range(1..=1_000_000))]
    sample: u32,
    #[command(flatten)]
    threads: Threads,
}

impl SuiteCheck {
    /// Returns the number of faults.
    pub(super) fn check_suite(&self, path: &Path, library: &Library) -> Result<usize> {
        let engines = self
            .engine
            .as_deref()
            .map(|engine| EnginePool::start(&self.engine_options.spec(engine), self.threads.count()))
            .transpose()?;
        let mut checked = check(path, library, self.sample as usize, &mut Progress::default())?;
        console::note_guesses(checked.guesses);
        console::print(describe(path, &checked))?;
        if let Some(engines) = engines {
            console::print(self.evaluations(engines, &checked.sample)?)?;
        }
        let mut faults = checked.illegal + checked.finished;
        if checked.entries == 0 {
            checked.faults.push(format!("{}: the suite is empty", path.display()));
            faults += 1;
        }
        let size = counted(checked.entries, "position", "positions");
        checked.faults.push(format!("{}: {size}, {}", path.display(), counted(faults, "fault", "faults")));
        console::print(&checked.faults).map(|()| faults as usize)
    }

    fn evaluations(&self, mut engines: EnginePool, sample: &[Line]) -> Result<Vec<String>> {
        let sample = &sample[..sample.len().min(self.sample as usize)];
        let mut progress = Progress::default();
        let mut values = Vec::new();
        progress.stage("evaluating", sample.len() as u64);
        for lines in sample.chunks(BATCH) {
            let questions: Vec<SearchRequest> =
                lines.iter().map(|line| SearchRequest::new(line.position(), self.nodes)).collect();
            values.extend(engines.evaluate(&questions)?.into_iter().flatten());
            progress.progress(values.len() as u64);
        }
        values.sort_by_key(|score| score.value());
        let Some(median) = values.get(values.len() / 2) else {
            return Ok(vec!["  the engine gave no evaluations".into()]);
        };
        let positions = counted(values.len(), "position", "positions");
        let heading = format!(
            "  evaluations of {positions} by {}, in cp from White's side; the median is {median}:",
            engines.name()
        );
        Ok([heading].into_iter().chain(histogram(&values)).collect())
    }
}

fn describe(path: &Path, checked: &CheckedSuite) -> Vec<String> {
    let form = if checked.form == SuiteFormat::Epd { "an EPD" } else { "a PGN" };
    let mut lines = vec![
        format!("{}: {form} suite of {}", path.display(), counted(checked.entries, "position", "positions")),
        format!(
            "  {} illegal, {}, {}",
            checked.illegal,
            counted(checked.duplicates, "duplicate", "duplicates"),
            counted(checked.finished, "finished game", "finished games")
        ),
    ];
    if checked.chess960 > 0 {
        lines.push(format!("  {} Chess960", counted(checked.chess960, "position needs", "positions need")));
    }
    let families = checked.families.sorted();
    if !families.is_empty() {
        let positions = counted(checked.sample.len(), "distinct position", "distinct positions");
        lines.push(format!("  {} among {positions}:", counted(families.len(), "opening", "openings")));
    }
    for family in families.iter().take(MAX_FAMILIES) {
        let share = percent(family.count as f64 / checked.sample.len() as f64);
        lines.push(format!("  {share:>7}  {}", family.name.as_deref().unwrap_or("no name")));
    }
    lines
}

/// `scores` are in order.
fn histogram(scores: &[Score]) -> Vec<String> {
    let count = |step: i32| scores.iter().filter(|score| step_of(score) == step).count();
    let steps = scores.first().map_or(0, step_of)..=scores.last().map_or(0, step_of);
    let most = steps.clone().map(count).max().unwrap_or(1);
    steps.map(|step| histogram_row(step, count(step), most)).collect()
}

fn histogram_row(step: i32, count: usize, most: usize) -> String {
    let range = match step * STEP {
        low if low < -LIMIT => format!("under {}", -LIMIT),
        LIMIT => format!("{LIMIT} and over"),
        low => format!("{low} to {}", low + STEP - 1),
    };
    format!("  {range:>14} {count:6} {}", "#".repeat((count * BAR_WIDTH).div_ceil(most))).trim_end().to_owned()
}

fn step_of(score: &Score) -> i32 {
    score.value().clamp(-LIMIT - 1, LIMIT).div_euclid(STEP)
}
