//! Reads several books at once, in the order of their keys.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use super::{Record, Records};
use crate::chess::Key;
use crate::error::Result;

/// One book's record of a position.
pub(crate) struct BookRecord {
    /// The book's place among the others.
    pub(crate) book: usize,
    pub(crate) record: Record,
}

pub(crate) struct SideBySide<'a> {
    books: Vec<Records<'a>>,
    /// Each book's next record.
    next: Vec<Record>,
    /// Their keys with the books' places, the lowest first.
    queue: BinaryHeap<Reverse<(Key, usize)>>,
}

impl<'a> SideBySide<'a> {
    pub(crate) fn new(mut books: Vec<Records<'a>>) -> Result<SideBySide<'a>> {
        let mut next = Vec::new();
        let mut queue = BinaryHeap::new();
        for (book, records) in books.iter_mut().enumerate() {
            let first = records.next().transpose()?;
            queue.extend(first.as_ref().map(|&(key, _)| Reverse((key, book))));
            next.push(first.map(|(_, record)| record).unwrap_or_default());
        }
        Ok(SideBySide { books, next, queue })
    }

    /// The lowest key that is left. `found` gets the records of the books that have it, in their order.
    pub(crate) fn next_position(&mut self, found: &mut Vec<BookRecord>) -> Result<Option<Key>> {
        found.clear();
        let Some(&Reverse((lowest, _))) = self.queue.peek() else { return Ok(None) };
        while let Some(mut first) = self.queue.peek_mut().filter(|first| first.0.0 == lowest) {
            let Reverse((_, book)) = *first;
            let mut record = Record::default();
            match self.books[book].next().transpose()? {
                Some((key, next)) => {
                    *first = Reverse((key, book));
                    record = next;
                }
                None => _ = PeekMut::pop(first),
            }
            found.push(BookRecord { book, record: std::mem::replace(&mut self.next[book], record) });
        }
        Ok(Some(lowest))
    }
}
