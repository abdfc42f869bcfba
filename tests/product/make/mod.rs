//! Making, changing and examining books.

mod any_book;
mod books;
mod editing;
mod evaluations;
mod outputs;
mod safety;
