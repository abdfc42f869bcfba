//! Analysts against engines that are a few lines of shell.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use shakmaty::{Chess, Move};

use super::*;
use crate::chess::read_move;
use crate::engine::Bounds;
use crate::engine::analysis::RESTARTS;
use crate::error::Error;

const PLAYS_E4: &str = "echo info score cp 25 pv e2e4; echo bestmove e2e4";

/// `on_go` sees the command in `$line`, and may keep notes in the file `$0.notes`.
fn engine(folder: &Path, on_go: &str) -> EnginePool {
    let path = folder.join("engine");
    let cases = format!("uci) echo uciok;; isready) echo readyok;; go*) {on_go};; quit) exit;;");
    fs::write(&path, format!("#!/bin/sh\nwhile read line; do case $line in {cases} esac; done\n")).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    // A process that another test is starting may hold the new file open for a moment.
    loop {
        match EnginePool::start(&EngineSpec { path: path.clone(), options: Vec::new() }, 1) {
            Err(Error::Start { source, .. }) if source.kind() == std::io::ErrorKind::ExecutableFileBusy => {}
            started => return started.unwrap(),
        }
    }
}

fn first_move(san: &str) -> Move {
    read_move(&Chess::default(), san.as_bytes()).unwrap()
}

fn request(except: Vec<Move>) -> SearchRequest {
    SearchRequest { except, ..SearchRequest::new(&Chess::default(), 10) }
}

fn ask(on_go: &str, except: Vec<Move>) -> Result<SearchResult> {
    let folder = tempfile::tempdir().unwrap();
    let mut answers = Vec::new();
    engine(folder.path(), on_go).analyse(&[request(except)], |_, answer| {
        answers.push(answer);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(answers.remove(0))
}

#[test]
fn excepted_moves_are_not_searched_and_never_answered() {
    let obeys = "echo info score cp 7 pv ${line##* }; echo bestmove ${line##* }";
    let mut all = Chess::default().legal_moves().to_vec();
    assert_eq!(ask(obeys, all.clone()).unwrap(), SearchResult::NoMove);
    all.retain(|&mv| mv != first_move("c4"));
    assert_eq!(
        ask(obeys, all).unwrap().scored_moves(),
        [ScoredMove { mv: first_move("c4"), score: Score::Centipawns(7), nodes: 10 }]
    );
    assert_eq!(ask(PLAYS_E4, vec![first_move("e4")]).unwrap(), SearchResult::OnlyExcepted);
    assert_eq!(ask("echo info score cp 9 upperbound; echo bestmove e2e4", Vec::new()).unwrap(), SearchResult::NoScore);
}

#[test]
fn a_search_is_stopped_at_its_first_deep_score_outside_the_bounds() {
    let says = |cp: i32, nodes: u32| format!("echo info nodes {nodes} score cp {cp} pv e2e4");
    let until_stopped = "read next; [ $next = stop ] || exit";
    let script = [&says(90, 1), &says(20, 5), &says(70, 6), until_stopped, &says(30, 7), "echo bestmove e2e4"];
    let folder = tempfile::tempdir().unwrap();
    let bounded = SearchRequest { bounds: Some(Bounds { scores: 0..=50, from_nodes: 5 }), ..request(Vec::new()) };
    assert_eq!(engine(folder.path(), &script.join("; ")).evaluate(&[bounded]).unwrap(), [Some(Score::Centipawns(70))]);
}

#[test]
fn a_crashed_engine_is_asked_again_a_few_times() {
    let crashes = |times: u32| format!("echo >> $0.notes; [ $(wc -l < $0.notes) -le {times} ] && exit; {PLAYS_E4}");
    assert_eq!(ask(&crashes(RESTARTS), Vec::new()).unwrap().scored_moves()[0].mv, first_move("e4"));
    let failed = ask(&crashes(RESTARTS + 1), Vec::new()).unwrap();
    assert!(matches!(&failed, SearchResult::Failed(text) if text.contains("crashed")), "{failed:?}");
    let error = ask("exit", Vec::new()).unwrap_err();
    assert!(matches!(&error, Error::Data(text) if text.contains("crashed")), "{error}");
}

#[test]
fn the_nodes_are_those_searched_and_an_endless_search_is_stopped() {
    let nodes = |on_go: &str| ask(on_go, Vec::new()).unwrap().scored_moves()[0].nodes;
    assert_eq!(nodes(&format!("echo info nodes 3; {PLAYS_E4}")), 3);
    assert_eq!(nodes(&format!("echo info nodes 11; {PLAYS_E4}")), 10);
    let endless =
        "echo info score cp 5 pv e2e4; echo info nodes 70; read next; [ $next = stop ] || exit; echo bestmove e2e4";
    assert_eq!(nodes(endless), 70);
}

#[test]
fn a_break_hands_out_no_more_questions() {
    let folder = tempfile::tempdir().unwrap();
    let mut delivered = Vec::new();
    let outcome = engine(folder.path(), PLAYS_E4).analyse(&vec![request(Vec::new()); 9], |index, _| {
        delivered.push(index);
        Ok(if index == 2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    });
    outcome.unwrap();
    assert_eq!(delivered, [0, 1, 2]);
}
