//! The log: standard error as `RUST_LOG` filters it, or everything to a file.

use std::fs::File;
use std::io::{self, Write};
use std::sync::{OnceLock, PoisonError, RwLock};
use std::time::SystemTime;

use env_logger::fmt::Formatter;
use env_logger::{Builder, Env, Logger, Target};
use log::{LevelFilter, Log, Metadata, Record};

/// `log` takes a logger once, but `LogFile` may change at any time.
struct Switch(RwLock<Logger>);

static SWITCH: OnceLock<Switch> = OnceLock::new();

impl Log for Switch {
    fn enabled(&self, metadata: &Metadata) -> bool {
        self.0.read().unwrap_or_else(PoisonError::into_inner).enabled(metadata)
    }

    fn log(&self, record: &Record) {
        self.0.read().unwrap_or_else(PoisonError::into_inner).log(record);
    }

    fn flush(&self) {}
}

pub(crate) fn start() {
    let logger = to_standard_error();
    log::set_max_level(logger.filter());
    let _ = log::set_logger(SWITCH.get_or_init(|| Switch(RwLock::new(logger))));
}

/// Writes to a file from now on; with `None`, to standard error.
pub(crate) fn redirect(file: Option<File>) {
    if let Some(switch) = SWITCH.get() {
        let logger = file.map_or_else(to_standard_error, to_file);
        log::set_max_level(logger.filter());
        *switch.0.write().unwrap_or_else(PoisonError::into_inner) = logger;
    }
}

fn to_standard_error() -> Logger {
    formatted(&mut Builder::from_env(Env::default().default_filter_or("warn")))
}

/// `LogFile` promises the whole conversation, whatever `RUST_LOG` says.
fn to_file(file: File) -> Logger {
    formatted(Builder::new().filter_module("tabiya", LevelFilter::Debug).target(Target::Pipe(Box::new(file))))
}

fn formatted(builder: &mut Builder) -> Logger {
    builder.format(write_record).build()
}

/// env_logger's own timestamps would bring in a date library.
fn write_record(output: &mut Formatter, record: &Record) -> io::Result<()> {
    let text = record.args().to_string().replace('\n', "\n    ");
    writeln!(output, "[{} {:5}] {text}", humantime::format_rfc3339_millis(SystemTime::now()), record.level())
}
