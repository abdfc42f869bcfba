//! The UCI engine. `session` is a state machine that owns no thread, clock or pipe: events go in
//! and effects come out. `runtime` connects it to the world.

mod adapter;
mod delegate;
mod effect;
mod learning;
mod loading;
mod openings;
mod options;
mod runtime;
mod session;
mod settings;
#[cfg(test)]
mod tests;
mod thinking;
mod watchdog;

#[cfg(fuzzing)]
pub(crate) use adapter::{Command, parse, parse_position};
pub(crate) use options::Launch;
pub(crate) use runtime::run;
