//! What plays and judges out of book: the built-in search, and UCI engines in child processes.

mod analyst;
mod child;
mod evaluation;
mod limits;
mod search;

pub(crate) use analyst::{Analysts, Verdict};
pub(crate) use child::{Child, declared_option, kill_children};
pub(crate) use limits::{Allowance, Clock, Limits};
pub(crate) use search::{Iteration, Task, search};
