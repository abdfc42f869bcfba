use proptest::prelude::*;

use super::*;
use crate::book::{Edge, Evaluation, Node, PackedMove, Value};
use crate::chess::{Line, Mark, Results, Score, seeded};
use crate::formats::tbk::tests::record;

const DEEP: u64 = 100_000;

fn played<M>(mv: M, games: u32, centipawns: Option<i16>) -> Edge<M> {
    let value = centipawns.map(|cp| Value { score: Score::Centipawns(cp), nodes: DEEP });
    Edge { results: Some(Results { wins: games, draws: 0, losses: 0 }), value, ..Edge::new(mv) }
}

fn node<M>(edges: impl Into<Vec<Edge<M>>>) -> Node<M> {
    Node { edges: edges.into(), ..Node::default() }
}

fn search(mv: char, centipawns: i16) -> Option<Evaluation<char>> {
    Some(Evaluation { score: Score::Centipawns(centipawns), best: Some(mv), nodes: DEEP, engine: "".into() })
}

fn ranked(node: &Node<char>) -> Vec<(char, u64, Option<Dropped>)> {
    let candidates = Ranking::default().rank(node, |_| None);
    candidates.iter().map(|candidate| (candidate.edge.mv, candidate.weight, candidate.dropped)).collect()
}

#[test]
fn weights_follow_games_and_values() {
    assert_eq!(ranked(&node([played('a', 3, None), played('b', 5, None)])), [('b', 5, None), ('a', 3, None)]);
    // 100 + 2, and 100/2 + 2/8.
    let valued = node([played('a', 100, Some(20)), played('b', 100, Some(-10))]);
    assert_eq!(ranked(&valued), [('a', 102_000, None), ('b', 50_250, None)]);
    // 1 × 1/3 and 98 × 98/100, compared with 8 + 2.
    let partly = node([played('a', 8, Some(20)), played('b', 1, None), played('c', 98, None)]);
    assert_eq!(ranked(&partly), [('c', 96_040, None), ('a', 10_000, None), ('b', 333, None)]);
    let aged = node([Edge { old_games: 100, ..played('a', 101, None) }, played('b', 7, None)]);
    assert_eq!(ranked(&aged), [('b', 7000, None), ('a', 6000, None)]);
}

#[test]
fn a_short_search_bans_only_a_blunder_and_costs_less_weight() {
    let second = |centipawns, nodes| {
        let mut facts = node([played('a', 100, Some(100)), played('b', 100, Some(centipawns))]);
        facts.edges[1].value = facts.edges[1].value.map(|value| Value { nodes, ..value });
        ranked(&facts)[1]
    };
    assert_eq!(second(-40, DEEP).2, Some(Dropped::Loses(140)));
    assert_eq!(second(-40, 200).2, None);
    assert_eq!(second(-500, 200).2, Some(Dropped::Loses(600)));
    assert!(second(50, 200).1 > second(50, DEEP).1);
}

#[test]
fn an_uncounted_row_is_an_average_move_and_an_unplayed_one_a_rare_move() {
    let row = |mv| Edge { rows: Some(1), ..Edge::new(mv) };
    let unplayed = Edge { results: Some(Results::default()), ..row('d') };
    let found = ranked(&node([played('a', 900, None), played('b', 100, None), row('c'), unplayed]));
    assert_eq!(found, [('a', 900, None), ('c', 500, None), ('b', 100, None), ('d', 1, None)]);
}

#[test]
fn each_reason_can_be_read_off_the_values_beside_it() {
    let mut facts = node([played('a', 9, Some(-30)), played('b', 9, Some(-100)), played('c', 9, Some(-111))]);
    facts.evaluation = search('x', 10);
    let reasons: Vec<_> = ranked(&facts).into_iter().map(|(mv, _, dropped)| (mv, dropped)).collect();
    let expected = [
        ('a', None),
        ('x', Some(Dropped::Outside)),
        ('b', Some(Dropped::FallsBehind(110))),
        ('c', Some(Dropped::Loses(121))),
    ];
    assert_eq!(reasons, expected);
}

#[test]
fn the_engines_move_answers_only_where_the_book_has_no_good_one() {
    let with_search = |edges: Vec<Edge<char>>| Node { evaluation: search('x', 10), ..node(edges) };
    let moves = |node: &Node<char>| {
        ranked(node).into_iter().filter(|known| known.2.is_none()).map(|known| known.0).collect::<String>()
    };
    let mut marked = played('a', 9, Some(10));
    marked.annotation.mark = Some(Mark::Blunder);
    assert_eq!(moves(&with_search(vec![])), "x");
    assert_eq!(moves(&with_search(vec![played('a', 9, Some(-300))])), "x");
    assert_eq!(moves(&with_search(vec![marked])), "x");
    assert_eq!(moves(&with_search(vec![played('a', 9, Some(-30))])), "a");
}

#[test]
fn strongest_goes_by_value_within_its_tolerance_and_else_by_weight() {
    let mv = |text| Line::read(text).unwrap().moves()[0];
    let picks = |edges: Vec<Edge>, tolerance| {
        let candidates = Ranking::default().rank(&node(edges), |_| None);
        let mut rng = super::Rng::seeded(1);
        let pick = |_| Policy::Strongest.pick(&candidates, tolerance, &mut rng).unwrap().edge.mv;
        (0..200).map(pick).collect::<std::collections::HashSet<_>>()
    };
    let valued = vec![played(mv("e4"), 50, Some(20)), played(mv("d4"), 50, Some(30)), played(mv("c4"), 99, None)];
    assert_eq!(picks(valued.clone(), 10), [mv("d4")].into());
    assert_eq!(picks(valued, 11), [mv("d4"), mv("e4")].into());
    assert_eq!(picks(vec![played(mv("e4"), 5, None), played(mv("d4"), 9, None)], 50), [mv("d4")].into());
}

#[test]
fn strongest_favours_a_popular_move_by_no_more_than_the_error_of_the_other() {
    let choice = |games, lead, nodes| {
        let rare = Edge { value: Some(Value { score: Score::Centipawns(lead), nodes }), ..played('b', games, None) };
        let candidates = Ranking::default().rank(&node([played('a', 100_000, Some(0)), rare]), |_| None);
        strongest(&candidates).unwrap().edge.mv
    };
    assert_eq!([choice(25_000, 3, DEEP), choice(25_000, 5, DEEP)], ['a', 'b']);
    // The errors are 11.6 and 1.8.
    assert_eq!([choice(1, 11, DEEP), choice(1, 12, DEEP)], ['a', 'b']);
    assert_eq!([choice(1, 1, 100_000_000), choice(1, 2, 100_000_000)], ['a', 'b']);
}

proptest! {
    #![proptest_config(seeded(1000))]
    #[test]
    fn saving_a_line_never_makes_a_dropped_move_playable(mut book in record(), mv in 1u16..12, min_share in 0u64..40) {
        // The user's line does come before a move that only an engine chose.
        book.edges.retain(Edge::is_human);
        let policy = Ranking { min_share, ..Ranking::default() };
        let mut joined = book.clone();
        let own = Vec::from_iter(Some(PackedMove(mv)).filter(|&mv| book.edge(mv).is_none()));
        joined.edges.extend(own.iter().map(|&mv| Edge { rows: Some(3), ..Edge::new(mv) }));
        let after = policy.rank_with_own(&joined, &own, |_| None);
        let is_played = |mv| after.iter().any(|candidate| candidate.edge.mv == mv && candidate.is_playable());
        for before in policy.rank(&book, |_| None) {
            prop_assert!(before.is_playable() || !is_played(before.edge.mv));
            // Nor does it change the book's own moves.
            prop_assert!(book.edge(before.edge.mv).is_none() || after.contains(&before));
        }
    }

    #[test]
    fn a_ranking_lists_every_move_once_and_plays_nothing_barred_marked_or_weightless(book in record(), barred in 1u16..9) {
        let candidates = Ranking::default().rank(&book, |mv| (mv == PackedMove(barred)).then_some(Dropped::Repetition));
        for edge in &book.without_removed().edges {
            prop_assert_eq!(candidates.iter().filter(|candidate| candidate.edge.mv == edge.mv).count(), 1);
        }
        prop_assert!(candidates.is_sorted_by_key(|candidate| (!candidate.is_playable(), u64::MAX - candidate.weight)));
        for candidate in candidates.iter().filter(|candidate| candidate.is_playable()) {
            prop_assert!(candidate.edge.mv != PackedMove(barred) && candidate.weight > 0 && !candidate.edge.annotation.is_bad());
        }
    }

    #[test]
    fn more_games_and_a_better_value_never_weigh_less(games in 0u32..999, more in 0u32..99, value in -200i16..200, better in 0i16..99) {
        let found = ranked(&node([played('a', games, Some(value)), played('b', games + more, Some(value + better))]));
        let weight = |mv| found.iter().find(|known| known.0 == mv).unwrap().1;
        prop_assert!(weight('b') >= weight('a'));
    }
}
