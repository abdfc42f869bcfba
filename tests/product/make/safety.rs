//! No command destroys a file, and none passes a damaged one.

use std::fs::{self, File};

use crate::sandbox::Sandbox;

const GAMES: &str = "[White \"A\"]\n[Result \"1-0\"]\n\n1. e4 e5 1-0\n";

fn with_files() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", GAMES);
    sandbox.write("games", GAMES);
    sandbox.write("games.bin", GAMES);
    sandbox.write("a.pgn.zst", zstd::encode_all(GAMES.as_bytes(), 1).unwrap());
    sandbox.write("notes.txt", "my notes");
    sandbox.write("lines/Ope", "e2e4e7e5,x\n");
    sandbox.ok("build games.pgn -o b.bin --min-games 1");
    sandbox.ok("build games.pgn -o b.tbk --min-games 1");
    sandbox.write("renamed", sandbox.read("b.tbk"));
    fs::hard_link(sandbox.path("b.bin"), sandbox.path("link.bin")).unwrap();
    sandbox
}

#[test]
fn an_output_never_replaces_an_input_or_a_file_of_another_kind() {
    let sandbox = with_files();
    for (command, output) in [
        ("build games.pgn --min-games 1", "a.pgn.zst games games.bin notes.txt lines/Ope renamed"),
        ("merge b.bin", "games.pgn a.pgn.zst link.bin"),
        ("suite --book b.bin --count 1 --plies 1 --format epd", "b.bin b.tbk games.pgn lines/Ope"),
        ("suite --count 1 --plies 1", "games.pgn"),
        ("export --book b.bin", "b.bin link.bin games.pgn games.bin"),
        ("edit b.tbk --set d4=1", "b.bin games.pgn"),
    ] {
        for output in output.split(' ') {
            let before = sandbox.read(output);
            let ran = sandbox.run(&format!("{command} -o {output}"));
            assert!(ran.status == 2 && ran.err.contains("would be overwritten"), "{command} -o {output}: {ran:?}");
            assert!(sandbox.read(output) == before, "{command} -o {output}");
        }
    }
    for _ in 0..2 {
        sandbox.ok("suite --count 1 --plies 1 -o suite.pgn");
        sandbox.ok("suite --count 1 --plies 1 -o suite.epd");
        sandbox.ok("export --book b.tbk -o tree.pgn");
        sandbox.ok("build games.pgn --min-games 1 -o book.dat");
    }
}

#[test]
fn standard_input_and_output_count_too() {
    let sandbox = with_files();
    let appending = |name: &str| File::options().append(true).open(sandbox.path(name)).unwrap();
    let reading = |name: &str| File::open(sandbox.path(name)).unwrap();
    let book = sandbox.read("b.bin");
    for (arguments, input, output) in [
        ("classify games.pgn", "notes.txt", "games.pgn"),
        ("classify -", "games.pgn", "games.pgn"),
        ("build games.pgn -o - --min-games 1", "notes.txt", "games.pgn"),
        ("export --book b.bin -o -", "notes.txt", "b.bin"),
        ("probe --book b.bin", "notes.txt", "link.bin"),
        ("export --book - -o b.bin", "b.bin", "notes.txt"),
        ("list --library lines --json", "notes.txt", "lines/Ope"),
    ] {
        let status = sandbox.command(arguments).stdin(reading(input)).stdout(appending(output)).status().unwrap();
        assert_eq!(status.code(), Some(2), "{arguments}");
    }
    assert!(sandbox.text("games.pgn") == GAMES && sandbox.read("b.bin") == book);
}

#[test]
fn check_finds_a_cut_in_any_kind_of_file() {
    let sandbox = Sandbox::new();
    sandbox.write("lines/Ope", "e2e4,x\n");
    for length in [30, 60, 90, 140] {
        sandbox.write("lines/book.stats", &include_bytes!("../../fixtures/v1/book.stats")[..length]);
        sandbox.fails("check lines", 1, "book.stats: ");
    }
    sandbox.ok("export --opening najdorf -o whole.bin");
    sandbox.ok("check whole.bin");
    let whole = sandbox.read("whole.bin");
    for part in [100, 5, 2] {
        sandbox.write("cut.bin", &whole[..whole.len() / 16 / part * 16]);
        sandbox.fails("check cut.bin", 1, "cut short");
    }
    sandbox.write("cut.bin", &whole[..16]);
    sandbox.fails("check cut.bin", 1, "no position in it can be reached");
}

#[test]
fn what_a_killed_writer_left_goes_with_the_next_write() {
    let sandbox = with_files();
    sandbox.write(".tabiya-Ab12Cd.part", "half a book");
    sandbox.write(".tabiya-living.part", "half a book");
    sandbox.write(".b.bin.backup", "the user's");
    let living = File::open(sandbox.path(".tabiya-living.part")).unwrap();
    living.lock().unwrap();
    sandbox.ok("build games.pgn -o other.bin --min-games 1");
    let left = [".tabiya-Ab12Cd.part", ".tabiya-living.part", ".b.bin.backup"].map(|name| sandbox.path(name).exists());
    assert_eq!(left, [false, true, true]);
}

#[cfg(unix)]
#[test]
fn a_new_file_has_the_usual_permissions_and_a_replaced_one_keeps_its_own() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = with_files();
    let mode = |name: &str| fs::metadata(sandbox.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!(mode("b.tbk"), mode("notes.txt"));
    fs::set_permissions(sandbox.path("b.tbk"), fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("b.tbk", sandbox.path("alias.tbk")).unwrap();
    sandbox.ok("edit alias.tbk --set d4=1");
    assert!(mode("b.tbk") == 0o640 && sandbox.path("alias.tbk").is_symlink());
    assert_eq!(sandbox.weights("--book b.tbk"), "e4:1 d4:1");
}

#[cfg(unix)]
#[test]
fn escape_codes_in_a_files_name_stay_out_of_the_terminal() {
    let sandbox = with_files();
    sandbox.write("\x1b[2J.bin", sandbox.read("b.bin"));
    sandbox.write("\x1b[2J.pgn", "1. e4 e4 *");
    sandbox.write("\x1b[2J/Ope", "e2e9,x\n");
    for arguments in [
        "check \x1b[2J.bin \x1b[2J.pgn \x1b[2J \x1b[2J.none",
        "probe --book \x1b[2J.bin",
        "diff \x1b[2J.bin \x1b[2J.pgn",
        "build \x1b[2J.pgn -o \x1b[2J.tbk --min-games 1",
        "list --library \x1b[2J",
        "--book \x1b[2J.bin",
        "list --\x1b[2J",
    ] {
        let mut command = sandbox.command(arguments);
        let output = command.env("RUST_LOG", "debug").env("CLICOLOR_FORCE", "1").output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!text.contains("\x1b[2J"), "{arguments}: {text:?}");
    }
}

#[test]
fn the_longest_name_that_loads_can_be_stored() {
    let sandbox = Sandbox::new();
    let name = "é".repeat(2000);
    sandbox.write("lines/Ope", format!("e2e4e7e5,C20 {name}\n"));
    sandbox.ok("export --library lines -o copy/");
    assert_eq!(sandbox.names("--library copy"), [name.as_str()]);
    sandbox.fails(&format!("add {name}x --moves e4"), 65, "over the limit");
}

#[test]
fn a_faulty_row_counts_once_towards_the_limit() {
    let sandbox = Sandbox::new();
    sandbox.write("Ope", "e2e4,\n".repeat(500_001));
    let ran = sandbox.run("check Ope");
    assert!(ran.out.ends_with("500001 lines, 500001 faults\n") && ran.status == 1);
}

#[test]
fn a_changed_book_is_loaded_again_at_a_new_game_and_a_failed_one_is_retried() {
    let sandbox = with_files();
    let mut engine = sandbox.engine("");
    assert!(engine.set("BookFile", "later.bin").contains("not loaded"));
    let mut first_move_with = |bytes: Vec<u8>| {
        fs::write(sandbox.path("later.bin"), bytes).unwrap();
        engine.ask("ucinewgame\nisready", "readyok");
        engine.answer("")
    };
    assert!(first_move_with(sandbox.read("b.bin")).contains("info string book"));
    sandbox.write("other.pgn", "1. h3 h6 2. h4 *");
    sandbox.ok("merge other.pgn -o other.tbk");
    assert!(first_move_with(sandbox.read("other.tbk")).contains("pv h2h3 h7h6 h3h4"));
    assert_eq!(engine.ask("ucinewgame\nisready", "readyok"), "readyok\n");
}

#[test]
fn a_book_that_is_emptied_in_a_game_plays_on_if_small_and_is_passed_over_if_large() {
    let sandbox = with_files();
    // Entries with key 0 are Polyglot's header.
    for (padding, expected) in [(0, "info string book:"), (5 << 20, "book passed over")] {
        fs::write(sandbox.path("emptied.bin"), [vec![0; padding], sandbox.read("b.bin")].concat()).unwrap();
        let mut engine = sandbox.engine("--book emptied.bin");
        assert!(engine.answer("").contains("info string book"));
        fs::write(sandbox.path("emptied.bin"), "").unwrap();
        assert!(engine.answer("").contains(expected));
    }
}

#[test]
fn neither_a_dash_nor_a_pipe_hangs_the_engine() {
    let sandbox = Sandbox::new();
    let mut names = vec!["-"];
    if cfg!(unix) {
        assert!(std::process::Command::new("mkfifo").arg(sandbox.path("pipe")).status().unwrap().success());
        names.push("pipe");
    }
    let mut engine = sandbox.engine("");
    for name in names {
        assert!(
            engine.set("Library", name).contains("not a file") && engine.set("BookFile", name).contains("not a file")
        );
        engine.answer("");
    }
}

#[test]
fn a_bypassed_book_is_announced_once() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    engine.set("OwnBook", "false");
    assert!(engine.answer("").contains("bypassed, since OwnBook is false"));
    assert!(!engine.answer("e2e4").contains("bypassed"));
}

#[test]
fn a_suite_replaces_no_games_or_repertoire_and_an_export_not_its_own_folder() {
    let sandbox = Sandbox::new();
    for text in ["[White \"Tal\"]\n\n1. e4 {\x04} e5 1-0\n", "1. e4 e6 (1... c5) *\n"] {
        sandbox.write("mine.pgn", text);
        sandbox.fails("suite --count 2 --plies 2 -o mine.pgn", 2, "would be overwritten");
        assert_eq!(sandbox.text("mine.pgn"), text);
    }
    sandbox.write("rows/Fre", "e2e4e7e6,C00 French\n");
    sandbox.fails("export --library rows --opening french -o rows/", 2, "also an input");
}

#[test]
fn no_job_replaces_a_book_that_another_holds_or_a_file_in_the_way_of_its_lock() {
    let sandbox = Sandbox::new();
    sandbox.write("line.pgn", "1. e4 *");
    sandbox.ok("merge line.pgn -o book.tbk");
    let journal = std::fs::File::create(sandbox.path("book.tbk.journal")).unwrap();
    journal.lock().unwrap();
    sandbox.fails("merge line.pgn -o book.tbk", 65, "another job is running");
    drop(journal);
    sandbox.write("book.tbk.journal", "my notes");
    sandbox.fails("merge line.pgn -o book.tbk", 65, "not a Tabiya journal");
    assert_eq!(sandbox.text("book.tbk.journal"), "my notes");
}

#[cfg(unix)]
#[test]
fn a_link_to_a_file_that_is_yet_to_be_made_stays_a_link() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("real.epd", sandbox.path("link.epd")).unwrap();
    sandbox.ok("suite --count 2 --plies 2 -o link.epd");
    assert!(sandbox.path("link.epd").is_symlink() && sandbox.text("real.epd").lines().count() == 2);
}

const PGN_WRITERS: [&str; 5] = [
    "export --opening najdorf -o",
    "export --book library --opening 'fried liver' -o",
    "suite --count 3 --plies 4 -o",
    "gaps --color white --fill 3 -o",
    "report match.pgn --decisive",
];

fn with_match() -> Sandbox {
    let sandbox = Sandbox::new();
    let game = |white: &str, black: &str, result: &str| {
        format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n1. e4 {{book}} e5 {{book}} 2. Nf3 {result}\n\n")
    };
    sandbox.write("match.pgn", game("new", "old", "1-0") + &game("old", "new", "0-1"));
    sandbox
}

#[test]
fn any_edit_of_written_pgn_saves_it_from_being_replaced() {
    for writer in PGN_WRITERS {
        let sandbox = with_match();
        let command = format!("{writer} out.pgn");
        sandbox.ok(&command);
        let written = sandbox.text("out.pgn");
        let (before_last_result, _) = written.rsplit_once('*').unwrap();
        for edited in [
            format!("{before_last_result} h3 *\n"),
            format!("{before_last_result} {{mine}} *\n"),
            written.replacen("[Site", "[Annotator \"me\"]\n[Site", 1),
            written.replacen("[White \"?\"]", "[White \"\"]", 1),
            written.replacen("\"]\n\n", "\"] {mine}\n\n", 1),
            format!("; mine\n{written}"),
            format!("{written}{{mine}}\n"),
            written.repeat(2),
        ] {
            sandbox.write("out.pgn", &edited);
            sandbox.fails(&command, 2, "would be overwritten");
            assert_eq!(sandbox.text("out.pgn"), edited);
        }
        sandbox.write("out.pgn", written.trim_end().replace('\n', "\r\n"));
        sandbox.ok(&command);
        assert_eq!(sandbox.text("out.pgn"), written);
    }
}

#[test]
fn a_choice_or_an_order_of_written_games_is_an_edit_too() {
    let sandbox = Sandbox::new();
    let command = "suite --count 3 --plies 4 -o out.pgn";
    sandbox.ok(command);
    let written = sandbox.text("out.pgn");
    let games = Vec::from_iter(written.split_inclusive("*\n\n"));
    for order in [&[0, 1][..], &[1, 2], &[0, 2, 1]] {
        sandbox.write("out.pgn", String::from_iter(order.iter().map(|&index| games[index])));
        sandbox.fails(command, 2, "would be overwritten");
    }
}

#[test]
fn a_repertoire_is_filled_in_place_under_any_spelling_and_stays_its_authors() {
    let sandbox = Sandbox::new();
    sandbox.write("rep.pgn", "1. e4 *\n");
    sandbox.ok("gaps rep.pgn --color white --fill 10 -o ./rep.pgn");
    assert!(sandbox.text("rep.pgn").starts_with("1. e4 *\n\n[Event "));
    sandbox.fails("export --opening najdorf -o rep.pgn", 2, "would be overwritten");
}
