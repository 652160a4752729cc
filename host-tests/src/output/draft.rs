//! A file that takes the place of another in one step when it is complete, or else leaves no trace.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use tempfile::NamedTempFile;

/// The next version of the file at `path`.
pub struct Draft<'a> {
    path: &'a Path,
    /// Made at the first write, which may be long in coming. The file is dropped before the delay.
    file: Option<(NamedTempFile, Delay)>,
}

impl<'a> Draft<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, file: None }
    }

    /// The hidden file beside `path`.
    pub fn file(&mut self) -> io::Result<&File> {
        let open = match self.file.take() {
            Some(open) => open,
            None => self.create()?,
        };
        let (file, delay) = self.file.insert(open);
        if delay.is_interrupted() {
            return Err(io::Error::other("interrupted"));
        }
        Ok(file.as_file())
    }

    fn create(&self) -> io::Result<(NamedTempFile, Delay)> {
        let delay = Delay::start();
        // This gives the permissions of any new file, where `NamedTempFile::new_in` is private.
        let file = tempfile::Builder::new()
            .prefix(".raytrace")
            .make_in(super::folder_of(self.path), |draft| File::create_new(draft))?;
        if let Ok(old) = self.path.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok((file, delay))
    }

    pub fn persist(mut self) -> io::Result<()> {
        self.file()?;
        if let Some((file, _delay)) = self.file.take() {
            file.persist(self.path).map_err(|failure| failure.error)?;
        }
        Ok(())
    }
}

impl Write for Draft<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file()?.flush()
    }
}

/// While this lives, Ctrl-C and `kill` are only noted. They end the process when it is dropped.
struct Delay;

struct Signals {
    act_at_once: Arc<AtomicBool>,
    /// The number of the signal that has come, or 0.
    noted: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let (act_at_once, noted) = (
        Arc::new(AtomicBool::new(true)),
        Arc::<AtomicUsize>::default(),
    );
    for signal in [SIGINT, SIGTERM] {
        // Where a handler cannot be set, the signal acts as it always does.
        let _ = flag::register_conditional_default(signal, act_at_once.clone())
            .and_then(|_| flag::register_usize(signal, noted.clone(), signal as usize));
    }
    Signals { act_at_once, noted }
});

impl Delay {
    fn start() -> Self {
        SIGNALS.act_at_once.store(false, SeqCst);
        Self
    }

    fn is_interrupted(&self) -> bool {
        SIGNALS.noted.load(SeqCst) != 0
    }
}

impl Drop for Delay {
    fn drop(&mut self) {
        SIGNALS.act_at_once.store(true, SeqCst);
        if self.is_interrupted() {
            // A shell leaves its loop only if the process dies of the signal, not if it exits.
            let _ = low_level::emulate_default_handler(SIGNALS.noted.load(SeqCst) as i32);
        }
    }
}
