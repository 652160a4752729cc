//! Doing a job again whenever one of its input files is saved.
//!
//! The files are polled. The system's notifications are tied to folders, and end when one is
//! replaced; a path can be asked about whether or not its folders exist.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use anyhow::Result;

use crate::output::note;

/// The time between looks. An editor saves in several steps, so a file must stay the same this long.
const INTERVAL: Duration = Duration::from_millis(80);

/// What tells one version of a file from another.
#[derive(Clone, PartialEq)]
struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
    /// A link may be pointed at another file.
    real_path: PathBuf,
}

/// A file that does not exist has no stamp.
type Stamps = BTreeMap<PathBuf, Option<Stamp>>;

/// Runs `job` now and after each change, until the process is ended. The job lists the files that
/// it reads besides `first_input`, as far as it gets; its errors are reported and survived.
pub fn repeat(first_input: &Path, mut job: impl FnMut(&mut Vec<PathBuf>) -> Result<()>) -> ! {
    let mut before = stamps([first_input]);
    loop {
        let (started, mut inputs) = (SystemTime::now(), vec![first_input.to_owned()]);
        if let Err(error) = job(&mut inputs) {
            note(format_args!("error: {error:#}"));
        }
        // A file that is saved while the job runs may have been read before that.
        let mut read = stamps(&inputs);
        for (path, stamp) in &mut read {
            *stamp = before
                .remove(path)
                .unwrap_or_else(|| stamp.take().filter(|stamp| stamp.modified < Some(started)));
        }
        note(format_args!(
            "watching {}; press Ctrl-C to stop",
            first_input.display()
        ));
        before = wait_for_change(&read);
    }
}

/// Returns when the files differ from `old` and have come to rest.
fn wait_for_change(old: &Stamps) -> Stamps {
    let mut last = old.clone();
    loop {
        sleep(INTERVAL);
        let now = stamps(old.keys());
        if now == last && now != *old {
            return now;
        }
        last = now;
    }
}

fn stamps(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Stamps {
    let stamped = |path: &Path| (path.to_owned(), stamp(path));
    paths
        .into_iter()
        .map(|path| stamped(path.as_ref()))
        .collect()
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some(Stamp {
        modified: metadata.modified().ok(),
        length: metadata.len(),
        real_path: path.canonicalize().ok()?,
    })
}
