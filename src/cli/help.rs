//! Help and usage errors, with the commands in groups.

use std::ffi::OsString;

use clap::builder::StyledStr;
use clap::error::ContextKind;
use clap::{Command, CommandFactory};

use super::definition::Cli;
use crate::error::Error;
use crate::text::printable;

/// Each group's heading and its first command. They follow each other in the definition.
const GROUPS: [(&str, &str); 4] = [
    ("Commands for study", "list"),
    ("Commands for books", "build"),
    ("Commands for matches", "suite"),
    ("Other commands", "board"),
];

/// What clap says of arguments that it did not take. It quotes them, so they are made printable first.
pub(super) fn explain(arguments: impl Iterator<Item = OsString>) -> Option<clap::Error> {
    let arguments = arguments.map(|argument| printable(&argument.to_string_lossy()).into_owned());
    let error = grouped(Cli::command()).try_get_matches_from(arguments).err()?;
    // clap would suggest `report`.
    if error.get(ContextKind::InvalidSubcommand).is_some_and(|name| name.to_string().to_lowercase().starts_with("repe"))
    {
        let advice = "there is no such command; make a repertoire with `tabiya gaps --fill`, as in\n\n  \
            tabiya gaps --color white --book club:1500 --fill 100 -o white.pgn\n";
        return Some(clap::Error::raw(error.kind(), advice));
    }
    Some(error)
}

/// For one of the engine's flags before a command, which may or may not have such a flag itself.
pub(super) fn misplaced(flag: &str) -> Error {
    let matches = Cli::command().try_get_matches().unwrap_or_default();
    let name = matches.subcommand_name().unwrap_or_default();
    let program = Cli::command();
    let mut flags = program.find_subcommand(name).into_iter().flat_map(Command::get_arguments);
    Error::Usage(if flags.any(|known| known.get_long() == Some(flag)) {
        format!("--{flag} goes after the command's name, as in `tabiya {name} --{flag}`")
    } else {
        format!("`{name}` takes no --{flag}; leave it out")
    })
}

/// clap has headings for flags only, so it lays out each group as the commands of a program.
fn grouped(command: Command) -> Command {
    let mut groups: Vec<(&str, Command)> = Vec::new();
    for subcommand in command.get_subcommands() {
        if let Some(&(heading, _)) = GROUPS.iter().find(|(_, first)| *first == subcommand.get_name()) {
            groups.push((heading, Command::new("").disable_help_subcommand(true).help_template("{subcommands}")));
        }
        if let Some((heading, group)) = groups.pop() {
            groups.push((heading, group.subcommand(subcommand.clone())));
        }
    }
    let style = *command.get_styles().get_header();
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n\n");
    for (heading, mut group) in groups {
        template += &format!("{style}{heading}:{style:#}\n{}\n", group.render_help().ansi());
    }
    template += &format!("{style}Options:{style:#}\n{{options}}{{after-help}}");
    command.help_template(StyledStr::from(template))
}
