//! What plays and judges out of book: the built-in search, and UCI engines in child processes.

mod analysis;
mod child;
mod evaluation;
mod handicap;
mod input;
mod limits;
mod output;
mod pool;
mod process_tree;
mod search;

pub(crate) use analysis::{Bounds, EngineOption, EngineSpec, ScoredMove, SearchRequest, SearchResult};
pub(crate) use child::{Child, EngineEnd, WorkingDirectory, kill_children};
pub(crate) use handicap::Handicap;
pub(crate) use limits::{Limits, TimeBudget};
pub(crate) use output::Scored;
pub(crate) use output::{DeclaredOption, EngineLine};
pub(crate) use pool::EnginePool;
pub(crate) use search::{Iteration, SearchTask, quick_search, search};
