//! Names each game's opening by the positions that it passes through.

use std::path::PathBuf;

use serde_json::json;

use crate::chess::{Key, KeyMap, Label};
use crate::error::Result;
use crate::format::pgn::{self, Batch, Game};
use crate::games::GameFilter;
use crate::games::Summary;
use crate::library::Library;
use crate::report::{Report, total_size};

/// Passes `emit` the games with `ECO` and `Opening` tags, or one JSON object a game.
pub(crate) fn classify(
    library: &Library,
    paths: &[PathBuf],
    as_json: bool,
    threads: usize,
    report: &mut dyn Report,
    mut emit: impl FnMut(&[u8]) -> Result<()>,
) -> Result<Summary> {
    // Tags need only the rows' positions, and a small map stays in the cache.
    let names: KeyMap<Option<&Label>> =
        library.positions(as_json).into_iter().map(|key| (key, library.name_at(key))).collect();
    let work = |(): &mut (), batch: &Batch| {
        let (mut summary, mut output) = (Summary::default(), Vec::new());
        for game in batch.parts() {
            let (mut label, mut plies, mut book_plies) = (None, 0, 0);
            if let Some(start) = game.number().and_then(|_| summary.admit(&game, &GameFilter::default())) {
                label = game.raw_tag("FEN").and_then(|_| library.name_of(&[Key::of(&start)]));
                summary.note_faults(game.main_line(start, usize::MAX, |step| {
                    plies += 1;
                    if let Some(name) = names.get(&step.after) {
                        (label, book_plies) = (name.or(label), plies);
                    }
                }));
            }
            if !as_json {
                write_tagged(&game, label, &mut output);
            } else if let Some(number) = game.number() {
                let (eco, name) =
                    (label.and_then(|label| label.eco).map(|eco| eco.to_string()), label.and_then(Label::name));
                output.extend(
                    format!("{}\n", json!({"game": number, "eco": eco, "name": name, "book_plies": book_plies}))
                        .bytes(),
                );
            }
        }
        Ok((summary, output, batch.parts().next().is_some_and(|first| first.opens_file())))
    };
    let (mut summary, mut is_mid_line) = (Summary::default(), false);
    report.stage("reading games", total_size(paths));
    pgn::scan(paths, &mut vec![(); threads], work, |(batch, output, opens_file), consumed| {
        summary.absorb(batch, report);
        report.progress(consumed);
        if opens_file && is_mid_line {
            emit(b"\n\n")?;
        }
        is_mid_line = output.last().is_some_and(|last| !b"\r\n".contains(last));
        emit(&output)
    })?;
    Ok(summary)
}

/// The game's own bytes, with the two tags replaced where it has them and added where it has not.
fn write_tagged(game: &Game, label: Option<&Label>, output: &mut Vec<u8>) {
    let bytes = game.bytes();
    let Some(label) = label else { return output.extend(bytes) };
    let line_end: &[u8] = match memchr::memchr2(b'\r', b'\n', bytes).map(|at| &bytes[at..]) {
        Some([b'\r', b'\n', ..]) => b"\r\n",
        Some([b'\r', ..]) => b"\r",
        _ => b"\n",
    };
    let mut tags = [
        ("ECO", label.eco.map(|eco| pgn::tag("ECO", &eco.to_string()))),
        ("Opening", label.name().map(|name| pgn::tag("Opening", name))),
    ];
    let mut copied = 0;
    for (name, place) in game.tag_places() {
        let replacement = tags.iter_mut().find(|(wanted, _)| wanted.as_bytes() == name).and_then(|(_, tag)| tag.take());
        output.extend(&bytes[copied..place.start]);
        output.extend(replacement.as_ref().map_or(&bytes[place.clone()], String::as_bytes));
        copied = place.end;
    }
    let has_tags = copied > 0;
    let mut added = tags.into_iter().filter_map(|(_, tag)| tag);
    if has_tags {
        added.for_each(|tag| output.extend([line_end, tag.as_bytes()].concat()));
    } else {
        copied = bytes.len() - bytes.trim_ascii_start().len();
        output.extend(&bytes[..copied]);
        // Other readers find a game's start by the empty line before its tags.
        output.extend(if game.opens_file() { &[] } else { line_end });
        added.by_ref().for_each(|tag| output.extend([tag.as_bytes(), line_end].concat()));
        output.extend(line_end);
    }
    output.extend(&bytes[copied..]);
}
