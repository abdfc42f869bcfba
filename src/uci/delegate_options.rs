//! The delegate's options: those that it declares, and the values that every start of it must get.

use std::path::Path;

use super::effect::Effects;
use super::options::{self, ELO, LIMIT_STRENGTH};
use crate::engine::DeclaredOption;
use crate::text::{excerpt, printable};

const MAX_OPTIONS: usize = 4096;

/// We would not understand the games that it makes.
const UNSUPPORTED: &str = "UCI_Variant";

#[derive(Debug)]
struct Declared {
    option: DeclaredOption,
    /// As the engine wrote it.
    line: String,
}

#[derive(Debug)]
struct Setting {
    name: String,
    value: Option<String>,
    is_sent: bool,
}

#[derive(Debug, Default)]
pub(super) struct DelegateOptions {
    declared: Vec<Declared>,
    wanted: Vec<Setting>,
    /// From our own `UCI_Elo`. While it is set, it overrules the same options in `wanted`.
    elo: Option<u32>,
    sent_elo: Option<u32>,
}

impl DelegateOptions {
    /// For an engine that is about to start: it has declared nothing, and heard nothing.
    pub(super) fn reset(&mut self) {
        self.declared.clear();
        self.sent_elo = None;
        for setting in &mut self.wanted {
            setting.is_sent = false;
        }
    }

    pub(super) fn declare(&mut self, option: DeclaredOption, line: &str) {
        let is_supported = !option.name.eq_ignore_ascii_case(UNSUPPORTED);
        if is_supported && !self.declares(&option.name) && self.declared.len() < MAX_OPTIONS {
            self.declared.push(Declared { option, line: printable(line).trim_start().to_owned() });
        }
    }

    pub(super) fn declares(&self, name: &str) -> bool {
        find(&self.declared, name).is_some()
    }

    /// Its `option` lines that do not clash with ours.
    pub(super) fn declarations(&self) -> impl Iterator<Item = String> {
        let own = self.declared.iter().filter(|declared| !options::is_ours(&declared.option.name));
        own.map(|declared| declared.line.clone())
    }

    /// Remembers a setting, for now and for every restart. It is sent once the engine is idle.
    pub(super) fn set(&mut self, name: &str, value: Option<&str>) {
        let value = value.map(|value| printable(value).into_owned());
        if let Some(setting) = self.wanted.iter_mut().find(|setting| setting.name.eq_ignore_ascii_case(name)) {
            if setting.value != value {
                setting.value = value;
                setting.is_sent = false;
            }
        } else if self.wanted.len() < MAX_OPTIONS {
            self.wanted.push(Setting { name: name.to_owned(), value, is_sent: false });
        }
    }

    pub(super) fn unset(&mut self, name: &str) {
        self.wanted.retain(|setting| !setting.name.eq_ignore_ascii_case(name));
    }

    pub(super) fn limit_strength(&mut self, elo: Option<u32>) {
        self.elo = elo;
    }

    /// The lines that bring the engine to our rating, within its own range, or release it.
    fn strength_lines(&mut self, engine: &Path, out: &mut Effects) -> Vec<String> {
        if std::mem::replace(&mut self.sent_elo, self.elo) == self.elo {
            return Vec::new();
        }
        let mut lines = Vec::new();
        let switch = find(&self.declared, LIMIT_STRENGTH);
        if let Some(limit) = switch {
            lines.push(format!("setoption name {} value {}", limit.name, self.elo.is_some()));
        }
        match (self.elo.map(i64::from), find(&self.declared, ELO)) {
            (Some(elo), Some(DeclaredOption { name, range, .. })) => {
                let nearest = range.as_ref().map_or(elo, |range| elo.min(*range.end()).max(*range.start()));
                if nearest != elo {
                    out.say(format!("the engine plays at {ELO} {nearest}, the nearest to {elo} that it has"));
                }
                lines.push(format!("setoption name {name} value {nearest}"));
            }
            (Some(_), None) => {
                out.say(format!("the engine {} has no {ELO}, so only the book is weakened", engine.display()));
            }
            (None, rating) => {
                // Without the switch, only the default rating is full strength.
                if let Some(DeclaredOption { name, default: Some(default), .. }) = rating.filter(|_| switch.is_none()) {
                    lines.push(format!("setoption name {name} value {default}"));
                }
                for setting in self.wanted.iter_mut().filter(|setting| is_strength(&setting.name)) {
                    setting.is_sent = false;
                }
            }
        }
        lines
    }

    /// The `setoption` lines that `engine` has not had yet.
    pub(super) fn take_unsent(&mut self, engine: &Path, out: &mut Effects) -> Vec<String> {
        let mut lines = self.strength_lines(engine, out);
        let mut pressed = Vec::new();
        for setting in self.wanted.iter_mut().filter(|setting| !setting.is_sent) {
            setting.is_sent = true;
            match find(&self.declared, &setting.name) {
                _ if self.elo.is_some() && is_strength(&setting.name) => {}
                Some(DeclaredOption { name, is_button: true, .. }) => {
                    lines.push(format!("setoption name {name}"));
                    pressed.push(name.clone());
                }
                Some(DeclaredOption { name, is_button: false, range, .. }) => {
                    let value = setting.value.as_deref().unwrap_or("");
                    // Stockfish ignores such a value without a word.
                    if let Some(range) = range
                        && !value.parse().is_ok_and(|number| range.contains(&number))
                    {
                        let min = range.start();
                        let max = range.end();
                        out.say(format!(
                            "{name} is from {min} to {max}, so the engine may ignore `{}`",
                            excerpt(value)
                        ));
                    }
                    lines.push(format!("setoption name {name} value {value}"));
                }
                None if options::is_shared(&setting.name) => {}
                None => {
                    out.say(format!("no such option: `{}`, here or in {}", excerpt(&setting.name), engine.display()))
                }
            }
        }
        // A button is pressed once. Other settings stay, even unknown ones, which the next engine may know.
        for button in pressed {
            self.unset(&button);
        }
        lines
    }
}

fn is_strength(name: &str) -> bool {
    is_spelling(name, LIMIT_STRENGTH) || is_spelling(name, ELO)
}

/// Komodo has `UCI Elo` for `UCI_Elo`.
fn is_spelling(spelt: &str, name: &str) -> bool {
    spelt.eq_ignore_ascii_case(name) || spelt.replace(' ', "_").eq_ignore_ascii_case(name)
}

fn find<'a>(declared: &'a [Declared], name: &str) -> Option<&'a DeclaredOption> {
    declared.iter().map(|declared| &declared.option).find(|option| is_spelling(&option.name, name))
}
