//! The articles: every move sequence is played, and every name in bold is looked up.

use std::collections::BTreeSet;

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
    let end = |line: &serde_json::Value| {
        let play = |position: Chess, mv: &serde_json::Value| {
            position.clone().play(mv.as_str().unwrap().parse::<UciMove>().unwrap().to_move(&position).unwrap()).unwrap()
        };
        line["moves"].as_array().unwrap().iter().fold(Chess::default(), play)
    };
    for category in lines.iter().map(|line| line["category"].as_str().unwrap()).collect::<BTreeSet<_>>() {
        let article =
            std::fs::read_to_string(format!("{}/openings/articles/{category}.md", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let shown = sandbox.ok(&format!("about {category}"));
        assert!((200..=400).contains(&shown.split_whitespace().count()), "{category}");
        assert_eq!(sequences(&shown), sequences(&article));
        let named = |name: &str| {
            lines.iter().filter(|line| line["name"] == name && line["category"] == category).collect::<Vec<_>>()
        };
        article.split("**").skip(1).step_by(2).for_each(|name| assert!(!named(name).is_empty(), "{category}: {name}"));
        let branches: Vec<_> = article.split("\n- **").skip(1).map(|item| item.split_once("**").unwrap()).collect();
        assert!(branches.len() >= 4, "{category}");
        for (name, text) in branches {
            assert!(named(name).into_iter().any(|line| end(line) == sequences(text)[0]), "{name} is not reached");
        }
    }
}
