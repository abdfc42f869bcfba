//! A filled repertoire's new moves as PGN chapters.

use shakmaty::Color;

use crate::book::Library;
use crate::chess::{Annotation, Label, Line, Tree};
use crate::formats::pgn::{tag, write_tree};
use crate::names::Catalog;

/// lichess takes 3,000 moves in a chapter of a study.
const MAX_MOVES: usize = 2500;

/// Why a move is in the tree.
#[derive(Clone, Debug, Default)]
pub(super) struct FillStep {
    /// It is an answer that the user did not have.
    pub(super) is_new: bool,
    /// The user's first choice. It stays where only another leads to new moves, or that would become the main one.
    pub(super) is_favourite: bool,
    /// A sentence for its comment.
    pub(super) reason: Option<String>,
    pub(super) transposes: bool,
}

/// The lines that lead to new answers, with each branch's name where it starts.
pub(super) fn write(steps: &Tree<FillStep>, title: &str, owner: Color, library: &Library) -> String {
    let mut is_kept = vec![false; steps.len()];
    for node in (0..steps.len()).rev() {
        is_kept[node] |= steps.children(node).any(|(child, _, step)| is_kept[child] || step.is_new);
    }
    let mut chapters = vec![Tree::new(steps.start().clone())];
    let mut waiting = vec![(Tree::<FillStep>::ROOT, Line::default(), Vec::new())];
    while let Some((node, line, annotations)) = waiting.pop() {
        if chapters.last().is_some_and(|chapter| chapter.len() > MAX_MOVES) {
            chapters.push(Tree::new(steps.start().clone()));
        }
        if let Some(chapter) = chapters.last_mut() {
            add_line(chapter, &line, &annotations);
        }
        let is_shown = |child: usize, step: &FillStep| {
            is_kept[child] || step.is_new || (is_kept[node] && (step.is_favourite || step.transposes))
        };
        for (child, mv, step) in steps.children(node).rev().filter(|&(child, _, step)| is_shown(child, step)) {
            let next = line.with(mv);
            let note = annotation(library, &line, &next, step);
            waiting.push((child, next, [&annotations[..], &[note]].concat()));
        }
    }
    let numbered = |number: usize| if number == 1 { title.to_owned() } else { format!("{title}, part {number}") };
    let chapters = (1..).zip(&chapters).filter(|(_, chapter)| chapter.len() > 1);
    // The tags end at the first empty line. Without this one, the opponents' moves would count as the other colour's repertoire.
    let last_tag = format!("\n{}\n\n", tag("Orientation", owner.fold_wb("white", "black")));
    chapters.map(|(number, chapter)| write_tree(&numbered(number), chapter).replacen("\n\n", &last_tag, 1)).collect()
}

fn add_line(chapter: &mut Tree<Annotation>, line: &Line, annotations: &[Annotation]) {
    let mut node = Tree::<Annotation>::ROOT;
    for (&mv, annotation) in line.moves().iter().zip(annotations) {
        let known = chapter.children(node).find(|&(_, known, _)| known == mv).map(|(child, ..)| child);
        node = known.unwrap_or_else(|| chapter.add(node, mv, annotation.clone()));
    }
}

fn annotation(library: &Library, before: &Line, after: &Line, step: &FillStep) -> Annotation {
    let name_of = |line: &Line| library.name_of(line.keys()).as_ref().and_then(Label::name).map(str::to_owned);
    let mut annotation = Annotation::default();
    if let Some(name) = name_of(after).filter(|name| Some(name) != name_of(before).as_ref()) {
        annotation.add_comment(&format!("{}.", deunicode::deunicode(&name)));
    }
    annotation.add_comment(step.reason.as_deref().unwrap_or(""));
    if step.transposes {
        annotation.add_comment("This transposes.");
    }
    annotation
}
