//! The flags that set up an engine.

use std::path::Path;

use clap::Args;

use crate::engine::{EngineOption, EngineSpec};

#[derive(Args)]
pub(super) struct EngineOptions {
    /// Set one of the engine's UCI options, such as Hash=256 or WeightsFile=net.pb.gz
    #[arg(long, value_name = "NAME=VALUE", requires = "engine", value_parser = engine_option)]
    pub(super) engine_option: Vec<EngineOption>,
}

impl EngineOptions {
    pub(super) fn spec(&self, path: &Path) -> EngineSpec {
        EngineSpec { path: path.to_owned(), options: self.engine_option.clone() }
    }
}

fn engine_option(text: &str) -> Result<EngineOption, &'static str> {
    let option = EngineOption::read(text);
    if option.name.is_empty() { Err("write the option's name, `=` and its value") } else { Ok(option) }
}
