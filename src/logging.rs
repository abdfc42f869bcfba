//! The log: standard error at the level of `RUST_LOG`, or everything to a file.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

use log::LevelFilter;

use crate::error::{Error, Result};

static FILE: Mutex<Option<File>> = Mutex::new(None);
static STANDARD_LEVEL: OnceLock<LevelFilter> = OnceLock::new();

/// A logger is set once, and `LogFile` may change at any time.
struct Destination;

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut *FILE.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(file) => file.write(bytes),
            None => io::stderr().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn start() {
    let wanted = env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn")).build().filter();
    let mut logger = env_logger::Builder::new();
    logger.filter_module("tabiya", LevelFilter::Trace).format_timestamp_millis().format_target(false);
    let _ = logger.target(env_logger::Target::Pipe(Box::new(Destination))).try_init();
    log::set_max_level(*STANDARD_LEVEL.get_or_init(|| wanted));
}

/// Appends to a file from now on; with `None`, or if the file cannot be opened, to standard error.
pub(crate) fn redirect(path: Option<&Path>) -> Result<()> {
    let opened =
        path.map(|path| File::options().create(true).append(true).open(path).map_err(Error::write(path))).transpose();
    let (file, outcome) = opened.map_or_else(|error| (None, Err(error)), |file| (file, Ok(())));
    let standard = STANDARD_LEVEL.get().copied().unwrap_or(LevelFilter::Warn);
    log::set_max_level(if file.is_some() { standard.max(LevelFilter::Debug) } else { standard });
    *FILE.lock().unwrap_or_else(PoisonError::into_inner) = file;
    outcome
}
