use proptest::prelude::*;

use super::*;
use crate::chess::{line_of, seeded};

const TWO_CHAPTERS: &str = "1. d4 Nf6 2. c4 e6 {Solid} 3. Nc3 (3. g3 d5) 3... Bb4 *\n\n1. c4 e6 2. d4 Nf6 3. g3 *\n";

fn editor(text: &str) -> Editor {
    let path = Path::new("t.pgn");
    Editor::new(path, text.into(), Document::read(path, text.as_bytes()).unwrap())
}

fn line(moves: &str) -> Line {
    Line::read(moves).unwrap()
}

fn text(editor: &Editor) -> String {
    String::from_utf8(editor.bytes()).unwrap()
}

#[test]
fn a_move_is_added_where_the_repertoire_goes_on_whatever_the_move_order() {
    let mut editor = editor(TWO_CHAPTERS);
    assert_eq!(editor.add(&line("c4 e6 d4 Nf6 g3 d5")), 0);
    assert_eq!(editor.add(&line("c4 e6 d4 Nf6 g3 c5")), 1);
    assert_eq!(text(&editor), TWO_CHAPTERS.replace("g3 d5)", "g3 d5 (3... c5))"));
}

#[test]
fn deleting_promoting_and_marking_hold_in_every_chapter() {
    let catalan = line("d4 Nf6 c4 e6 g3");
    let mut editor = editor(TWO_CHAPTERS);
    editor.set_mark(&catalan, Some(Mark::Good)).unwrap();
    editor.promote(&line("d4 Nf6 c4 e6 g3 d5")).unwrap();
    editor.set_comment(&catalan, "Catalan").unwrap();
    let first = "1. d4 Nf6 2. c4 e6 {Solid} 3. g3 $1 {Catalan} (3. Nc3 Bb4) 3... d5 *\n\n";
    assert_eq!(text(&editor), format!("{first}1. c4 e6 2. d4 Nf6 3. g3 $1 *\n"));
    assert_eq!(editor.delete(&catalan).unwrap(), "Deleted 3 moves in 2 places; u brings them back.");
    assert_eq!(text(&editor), "1. d4 Nf6 2. c4 e6 {Solid} 3. Nc3 Bb4 *\n\n1. c4 e6 2. d4 Nf6 *\n");
}

#[test]
fn what_another_move_order_relies_on_is_not_deleted() {
    let mut editor = editor(TWO_CHAPTERS);
    assert_eq!(editor.delete(&line("d4")).unwrap(), "Deleted 5 moves; u brings them back.");
    assert_eq!(text(&editor), "*\n\n1. c4 e6 2. d4 Nf6 3. g3 (3. Nc3 Bb4) 3... d5 *\n");
    editor.undo();
    assert_eq!(text(&editor), TWO_CHAPTERS);
}

#[test]
fn an_empty_file_gets_a_chapter() {
    let mut editor = editor("");
    editor.add(&line("e4 e6"));
    assert!(text(&editor).starts_with("[Event \"?\"]\n") && text(&editor).ends_with("]\n\n1. e4 e6 *\n\n"));
    editor.undo();
    assert_eq!(text(&editor), "");
}

proptest! {
    #![proptest_config(seeded(60))]
    #[test]
    fn any_edits_read_back_and_can_be_undone(commands in prop::collection::vec((0u8..6, prop::collection::vec(0u8..2, 1..5)), 1..25)) {
        let mut edited = editor(TWO_CHAPTERS);
        for (command, choices) in &commands {
            let line = line_of(choices);
            match command {
                0 => _ = edited.delete(&line),
                1 => _ = edited.promote(&line),
                2 => _ = edited.set_mark(&line, Some(Mark::Dubious)),
                3 => _ = edited.set_comment(&line, "a {note} [Event \"x\"]"),
                _ => _ = edited.add(&line),
            }
        }
        let reread = editor(&text(&edited));
        prop_assert_eq!(reread.fault(), None);
        prop_assert_eq!(reread.places.len(), edited.places.len());
        for &key in edited.places.keys() {
            prop_assert_eq!(reread.moves(key), edited.moves(key));
            for mv in edited.moves(key) {
                prop_assert_eq!(reread.annotation(key, mv), edited.annotation(key, mv));
            }
        }
        while edited.undo().is_some() {}
        prop_assert!(!edited.is_unsaved());
        prop_assert_eq!(text(&edited), TWO_CHAPTERS);
    }
}
