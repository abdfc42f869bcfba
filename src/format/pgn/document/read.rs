//! Reads a document by its brackets alone, and holds the result to the usual reader's.

use std::cell::Cell;
use std::path::Path;

use shakmaty::Chess;

use super::{Chapter, Document, DocumentNode, NodeId, Remark};
use crate::chess::{Annotation, Tree, after, read_move};
use crate::error::Result;
use crate::format::pgn::lexer::Token;
use crate::format::pgn::split::split;
use crate::format::pgn::{Game, Truncation, Unplayable};
use crate::format::unpack;

const MISPLACED: &str = "has a variation that is not right after the move which it replaces; put it there";

/// A node, with its position where that is known.
#[derive(Clone)]
struct Place {
    node: NodeId,
    position: Option<Chess>,
}

/// A line being read.
struct Branch {
    now: Place,
    /// Where its last move was played.
    before: Option<Place>,
    lead: Vec<Remark>,
}

impl Document {
    pub(crate) fn read(path: &Path, bytes: &[u8]) -> Result<Document> {
        let bom = encoding_rs::Encoding::for_bom(bytes);
        let mut document = Document {
            chapters: Vec::new(),
            nodes: Vec::new(),
            encoding: encoding_rs::UTF_8,
            has_bom: bom.is_some(),
            line_end: if bytes.contains(&b'\r') && bytes.contains(&b'\n') { "\r\n" } else { "\n" },
            faults: Vec::new(),
        };
        let mut games = 0;
        unpack::each_text(path, &mut &*bytes, &Cell::new(0), &mut |source, text| {
            split(source, text, Truncation::Refuse, &mut games, &mut |batch| {
                // UTF-16 is read as UTF-8, and so written.
                document.encoding = batch.encoding;
                for game in batch.parts() {
                    document.read_chapter(&game);
                }
                Ok(())
            })
        })?;
        Ok(document)
    }

    fn read_chapter(&mut self, game: &Game) {
        let start = match game.number().map(|_| game.start()) {
            Some(Ok(start)) => Some(start),
            Some(Err(Unplayable::Fen(fault))) => {
                self.faults.push(fault);
                None
            }
            Some(Err(Unplayable::Variant)) | None => None,
        };
        let root = self.add_root(start.as_ref());
        let mut introduction = Annotation::default();
        for token in game.introduction() {
            if let Token::Comment(text) = token {
                introduction.add_comment(&game.decode(text));
            }
        }
        let moves = game.moves_place();
        let has_ending = !game.bytes()[moves.end..].trim_ascii().is_empty();
        let result = game.raw_tag("Result").filter(|_| game.outcome().is_some()).unwrap_or(b"*");
        self.chapters.push(Chapter {
            bytes: game.bytes().to_vec(),
            moves,
            ending: if has_ending { Vec::new() } else { result.to_vec() },
            is_new: false,
            title: game.title(),
            introduction,
            start: start.clone(),
            root,
        });
        let Some(start) = start else { return };
        self.read_moves(game, Place { node: root, position: Some(start.clone()) });
        let (tree, faults) = game.tree(start);
        if faults.is_empty() && !self.is_like(root, &tree) {
            self.faults.push(game.message(MISPLACED));
        }
        self.faults.extend(faults);
    }

    fn read_moves(&mut self, game: &Game, root: Place) {
        let mut lexer = game.lexer();
        let mut branch = Branch { now: root, before: None, lead: Vec::new() };
        let mut outer = Vec::new();
        while let Some(token) = lexer.next() {
            let written = lexer.written();
            match token {
                Token::Number(_) => {}
                Token::Open => {
                    let start = branch.before.clone().unwrap_or_else(|| branch.now.clone());
                    outer.push(std::mem::replace(&mut branch, Branch { now: start, before: None, lead: Vec::new() }));
                }
                Token::Close => {
                    let Some(resumed) = outer.pop() else { continue };
                    // Brackets round nothing but comments.
                    for remark in std::mem::replace(&mut branch, resumed).lead {
                        self.remark(&mut branch, remark);
                    }
                }
                Token::Move(_) | Token::Null => self.play(&mut branch, written),
                Token::Comment(_) => self.remark(&mut branch, Remark::Comment(written.to_vec())),
                // As a comment it is kept, and cannot end the game once its variation is promoted.
                Token::Aside => {
                    let words: Vec<u8> = written.iter().copied().filter(|byte| !b"{}".contains(byte)).collect();
                    self.remark(&mut branch, Remark::Comment([b"{", &words[..], b"}"].concat()));
                }
                Token::Mark(mark) => self.remark(&mut branch, Remark::Mark(mark, written.to_vec())),
                Token::Sign | Token::Novelty => self.remark(&mut branch, Remark::Sign(written.to_vec())),
            }
        }
    }

    fn play(&mut self, branch: &mut Branch, word: &[u8]) {
        let from = branch.now.position.as_ref();
        let step = from.and_then(|position| Some((position, read_move(position, word).ok()?)));
        let node = DocumentNode {
            mv: step.map(|(_, mv)| mv),
            key: step.zip(self.nodes[branch.now.node].key).map(|((position, mv), key)| key.after(position, mv)),
            word: word.to_vec(),
            lead: std::mem::take(&mut branch.lead),
            ..DocumentNode::default()
        };
        let position = step.map(|(position, mv)| after(position, mv));
        let next = Place { node: self.add_node(branch.now.node, node), position };
        branch.before = Some(std::mem::replace(&mut branch.now, next));
    }

    fn remark(&mut self, branch: &mut Branch, remark: Remark) {
        match branch.before {
            Some(_) => self.nodes[branch.now.node].remarks.push(remark),
            None => branch.lead.push(remark),
        }
    }

    /// Whether a chapter has the same legal moves in the same order.
    fn is_like(&self, root: NodeId, tree: &Tree<Annotation>) -> bool {
        let mut waiting = vec![(root, Tree::<Annotation>::ROOT)];
        while let Some((ours, theirs)) = waiting.pop() {
            let legal = || self.nodes[ours].children.iter().filter_map(|&child| Some((child, self.nodes[child].mv?)));
            if !legal().map(|(_, mv)| mv).eq(tree.children(theirs).map(|(_, mv, _)| mv)) {
                return false;
            }
            waiting.extend(legal().zip(tree.children(theirs)).map(|((ours, _), (theirs, ..))| (ours, theirs)));
        }
        true
    }
}
