//! The UCI engine. `session` is a state machine that owns no thread, clock or pipe: events go in
//! and effects come out. `runtime` connects it to the world.

pub(crate) mod adapter;
mod book_lines;
mod consent;
mod delegate;
mod delegate_options;
mod effect;
mod history;
mod learning;
mod loading;
pub(crate) mod logging;
mod menu;
mod openings;
mod opponent;
mod options;
mod pending_go;
mod runtime;
mod session;
#[cfg(test)]
mod tests;
mod watchdog;

pub(crate) use options::Launch;
pub(crate) use runtime::run;
