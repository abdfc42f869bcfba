//! One position's facts as bytes.

use crate::book::{Edge, Edit, Engine, Evaluation, Name, PackedMove, Record, Value};
use crate::chess::{Annotation, Key, Label, Mark, Results, Score};
use crate::text::printable;

// What a record holds, before its moves.
const EVALUATION: u64 = 1;
const ALTERNATIVES: u64 = 2;
const NAME: u64 = 4;
const NAME_IS_INHERITED: u64 = 8;
const RECORD_FLAGS: u64 = 15;

// What a move holds.
const RESULTS: u64 = 1;
const OLD_GAMES: u64 = 2;
const ROWS: u64 = 4;
const WEIGHT: u64 = 8;
const MARK: u64 = 16;
const COMMENT: u64 = 32;
const VALUE: u64 = 64;
const UNFINISHED: u64 = 128;
const WEIGHTED_BY_HAND: u64 = 256;
const REMOVED: u64 = 512;
/// Only in memory, for a Polyglot book's sake.
const LEARN: u64 = 1024;
const MOVE_FLAGS: u64 = 2047;

/// Node counts are round, so up to this many final zeros are stored as their number.
const MAX_ZEROS: u64 = 7;
const MAX_NODES: u64 = u64::MAX >> 3;
/// About the bytes that a move takes, and the most moves that room is made for at once.
const USUAL_MOVE: usize = 10;
const USUAL_MOVES: usize = 40;
/// A move from a1 to a1.
const NO_MOVE: PackedMove = PackedMove(0);

pub(crate) struct Encoder<'a> {
    bytes: &'a mut Vec<u8>,
    /// Grows as new names are met.
    engines: &'a mut Vec<Engine>,
}

fn flag(is_set: bool, flag: u64) -> u64 {
    if is_set { flag } else { 0 }
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(bytes: &'a mut Vec<u8>, engines: &'a mut Vec<Engine>) -> Encoder<'a> {
        Encoder { bytes, engines }
    }

    pub(crate) fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    pub(crate) fn record(&mut self, record: &Record) {
        self.number(
            flag(record.evaluation.is_some(), EVALUATION)
                | flag(!record.alternatives.is_empty(), ALTERNATIVES)
                | flag(record.name.is_some(), NAME)
                | flag(record.name.as_ref().is_some_and(|name| name.is_inherited), NAME_IS_INHERITED),
        );
        if let Some(evaluation) = &record.evaluation {
            self.search(evaluation);
        }
        if !record.alternatives.is_empty() {
            self.number(record.alternatives.len() as u64);
        }
        for alternative in &record.alternatives {
            self.search(alternative);
        }
        if let Some(name) = &record.name {
            self.text(&name.label.to_string());
        }
        for edge in &record.edges {
            self.edge(edge);
        }
    }

    fn edge(&mut self, edge: &Edge<PackedMove>) {
        self.bytes.extend(edge.mv.0.to_le_bytes());
        self.number(
            flag(edge.results.is_some(), RESULTS)
                | flag(edge.old_games > 0, OLD_GAMES)
                | flag(edge.rows.is_some(), ROWS)
                | flag(edge.weight.is_some(), WEIGHT)
                | flag(edge.annotation.mark.is_some(), MARK)
                | flag(edge.annotation.comment.is_some(), COMMENT)
                | flag(edge.value.is_some(), VALUE)
                | flag(edge.unfinished > 0, UNFINISHED)
                | flag(edge.edit == Some(Edit::Weighted), WEIGHTED_BY_HAND)
                | flag(edge.edit == Some(Edit::Removed), REMOVED)
                | flag(edge.learn != 0, LEARN),
        );
        if let Some(results) = edge.results {
            for count in [results.wins, results.draws, results.losses] {
                self.number(count.into());
            }
        }
        let old_games = (edge.old_games > 0).then_some(edge.old_games);
        let mark = edge.annotation.mark.map(|mark| mark as u64);
        for number in [old_games, edge.rows.map(u64::from), edge.weight, mark].into_iter().flatten() {
            self.number(number);
        }
        if let Some(comment) = &edge.annotation.comment {
            self.text(comment);
        }
        if let Some(value) = edge.value {
            self.value(value);
        }
        for count in [edge.unfinished, edge.learn].into_iter().filter(|&count| count > 0) {
            self.number(count.into());
        }
    }

    fn search(&mut self, search: &Evaluation<PackedMove>) {
        self.bytes.extend(search.best.unwrap_or(NO_MOVE).0.to_le_bytes());
        self.value(search.value());
        let engine = self.engines.iter().position(|known| *known == search.engine).unwrap_or(self.engines.len());
        if engine == self.engines.len() {
            self.engines.push(search.engine.clone());
        }
        self.number(engine as u64);
    }

    fn value(&mut self, value: Value) {
        let (Score::Centipawns(amount) | Score::Mate(amount)) = value.score;
        let is_mate = matches!(value.score, Score::Mate(_));
        self.number(u64::from(amount.unsigned_abs()) << 2 | u64::from(amount < 0) << 1 | u64::from(is_mate));

        let mut digits = value.nodes.min(MAX_NODES);
        let mut zeros = 0;
        while digits > 0 && digits.is_multiple_of(10) && zeros < MAX_ZEROS {
            digits /= 10;
            zeros += 1;
        }
        self.number(digits << 3 | zeros);
    }

    fn text(&mut self, text: &str) {
        self.number(text.len() as u64);
        self.bytes.extend(text.as_bytes());
    }
}

/// Takes a LEB128 number off the front.
#[inline(always)]
fn read_number(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

/// Each method answers `None` where the bytes are not what the format allows.
pub(crate) struct Decoder<'a> {
    bytes: &'a [u8],
    engines: &'a [Engine],
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(bytes: &'a [u8], engines: &'a [Engine]) -> Decoder<'a> {
        Decoder { bytes, engines }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub(crate) fn has_searches(mut self) -> bool {
        self.number().is_some_and(|flags| flags & (EVALUATION | ALTERNATIVES) != 0)
    }

    pub(crate) fn evaluation(mut self) -> Option<Evaluation<PackedMove>> {
        self.number().filter(|flags| flags & EVALUATION != 0).and_then(|_| self.search())
    }

    /// The next record of a block: its key, and the rest of it unread.
    #[inline]
    pub(super) fn next_record(&mut self) -> Option<(Key, Decoder<'a>)> {
        let key = Key(u64::from_le_bytes(self.array()?));
        Some((key, Decoder { bytes: self.counted_bytes()?, engines: self.engines }))
    }

    pub(crate) fn record(mut self) -> Option<Record> {
        let flags = self.flags(RECORD_FLAGS)?;
        let mut record = Record::default();
        if flags & EVALUATION != 0 {
            record.evaluation = Some(self.search()?);
        }
        if flags & ALTERNATIVES != 0 {
            for _ in 0..self.number()? {
                record.alternatives.push(self.search()?);
            }
        }
        if flags & NAME != 0 {
            let label = Label::read(self.text()?);
            record.name = Some(Box::new(Name { label, is_inherited: flags & NAME_IS_INHERITED != 0 }));
        }
        record.edges.reserve_exact(self.bytes.len().div_ceil(USUAL_MOVE).min(USUAL_MOVES));
        while !self.bytes.is_empty() {
            record.edges.push(self.edge()?);
        }
        Some(record)
    }

    fn edge(&mut self) -> Option<Edge<PackedMove>> {
        let mut edge = Edge::new(self.mv()?);
        let flags = self.flags(MOVE_FLAGS)?;
        if flags & RESULTS != 0 {
            edge.results = Some(Results { wins: self.count()?, draws: self.count()?, losses: self.count()? });
        }
        if flags & OLD_GAMES != 0 {
            edge.old_games = self.number()?;
        }
        if flags & ROWS != 0 {
            edge.rows = Some(self.count()?);
        }
        if flags & WEIGHT != 0 {
            edge.weight = Some(self.number()?);
        }
        let mut annotation = Annotation::default();
        if flags & MARK != 0 {
            annotation.mark = Some(Mark::from_glyph(self.count()?)?);
        }
        if flags & COMMENT != 0 {
            annotation.comment = Some(printable(self.text()?).into_owned());
        }
        if flags & VALUE != 0 {
            edge.value = Some(self.value()?);
        }
        if flags & UNFINISHED != 0 {
            edge.unfinished = self.count()?;
        }
        if flags & LEARN != 0 {
            edge.learn = self.count()?;
        }
        if flags & REMOVED != 0 {
            edge.edit = Some(Edit::Removed);
        } else if flags & WEIGHTED_BY_HAND != 0 {
            edge.edit = Some(Edit::Weighted);
        }
        (edge.old_games <= edge.games()).then_some(Edge { annotation, ..edge })
    }

    fn search(&mut self) -> Option<Evaluation<PackedMove>> {
        let best = Some(self.mv()?).filter(|&mv| mv != NO_MOVE);
        let Value { score, nodes } = self.value()?;
        let engine = self.engines.get(self.count()? as usize)?.clone();
        Some(Evaluation { score, best, nodes, engine })
    }

    fn value(&mut self) -> Option<Value> {
        let bits = self.count()?;
        let size = (bits >> 2) as i32;
        let amount = i16::try_from(if bits & 2 == 0 { size } else { -size }).ok()?;
        let score = if bits & 1 == 0 { Score::Centipawns(amount) } else { Score::Mate(amount) };
        let rounded = self.number()?;
        let nodes = (rounded >> 3).checked_mul(10u64.pow((rounded & MAX_ZEROS) as u32))?;
        Some(Value { score, nodes })
    }

    fn flags(&mut self, known: u64) -> Option<u64> {
        self.number().filter(|flags| flags & !known == 0)
    }

    fn mv(&mut self) -> Option<PackedMove> {
        self.array().map(u16::from_le_bytes).map(PackedMove)
    }

    fn text(&mut self) -> Option<&'a str> {
        std::str::from_utf8(self.counted_bytes()?).ok()
    }

    fn counted_bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.count()?;
        self.bytes.split_off(..length as usize)
    }

    fn count(&mut self) -> Option<u32> {
        self.number()?.try_into().ok()
    }

    #[inline(always)]
    fn number(&mut self) -> Option<u64> {
        read_number(&mut self.bytes)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes.split_off(..N)?.try_into().ok()
    }
}
