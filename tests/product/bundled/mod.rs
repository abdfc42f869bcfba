//! What is compiled in.

mod articles;
mod club;
mod library;
