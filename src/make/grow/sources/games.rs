//! The evaluations in a game's comments, in its variations too.

use shakmaty::{Chess, Position};

use super::{Found, Search, Wanted, size};
use crate::book::PackedMove;
use crate::chess::{Annotation, Key, Tree, after};
use crate::error::Result;
use crate::formats::pgn::{Game, Unplayable, eval_command, move_report};
use crate::report::Report;

/// A match runner writes this depth for an engine's book move, which was not searched.
const BOOK_DEPTH: u32 = 1;

/// Returns how many it has.
pub(super) fn read(game: &Game, file: &str, wanted: &mut dyn Wanted, report: &mut dyn Report) -> Result<u64> {
    if !game.has_evaluations() {
        return Ok(0);
    }
    let start = match game.any_start() {
        Ok(start) => start,
        Err(Unplayable::Variant) => return Ok(0),
        Err(Unplayable::Fen(fault)) => {
            report.warn(&fault);
            return Ok(0);
        }
    };
    let mut count = 0;
    let mut offer = |position: &Chess, source: &str, search: Search| {
        count += 1;
        let key = Key::of(position);
        if wanted.wants(key) {
            wanted.take(Found { key, source, search, others: Vec::new() });
        }
    };
    let faults = game.tree_in_parts(start, |tree| {
        each_search(game, tree, file, &mut offer);
        Ok(())
    })?;
    for fault in faults {
        report.warn(&fault);
    }
    Ok(count)
}

fn each_search(game: &Game, tree: &Tree<Annotation>, file: &str, offer: &mut impl FnMut(&Chess, &str, Search)) {
    let white = game.tag("White");
    let black = game.tag("Black");
    let mut waiting = vec![(Tree::<Annotation>::ROOT, tree.start.clone())];
    while let Some((node, position)) = waiting.pop() {
        for (child, mv, annotation) in tree.children(node) {
            let next = after(&position, mv);
            let comment = annotation.comment.as_deref().unwrap_or_default();
            if let Some(report) = move_report(comment).filter(|report| report.depth > Some(BOOK_DEPTH)) {
                let engine = position.turn().fold_wb(&white, &black).as_deref().unwrap_or(file);
                let nodes = size(report.nodes, report.depth);
                offer(&position, engine, Search { score: report.score, best: Some(PackedMove::of(mv)), nodes });
            } else if let Some(eval) = eval_command(comment) {
                let nodes = size(eval.nodes, eval.depth);
                offer(&next, file, Search { score: eval.score.seen_by(next.turn()), best: None, nodes });
            }
            waiting.push((child, next));
        }
    }
}
