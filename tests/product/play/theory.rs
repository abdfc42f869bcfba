//! A named line goes on along its opening's main line.

use crate::sandbox::Sandbox;

#[test]
fn main_lines_are_long_and_start_as_a_player_expects() {
    let sandbox = Sandbox::new();
    for (opening, start) in [
        ("caro-kann", "1. e4 c6 2. d4 d5 3. e5 Bf5"),
        ("sicilian", "1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 a6"),
        ("french", "1. e4 e6 2. d4 d5 3. Nc3"),
        ("KID", "1. d4 Nf6 2. c4 g6 3. Nc3 Bg7 4. e4 d6"),
        ("pirc", "1. e4 d6 2. d4 Nf6 3. Nc3 g6"),
        ("open game", "1. e4 e5 2. Nf3 Nc6"),
    ] {
        let shown = sandbox.ok(&format!("show '{opening}' --main-line"));
        let line = shown.lines().last().unwrap();
        assert!(line.starts_with(start) && line.split(' ').count() >= 21, "{opening}: {line}");
    }
}

#[test]
fn more_extends_the_line_and_last_keeps_to_it_until_then() {
    let sandbox = Sandbox::new();
    let ran = sandbox.pipe("replay caro-kann", "last\nnext\nmore\nnext\nlast\nmore\n");
    let plies = Vec::from_iter(ran.out.lines().filter_map(|line| line.strip_prefix("ply ")?.split(':').next()));
    let length = sandbox.ok("show caro-kann --main-line --format uci").split(' ').count();
    assert_eq!(plies[..3], ["0/2", "2/2", "2/2"]);
    assert_eq!(plies[3..], [2, 3, length].map(|ply| format!("{ply}/{length}")));
    assert!(ran.out.contains("theory continues 2. d4 d5") && ran.out.contains("`more` follows it"));
    assert!(ran.out.ends_with("theory ends here; `book` lists any moves that are left\n"));
    assert!(sandbox.pipe("replay caro-kann --main-line", "").out.contains(&format!("ply 0/{length}")));
    assert!(sandbox.pipe("", "debug replay caro-kann\ndebug more\n").out.contains(&format!("ply 0/{length}")));
}

#[test]
fn flip_turns_the_board() {
    let shown = Sandbox::new().pipe("replay french", "flip\n").out;
    assert!(shown.contains("1 | R N B K Q B N R\n2 |") && shown.contains("    h g f e d c b a\n"));
}

#[test]
fn commands_for_programs_are_not_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", "1. e4 {[%eval 0.3] Best by test. [%clk 0:05:00]} *");
    for shown in [sandbox.ok("probe --book mine.pgn"), sandbox.ok("show e4 --book mine.pgn")] {
        assert!(shown.contains("{Best by test.}") && !shown.contains("[%"), "{shown}");
    }
}

#[test]
fn a_flag_of_the_engines_is_sent_only_to_a_command_that_has_it() {
    let sandbox = Sandbox::new();
    sandbox.fails("--engine stockfish browse", 2, "`browse` takes no --engine");
    sandbox.fails("--engine stockfish suite --count 1 --plies 2 -o -", 2, "`tabiya suite --engine`");
}
