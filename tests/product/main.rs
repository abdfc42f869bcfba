//! The built programs, run as users run them, in the folders that `src` has. Nothing here needs more than Rust.

mod api;
mod bundled;
mod formats;
mod make;
mod matches;
mod names;
mod play;
mod sandbox;
mod study;
#[cfg(unix)]
mod terminal;
// Windows' console host rewrites the stream and takes the mouse its own way.
#[cfg(unix)]
mod tui;
mod uci;
#[cfg(windows)]
mod windows;
