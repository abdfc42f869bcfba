//! The full-screen browser and drill. `browser` and `quiz` are state machines over actions; `input`
//! turns keys and clicks into actions, `view` draws, and `runtime` owns the terminal.

mod action;
mod board;
mod board_input;
mod browser;
mod field;
mod input;
mod quiz;
mod runtime;
mod screen;
mod terminal;
mod view;

pub(crate) use browser::Browser;
pub(crate) use runtime::{browse, drill};
pub(crate) use terminal::has_colors;
pub(crate) use terminal::restore_terminal;
