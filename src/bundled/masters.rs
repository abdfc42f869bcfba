//! The master book, which `openings/pack_book.py` has packed. It has the rows' moves and names too, so the engine reads
//! no row before its first move.

use std::sync::{Arc, LazyLock};

use shakmaty::Chess;

use super::counts;
use super::table::{Fields, Table, sections};
use crate::book::tbk::BookNotes;
use crate::book::{Edge, Engine, Evaluation, KeyedBook, Name, PackedMove, Record, Source, Value};
use crate::chess::{Key, Label, Results, Score};
use crate::error::Result;

const SHAPE: usize = 0;
const MOVE: usize = 1;
const GAMES: usize = 2;
const VALUE: usize = 3;
const FIRST_SCORE: usize = 4;
const SCORE: usize = 5;
const SEARCH: usize = 6;
const SEARCH_SCORE: usize = 7;
const NAME: usize = 8;

pub(super) static MASTERS: LazyLock<Arc<Masters>> = LazyLock::new(|| {
    let mut sections = sections(include_bytes!("../../openings/book.dat"));
    let (notes, engines) = BookNotes::read(&String::from_utf8_lossy(sections.next().unwrap_or_default()));
    Arc::new(Masters { notes, engines, names: sections.next().unwrap_or_default(), table: Table::new(sections) })
});

#[derive(Debug)]
pub(super) struct Masters {
    notes: BookNotes,
    engines: Vec<Engine>,
    names: &'static [u8],
    table: Table,
}

impl Masters {
    fn read(&self, fields: &mut Fields) -> Option<Record> {
        let [moves, has_evaluation, alternatives, has_name] = fields.next(SHAPE)?;
        let mut record = Record { edges: Vec::with_capacity(moves as usize), ..Record::default() };
        let mut last_score = None;
        for _ in 0..moves {
            let edge = read_edge(fields, last_score)?;
            last_score = edge.score().or(last_score);
            record.edges.push(edge);
        }
        if has_evaluation == 1 {
            record.evaluation = Some(self.read_search(fields, &record.edges)?);
        }
        for _ in 0..alternatives {
            record.alternatives.push(self.read_search(fields, &record.edges)?);
        }
        if has_name == 1 {
            let [start, length, is_inherited] = fields.next(NAME)?;
            let text = str::from_utf8(self.names.get(start as usize..(start + length) as usize)?).ok()?;
            record.name = Some(Box::new(Name { label: Label::read(text), is_inherited: is_inherited == 1 }));
        }
        Some(record)
    }

    /// Most searches are of a listed move, and are given by how they differ from its value.
    fn read_search(&self, fields: &mut Fields, edges: &[Edge<PackedMove>]) -> Option<Evaluation<PackedMove>> {
        let [place, size, engine] = fields.next(SEARCH)?;
        let edge = present(place).and_then(|place| edges.get(place as usize));
        let mv = edge.map(|edge| edge.mv).or_else(|| fields.mv(MOVE))?;
        let value = edge.and_then(|edge| edge.value);
        Some(Evaluation {
            score: score(fields.next(SEARCH_SCORE)?, value.map(|value| value.score)),
            best: (mv.0 != 0).then_some(mv),
            nodes: nodes(size).or(value.map(|value| value.nodes))?,
            engine: self.engines.get(engine as usize)?.clone(),
        })
    }
}

/// Passes over what [`Masters::read`] would, several times faster.
fn skip(fields: &mut Fields) -> Option<()> {
    let [moves, has_evaluation, alternatives, has_name] = fields.next(SHAPE)?;
    let mut score_field = FIRST_SCORE;
    for _ in 0..moves {
        fields.skip(MOVE)?;
        fields.skip(GAMES)?;
        let [_, _, size] = fields.next(VALUE)?;
        if present(size).is_some() {
            fields.skip(std::mem::replace(&mut score_field, SCORE))?;
        }
    }
    for _ in 0..has_evaluation + alternatives {
        let [place, _, _] = fields.next(SEARCH)?;
        if present(place).is_none() {
            fields.skip(MOVE)?;
        }
        fields.skip(SEARCH_SCORE)?;
    }
    (0..has_name).try_for_each(|_| fields.skip(NAME).map(drop))
}

#[inline(always)]
fn read_edge(fields: &mut Fields, last_score: Option<Score>) -> Option<Edge<PackedMove>> {
    let mut edge = Edge::new(fields.mv(MOVE)?);
    let [wins, draws, losses, old_games] = fields.next(GAMES)?;
    edge.results = present(wins).map(|wins| Results { wins, draws: draws as u32, losses: losses as u32 });
    edge.old_games = old_games as u64;
    let [rows, weight, size] = fields.next(VALUE)?;
    edge.rows = present(rows);
    edge.weight = present(weight).map(u64::from);
    if let Some(nodes) = nodes(size) {
        let difference = fields.next(if last_score.is_some() { SCORE } else { FIRST_SCORE })?;
        edge.value = Some(Value { score: score(difference, last_score), nodes });
    }
    Some(edge)
}

/// A negative number stands for none.
fn present(number: i32) -> Option<u32> {
    number.try_into().ok()
}

/// The last four bits count the zeros after the digits.
fn nodes(size: i32) -> Option<u64> {
    present(size).map(|size| u64::from(size >> 4) * 10u64.pow(size & 15))
}

fn score([amount, is_mate]: [i32; 2], near: Option<Score>) -> Score {
    let near = near.and_then(Score::centipawns).unwrap_or(0);
    if is_mate == 1 { Score::Mate(amount as i16) } else { Score::clamped(amount + i32::from(near)) }
}

impl KeyedBook for Masters {
    fn find(&self, key: Key) -> Result<Record> {
        Ok(self.table.find(key, skip).and_then(|mut fields| self.read(&mut fields)).unwrap_or_default())
    }

    fn has(&self, key: Key) -> bool {
        self.table.has(key)
    }
}

impl Source for Masters {
    fn record(&self, key: Key, _: &Chess) -> Result<Record> {
        self.find(key)
    }

    fn expect_look_ups(&self, keys: &[Key]) {
        self.table.fetch(keys);
        counts::TABLE.fetch(keys);
    }

    fn answered_moves(&self, key: Key) -> Vec<PackedMove> {
        counts::find(key).moves.iter().map(|counted| counted.mv).collect()
    }

    fn notes(&self) -> Option<&BookNotes> {
        Some(&self.notes)
    }

    fn evaluated_books(&self) -> Vec<&dyn KeyedBook> {
        vec![self]
    }
}
