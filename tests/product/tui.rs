//! The browser and the drill in a real pseudo-terminal.

use portable_pty::PtySize;

use crate::sandbox::Sandbox;
use crate::terminal::{Terminal, screen};

#[test]
fn a_line_clicked_in_and_saved_is_found_again_and_played() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, &["browse"], "");
    terminal.click("  French", "C00 French Defense");
    terminal.keys("\x1b[C\r", "ply 0/2");
    terminal.keys("\x1b[F", "Book moves for White");
    terminal.keys("", "ply 2/2");
    terminal.keys("\x1b[D", "B00 King's Pawn Game");
    terminal.keys("\x1b[<65;9;9M", "ply 2/2");
    terminal.click("1.e4", "ply 1/2");
    terminal.keys("\x1b[H", "ply 0/2");

    terminal.click_move("g1h4", "cannot go to h4");
    for (mv, san) in [
        ("g1h3", "1.Nh3"),
        ("a7a6", "Nh3 a6"),
        ("g2g3", "2.g3"),
        ("a6a5", "g3 a5"),
        ("f1g2", "3.Bg2"),
        ("a5a4", "Bg2 a4"),
    ] {
        terminal.click_move(mv, san);
    }
    terminal.drag(terminal.square("e1"), terminal.square("g1"), "4.O-O");
    terminal.click("SAVE", "Name:");
    terminal.keys("Quiet rim\r", "Saved");
    terminal.keys("q", "");
    terminal.assert_exits_restored();
    assert_eq!(sandbox.text("home/Clo"), "g1h3a7a6g2g3a6a5f1g2a5a40-0 ,Quiet rim\n");

    let mut terminal = Terminal::open(&sandbox, &["browse"], "");
    terminal.keys("quiet ri\r", "ply 0/7");
    terminal.keys("\x03", "");
    terminal.assert_exits_restored();
    let mut engine = sandbox.engine("");
    engine.set("Opening", "Quiet rim");
    assert_eq!((engine.best(""), engine.best("g1h3 a7a6 g2g3 a6a5 f1g2 a5a4")), ("g1h3".into(), "e1g1".into()));
}

#[test]
fn special_moves_take_back_and_one_confirmation() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, &["browse", "alekhine defense"], "1");
    terminal.keys("\x1b[Fe5 d5\r", "ply 4/4");
    terminal.click_move("e5d6", "3.exd6");
    terminal.keys("h6 dxc7 h5\rv", "ply 8/8");
    terminal.keys("", "h    g    f    e    d    c    b    a");
    terminal.click_move("c7b8", "Knight");
    terminal.click("Knight", "5.cxb8=N");
    terminal.keys("u", "ply 8/8");
    terminal.keys("Ke5\r", "is illegal");
    terminal.keys("q", "Discard it?");
    terminal.keys("ni", "Structures");
    terminal.keys("xq", "Discard it?");
    terminal.keys("y", "");
    terminal.assert_exits_restored();
    assert!(!sandbox.path("home").exists());
}

#[test]
fn it_survives_any_size_and_a_signal() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, &["browse", "najdorf"], "");
    for (rows, cols, expected) in
        [(45, 150, "i reads on"), (3, 20, "too small"), (16, 60, "Moves"), (1, 1, ""), (24, 80, "? Help")]
    {
        terminal.parser = screen(rows.max(2), cols.max(2));
        terminal.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        terminal.keys("?x", expected);
    }
    assert!(
        std::process::Command::new("kill")
            .arg(terminal.child.process_id().unwrap().to_string())
            .status()
            .unwrap()
            .success()
    );
    terminal.assert_exits_restored();
}

#[test]
fn an_unsaved_tail_is_dropped_only_when_that_is_meant() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, &["browse"], "");
    terminal.keys("\x0ea3 a6 b3 b6\r", "ply 4/4");
    terminal.keys("\x1b[D\x1b[Dh3 h6\r", "The rest of your line");
    terminal.keys("n\x15\x1b[F", "ply 4/4");
    terminal.keys("\x1b[Du", "The rest of your line");
    terminal.keys("nh6\ry", "2.b3 h6");
}

#[test]
fn own_lines_are_replaced_renamed_and_removed() {
    let sandbox = Sandbox::new();
    for (name, moves) in [("Rim, 10. f3", "a3"), ("Rim, 4. Nf3", "h3")] {
        sandbox.ok(&format!("add '{name}' --moves {moves}"));
    }
    let mut terminal = Terminal::open(&sandbox, &["browse"], "");
    terminal.keys("\x1b[F\x1b[C", "Del Remove");
    assert!(terminal.text().find("Rim, 4. Nf3") < terminal.text().find("Rim, 10. f3"));
    terminal.keys("\r\x1b[Fh6\r", "1.h3 h6");
    terminal.keys("s\r", "Keep both");
    terminal.keys("y", "in place of 1 line");
    terminal.keys("t\x15Edge\r", "Renamed");
    assert_eq!(sandbox.text("home/Clo"), "a2a3,Rim, 10. f3\nh2h3h7h6,Edge\n");
    terminal.keys("xy", "Removed");
    assert_eq!(sandbox.text("home/Clo"), "a2a3,Rim, 10. f3\n");
    terminal.keys("wym\x1b[A\x1b[C\x1b[B\x1b[3~", "Only a saved line of your own");
}

#[test]
fn a_fen_is_found_in_the_library_or_set_up() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, &["browse", "najdorf"], "");
    terminal.keys("jno\r", "bad FEN");
    terminal.keys("\x15rnbqkbnr/pppp1ppp/4p3/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -\r", "1.e4 e6");
    terminal.keys("", "? Help");
    assert_eq!(terminal.text().matches("C00 French Defense").count(), 1);
    terminal.keys("j4k3/8/8/8/8/8/8/R3K3 b Q - 0 40\rKd7 O-O-O\r", "40...Kd7 41.O-O-O+");
}

#[test]
fn the_board_has_lichesss_colours_and_the_games_show_at_any_size() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, &["browse", "najdorf"], "");
    let (column, row) = terminal.square("a1");
    let corner = terminal.parser.screen().cell((row - 1).try_into().unwrap(), (column - 1).try_into().unwrap());
    assert_eq!(corner.unwrap().bgcolor(), vt100::Color::Rgb(0xb5, 0x88, 0x63));
    for (rows, cols) in [(30, 100), (40, 120), (24, 80)] {
        terminal.parser = screen(rows, cols);
        terminal.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        terminal.keys("", "share  games");
    }
    terminal.keys("?", "pawns ahead for White");
}

#[test]
fn a_repertoire_is_edited_and_saved_with_a_backup() {
    const OPENED: &str = "[Event \"French\"]\n\n1. e4 e6 $14 2. d4 (2. d3 {[%csl Gd3] Slow} d5) 2... d5 *\n";
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", OPENED);
    let mut terminal = Terminal::open(&sandbox, &["browse", "--book", "mine.pgn"], "");
    terminal.keys("", "├ 2.d4 d5");
    terminal.keys("", "● e4");
    terminal.click("2.d3", "Slow");
    terminal.keys("c5\r", "Added 1 move");
    terminal.keys("p", "2... c5 is now the main line");
    terminal.keys("!5t\x1b[200~Takes\r{d4}\x1b[201~\r", "Takes (d4)");
    terminal.keys("\x1b[Dt\x1b[HVery \r", "Very Slow");
    terminal.keys("x", "Deleted 3 moves");
    terminal.keys("uq\r", "Discard it?");
    assert_eq!(sandbox.text("mine.pgn"), OPENED);
    terminal.keys("s", "mine.pgn.bak");
    let saved = "1. e4 e6 $14 2. d4 (2. d3 {[%csl Gd3] Very Slow} 2... c5 $5 {Takes (d4)}\n(2... d5)) 2... d5 *\n";
    assert_eq!(sandbox.text("mine.pgn"), format!("[Event \"French\"]\n\n{saved}"));
    assert_eq!(sandbox.text("mine.pgn.bak"), OPENED);
    terminal.keys("q", "");
    terminal.assert_exits_restored();
}

#[test]
fn a_repertoire_that_changed_or_has_a_fault_is_saved_only_under_a_new_name() {
    for (opened, meanwhile, cause) in [
        ("1. e4 *", "1. c4 *", "another program"),
        ("1. e4 Ke3 {odd} *", "1. e4 Ke3 {odd} *", "could not be read whole"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("mine.pgn", opened);
        let mut terminal = Terminal::open(&sandbox, &["browse", "--book", "mine.pgn"], "");
        sandbox.write("mine.pgn", meanwhile);
        terminal.keys("d4\rs", cause);
        terminal.keys("\r", "Saved as mine.new.pgn");
        assert_eq!(sandbox.text("mine.pgn"), meanwhile);
        assert_eq!(sandbox.text("mine.new.pgn").replace("(1. d4) ", "").replace("1... ", ""), opened);
    }
}

#[test]
fn a_move_that_went_wrong_in_a_drill_is_asked_first_on_a_later_day() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", "1. e4 e6 {The French} 2. d4 d5 3. Nc3 dxe4 *");
    let drill = ["drill", "mine.pgn", "--color", "black"];
    let mut terminal = Terminal::open(&sandbox, &drill, "");
    terminal.keys("", "h    g    f    e    d    c    b    a");
    terminal.keys("", "New: play 1... e6");
    terminal.click_move("e7e6", "Right: 1... e6 {The French}");
    terminal.keys("", "New: play 2... d5");
    terminal.keys("d5\r", "New: play 3... dxe4");
    terminal.keys("dxe4\r", "ply 1/1");
    assert!(terminal.text().contains("3 to go, 0 right, 0 wrong"), "{}", terminal.text());
    terminal.keys("e6\r", "2.d4");
    terminal.keys("c5\r", "Wrong: 2... c5");
    terminal.keys("d5\r", "3.Nc3");
    terminal.keys("dxe4\r", "ply 3/3");
    terminal.keys("d5\r", "That is all");
    terminal.child.kill().unwrap();

    // The first year that the file has is the year of the drill.
    let progress = sandbox.text("home/drill.progress");
    let year = progress.split([' ', '-']).find(|word| word.len() == 4 && word.starts_with("20")).unwrap();
    sandbox.write("home/drill.progress", progress.replace(&format!(" {year}-"), " 2020-"));
    let mut terminal = Terminal::open(&sandbox, &drill, "");
    terminal.keys("", "3 to repeat");
    assert!(terminal.text().contains("ply 3/3"), "{}", terminal.text());
    terminal.keys("d5\r", "Right: 2... d5");
    terminal.keys("q\r", "");
    terminal.assert_exits_restored();
}

#[test]
fn the_arrow_goes_on_along_the_main_line_and_evaluations_are_whites() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, &["browse", "caro-kann"], "");
    terminal.keys("\x1b[C", "Book moves for Black");
    let value = sandbox.json("probe --moves e4")["moves"][0]["eval"].as_f64().unwrap();
    terminal.keys("", &format!("{:+.2}", -value / 100.0));
    terminal.keys("\x1b[C\x1b[C\x1b[C", "ply 4/");
    terminal.keys("", "2.d4 d5 3.e5");
}

#[test]
fn a_drills_answer_may_start_with_q() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", "1. e4 d5 2. exd5 Qxd5 3. Nc3 Qa5 *");
    let mut terminal = Terminal::open(&sandbox, &["drill", "mine.pgn", "--color", "black"], "");
    terminal.keys("d5\r", "2.exd5");
    terminal.keys("qxd5\r", "3.Nc3");
    terminal.keys("q\r", "");
    terminal.assert_exits_restored();
}

#[test]
fn replay_on_a_terminal_has_colours_history_and_completion() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, &["replay", "french"], "");
    terminal.keys("\r", "ply 1/2");
    terminal.keys("", "fen rnbqkbnr/pppppppp/8/8/4P3");
    let (column, row) = terminal.find("♙");
    let ground = |terminal: &Terminal, row: usize, column: usize| {
        terminal
            .parser
            .screen()
            .cell((row - 1).try_into().unwrap(), (column - 1).try_into().unwrap())
            .unwrap()
            .bgcolor()
    };
    // From a2: g2 and e2 are both light squares, and the pawn has left e2.
    assert_ne!(ground(&terminal, row, column + 12), ground(&terminal, row, column + 18));
    assert_eq!(ground(&terminal, row, column), ground(&terminal, row, column + 18));
    terminal.keys("fl\t\r", "h  g  f  e");
    terminal.keys("play Na\t\r", "1... Na6");
    terminal.keys("replay Caro\t", "replay Caro-Kann Defense");
    terminal.keys("\r", "ply 0/2");
    terminal.keys("next\r", "ply 1/2");
    terminal.keys("\x1b[A\r", "ply 2/2");
    terminal.keys("", "`more` follows it");
    // Before the prompt is up, the terminal itself would take Ctrl-D.
    terminal.wait_for_prompt();
    terminal.keys("\x04", "");
    terminal.assert_exits_restored();
}

#[test]
fn one_key_shows_club_players_with_their_common_mistakes_marked() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, &["browse", "lasker trap"], "");
    terminal.keys("\x1b[F", "ply 10/10");
    assert!(!terminal.text().contains("Bxb4?"), "{}", terminal.text());
    terminal.keys("r", "Book moves for White at 1500");
    terminal.keys("", "Bxb4?");
    terminal.keys("r", "Book moves for White ─");
}

#[test]
fn a_repertoire_is_shown_from_its_side() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", "[Orientation \"black\"]\n\n1. e4 e6 *");
    Terminal::open(&sandbox, &["browse", "--book", "mine.pgn"], "").keys("", "h    g    f    e    d    c    b    a");
}

#[test]
fn the_arrow_keys_step_in_replay() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, &["replay", "najdorf"], "");
    for (key, step) in [("\x1b[C", "ply 1/10"), ("goto 7\r", "ply 7/10"), ("\x1b[D", "ply 6/10")] {
        terminal.wait_for_prompt();
        terminal.keys(key, step);
    }
    for (key, step) in [("last\r", "ply 10/10"), ("\x1b[C", "ply 11/")] {
        terminal.wait_for_prompt();
        terminal.keys(key, step);
    }
}

#[test]
fn replay_marks_the_kings_squares_after_castling() {
    let sandbox = Sandbox::new();
    sandbox.ok("add Rim --moves 'Nh3 a6 g3 a5 Bg2 a4 O-O'");
    let mut terminal = Terminal::open(&sandbox, &["replay", "Rim"], "");
    terminal.keys("last\r", "RNBQ1RK1 b");
    let (column, row) = terminal.find("♔");
    let king = terminal.parser.screen().cell((row - 1).try_into().unwrap(), (column - 1).try_into().unwrap());
    assert_eq!(king.unwrap().bgcolor(), vt100::Color::Idx(143));
}

#[test]
fn a_promotion_is_cancelled_or_chosen_in_the_browser_and_the_drill() {
    const LINE: &str = "e4 d5 exd5 c6 dxc6 h6 cxb7 h5";
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, &["browse"], "");
    terminal.keys(&format!("\x0e{LINE} bxa8 h4\r"), "r Rook");
    terminal.click("r Rook", "5.bxa8=R");
    terminal.keys("\r", "ply 10/10");

    sandbox.write("mine.pgn", format!("{LINE} bxa8=N *"));
    let mut terminal = Terminal::open(&sandbox, &["drill", "mine.pgn", "--color", "white", "--moves", LINE], "");
    terminal.keys("bxa8\r", "n Knight");
    // Esc in its long form, since the bare byte would join the next key.
    terminal.keys("\x1b[27ubxa8\r\r", "Wrong: 5. bxa8=Q");
    terminal.keys("bxa8\rn", "Right: 5. bxa8=N");
}
