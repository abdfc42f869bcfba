//! Joins books position by position, or converts one. A `.tbk` or `.bin` is streamed, unless values must be backed up.

mod modes;

use super::Written;
use super::writer::BookWriter;
use crate::book::tbk::BookNotes;
use crate::book::{
    BookRecord, Counting, MemoryBook, OpenBook, Record, SideBySide, TbkReader, as_listed, back_up, join,
};
use crate::error::{Error, Result};
use crate::play::as_written;
use crate::report::Report;

pub(crate) use self::modes::{MergeMode, MergeOptions};

#[derive(Debug)]
pub(crate) struct MergeInput {
    pub(crate) book: OpenBook,
    /// Its games count as old ones.
    pub(crate) is_old: bool,
}

pub(crate) fn merge(
    inputs: Vec<MergeInput>,
    mut writer: BookWriter,
    rules: MergeOptions,
    report: &mut dyn Report,
) -> Result<Written> {
    check_inputs(&inputs, rules, report)?;
    if let Some(polyglot) = inputs.iter().find_map(|input| input.book.polyglot()) {
        writer.copy_header(polyglot)?;
    }
    let notes = write_positions(&inputs, &mut writer, rules, report)?;
    // One of them may be the file that is replaced.
    drop(inputs);
    writer.finish(&notes, || "no move is left; check the books, and any --opening or --min-games".into())
}

fn check_inputs(inputs: &[MergeInput], rules: MergeOptions, report: &mut dyn Report) -> Result<()> {
    if let Some(old) = inputs.iter().find(|input| input.is_old && input.book.tbk().is_none() && !input.book.has_rows())
    {
        return Err(Error::Usage(format!(
            "{} plays by weights, which have no age; give --old a .tbk that is built from the games",
            old.book.name
        )));
    }
    if rules.min_games > 1 && !has_games(inputs) && !inputs.iter().any(|input| input.book.has_rows()) {
        return Err(Error::Usage(
            "these books go by weights and not by games, so --min-games cannot apply; build .tbk parts".into(),
        ));
    }
    let mut engines = tbks(inputs).filter_map(|book| book.engines().first());
    if let Some(first) = engines.next()
        && let Some(other) = engines.find(|other| !other.is_comparable(first))
    {
        report.warn(&format!(
            "{} and {} evaluated these books; where both did, the first counts",
            first.name, other.name
        ));
    }
    Ok(())
}

fn write_positions(
    inputs: &[MergeInput],
    writer: &mut BookWriter,
    rules: MergeOptions,
    report: &mut dyn Report,
) -> Result<BookNotes> {
    report.stage("merging", 0);
    let mut books =
        SideBySide::new(inputs.iter().map(|input| as_written(&*input.book.source)).collect::<Result<_>>()?)?;
    let families = Vec::from_iter((0..inputs.len()).map(|book| first_copy(inputs, book)));
    let has_games = has_games(inputs);
    // Values must be backed up anew through the joined book, which takes all of it in memory.
    let is_conversion = inputs.len() == 1 && rules.mode == MergeMode::First;
    let has_values = !is_conversion
        && (inputs.iter().any(|input| input.book.has_rows()) || tbks(inputs).any(TbkReader::has_evaluations));
    let mut has_hand_weights = false;
    let mut has_fixed_weights = false;
    let mut whole = MemoryBook::default();
    let mut found = Vec::new();
    let mut records = Vec::new();
    while let Some(key) = books.next_position(&mut found)? {
        for BookRecord { book, record } in &mut found {
            let input = &inputs[*book];
            has_hand_weights |=
                record.is_weighted_by_hand() && input.book.source.notes().is_none_or(|notes| !notes.is_fixed_by_merge);
            for edge in record.edges.iter_mut().filter(|_| input.is_old) {
                edge.old_games = edge.games();
            }
        }
        by_family(&mut found, &families, &mut records);
        let mut record = rules.apply(&mut records, has_games, has_values);
        has_fixed_weights |= record.is_weighted_by_hand();
        if has_values {
            whole.add(key, &record, record.edges.iter().map(|edge| edge.mv))?;
        } else {
            writer.position(key, &mut record)?;
        }
    }
    drop(books);
    if has_values {
        report.stage("backing up values", 0);
        whole.graph.link(whole.graph.starts(), as_listed)?;
        back_up(&mut whole);
        writer.all(whole.into_records())?;
    }
    let mut notes = match inputs {
        [only] if rules.min_games <= 1 => only.book.source.notes().cloned().unwrap_or_default(),
        _ => BookNotes { nodes: tbks(inputs).filter_map(|book| book.notes().nodes).max(), ..BookNotes::default() },
    };
    notes.is_fixed_by_merge = has_fixed_weights && !has_hand_weights;
    notes.was_fixed_by_merge |= has_hand_weights && has_values && rules.mode != MergeMode::Sum;
    Ok(notes)
}

fn tbks(inputs: &[MergeInput]) -> impl Iterator<Item = &TbkReader> {
    inputs.iter().filter_map(|input| input.book.tbk())
}

fn has_games(inputs: &[MergeInput]) -> bool {
    tbks(inputs).any(|book| book.totals().fingerprint != 0)
}

/// The first of the inputs that were grown from the same games as this one. Two parts may happen to hold equal games,
/// and add up. Only `grow` makes books that are meant as copies.
fn first_copy(inputs: &[MergeInput], book: usize) -> usize {
    let fingerprint = |input: &MergeInput| input.book.tbk().map_or(0, |book| book.totals().fingerprint);
    let shared = fingerprint(&inputs[book]);
    // Books without games have nothing to tell their origin by.
    let is_grown =
        shared != 0 && tbks(inputs).any(|other| other.totals().fingerprint == shared && other.has_evaluations());
    inputs.iter().position(|input| is_grown && fingerprint(input) == shared).unwrap_or(book)
}

/// One record for each book and its copies.
fn by_family(found: &mut Vec<BookRecord>, families: &[usize], records: &mut Vec<Record>) {
    records.clear();
    found.sort_by_key(|found| families[found.book]);
    let mut last_family = None;
    for BookRecord { book, record } in found.drain(..) {
        match records.last_mut().filter(|_| last_family == Some(families[book])) {
            Some(known) => join(known, record, Counting::Once),
            None => records.push(record),
        }
        last_family = Some(families[book]);
    }
}
