//! A game as a tree: every variation, with its marks and comments.

use shakmaty::Chess;

use super::Game;
use super::game::{UNCLOSED, UNOPENED};
use super::lexer::{Lexer, MoveNumber, Token};
use super::numbering::Numbering;
use crate::chess::{Annotation, Mark, Tree, after, read_move};
use crate::format::encoding;

/// A broken game says no more than this, however many variations it has.
const MAX_FAULTS: usize = 100;

/// A node of the tree, with its position.
#[derive(Clone)]
struct Place {
    node: usize,
    position: Chess,
}

/// A line being read.
struct Branch {
    /// `None` once the line has ended.
    now: Option<Place>,
    /// Where its last move was played.
    before: Option<Place>,
    numbering: Numbering,
    /// The comments before its first move.
    introduction: Annotation,
}

impl Branch {
    fn new(start: Option<Place>, numbering: Numbering) -> Branch {
        Branch { now: start, before: None, numbering, introduction: Annotation::default() }
    }
}

struct TreeReader<'a> {
    game: Game<'a>,
    lexer: Lexer<'a>,
    tree: Tree<Annotation>,
    branch: Branch,
    /// The lines that go on when `branch` closes, the main line first.
    outer: Vec<Branch>,
    faults: Vec<String>,
}

impl Game<'_> {
    /// Every variation, with its marks and comments, and the faults that ended lines.
    pub(crate) fn tree(&self, start: Chess) -> (Tree<Annotation>, Vec<String>) {
        let root = Place { node: Tree::<Annotation>::ROOT, position: start.clone() };
        let mut reader = TreeReader {
            game: *self,
            lexer: self.lexer(),
            tree: Tree::new(start),
            branch: Branch::new(Some(root), self.numbering()),
            outer: Vec::new(),
            faults: Vec::new(),
        };
        for token in self.introduction() {
            if let Token::Comment(bytes) = token {
                reader.comment(bytes);
            }
        }
        while let Some(token) = reader.lexer.next() {
            reader.take(token);
        }
        if !reader.outer.is_empty() {
            reader.faults.push(self.message(UNCLOSED));
        }
        reader.faults.extend(self.unclosed_comment());
        (reader.tree, reader.faults)
    }
}

impl TreeReader<'_> {
    fn take(&mut self, token: Token) {
        match token {
            Token::Open => self.open(),
            Token::Close => match self.outer.pop() {
                Some(outer) => self.branch = outer,
                None => self.end_line(UNOPENED),
            },
            Token::Number(number) => self.number(number),
            Token::Move(word) => self.play(word),
            Token::Null => self.branch.before = self.branch.now.take(),
            Token::Mark(mark) => self.mark(mark),
            Token::Comment(bytes) => self.comment(bytes),
        }
    }

    fn open(&mut self) {
        // With no move before it, a variation is an alternative to the move after it.
        let start = self.branch.before.clone().or_else(|| self.branch.now.clone());
        let variation = Branch::new(start, Numbering::new(true));
        self.outer.push(std::mem::replace(&mut self.branch, variation));
    }

    fn number(&mut self, number: MoveNumber) {
        if let Some(now) = &self.branch.now
            && let Err(cause) = self.branch.numbering.check(number, &now.position)
        {
            self.end_line(&cause);
        }
    }

    fn play(&mut self, word: &[u8]) {
        let from = self.branch.now.clone();
        if let Some(from) = &from {
            match read_move(&from.position, word) {
                Ok(mv) => {
                    let mut annotation = std::mem::take(&mut self.branch.introduction);
                    annotation.mark = Mark::written_in(word);
                    let node = self.tree.add(from.node, mv, annotation);
                    self.branch.now = Some(Place { node, position: after(&from.position, mv) });
                }
                Err(cause) => self.end_line(&cause.to_string()),
            }
        }
        self.branch.before = from;
    }

    /// The annotation of the line's last move, while the line goes on.
    fn last_annotation(&mut self) -> Option<&mut Annotation> {
        self.branch.before.as_ref()?;
        self.tree.note_mut(self.branch.now.as_ref()?.node)
    }

    fn mark(&mut self, mark: Mark) {
        if let Some(annotation) = self.last_annotation() {
            annotation.add_mark(mark);
        }
    }

    fn comment(&mut self, bytes: &[u8]) {
        let text = encoding::decode(bytes);
        match self.last_annotation() {
            Some(annotation) => annotation.add_comment(&text),
            None => self.branch.introduction.add_comment(&text),
        }
    }

    fn end_line(&mut self, cause: &str) {
        if let Some(now) = self.branch.now.take()
            && self.faults.len() < MAX_FAULTS
        {
            self.faults.push(self.game.fault(&self.lexer, &now.position, cause));
        }
    }
}
