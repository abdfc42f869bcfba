//! Reads a document, and keeps even the moves that are not legal.

use std::cell::Cell;
use std::path::Path;

use shakmaty::{Chess, Move};

use super::{Chapter, Document, NodeId};
use crate::chess::{Annotation, Line};
use crate::error::Result;
use crate::files::each_text;
use crate::formats::pgn::tree_reader::{TreeBuilder, TreeReader};
use crate::formats::pgn::written::Remark;
use crate::formats::pgn::{Game, Truncation, Unplayable, WrittenMove, split};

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
        each_text(path, &mut &*bytes, &Cell::new(0), &mut |source, text| {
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
        for remark in game.introduction_remarks() {
            remark.add_to(&mut introduction, game.encoding());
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
            orientation: game.orientation(),
            introduction,
            start: start.clone(),
            root,
        });
        let faults = start.map(|start| TreeReader::new(*game, self, root, start).finish());
        self.faults.extend(faults.into_iter().flatten());
    }
}

impl TreeBuilder for Document {
    fn add_move(&mut self, parent: NodeId, legal: Option<(&Chess, Move)>, written: WrittenMove) -> Option<NodeId> {
        Some(self.add_node(parent, legal, written))
    }

    fn add_remark(&mut self, node: NodeId, remark: Remark) {
        self.nodes[node].written.remarks.push(remark);
    }

    fn promote(&mut self, node: NodeId) {
        let parent = self.ancestor(node, 1);
        self.nodes[parent].children.sort_by_key(|&child| child != node);
    }

    fn ancestor(&self, node: NodeId, plies: usize) -> NodeId {
        self.way_back(node).nth(plies).unwrap_or(node)
    }

    fn line(&self, node: NodeId) -> Line {
        Document::line(self, node)
    }
}
