//! What a game or a chapter is called.

use super::Game;

/// What programs put in a player's tag when there is no player.
const NO_PLAYERS: [&str; 3] = ["NN", "N.N.", "CHAPTER"];

impl Game<'_> {
    /// Every title that the game has, since the user may search for any of them. Programs differ in
    /// where they keep one: ChessBase's users write it in the players' tags.
    pub(crate) fn title(&self) -> Option<String> {
        // lichess names a study's opening by itself.
        let opening: &[&str] = if self.tag("ChapterName").is_some() { &[] } else { &["Opening", "Variation"] };
        let groups: [(&[&str], &str); 4] = [
            (&["StudyName", "ChapterName", "ChapterTitle", "Title"], ": "),
            (opening, ": "),
            (&["Event"], ""),
            (&["White", "Black"], " - "),
        ];
        let mut titles: Vec<String> = Vec::new();
        for (tags, separator) in groups {
            let mut parts: Vec<String> = Vec::new();
            for value in tags.iter().filter_map(|name| self.tag(name)) {
                let is_said = titles.iter().chain(&parts).any(|earlier| earlier.contains(&value));
                if !is_said && !NO_PLAYERS.contains(&value.as_str()) {
                    parts.push(value);
                }
            }
            if !parts.is_empty() {
                let title = parts.join(separator);
                titles.retain(|earlier| !title.contains(earlier));
                titles.push(title);
            }
        }
        (!titles.is_empty()).then(|| titles.join(", "))
    }
}
