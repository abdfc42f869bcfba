//! Without the feature `bundled`, a `.tbk` is its own library.

use crate::book::{Graph, KeyedBook, Library, OpenBook, TbkReader, legal};
use crate::chess::Line;
use crate::names::{Category, Rows, Variation};

pub(super) fn library_for(book: Option<&OpenBook>) -> Library {
    let Some(reader) = book.and_then(OpenBook::tbk).cloned() else { return Library::default() };
    Library::of_book(std::sync::Arc::new(reader.clone()), Rows::new(move || named_lines(&reader)))
}

/// The shortest line of rows to each named position. Damage in the book ends the list.
fn named_lines(book: &TbkReader) -> Vec<Variation> {
    let mut lines = Vec::new();
    let _ = Graph::explore(vec![Line::default()], |graph, here, onward| {
        let mut node = legal(book.find(here.key)?, &here.position);
        if let Some(name) = node.name.filter(|name| !name.is_inherited) {
            let line = graph.line(here.index);
            let category = Category::of(&line, &name.label);
            let file = category.code().into();
            lines.push(Variation { line: line.into(), label: name.label, category, file, own: false, fault: None });
        }
        node.edges.retain(|edge| edge.rows.is_some());
        node.edges.sort_by_key(|edge| std::cmp::Reverse(edge.games()));
        onward.moves.extend(node.edges.iter().map(|edge| edge.mv));
        Ok(())
    });
    lines
}
