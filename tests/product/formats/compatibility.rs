//! What programs and stored files rely on. Fixtures never change; snapshots only grow.

use std::collections::BTreeSet;

use crate::sandbox::Sandbox;

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

/// Every recorded line must still be there. `UPDATE_SNAPSHOTS=1` records new ones, and removes none.
#[track_caller]
fn assert_snapshot(name: &str, lines: impl IntoIterator<Item = String>) {
    let path = format!("{TESTS}/snapshots/{name}.txt");
    let now = BTreeSet::from_iter(lines);
    let recorded: BTreeSet<String> =
        std::fs::read_to_string(&path).unwrap_or_default().lines().map(str::to_owned).collect();
    assert_eq!(Vec::from_iter(recorded.difference(&now)), [""; 0], "these were promised");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(path, now.iter().map(|line| format!("{line}\n")).collect::<String>()).unwrap();
    } else {
        assert_eq!(Vec::from_iter(now.difference(&recorded)), [""; 0], "record these with UPDATE_SNAPSHOTS=1");
    }
}

/// A command's arguments, flags, defaults and choices, then those of its subcommands.
fn interface(sandbox: &Sandbox, command: &str) -> Vec<String> {
    let help = sandbox.command(&format!("{command} -h")).env("COLUMNS", "1000").output().unwrap().stdout;
    let help = String::from_utf8(help).unwrap();
    assert!(help.contains("Example"), "`{command} --help` has no example");
    let mut lines = Vec::new();
    for (heading, rows) in help.split("\n\n").filter_map(|section| section.split_once(":\n")) {
        let items = rows
            .lines()
            .flat_map(|row| row.trim().split_once("  ").map_or([row.trim(), ""], |(name, text)| [name, text]))
            .filter(|item| !item.is_empty());
        match heading {
            _ if heading.to_lowercase().contains("commands") => {
                let names =
                    rows.lines().filter(|row| !row.starts_with("   ")).filter_map(|row| row.split_whitespace().next());
                lines.extend(
                    names
                        .filter(|&name| name != "help")
                        .flat_map(|name| interface(sandbox, &format!("{command} {name}"))),
                );
            }
            "Arguments" | "Options" => {
                let text = items.map(|item| {
                    if item.starts_with(['-', '<']) || item.starts_with('[') && !item.contains(' ') {
                        format!("\n{item}\t")
                    } else {
                        format!(" {}", item.trim())
                    }
                });
                for (name, text) in text.collect::<String>().lines().filter_map(|line| line.split_once('\t')) {
                    let facts = text
                        .split('[')
                        .skip(1)
                        .filter_map(|fact| fact.split_once(']'))
                        .filter(|(fact, _)| !fact.starts_with("default") || fact.split(' ').count() == 2);
                    lines.push(format!("tabiya{command} {name}"));
                    // An argument that was required may become optional.
                    if name.starts_with('[') {
                        lines.push(format!("tabiya{command} {}", name.replace('[', "<").replace(']', ">")));
                    }
                    for (kind, values) in facts.filter_map(|(fact, _)| fact.split_once(": ")) {
                        lines.extend(values.split(", ").map(|value| format!("tabiya{command} {name} {kind}: {value}")));
                    }
                }
            }
            _ => {}
        }
    }
    lines
}

#[test]
fn the_command_line_keeps_its_commands_and_flags() {
    assert_snapshot("command-line", interface(&Sandbox::new(), ""));
}

#[test]
fn the_engine_keeps_its_options() {
    let mut lines = Vec::new();
    for option in Sandbox::new().pipe("", "uci").out.lines().filter(|line| line.starts_with("option")) {
        // A combo may gain choices, so each is recorded by itself.
        let mut parts = option.split(" var ");
        let declaration = parts.next().unwrap();
        lines.push(declaration.to_owned());
        lines.extend(parts.map(|choice| format!("{} var {choice}", declaration.split(" type ").next().unwrap())));
    }
    assert_snapshot("uci-options", lines);
}

#[test]
fn json_keeps_its_keys() {
    let sandbox = Sandbox::new();
    sandbox.write("game.pgn", "1. e4 *");
    let probe = sandbox.json("probe --moves e4");
    sandbox.write("other.pgn", "1. d4 *");
    let differences: serde_json::Value =
        serde_json::from_str(&sandbox.run("diff game.pgn other.pgn --json").out).unwrap();
    let gaps = sandbox.json("gaps game.pgn --color black");
    sandbox.write("match.pgn", "[White \"A\"] [Black \"B\"] 1. e4 1-0");
    let report = sandbox.json("report match.pgn");
    let objects = [
        ("report", &report),
        ("report openings", &report["openings"][0]),
        ("gaps", &gaps),
        ("gaps gaps", &gaps["gaps"][0]),
        ("review", &sandbox.json("review game.pgn other.pgn --color black")),
        ("list", &sandbox.json("list B90")[0]),
        ("probe", &probe),
        ("probe moves", &probe["moves"][0]),
        ("classify", &sandbox.json("classify game.pgn")),
        ("diff", &differences[0]),
    ];
    assert_snapshot(
        "json-keys",
        objects
            .iter()
            .flat_map(|(name, object)| object.as_object().unwrap().keys().map(move |key| format!("{name}: {key}"))),
    );
}

#[test]
fn a_library_of_format_1_opens_whole() {
    let sandbox = Sandbox::new();
    let library = format!("--library '{TESTS}/fixtures/v1'");
    assert!(sandbox.ok(&format!("check {library}")).ends_with("5 lines, 0 faults\n"));
    assert_eq!(sandbox.names(&library), ["Both castle, quietly", "Fool's Mate", "Ловушка", "-", "\"Quoted\""]);
    assert!(sandbox.ok(&format!("show Ловушка --format uci {library}")).ends_with("f2g1n\n"));
    let e4 = &sandbox.json(&format!("probe {library}"))["moves"][0];
    assert_eq!(
        [&e4["games"], &e4["wins"], &e4["draws"], &e4["losses"], &e4["eval"], &e4["weight"]],
        [6, 3, 2, 1, 30, 6268]
    );
    assert_eq!(sandbox.weights(&format!("{library} --moves 'e4 c5'")), "Nf3:3");
    assert_eq!(sandbox.json(&format!("probe {library} --moves 'f3 e5'"))["moves"][0]["mate"], -1);
}

#[test]
fn annotating_a_library_of_format_1_keeps_its_figures_and_its_unfinished_run() {
    let sandbox = Sandbox::new();
    for file in std::fs::read_dir(format!("{TESTS}/fixtures/v1")).unwrap().map(Result::unwrap) {
        sandbox.write(&format!("lines/{}", file.file_name().display()), std::fs::read(file.path()).unwrap());
    }
    let after_c4 = "tabiya-statistics 1\nmin-games 3\nengine Example 1\nnodes 1000\nca18093c559e579b 14 e7e5!\n830e";
    sandbox.write("lines/.annotating", after_c4);
    let facts = |moves: &str, san: &str| {
        let probe = sandbox.json(&format!("probe --library lines --moves '{moves}'"));
        let found = probe["moves"].as_array().unwrap().iter().find(|mv| mv["san"] == san).cloned().unwrap_or_default();
        ["games", "wins", "eval", "mate", "nodes"].map(|key| found[key].clone())
    };
    let all = || [facts("", "e4"), facts("e4 c5", "Nf3"), facts("f3 e5", "g4")];
    let mut before = all();
    // Values are now backed up, so the search at the start has a say in that of 1.e4.
    before[0][2] = 31.into();
    sandbox.ok("annotate --library lines");
    assert!(sandbox.path("lines/book.tbk").exists() && sandbox.path("lines/book.stats").exists());
    assert_eq!(all(), before);
    assert_eq!(facts("", "c4")[2], 14);
}

#[test]
fn a_tbk_of_format_1_and_both_journals_open_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("lines/Ope", "e2e4e7e5,x\n");
    sandbox.write("lines/book.tbk", include_bytes!("../../fixtures/tbk1/book.tbk"));
    let facts = |moves: &str| {
        let probe = sandbox.json(&format!("probe --library lines --book lines/book.tbk --moves '{moves}'"));
        let keys = ["san", "games", "recent", "wins", "mark", "comment", "eval", "mate", "nodes"];
        let describe = |mv: &serde_json::Value| keys.map(|key| mv[key].to_string()).join(" ").replace("null", "-");
        let mut lines: Vec<String> = probe["moves"].as_array().unwrap().iter().map(describe).collect();
        lines.sort();
        lines.join("\n")
    };
    let found = ["", "e4", "f3 e5", "d4"].map(facts).join("\n\n") + "\n";
    assert_eq!(found, include_str!("../../fixtures/tbk1/facts.txt"));
    assert_eq!(sandbox.weights("--book lines/book.tbk --moves d4"), "d5:7");
    sandbox.write("lines/book.tbk.journal", include_bytes!("../../fixtures/tbk1/book.tbk.journal"));
    assert!(facts("e4").contains("\"e5\" 2 1 1 - - -123 - 900000"), "{}", facts("e4"));
    sandbox.ok("annotate --library lines");
    assert!(!sandbox.path("lines/book.tbk.journal").exists());
    assert!(facts("e4").contains("\"e5\" 2 1 1 - - -123 - 900000"), "{}", facts("e4"));
    sandbox.write("lines/book.tbk.journal", include_bytes!("../../fixtures/journal2/book.tbk.journal"));
    assert!(facts("e4").contains("\"e5\" 2 1 1 - - -77 - 950000"), "{}", facts("e4"));
}

#[test]
fn completions_and_the_manual_cover_the_commands() {
    let sandbox = Sandbox::new();
    assert!(
        ["bash", "zsh", "fish", "powershell"]
            .iter()
            .all(|shell| sandbox.ok(&format!("completions {shell}")).contains("keep-mistakes"))
    );
    assert!(sandbox.ok("man").contains("keep\\-mistakes"));
}

#[test]
fn a_closed_pipe_is_quiet() {
    for arguments in ["list --json", "man", "export -o -", "'genfens 5 seed 1 book None' quit"] {
        let (sandbox, (reader, writer)) = (Sandbox::new(), std::io::pipe().unwrap());
        drop(reader);
        let output = sandbox.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{arguments}");
    }
}
