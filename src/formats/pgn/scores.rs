//! The evaluations in a game's comments, each with the position that it is about.

use shakmaty::{Chess, Color, Move, Position};

use super::evaluation::{Remarked, Subject, looks_like_score, read_comment, read_profile};
use super::lexer::{Lexer, Token};
use super::tree_reader::{TreeBuilder, TreeReader};
use super::written::Remark;
use super::{Game, WrittenMove};
use crate::book::precision::disagreement;
use crate::chess::{FIFTY_MOVE_PLIES, Key, Line, Score};
use crate::text::excerpt;

/// Programs write this depth, or none, for a book move, which was not searched.
const BOOK_DEPTH: u32 = 1;
const START: usize = 0;

pub(crate) struct GameScore {
    pub(crate) key: Key,
    /// For the side to move.
    pub(crate) score: Score,
    /// Where a player searched the position, its side and its move.
    pub(crate) choice: Option<(Color, Move)>,
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
}

#[derive(Default)]
pub(crate) struct GameScores {
    pub(crate) scores: Vec<GameScore>,
    /// The comments that look like scores, and gave none.
    pub(crate) unread: Vec<String>,
    pub(crate) faults: Vec<String>,
}

/// A position of the game or its variations.
#[derive(Clone, Copy)]
struct ScorePlace {
    parent: usize,
    mv: Option<Move>,
    key: Key,
    turn: Color,
    first_reply: Option<Move>,
    /// Its line has repeated a position since the last capture or pawn move, so a search may have seen a draw.
    has_repeated: bool,
    /// The first move of its variation, if that only plays the game's move again.
    echo: Option<usize>,
}

struct ScoreReader {
    start: Chess,
    places: Vec<ScorePlace>,
    remarks: Vec<(usize, Remarked)>,
    profile: Vec<(usize, Remarked)>,
    unread: Vec<(usize, String)>,
}

impl Game<'_> {
    /// It does not read the moves, and so is quick.
    pub(crate) fn has_evaluations(&self) -> bool {
        let text = self.after_tags();
        memchr::memchr2(b'{', b';', text).is_some_and(|first_comment| looks_like_score(&text[first_comment..]))
    }

    pub(crate) fn scores(&self, start: Chess) -> GameScores {
        let mut collector = ScoreReader::new(start.clone());
        collector.add_comments(START, self.introduction());
        // Most games are a main line, which is read several times faster.
        let faults = if self.has_variations() {
            TreeReader::new(*self, &mut collector, START, start).finish()
        } else {
            let mut lexer = self.lexer();
            let fault = self.main_line(start, usize::MAX, |step| {
                collector.add_comments(collector.places.len() - 1, lexer.clone());
                collector.add_place(collector.places.len() - 1, step.mv, step.after);
                lexer.at = step.end;
            });
            collector.add_comments(collector.places.len() - 1, lexer);
            Vec::from_iter(fault)
        };
        GameScores { faults, ..collector.finish() }
    }
}

impl ScoreReader {
    fn new(start: Chess) -> ScoreReader {
        let key = Key::of(&start);
        let turn = start.turn();
        let place =
            ScorePlace { parent: START, mv: None, key, turn, first_reply: None, has_repeated: false, echo: None };
        ScoreReader { start, places: vec![place], remarks: Vec::new(), profile: Vec::new(), unread: Vec::new() }
    }

    fn way_back(&self, place: usize) -> impl Iterator<Item = &ScorePlace> {
        std::iter::successors(self.places.get(place), |place| place.mv.map(|_| &self.places[place.parent]))
    }

    /// Whether the line to a place has had a position since its last capture or pawn move.
    fn has_come_to(&self, place: usize, key: Key) -> bool {
        let mut recent = self.way_back(place).take(FIFTY_MOVE_PLIES as usize);
        let found = recent.find(|earlier| earlier.key == key || earlier.mv.is_some_and(Move::is_zeroing));
        found.is_some_and(|earlier| earlier.key == key)
    }

    fn add_place(&mut self, parent: usize, mv: Move, key: Key) -> usize {
        let from = self.places[parent];
        let has_repeated = !mv.is_zeroing() && (from.has_repeated || self.has_come_to(parent, key));
        let echo = if from.first_reply == Some(mv) { Some(self.places.len()) } else { from.echo };
        self.places[parent].first_reply.get_or_insert(mv);
        self.places.push(ScorePlace {
            parent,
            mv: Some(mv),
            key,
            turn: !from.turn,
            first_reply: None,
            has_repeated,
            echo,
        });
        self.places.len() - 1
    }

    /// Those before the next move.
    fn add_comments(&mut self, place: usize, lexer: Lexer) {
        for token in lexer.take_while(|token| !matches!(token, Token::Move(_) | Token::Null)) {
            if let Token::Comment(text) = token {
                self.add_comment(place, text);
            }
        }
    }

    fn add_comment(&mut self, place: usize, bytes: &[u8]) {
        let text = encoding_rs::UTF_8.decode_without_bom_handling(bytes).0;
        if let Some(profile) = (place == START).then(|| read_profile(&text)).flatten() {
            self.profile = profile;
        } else if let Some(remarked) = read_comment(&text) {
            self.remarks.push((place, remarked));
        } else if looks_like_score(bytes) {
            self.unread.push((place, excerpt(text.trim())));
        }
    }

    /// lichess-bot writes its search as a variation that repeats the move, with the only score at its end.
    fn move_echoed_scores(&mut self) {
        let mut last_echo = None;
        for (place, remarked) in &mut self.remarks {
            let ScorePlace { echo, first_reply, .. } = self.places[*place];
            if let Some(first) = echo.filter(|_| echo != last_echo && first_reply.is_none())
                && remarked.subject == Subject::Position
            {
                *place = first;
                remarked.subject = Subject::SearchForWhite;
            }
            last_echo = echo;
        }
    }

    /// Whether the searches' scores are all White's. The players roughly agree, so the signs tell, where both have any.
    fn are_for_white(&self) -> Option<bool> {
        let is_open =
            |remarked: &Remarked| matches!(remarked.subject, Subject::SearchForMover | Subject::SearchForEither);
        let searches = Vec::from_iter(self.remarks.iter().filter(|(_, remarked)| is_open(remarked)));
        let mut as_whites = 0.0;
        let mut as_movers = 0.0;
        for [(first, one), (second, other)] in searches.array_windows() {
            if self.places[*second].parent == *first {
                as_whites += disagreement(one.score, other.score);
                as_movers += disagreement(one.score, -other.score);
            }
        }
        (as_whites > 2.0 * as_movers || as_movers > 2.0 * as_whites).then_some(as_whites < as_movers)
    }

    fn finish(mut self) -> GameScores {
        let next = |&place: &usize| (place + 1..self.places.len()).find(|&later| self.places[later].parent == place);
        let plies = self.profile.last().map_or(0, |(ply, _)| ply + 1);
        let main_line = Vec::from_iter(std::iter::successors(Some(START), next).take(plies));
        self.move_echoed_scores();
        self.remarks.extend(self.profile.iter().filter_map(|&(ply, remarked)| Some((*main_line.get(ply)?, remarked))));
        let mut is_scored = vec![false; self.places.len()];
        for &(place, _) in &self.remarks {
            is_scored[place] = true;
        }
        self.remarks.retain(|(_, remarked)| remarked.depth.is_none_or(|depth| depth > BOOK_DEPTH));
        let are_for_white = self.are_for_white();
        let mut found = GameScores::default();
        found.unread.extend(self.unread.drain(..).filter(|&(place, _)| !is_scored[place]).map(|(_, text)| text));
        for &(place, Remarked { subject, score, depth, nodes }) in &self.remarks {
            let after = self.places[place];
            let mv = after.mv.filter(|_| subject != Subject::Position);
            let ScorePlace { key, turn, has_repeated, .. } =
                if mv.is_some() { self.places[after.parent] } else { after };
            let is_whites = match subject {
                Subject::Position | Subject::SearchForWhite => Some(true),
                Subject::SearchForMover => are_for_white.or(Some(false)),
                Subject::SearchForEither => are_for_white.or(turn.is_white().then_some(true)),
            };
            match is_whites {
                _ if has_repeated || after.has_repeated => {}
                Some(is_whites) => {
                    let score = if is_whites { score.seen_by(turn) } else { score };
                    found.scores.push(GameScore { key, score, choice: mv.map(|mv| (turn, mv)), depth, nodes });
                }
                None => found.unread.push(format!("{score}, which could be either side's")),
            }
        }
        found
    }
}

impl TreeBuilder for ScoreReader {
    fn add_move(&mut self, parent: usize, legal: Option<(&Chess, Move)>, written: WrittenMove) -> Option<usize> {
        for remark in written.lead {
            self.add_remark(parent, remark);
        }
        let (position, mv) = legal?;
        Some(self.add_place(parent, mv, self.places[parent].key.after(position, mv)))
    }

    fn add_remark(&mut self, node: usize, remark: Remark) {
        if let Some(text) = remark.text() {
            self.add_comment(node, text);
        }
    }

    fn promote(&mut self, _: usize) {}

    fn ancestor(&self, node: usize, plies: usize) -> usize {
        (0..plies).fold(node, |node, _| self.places[node].parent)
    }

    fn line(&self, node: usize) -> Line {
        Line::new(self.start.clone()).followed_by_reverse(self.way_back(node).filter_map(|place| place.mv))
    }
}
