//! The searches that a stopped job has left beside its book, and how they lie over it.

use shakmaty::Chess;

use super::{Evaluation, MemoryBook, PackedMove, Record, Value, as_listed};
use crate::chess::{Key, KeyMap};
use crate::error::Result;

/// Which moves a search looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SearchScope {
    All,
    /// Those that had no value yet.
    Rest,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NewSearch {
    pub(crate) key: Key,
    pub(crate) scope: SearchScope,
    pub(crate) search: Evaluation<PackedMove>,
}

impl NewSearch {
    pub(crate) fn add_to(&self, record: &mut Record) {
        match self.scope {
            SearchScope::All => record.evaluate(self.search.clone()),
            SearchScope::Rest => record.add_alternative(self.search.clone()),
        }
    }

    fn is_legal_in(&self, position: &Chess) -> bool {
        self.search.best.is_none_or(|mv| mv.legal_in(position).is_some())
    }
}

#[derive(Debug, Default)]
pub(crate) struct Unsaved {
    /// In the order in which they were made.
    searches: Vec<NewSearch>,
    places: KeyMap<Vec<usize>>,
    /// The last run's nodes for each search.
    nodes: Option<u64>,
    /// With those that could not be read. Each of them costs one search, which is made again.
    lines: usize,
    /// Some are of the journal's first version, so only the book can show that they are sound.
    lacks_checksums: bool,
}

impl Unsaved {
    /// Takes a line of the journal, with the nodes of its run.
    pub(crate) fn push(&mut self, search: Option<NewSearch>, nodes: Option<u64>, has_checksum: bool) {
        self.lines += 1;
        self.nodes = nodes.or(self.nodes);
        self.lacks_checksums |= !has_checksum;
        let Some(search) = search else { return };
        self.places.entry(search.key).or_default().push(self.searches.len());
        self.searches.push(search);
    }

    pub(crate) fn searches(&self) -> &[NewSearch] {
        &self.searches
    }

    pub(crate) fn lines(&self) -> usize {
        self.lines
    }

    pub(crate) fn nodes(&self) -> Option<u64> {
        self.nodes
    }

    fn at(&self, key: Key) -> impl Iterator<Item = &NewSearch> {
        self.places.get(&key).into_iter().flatten().map(|&place| &self.searches[place])
    }

    /// For a look-up, which cannot wait for values to be backed up. Each search values only the moves next to it.
    pub(super) fn lie_over(&self, record: &mut Record, key: Key, position: &Chess) {
        for new in self.at(key).filter(|new| new.is_legal_in(position)) {
            new.add_to(record);
        }
        for at in 0..record.edges.len() {
            let mv = record.edges[at].mv;
            let replies = mv.legal_in(position).into_iter().flat_map(|mv| self.at(key.after(position, mv)));
            let below = replies.filter(|reply| reply.scope == SearchScope::All);
            let below = below.map(|reply| Value { score: reply.search.score.before_move(), ..reply.search.value() });
            record.edges[at].value = below.chain(record.value(mv)).max_by_key(|value| value.nodes);
        }
    }

    /// Adds them to their linked book, and counts them. One whose move is illegal is damaged, and left out.
    pub(crate) fn add_to(&self, book: &mut MemoryBook) -> Result<usize> {
        book.notes.nodes = self.nodes.or(book.notes.nodes);
        let mut taken = 0;
        for new in &self.searches {
            let reached = book.graph.index(new.key).filter(|&index| book.graph.is_reached(index));
            let here = reached.map(|index| book.graph.replay(index));
            // Another book's moves may have led the job to positions that this one does not reach.
            if !here.as_ref().map_or(!self.lacks_checksums, |here| new.is_legal_in(&here.position)) {
                continue;
            }
            let index = book.graph.index_or_list(new.key)?;
            book.update(index, |record| new.add_to(record));
            taken += 1;
            // The job may have gone on along the engine's move.
            if let Some(here) = here.filter(|_| self.lacks_checksums)
                && let Some(mv) = new.search.best.and_then(|mv| mv.legal_in(&here.position))
            {
                book.graph.extend(&here, mv, as_listed)?;
            }
        }
        Ok(taken)
    }
}
