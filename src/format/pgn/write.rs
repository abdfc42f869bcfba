//! PGN for other programs: the seven tags that match runners need, and lines under 80 characters.

use std::borrow::Cow;

use shakmaty::{Chess, Move, Position};

use super::opening::score_comment;
use crate::chess::{Annotation, Label, Line, Score, after, fen, is_chess960, is_standard_start, printable, san_plus};

pub(super) const MAX_WIDTH: usize = 79;

pub(crate) fn tag(name: &str, value: &str) -> String {
    format!("[{name} \"{}\"]", printable(value).replace('\\', "\\\\").replace('"', "\\\""))
}

pub(super) fn header(event: &str, label: Option<&Label>, start: &Chess) -> String {
    let roster = [
        ("Event", event),
        ("Site", "?"),
        ("Date", "????.??.??"),
        ("Round", "?"),
        ("White", "?"),
        ("Black", "?"),
        ("Result", "*"),
    ];
    let mut tags = roster.map(|(name, value)| tag(name, value)).to_vec();
    tags.extend(label.and_then(|label| label.eco).map(|eco| tag("ECO", &eco.to_string())));
    tags.extend(label.and_then(Label::name).map(|name| tag("Opening", name)));
    if is_chess960(start) {
        tags.push(tag("Variant", "Chess960"));
    }
    if !is_standard_start(start) {
        tags.extend([tag("SetUp", "1"), tag("FEN", &fen(start))]);
    }
    tags.join("\n") + "\n\n"
}

/// A game's header, followed by its moves in lines.
fn wrapped(header: String, movetext: &str) -> String {
    let mut text = header;
    let mut width = 0;
    for word in movetext.split_whitespace().chain(["*"]) {
        // At the start of a line, readers would take these for an escape or a tag, even in a comment.
        let may_start_line = !word.starts_with(['%', '[']) && !text.ends_with("[%eval");
        if width > 0 && width + 1 + word.len() > MAX_WIDTH && may_start_line {
            text.push('\n');
            width = 0;
        } else if width > 0 {
            text.push(' ');
            width += 1;
        }
        text += word;
        width += word.len();
    }
    text + "\n\n"
}

/// One game, named by its `ECO` and `Opening` tags.
pub(crate) fn write_line(line: &Line, label: Option<&Label>) -> String {
    write_opening(line, label, None)
}

/// As [`write_line`], with White's evaluation of its end.
pub(crate) fn write_opening(line: &Line, label: Option<&Label>, score: Option<Score>) -> String {
    let movetext = format!("{} {}", line.movetext(), score.map(score_comment).unwrap_or_default());
    wrapped(header(label.and_then(Label::name).unwrap_or("?"), label, &line.start()), &movetext)
}

/// A move in a tree, and the node that it leads to.
pub(crate) struct Branch<N> {
    pub(crate) mv: Move,
    pub(crate) annotation: Annotation,
    pub(crate) to: N,
}

/// One game with variations, marks and comments. `branches` gives a node's main line first.
pub(crate) fn write_variations<N, B: DoubleEndedIterator<Item = Branch<N>>>(
    event: &str,
    start: &Chess,
    root: N,
    branches: impl Fn(N) -> B,
) -> String {
    enum Task<N> {
        /// A move in a position, which opens a variation.
        Open(Chess, Move, Annotation),
        /// The moves from a node on.
        Below(N, Chess),
        Close,
    }
    let mut movetext = String::new();
    let mut tasks = vec![Task::Below(root, start.clone())];
    while let Some(task) = tasks.pop() {
        match task {
            Task::Open(position, mv, annotation) => {
                movetext += " (";
                push_move(&mut movetext, &position, mv, &annotation);
            }
            Task::Close => movetext += ")",
            Task::Below(node, position) => {
                let mut branches = branches(node);
                let Some(main) = branches.next() else { continue };
                movetext += " ";
                push_move(&mut movetext, &position, main.mv, &main.annotation);
                tasks.push(Task::Below(main.to, after(&position, main.mv)));
                for side in branches.rev() {
                    tasks.push(Task::Close);
                    tasks.push(Task::Below(side.to, after(&position, side.mv)));
                    tasks.push(Task::Open(position.clone(), side.mv, side.annotation));
                }
            }
        }
    }
    wrapped(header(event, None, start), &movetext)
}

#[cfg(test)]
pub(crate) fn write_tree(event: &str, tree: &crate::chess::Tree<Annotation>) -> String {
    let branch = |(to, mv, annotation): (usize, Move, &Annotation)| Branch { mv, annotation: annotation.clone(), to };
    write_variations(event, &tree.start, 0, |node| tree.children(node).map(branch))
}

fn push_move(movetext: &mut String, position: &Chess, mv: Move, annotation: &Annotation) {
    let before = movetext.trim_ascii_end();
    if position.turn().is_white() || before.is_empty() || before.ends_with(['(', ')', '}']) {
        *movetext += &position.fullmoves().to_string();
        *movetext += position.turn().fold_wb(". ", "... ");
    }
    san_plus(position, mv).append_to_string(movetext);
    if let Some(mark) = annotation.mark {
        *movetext += &format!(" ${}", mark as u32);
    }
    let comment = as_comment(annotation.comment.as_deref().unwrap_or(""));
    if !comment.trim().is_empty() {
        movetext.extend([" {", comment.trim(), "}"]);
    }
}

/// PGN cannot escape a brace, so those become round brackets.
pub(super) fn as_comment(text: &str) -> Cow<'_, str> {
    let text = printable(text);
    if text.contains(['{', '}']) { text.replace('{', "(").replace('}', ")").into() } else { text }
}
