//! Output that reaches its place whole, or leaves the old file as it was.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::is_standard;
use crate::book::BookBytes;
use crate::error::{Error, Result};

/// A new file has a name like this for the moment before it takes the old one's.
const STAGED_PREFIX: &str = ".tabiya-";
const STAGED_SUFFIX: &str = ".part";
const BUFFER: usize = 64 << 10;
/// Windows denies access to a file while it is being deleted, or while a scanner or another job glances at it.
const DENIALS: u32 = if cfg!(windows) { 100 } else { 0 };
const DENIAL_PAUSE: Duration = Duration::from_millis(7);

/// The paths of the open [`Transient`]s. It is also held while a file is being replaced.
static TRANSIENTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn transients() -> MutexGuard<'static, Vec<PathBuf>> {
    TRANSIENTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits until no file is half replaced, and removes the empty [`Transient`]s. A signal handler holds the result as it
/// exits, so that no new file appears.
pub(crate) fn abandon() -> impl Sized {
    let paths = transients();
    for path in paths.iter() {
        remove_if_empty(path);
    }
    paths
}

/// A lock or a journal: a file that goes when its job ends, also by a signal, unless it holds something.
#[derive(Debug)]
pub(crate) struct Transient {
    pub(crate) path: PathBuf,
    pub(crate) file: File,
}

impl Transient {
    /// `None` where `open` finds that the file is another job's.
    pub(crate) fn open(path: &Path, open: fn(&Path) -> io::Result<Option<File>>) -> io::Result<Option<Transient>> {
        let mut paths = transients();
        let Some(file) = patiently(|| open(path))? else { return Ok(None) };
        paths.push(path.to_owned());
        Ok(Some(Transient { path: path.to_owned(), file }))
    }
}

impl Drop for Transient {
    fn drop(&mut self) {
        let mut paths = transients();
        remove_if_empty(&self.path);
        paths.retain(|path| *path != self.path);
    }
}

fn remove_if_empty(path: &Path) {
    if fs::metadata(path).is_ok_and(|found| found.len() == 0) {
        let _ = fs::remove_file(path);
    }
}

/// Where scratch files for `output` go: next to it, since the system's folder may live in memory.
pub(crate) fn scratch_folder(output: &Path) -> PathBuf {
    if is_stream(output) { std::env::temp_dir() } else { folder_of(&resolved(output)).to_owned() }
}

/// Output of any size, gathered in a nameless file that the system removes whatever becomes of us.
pub(crate) struct Output {
    path: PathBuf,
    folder: PathBuf,
    spool: BufWriter<File>,
}

impl Output {
    pub(crate) fn new(path: &Path) -> Result<Output> {
        Output::in_folder(path, scratch_folder(path))
    }

    /// Bytes that are only to be read back. `path` names them in messages.
    pub(crate) fn scratch(path: &Path) -> Result<Output> {
        Output::in_folder(path, std::env::temp_dir())
    }

    /// A second part, to be appended later.
    pub(crate) fn sibling(&self) -> Result<Output> {
        Output::in_folder(&self.path, self.folder.clone())
    }

    fn in_folder(path: &Path, folder: PathBuf) -> Result<Output> {
        let spool = tempfile::tempfile_in(&folder).map_err(Error::write(path))?;
        Ok(Output { path: path.to_owned(), folder, spool: BufWriter::with_capacity(BUFFER, spool) })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn into_stored(self) -> Result<BookBytes> {
        let file = self.spool.into_inner().map_err(|failure| Error::write(&self.path)(failure.into_error()))?;
        BookBytes::of_file(&self.path, file)
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.spool.write_all(bytes).map_err(Error::write(&self.path))
    }

    /// Writes all of a scratch file.
    pub(crate) fn append(&mut self, mut other: Output) -> Result<()> {
        let copied = other.spool.rewind().and_then(|()| io::copy(other.spool.get_mut(), &mut self.spool));
        copied.map(drop).map_err(Error::write(&self.path))
    }

    /// Writes over the first bytes, for a header that is known last.
    pub(crate) fn write_start(&mut self, bytes: &[u8]) -> Result<()> {
        self.spool.rewind().map_err(Error::write(&self.path))?;
        self.write(bytes)
    }

    /// The job must have closed the old file, or Windows may refuse to replace it.
    pub(crate) fn commit(mut self) -> Result<()> {
        self.spool.rewind().and_then(|()| deliver(self.spool.get_ref(), &self.path)).map_err(Error::write(&self.path))
    }
}

/// Standard output, a device or a pipe, which must be written and not replaced.
pub(crate) fn is_stream(path: &Path) -> bool {
    is_standard(path) || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// A link must stay a link, even one to a file that is yet to be made.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    fs::canonicalize(path)
        .or_else(|_| fs::read_link(path).map(|target| folder_of(path).join(target)))
        .unwrap_or_else(|_| path.to_owned())
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn deliver(mut spool: &File, path: &Path) -> io::Result<()> {
    if is_standard(path) {
        io::copy(&mut spool, &mut io::stdout())?;
        return io::stdout().flush();
    }
    if is_stream(path) {
        return io::copy(&mut spool, &mut File::options().write(true).open(path)?).map(drop);
    }
    let target = resolved(path);
    let old = fs::metadata(&target).ok();
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let folder = folder_of(&target);
    remove_leftovers(folder);
    spool.sync_all()?;

    let _no_signal = transients();
    let staged = tempfile::Builder::new()
        .prefix(STAGED_PREFIX)
        .suffix(STAGED_SUFFIX)
        .make_in(folder, |name| link(spool, name).or_else(|_| copy(spool, name)))?;
    if let Some(old) = old {
        inherit(&staged, &old)?;
    }
    replace(staged, &target)?;
    // Not every system can sync a folder, and the file is in place either way.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

fn patiently<T>(action: impl Fn() -> io::Result<T>) -> io::Result<T> {
    let mut denials_left = DENIALS;
    loop {
        match action() {
            Err(denial) if denial.kind() == io::ErrorKind::PermissionDenied && denials_left > 0 => denials_left -= 1,
            outcome => return outcome,
        }
        std::thread::sleep(DENIAL_PAUSE);
    }
}

/// In one step. Where that is refused, the new file is kept under another name.
fn replace(mut staged: NamedTempFile, target: &Path) -> io::Result<()> {
    // Unlike `persist`, this replaces a file that another program is reading, on Windows 10 and later.
    let Err(refusal) = patiently(|| fs::rename(staged.path(), target)) else {
        staged.disable_cleanup(true);
        return Ok(());
    };
    if !target.is_file() {
        return Err(refusal);
    }
    let extension = target.extension().unwrap_or_default();
    let mut names = (1..).map(|number| target.with_extension(format!("new{number}")).with_added_extension(extension));
    let kept = names.find(|name| !name.exists()).unwrap_or_default();
    if staged.persist_noclobber(&kept).is_err() {
        return Err(refusal);
    }
    Err(io::Error::new(
        refusal.kind(),
        format!(
            "{refusal}. Another program, such as an engine in a GUI, may have it open. The new file is kept as {}; \
             close that program, and rename it",
            kept.display()
        ),
    ))
}

/// Gives the nameless file a name, and returns it locked.
#[cfg(target_os = "linux")]
fn link(spool: &File, name: &Path) -> io::Result<File> {
    use std::os::fd::AsRawFd;

    use nix::fcntl::{AT_FDCWD, AtFlags};

    let _ = spool.try_lock();
    let source = format!("/proc/self/fd/{}", spool.as_raw_fd());
    nix::unistd::linkat(AT_FDCWD, source.as_str(), AT_FDCWD, name, AtFlags::AT_SYMLINK_FOLLOW)?;
    spool.try_clone()
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// As [`link`], for any system.
fn copy(mut spool: &File, name: &Path) -> io::Result<File> {
    let mut file = File::create_new(name)?;
    let _ = file.try_lock();
    let copied = io::copy(&mut spool, &mut file).and_then(|_| file.sync_all());
    if copied.is_err() {
        let _ = fs::remove_file(name);
    }
    copied.map(|()| file)
}

fn inherit(staged: &NamedTempFile, old: &fs::Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        // Only root may give a file away.
        let _ = std::os::unix::fs::fchown(staged.as_file(), Some(old.uid()), Some(old.gid()));
    }
    staged.as_file().set_permissions(old.permissions())
}

/// Removes what a killed writer left. A living one holds its file's lock before the first byte.
fn remove_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_ours =
            name.to_str().is_some_and(|name| name.starts_with(STAGED_PREFIX) && name.ends_with(STAGED_SUFFIX));
        if is_ours
            && entry.metadata().is_ok_and(|found| found.is_file() && found.len() > 0)
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
