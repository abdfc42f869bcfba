//! Signals end the program with no child left, no file half replaced, and the terminal as it was.

use crate::{engine, files, tui};

const INTERRUPTED: i32 = 130;

/// A signal that was being ignored, as a hang-up is under `nohup`, stays without effect, and the others
/// are still handled. Call this before any thread starts.
pub(super) fn handle() {
    // ctrlc takes all three signals or none. Blocking those to ignore keeps them from its handler.
    if ctrlc::try_set_handler(exit_cleanly).is_err() {
        #[cfg(unix)]
        let _ = ignored().thread_block();
        handle_all();
    }
}

/// Even those that were being ignored, for a program that is of no use without its terminal.
pub(super) fn handle_all() {
    let _ = ctrlc::set_handler(exit_cleanly);
}

/// Only Linux tells without `unsafe`. Elsewhere we assume `nohup` in the background.
#[cfg(unix)]
fn ignored() -> nix::sys::signal::SigSet {
    use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGTERM};

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => {
            [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| mask & (1 << (signal as i32 - 1)) != 0).collect()
        }
        None => [SIGHUP, SIGINT].into_iter().collect(),
    }
}

fn exit_cleanly() {
    let _no_new_child = engine::kill_children();
    let _no_new_file = files::abandon();
    let _no_new_frame = tui::restore_terminal();
    std::process::exit(INTERRUPTED);
}
