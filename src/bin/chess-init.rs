//! Prints the starting position as a text board.

fn main() -> std::process::ExitCode {
    tabiya::binaries::chess_init()
}
