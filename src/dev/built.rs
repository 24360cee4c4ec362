//! A crate's own provider, with its custom code, in the place of tfgen.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result};
use tempfile::TempDir;
use tfgen_runtime::rest::redirect::{self, OwnCode, Redirect};

pub struct Built {
    pub(super) executable: PathBuf,
    pub own_code: OwnCode,
    _folder: TempDir,
}

impl Built {
    /// `None` if the executable does not show that it heeds a redirect. It would call the real API.
    pub fn new(bytes: &[u8]) -> Result<Option<Self>> {
        let folder = tempfile::Builder::new().prefix("tfgen-built").tempdir()?;
        let root = std::path::absolute(folder.path())?;
        let executable = root.join(format!("provider{}", env::consts::EXE_SUFFIX));
        fs::write(&executable, bytes)?;
        #[cfg(unix)]
        fs::set_permissions(
            &executable,
            std::os::unix::fs::PermissionsExt::from_mode(0o700),
        )?;
        fs::write(
            root.join(redirect::FILE),
            Redirect::default().to_json().to_string(),
        )?;
        // With no client to serve, it ends at once.
        let mut command = Command::new(&executable);
        command
            .env_remove("TF_PLUGIN_MAGIC_COOKIE")
            .stdin(Stdio::null());
        command
            .output()
            .context("cannot run the provider that was built")?;
        let answer = fs::read(root.join(redirect::STARTED_FILE)).ok();
        let answer = answer.and_then(|it| serde_json::from_slice(&it).ok());
        Ok(answer.map(|json| Self {
            executable,
            own_code: OwnCode::from_json(&json),
            _folder: folder,
        }))
    }
}
