//! Chances and shares in words.

/// As `42%`, `3.5%` or `<0.1%`.
pub(crate) fn percent(share: f64) -> String {
    match 100.0 * share {
        ..0.05 if share > 0.0 => "<0.1%".into(),
        percent @ 0.05..9.95 => format!("{percent:.1}%"),
        percent => format!("{percent:.0}%"),
    }
}

/// As `1 game in 12`.
pub(crate) fn one_in(chance: f64) -> String {
    match 1.0 / chance {
        ..1.5 => format!("{} of games", percent(chance)),
        games @ ..1e9 => format!("1 game in {games:.0}"),
        _ => "almost never".into(),
    }
}
