//! What the feature `bundled` adds.

use std::path::Path;

use shakmaty::Color;

use crate::book::{Library, OpenBook};
use crate::bundled;
use crate::play::Player;

impl Player {
    /// Opens as lichess players of this rating do, as `UCI_Elo`: the club book takes the place of the bundled one.
    /// A book from a file stays as it is.
    ///
    /// ```
    /// use tabiya::{Book, Player, Position};
    ///
    /// let moves = Player::new(&Book::bundled()).elo(1100).moves(&Position::from_moves("e4 e5")?);
    /// assert!(moves.iter().any(|found| found.san == "Qh5" && found.share > 0.05));
    /// # Ok::<(), tabiya::Error>(())
    /// ```
    #[must_use]
    pub fn elo(self, rating: u32) -> Player {
        let mut books = self.book().books().to_vec();
        for book in &mut books {
            if OpenBook::is_built_in(Path::new(&book.name)) && !self.book().library().is_folder() {
                *book = bundled::club(rating);
            }
        }
        let book = self.book().with_books(books);
        let target = self.probe_options(Color::White).steering.map(|steering| steering.target().clone());
        self.steered(book, target)
    }
}

/// The bundled names serve every book.
pub(super) fn library_for(_: Option<&OpenBook>) -> Library {
    bundled::library()
}
