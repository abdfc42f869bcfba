//! A game as a tree: every variation, with its marks and comments.

use shakmaty::{Chess, Move};

use super::Game;
use super::game::{UNCLOSED, UNOPENED};
use super::lexer::{Lexer, MoveNumber, Token};
use super::limits::MAX_PLIES;
use super::numbering::Numbering;
use crate::chess::{Annotation, Mark, Tree, after, excerpt, read_move};
use crate::error;

/// A broken game says no more than this, however many variations it has.
const MAX_FAULTS: usize = 100;
/// Finding an earlier position replays the line, so that is done only this far into a game.
const MAX_REPLAYED_PLIES: usize = 1000;
/// The moves in one part of a huge game.
const PART: usize = if cfg!(test) { 2 } else { 20_000 };

/// A node of the tree, with its position.
#[derive(Clone)]
struct Place {
    node: usize,
    ply: usize,
    position: Chess,
}

/// A line being read.
struct Branch {
    /// `None` once the line has ended.
    now: Option<Place>,
    /// Where its last move was played.
    before: Option<Place>,
    numbering: Numbering,
    /// A variation's first number, until its first move shows where it belongs.
    first_number: Option<MoveNumber>,
    /// The comments before its first move.
    introduction: Annotation,
}

impl Branch {
    fn new(start: Option<Place>, numbering: Numbering) -> Branch {
        Branch { now: start, before: None, numbering, first_number: None, introduction: Annotation::default() }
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
    null_moves: u64,
}

impl Game<'_> {
    /// Every variation, with its marks and comments, and the faults that ended lines.
    pub(crate) fn tree(&self, start: Chess) -> (Tree<Annotation>, Vec<String>) {
        let mut reader = TreeReader::new(*self, start);
        while let Some(token) = reader.lexer.next() {
            reader.take(token);
        }
        reader.finish()
    }

    /// As [`Game::tree`], in memory that does not grow with the game. A huge one comes in parts, each
    /// of which repeats the lines that lead to it. Returns the faults.
    pub(crate) fn tree_in_parts(
        &self,
        start: Chess,
        mut visit: impl FnMut(&Tree<Annotation>) -> error::Result<()>,
    ) -> error::Result<Vec<String>> {
        let mut reader = TreeReader::new(*self, start);
        let mut repeated = 0;
        while let Some(token) = reader.lexer.next() {
            let ends_variation = token == Token::Close;
            reader.take(token);
            if ends_variation && reader.tree.len() > PART + 2 * repeated {
                visit(&reader.tree)?;
                reader.drop_closed_variations();
                repeated = reader.tree.len();
            }
        }
        let (tree, faults) = reader.finish();
        visit(&tree)?;
        Ok(faults)
    }
}

impl<'a> TreeReader<'a> {
    fn new(game: Game<'a>, start: Chess) -> TreeReader<'a> {
        let root = Place { node: Tree::<Annotation>::ROOT, ply: 0, position: start.clone() };
        let mut reader = TreeReader {
            game,
            lexer: game.lexer(),
            tree: Tree::new(start),
            branch: Branch::new(Some(root), game.numbering()),
            outer: Vec::new(),
            faults: Vec::new(),
            null_moves: 0,
        };
        for token in game.introduction() {
            if let Token::Comment(bytes) = token {
                reader.comment(bytes);
            }
        }
        reader
    }

    fn finish(mut self) -> (Tree<Annotation>, Vec<String>) {
        if !self.outer.is_empty() {
            self.faults.push(self.game.message(UNCLOSED));
        }
        self.faults.extend(self.game.unclosed_comment());
        self.game.set_null_moves(self.null_moves);
        (self.tree, self.faults)
    }

    /// A position's first sound move stays, since the standing of later ones depends on it.
    fn drop_closed_variations(&mut self) {
        let branches = self.outer.iter_mut().chain([&mut self.branch]);
        let places = branches.flat_map(|branch| branch.before.iter_mut().chain(&mut branch.now));
        let mut ends: Vec<&mut usize> = places.map(|place| &mut place.node).collect();
        self.tree.keep_lines_to(&mut ends, |annotation| !annotation.is_bad());
    }

    fn take(&mut self, token: Token) {
        match token {
            Token::Open => self.open(),
            Token::Close => match self.outer.pop() {
                Some(outer) => self.branch = outer,
                None => self.end_line(UNOPENED),
            },
            Token::Number(number) => self.number(number),
            Token::Move(word) => self.play(word),
            Token::Null => self.null_move(),
            Token::Novelty => self.novelty(),
            Token::Mark(mark) => self.mark(mark),
            Token::Sign | Token::Aside => {}
            Token::Comment(bytes) => self.comment(bytes),
        }
    }

    fn open(&mut self) {
        // With no move before it, a variation is an alternative to the move after it.
        let start = self.branch.before.clone().or_else(|| self.branch.now.clone());
        let variation = Branch::new(start, self.branch.numbering);
        self.outer.push(std::mem::replace(&mut self.branch, variation));
    }

    fn is_at_start_of_variation(&self) -> bool {
        !self.outer.is_empty() && self.branch.before.is_none()
    }

    fn number(&mut self, number: MoveNumber) {
        if self.is_at_start_of_variation() {
            self.branch.first_number = Some(number);
        } else if let Some(now) = &self.branch.now
            && let Err(cause) = self.branch.numbering.check(number, &now.position)
        {
            self.end_line(&cause);
        }
    }

    fn null_move(&mut self) {
        if self.branch.now.is_some() {
            self.null_moves += 1;
        }
        self.branch.before = self.branch.now.take();
    }

    fn novelty(&mut self) {
        if let Some(now) = &self.branch.now
            && let Err(cause) = self.lexer.check_novelty(&now.position)
        {
            self.end_line(&cause);
        }
    }

    fn play(&mut self, word: &[u8]) {
        if let Some(number) = self.branch.first_number.take()
            && let Err(cause) = self.place_variation(number, word)
        {
            self.end_line(&cause);
        }
        let from = self.branch.now.clone();
        if let Some(from) = &from {
            match read_move(&from.position, word) {
                Ok(_) if from.ply >= MAX_PLIES => self.end_line(&format!("is over the limit of {MAX_PLIES} plies")),
                Ok(mv) => self.add(from, mv, Mark::written_in(word)),
                Err(cause) => self.end_line(&cause.to_string()),
            }
        }
        self.branch.before = from;
    }

    fn add(&mut self, from: &Place, mv: Move, mark: Option<Mark>) {
        let annotation = Annotation { mark, ..std::mem::take(&mut self.branch.introduction) };
        let node = self.tree.add(from.node, mv, annotation);
        // A variation may have been written before the move that it is an alternative to.
        if !self.is_at_start_of_variation() {
            self.tree.promote(node);
        }
        self.branch.now = Some(Place { node, ply: from.ply + 1, position: after(&from.position, mv) });
    }

    /// Moves the start of a variation to where its first number says, since people also write one
    /// some moves late, or as a continuation.
    fn place_variation(&mut self, number: MoveNumber, word: &[u8]) -> Result<(), String> {
        let Some(written_at) = self.branch.now.clone() else { return Ok(()) };
        let plies_back = self.branch.numbering.plies_back(number, &written_at.position).unwrap_or(0);
        let place =
            if plies_back == 0 { written_at } else { self.numbered_place(&written_at, plies_back, number, word)? };
        self.branch.numbering.check(number, &place.position)?;
        self.branch.now = Some(place);
        Ok(())
    }

    /// The one position with this number in which the variation's first move is legal.
    #[cold]
    fn numbered_place(&self, from: &Place, plies_back: i64, number: MoveNumber, word: &[u8]) -> Result<Place, String> {
        let mut places = Vec::from_iter(self.place_before(from, plies_back));
        // Some leave the ellipsis out of Black's numbers.
        if !number.is_blacks {
            places.extend(self.place_before(from, plies_back - 1));
        }
        places.retain(|place| read_move(&place.position, word).is_ok());
        let dots = if number.is_blacks { "..." } else { "." };
        let start = format!("has a variation `{}{dots} {}`", number.value, excerpt(&String::from_utf8_lossy(word)));
        match &places[..] {
            [place] => Ok(place.clone()),
            [] => Err(format!("{start} that fits no position with that number")),
            _ => Err(format!("{start} that could be White's or Black's, so put it right after the move it replaces")),
        }
    }

    /// A position on the line that the variation branches from; -1 is the one after its last move.
    fn place_before(&self, from: &Place, plies: i64) -> Option<Place> {
        match plies {
            -1 => self.outer.last()?.now.clone().filter(|now| now.ply == from.ply + 1),
            0 => Some(from.clone()),
            _ if from.ply > MAX_REPLAYED_PLIES => None,
            _ => {
                let plies = usize::try_from(plies).ok()?;
                let ply = from.ply.checked_sub(plies)?;
                let node = self.tree.ancestor(from.node, plies);
                Some(Place { node, ply, position: self.tree.line(node).position().clone() })
            }
        }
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
        let text = self.game.decode(bytes);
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
