//! What Windows does differently.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::time::{Duration, Instant};

use crate::sandbox::{PATIENCE, Sandbox};

const FILE_SHARE_READ: u32 = 1;

#[test]
fn wildcards_are_expanded() {
    let sandbox = Sandbox::new();
    sandbox.write("one.pgn", "1. e4 1-0");
    sandbox.write("two.pgn", "1. d4 1-0");
    assert!(sandbox.run("build *.pgn --min-games 1 -o both.bin").err.contains("2 games read"));
}

#[test]
fn the_work_is_kept_where_another_program_holds_the_book() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. e4 1-0\n\n1. d4 1-0");
    sandbox.ok("build games.pgn --min-games 1 -o book.tbk");
    let before = sandbox.read("book.tbk");
    let _held = File::options().read(true).share_mode(FILE_SHARE_READ).open(sandbox.path("book.tbk")).unwrap();
    sandbox.fails("edit book.tbk --remove e4", 74, "Another program");
    assert_eq!(sandbox.read("book.tbk"), before);
    assert!(!sandbox.weights("--book book.new1.tbk").contains("e4"));
}

#[test]
fn a_delegates_own_children_end_with_us() {
    let sandbox = Sandbox::new();
    // The wrapper's child holds a file openfor ten minutes.
    sandbox.write("wrapper.bat", "@echo off\r\nping -n 600 127.0.0.1 > inner.log\r\n");
    let engine = sandbox.engine("--engine ./wrapper.bat");
    let is_free = || File::options().read(true).share_mode(0).open(sandbox.path("inner.log")).is_ok();
    wait_until(|| sandbox.path("inner.log").exists() && !is_free());
    drop(engine);
    wait_until(is_free);
}

fn wait_until(is_so: impl Fn() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !is_so() {
        assert!(Instant::now() < deadline);
        std::thread::sleep(Duration::from_millis(20));
    }
}
