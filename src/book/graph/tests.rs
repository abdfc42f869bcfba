use proptest::prelude::*;

use super::*;
use crate::book::{MemoryBook, Source};
use crate::chess::{KeySet, Results, line_of, seeded};

/// A book in which each line has so many games, listed in the order of its keys and not yet linked.
pub(crate) fn book_of(lines: impl IntoIterator<Item = (Line, u32)>) -> MemoryBook {
    let mut book = MemoryBook::default();
    for (line, draws) in lines {
        for (&key, &mv) in line.keys().iter().zip(line.moves()) {
            let index = book.graph.index_or_list(key).unwrap();
            book.update(index, |record| {
                *record.edge_mut(PackedMove::of(mv)).results.get_or_insert_default() +=
                    Results { draws, ..Results::default() };
            });
        }
    }
    MemoryBook::of(book.records().unwrap()).unwrap()
}

fn read(text: &str) -> Line {
    Line::read(text).unwrap()
}

fn linked(lines: &[&str]) -> Graph {
    let mut graph = book_of(lines.iter().map(|text| (read(text), 1))).graph;
    graph.link_whole().unwrap();
    graph
}

fn chance_of(graph: &Graph, moves: &str) -> f64 {
    let mut even = Vec::new();
    graph.share_out(&mut even);
    graph.forward(graph.one_game(), |step| even[step.at])[graph.index(read(moves).key()).unwrap()]
}

#[test]
fn transpositions_add_up_whatever_their_length() {
    let graph = linked(&["e4 e5 Nf3 Nc6", "e3 e6 e4 e5", "Nf3 e5 e4", "d4"]);
    assert_eq!(chance_of(&graph, "e4 e5"), 0.5);
    assert_eq!(chance_of(&graph, "e4 e5 Nf3 Nc6"), 0.75);
}

#[test]
fn a_repetition_counts_once() {
    let graph = linked(&["Nf3 Nf6 Ng1 Ng8 e4 e5"]);
    assert_eq!((chance_of(&graph, ""), chance_of(&graph, "e4 e5")), (1.0, 0.5));
}

#[test]
fn bridges_find_what_is_one_move_away() {
    let mut graph = book_of([(read("e4"), 1)]).graph;
    for moves in ["e4 c5", "e4 c5 Nf3", "a3 a6 h3"] {
        graph.list(read(moves).key(), []).unwrap();
    }
    assert_eq!(graph.link_whole().unwrap(), 1);
    assert_eq!(graph.line(graph.reached().last().unwrap()).movetext(), "1. e4 c5 2. Nf3");
}

#[test]
fn castling_links_in_either_spelling_and_an_illegal_move_does_not() {
    let line = read("e4 e5 Nf3 Nf6 Bc4 Bc5");
    let mut graph = Graph::default();
    let moves = ["e1g1", "e1h1", "e1e3"].map(|mv| PackedMove::read(mv).unwrap());
    let index = graph.list(line.key(), moves).unwrap();
    graph.link(vec![line], as_listed).unwrap();
    assert_eq!(Vec::from_iter(graph.steps_from(index).map(|step| step.mv.is_castle())), [true, true]);
    assert_eq!(Vec::from_iter(graph.unlinked(index)), [(2, moves[2])]);
}

#[test]
fn a_walk_stops_at_the_limit_of_positions() {
    let every_move = |_: &Graph, here: &Reached, onward: &mut Onward| {
        onward.moves.extend(here.position.legal_moves());
        Ok(())
    };
    let mut graph = Graph::default();
    assert!(graph.link(vec![Line::default()], every_move).unwrap_err().to_string().contains("over the limit"));
    assert_eq!(graph.len(), MAX_POSITIONS);
}

proptest! {
    #![proptest_config(seeded(100))]
    #[test]
    fn each_position_comes_once_by_a_shortest_way(games in prop::collection::vec(prop::collection::vec(0u8..3, 0..70), 1..20)) {
        let lines: Vec<Line> = games.iter().map(|choices| line_of(choices)).collect();
        let mut graph = book_of(lines.iter().map(|line| (line.clone(), 1))).graph;
        prop_assert_eq!(graph.link_whole()?, 0);
        let keys: KeySet = lines.iter().flat_map(Line::keys).copied().collect();
        prop_assert_eq!(graph.len(), keys.len());
        let mut has_left = vec![false; graph.len()];
        for step in graph.steps_in_order() {
            prop_assert!(!has_left[step.to]);
            has_left[step.from] = true;
        }
        for line in &lines {
            for (ply, key) in line.keys().iter().enumerate() {
                let index = graph.index(*key).unwrap();
                prop_assert!(graph.ply(index) <= ply);
                prop_assert_eq!(graph.line(index).keys().to_vec(), graph.keys(index));
                prop_assert_eq!(Key::of(&graph.replay(index).position), *key);
            }
        }
    }
}
