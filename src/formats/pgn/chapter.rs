//! What lichess's studies and other programs' repertoires say of a chapter in their tags.

use shakmaty::Color;

use super::Game;

/// Tags that give a chapter's colour. So do those that speak of a repertoire, as `ChesstempoRepertoireColour` does.
const SIDE_TAGS: [&str; 5] = ["orientation", "trainingside", "side", "color", "colour"];
/// The parts of a ChessForge workbook that are not its repertoire.
const ILLUSTRATIONS: [&str; 3] = ["Model Game", "Exercise", "Intro"];

impl Game<'_> {
    /// The side from which the chapter is seen, and so whose repertoire it is.
    pub(crate) fn orientation(&self) -> Option<Color> {
        let names = self.tag_places().map(|(name, _)| String::from_utf8_lossy(name).to_ascii_lowercase());
        let mut sides = names.filter(|name| SIDE_TAGS.contains(&name.as_str()) || name.contains("repertoire"));
        sides.find_map(|name| self.tag(&name)?.to_ascii_lowercase().parse().ok())
    }

    /// Whether it is a model game or an exercise, and no part of a repertoire.
    pub(crate) fn is_illustration(&self) -> bool {
        self.tag("ContentType").is_some_and(|kind| ILLUSTRATIONS.iter().any(|name| name.eq_ignore_ascii_case(&kind)))
    }

    /// In a lesson (a "gamebook"), the side whose variations are wrong answers. `owner` is whose repertoire it is,
    /// for a chapter that does not say.
    pub(crate) fn student(&self, owner: Option<Color>) -> Option<Color> {
        let is_lesson = self.tag("ChapterMode").is_some_and(|mode| mode.eq_ignore_ascii_case("gamebook"));
        is_lesson.then(|| self.orientation().or(owner).unwrap_or(Color::White))
    }
}
