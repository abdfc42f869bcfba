//! What plays and judges out of book: the built-in search, and UCI engines in child processes.

mod analyst;
mod analysts;
mod child;
mod evaluation;
mod input;
mod limits;
mod output;
mod search;

pub(crate) use analyst::{Bounds, EngineOption, EngineSpec, ScoredMove, SearchRequest, SearchResult};
pub(crate) use analysts::EnginePool;
pub(crate) use child::{Child, WorkingDirectory, kill_children};
pub(crate) use limits::{Clock, Limits, TimeBudget};
pub(crate) use output::{DeclaredOption, EngineLine};
pub(crate) use search::{Iteration, SearchTask, quick_search, search};
