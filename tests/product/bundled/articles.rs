//! The articles: every move sequence is played, and every name in bold is looked up.

use std::collections::BTreeSet;

use serde_json::Value;
use shakmaty::{Chess, Position, san::SanPlus, uci::UciMove};

use crate::sandbox::Sandbox;

/// The position at the end of each sequence. A numbered move outside a sequence from move 1 fails.
fn sequences(text: &str) -> Vec<Chess> {
    let mut ends = Vec::<Chess>::new();
    let mut is_open = false;
    for word in text.split_whitespace() {
        let bare = word.trim_start_matches('(').trim_end_matches([',', '.', ':', ';', ')']);
        let numbered = bare.split_once('.').and_then(|(number, mv)| Some((number.parse::<u32>().ok()?, mv)));
        if matches!(numbered, Some((1, _))) {
            ends.push(Chess::default());
            is_open = true;
        }
        assert!(is_open || numbered.is_none(), "`{word}` is in no sequence");
        if let Some(position) = ends.last_mut().filter(|_| is_open) {
            assert_eq!(
                numbered.map(|(number, _)| number),
                position.turn().is_white().then(|| position.fullmoves().get()),
                "{word}"
            );
            let san: SanPlus =
                numbered.map_or(bare, |(_, mv)| mv).parse().unwrap_or_else(|_| panic!("`{word}` is no move"));
            position.play_unchecked(san.san.to_move(position).unwrap_or_else(|_| panic!("`{word}` is illegal")));
            is_open = word.ends_with(bare);
        }
    }
    ends
}

#[test]
fn articles_agree_with_the_library() {
    let sandbox = Sandbox::new();
    let lines = sandbox.json("list");
    let lines = lines.as_array().unwrap();
    for category in lines.iter().map(|line| line["category"].as_str().unwrap()).collect::<BTreeSet<_>>() {
        let own = Vec::from_iter(lines.iter().filter(|line| line["category"] == category).cloned());
        check(&sandbox, category, &own);
    }
    let listing = sandbox.ok("about");
    let openings = Vec::from_iter(listing.lines().filter(|line| line.starts_with(char::is_lowercase)));
    assert_eq!(openings.len(), 20);
    for query in openings.iter().filter_map(|line| line.split(' ').next()) {
        check(&sandbox, query, sandbox.json(&format!("list {query}")).as_array().unwrap());
    }
}

fn end(line: &Value) -> Chess {
    let play = |position: Chess, mv: &Value| {
        position.clone().play(mv.as_str().unwrap().parse::<UciMove>().unwrap().to_move(&position).unwrap()).unwrap()
    };
    line["moves"].as_array().unwrap().iter().fold(Chess::default(), play)
}

/// `lines` are those that the article may name.
fn check(sandbox: &Sandbox, subject: &str, lines: &[Value]) {
    let path = format!("{}/openings/articles/{subject}.md", env!("CARGO_MANIFEST_DIR"));
    let article = std::fs::read_to_string(path).unwrap();
    let about = sandbox.ok(&format!("about {subject}"));
    let (shown, from_book) = about.split_once("In the book").unwrap();
    assert!((200..=400).contains(&shown.split_whitespace().count()), "{subject}");
    assert_eq!(sequences(shown), sequences(&article), "{subject}");
    assert!(from_book.matches("  1. ").count() >= 3, "{subject}: {from_book}");
    let named = |name: &str| Vec::from_iter(lines.iter().filter(|line| line["name"] == name));
    article.split("**").skip(1).step_by(2).for_each(|name| assert!(!named(name).is_empty(), "{subject}: {name}"));
    let branches: Vec<_> = article.split("\n- **").skip(1).map(|item| item.split_once("**").unwrap()).collect();
    assert!(branches.len() >= 4, "{subject}");
    for (name, text) in branches {
        assert!(named(name).into_iter().any(|line| end(line) == sequences(text)[0]), "{name} is not reached");
    }
}

#[test]
fn about_answers_for_the_opening_that_was_named() {
    let sandbox = Sandbox::new();
    let trompowsky = sandbox.ok("about trompowsky");
    assert!(trompowsky.starts_with("In the book: A45 Trompowsky") && trompowsky.contains("1. d4 Nf6 2. Bg5 Ne4"));
    let games = ["e4 e6 d4 d5 e5 1-0", "e4 e6 d4 d5 e5 1-0", "e4 e6 d4 d5 e5 0-1", "e4 e6 d3 1/2-1/2", "d4 1-0"];
    sandbox.write("games.pgn", games.map(|game| format!("{game}\n\n")).concat().repeat(3));
    sandbox.ok("build games.pgn -o games.tbk");
    let french = sandbox.ok("about french --book games.tbk");
    assert!(
        french.contains("75%       9         67/0/33%       9  +0.") && french.contains("25%       3         0/100/0%"),
        "{french}"
    );
}
