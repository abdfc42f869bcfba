//! The full-screen browser. `browser` is a state machine over actions; `input` turns keys and
//! clicks into actions, `view` draws, and `runtime` owns the terminal.

mod action;
mod board;
mod browser;
mod dialogs;
mod input;
mod menu;
mod panels;
mod runtime;
mod screen;
mod view;

pub(crate) use browser::Browser;
pub(crate) use runtime::{restore_terminal, run};
