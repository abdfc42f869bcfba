//! What `RUST_LOG` and `LogFile` let through.

use std::io::Write;

use crate::sandbox::{Sandbox, Start};

fn standard_error(sandbox: &Sandbox, filter: &str, input: &str) -> String {
    let mut child = sandbox.command("").env("RUST_LOG", filter).start();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap()
}

#[test]
fn module_filters_apply() {
    for (filter, is_logged) in [
        ("debug", true),
        ("tabiya::uci=debug", true),
        ("debug,tabiya=off", false),
        ("tabiya::engine=debug", false),
        ("another=trace", false),
    ] {
        assert_eq!(standard_error(&Sandbox::new(), filter, "isready\n").contains("readyok"), is_logged, "{filter}");
    }
}

#[test]
fn a_log_file_gets_everything_and_then_the_filter_returns() {
    let sandbox = Sandbox::new();
    let input = "setoption name LogFile value log\nisready\nsetoption name LogFile value\nuci\n";
    assert_eq!(standard_error(&sandbox, "debug,tabiya=off", input), "");
    assert!(sandbox.text("log").contains("readyok") && !sandbox.text("log").contains("uciok"));
}
