//! Writes a crate's files all or nothing.
//!
//! A new crate is built aside and moved into place. An update is staged inside the crate, made
//! final by one rename, and then carried out; the next run finishes one that was cut short, but for
//! the files that have changed since.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path};

use anyhow::{Context, Result, bail};
use aws_lc_rs::digest::{SHA256, digest};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::fail;

/// Contents, by path under the crate, with `/` between its parts.
pub type Files = BTreeMap<String, Vec<u8>>;

const STAGING: &str = ".tfgen-update";
const JOURNAL: &str = "journal.json";

/// Fails unless `folder` is absent or empty.
pub fn require_vacant(folder: &Path) -> Result<()> {
    let name = folder.display();
    match fs::read_dir(folder).map(|mut entries| entries.next().is_none()) {
        Ok(true) => Ok(()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Ok(false) => fail!(
            "not-empty",
            "`{name}` is not empty",
            "choose another folder with `--out`, or update a crate with `tfgen generate`"
        ),
        Err(error) => Err(error).context(format!("cannot write to `{name}`")),
    }
}

/// Writes a new crate into a vacant folder.
pub fn create(folder: &Path, files: &Files) -> Result<()> {
    require_vacant(folder)?;
    let create = || {
        let target = std::path::absolute(folder)?;
        // Staging in the nearest folder that exists keeps the moves on one file system.
        let base = target
            .ancestors()
            .find(|it| it.exists())
            .context("it has no parent")?;
        let staging = tempfile::Builder::new()
            .prefix(".tfgen-new")
            .tempdir_in(base)?;
        let root = staging.path().join(target.strip_prefix(base)?);
        files.par_iter().try_for_each(|(path, bytes)| {
            let path = root.join(path);
            make_parent(&path).and_then(|()| fs::write(path, bytes))
        })?;
        for entry in fs::read_dir(staging.path())?.collect::<Result<Vec<_>, _>>()? {
            fs::rename(entry.path(), base.join(entry.file_name()))?;
        }
        anyhow::Ok(())
    };
    create().with_context(|| format!("cannot write to `{}`", folder.display()))
}

/// Changes to a crate, by path under it.
#[derive(Debug, Default)]
pub struct Update {
    pub write: Files,
    pub remove: Vec<String>,
}

impl Update {
    pub fn is_empty(&self) -> bool {
        self.write.is_empty() && self.remove.is_empty()
    }
}

/// The staged file for `write[n]` is called `n`.
#[derive(Serialize, Deserialize)]
struct Journal {
    write: Vec<String>,
    remove: Vec<String>,
    /// What each file was when the update was staged. An absent one has no digest.
    #[serde(default)]
    before: BTreeMap<String, Option<Vec<u8>>>,
}

/// The sole right to update one crate.
pub struct Updater<'a> {
    folder: &'a Path,
    _lock: Option<File>,
}

impl<'a> Updater<'a> {
    /// Waits for any other tfgen to finish with the crate, and repairs what one left half-done.
    pub fn open(folder: &'a Path) -> Result<Self> {
        // Where a folder cannot be locked, as on Windows, the updater goes on without.
        let lock = File::open(folder).ok().filter(|file| file.lock().is_ok());
        let updater = Self {
            folder,
            _lock: lock,
        };
        updater
            .finish()
            .context("cannot finish an update that was cut short")?;
        Ok(updater)
    }

    pub fn apply(&self, update: &Update) -> Result<()> {
        if let Err(error) = self.stage(update) {
            let _ = fs::remove_dir_all(self.folder.join(STAGING));
            return Err(error.context("cannot update the crate, which is unchanged"));
        }
        self.finish()
            .context("the update was cut short; the next `tfgen generate` finishes it")
    }

    fn stage(&self, update: &Update) -> Result<()> {
        let staging = self.folder.join(STAGING);
        fs::create_dir(&staging)?;
        for (index, bytes) in update.write.values().enumerate() {
            fs::write(staging.join(index.to_string()), bytes)?;
        }
        let paths = update.write.keys().chain(&update.remove);
        let journal = Journal {
            before: paths.map(|it| (it.clone(), self.digest(it))).collect(),
            write: update.write.keys().cloned().collect(),
            remove: update.remove.clone(),
        };
        let mut draft = tempfile::NamedTempFile::new_in(&staging)?;
        draft.write_all(&serde_json::to_vec(&journal)?)?;
        draft.as_file().sync_all()?;
        draft.persist(staging.join(JOURNAL))?;
        Ok(())
    }

    /// Carries out a staged update, or discards one that never became final. It can be repeated.
    fn finish(&self) -> Result<()> {
        let staging = self.folder.join(STAGING);
        if is_interrupted(self.folder) {
            let journal = serde_json::from_slice(&fs::read(staging.join(JOURNAL))?)?;
            self.carry_out(&journal, &staging)?;
        }
        if staging.exists() {
            fs::remove_dir_all(staging)?;
        }
        Ok(())
    }

    fn carry_out(&self, journal: &Journal, staging: &Path) -> Result<()> {
        let mut paths = journal.write.iter().chain(&journal.remove);
        if let Some(path) = paths.find(|it| !is_inside(it)) {
            bail!("`{path}` lies outside the crate");
        }
        let staged_at = fs::metadata(staging.join(JOURNAL))?.modified()?;
        let is_untouched = |path: &String| match journal.before.get(path) {
            Some(before) => self.digest(path).is_none_or(|it| Some(it) == *before),
            None => !(self
                .folder
                .join(path)
                .metadata()
                .and_then(|it| it.modified()))
            .is_ok_and(|it| it > staged_at),
        };
        for path in journal.remove.iter().filter(|it| is_untouched(it)) {
            self.remove(path)
                .with_context(|| format!("cannot remove `{path}`"))?;
        }
        for (index, path) in journal.write.iter().enumerate() {
            let (staged, file) = (staging.join(index.to_string()), self.folder.join(path));
            if staged.exists() && is_untouched(path) {
                let moved = make_parent(&file).and_then(|()| fs::rename(staged, &file));
                moved.with_context(|| format!("cannot write `{path}`"))?;
            }
        }
        Ok(())
    }

    fn digest(&self, path: &str) -> Option<Vec<u8>> {
        let bytes = fs::read(self.folder.join(path)).ok()?;
        Some(digest(&SHA256, &bytes).as_ref().to_vec())
    }

    /// Removes a file, and the folders that this leaves empty.
    fn remove(&self, path: &str) -> io::Result<()> {
        let file = self.folder.join(path);
        if file.exists() {
            fs::remove_file(&file)?;
        }
        for parent in file.ancestors().skip(1).take(path.matches('/').count()) {
            // Only an empty folder can be removed, which is the test that is wanted.
            let _ = fs::remove_dir(parent);
        }
        Ok(())
    }
}

/// Whether an update of the crate was cut short, so that its files are of two versions.
pub fn is_interrupted(folder: &Path) -> bool {
    folder.join(STAGING).join(JOURNAL).exists()
}

/// Whether a relative path stays under the folder that it starts from.
pub fn is_inside(path: &str) -> bool {
    Path::new(path)
        .components()
        .all(|it| matches!(it, Component::Normal(_)))
}

fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}
