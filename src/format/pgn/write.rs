//! PGN for other programs: the seven tags that match runners need, and lines under 80 characters.

use shakmaty::{Chess, Position};

use crate::chess::{Label, Line, Tree, after, fen, numbered, printable, san};

pub(crate) fn tag(name: &str, value: &str) -> String {
    format!("[{name} \"{}\"]", printable(value).replace('\\', "\\\\").replace('"', "\\\""))
}

fn header(event: &str, label: Option<&Label>, start: &Chess) -> String {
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
    if *start != Chess::default() {
        tags.extend([tag("SetUp", "1"), tag("FEN", &fen(start))]);
    }
    tags.join("\n") + "\n\n"
}

fn wrapped(movetext: &str) -> String {
    let (mut text, mut width) = (String::new(), 0);
    for word in movetext.split_whitespace().chain(["*"]) {
        if width > 0 {
            let fits = width + word.len() < 79;
            text.push(if fits { ' ' } else { '\n' });
            width = if fits { width + 1 } else { 0 };
        }
        text += word;
        width += word.len();
    }
    text + "\n\n"
}

/// One game, named by its `ECO` and `Opening` tags.
pub(crate) fn write_line(line: &Line, label: Option<&Label>) -> String {
    header(label.and_then(Label::name).unwrap_or("?"), label, &line.start()) + &wrapped(&line.movetext())
}

/// One game with variations. Each move's note, which must hold no `}`, becomes its comment.
pub(crate) fn write_tree(event: &str, tree: &Tree<String>) -> String {
    enum Task {
        Text(String),
        /// The moves from a node on.
        Below(usize, Chess),
    }
    let mut movetext = String::new();
    let mut tasks = vec![Task::Below(Tree::<String>::ROOT, tree.start.clone())];
    while let Some(task) = tasks.pop() {
        let (node, position) = match task {
            Task::Text(text) => {
                movetext += &text;
                continue;
            }
            Task::Below(node, position) => (node, position),
        };
        let follows_move = position.turn().is_black() && !movetext.ends_with([')', '}']) && !movetext.is_empty();
        let comment = |note: &String| if note.is_empty() { String::new() } else { format!(" {{{note}}}") };
        let mut children = tree.children(node);
        let Some((main, mv, note)) = children.next() else { continue };
        movetext +=
            &format!(" {}{}", if follows_move { san(&position, mv) } else { numbered(&position, mv) }, comment(note));
        tasks.push(Task::Below(main, after(&position, mv)));
        for (side, mv, note) in children.rev() {
            let opening = format!(" ({}{}", numbered(&position, mv), comment(note));
            tasks.extend([Task::Text(")".into()), Task::Below(side, after(&position, mv)), Task::Text(opening)]);
        }
    }
    header(event, None, &tree.start) + &wrapped(&movetext)
}
