//! The browser in a real pseudo-terminal.

use crate::sandbox::Sandbox;

#[test]
fn without_a_terminal_it_points_to_replay() {
    Sandbox::new().fails("browse", 2, "tabiya replay");
}

/// Windows' console host rewrites the stream and takes the mouse its own way.
#[cfg(unix)]
mod terminal {
    use std::io::{Read, Write};
    use std::sync::mpsc::{self, Receiver};

    use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

    use crate::sandbox::{PATIENCE, Sandbox, TABIYA};

    struct Terminal {
        master: Box<dyn MasterPty + Send>,
        child: Box<dyn Child + Send + Sync>,
        input: Box<dyn Write + Send>,
        output: Receiver<Vec<u8>>,
        parser: vt100::Parser,
    }

    fn screen(rows: u16, columns: u16) -> vt100::Parser {
        vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0)
    }

    impl Terminal {
        fn open(sandbox: &Sandbox, query: &[&str], no_color: &str) -> Terminal {
            let pty = native_pty_system().openpty(PtySize::default()).unwrap();
            let mut command = CommandBuilder::new(TABIYA);
            command.args([&["browse"], query].concat());
            command.env("TABIYA_HOME", sandbox.path("home"));
            command.env("NO_COLOR", no_color);
            let (child, mut reader) =
                (pty.slave.spawn_command(command).unwrap(), pty.master.try_clone_reader().unwrap());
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
            terminal.keys("", "help");
            terminal
        }

        fn text(&self) -> String {
            self.parser.screen().contents()
        }

        #[track_caller]
        fn keys(&mut self, keys: &str, expected: &str) {
            self.input.write_all(keys.as_bytes()).unwrap();
            while !self.text().contains(expected) {
                let bytes = self
                    .output
                    .recv_timeout(PATIENCE)
                    .unwrap_or_else(|_| panic!("no `{expected}` in\n{}", self.text()));
                self.parser.process(&bytes);
            }
        }

        /// The column and row, from 1, of the last place where some text stands.
        fn find(&self, text: &str) -> (usize, usize) {
            let places = (1..)
                .zip(self.parser.screen().rows(0, 200))
                .filter_map(|(y, row)| Some((row[..row.find(text)?].chars().count() + 1, y)));
            places.last().unwrap_or_else(|| panic!("no `{text}` in\n{}", self.text()))
        }

        /// By the coordinates on the screen, as a person would find it.
        fn square(&self, name: &str) -> (usize, usize) {
            let rows: Vec<String> = self.parser.screen().rows(0, 44).collect();
            let files = rows.iter().find(|row| row.split_whitespace().count() == 8 && row.contains(" d    ")).unwrap();
            (
                files.find(&name[..1]).unwrap() + 1,
                rows.iter().position(|row| row.starts_with(&format!(" {} ", &name[1..]))).unwrap() + 1,
            )
        }

        #[track_caller]
        fn drag(&mut self, from: (usize, usize), to: (usize, usize), expected: &str) {
            self.keys(
                &format!("\x1b[<0;{};{}M\x1b[<32;{2};{3}M\x1b[<0;{2};{3}m", from.0, from.1, to.0, to.1),
                expected,
            );
        }

        #[track_caller]
        fn click(&mut self, text: &str, expected: &str) {
            self.drag(self.find(text), self.find(text), expected);
        }

        #[track_caller]
        fn click_move(&mut self, mv: &str, expected: &str) {
            let (from, to) = (self.square(&mv[..2]), self.square(&mv[2..]));
            self.drag(from, from, "");
            self.drag(to, to, expected);
        }

        fn assert_exits_restored(mut self) {
            while let Ok(bytes) = self.output.recv_timeout(PATIENCE) {
                self.parser.process(&bytes);
            }
            let screen = self.parser.screen();
            assert!(!screen.alternate_screen() && !screen.hide_cursor());
            assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
            self.child.wait().unwrap();
        }
    }

    #[test]
    fn a_line_clicked_in_and_saved_is_found_again_and_played() {
        let sandbox = Sandbox::new();
        let mut terminal = Terminal::open(&sandbox, &[], "");
        terminal.click("  French", "C00 French Defense");
        terminal.keys("\x1b[C\r", "ply 0/2");
        terminal.keys("\x1b[F", "Book moves for White");
        terminal.keys("", "ply 2/2");
        terminal.keys("\x1b[D", "B00 King's Pawn Game");
        terminal.keys("\x1b[<65;9;9M", "ply 2/2");
        terminal.click("1.e4", "ply 1/2");
        terminal.keys("\x1b[H", "ply 0/2");

        terminal.click_move("g1h4", "cannot go to h4");
        for (mv, san) in [
            ("g1h3", "1.Nh3"),
            ("a7a6", "Nh3 a6"),
            ("g2g3", "2.g3"),
            ("a6a5", "g3 a5"),
            ("f1g2", "3.Bg2"),
            ("a5a4", "Bg2 a4"),
        ] {
            terminal.click_move(mv, san);
        }
        terminal.drag(terminal.square("e1"), terminal.square("g1"), "4.O-O");
        terminal.click("SAVE", "Name:");
        terminal.keys("Quiet rim\r", "Saved");
        terminal.keys("q", "");
        terminal.assert_exits_restored();
        assert_eq!(sandbox.text("home/Clo"), "g1h3a7a6g2g3a6a5f1g2a5a40-0 ,Quiet rim\n");

        let mut terminal = Terminal::open(&sandbox, &[], "");
        terminal.keys("quiet ri\r", "ply 0/7");
        terminal.keys("\x03", "");
        terminal.assert_exits_restored();
        let mut engine = sandbox.engine("");
        engine.set("Opening", "Quiet rim");
        assert_eq!((engine.best(""), engine.best("g1h3 a7a6 g2g3 a6a5 f1g2 a5a4")), ("g1h3".into(), "e1g1".into()));
    }

    #[test]
    fn special_moves_take_back_and_one_confirmation() {
        let sandbox = Sandbox::new();
        let mut terminal = Terminal::open(&sandbox, &["alekhine defense"], "1");
        terminal.keys("\x1b[Fe5 d5\r", "ply 4/4");
        terminal.click_move("e5d6", "3.exd6");
        terminal.keys("h6 dxc7 h5\rv", "ply 8/8");
        terminal.keys("", "h    g    f    e    d    c    b    a");
        terminal.click_move("c7b8", "Knight");
        terminal.click("Knight", "5.cxb8=N");
        terminal.keys("u", "ply 8/8");
        terminal.keys("Ke5\r", "is illegal");
        terminal.keys("q", "Discard it?");
        terminal.keys("ni", "Structures");
        terminal.keys("xq", "Discard it?");
        terminal.keys("y", "");
        terminal.assert_exits_restored();
        assert!(!sandbox.path("home").exists());
    }

    #[test]
    fn it_survives_any_size_and_a_signal() {
        let sandbox = Sandbox::new();
        let mut terminal = Terminal::open(&sandbox, &["najdorf"], "");
        for (rows, cols, expected) in
            [(45, 150, "i reads on"), (3, 20, "too small"), (16, 60, "Moves"), (1, 1, ""), (24, 80, "? help")]
        {
            terminal.parser = screen(rows.max(2), cols.max(2));
            terminal.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
            terminal.keys("?x", expected);
        }
        assert!(
            std::process::Command::new("kill")
                .arg(terminal.child.process_id().unwrap().to_string())
                .status()
                .unwrap()
                .success()
        );
        terminal.assert_exits_restored();
    }
}
