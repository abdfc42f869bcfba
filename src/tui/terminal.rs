//! Owns the terminal while a screen runs, and gives it back however that ends.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture, Event, MouseEventKind,
};
use ratatui::crossterm::{cursor, execute};

use super::action::Action;
use super::input::{self, Mode};
use super::screen::{Colors, Screen, Targets};

static TAKEN: AtomicBool = AtomicBool::new(false);

/// Safe to call from any thread, and when no screen is running. Nothing is drawn while the result is held.
pub(crate) fn restore_terminal() -> impl Sized {
    let stdout = TAKEN.swap(false, Ordering::SeqCst).then(|| io::stdout().lock());
    if stdout.is_some() {
        let _ = execute!(io::stdout(), DisableMouseCapture, cursor::Show, DisableBracketedPaste);
        let _ = ratatui::try_restore();
    }
    stdout
}

/// Also restores on an error or a panic.
struct Taken;

impl Drop for Taken {
    fn drop(&mut self) {
        restore_terminal();
    }
}

pub(super) struct Terminal {
    terminal: DefaultTerminal,
    colors: Colors,
    /// Of what was drawn last.
    targets: Targets,
    _taken: Taken,
}

impl Terminal {
    pub(super) fn take() -> io::Result<Terminal> {
        TAKEN.store(true, Ordering::SeqCst);
        let _taken = Taken;
        let terminal = ratatui::try_init()?;
        execute!(io::stdout(), EnableMouseCapture)?;
        // Windows' old console has no such mode.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
        // crossterm listens only from its first poll, and would miss a resize during the first frame.
        event::poll(Duration::ZERO)?;
        Ok(Terminal { terminal, colors: colors(), targets: Targets::default(), _taken })
    }

    pub(super) fn draw(&mut self, draw: impl FnOnce(&mut Screen)) -> io::Result<()> {
        self.terminal.draw(|frame| {
            let mut screen = Screen { buffer: frame.buffer_mut(), targets: Targets::default(), colors: self.colors };
            draw(&mut screen);
            self.targets = screen.targets;
        })?;
        Ok(())
    }

    /// Waits for the next event that could change the screen.
    pub(super) fn actions(&self, mode: Mode) -> io::Result<Vec<Action>> {
        loop {
            let mut events = vec![event::read()?];
            // Windows has no bracketed paste, and sends the text as keys that are all there at once.
            while cfg!(windows) && matches!(events[0], Event::Key(_)) && event::poll(Duration::ZERO)? {
                events.push(event::read()?);
            }
            if let Some(text) = input::pasted(&events) {
                events = vec![Event::Paste(text)];
            }
            if !events.iter().all(is_mouse_motion) {
                return Ok(events.iter().flat_map(|event| input::actions(event, mode, &self.targets)).collect());
            }
        }
    }
}

fn is_mouse_motion(event: &Event) -> bool {
    matches!(event, Event::Mouse(mouse) if matches!(mouse.kind, MouseEventKind::Moved | MouseEventKind::Drag(_)))
}

pub(crate) fn has_colors() -> bool {
    variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
}

fn colors() -> Colors {
    if !has_colors() {
        return Colors::None;
    }
    // Windows Terminal has true colour, and does not say so.
    let is_true = matches!(&*variable("COLORTERM"), "truecolor" | "24bit") || !variable("WT_SESSION").is_empty();
    if is_true { Colors::True } else { Colors::Palette }
}

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}
