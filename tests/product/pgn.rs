//! PGN and EPD as people have them, and the filters over games.

use crate::sandbox::Sandbox;

/// Builds `b.bin` from `games.pgn`, and returns the messages.
#[track_caller]
fn build(sandbox: &Sandbox, flags: &str) -> String {
    let ran = sandbox.run(&format!("build games.pgn -o b.bin --min-games 1 {flags}"));
    assert_eq!(ran.status, 0, "{flags}: {}", ran.err);
    ran.err
}

fn with_games(games: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", games);
    sandbox
}

#[test]
fn a_players_games_keep_both_sides_moves() {
    let sandbox = with_games(
        b"[White \"R\xe9ti, Richard\"] [Black \"bob\"] 1. Nf3 d5 1/2-1/2\n\
          [White \"bobby\"] [Black \"Reti,R\"] 1. e4 e5 1/2-1/2\n\
          [White \"Reti, Rudolf\"] [Black \"bob_smith\"] 1. c4 c5 1/2-1/2\n",
    );
    assert!(!build(&sandbox, "--player 'Richard Réti' --color black").contains("several"));
    assert_eq!(sandbox.weights("--book b.bin"), "e4:1");
    assert_eq!(sandbox.weights("--book b.bin --moves e4"), "e5:1");
    assert!(build(&sandbox, "--player 'richard reti'").contains("1 skipped by --player; 4 entries"));
    assert!(build(&sandbox, "--player BOB").contains("2 skipped by --player; 2 entries"));
    assert!(build(&sandbox, "--player reti --color white").contains(r#""Reti, Rudolf" (1), "Réti, Richard" (1)"#));
    sandbox.fails("build games.pgn -o b.bin --player nobody", 65, "loosen or drop --player");
}

#[test]
fn a_rating_band_holds_both_players_and_the_summary_tells_the_causes_apart() {
    let sandbox = with_games(
        r#"[WhiteElo "1500?"] [BlackElo "1600"] 1. e4 *
           [WhiteElo "1500"] [BlackElo "1601"] 1. d4 *
           [WhiteElo "0"] [BlackElo "1500"] 1. c4 *
           [WhiteElo "class B"] [BlackElo "1500"] 1. b3 *"#,
    );
    let summary = "4 games read, 1 skipped by --max-elo, 1 skipped without the tag for --max-elo, \
                   1 skipped for a tag that --max-elo cannot read (such as [WhiteElo \"class B\"]); 1 entry";
    assert!(build(&sandbox, "--max-elo 1600").starts_with(summary));
    assert_eq!(sandbox.weights("--book b.bin"), "e4:1");
}
