//! How a game ended, where that was not on the board.

use super::Game;
use super::lexer::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Forfeit {
    Time,
    /// An engine crashed or hung, or a player left.
    Abandoned,
    /// An illegal move, or another breach of the rules.
    Infraction,
}

/// As match runners, lichess and chess.com put it.
const PHRASES: [(&str, Forfeit); 12] = [
    ("time forfeit", Forfeit::Time),
    ("on time", Forfeit::Time),
    ("timeout", Forfeit::Time),
    ("time out", Forfeit::Time),
    ("abandoned", Forfeit::Abandoned),
    ("unterminated", Forfeit::Abandoned),
    ("disconnect", Forfeit::Abandoned),
    ("crash", Forfeit::Abandoned),
    ("stalled", Forfeit::Abandoned),
    ("connection stalls", Forfeit::Abandoned),
    ("illegal move", Forfeit::Infraction),
    ("infraction", Forfeit::Infraction),
];

impl Game<'_> {
    /// By the `Termination` tag or, without one, by the comment after the last move.
    pub(crate) fn forfeit(&self) -> Option<Forfeit> {
        let mut text = self.tag("Termination").or_else(|| self.last_comment())?;
        // chess.com starts with the winner's name, which may hold any word.
        if let Some((_, how)) = text.split_once(" won ") {
            text = how.to_owned();
        }
        text.make_ascii_lowercase();
        PHRASES.iter().find(|(phrase, _)| text.contains(phrase)).map(|&(_, forfeit)| forfeit)
    }

    fn last_comment(&self) -> Option<String> {
        match self.has_comments().then(|| self.lexer().last())?? {
            Token::Comment(text) => Some(self.decode(text).into_owned()),
            _ => None,
        }
    }
}
