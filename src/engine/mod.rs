//! What plays and judges out of book: the built-in search, and UCI engines in child processes.

mod analyst;
mod analysts;
mod child;
mod evaluation;
mod input;
mod limits;
mod output;
mod search;

pub(crate) use analyst::{Answer, Bounds, EngineOption, EngineSpec, Question, Verdict};
pub(crate) use analysts::Analysts;
pub(crate) use child::{Child, Folder, kill_children};
pub(crate) use limits::{Allowance, Clock, Limits};
pub(crate) use output::{DeclaredOption, Output};
pub(crate) use search::{Iteration, Task, quick_search, search};
