use std::path::Path;

use proptest::prelude::*;

use super::*;
use crate::chess::{Mark, Tree, line_of, seeded};
use crate::formats::pgn::write_tree;

fn read(bytes: &[u8]) -> Document {
    Document::read(Path::new("t.pgn"), bytes).unwrap()
}

fn rewritten(text: &str) -> String {
    let document = read(text.as_bytes());
    assert_eq!(document.faults, [""; 0]);
    assert_eq!(document.write(|_| false), text.as_bytes());
    String::from_utf8(document.write(|chapter| document.chapters[chapter].start.is_some())).unwrap()
}

#[test]
fn nothing_that_an_author_wrote_is_lost() {
    for text in [
        "\u{feff}[Event \"x\"]\r\n\r\n{Intro} 1. e4!? $14 {a\r\nb} {[%cal Ge2e4]} 1... e5 +- N 2. Nf3 1-0\r\n",
        "1. e4 e5 ({Or} 1... c5 $5 2. a3 (2. b4)) 2. Bc4 Z0 (2... Nf6) 3. Qh5 {next} *",
        "1. e4 ;so } there\n1... e5 *\n\n[Variant \"Crazyhouse\"]\n\n1.e4  P@e5 *\n",
        "[FEN \"4k3/8/8/8/8/8/8/4K2R b K - 0 9\"]\n9... Kd8 10. 0-0 *",
    ] {
        assert_eq!(rewritten(text), text);
    }
    assert_eq!(
        rewritten("1.e4(1.d4)({odd})e5\n[Event \"2\"]\n"),
        "1. e4 {odd} (1. d4) 1... e5 *\n\n[Event \"2\"]\n*\n\n"
    );
}

#[test]
fn a_result_in_a_variation_and_an_escaped_line_are_kept_as_comments() {
    assert_eq!(rewritten("1. e4 (1. f3 0-1)\n%mine\ne5 *"), "1. e4 {%mine} (1. f3 {0-1}) 1... e5 *");
}

#[test]
fn a_variation_is_written_where_its_number_says() {
    assert_eq!(rewritten("1. e4 e5 2. Nf3 Nc6 (2. Nc3 {late}) *"), "1. e4 e5 2. Nf3 (2. Nc3 {late}) 2... Nc6 *");
}

#[test]
fn what_cannot_be_written_back_is_a_fault() {
    for text in ["1. e4 e5 2. Ke3 *", "1. e4 {open", "[FEN \"x\"] *"] {
        assert_eq!(read(text.as_bytes()).faults.len(), 1, "{text}");
    }
}

#[test]
fn new_words_keep_the_commands_and_the_encoding() {
    let mut document = read(b"[White \"R\xe9ti, Andr\xe9\"]\n1. e4?+- {[%eval 0.3] tr\xe8s d\xe9licat} $2 $14 *");
    let words = document.encode_comment("déjà {vu}").unwrap();
    document.node_mut(1).written.set_comment(&words);
    assert!(document.encode_comment("ход").is_err());
    document.node_mut(1).written.set_mark(&Chess::default(), Line::read("e4").unwrap().moves()[0], Some(Mark::Good));
    let expected = b"[White \"R\xe9ti, Andr\xe9\"]\n1. e4 $1 +- $14 {[%eval 0.3] d\xe9j\xe0 (vu)} *";
    assert_eq!(document.write(|_| true), expected);
}

proptest! {
    #![proptest_config(seeded(100))]
    #[test]
    fn any_tree_comes_back_word_for_word(games in prop::collection::vec((prop::collection::vec(0u8..3, 1..9), "[a-z ]{0,30}", 0u32..9), 1..12)) {
        let mut tree = Tree::new(Chess::default());
        for (choices, comment, glyph) in &games {
            let mut node = Tree::<Annotation>::ROOT;
            for &mv in line_of(choices).moves() {
                let known = tree.children(node).find(|&(_, known, _)| known == mv).map(|(child, ..)| child);
                node = known.unwrap_or_else(|| tree.add(node, mv, Annotation::default()));
            }
            *tree.note_mut(node).unwrap() = Annotation { mark: Mark::from_glyph(*glyph), comment: Some(comment.clone()) };
        }
        let text = write_tree("x", &tree);
        prop_assert_eq!(rewritten(&text).split_whitespace().map(str::to_owned).collect::<Vec<_>>(), text.split_whitespace().collect::<Vec<_>>());
    }
}
