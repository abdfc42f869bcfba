//! Names each game's opening by the positions that it passes through.

use std::borrow::Cow;

use serde_json::json;

use crate::book::Library;
use crate::chess::{Key, KeyMap, Label};
use crate::error::Result;
use crate::formats::pgn::{self, Batch, Game};
use crate::formats::{Files, GameFilter, Summary};
use crate::names::Catalog;
use crate::report::{Report, total_size};

/// Tags that go on from `Opening`, and so belong to the name that we replace.
const REFINEMENTS: [&str; 2] = ["Variation", "SubVariation"];

/// Passes `emit` the games with `ECO` and `Opening` tags, or one JSON object a game.
pub(crate) fn classify(
    library: &Library,
    files: Files,
    as_json: bool,
    threads: usize,
    report: &mut dyn Report,
    mut emit: impl FnMut(&[u8]) -> Result<()>,
) -> Result<Summary> {
    // Tags need only the rows' positions, and a small map stays in the cache.
    let names = library.row_positions().into_iter().map(|key| (key, library.name_at(key))).collect();
    let classifier = Classifier { library, names, as_json };
    let mut summary = Summary::default();
    let mut is_mid_line = false;
    report.stage("reading games", total_size(files.paths));
    let work = |(): &mut (), batch: &Batch| Ok(classifier.batch(batch));
    pgn::scan(files, &mut vec![(); threads], work, |classified, consumed| {
        summary.absorb(classified.summary, report);
        report.progress(consumed);
        if classified.opens_file && is_mid_line {
            emit(b"\n\n")?;
        }
        if let Some(last) = classified.output.last() {
            is_mid_line = !b"\r\n".contains(last);
        }
        emit(&classified.output)
    })?;
    Ok(summary)
}

struct Classifier<'a> {
    library: &'a Library,
    names: KeyMap<Option<Label>>,
    as_json: bool,
}

/// What one batch of games comes to.
struct Classified {
    summary: Summary,
    output: Vec<u8>,
    opens_file: bool,
}

#[derive(Default)]
struct GameOpening<'a> {
    label: Option<Cow<'a, Label>>,
    /// The last ply at which the game was in a known position.
    book_plies: usize,
}

impl Classifier<'_> {
    fn batch(&self, batch: &Batch) -> Classified {
        let mut summary = Summary::default();
        let mut output = Vec::new();
        for game in batch.parts() {
            let opening = self.opening(&game, &mut summary);
            match game.number() {
                _ if game.is_truncated() => {}
                Some(number) if self.as_json => write_json(number, &opening, &mut output),
                None if self.as_json => {}
                _ => write_tagged(&game, opening.label.as_deref(), &mut output),
            }
        }
        Classified { summary, output, opens_file: batch.parts().next().is_some_and(|first| first.opens_file()) }
    }

    fn opening(&self, game: &Game, summary: &mut Summary) -> GameOpening<'_> {
        let mut opening = GameOpening::default();
        let Some(start) = game.number().and_then(|_| summary.admit(game, &GameFilter::default())) else {
            return opening;
        };
        let first_key = Key::of(&start);
        let mut last_named = None;
        let mut plies = 0;
        summary.note_faults(game.main_line(start, usize::MAX, |step| {
            plies += 1;
            let name = self.names.get(&step.after);
            last_named = name.and_then(Option::as_ref).or(last_named);
            if name.is_some() || (self.as_json && self.library.has_statistics_of(step.after)) {
                opening.book_plies = plies;
            }
        }));
        opening.label = last_named
            .map(Cow::Borrowed)
            .or_else(|| game.raw_tag("FEN").and_then(|_| self.library.name_of(&[first_key])).map(Cow::Owned));
        summary.note_null_moves(game);
        opening
    }
}

fn write_json(number: u64, opening: &GameOpening, output: &mut Vec<u8>) {
    let eco = opening.label.as_deref().and_then(|label| label.eco).map(|eco| eco.to_string());
    let name = opening.label.as_deref().and_then(Label::name);
    let object = json!({"game": number, "eco": eco, "name": name, "book_plies": opening.book_plies});
    output.extend(format!("{object}\n").bytes());
}

/// A tag that we write, in place of the game's own or else after its last.
struct NewTag {
    name: &'static str,
    text: String,
    is_written: bool,
}

impl NewTag {
    fn new(name: &'static str, value: &str) -> NewTag {
        NewTag { name, text: pgn::tag(name, value), is_written: false }
    }
}

/// The game's own bytes, with the new tags, and without those that would contradict them.
fn write_tagged(game: &Game, label: Option<&Label>, output: &mut Vec<u8>) {
    let bytes = game.bytes();
    let Some(label) = label else { return output.extend(bytes) };
    let mut new_tags = Vec::new();
    new_tags.extend(label.eco.map(|eco| NewTag::new("ECO", &eco.to_string())));
    new_tags.extend(label.name().map(|name| NewTag::new("Opening", name)));

    let mut copied = 0;
    for (name, place) in game.tag_places() {
        let is_named = |wanted: &str| name.eq_ignore_ascii_case(wanted.as_bytes());
        let gap = &bytes[copied..place.start];
        if let Some(tag) = new_tags.iter_mut().find(|tag| is_named(tag.name)) {
            output.extend(gap);
            output.extend(tag.text.bytes());
            tag.is_written = true;
        } else if REFINEMENTS.into_iter().any(|refinement| is_named(refinement) && is_stale(game, refinement, label)) {
            // Its line goes with it, unless it is the first tag, whose gap parts two games.
            output.extend(if copied == 0 { gap } else { gap.trim_ascii_end() });
        } else {
            output.extend(&bytes[copied..place.end]);
        }
        copied = place.end;
    }

    let line_end = line_end_of(bytes);
    let added = new_tags.iter().filter(|tag| !tag.is_written);
    if copied > 0 {
        for tag in added {
            output.extend(line_end);
            output.extend(tag.text.bytes());
        }
    } else {
        copied = bytes.len() - bytes.trim_ascii_start().len();
        output.extend(&bytes[..copied]);
        // Other readers find a game's start by the empty line before its tags.
        if !game.opens_file() {
            output.extend(line_end);
        }
        for tag in added {
            output.extend(tag.text.bytes());
            output.extend(line_end);
        }
        output.extend(line_end);
    }
    output.extend(&bytes[copied..]);
}

/// Whether a tag names a variation that the new name does not.
fn is_stale(game: &Game, refinement: &str, label: &Label) -> bool {
    match (game.tag(refinement), label.name()) {
        (Some(variation), Some(name)) => !plain(name).contains(&plain(&variation)),
        _ => false,
    }
}

fn plain(text: &str) -> String {
    deunicode::deunicode(text).to_ascii_lowercase()
}

fn line_end_of(bytes: &[u8]) -> &'static [u8] {
    match memchr::memchr2(b'\r', b'\n', bytes).map(|at| &bytes[at..]) {
        Some([b'\r', b'\n', ..]) => b"\r\n",
        Some([b'\r', ..]) => b"\r",
        _ => b"\n",
    }
}
