//! Owns the terminal while the browser runs, and gives it back however that ends.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event, MouseEventKind};
use ratatui::crossterm::{cursor, execute};

use super::browser::{Browser, Request};
use super::screen::{Screen, Targets};
use super::{input, view};
use crate::library;

static TAKEN: AtomicBool = AtomicBool::new(false);

/// Safe to call from any thread, and when the browser is not running.
pub(crate) fn restore_terminal() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(io::stdout(), DisableMouseCapture, cursor::Show);
        let _ = ratatui::try_restore();
    }
}

/// Also restores on an error or a panic.
struct Taken;

impl Drop for Taken {
    fn drop(&mut self) {
        restore_terminal();
    }
}

/// `folder` is where SAVE stores; `None` is the user's own library.
pub(crate) fn run(mut browser: Browser, folder: Option<&Path>) -> io::Result<()> {
    TAKEN.store(true, Ordering::SeqCst);
    let _taken = Taken;
    let mut terminal = ratatui::try_init()?;
    execute!(io::stdout(), EnableMouseCapture)?;
    let has_color = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let mut targets = Targets::default();
    loop {
        terminal.draw(|frame| {
            let mut screen = Screen { buffer: frame.buffer_mut(), targets: Targets::default(), has_color };
            view::draw(&mut screen, &mut browser);
            targets = screen.targets;
        })?;
        for action in input::actions(&next_event()?, &browser, &targets) {
            match browser.act(action) {
                Some(Request::Quit) => return Ok(()),
                Some(Request::Store(line, label)) => {
                    let stored = library::store(folder, &[(*line, label.clone())]);
                    browser.stored(label, stored.and_then(|stored| Ok((stored.to_string(), library::load(folder)?.0))));
                }
                None => {}
            }
        }
    }
}

/// The next event that could change the screen.
fn next_event() -> io::Result<Event> {
    loop {
        match event::read()? {
            Event::Mouse(mouse) if matches!(mouse.kind, MouseEventKind::Moved | MouseEventKind::Drag(_)) => {}
            event => return Ok(event),
        }
    }
}
