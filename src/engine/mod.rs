//! What plays and judges out of book: the built-in search, and UCI engines in child processes.

mod analyst;
mod child;
mod evaluation;
mod input;
mod limits;
mod output;
mod search;

pub(crate) use analyst::{Analysts, Answer, Bounds, Question, Verdict};
pub(crate) use child::{Child, Folder, kill_children};
pub(crate) use limits::{Allowance, Clock, Limits};
pub(crate) use output::{DeclaredOption, Output};
pub(crate) use search::{Iteration, Task, search};
