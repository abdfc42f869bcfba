//! What stands beside the board: the moves, the book's continuations and the article.

use ratatui::layout::Rect;
use shakmaty::Position;

use super::action::Action;
use super::browser::Browser;
use super::screen::{BOLD, FAINT, MARKED, PLAIN, Screen, line_of, page_start};
use crate::chess::{Results, san};
use crate::library::{Category, Paragraph, article};
use crate::view::PositionView;

/// The line's moves as rows of text that fit `width`, each with the ply that it leads to.
pub(super) fn move_rows(browser: &Browser, width: u16) -> Vec<Vec<(String, usize)>> {
    let (mut rows, mut used) = (Vec::<Vec<_>>::new(), usize::MAX / 2);
    for (ply, (position, mv)) in (1..).zip(browser.cursor.line().steps()) {
        let number = if position.turn().is_white() { format!("{}.", position.fullmoves()) } else { String::new() };
        let text = number + &san(&position, mv);
        if used + text.len() > usize::from(width) {
            rows.push(Vec::new());
            used = 0;
        }
        used += text.len() + 1;
        rows.last_mut().into_iter().for_each(|row| row.push((text.clone(), ply)));
    }
    rows
}

pub(super) fn moves(screen: &mut Screen, area: Rect, browser: &Browser) {
    let cursor = &browser.cursor;
    let area = screen.heading(area, &format!("Moves, ply {}/{}", cursor.ply(), cursor.line().len()));
    let rows = move_rows(browser, area.width);
    let current = rows.iter().position(|row| row.iter().any(|(_, ply)| *ply == cursor.ply())).unwrap_or(0);
    if rows.is_empty() {
        screen.text(line_of(area, 0), "Click or type a move.", FAINT);
    }
    for (index, row) in rows.iter().skip(page_start(current, area.height)).enumerate() {
        let mut line = line_of(area, index);
        for (text, ply) in row {
            line = screen.link(line, text, if *ply == cursor.ply() { MARKED } else { PLAIN }, Action::GoTo(*ply));
            line = screen.text(line, " ", PLAIN);
        }
    }
}

pub(super) fn continuations(screen: &mut Screen, area: Rect, browser: &Browser, view: &PositionView) {
    let line = browser.cursor.shown();
    let area = screen.heading(area, &format!("Book moves for {}", line.position().turn().fold_wb("White", "Black")));
    if view.moves.is_empty() {
        let is_mate = line.position().is_checkmate();
        screen.text(line_of(area, 0), if is_mate { "Checkmate." } else { "Out of book." }, FAINT);
        return;
    }
    let is_wide = area.width >= 46;
    let (games, bar_width) = if is_wide { ("  games", 16) } else { ("", 14) };
    screen.text(line_of(area, 0), &format!("move   share{games}  {:bar_width$}   eval", "win  draw loss"), FAINT);
    let height = area.height.saturating_sub(1);
    let first = page_start(browser.choice.unwrap_or(0), height);
    for (index, mv) in view.moves.iter().enumerate().skip(first) {
        let share = match mv.share * 100.0 {
            _ if !mv.playable => "-".into(),
            ..0.5 => "<1%".into(),
            share => format!("{share:.0}%"),
        };
        let games = mv.games.map_or(String::new(), |games| games.to_string());
        let games = if is_wide { format!("{games:>7}") } else { String::new() };
        let score = mv.score.map(|score| score.to_string()).unwrap_or_default();
        let name = mv.label.as_ref().and_then(|label| label.name()).filter(|_| area.width >= 60);
        let name = name.and_then(|name| name.rsplit([':', ',']).next()).unwrap_or("").trim();
        // A repertoire has no figures, which leaves their room to its comments.
        let rest = match &mv.comment {
            Some(comment) if mv.results.is_none() && mv.score.is_none() => comment.clone(),
            comment => {
                format!("{:bar_width$} {score:>6}  {}", bar(mv.results, bar_width), comment.as_deref().unwrap_or(name))
            }
        };
        let style = if browser.cursor.continues_with(mv.mv) { BOLD } else { PLAIN };
        let row = line_of(area, 1 + index - first);
        let marked = format!("{}{}", mv.san, mv.mark.unwrap_or(""));
        let after =
            screen.text(row, &format!("{marked:7}"), if browser.choice == Some(index) { MARKED } else { style });
        screen.text(after, &format!("{share:>5}{games}  {rest}"), style);
        screen.target(row, Action::Play(mv.mv));
    }
}

/// Shades, not colours, so that it reads on any terminal.
fn bar(results: Option<Results>, width: usize) -> String {
    let Some(results) = results.filter(|results| results.games() > 0) else { return String::new() };
    let cells = |games: u64| (games as f64 * width as f64 / results.games() as f64).round() as usize;
    let (wins, not_lost) = (cells(results.wins.into()), cells(u64::from(results.wins) + u64::from(results.draws)));
    "█".repeat(wins) + &"▒".repeat(not_lost - wins) + &"░".repeat(width - not_lost)
}

/// Draws from line `top`, or from as far down as still fills the area, and returns that line.
pub(super) fn article_text(screen: &mut Screen, area: Rect, category: Category, top: usize) -> usize {
    // The panel's own title stands in for the article's.
    let lines = Paragraph::lay_out(article(category).get(1..).unwrap_or_default(), area.width.into());
    let top = top.min(lines.len().saturating_sub(area.height.into()));
    for (index, (text, is_heading)) in lines.iter().skip(top).enumerate() {
        screen.text(line_of(area, index), text, if *is_heading { BOLD } else { PLAIN });
    }
    top
}
