//! A real pseudo-terminal, read as a person would read it.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::sandbox::{PATIENCE, Sandbox, TABIYA};

const PROMPT: &str = "quit>";

pub struct Terminal {
    pub master: Box<dyn MasterPty + Send>,
    pub child: Box<dyn Child + Send + Sync>,
    input: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    pub parser: vt100::Parser,
}

pub fn screen(rows: u16, columns: u16) -> vt100::Parser {
    vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0)
}

impl Terminal {
    pub fn open(sandbox: &Sandbox, arguments: &[&str], no_color: &str) -> Terminal {
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(TABIYA);
        command.args(arguments);
        command.cwd(sandbox.path(""));
        command.env("TERM", "xterm-256color");
        command.env("COLORTERM", "truecolor");
        command.env("TABIYA_HOME", sandbox.path("home"));
        command.env("NO_COLOR", no_color);
        let child = pty.slave.spawn_command(command).unwrap();
        let mut reader = pty.master.try_clone_reader().unwrap();
        let ((sender, output), mut buffer) = (mpsc::channel(), [0; 4096]);
        std::thread::spawn(move || {
            while let Ok(count @ 1..) = reader.read(&mut buffer)
                && sender.send(buffer[..count].to_vec()).is_ok()
            {}
        });
        let mut terminal = Terminal {
            input: pty.master.take_writer().unwrap(),
            master: pty.master,
            child,
            output,
            parser: screen(24, 80),
        };
        terminal.keys("", if arguments[0] == "replay" { PROMPT } else { "Quit" });
        terminal
    }

    pub fn text(&self) -> String {
        self.parser.screen().contents()
    }

    #[track_caller]
    pub fn keys(&mut self, keys: &str, expected: &str) {
        self.input.write_all(keys.as_bytes()).unwrap();
        self.wait_for(expected, |text| text.contains(expected));
    }

    #[track_caller]
    pub fn wait_for_prompt(&mut self) {
        self.wait_for(PROMPT, |text| text.trim_end().ends_with(PROMPT));
    }

    #[track_caller]
    fn wait_for(&mut self, expected: &str, is_shown: impl Fn(&str) -> bool) {
        while !is_shown(&self.text()) {
            let bytes =
                self.output.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no `{expected}` in\n{}", self.text()));
            self.parser.process(&bytes);
        }
    }

    /// The column and row, from 1, of the last place where some text stands.
    pub fn find(&self, text: &str) -> (usize, usize) {
        let places = (1..)
            .zip(self.parser.screen().rows(0, 200))
            .filter_map(|(y, row)| Some((row[..row.find(text)?].chars().count() + 1, y)));
        places.last().unwrap_or_else(|| panic!("no `{text}` in\n{}", self.text()))
    }

    /// By the coordinates on the screen, as a person would find it.
    pub fn square(&self, name: &str) -> (usize, usize) {
        let rows: Vec<String> = self.parser.screen().rows(0, 44).collect();
        let files = rows.iter().find(|row| row.split_whitespace().count() == 8 && row.contains(" d    ")).unwrap();
        (
            files.find(&name[..1]).unwrap() + 1,
            rows.iter().position(|row| row.starts_with(&format!(" {} ", &name[1..]))).unwrap() + 1,
        )
    }

    #[track_caller]
    pub fn drag(&mut self, from: (usize, usize), to: (usize, usize), expected: &str) {
        self.keys(&format!("\x1b[<0;{};{}M\x1b[<32;{2};{3}M\x1b[<0;{2};{3}m", from.0, from.1, to.0, to.1), expected);
    }

    #[track_caller]
    pub fn click(&mut self, text: &str, expected: &str) {
        self.drag(self.find(text), self.find(text), expected);
    }

    #[track_caller]
    pub fn click_move(&mut self, mv: &str, expected: &str) {
        let from = self.square(&mv[..2]);
        let to = self.square(&mv[2..]);
        self.drag(from, from, "");
        self.drag(to, to, expected);
    }

    pub fn assert_exits_restored(mut self) {
        loop {
            match self.output.recv_timeout(PATIENCE) {
                Ok(bytes) => self.parser.process(&bytes),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("it is still running:\n{}", self.text()),
            }
        }
        let screen = self.parser.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        self.child.wait().unwrap();
    }
}
