//! `completions` and `man`, both made from the argument definitions.

use std::io::{self, Write};

use clap_mangen::Man;

use super::console;
use crate::error::Result;

pub(super) fn completions(mut command: clap::Command, shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "tabiya", &mut script);
    console::write(&script)
}

/// One page, with a section for each command.
pub(super) fn man(command: clap::Command) -> Result<()> {
    let mut page = Vec::new();
    render(command.disable_help_subcommand(true), &mut page).map_err(console::failed)?;
    console::write(&page)
}

fn render(mut command: clap::Command, page: &mut Vec<u8>) -> io::Result<()> {
    command.build();
    let top = Man::new(command.clone());
    for section in [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_description_section,
        Man::render_options_section,
    ] {
        section(&top, page)?;
    }
    writeln!(page, ".SH COMMANDS")?;
    for subcommand in command.get_subcommands().flat_map(|parent| [parent].into_iter().chain(parent.get_subcommands()))
    {
        let man = Man::new(subcommand.clone());
        let mut text = Vec::new();
        for section in [
            Man::render_synopsis_section,
            Man::render_description_section,
            Man::render_options_section,
            Man::render_extra_section,
        ] {
            section(&man, &mut text)?;
        }
        writeln!(page, ".SS {}", subcommand.get_bin_name().unwrap_or_default())?;
        for line in String::from_utf8_lossy(&text).lines() {
            writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
    }
    top.render_extra_section(page)
}
