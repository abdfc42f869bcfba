//! Repertoires, and the user's own lines.

mod filling;
mod repertoires;
mod storing;
mod studies;
mod traps;
