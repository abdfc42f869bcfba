//! A scratch folder with its own user library, and the program running in it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

pub const TABIYA: &str = env!("CARGO_BIN_EXE_tabiya");
/// Only so that a hang fails the test.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub trait Start {
    fn start(&mut self) -> Child;
}

impl Start for Command {
    /// Now and then Wine fails to start a process, with Windows' "internal error".
    fn start(&mut self) -> Child {
        const INTERNAL_ERROR: i32 = 1359;
        match self.spawn() {
            Err(error) if error.raw_os_error() == Some(INTERNAL_ERROR) => self.spawn().unwrap(),
            started => started.unwrap(),
        }
    }
}

/// Arguments are split at blanks, except between single quotes.
fn words(line: &str) -> Vec<&str> {
    line.split('\'')
        .enumerate()
        .flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .collect()
}

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(TABIYA);
        command
            .args(words(arguments))
            .current_dir(self.0.path())
            .env("TABIYA_HOME", self.path("home"))
            .env_remove("RUST_LOG");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn pipe(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.command(arguments).start();
        let input = input.as_ref().to_vec();
        let mut stdin = child.stdin.take().unwrap();
        std::thread::spawn(move || stdin.write_all(&input));
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Ran { status: output.status.code().unwrap(), out: text(&output.stdout), err: text(&output.stderr) }
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.pipe(arguments, "")
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.status, 0, "{arguments}: {}", ran.err);
        ran.out
    }

    #[track_caller]
    pub fn fails(&self, arguments: &str, status: i32, cause: &str) {
        let ran = self.run(arguments);
        assert!(ran.status == status && (ran.err.contains(cause) || ran.out.contains(cause)), "{arguments}: {ran:?}");
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json"))).unwrap()
    }

    /// A probe's moves, as `e4:10 d4:1`.
    #[track_caller]
    pub fn weights(&self, arguments: &str) -> String {
        let probe = self.json(&format!("probe {arguments}"));
        let moves = probe["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|mv| format!("{}:{}", mv["san"].as_str().unwrap(), mv["weight"]));
        moves.collect::<Vec<_>>().join(" ")
    }

    pub fn names(&self, arguments: &str) -> Vec<String> {
        self.json(&format!("list {arguments}"))
            .as_array()
            .unwrap()
            .iter()
            .map(|line| line["name"].as_str().unwrap_or("-").to_owned())
            .collect()
    }

    pub fn engine(&self, arguments: &str) -> Engine {
        let mut child = self.command(arguments).stderr(Stdio::null()).start();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Engine { child, lines }
    }
}

pub struct Engine {
    child: Child,
    lines: Receiver<String>,
}

impl Engine {
    /// Sends lines, and returns the output up to the first line that starts with `until`.
    #[track_caller]
    pub fn ask(&mut self, lines: impl AsRef<[u8]>, until: &str) -> String {
        self.child.stdin.as_ref().unwrap().write_all(&[lines.as_ref(), b"\n"].concat()).unwrap();
        let mut output = String::new();
        loop {
            let line = self.lines.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no `{until}` after: {output}"));
            output += &format!("{line}\n");
            if line.starts_with(until) {
                return output;
            }
        }
    }

    /// Sets an option, and returns what the engine says about it.
    pub fn set(&mut self, name: &str, value: &str) -> String {
        self.ask(format!("setoption name {name} value {value}\nisready"), "readyok").replace("readyok\n", "")
    }

    pub fn answer(&mut self, moves: &str) -> String {
        self.ask(format!("position startpos moves {moves}\ngo depth 2"), "bestmove")
    }

    pub fn best(&mut self, moves: &str) -> String {
        best_move(&self.answer(moves))
    }

    /// How often, out of 200 times, it answers with one of `wanted`.
    pub fn count(&mut self, moves: &str, wanted: &str) -> usize {
        (0..200).filter(|_| wanted.contains(&self.best(moves))).count()
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn best_move(output: &str) -> String {
    output.lines().last().unwrap().split(' ').nth(1).unwrap().to_owned()
}
