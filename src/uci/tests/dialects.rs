//! Delegates that lack an option, or spell it in their own way.

use super::Rig;

/// What a delegate with these options is told of these commands.
fn told(options: &[&str], commands: &[&str]) -> Vec<String> {
    let mut rig = Rig::new(Some("fish"));
    for option in options {
        rig.hear(&format!("option name {option}"));
    }
    rig.hear("uciok");
    rig.told.clear();
    for command in commands {
        rig.send(command);
    }
    rig.hear("readyok");
    rig.told.iter().map(|line| line.trim_start_matches("setoption name ").to_owned()).collect()
}

const ON: &str = "setoption name UCI_LimitStrength value true";
const OFF: &str = "setoption name UCI_LimitStrength value false";

#[test]
fn the_rating_options_may_be_spelt_with_a_blank() {
    let options = ["UCI LimitStrength type check default false", "UCI Elo type spin default 3500 min 1 max 3500"];
    let expected = ["UCI LimitStrength value true", "UCI Elo value 1500", "UCI LimitStrength value false"];
    assert_eq!(told(&options, &[ON, OFF]), expected);
}

#[test]
fn a_rating_without_a_switch_goes_back_to_its_default() {
    let options = ["UCI_Elo type spin default 3001 min 500 max 3001"];
    assert_eq!(told(&options, &[ON, OFF]), ["UCI_Elo value 1500", "UCI_Elo value 3001"]);
}

#[test]
fn a_rating_out_of_range_becomes_the_nearest() {
    let options = ["UCI_Elo type spin default 3500 min 1 max 3500"];
    let commands = [ON, "setoption name UCI_Elo value 300", "setoption name UCI_Elo value 9000"];
    assert_eq!(told(&options, &commands)[1..], ["UCI_Elo value 500", "UCI_Elo value 3200"]);
}

#[test]
fn the_opponent_is_named_as_written_to_a_delegate_that_asks() {
    let command = ["setoption name UCI_Opponent value GM none human Ann Lee"];
    assert_eq!(told(&["UCI_Opponent type string default"], &command), ["UCI_Opponent value GM none human Ann Lee"]);
    assert_eq!(told(&[], &command), [""; 0]);
}

#[test]
fn a_delegate_without_chess960_plays_standard_games_only() {
    const CHESS960: &str = "setoption name UCI_Chess960 value true";
    let standard = told(&[], &[CHESS960, "position startpos moves g1f3 a7a6 g2g3 a6a5 f1g2 a5a4 e1h1", "go depth 3"]);
    assert!(standard.contains(&"position startpos moves g1f3 a7a6 g2g3 a6a5 f1g2 a5a4 e1g1".into()), "{standard:?}");
    let shuffled = told(&[], &[CHESS960, "position fen 1rk4r/8/8/8/8/8/8/1RK4R w HBhb - 0 1", "go depth 3"]);
    assert_eq!(shuffled, ["ucinewgame", "isready"]);
}
