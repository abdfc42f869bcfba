//! Reads movetext with its variations into a tree of the caller's kind.

use shakmaty::{Chess, Move};

use super::fault::LineFault;
use super::lexer::{Lexer, MoveNumber, Token};
use super::limits::MAX_PLIES;
use super::numbering::Numbering;
use super::written::Remark;
use super::{Game, WrittenMove};
use crate::chess::{Line, after, read_move};
use crate::text::excerpt;

/// A broken game reports no more than this, however many variations it has.
const MAX_FAULTS: usize = 100;
/// Finding an earlier position replays the line, so that is done only this far into a game.
const MAX_REPLAYED_PLIES: usize = 1000;

pub(super) trait TreeBuilder {
    /// Adds a move after the others of `parent`, and returns its node if it is kept. `legal` is `None` for a null
    /// move, an illegal one and all that follow them.
    fn add_move(&mut self, parent: usize, legal: Option<(&Chess, Move)>, written: WrittenMove) -> Option<usize>;
    fn add_remark(&mut self, node: usize, remark: Remark);
    /// Makes a move the main line of its position.
    fn promote(&mut self, node: usize);
    fn ancestor(&self, node: usize, plies: usize) -> usize;
    fn line(&self, node: usize) -> Line;
}

#[derive(Clone)]
struct TreePosition {
    node: Option<usize>,
    ply: usize,
    /// `None` once the line has ended.
    position: Option<Chess>,
}

/// The main line or a variation, while it is being read.
struct OpenLine {
    now: TreePosition,
    /// Where its last move was played.
    before: Option<TreePosition>,
    numbering: Numbering,
    /// A variation's first number, until its first move shows where it belongs.
    first_number: Option<MoveNumber>,
    /// The remarks before its first move.
    lead: Vec<Remark>,
}

impl OpenLine {
    fn new(now: TreePosition, numbering: Numbering) -> OpenLine {
        OpenLine { now, before: None, numbering, first_number: None, lead: Vec::new() }
    }
}

pub(super) struct TreeReader<'a, B> {
    game: Game<'a>,
    lexer: Lexer<'a>,
    pub(super) builder: &'a mut B,
    line: OpenLine,
    /// The lines that go on when `line` closes, the main line first.
    outer: Vec<OpenLine>,
    faults: Vec<String>,
    null_moves: u64,
}

impl<'a, B: TreeBuilder> TreeReader<'a, B> {
    pub(super) fn new(game: Game<'a>, builder: &'a mut B, root: usize, start: Chess) -> Self {
        let line = OpenLine::new(TreePosition { node: Some(root), ply: 0, position: Some(start) }, game.numbering());
        TreeReader { game, lexer: game.lexer(), builder, line, outer: Vec::new(), faults: Vec::new(), null_moves: 0 }
    }

    /// Gives the first move the comments between the tags and it.
    pub(super) fn with_introduction(mut self) -> Self {
        self.line.lead = self.game.introduction_remarks();
        self
    }

    /// Reads to the end of the next variation. Returns false at the end of the game.
    pub(super) fn read_variation(&mut self) -> bool {
        while let Some(token) = self.lexer.next() {
            if let Err(fault) = self.take(&token) {
                self.end_line(&fault);
            }
            if token == Token::Close {
                return true;
            }
        }
        false
    }

    /// Reads the rest, and returns the faults that ended lines.
    pub(super) fn finish(mut self) -> Vec<String> {
        while self.read_variation() {}
        if !self.outer.is_empty() {
            self.faults.push(self.game.message(LineFault::Unclosed));
        }
        self.faults.extend(self.game.unclosed_comment());
        self.game.set_null_moves(self.null_moves);
        self.faults
    }

    /// Lets the builder renumber the nodes that later moves can still be added to.
    pub(super) fn with_open_nodes(&mut self, renumber: impl FnOnce(&mut B, &mut [&mut usize])) {
        let lines = self.outer.iter_mut().chain([&mut self.line]);
        let places = lines.flat_map(|line| line.before.iter_mut().chain([&mut line.now]));
        renumber(self.builder, &mut Vec::from_iter(places.filter_map(|place| place.node.as_mut())));
    }

    fn take(&mut self, token: &Token) -> Result<(), LineFault> {
        if let Some(remark) = Remark::of(token, self.lexer.written()) {
            self.add_remark(remark);
        }
        match (token, &self.line.now.position) {
            (Token::Open, _) => {
                // With no move before it, a variation is an alternative to the move after it.
                let start = self.line.before.as_ref().unwrap_or(&self.line.now).clone();
                let variation = OpenLine::new(start, self.line.numbering);
                self.outer.push(std::mem::replace(&mut self.line, variation));
            }
            (Token::Close, _) => {
                let outer = self.outer.pop().ok_or(LineFault::Unopened)?;
                // Brackets may hold nothing but comments.
                for remark in std::mem::replace(&mut self.line, outer).lead {
                    self.add_remark(remark);
                }
            }
            (&Token::Number(number), _) if self.is_at_start_of_variation() => self.line.first_number = Some(number),
            (&Token::Number(number), Some(position)) => self.line.numbering.check(number, position)?,
            (Token::Novelty, Some(position)) => self.lexer.check_novelty(position)?,
            (Token::Move(word), Some(_)) => {
                let legal = self.legal_move(word).inspect_err(|fault| self.end_line(fault));
                self.add_move(legal.ok());
            }
            (Token::Move(_) | Token::Null, position) => {
                self.null_moves += u64::from(position.is_some());
                self.add_move(None);
            }
            _ => {}
        }
        Ok(())
    }

    fn is_at_start_of_variation(&self) -> bool {
        !self.outer.is_empty() && self.line.before.is_none()
    }

    fn legal_move(&mut self, word: &[u8]) -> Result<Move, LineFault> {
        if let Some(number) = self.line.first_number.take() {
            self.place_variation(number, word)?;
        }
        let position = self.line.now.position.as_ref().filter(|_| self.line.now.ply < MAX_PLIES);
        Ok(read_move(position.ok_or(LineFault::TooLong)?, word)?)
    }

    fn add_move(&mut self, mv: Option<Move>) {
        let from = &self.line.now;
        let legal = from.position.as_ref().zip(mv);
        let lead = std::mem::take(&mut self.line.lead);
        let written = WrittenMove { word: self.lexer.written().into(), lead, remarks: Vec::new() };
        let node = from.node.and_then(|parent| self.builder.add_move(parent, legal, written));
        // A variation may have been written before the move that it is an alternative to.
        if let Some(node) = node.filter(|_| !self.is_at_start_of_variation()) {
            self.builder.promote(node);
        }
        let next = TreePosition { node, ply: from.ply + 1, position: legal.map(|(position, mv)| after(position, mv)) };
        self.line.before = Some(std::mem::replace(&mut self.line.now, next));
    }

    fn add_remark(&mut self, remark: Remark) {
        if self.line.before.is_none() {
            self.line.lead.push(remark);
        } else if let Some(node) = self.line.now.node {
            self.builder.add_remark(node, remark);
        }
    }

    /// Moves the start of a variation to where its first number says, since people also write one
    /// some moves late, or as a continuation.
    fn place_variation(&mut self, number: MoveNumber, word: &[u8]) -> Result<(), LineFault> {
        let written_at = self.line.now.position.as_ref();
        let plies_back = written_at.and_then(|position| self.line.numbering.plies_back(number, position)).unwrap_or(0);
        if plies_back != 0 {
            self.line.now = self.numbered_position(plies_back, number, word)?;
        }
        self.line.now.position.as_ref().map_or(Ok(()), |position| self.line.numbering.check(number, position))
    }

    /// The one position with this number in which the variation's first move is legal.
    #[cold]
    fn numbered_position(&self, plies_back: i64, number: MoveNumber, word: &[u8]) -> Result<TreePosition, LineFault> {
        let mut places = Vec::from_iter(self.position_before(plies_back));
        // Some leave the ellipsis out of Black's numbers.
        if !number.is_blacks {
            places.extend(self.position_before(plies_back - 1));
        }
        places.retain(|place| place.position.as_ref().is_some_and(|position| read_move(position, word).is_ok()));
        let dots = if number.is_blacks { "..." } else { "." };
        let start = format!("{}{dots} {}", number.value, excerpt(&String::from_utf8_lossy(word)));
        match &places[..] {
            [place] => Ok(place.clone()),
            [] => Err(LineFault::StrayVariation(start)),
            _ => Err(LineFault::AmbiguousVariation(start)),
        }
    }

    /// A position on the line that the variation branches from; -1 is the one after its last move.
    fn position_before(&self, plies: i64) -> Option<TreePosition> {
        let from = &self.line.now;
        match plies {
            -1 => Some(self.outer.last()?.now.clone()).filter(|now| now.ply == from.ply + 1),
            0 => Some(from.clone()),
            _ if from.ply > MAX_REPLAYED_PLIES => None,
            _ => {
                let plies = usize::try_from(plies).ok()?;
                let ply = from.ply.checked_sub(plies)?;
                let node = self.builder.ancestor(from.node?, plies);
                Some(TreePosition { node: Some(node), ply, position: Some(self.builder.line(node).position().clone()) })
            }
        }
    }

    fn end_line(&mut self, fault: &LineFault) {
        if let Some(position) = self.line.now.position.take()
            && self.faults.len() < MAX_FAULTS
        {
            self.faults.push(self.game.fault(&self.lexer, &position, fault));
        }
    }
}

impl Game<'_> {
    /// What stands between the tags and the first move.
    pub(super) fn introduction_remarks(&self) -> Vec<Remark> {
        let mut lexer = self.introduction();
        std::iter::from_fn(|| Some(Remark::of(&lexer.next()?, lexer.written()))).flatten().collect()
    }
}
