use proptest::prelude::*;

use super::*;
use crate::chess::{Line, Results, line_of, seeded};

fn reread(bytes: &[u8]) -> Result<AbkTree> {
    AbkTree::read(&BookBytes::in_memory("t.abk", bytes.to_vec()))
}

fn tree_of(line: &Line, results: Results) -> AbkTree {
    let mut tree = AbkTree::new(Path::new("t.abk"));
    let mut parent = None;
    for (ply, (position, mv)) in line.steps().enumerate() {
        parent =
            Some(tree.add(parent, ply, shakmaty::Position::turn(&position), &AbkMove { mv, priority: 7, results }));
    }
    tree
}

#[test]
fn records_are_laid_out_as_arena_has_them() {
    let line = Line::read("e4 d5 exd5 c6 dxc6 Nf6 cxb7 e6 bxa8=N Be7 a3 O-O").unwrap();
    let tree = tree_of(&line, Results { wins: 3, draws: 2, losses: 1 });
    let e4 = [12, 28, 0, 7, 6, 0, 0, 0, 3, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0x85, 3, 0, 0, 255, 255, 255, 255];
    assert_eq!(tree.bytes()[25_200..][..SIZE], e4);
    // The wins are White's and Black's, whoever moves.
    assert_eq!(tree.record(901)[8..13], [1, 0, 0, 0, 3]);
    assert_eq!(tree.record(908)[..3], [49, 56, 0xfe]);
    assert_eq!(tree.record(911)[..3], [60, 62, 0]);
    assert_eq!([4, 8, 214, 218].map(|at| number_at(tree.bytes(), at)), [25_200, 28, 12, 12]);
}

#[test]
fn rules_are_found_where_arena_for_linux_puts_them() {
    let mut bytes = AbkTree::new(Path::new("")).bytes().to_vec();
    for (index, number) in [2, 1, 40, 30, 1, 1, 0, 24].into_iter().enumerate() {
        put_number(&mut bytes, 224 + 4 * index, number);
    }
    let rules = reread(&bytes).unwrap().header.rules;
    assert_eq!((rules.min_games, rules.min_percent.black, rules.priority_importance, rules.max_ply), (2, 30, 1, 24));
}

proptest! {
    #![proptest_config(seeded(100))]
    #[test]
    fn games_of_any_moves_round_trip(choices in prop::collection::vec(any::<u8>(), 1..300), counts: [u16; 3]) {
        let line = line_of(&choices);
        let results = Results { wins: counts[0].into(), draws: counts[1].into(), losses: counts[2].into() };
        let mut found = Vec::new();
        let illegal = reread(tree_of(&line, results).bytes())?.each_chain(|chain| {
            found.extend(chain.moves.iter().map(|(_, found)| *found));
            Ok(())
        })?;
        let expected: Vec<_> = line.moves().iter().map(|&mv| AbkMove { mv, priority: 7, results }).collect();
        prop_assert_eq!((illegal, found), (0, expected));
    }

    #[test]
    fn a_link_back_or_past_the_end_is_named(number in 900usize..904, to in 900usize..2000) {
        let mut tree = tree_of(&Line::read("Nf3 Nf6 Ng1 Ng8").unwrap(), Results::default());
        record::set_link(tree.record_mut(number), ALTERNATIVE, to);
        let cause = tree.each_chain(|_| Ok(())).unwrap_err().to_string();
        let expected = if to < 904 { "circle" } else { "cut short" };
        prop_assert!(cause.contains(expected), "{}", cause);
    }
}
