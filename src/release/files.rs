//! Writes files so that a reader sees the old or the new, and never a part.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tfgen_generator::disk::Files;
use tfgen_generator::fail;

/// Writes a file that everyone may read, and any folders above it.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_via(path.parent().unwrap_or(path), path, bytes, 0o644)
}

/// Writes a file by way of a draft in the folder `drafts`. The mode counts only on Unix.
#[cfg_attr(not(unix), expect(unused_variables))]
pub fn replace_via(drafts: &Path, path: &Path, bytes: &[u8], mode: u32) -> Result<()> {
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
        let mut draft = builder.tempfile_in(drafts)?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        io::Result::Ok(())
    };
    write().with_context(|| format!("cannot write `{}`", path.display()))
}

/// The folder `dist`, which holds one whole release.
///
/// A new release is written beside it and the two are swapped. Whatever else the user keeps there
/// is carried over, and the next run finishes a swap that was cut short.
pub struct Dist {
    pub path: PathBuf,
    staging: PathBuf,
    /// How the names of a release's files start.
    prefix: String,
}

impl Dist {
    pub fn open(folder: &Path, package: &str) -> Result<Self> {
        let mut path = folder.join("dist");
        if path.is_symlink() {
            path = path
                .canonicalize()
                .context("cannot follow the link `dist`")?;
        }
        if path.exists() && !path.is_dir() {
            let path = path.display();
            fail!("dist", "`{path}` is not a folder", "move it away");
        }
        let dist = Self {
            staging: path.with_file_name(".tfgen-dist"),
            prefix: format!("{package}_"),
            path,
        };
        dist.tidy()
            .context("cannot clear up after a release that was cut short")?;
        Ok(dist)
    }

    pub fn replace(&self, files: &Files) -> Result<()> {
        let swapped = self.swap(files);
        let tidied = self.tidy();
        swapped
            .and(tidied)
            .with_context(|| format!("cannot write `{}`", self.path.display()))
    }

    fn swap(&self, files: &Files) -> io::Result<()> {
        let new = self.staging.join("new");
        fs::create_dir_all(&new)?;
        for (name, bytes) in files {
            fs::write(new.join(name), bytes)?;
        }
        if self.path.exists() {
            fs::rename(&self.path, self.staging.join("old"))?;
        }
        fs::rename(new, &self.path)
    }

    /// Finishes a swap that got far enough, and undoes any other.
    fn tidy(&self) -> io::Result<()> {
        let old = self.staging.join("old");
        if old.exists() && !self.path.exists() {
            fs::rename(old, &self.path)?;
        } else if old.exists() {
            for entry in fs::read_dir(old)?.collect::<Result<Vec<_>, _>>()? {
                let name = entry.file_name();
                if entry.path().is_dir() || !name.to_string_lossy().starts_with(&self.prefix) {
                    fs::rename(entry.path(), self.path.join(name))?;
                }
            }
        }
        if self.staging.exists() {
            fs::remove_dir_all(&self.staging)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is left in `dist` when a run finds these files.
    fn recovered(paths: &[&str]) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        for path in paths {
            replace(&folder.path().join(path), b"").unwrap();
        }
        let dist = Dist::open(folder.path(), "p").unwrap();
        assert!(!dist.staging.exists());
        let entries = dist.path.read_dir().unwrap().map(Result::unwrap);
        let mut names = Vec::from_iter(entries.map(|it| it.file_name().into_string().unwrap()));
        names.sort();
        names
    }

    #[test]
    fn a_swap_that_was_cut_short_leaves_one_whole_release_and_the_users_files() {
        let (old, new) = (".tfgen-dist/old/p_1", ".tfgen-dist/new/p_2");
        let notes = ".tfgen-dist/old/notes";
        assert_eq!(recovered(&["dist/p_1", new]), ["p_1"]);
        assert_eq!(recovered(&[old, notes, new]), ["notes", "p_1"]);
        assert_eq!(recovered(&[old, notes, "dist/p_2"]), ["notes", "p_2"]);
    }
}
