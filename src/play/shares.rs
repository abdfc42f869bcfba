//! A move's share of the games in its position.

use super::Candidate;

/// Who is playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum By {
    /// The book, under its default policy.
    Weight,
    /// The people whose games or weights it has. They also play the moves that the book would drop.
    Popularity,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Share<M> {
    pub(crate) mv: M,
    /// Above 0, and at most 1.
    pub(crate) share: f64,
    /// The games behind it, where the book counts them.
    pub(crate) games: Option<u64>,
}

/// The moves that have a share, in their order.
pub(crate) fn shares<'a, M: Copy + 'a>(
    candidates: impl IntoIterator<Item = &'a Candidate<M>, IntoIter: Clone>,
    by: By,
) -> impl Iterator<Item = Share<M>> + Clone {
    let amount = move |candidate: &Candidate<M>| match by {
        By::Weight if candidate.is_playable() => candidate.weight as f64,
        By::Weight => 0.0,
        By::Popularity => candidate.popularity,
    };
    let played = candidates.into_iter().filter(move |candidate| amount(candidate) > 0.0);
    let total: f64 = played.clone().map(amount).sum();
    played.map(move |candidate| Share {
        mv: candidate.edge.mv,
        share: amount(candidate) / total,
        games: candidate.edge.results.map(|_| candidate.edge.games()),
    })
}

/// 0 for a move that is not among them.
pub(crate) fn share_of<M: PartialEq>(shares: impl IntoIterator<Item = Share<M>>, mv: M) -> f64 {
    shares.into_iter().find(|known| known.mv == mv).map_or(0.0, |known| known.share)
}
