//! Gives a library folder its statistics: game counts, continuations and evaluations.

use std::collections::{BTreeMap, VecDeque};
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

use shakmaty::{ByColor, Chess, Move, Position};

use super::balance::add_balances;
use crate::book::Book;
use crate::chess::{Key, KeyMap, Results, after, counted, uci};
use crate::engine::{Analysts, Question};
use crate::error::{Error, Result};
use crate::format::polyglot::Packed;
use crate::format::statistics::{self, Header, Record, Statistics};
use crate::format::{file, text};
use crate::games::GameFilter;
use crate::games::each_position;
use crate::games::{self, Resources, Summary};
use crate::library::{self, Library};
use crate::report::Report;

const DEFAULT_NODES: u64 = 100_000;
/// Evaluations of a run that has not finished, in the statistics format.
const JOURNAL: &str = ".annotating";

type Records = BTreeMap<Key, Record>;

#[derive(Debug)]
pub(crate) struct Request<'a> {
    pub(crate) folder: &'a Path,
    /// None keeps the counts that are there.
    pub(crate) games: &'a [PathBuf],
    pub(crate) min_games: u64,
    pub(crate) max_ply: usize,
    /// Add continuations only where the rows have no move.
    pub(crate) only_ends: bool,
    /// `None` keeps the evaluations that are there.
    pub(crate) engine: Option<&'a Path>,
    pub(crate) nodes: Option<u64>,
}

#[derive(Debug, Default)]
pub(crate) struct Annotated {
    pub(crate) games: Option<Summary>,
    pub(crate) positions: usize,
    pub(crate) evaluated: usize,
    pub(crate) unevaluated: usize,
}

pub(crate) fn annotate(request: &Request, resources: Resources, report: &mut dyn Report) -> Result<Annotated> {
    let (library, faults) = library::load(Some(request.folder))?;
    let path = request.folder.join(statistics::FILE_NAME);
    faults.iter().for_each(|fault| report.warn(&fault.to_string()));
    let old = library.statistics().first();
    if old.is_none() && path.exists() {
        return Err(Error::data(
            &path,
            "it cannot be read, and is left as it is; restore it, or delete it to start afresh",
        ));
    }
    if library.variations().is_empty() {
        return Err(Error::data(request.folder, "there are no rows to annotate; name a library folder with --library"));
    }
    let mut header = old.map(|old| old.header.clone()).unwrap_or_default();
    let nodes = request.nodes.or(header.engine.as_ref().map(|_| header.nodes)).unwrap_or(DEFAULT_NODES);
    let analysts = request.engine.map(|engine| Analysts::start(engine, resources.threads)).transpose()?;

    let mut done = Annotated::default();
    let (mut records, mut positions) = if request.games.is_empty() {
        grow(&library, header.min_games, request.only_ends, recorded(old))
    } else {
        let (counts, summary) = count_games(&library, request, resources, report)?;
        let names = request.games.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy());
        header.sources =
            vec![format!("{} ({})", names.collect::<Vec<_>>().join(", "), counted(summary.used(), "game", "games"))];
        (header.min_games, done.games) = (request.min_games, Some(summary));
        let counted = |key, position: &Chess| {
            counts
                .get(&key)
                .into_iter()
                .flatten()
                .filter_map(|(mv, results)| Some((mv.legal_in(position)?, *results)))
                .collect()
        };
        grow(&library, header.min_games, request.only_ends, counted)
    };

    if let Some(analysts) = &analysts {
        (header.engine, header.nodes) = (Some(analysts.name().to_owned()), nodes);
    }
    old.into_iter().for_each(|old| reuse(old, &header, &mut records));
    let mut journal = None;
    if let Some(mut analysts) = analysts {
        let journal = journal.insert(Journal::open(request.folder.join(JOURNAL), &header, &mut records)?);
        positions.retain(|position| records.get(&Key::of(position)).is_some_and(|record| record.score.is_none()));
        report.stage("evaluating", positions.len() as u64);
        let ask = |position: &Chess| Question { position: position.clone(), nodes, lines: 1, except: Vec::new() };
        let questions: Vec<Question> = positions.iter().map(ask).collect();
        analysts.analyse(&questions, |index, answer| {
            let (position, key) = (&positions[index], Key::of(&positions[index]));
            if let Some((verdict, record)) = answer.verdicts().first().zip(records.get_mut(&key)) {
                (record.score, record.best) = (Some(verdict.score.seen_by(position.turn())), Some(uci(verdict.mv)));
                journal.append(&statistics::write_line(key, record))?;
                done.evaluated += 1;
            }
            report.progress(done.evaluated as u64);
            Ok(std::ops::ControlFlow::Continue(()))
        })?;
    }
    done.positions = records.len();
    done.unevaluated = records.values().filter(|record| record.score.is_none()).count();
    write(&path, library, &header, &mut records)?;
    journal.map_or(Ok(()), Journal::remove).map(|()| done)
}

/// Gives an exported folder the statistics that `source` has for its rows, unless it has its own.
pub(crate) fn copy_statistics(source: &Library, folder: &Path, only_ends: bool) -> Result<()> {
    let path = folder.join(statistics::FILE_NAME);
    let Some(old) = source.statistics().first().filter(|_| !path.exists()) else { return Ok(()) };
    let (library, _) = library::load(Some(folder))?;
    let (mut records, _) = grow(&library, old.header.min_games, only_ends, recorded(Some(old)));
    reuse(old, &old.header, &mut records);
    write(&path, library, &old.header, &mut records)
}

fn write(path: &Path, library: Library, header: &Header, records: &mut Records) -> Result<()> {
    add_balances(&Book::of(library.with_statistics(Statistics::new(header.clone(), &*records))), records);
    file::replace(path, statistics::write(header, records).as_bytes())
}

/// The counts that a file already holds.
fn recorded(old: Option<&Statistics>) -> impl Fn(Key, &Chess) -> Vec<(Move, Results)> {
    move |key, position| {
        let played = old.and_then(|old| old.get(key)).unwrap_or_default().played;
        played.into_iter().filter_map(|(mv, results)| Some((mv.to_move(position).ok()?, results))).collect()
    }
}

type Counts = KeyMap<Vec<(Packed, Results)>>;

/// Keeps the counts that can matter: those in the rows' positions, and frequent moves anywhere.
fn count_games(
    library: &Library,
    request: &Request,
    resources: Resources,
    report: &mut dyn Report,
) -> Result<(Counts, Summary)> {
    let (filter, both) =
        (GameFilter { needs_result: true, ..GameFilter::default() }, ByColor { white: true, black: true });
    let (tallies, summary) = games::tally(request.games, &filter, resources, report, |game, start, tally| {
        games::count_main_line(game, start, request.max_ply, both, tally)
    })?;
    if summary.used() == 0 {
        return Err(Error::Data(format!(
            "{summary}, so nothing was written; give --games a PGN file of finished games"
        )));
    }
    let mut counts = Counts::default();
    let matters = |key, results: Results| results.games() >= request.min_games || !library.row_moves(key).is_empty();
    each_position(tallies, matters, |key, moves| {
        counts.insert(key, moves.to_vec());
        Ok(())
    })?;
    Ok((counts, summary))
}

/// Follows rows and continuations from the start. Returns a record and a position for each place
/// reached where the game goes on, nearest first.
fn grow(
    library: &Library,
    min_games: u64,
    only_ends: bool,
    played: impl Fn(Key, &Chess) -> Vec<(Move, Results)>,
) -> (Records, Vec<Chess>) {
    let (mut records, mut positions, mut waiting) = (Records::new(), Vec::new(), VecDeque::from([Chess::default()]));
    while let Some(position) = waiting.pop_front() {
        let key = Key::of(&position);
        if records.contains_key(&key) || position.legal_moves().is_empty() {
            continue;
        }
        let rows = library.row_moves(key);
        let mut moves = played(key, &position);
        moves.retain(|(mv, results)| {
            rows.iter().any(|row| row.mv == *mv) || (results.games() >= min_games && (rows.is_empty() || !only_ends))
        });
        moves.sort_by_key(|&(mv, results)| (std::cmp::Reverse(results.games()), Packed::of(mv)));
        waiting.extend(
            rows.iter().map(|row| row.mv).chain(moves.iter().map(|(mv, _)| *mv)).map(|mv| after(&position, mv)),
        );
        records.insert(
            key,
            Record { played: moves.into_iter().map(|(mv, results)| (uci(mv), results)).collect(), ..Record::default() },
        );
        positions.push(position);
    }
    (records, positions)
}

/// Takes over earlier evaluations, if they are the same engine's at the same node count.
fn reuse(earlier: &Statistics, header: &Header, records: &mut Records) {
    if (&earlier.header.engine, earlier.header.nodes) == (&header.engine, header.nodes) {
        for (key, known) in earlier.records().filter(|(_, known)| known.score.is_some()) {
            records.entry(key).and_modify(|record| (record.score, record.best) = (known.score, known.best));
        }
    }
}

struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Resumes from the journal's whole lines; a kill may have torn its last.
    fn open(path: PathBuf, header: &Header, records: &mut Records) -> Result<Journal> {
        let mut file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)
            .map_err(Error::write(&path))?;
        if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::data(&path, "another `annotate` is running in this folder; wait for it, or stop it"));
        }
        let mut bytes = file::read_open(&path, Read::by_ref(&mut file), statistics::MAX_FILE)?;
        bytes.truncate(bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
        let earlier = Statistics::read(&text::decode(&bytes))
            .ok()
            .filter(|earlier| (&earlier.header.engine, earlier.header.nodes) == (&header.engine, header.nodes));
        let kept = earlier.as_ref().map_or(0, |_| bytes.len() as u64);
        file.set_len(kept).and_then(|()| file.seek(std::io::SeekFrom::End(0))).map_err(Error::write(&path))?;
        let mut journal = Journal { path, file };
        match earlier {
            Some(earlier) => reuse(&earlier, header, records),
            None => journal.append(&header.to_string())?,
        }
        Ok(journal)
    }

    fn append(&mut self, text: &str) -> Result<()> {
        self.file.write_all(text.as_bytes()).map_err(Error::write(&self.path))
    }

    fn remove(self) -> Result<()> {
        drop(self.file);
        fs::remove_file(&self.path).map_err(Error::write(&self.path))
    }
}
