//! How long a GUI waits for Tabiya, beside polyglot in front of Stockfish. Linux only, as it reads `/proc`.
//!
//! Needs `polyglot` and `stockfish`. Both front ends play from the same moves: polyglot gets the
//! bundled library as a `.bin`. Their rounds alternate, and each figure is a median.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

const TABIYA: &str = env!("CARGO_BIN_EXE_tabiya");
const CLUB: [&str; 3] = [TABIYA, "--book", "club:1500"];
const IN_BOOK: &str = "position startpos moves e2e4 c7c5 g1f3 d7d6 d2d4 c5d4 f3d4 g8f6 b1c3 a7a6\n";
const OUT_OF_BOOK: &str = "position startpos moves a2a3 a7a5 h2h3 h7h5 b2b3 b7b6 g2g3 g7g6 c2c3 c7c6\n";
const PAST_THE_COUNTS: &str =
    "position startpos moves d2d4 d7d5 c1f4 b8c6 e2e3 g8f6 g1f3 c8g4 c2c3 e7e6 b1d2 f8d6 f4g3 e8g8 f1d3 h7h6\n";
const CLOCKS: &str = "go wtime 60000 btime 60000 winc 1000 binc 1000\n";

struct Engine {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Engine {
    fn spawn(command: &[&str], folder: &Path) -> Engine {
        let mut process = Command::new(command[0]);
        process.args(&command[1..]).current_dir(folder).env("TABIYA_HOME", folder.join("no-lines"));
        let mut child = process.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Engine { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn start(command: &[&str], folder: &Path) -> Engine {
        let mut engine = Engine::spawn(command, folder);
        engine.time("uci\n", "uciok");
        engine.time("isready\n", "readyok");
        engine
    }

    fn time(&mut self, request: &str, until: &str) -> Duration {
        let started = Instant::now();
        let mut line = String::new();
        self.child.stdin.as_ref().unwrap().write_all(request.as_bytes()).unwrap();
        while !line.starts_with(until) {
            line.clear();
            assert_ne!(self.output.read_line(&mut line).unwrap(), 0, "the engine exited");
        }
        started.elapsed()
    }

    fn peak_mebibytes(&self) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap().parse::<f64>().unwrap() / 1024.0
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.child.stdin.take().unwrap().write_all(b"quit\n");
        let _ = self.child.wait();
    }
}

/// Debian keeps chess programs in `/usr/games`.
fn find(program: &str) -> String {
    let path = std::env::var("PATH").unwrap_or_default() + ":/usr/games";
    let found = std::env::split_paths(&path).map(|folder| folder.join(program)).find(|path| path.is_file());
    found.unwrap_or_else(|| panic!("{program} is not installed")).display().to_string()
}

/// Microseconds for each of `N` contestants, who take turns of `batch` measurements.
fn medians<const N: usize>(rounds: usize, batch: usize, mut measure: impl FnMut(usize) -> Duration) -> [f64; N] {
    let mut samples = [const { Vec::new() }; N];
    for turn in 0..rounds * N {
        samples[turn % N].extend((0..batch).map(|_| measure(turn % N)));
    }
    samples.map(|mut times| {
        times.sort();
        times[times.len() / 2].as_secs_f64() * 1e6
    })
}

fn report(what: &str, ours: f64, theirs: f64) {
    println!("| {what} | {ours:.0} µs | {theirs:.0} µs | {:.3} |", ours / theirs);
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let stockfish = find("stockfish");
    let polyglot = find("polyglot");
    let folder = scratch.path();
    assert!(Command::new(TABIYA).args(["export", "-o", "book.bin"]).current_dir(folder).status().unwrap().success());
    let peer = [&polyglot, "-noini", "-ec", &stockfish, "-pg", "Book=true", "-pg", "BookFile=book.bin"];
    let front_ends: [&[&str]; 2] = [&[TABIYA], &peer];
    println!("| Measure | Tabiya | polyglot | Ratio |\n|---|---|---|---|");

    let mut engines = front_ends.map(|command| Engine::start(command, folder));
    let request = format!("{IN_BOOK}{CLOCKS}");
    // No program can answer sooner than one that only echoes.
    let mut cat = Engine::spawn(&["cat"], folder);
    let [ours, theirs, echo] = medians(50, 200, |which| match engines.get_mut(which) {
        Some(engine) => engine.time(&request, "bestmove"),
        None => cat.time(&request, "go"),
    });
    report("A book move, ten plies in", ours, theirs);
    report(&format!("The same, less the {echo:.0} µs that `cat` takes to echo it"), ours - echo, theirs - echo);

    let starts: [&[&str]; 3] = [&[TABIYA], &peer, &CLUB];
    let [ours, theirs, with_rating] = medians(30, 1, |which| {
        let started = Instant::now();
        let mut engine = Engine::start(starts[which], folder);
        engine.time(&format!("position startpos\n{CLOCKS}"), "bestmove");
        started.elapsed()
    });
    report("Process start to the first book move", ours, theirs);

    let mut delegating =
        [&[TABIYA, "--engine", &stockfish][..], &peer, &[&stockfish]].map(|command| Engine::start(command, folder));
    let request = format!("{OUT_OF_BOOK}go depth 1\n");
    let [ours, theirs, bare] = medians(50, 100, |which| delegating[which].time(&request, "bestmove"));
    report(&format!("Added to Stockfish's {bare:.0} µs for `go depth 1`"), ours - bare, theirs - bare);

    let mut club = Engine::start(&CLUB, folder);
    let requests = [IN_BOOK, PAST_THE_COUNTS].map(|position| format!("{position}{CLOCKS}"));
    let [counted, modelled] = medians(50, 100, |which| club.time(&requests[which], "bestmove"));
    println!("\nWith a rating: {with_rating:.0} µs to the first move; then {counted:.0} µs for a counted move");
    println!("and {modelled:.0} µs for the model's");

    // Every page of the statistics that real games would touch.
    let lines = Command::new(TABIYA).args(["list", "--json"]).output().unwrap().stdout;
    for line in serde_json::from_slice::<Vec<serde_json::Value>>(&lines).unwrap() {
        let moves: Vec<&str> = line["moves"].as_array().unwrap().iter().filter_map(|mv| mv.as_str()).collect();
        engines[0].time(&format!("position startpos moves {}\ngo depth 1\n", moves.join(" ")), "bestmove");
    }
    println!("\nPeak resident memory after a move in every bundled line: {:.1} MiB", engines[0].peak_mebibytes());
}
