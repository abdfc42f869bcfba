//! A child's standard input, which never makes its writer wait.

use std::io::{self, Write};
use std::process::ChildStdin;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;

/// An engine that is this many bytes behind has stopped reading.
const MAX_BACKLOG: usize = 16 << 20;

/// Text goes straight into the pipe, which saves waking a thread. What does not fit is left to one.
pub(super) struct EngineInput {
    pipe: Arc<Pipe>,
    overflow: mpsc::Sender<Vec<u8>>,
}

struct Pipe {
    stdin: ChildStdin,
    /// Bytes that the thread has yet to write. Nothing may overtake them.
    backlog: AtomicUsize,
}

impl EngineInput {
    pub(super) fn new(stdin: ChildStdin) -> EngineInput {
        #[cfg(unix)]
        let _ = nix::fcntl::fcntl(&stdin, nix::fcntl::F_SETFL(nix::fcntl::OFlag::O_NONBLOCK));
        let pipe = Arc::new(Pipe { stdin, backlog: AtomicUsize::new(0) });
        let (overflow, waiting) = mpsc::channel::<Vec<u8>>();
        let shared = pipe.clone();
        thread::spawn(move || {
            for bytes in waiting {
                if shared.write_all(&bytes).is_err() {
                    break;
                }
                shared.backlog.fetch_sub(bytes.len(), Ordering::SeqCst);
            }
        });
        EngineInput { pipe, overflow }
    }

    pub(super) fn write(&self, text: &str) -> io::Result<()> {
        let mut bytes = text.as_bytes();
        let backlog = self.pipe.backlog.load(Ordering::SeqCst);
        if backlog > MAX_BACKLOG {
            return Err(io::ErrorKind::WriteZero.into());
        }
        // Other systems' pipes always block.
        if cfg!(unix) && backlog == 0 {
            bytes = self.pipe.write_some(bytes)?;
        }
        if !bytes.is_empty() {
            self.pipe.backlog.fetch_add(bytes.len(), Ordering::SeqCst);
            self.overflow.send(bytes.to_vec()).map_err(io::Error::other)?;
        }
        Ok(())
    }
}

impl Pipe {
    /// Returns what did not fit.
    fn write_some<'a>(&self, bytes: &'a [u8]) -> io::Result<&'a [u8]> {
        match (&self.stdin).write(bytes) {
            Ok(written) => Ok(&bytes[written..]),
            Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => Ok(bytes),
            Err(error) => Err(error),
        }
    }

    fn write_all(&self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            #[cfg(unix)]
            self.wait_for_room();
            bytes = self.write_some(bytes)?;
        }
        Ok(())
    }

    #[cfg(unix)]
    fn wait_for_room(&self) {
        use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
        use std::os::fd::AsFd;

        let _ = poll(&mut [PollFd::new(self.stdin.as_fd(), PollFlags::POLLOUT)], PollTimeout::NONE);
    }
}
