//! The `tabiya` program.

fn main() -> std::process::ExitCode {
    tabiya::binaries::tabiya()
}
