//! Joins books position by position. A `.tbk` or `.bin` is streamed, unless values must be backed up.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::writer::BookWriter;
use super::{Written, kind_for};
use crate::book::tbk::BookNotes;
use crate::book::{Counting, Draft, Edge, Edit, Name, OpenBook, PackedMove, Record, Records, TbkReader, back_up, join};
use crate::chess::{Key, Results};
use crate::error::{Error, Result};
use crate::formats::Destination;
use crate::play::{Ranking, WithOwnWeights};
use crate::report::Report;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MergeMode {
    First,
    Blend,
    Sum,
}

#[derive(Debug)]
pub(crate) struct MergeInput {
    pub(crate) book: OpenBook,
    /// Its games count as old ones.
    pub(crate) is_old: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MergeOptions {
    pub(crate) mode: MergeMode,
    /// For a move that is in the book only for its games.
    pub(crate) min_games: u64,
    /// A move with fewer games stays if one of them is recent, and its position has this many.
    pub(crate) min_position_games: Option<u64>,
}

impl MergeOptions {
    /// As an engine plays from a list of books.
    pub(crate) const FIRST: MergeOptions =
        MergeOptions { mode: MergeMode::First, min_games: 0, min_position_games: None };
}

struct Stream<'a> {
    records: Records<'a>,
    /// The record whose key is in the queue.
    next: Record,
    is_old: bool,
    /// See [`BookNotes::is_fixed_by_merge`].
    is_fixed_by_merge: bool,
    /// A position with weights that were set by hand has come from it.
    has_hand_weights: bool,
    /// The first of the inputs that were grown from the same games as this one.
    family: usize,
}

/// Each stream's next key with the stream's number, the lowest first.
type Queue = BinaryHeap<Reverse<(Key, usize)>>;

impl Stream<'_> {
    /// Returns the record that was next.
    fn advance(&mut self, number: usize, queue: &mut Queue) -> Result<Record> {
        let Some((key, record)) = self.records.next().transpose()? else { return Ok(std::mem::take(&mut self.next)) };
        queue.push(Reverse((key, number)));
        Ok(std::mem::replace(&mut self.next, record))
    }
}

pub(crate) fn merge(
    inputs: Vec<MergeInput>,
    output: &Destination,
    rules: MergeOptions,
    report: &mut dyn Report,
) -> Result<Written> {
    let mut writer = BookWriter::create(output, kind_for(output.path()))?;
    let notes = write_positions(&inputs, &mut writer, rules, report)?;
    // One of them may be the file that is replaced.
    drop(inputs);
    writer.finish(&notes, || "the books have no entries, or none with --min-games games".into())
}

fn write_positions(
    inputs: &[MergeInput],
    writer: &mut BookWriter,
    rules: MergeOptions,
    report: &mut dyn Report,
) -> Result<BookNotes> {
    let has_games = tbks(inputs).any(|book| book.totals().fingerprint != 0);
    let has_library = inputs.iter().any(|input| input.book.source.is_library());
    if let Some(old) = inputs
        .iter()
        .find(|input| input.is_old && input.book.source.as_tbk().is_none() && !input.book.source.is_library())
    {
        return Err(Error::Usage(format!(
            "{} plays by weights, which have no age; give --old a .tbk that is built from the games",
            old.book.name
        )));
    }
    if rules.min_games > 1 && !has_games && !has_library {
        return Err(Error::Usage(
            "these books go by weights and not by games, so --min-games cannot apply; build .tbk parts".into(),
        ));
    }
    if let Some(polyglot) = inputs.iter().find_map(|input| input.book.source.as_polyglot()) {
        writer.copy_header(polyglot)?;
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
    let mut streams = Vec::new();
    let mut queue = Queue::new();
    for (index, input) in inputs.iter().enumerate() {
        let source = &*input.book.source;
        let records =
            source.records().map_or_else(|| Draft::copy(&WithOwnWeights(source)).map(Draft::into_records), Ok)?;
        let family = (0..index).find(|&earlier| is_copy(inputs, earlier, index)).unwrap_or(index);
        let is_fixed_by_merge = source.as_tbk().is_some_and(|book| book.notes().is_fixed_by_merge);
        let next = Record::default();
        let mut stream =
            Stream { records, next, is_old: input.is_old, is_fixed_by_merge, has_hand_weights: false, family };
        stream.advance(index, &mut queue)?;
        streams.push(stream);
    }
    // Values must be backed up anew through the joined book, which takes all of it in memory.
    let is_conversion = inputs.len() == 1 && rules.mode == MergeMode::First;
    let has_values = !is_conversion && (has_library || tbks(inputs).any(|book| book.has_evaluations()));
    let mut has_fixed_weights = false;
    let mut draft = Draft::default();
    report.stage("merging", 0);
    while let Some((key, records)) = next_position(&mut streams, &mut queue)? {
        let name = name_among(&records);
        let mut record = match rules.mode {
            MergeMode::Sum => sum(records, rules, has_games),
            MergeMode::First => first(records, has_values),
            MergeMode::Blend => blend(records, has_values),
        };
        record.name = name;
        has_fixed_weights |= record.is_weighted_by_hand();
        if has_values { draft.insert(key, record)? } else { writer.position(key, &mut record)? }
    }
    if has_values {
        report.stage("backing up values", 0);
        let graph = draft.walk()?;
        back_up(&mut draft, &graph);
        writer.all(draft.into_records())?;
    }
    let mut notes = match inputs {
        [only]
            if rules.min_games <= 1
                && let Some(book) = only.book.source.as_tbk() =>
        {
            book.notes().clone()
        }
        _ => BookNotes { nodes: tbks(inputs).filter_map(|book| book.notes().nodes).max(), ..BookNotes::default() },
    };
    notes.is_fixed_by_merge = has_fixed_weights && !streams.iter().any(|stream| stream.has_hand_weights);
    notes.was_fixed_by_merge |=
        has_values && rules.mode != MergeMode::Sum && has_fixed_weights && !notes.is_fixed_by_merge;
    Ok(notes)
}

fn tbks(inputs: &[MergeInput]) -> impl Iterator<Item = &TbkReader> {
    inputs.iter().filter_map(|input| input.book.source.as_tbk())
}

/// Two parts may happen to hold equal games, and add up. Only `grow` makes books that are meant as copies.
fn is_copy(inputs: &[MergeInput], one: usize, other: usize) -> bool {
    let shared = fingerprint(&inputs[one]).filter(|&shared| Some(shared) == fingerprint(&inputs[other]));
    // Books without games have nothing to tell their origin by.
    shared.is_some_and(|shared| shared != 0)
        && inputs.iter().any(|input| fingerprint(input) == shared && is_grown(input))
}

fn is_grown(input: &MergeInput) -> bool {
    input.book.source.as_tbk().is_some_and(|book| book.has_evaluations())
}

fn fingerprint(input: &MergeInput) -> Option<u64> {
    input.book.source.as_tbk().map(|book| book.totals().fingerprint)
}

/// The lowest key that is left, with each family's record of it.
fn next_position(streams: &mut [Stream], queue: &mut Queue) -> Result<Option<(Key, Vec<Record>)>> {
    let Some(&Reverse((lowest, _))) = queue.peek() else { return Ok(None) };
    let mut families: Vec<(usize, Record)> = Vec::new();
    while let Some(&Reverse((_, number))) = queue.peek().filter(|Reverse((key, _))| *key == lowest) {
        queue.pop();
        let stream = &mut streams[number];
        let mut record = stream.advance(number, queue)?;
        stream.has_hand_weights |= record.is_weighted_by_hand() && !stream.is_fixed_by_merge;
        if stream.is_old {
            for edge in &mut record.edges {
                edge.old_games = edge.games();
            }
        }
        let earlier = if stream.family == number { &mut [] } else { &mut families[..] };
        match earlier.iter_mut().find(|(family, _)| *family == stream.family) {
            Some((_, known)) => join(known, record, Counting::Once),
            None => families.push((stream.family, record)),
        }
    }
    Ok(Some((lowest, families.into_iter().map(|(_, record)| record).collect())))
}

/// In play a weight replaces a move's games. So where one book gives a weight, another's games become one.
fn weigh_games(records: &mut [Record]) {
    let edges = records.iter().flat_map(|record| &record.edges);
    let weighted: Vec<PackedMove> = edges.filter(|edge| edge.weight.is_some()).map(|edge| edge.mv).collect();
    for edge in records.iter_mut().flat_map(|record| &mut record.edges) {
        if edge.weight.is_none() && edge.games() > 0 && weighted.contains(&edge.mv) {
            edge.weight = Some(edge.current_games().ceil() as u64);
        }
    }
}

fn sum(mut records: Vec<Record>, rules: MergeOptions, has_games: bool) -> Record {
    weigh_games(&mut records);
    let mut whole = Record::default();
    for record in records {
        join(&mut whole, record, Counting::Add);
    }
    let games_here: u64 = whole.edges.iter().map(Edge::games).sum();
    let is_common = rules.min_position_games.is_some_and(|least| games_here >= least);
    whole.edges.retain(|edge| {
        let has_other_grounds =
            edge.results.is_none() || edge.rows.is_some() || edge.weight.is_some() || edge.edit.is_some();
        has_other_grounds || edge.games() >= rules.min_games || (is_common && edge.games() > edge.old_games)
    });
    // The books that count games have counted these rows too, and found none.
    for edge in whole.edges.iter_mut().filter(|edge| has_games && edge.rows.is_some()) {
        edge.results.get_or_insert(Results::default());
    }
    whole
}

/// A name belongs to the position, whichever book has its moves.
fn name_among(records: &[Record]) -> Option<Name> {
    records.iter().filter_map(|record| record.name.as_ref()).min_by_key(|name| name.is_inherited).cloned()
}

fn weights(record: &Record) -> Vec<(PackedMove, u64)> {
    let ranked = Ranking::default().rank(record, |_| None).into_iter();
    ranked.map(|known| (known.edge.mv, if known.is_playable() { known.weight } else { 0 })).collect()
}

fn total(weights: &[(PackedMove, u64)]) -> u64 {
    weights.iter().map(|(_, weight)| weight).sum()
}

/// A book that never plays from a position does not have it.
fn plays(record: &Record) -> bool {
    total(&weights(record)) > 0
}

/// The first book's moves, with every book's searches and comments.
fn first(mut records: Vec<Record>, has_values: bool) -> Record {
    let place = if records.len() > 1 { records.iter().position(plays).unwrap_or(0) } else { 0 };
    let mut winner = records.remove(place);
    // The values of other books must not overrule what an author chose.
    if has_values && winner.best_score().is_none() {
        for edge in winner.edges.iter_mut().filter(|edge| edge.weight.is_some()) {
            edge.edit.get_or_insert(Edit::Weighted);
        }
    }
    for other in &mut records {
        winner.take_searches(other);
        for edge in &mut winner.edges {
            if let Some(same) = other.edge(edge.mv) {
                edge.take_comment(same);
            }
        }
    }
    winner
}

/// Every book's facts, with each move's mean share as its weight, out of the largest that Polyglot has.
fn blend(records: Vec<Record>, has_values: bool) -> Record {
    let playing: Vec<Vec<(PackedMove, u64)>> =
        records.iter().map(weights).filter(|weights| total(weights) > 0).collect();
    let mut shares = BTreeMap::<PackedMove, f64>::new();
    for weights in &playing {
        let whole = if playing.len() > 1 { total(weights) as f64 / f64::from(u16::MAX) } else { 1.0 };
        for &(mv, weight) in weights {
            *shares.entry(mv).or_default() += weight as f64 / whole / playing.len() as f64;
        }
    }
    let mut blended = Record::default();
    for record in records {
        join(&mut blended, record, Counting::Add);
    }
    for &mv in shares.keys() {
        blended.edge_mut(mv);
    }
    for edge in &mut blended.edges {
        let share = shares.get(&edge.mv).copied().unwrap_or(0.0);
        edge.weight = Some((share.round() as u64).max((share > 0.0).into()));
        // The shares reflect values already.
        if has_values {
            edge.edit.get_or_insert(Edit::Weighted);
        }
    }
    blended
}
