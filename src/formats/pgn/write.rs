//! PGN for other programs: the seven tags that match runners need, and lines under 80 characters.

use std::borrow::Cow;

use shakmaty::Chess;

use super::evaluation::score_comment;
use super::layout::Layout;
use super::{Branch, WrittenMove};
use crate::chess::{Annotation, Label, Line, Score, Tree, fen, is_chess960, is_standard_start};
use crate::text::printable;

/// The tags after `Event`.
const ROSTER: [(&str, &str); 6] =
    [("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?"), ("Result", "*")];

pub(crate) fn tag(name: &str, value: &str) -> String {
    format!("[{name} \"{}\"]", printable(value).replace('\\', "\\\\").replace('"', "\\\""))
}

/// The tags, each with its line end.
pub(super) fn header(event: &str, label: Option<&Label>, start: &Chess) -> String {
    let mut tags = vec![tag("Event", event)];
    tags.extend(ROSTER.map(|(name, value)| tag(name, value)));
    tags.extend(label.and_then(|label| label.eco).map(|eco| tag("ECO", &eco.to_string())));
    tags.extend(label.and_then(Label::name).map(|name| tag("Opening", name)));
    if is_chess960(start) {
        tags.push(tag("Variant", "Chess960"));
    }
    if !is_standard_start(start) {
        tags.extend([tag("SetUp", "1"), tag("FEN", &fen(start))]);
    }
    tags.join("\n") + "\n"
}

/// One game, named by its `ECO` and `Opening` tags.
pub(crate) fn write_line(line: &Line, label: Option<&Label>) -> String {
    write_opening(line, label, None)
}

/// As [`write_line`], with White's evaluation of its end.
pub(crate) fn write_opening(line: &Line, label: Option<&Label>, score: Option<Score>) -> String {
    let movetext = format!("{} {}", line.movetext(), score.map(score_comment).unwrap_or_default());
    let header = header(label.and_then(Label::name).unwrap_or("?"), label, &line.start());
    header + "\n" + &lay_out(|layout| layout.words(movetext.as_bytes()))
}

/// One game with variations. `branches` gives a node's moves, the main line first.
pub(crate) fn write_variations<N>(
    event: &str,
    start: &Chess,
    root: N,
    branches: impl Fn(N) -> Vec<Branch<'static, N>>,
) -> String {
    let movetext = lay_out(|layout| layout.tree(root, Line::new(start.clone()).game_ply(), branches));
    header(event, None, start) + "\n" + &movetext
}

pub(crate) fn write_tree(event: &str, tree: &Tree<Annotation>) -> String {
    write_variations(event, tree.start(), 0, |node| {
        let line = tree.line(node);
        let moves = tree.children(node).map(|(to, mv, note)| (to, WrittenMove::new(line.position(), mv, note)));
        moves.map(|(to, written)| Branch { written: Cow::Owned(written), to }).collect()
    })
}

fn lay_out(add_moves: impl FnOnce(&mut Layout)) -> String {
    let mut bytes = Vec::new();
    let mut layout = Layout::new(&mut bytes, "\n", true);
    add_moves(&mut layout);
    layout.finish(b"*\n\n");
    String::from_utf8(bytes).unwrap_or_default()
}
