//! What programs and stored files rely on. Fixtures never change; snapshots only grow.

use std::collections::BTreeSet;

use crate::sandbox::Sandbox;

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

/// Every recorded line must still be there. `UPDATE_SNAPSHOTS=1` records new ones, and removes none.
#[track_caller]
fn assert_snapshot(name: &str, lines: impl IntoIterator<Item = String>) {
    let (path, now) = (format!("{TESTS}/snapshots/{name}.txt"), BTreeSet::from_iter(lines));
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
            "Commands" => {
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
    assert_snapshot(
        "uci-options",
        Sandbox::new().pipe("", "uci").out.lines().filter(|line| line.starts_with("option")).map(str::to_owned),
    );
}

#[test]
fn json_keeps_its_keys() {
    let sandbox = Sandbox::new();
    sandbox.write("game.pgn", "1. e4 *");
    let probe = sandbox.json("probe --moves e4");
    let objects = [
        ("list", &sandbox.json("list B90")[0]),
        ("probe", &probe),
        ("probe moves", &probe["moves"][0]),
        ("classify", &sandbox.json("classify game.pgn")),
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
    let (sandbox, library) = (Sandbox::new(), format!("--library '{TESTS}/fixtures/v1'"));
    assert!(sandbox.ok(&format!("check {library}")).ends_with("5 lines, 0 faults\n"));
    assert_eq!(sandbox.names(&library), ["Both castle, quietly", "Fool's Mate", "Ловушка", "-", "\"Quoted\""]);
    assert!(sandbox.ok(&format!("show Ловушка --format uci {library}")).ends_with("f2g1n\n"));
    let e4 = &sandbox.json(&format!("probe {library}"))["moves"][0];
    assert_eq!(
        [&e4["games"], &e4["wins"], &e4["draws"], &e4["losses"], &e4["eval"], &e4["weight"]],
        [6, 3, 2, 1, 30, 4800]
    );
    assert_eq!(sandbox.weights(&format!("{library} --moves 'e4 c5'")), "Nf3:3");
    assert_eq!(sandbox.json(&format!("probe {library} --moves 'f3 e5'"))["moves"][0]["mate"], -1);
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
