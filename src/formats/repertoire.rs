//! A PGN file of variations as a book: every move counts, and results do not. Played games weigh by their number.

use std::cell::Cell;
use std::collections::HashSet;

use shakmaty::{ByColor, Chess, Color, Move, Position};

use super::{Chapters, GameFilter, Summary, pgn, read_filtered};
use crate::book::{BookBytes, Edge, MemoryBook, PackedMove, Record};
use crate::chess::{Annotation, Key, KeyMap, Mark, Results, Tree};
use crate::error::{Error, Result};
use crate::files::each_text;
use crate::report::Report;
use crate::text::excerpt;
use crate::threads::cores;

const MAIN_LINE_WEIGHT: u64 = 10;
/// A repertoire is held in memory. The largest published ones have a tenth of this.
const MAX_MOVES: usize = 2_000_000;
const WEIGHT_WORD: &str = "weight";
const TRANSPOSES: &str = ", transposes";

/// How much its author recommends a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Recommendation {
    /// Marked as bad, or a lesson's wrong answer.
    Avoided,
    Alternative,
    /// The first move listed, inside a variation.
    FirstChoice,
    MainLine,
}

impl Recommendation {
    /// `highest` is the best recommendation among the position's moves, from any chapter.
    pub(crate) fn weight(self, highest: Recommendation) -> u64 {
        match self {
            Recommendation::Avoided => 0,
            _ if self == highest => MAIN_LINE_WEIGHT,
            _ => 1,
        }
    }
}

pub(crate) struct RepertoireMove<'a> {
    pub(crate) key: Key,
    pub(crate) mover: Color,
    pub(crate) mv: Move,
    pub(crate) recommendation: Recommendation,
    pub(crate) annotation: &'a Annotation,
    /// The line has come through an avoided move.
    pub(crate) follows_mistake: bool,
}

impl RepertoireMove<'_> {
    /// The weight that its comment gives it, as in an exported tree.
    pub(crate) fn given_weight(&self) -> Option<u64> {
        split_comment(self.annotation.comment.as_deref()?).0
    }
}

/// How a chapter's moves are taken.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ChapterOptions {
    pub(crate) max_ply: usize,
    /// Whose bad moves are not to be played.
    pub(crate) avoids_mistakes: ByColor<bool>,
    /// In a lesson, the side whose variations are wrong answers.
    pub(crate) student: Option<Color>,
}

impl ChapterOptions {
    fn whole(student: Option<Color>) -> ChapterOptions {
        ChapterOptions { max_ply: usize::MAX, avoids_mistakes: ByColor { white: true, black: true }, student }
    }
}

/// Visits a chapter's moves.
pub(crate) fn each_choice(
    tree: &Tree<Annotation>,
    reading: ChapterOptions,
    mut visit: impl FnMut(RepertoireMove) -> Result<()>,
) -> Result<()> {
    struct Fork {
        node: usize,
        key: Key,
        position: Chess,
        ply: usize,
        is_main_line: bool,
        follows_mistake: bool,
    }
    let mut waiting = vec![Fork {
        node: Tree::<Annotation>::ROOT,
        key: Key::of(tree.start()),
        position: tree.start().clone(),
        ply: 0,
        is_main_line: true,
        follows_mistake: false,
    }];
    while let Some(Fork { node, key, position, ply, is_main_line, follows_mistake }) = waiting.pop() {
        let mover = position.turn();
        let mut next_recommendation = if is_main_line { Recommendation::MainLine } else { Recommendation::FirstChoice };
        for (child, mv, annotation) in tree.children(node).filter(|_| ply < reading.max_ply) {
            let is_wrong_answer = reading.student == Some(mover) && next_recommendation == Recommendation::Alternative;
            let mut recommendation = Recommendation::Avoided;
            if !(annotation.is_bad() || is_wrong_answer) || !reading.avoids_mistakes[mover] {
                recommendation = next_recommendation;
                next_recommendation = Recommendation::Alternative;
            }
            visit(RepertoireMove { key, mover, mv, recommendation, annotation, follows_mistake })?;
            // What follows only shows why it is wrong.
            if is_wrong_answer && recommendation == Recommendation::Avoided {
                continue;
            }
            let mut next = position.clone();
            waiting.push(Fork {
                node: child,
                key: key.play(&mut next, mv),
                position: next,
                ply: ply + 1,
                is_main_line: recommendation == Recommendation::MainLine,
                follows_mistake: follows_mistake || recommendation == Recommendation::Avoided,
            });
        }
    }
    Ok(())
}

/// What the chapters say of one move.
struct ListedMove {
    /// Its place in the file, which decides between equal weights.
    place: u32,
    recommendation: Recommendation,
    mark: Option<Mark>,
    /// The chapters that have it in their main lines.
    games: u32,
}

/// Gathers the moves of a repertoire's chapters.
#[derive(Default)]
pub(crate) struct RepertoireReader {
    choices: foldhash::HashMap<(Key, PackedMove), ListedMove>,
    /// Few moves have one.
    weights: foldhash::HashMap<(Key, PackedMove), u64>,
    comments: KeyMap<Vec<(PackedMove, String)>>,
    /// Chapters that share moves often repeat their comments.
    said: HashSet<(Key, PackedMove, String)>,
    starts: Vec<Chess>,
    /// The chapters that are played games, less the others.
    lead_of_games: i64,
}

impl RepertoireReader {
    fn add_chapter(&mut self, tree: &Tree<Annotation>, student: Option<Color>) -> Result<()> {
        if Key::of(tree.start()) != Key::START {
            self.starts.push(tree.start().clone());
        }
        each_choice(tree, ChapterOptions::whole(student), |choice| self.add(&choice))
    }

    pub(crate) fn add(&mut self, choice: &RepertoireMove) -> Result<()> {
        let &RepertoireMove { key, recommendation, annotation, .. } = choice;
        let mv = PackedMove::of(choice.mv);
        if self.choices.len() > MAX_MOVES {
            return Err(Error::Data(format!(
                "the PGN is over the limit of {MAX_MOVES} moves for a repertoire; make a book of its games with `tabiya build`"
            )));
        }
        let place = self.choices.len() as u32;
        let known = self.choices.entry((key, mv)).or_insert(ListedMove { place, recommendation, mark: None, games: 0 });
        known.games += u32::from(recommendation == Recommendation::MainLine);
        known.recommendation = known.recommendation.max(recommendation);
        // A bad mark that is ignored is not kept, or the move would never be played.
        if let Some(mark) = annotation.mark.filter(|mark| !mark.is_bad() || recommendation == Recommendation::Avoided) {
            known.mark = Some(mark.after(known.mark));
        }
        let (weight, comment) = split_comment(annotation.comment.as_deref().unwrap_or(""));
        if let Some(weight) = weight {
            self.weights.entry((key, mv)).and_modify(|known| *known = weight.max(*known)).or_insert(weight);
        }
        if !comment.is_empty() && self.said.insert((key, mv, comment.to_owned())) {
            self.comments.entry(key).or_default().push((mv, comment.to_owned()));
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<MemoryBook> {
        let mut choices = Vec::from_iter(std::mem::take(&mut self.choices));
        choices.sort_unstable_by_key(|((key, _), choice)| (*key, choice.place));
        let positions = choices.chunk_by(|((one, _), _), ((other, _), _)| one == other);
        let book = MemoryBook::of(positions.map(|moves| Ok(self.position(moves))))?;
        Ok(MemoryBook {
            starts: self.starts,
            written_weights: self.weights.keys().map(|&(key, _)| key).collect(),
            ..book
        })
    }

    fn position(&self, moves: &[((Key, PackedMove), ListedMove)]) -> (Key, Record) {
        let ((key, _), _) = moves[0];
        // One chapter's warning holds for all of them.
        let standing = |choice: &ListedMove| {
            if choice.mark.is_some_and(Mark::is_bad) { Recommendation::Avoided } else { choice.recommendation }
        };
        let highest = moves.iter().map(|(_, choice)| standing(choice)).max().unwrap_or(Recommendation::MainLine);
        let edges = moves.iter().map(|&((_, mv), ref choice)| {
            let games = (self.lead_of_games > 0).then_some(choice.games);
            let weight = standing(choice).weight(highest) * u64::from(games.unwrap_or(1).max(1));
            Edge {
                weight: Some(self.weights.get(&(key, mv)).copied().unwrap_or(weight)),
                results: games.map(|_| Results::default()),
                unfinished: games.unwrap_or(0),
                annotation: Annotation { mark: choice.mark, comment: None },
                ..Edge::new(mv)
            }
        });
        let mut record = Record { edges: edges.collect(), ..Record::default() };
        for (mv, comment) in self.comments.get(&key).into_iter().flatten() {
            record.edge_mut(*mv).annotation.add_comment(comment);
        }
        (key, record)
    }
}

/// The comment that gives a move its weight in an exported tree.
pub(crate) fn weight_comment(weight: u64, transposes: bool) -> String {
    format!("{WEIGHT_WORD} {weight}{}", if transposes { TRANSPOSES } else { "" })
}

/// The word after a comment's first, if that is `weight` and a number follows, and the rest of the comment.
fn weight_word(comment: &str) -> Option<(&str, &str)> {
    let (name, rest) = comment.split_at_checked(WEIGHT_WORD.len())?;
    let rest = rest.trim_start_matches([' ', ':', '=']);
    let is_weight =
        name.eq_ignore_ascii_case(WEIGHT_WORD) && rest.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    let end = rest.find(TRANSPOSES).into_iter().chain(rest.find(' ')).min().unwrap_or(rest.len());
    is_weight.then(|| rest.split_at(end))
}

/// The weight that a comment starts with, and the rest of it.
fn split_comment(comment: &str) -> (Option<u64>, &str) {
    match weight_word(comment)
        .and_then(|(word, rest)| Some((word.trim_end_matches([',', ';', '.']).parse().ok()?, rest)))
    {
        Some((weight, rest)) => (Some(weight), rest.strip_prefix(TRANSPOSES).unwrap_or(rest).trim_start()),
        None => (None, comment),
    }
}

fn mistyped_weight(annotation: &Annotation) -> Option<String> {
    let comment = annotation.comment.as_deref()?;
    let (word, _) = weight_word(comment).filter(|_| split_comment(comment).0.is_none())?;
    Some(format!("`{WEIGHT_WORD} {}` is taken for a comment; a weight is a whole number from 0", excerpt(word)))
}

/// What a reading thread has made of a chapter.
struct ReadChapter {
    tree: Option<Tree<Annotation>>,
    student: Option<Color>,
    /// It has a result and no variations, and is not read as somebody's repertoire.
    is_game: bool,
    summary: Summary,
}

impl ReadChapter {
    fn of(game: &pgn::Game, filter: &GameFilter, owner: Option<Color>) -> ReadChapter {
        let mut summary = Summary::default();
        let tree = summary.admit(game, filter).map(|start| {
            let (tree, faults) = game.tree(start);
            summary.note_faults(faults);
            tree.notes().filter_map(mistyped_weight).for_each(|cause| summary.warn(game.message(&cause)));
            tree
        });
        let is_one_line = tree.as_ref().is_some_and(|tree| (0..tree.len()).all(|node| tree.children(node).count() < 2));
        let is_game = owner.is_none() && game.outcome().is_some() && is_one_line;
        ReadChapter { tree, student: game.student(owner), is_game, summary }
    }
}

/// Both sides' moves in some files, with their marks and comments. With an `owner`, only that colour's chapters.
pub(super) fn read(files: &[BookBytes], owner: Option<Color>, report: &mut dyn Report) -> Result<MemoryBook> {
    let filter = GameFilter { chapters: Chapters::Repertoire(owner), ..GameFilter::default() };
    let (repertoire, summary) = read_filtered(&[], &filter, report, |filter, report| {
        let mut repertoire = RepertoireReader::default();
        let mut summary = Summary::default();
        for file in files {
            let work = |(): &mut (), batch: &pgn::Batch| {
                Ok(Vec::from_iter(batch.games().map(|game| ReadChapter::of(&game, filter, owner))))
            };
            let deliver = |chapters: Vec<ReadChapter>| {
                for chapter in chapters {
                    repertoire.lead_of_games += if chapter.is_game { 1 } else { -1 };
                    let added = chapter.tree.map_or(Ok(()), |tree| repertoire.add_chapter(&tree, chapter.student));
                    added.map_err(|error| Error::data(file.path(), error))?;
                    summary.absorb(chapter.summary, report);
                }
                Ok(())
            };
            let read_all = |read: pgn::ReadText| each_text(file.path(), &mut file.stream(), &Cell::new(0), read);
            pgn::scan_texts(read_all, pgn::Truncation::Refuse, &mut vec![(); cores()], work, deliver)?;
        }
        Ok((repertoire, summary))
    })?;
    let names = Vec::from_iter(files.iter().map(|file| file.path().display().to_string())).join(", ");
    if repertoire.choices.is_empty() {
        return Err(Error::Data(format!("{names}: as PGN it holds no moves ({summary}); unpack a packed book first")));
    }
    if summary.has_unusable_games() {
        report.warn(&format!("{names}: {summary}"));
    }
    repertoire.finish()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::book::Source;
    use crate::chess::{Line, line_of, san, seeded};

    fn stored(pgn: &str) -> [BookBytes; 1] {
        [BookBytes::in_memory("t.pgn", pgn.as_bytes().to_vec())]
    }

    fn moves(pgn: &str, after: &str) -> Vec<String> {
        let book = read(&stored(pgn), None, &mut Vec::new()).unwrap();
        let line = Line::read(after).unwrap();
        let describe = |edge: &Edge| {
            let mark = edge.annotation.mark.map_or("", |mark| mark.symbol());
            let comment = edge.annotation.comment.as_deref().unwrap_or("");
            format!("{}{mark} {} {comment}", san(line.position(), edge.mv), edge.weight.unwrap()).trim().to_owned()
        };
        book.node(line.key(), line.position()).unwrap().edges.iter().map(describe).collect()
    }

    #[test]
    fn chapters_join_by_position_and_a_warning_holds_for_all() {
        let pgn = "1. d4 Nf6 2. c4 g5 {wild} (2... e6! {solid}) (2... c6) 3. Bxg5 *\n1. c4 Nf6 2. d4 g5?? {drops a pawn} (2... e6 {solid}) *";
        assert_eq!(moves(pgn, "d4 Nf6 c4"), ["g5?? 0 wild drops a pawn", "e6! 10 solid", "c6 1"]);
        assert_eq!(moves(pgn, "d4 Nf6 c4 g5"), ["Bxg5 10"]);
    }

    proptest! {
        #![proptest_config(seeded(200))]
        #[test]
        fn a_game_in_parts_gives_the_standings_of_the_whole(lines in prop::collection::vec(prop::collection::vec(0u8..12, 1..6), 1..20)) {
            let mut tree = Tree::new(Default::default());
            for choices in lines {
                let line = line_of(&choices.iter().map(|choice| choice % 3).collect::<Vec<_>>());
                let mut node = Tree::<Annotation>::ROOT;
                for (&mv, choice) in line.moves().iter().zip(choices) {
                    let known = tree.children(node).find(|(_, known, _)| *known == mv).map(|(child, ..)| child);
                    let annotation = Annotation { mark: (choice > 8).then_some(Mark::Mistake), comment: None };
                    node = known.unwrap_or_else(|| tree.add(node, mv, annotation));
                }
            }
            let gather = |tree: &Tree<Annotation>, found: &mut BTreeSet<_>| {
                each_choice(tree, ChapterOptions::whole(None), |choice| {
                    found.insert((choice.key, PackedMove::of(choice.mv), choice.recommendation, choice.follows_mistake));
                    Ok(())
                })
            };
            let mut whole = BTreeSet::new();
            gather(&tree, &mut whole)?;
            let mut parts = BTreeSet::new();
            pgn::each_game(std::path::Path::new("t.pgn"), &mut pgn::write_tree("", &tree).as_bytes(), |game| {
                game.tree_in_parts(Default::default(), |part| gather(part, &mut parts)).map(drop)
            })?;
            prop_assert_eq!(parts, whole);
        }
    }

    #[test]
    fn a_comment_can_give_the_weight() {
        let pgn =
            format!("1. e4 {{{} by test}} (1. d4 {{weight 0}}) (1. c4 {{weight matters}}) *", weight_comment(42, true));
        assert_eq!(moves(&pgn, ""), ["e4 42 by test", "d4 0", "c4 1 weight matters"]);
        let typed = "1. e4 {Weight: 20} (1. d4 {weight 1.5}) (1. c4 {weight -3}) *";
        assert_eq!(moves(typed, ""), ["e4 20", "d4 1 weight 1.5", "c4 1 weight -3"]);
        let mut warnings = Vec::new();
        read(&stored(typed), None, &mut warnings).unwrap();
        assert_eq!(warnings.len(), 2);
    }
}
