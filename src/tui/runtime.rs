//! Runs the browser or a drill on the terminal.

use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::quiz::Quiz;
use super::terminal::Terminal;
use super::{Browser, view};
use crate::book::Library;
use crate::error::{Error, Result};
use crate::study::Drill;

/// Long enough to see one's move land before the reply.
const PAUSE: Duration = Duration::from_millis(350);

fn failed(cause: io::Error) -> Error {
    Error::write(Path::new("the terminal"))(cause)
}

pub(crate) fn browse(mut browser: Browser) -> Result<()> {
    let mut terminal = Terminal::take().map_err(failed)?;
    loop {
        terminal.draw(|screen| view::draw_browser(screen, &mut browser)).map_err(failed)?;
        for action in terminal.actions(browser.mode()).map_err(failed)? {
            browser.act(action);
            if browser.has_quit {
                return Ok(());
            }
        }
    }
}

pub(crate) fn drill(drill: &mut Drill, library: &Library) -> Result<()> {
    let mut terminal = Terminal::take().map_err(failed)?;
    let mut quiz = Quiz::new(drill);
    loop {
        if quiz.is_answered {
            quiz.advance(SystemTime::now())?;
        }
        terminal.draw(|screen| view::draw_quiz(screen, &quiz, library)).map_err(failed)?;
        for action in terminal.actions(quiz.mode()).map_err(failed)? {
            if quiz.is_ended_by(action) {
                return Ok(());
            }
            if !quiz.drill.is_over() {
                quiz.act(action, SystemTime::now())?;
            }
        }
        if quiz.is_answered {
            terminal.draw(|screen| view::draw_quiz(screen, &quiz, library)).map_err(failed)?;
            std::thread::sleep(PAUSE);
        }
    }
}
