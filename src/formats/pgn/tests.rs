use std::ops::ControlFlow;

use proptest::prelude::*;

use super::*;
use crate::chess::{Annotation, Label, Line, Mark, Outcome, Tree, line_of, san, seeded};

/// Each game's main line in SAN, and every message.
fn read(text: impl AsRef<[u8]>) -> Result<(Vec<String>, Vec<String>), String> {
    let mut games = Vec::new();
    let mut faults = Vec::new();
    let mut bytes = Vec::<u8>::new();
    let outcome = split("t.pgn", &mut text.as_ref(), Truncation::Refuse, &mut 0, &mut |batch| {
        batch.parts().for_each(|part| bytes.extend(part.bytes()));
        for game in batch.games() {
            let Ok(start) = game.start() else {
                games.push("skipped".into());
                continue;
            };
            let mut line = Line::new(start.clone());
            faults.extend(game.main_line(start.clone(), usize::MAX, |step| line.push(step.mv)));
            games.push(line.steps().map(|(position, mv)| san(&position, mv)).collect::<Vec<_>>().join(" "));
            game.tree(start);
        }
        Ok(())
    });
    outcome.map_err(|error| error.to_string())?;
    assert!(bytes == text.as_ref(), "the parts must cover the text");
    Ok((games, faults))
}

#[track_caller]
fn assert_clean(text: impl AsRef<[u8]>, games: &[&str]) {
    assert_eq!(read(text).unwrap(), (games.iter().map(|&game| game.to_owned()).collect(), Vec::new()));
}

#[test]
fn moves_as_people_write_them_are_all_read() {
    for text in [
        "1. e4 e5 2. ♘f3 ♞c6 3. Bb5 a6 *",
        "1.e4 e5+- 2.Ng1-f3 nc6 3.Bb5N 3…a6++ ½-½",
        "1.\u{a0}e4\u{a0}e5 2. g1f3 b8c6 ± 3 Bb5!? $14 3. ... a6 1–0",
        "{intro}\n\n1. e4\n\ne5 ; 1-0 {\n%skip\n2. Nf3 (2. f4 (2. d4 1-0) exf4) Nc6 {a {b} 3. Bb5 a6\x1a",
        "\u{feff}[E \"a \"b\" c]\"] [F \"d\\\"]\r1. e4 e5\r2. Nf3 Nc6 3. Bb5 a6 4. Z0 d5 0-1",
        "1. e4 N e5 TN 2. Nf3 D Nc6 N 3. Bb5 ⊕ a6 N",
        "1. e4 e5 {quoting\n[Event \"x\"]\n} 2. Nf3 Nc6 3. Bb5 a6 0000 d5",
    ] {
        assert_clean(text, &["e4 e5 Nf3 Nc6 Bb5 a6"]);
    }
    assert_clean(b"[White \"M\xfcller\"]\n1.\xa0e4 1\x85e5 \xbd-\xbd", &["e4 e5"]);
    assert_clean(b"1. e4\xb1 d5 \xb1 2. e\xd7d5 1\x960", &["e4 d5 exd5"]);
    assert_clean("1. e4 a6 2. e5 d5 3. exd6e.p. h6 4. dxc7 h5 5. cxb8Q 1/2", &["e4 a6 e5 d5 exd6 h6 dxc7 h5 cxb8=Q"]);
    assert_clean("1. Nf3 Nf6 2. e3 e6 3. Be2 Be7 4. 0-0 0-0 0-1", &["Nf3 Nf6 e3 e6 Be2 Be7 O-O O-O"]);
}

#[test]
fn games_are_neither_merged_nor_split() {
    for text in [
        "1. e4 e5 1-0\n1. d4 d5 0-1\n",
        "1. e4 e5\n1. d4 d5",
        "[Event “a”]\n1. e4 e5 [Event “b”] [Variant „Standard“] 1. d4 d5",
        "1 e4 e5\n\n1 d4 d5",
        "  1. e4 e5                                \n  1. ♙d4 d5                                ",
        "1. e4 e5 1-01. d4 d5",
        "e2e4 e7e5\nd2d4 d7d5\n",
        "[Event \"a\"]\n{even} $10\n1. e4 e5 *\n1. d4 d5",
        "; note\n[Event \"a\"]\n1. e4 e5 * [Event \"b\"] 1. d4 d5 *\x1a",
        "[Event \"a\"]\n\n[Site \"a\"]\n1. e4 e5\n   [Event \"b\"]\n1. d4 d5",
        "[Event \"a\"]\r1. e4 e5 *\r\u{feff}[Event \"b\"]\r1. d4 d5 * {end}",
    ] {
        assert_clean(text, &["e4 e5", "d4 d5"]);
    }
    let fen = "[FEN \"k7/8/8/8/8/8/4P3/K7 w - - 0 1\"]";
    assert_clean(format!("[Event \"a\"]\n{fen}\n[Event \"b\"]\n1. d4 *"), &["", "d4"]);
    assert_clean(format!("[Event \"a\"]\n{fen}\n\n[Site \"b\"]\n[Event \"b\"]\n1. d4 *"), &["", "d4"]);
    assert_clean(format!("{fen} 40. e4 Kb8 41. e5 *"), &["e4 Kb8 e5"]);
    assert_clean("[Variant \"Atomic\"] 1. e4 * [FEN \"rk5r/8/8/8/8/8/8/RK5R w HAha - 0 1\"] 1. Ra2", &["skipped"; 2]);
}

#[test]
fn a_forums_markup_is_no_part_of_a_game() {
    for text in [
        "[pgn] 1. e4 e5 [/pgn]\n[pgn] 1. d4 d5 [/pgn]\n",
        "[PGN]1. e4 e5[/PGN][pgn height=500]1. d4 d5 1-0[/pgn]",
        "[quote=\"me\"][code][Event \"a\"]\n1. e4 [b]e5[/b] *[/code][/quote]\n[pgn]\n[Event \"b\"]\n1. d4 d5\n[/pgn]",
        "<pgn>1. e4 e5 *</pgn>\n<pre class=\"game\">[Event \"b\"]<br>\n1. d4<br />d5</pre>",
        "```pgn\n1. e4 e5\n```\n\n```\n1. d4 d5 *\n```\n",
    ] {
        assert_clean(text, &["e4 e5", "d4 d5"]);
    }
}

#[test]
fn a_fault_ends_its_line_and_names_the_place() {
    for (movetext, message) in [
        ("2. Sf3 Sc6 3. d4", "move 2. `Sf3` is not a move"),
        ("2. Pf3 d6 3. d4", "move 2. `Pf3` is not a move"),
        ("2. N f3 Nc6", "move 2. `N f3` is ambiguous"),
        ("2. Ke3 Nc6", "move 2. `Ke3` is illegal"),
        ("2... Nc3", "move 2. is numbered as Black's"),
        ("3. d4 d5", "move 2. is numbered 3"),
        ("{ 2. Nf3 Nc6", "a comment opens with `{` and is never closed"),
        (") 2. Nf3", "move 2. a `)` closes no variation"),
    ] {
        let (games, faults) =
            read(format!("[Event \"a\"]\n\n1. e4 e5\n{movetext} *\n[Event \"b\"]\n1. d4 {{fine}} *")).unwrap();
        assert_eq!(games, ["e4 e5", "d4"]);
        assert!(faults.len() == 1 && faults[0].starts_with(&format!("t.pgn:4: game 1, {message}")), "{faults:?}");
    }
}

#[test]
fn a_number_is_never_read_as_a_rank() {
    assert!(read("1. 2e4 e5 2. Nf3 *").unwrap().1[0].contains("is numbered 2"));
}

#[test]
fn limits_are_refusals_and_sizes_below_them_are_fine() {
    assert_clean(format!("[A \"{}\"] 1. e4 {{{}}} e5", "a".repeat(20_000), "x\n".repeat(1 << 20)), &["e4 e5"]);
    for (text, limit) in [
        (format!("1. e4 {}", "(1. d4 ".repeat(1001)), "nesting"),
        (format!("1. e4 {{{}", "x".repeat(9 << 20)), "comment"),
        (format!("1. e4 {}", "x".repeat(5000)), "token"),
        (format!("[A \"{}\"]", "x".repeat(2 << 20)), "tag"),
        (" ".repeat(33 << 20), "game"),
    ] {
        let refusal = read(text).unwrap_err();
        assert!(refusal.starts_with("t.pgn:1: ") && refusal.contains(limit), "{refusal}");
    }
}

/// The first game's tree, and its faults.
fn tree_of(text: impl AsRef<[u8]>) -> (Tree<Annotation>, Vec<String>) {
    let mut trees = Vec::new();
    each_game("t.pgn".as_ref(), &mut text.as_ref(), |game| {
        trees.push(game.tree(game.start().unwrap()));
        Ok(())
    })
    .unwrap();
    trees.remove(0)
}

/// The movetext of a faultless game, read and written again on one line.
#[track_caller]
fn rewritten(text: impl AsRef<[u8]>) -> String {
    let (tree, faults) = tree_of(text);
    assert_eq!(faults, [""; 0]);
    write_tree("?", &tree).split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}

#[test]
fn every_form_of_a_mark_is_read() {
    for text in [
        "1. e4! e5? 2. Nf3!! Nc6?? 3. Bb5!? a6?!",
        "1. e4 ! e5 ? 2. Nf3 !! Nc6 ??? 3. Bb5 !? a6 ?!",
        "1. e4 $1 $14 e5$2 2. Nf3‼ Nc6 ⁇ 3. Bb5⁉ a6+-⁈",
        "1. e4 $1 e5? $1 2. Nf3 $3 Nc6 $4 3. Bb5 $5 a6 $6",
    ] {
        assert_eq!(rewritten(text), "1. e4 $1 e5 $2 2. Nf3 $3 Nc6 $4 3. Bb5 $5 a6 $6 *");
    }
}

#[test]
fn comments_go_with_their_moves() {
    assert_eq!(
        rewritten(
            b"{file} [Event \"a\"] {Start} 1. e4 {one\r\n  two} {} ; three\n e5 ({Or} 1... c5 {sch\xf6ner}) {last}"
        ),
        "1. e4 {Start one two three} 1... e5 {last} (1... c5 {Or schöner}) *"
    );
}

#[test]
fn a_variation_goes_where_its_number_says() {
    for (text, expected) in [
        (
            "1. d4 d5 2. c4 e6 3. Nc3 Nf6 (2... c6 3. Nf3) 4. Bg5",
            "1. d4 d5 2. c4 e6 (2... c6 3. Nf3) 3. Nc3 Nf6 4. Bg5 *",
        ),
        ("1. d4 d5 2. c4 e6 (2. Nf3 c5 (1... f5))", "1. d4 d5 (1... f5) 2. c4 (2. Nf3 c5) 2... e6 *"),
        ("1. d4 d5 (1. Nf6 2. c4)", "1. d4 d5 (1... Nf6 2. c4) *"),
        ("1. d4 d5 (2. c4 e6)", "1. d4 d5 2. c4 e6 *"),
        ("1. d4 (1... f5) 1... d5", "1. d4 d5 (1... f5) *"),
        ("(1. c4) 1. d4 d5 (f5)", "1. d4 (1. c4) 1... d5 (1... f5) *"),
        ("1. d4 d5 2. c4 e6 2. Nc3 Nf6 (2... c6) (3... a6)", "1. d4 d5 2. c4 e6 3. Nc3 Nf6 (3... c6) (3... a6) *"),
        (
            "1. d4 d5 (1... f5 2. g3 0-1) (1... e6 ½-½) (1... g6 *) 2. c4",
            "1. d4 d5 (1... f5 2. g3) (1... e6) (1... g6) 2. c4 *",
        ),
    ] {
        assert_eq!(rewritten(text), expected);
    }
}

#[test]
fn a_variation_without_one_clear_place_is_refused() {
    for (text, cause) in [
        ("1. d4 d5 (7... Nf6) 2. c4", "`7... Nf6` that fits no position"),
        ("1. d4 d5 2. c4 (1... Nf3)", "`1... Nf3` that fits no position"),
        ("1. d4 a6 2. c4 (2. N c3)", "`N c3` is ambiguous"),
        ("1. e4 e6 2. d4 c6 3. c3 a6 (3. d5)", "could be White's or Black's"),
    ] {
        let (tree, faults) = tree_of(text);
        assert!(faults.len() == 1 && faults[0].contains(cause), "{faults:?}");
        assert_eq!(tree.branches().count(), 1);
    }
}

#[test]
fn a_result_is_read_in_any_spelling_and_is_never_a_move() {
    let outcome = |text: String| {
        assert_clean(&text, &["Nf3 Nf6 g3 g6 Bg2 Bg7"]);
        let mut outcome = None;
        each_game("t.pgn".as_ref(), &mut text.as_bytes(), |game| {
            outcome = game.outcome();
            Ok(())
        })
        .unwrap();
        outcome
    };
    let moves = "1. Nf3 Nf6 2. g3 g6 3. Bg2 Bg7";
    for (spellings, expected) in [
        ("1-0|1 - 0|1:0|1–0|1 — 0|1.0-0.0", Some(Outcome::Win)),
        ("0-1|0 : 1|0−1|0.0 - 1.0", Some(Outcome::Loss)),
        ("1/2-1/2|1/2 - 1/2|0.5-0.5|0,5:0,5|½ – ½|½|1/2", Some(Outcome::Draw)),
        ("1-1|½-0|0-1/2", None),
    ] {
        for result in spellings.split('|') {
            assert_eq!(outcome(format!("[Result \"{result}\"]\n{moves} {result}\n")), expected, "{result}");
            assert_eq!(outcome(format!("[Result \"{result}\"]\n{moves} *")), expected, "{result}");
            assert_eq!(outcome(format!("[Result \"*\"]\n{moves} {result}")), expected, "{result}");
        }
    }
    for result in ["0-0", "0 - 0", "0:0", "+/-", "draw"] {
        assert_eq!(outcome(format!("[Result \"{result}\"]\n{moves} {result} {{forfeit}}\n")), None, "{result}");
    }
    assert_clean(format!("[Result \"0-0\"] {moves} 4. 0-0 0-0 0-0"), &["Nf3 Nf6 g3 g6 Bg2 Bg7 O-O O-O"]);
    assert_clean("[FEN \"4k3/8/8/8/8/8/8/4K2R w K - 0 1\"] 1.0-0 Ke7 1-0", &["O-O Ke7"]);
}

#[test]
fn a_comment_may_quote_comments() {
    assert_eq!(
        rewritten("1. d4 {a {b} c {d {e}} f} d5 {g {h} 2. c4 {i}"),
        "1. d4 {a (b) c (d (e)) f} 1... d5 {g (h} 2. c4 {i} *"
    );
    assert_clean("[A \"a\"] 1. d4 {a {b} d5 *\n[A \"}\"] 1. c4 *", &["d4 d5", "c4"]);
}

#[test]
fn moves_may_count_from_zero() {
    assert_clean("[FEN \"k7/8/8/8/8/8/4P3/K7 w - - 0 0\"]\n0. e4 Kb8\n1. e5 *", &["e4 Kb8 e5"]);
    assert_clean("[FEN \"k7/8/8/8/8/8/4P3/K7 b - - 0 0\"]\n0... Kb8\n1. e4 *", &["Kb8 e4"]);
}

struct MainLineVisitor;

impl pgn_reader::Visitor for MainLineVisitor {
    type Tags = ();
    type Movetext = Vec<String>;
    type Output = String;

    fn begin_tags(&mut self) -> ControlFlow<String> {
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<String, Vec<String>> {
        ControlFlow::Continue(Vec::new())
    }

    fn san(&mut self, moves: &mut Vec<String>, san: pgn_reader::SanPlus) -> ControlFlow<String> {
        moves.push(san.to_string());
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, moves: Vec<String>) -> String {
        moves.join(" ")
    }
}

proptest! {
    #![proptest_config(seeded(8))]
    /// Long enough to cross the edges of several batches.
    #[test]
    fn clean_input_reads_as_pgn_reader_reads_it(games in prop::collection::vec((prop::collection::vec(any::<u8>(), 1..200), ".{0,30}"), 20..40)) {
        let write = |(choices, name): &(Vec<u8>, String)| write_line(&line_of(choices), Some(&Label::read(name))).replace(" 2. ", " (1... h6 $2) {1-0 [%clk 0:01]} 2. ");
        let text = games.iter().map(write).collect::<String>().repeat(30);
        let mut peer = pgn_reader::Reader::new(text.as_bytes());
        let expected: Vec<String> = std::iter::from_fn(|| peer.read_game(&mut MainLineVisitor).unwrap()).collect();
        prop_assert_eq!(expected.len(), games.len() * 30);
        prop_assert_eq!(read(&text), Ok((expected, Vec::new())));
    }
}

proptest! {
    #![proptest_config(seeded(2000))]
    #[test]
    fn any_text_is_covered_without_panic(text in r#"(\[|\]|"|\\|\{|\}|\(|\)|\n|\r| |;|%|\*|1\.|1-0|½|e4|e5|Event|--|\$2|\x{feff}|.){0,40}"#) {
        prop_assert!(read(&text).is_ok());
    }
}

proptest! {
    #![proptest_config(seeded(200))]
    #[test]
    fn marks_and_comments_read_back_as_written(
        notes in prop::collection::vec((any::<u8>(), 0..7u32, r#"(\[Event "x"\]|%|\{|\}|;|\n| |1\. e4|1-0|é|word){0,30}"#), 1..12),
    ) {
        let line = line_of(&Vec::from_iter(notes.iter().map(|(choice, ..)| *choice)));
        let mut tree = Tree::new(line.start());
        let mut expected = Vec::new();
        for (node, (&mv, (_, glyph, comment))) in line.moves().iter().zip(&notes).enumerate() {
            let mut annotation = Annotation { mark: Mark::from_glyph(*glyph), comment: None };
            tree.add(node, mv, Annotation { comment: Some(comment.clone()), ..annotation });
            annotation.add_comment(&comment.replace('{', "(").replace('}', ")"));
            expected.push(annotation);
        }
        let text = write_tree("a", &tree);
        prop_assert!(text.split_once("\n\n").unwrap().1.lines().all(|line| !line.starts_with(['%', '['])));
        let (again, faults) = tree_of(&text);
        let found: Vec<Annotation> = (0..line.len()).flat_map(|node| again.children(node)).map(|(.., note)| note.clone()).collect();
        prop_assert_eq!((found, faults), (expected, Vec::new()));
    }
}

#[test]
fn a_line_ends_at_the_limit_of_plies_with_a_warning() {
    let text = "Nf3 Nf6 Ng1 Ng8 ".repeat(limits::MAX_PLIES / 4) + "e4 *";
    let check = |game: Game| {
        let (tree, faults) = game.tree(Default::default());
        assert_eq!(tree.len(), 1 + limits::MAX_PLIES);
        assert_eq!(faults, ["t.pgn:1: game 1, move 50001. is over the limit of 100000 plies; the line ends there"]);
        Ok(())
    };
    each_game("t.pgn".as_ref(), &mut text.as_bytes(), check).unwrap();
}

proptest! {
    #![proptest_config(seeded(300))]
    #[test]
    fn nothing_in_a_long_run_of_comments_ends_a_game_or_hides_its_end(
        choices in prop::collection::vec(any::<u8>(), 1..40),
        comments in prop::collection::vec(0usize..60, 40),
        result in prop::sample::select(&["1-0", "1 - 0", "0:1", "1/2-1/2", "0.5-0.5", "½-½", "*"][..]),
    ) {
        let rare = ["1-0", "0:1", "a {b} c", "a {1-0} 1-0", "(", "*", "[Event \"x\"]", "; 1/2", "é"];
        let line = line_of(&choices);
        let moves: Vec<String> = line.steps().map(|(position, mv)| san(&position, mv)).collect();
        let mut game = "1. ".to_owned();
        for (mv, &comment) in moves.iter().zip(&comments) {
            game += &format!("{mv} {{ {} }} ", rare.get(comment).unwrap_or(&"[%eval -0.31] [%clk 1:01:00]"));
        }
        let text = format!("{game}{result} {game}{result}");
        prop_assert_eq!(read(text).unwrap(), (vec![moves.join(" "); 2], Vec::new()));
    }
}
