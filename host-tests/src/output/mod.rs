//! Writing a result without harm to any file that is already there.

mod draft;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use draft::Draft;

/// A checked place to write to.
///
/// Make it before the work starts, so that a bad path does not cost a long render.
#[derive(Debug)]
pub struct Output {
    name: String,
    target: Target,
}

#[derive(Debug)]
enum Target {
    StandardOutput,
    /// A pipe or a device, which cannot be replaced.
    Stream(PathBuf),
    File(PathBuf),
}

impl Output {
    /// Checks that `path` can be written and is none of `inputs`, and creates its folder.
    /// The path `-` is standard output.
    pub fn new(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::standard_output());
        }
        let name = path.display().to_string();
        let target = check(path, inputs).with_context(|| format!("cannot write {name}"))?;
        Ok(Self { name, target })
    }

    /// Standard output. Unlike with `println!`, a closed pipe is an error and not a panic.
    pub fn standard_output() -> Self {
        Self {
            name: "to standard output".into(),
            target: Target::StandardOutput,
        }
    }

    /// Writes `bytes`; see [`Output::write_with`].
    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(|writer| Ok(writer.write_all(bytes.as_ref())?))
    }

    /// Writes what `produce` gives. A file is replaced in one step, and only if all went well.
    pub fn write_with(&self, produce: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let write = || match &self.target {
            Target::StandardOutput => buffered(io::stdout(), produce),
            Target::Stream(path) => buffered(File::create(path)?, produce),
            Target::File(path) => {
                let mut draft = Draft::new(path);
                buffered(&mut draft, produce)?;
                Ok(draft.persist()?)
            }
        };
        write().with_context(|| format!("cannot write {}", self.name))
    }
}

/// Tells the user something on standard error, if anyone is listening.
pub fn note(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

fn check(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<Target> {
    fs::create_dir_all(folder_of(path)).context("cannot create its folder")?;
    match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => bail!(error),
        Ok(old) if old.is_dir() => bail!("it is a folder"),
        Ok(old) if !old.is_file() => return Ok(Target::Stream(path.into())),
        Ok(old) => {
            for input in inputs.iter().map(AsRef::as_ref) {
                let same = input.is_file() && same_file::is_same_file(path, input).unwrap_or(false);
                ensure!(!same, "it would overwrite the input {}", input.display());
            }
            ensure!(!old.permissions().readonly(), "it is read-only");
        }
    }
    // Writes the file that a link points to, and keeps the link.
    let path = follow_links(path);
    fs::create_dir_all(folder_of(&path)).context("cannot create the folder that it links to")?;
    Draft::new(&path).file()?;
    Ok(Target::File(path))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Where a chain of links ends, at a file that need not exist. `metadata` has ruled out a loop.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    while let Ok(target) = path.read_link() {
        path = folder_of(&path).join(target);
    }
    path
}

fn buffered(writer: impl Write, produce: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut writer = BufWriter::with_capacity(1 << 16, writer);
    produce(&mut writer)?;
    Ok(writer.flush()?)
}
