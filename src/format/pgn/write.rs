//! PGN for other programs: the seven tags that match runners need, and lines under 80 characters.

use shakmaty::{Chess, Move, Position};

use super::opening::score_comment;
use crate::chess::{Annotation, Label, Line, Score, Tree, after, fen, is_chess960, numbered, printable, san};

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
    if *start != Chess::default() {
        tags.extend([tag("SetUp", "1"), tag("FEN", &fen(start))]);
    }
    tags.join("\n") + "\n\n"
}

fn wrapped(movetext: &str) -> String {
    let mut text = String::new();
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
    header(label.and_then(Label::name).unwrap_or("?"), label, &line.start()) + &wrapped(&movetext)
}

/// One game with variations, marks and comments. PGN cannot escape a brace, so those in a comment
/// become round brackets.
pub(crate) fn write_tree(event: &str, tree: &Tree<Annotation>) -> String {
    enum Task {
        Text(String),
        /// The moves from a node on.
        Below(usize, Chess),
    }
    let mut movetext = String::new();
    let mut tasks = vec![Task::Below(Tree::<Annotation>::ROOT, tree.start.clone())];
    while let Some(task) = tasks.pop() {
        let (node, position) = match task {
            Task::Text(text) => {
                movetext += &text;
                continue;
            }
            Task::Below(node, position) => (node, position),
        };
        let mut children = tree.children(node);
        let Some((main, mv, annotation)) = children.next() else { continue };
        let needs_number = position.turn().is_white() || movetext.is_empty() || movetext.ends_with([')', '}']);
        movetext += " ";
        movetext += &annotated(&position, mv, annotation, needs_number);
        tasks.push(Task::Below(main, after(&position, mv)));
        for (side, mv, annotation) in children.rev() {
            tasks.push(Task::Text(")".into()));
            tasks.push(Task::Below(side, after(&position, mv)));
            tasks.push(Task::Text(format!(" ({}", annotated(&position, mv, annotation, true))));
        }
    }
    header(event, None, &tree.start) + &wrapped(&movetext)
}

fn annotated(position: &Chess, mv: Move, annotation: &Annotation, needs_number: bool) -> String {
    let mut text = if needs_number { numbered(position, mv) } else { san(position, mv) };
    if let Some(mark) = annotation.mark {
        text += &format!(" ${}", mark as u32);
    }
    let comment = printable(annotation.comment.as_deref().unwrap_or("")).replace('{', "(").replace('}', ")");
    if !comment.trim().is_empty() {
        text += &format!(" {{{}}}", comment.trim());
    }
    text
}
