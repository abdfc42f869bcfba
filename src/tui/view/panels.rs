//! The panels next to the board: the moves, the book's continuations, a repertoire's variations and the article.

use ratatui::layout::Rect;
use shakmaty::{Color, Position};

use super::fitting_end;
use crate::chess::{Line, Mark, Results, numbered, san, side_name};
use crate::play::{Origin, Player};
use crate::study::{Article, Editor, mistakes, outline};
use crate::tui::Browser;
use crate::tui::action::Action;
use crate::tui::screen::{BOLD, FAINT, MARKED, PLAIN, Screen, below, line_of, page_start};
use crate::view::{MoveView, percent};

/// The move, its share and its games before the bar, and its evaluation after.
const FIGURES_WIDTH: u16 = 25;
const MAX_BAR: u16 = 14;
/// A bar would pass for that of all a move's games, so results from fewer than these are given in words.
const BAR_GAMES: u64 = 100;
/// The least that is worth giving to a name.
const NAME_WIDTH: u16 = 10;

/// A move in the list, with the ply that it leads to.
struct MoveLink {
    text: String,
    ply: usize,
}

/// The line's moves as rows that fit `width`.
fn move_rows(line: &Line, width: u16) -> Vec<Vec<MoveLink>> {
    let mut rows: Vec<Vec<MoveLink>> = Vec::new();
    let mut used = 0;
    for (ply, (position, mv)) in (1..).zip(line.steps()) {
        let needs_number = position.turn().is_white() || ply == 1;
        let text = if needs_number { numbered(&position, mv).replace(' ', "") } else { san(&position, mv) };
        used += text.len() + 1;
        match rows.last_mut() {
            Some(row) if used <= usize::from(width) + 1 => row.push(MoveLink { text, ply }),
            _ => {
                used = text.len() + 1;
                rows.push(vec![MoveLink { text, ply }]);
            }
        }
    }
    rows
}

/// Takes two rows or more, up to a fifth of the room, and one for the heading. Returns the rest, after a gap.
pub(super) fn moves(screen: &mut Screen, room: Rect, line: &Line, ply: usize) -> Rect {
    let rows = move_rows(line, room.width);
    let height = rows.len().clamp(2, usize::from(room.height / 5).max(2));
    let area = Rect { height: height as u16, ..screen.heading(room, &format!("Moves, ply {ply}/{}", line.len())) };
    let current = rows.iter().position(|row| row.iter().any(|word| word.ply == ply)).unwrap_or(0);
    if rows.is_empty() {
        screen.text(line_of(area, 0), "Click or type a move.", FAINT);
    }
    for (index, row) in rows.iter().skip(page_start(current, area.height)).enumerate() {
        let mut rest = line_of(area, index);
        for word in row {
            rest = screen.link(rest, &word.text, if word.ply == ply { MARKED } else { PLAIN }, Action::GoTo(word.ply));
            rest = screen.text(rest, " ", PLAIN);
        }
    }
    below(room, height + 2)
}

/// The tree from before the last move, so that its alternatives are in view.
pub(super) fn variations(screen: &mut Screen, area: Rect, editor: &Editor, line: &Line) {
    let area = screen.heading(area, "Your variations");
    let last_move = line.moves().last().copied();
    let rows = outline(editor, line.prefix(line.len().saturating_sub(1)).position(), last_move, area.height.into());
    if rows.is_empty() {
        screen.text(line_of(area, 0), "None here. Play a move to add it.", FAINT);
    }
    let current = rows.iter().position(|row| row.indent.is_empty() && Some(row.words[0].mv) == last_move);
    let first = page_start(current.unwrap_or(0), area.height);
    for (index, row) in rows.iter().enumerate().skip(first) {
        let mut rest = line_of(area, index - first);
        for (depth, &is_last) in (1..).zip(&row.indent) {
            let twigs = if depth == row.indent.len() { ["├ ", "└ "] } else { ["│ ", "  "] };
            rest = screen.text(rest, twigs[usize::from(is_last)], FAINT);
        }
        for (place, word) in row.words.iter().enumerate() {
            let style = if place == 0 && Some(index) == current { MARKED } else { PLAIN };
            rest = screen.link(rest, &word.text, style, Action::Visit(word.node));
            rest = screen.text(rest, " ", PLAIN);
        }
        if row.hidden > 0 {
            screen.text(rest, &format!("+{}", row.hidden), FAINT);
        }
    }
}

pub(super) fn continuations(screen: &mut Screen, area: Rect, browser: &Browser) {
    let line = browser.cursor.shown();
    let own = browser.editor.as_ref().map(|editor| editor.moves(line.key()));
    let legend = if own.is_some() { ", ● yours" } else { "" };
    let rating = browser.rating().map(|rating| format!(" at {rating}")).unwrap_or_default();
    let area = screen.heading(area, &format!("Book moves for {}{rating}{legend}", side_name(line.position().turn())));
    let moves = browser.listed_moves();
    if moves.is_empty() {
        screen.text(
            line_of(area, 0),
            if line.position().is_checkmate() { "Checkmate." } else { "Out of book." },
            FAINT,
        );
        return;
    }
    let probe = browser.book.default_probe(line);
    let views = MoveView::all(&Player::new(&browser.book), line, &probe);
    let mistakes = mistakes(&browser.book, line.key(), line.position(), &probe.popular());
    let mover = line.position().turn();
    let margin = if own.is_some() { "  " } else { "" };
    let bar_width = usize::from(area.width.saturating_sub(FIGURES_WIDTH + margin.len() as u16).min(MAX_BAR));
    let results = if bar_width == usize::from(MAX_BAR) { "win  draw loss" } else { "w/d/l" };
    screen.text(line_of(area, 0), &format!("{margin}move  share  games {results:bar_width$}  eval"), FAINT);
    let first = page_start(browser.choice.unwrap_or(0), area.height.saturating_sub(1));
    for (index, &mv) in moves.iter().enumerate().skip(first) {
        let row = line_of(area, 1 + index - first);
        let view = views.iter().find(|view| view.candidate.edge.mv == mv);
        let is_own = own.as_ref().is_some_and(|own| own.contains(&mv));
        let style = if is_own || browser.cursor.continues_with(mv) { BOLD } else { PLAIN };
        let mark = view.and_then(|view| view.candidate.edge.annotation.mark);
        let falls = mistakes.iter().any(|mistake| mistake.mv == mv);
        let name = san(line.position(), mv) + mark.or(falls.then_some(Mark::Mistake)).map_or("", Mark::symbol);
        let mut rest = screen.text(row, if is_own { "● " } else { margin }, style);
        rest = screen.text(rest, &format!("{name:7}"), if browser.choice == Some(index) { MARKED } else { style });
        if let Some(view) = view {
            screen.text(rest, &figures(view, mover, bar_width, rest.width), style);
        }
        screen.target(row, Action::Play(mv));
    }
}

/// The evaluation is White's, as players expect it beside a board.
fn figures(mv: &MoveView, mover: Color, bar_width: usize, width: u16) -> String {
    let edge = &mv.candidate.edge;
    let prose = edge.annotation.prose();
    let share = match mv.share * 100.0 {
        _ if !mv.candidate.is_playable() => "-".into(),
        ..0.5 => "<1%".into(),
        share => format!("{share:.0}%"),
    };
    // A book of comments alone leaves them the figures' room.
    if let Some(comment) = prose.as_ref().filter(|_| mv.games.is_none() && edge.score().is_none()) {
        return format!("{share:>4}  {comment}");
    }
    let games = match mv.games {
        None if mv.candidate.origin == Origin::Model => "model".into(),
        Some(games @ 1_000_000..) => format!("{}M", games / 1_000_000),
        games => games.map(|games| games.to_string()).unwrap_or_default(),
    };
    let score = mv.score().map(|score| score.seen_by(mover).to_string()).unwrap_or_default();
    let results = match mv.sample().filter(|&sample| sample < BAR_GAMES).zip(mv.results) {
        Some((sample, results)) => format!("{} in {sample}", percent(results.score())),
        None => bar(mv.results, bar_width),
    };
    let text = format!("{share:>4} {games:>6} {results:bar_width$.bar_width$}{score:>6}");
    let room = width.saturating_sub(text.chars().count() as u16 + 2);
    let name = mv.label.as_ref().and_then(|label| label.name()).unwrap_or("").trim_end_matches(" Variation");
    let remark = prose.unwrap_or_else(|| fitting_end(name, room.into()).to_owned());
    if room >= NAME_WIDTH { format!("{text}  {remark}") } else { text }
}

/// Shades, not colours, so that it reads on any terminal.
fn bar(results: Option<Results>, width: usize) -> String {
    let Some(results) = results else { return String::new() };
    let cells = |games: u64| (games as f64 * width as f64 / results.games() as f64).round() as usize;
    let wins = cells(results.wins.into());
    let not_lost = cells(u64::from(results.wins) + u64::from(results.draws));
    "█".repeat(wins) + &"▒".repeat(not_lost - wins) + &"░".repeat(width - not_lost)
}

/// Draws from line `top`, or from as far down as still fills the area, and returns that line.
pub(super) fn article_text(screen: &mut Screen, area: Rect, article: Article, top: usize) -> usize {
    let lines = article.body(area.width.into());
    let top = top.min(lines.len().saturating_sub(area.height.into()));
    for (index, line) in lines.iter().skip(top).enumerate() {
        screen.text(line_of(area, index), &line.text, if line.is_heading { BOLD } else { PLAIN });
    }
    top
}
