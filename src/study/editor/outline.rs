//! A repertoire's variations from one position on, as rows: each runs to its next fork.

use std::collections::VecDeque;

use shakmaty::{Chess, Move, Position};

use super::Editor;
use crate::chess::{Key, KeySet, numbered, san};
use crate::formats::pgn::NodeId;

/// More than any screen has room for in a row.
const MAX_RUN: usize = 40;

#[derive(Debug)]
pub(crate) struct OutlineMove {
    /// As `3.e5!`.
    pub(crate) text: String,
    pub(crate) mv: Move,
    pub(crate) node: NodeId,
}

#[derive(Debug)]
pub(crate) struct OutlineRow {
    /// For each fork on the way to it, whether it lies in the last branch. Empty for the first moves.
    pub(crate) indent: Vec<bool>,
    pub(crate) words: Vec<OutlineMove>,
    /// Branches after its last move that found no room.
    pub(crate) hidden: usize,
    /// Its place among the branches of each fork, by which rows are put in order.
    path: Vec<usize>,
}

/// Where a row ends.
struct RowEnd {
    row: Option<usize>,
    key: Key,
    position: Chess,
    has_focus: bool,
}

/// Every first move has a row. Forks are opened while they fit in `height`: those after `focus`, and the nearest, first.
pub(crate) fn outline(editor: &Editor, position: &Chess, focus: Option<Move>, height: usize) -> Vec<OutlineRow> {
    let mut rows: Vec<OutlineRow> = Vec::new();
    let mut seen = KeySet::from_iter([Key::of(position)]);
    let mut forks =
        VecDeque::from([RowEnd { row: None, key: Key::of(position), position: position.clone(), has_focus: false }]);
    while let Some(fork) = forks.remove(forks.iter().position(|fork| fork.has_focus).unwrap_or(0)) {
        let branches = editor.branches(fork.key);
        if let Some(row) = fork.row.filter(|_| rows.len() + branches.len() > height) {
            rows[row].hidden = branches.len();
            continue;
        }
        for (place, &branch) in branches.iter().enumerate() {
            let mut row = OutlineRow { indent: Vec::new(), words: Vec::new(), hidden: 0, path: vec![place] };
            if let Some(above) = fork.row.map(|above| &rows[above]) {
                row.indent = [&above.indent[..], &[place + 1 == branches.len()]].concat();
                row.path = [&above.path[..], &[place]].concat();
            }
            let end = run(editor, &fork, branch, &mut row.words, &mut seen);
            let has_focus = fork.has_focus || (fork.row.is_none() && Some(branch.1) == focus);
            forks.extend(end.map(|(key, position)| RowEnd { row: Some(rows.len()), key, position, has_focus }));
            rows.push(row);
        }
    }
    rows.sort_by(|one, other| one.path.cmp(&other.path));
    rows
}

/// Follows a branch to its next fork, and returns that unless another row has come to it.
fn run(
    editor: &Editor,
    from: &RowEnd,
    first: (NodeId, Move),
    words: &mut Vec<OutlineMove>,
    seen: &mut KeySet,
) -> Option<(Key, Chess)> {
    let mut key = from.key;
    let mut position = from.position.clone();
    let mut branch = first;
    while words.len() < MAX_RUN {
        let (node, mv) = branch;
        let needs_number = words.is_empty() || position.turn().is_white();
        let text = if needs_number { numbered(&position, mv).replace(' ', "") } else { san(&position, mv) };
        let mark = editor.annotation(key, mv).mark.map_or("", |mark| mark.symbol());
        words.push(OutlineMove { text: text + mark, mv, node });
        key = key.play(&mut position, mv);
        match editor.branches(key)[..] {
            _ if !seen.insert(key) => return None,
            [only] => branch = only,
            _ => return Some((key, position)),
        }
    }
    None
}
