//! The arguments that decide which moves are played, as the engine's options do.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::console::{self, Progress};
use super::context::target;
use crate::book::Book;
use crate::error::{Error, Result};
use crate::formats::open_books;
use crate::matches::Learner;
use crate::play::{Player, Policy, Practical};

#[derive(Args)]
pub(super) struct Choosing {
    /// Keep to this opening, as for `list`
    #[arg(long, value_name = "QUERY")]
    pub(super) opening: Option<String>,
    /// Choose the moves as this BookPolicy does; `probe --against` implies practical [default: weighted]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(Policy::NAMES).map(named_policy))]
    pub(super) policy: Option<Policy>,
    /// The opponent plays as this book does, such as club:1500 or one from `build --player`
    #[arg(long, value_name = "BOOK")]
    pub(super) against: Vec<PathBuf>,
    /// Weigh the moves by the finished games in this PGN file or folder, as the engine's Experience does
    #[arg(long, value_name = "PATH")]
    pub(super) experience: Vec<PathBuf>,
}

fn named_policy(name: String) -> Policy {
    Policy::ALL.into_iter().find(|policy| policy.name().eq_ignore_ascii_case(&name)).unwrap_or_default()
}

impl Choosing {
    pub(super) fn opponent(&self, book: &Book) -> Result<Option<Book>> {
        let open = || open_books(book.library().clone(), &self.against, &mut Progress::default());
        (!self.against.is_empty()).then(open).transpose()
    }

    pub(super) fn player(&self, book: &Book, opponent: Option<&Book>) -> Result<Player> {
        let mut player = Player::new(book).policy(self.policy.unwrap_or_default());
        if !self.experience.is_empty() {
            for path in &self.experience {
                path.metadata().map_err(Error::read(path))?;
            }
            let mut learner = Learner::new(self.experience.clone(), player.clone(), u64::MAX);
            learner.catch_up(&mut Progress::default());
            console::note(format!("experience of {}", learner.summary()));
            player.learn(Some(learner.experience().clone()));
        }
        let target = self.opening.as_deref().map(|query| target(book.library(), query)).transpose()?;
        player = player.steered(book.clone(), target);
        if let Some(opponent) = opponent.filter(|_| self.policy == Some(Policy::Practical)) {
            player.prepare(Some(Arc::new(Practical::new(&player, opponent)?)));
        }
        Ok(player)
    }
}
