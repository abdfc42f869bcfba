//! The engine, as a GUI sees it.

mod gui;
mod logging;
mod protocol;
