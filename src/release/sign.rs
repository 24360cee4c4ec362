//! Signs with `gpg`, so that the key stays in the user's own keyring or token.

use std::io::Write;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use tfgen_generator::report::Diagnostic;

/// Holds the key's passphrase, where nobody can type it.
pub const PASSPHRASE_VARIABLE: &str = "TFGEN_GPG_PASSPHRASE";
/// OpenPGP's numbers for RSA, RSA that only signs, and DSA.
const REGISTRY_ALGORITHMS: [&str; 3] = ["1", "3", "17"];

pub struct Signature {
    pub bytes: Vec<u8>,
    /// Whether the Terraform Registry takes this kind of key.
    pub suits_registry: bool,
}

/// A detached, binary signature.
pub fn sign(key: &str, message: &[u8]) -> Result<Signature> {
    let folder = tempfile::tempdir()?;
    let [input, output] = ["message", "signature"].map(|name| folder.path().join(name));
    fs::write(&input, message)?;

    let mut gpg = Command::new("gpg");
    // The user's `gpg.conf` may ask for armour or text mode, and registries take neither.
    gpg.args(["--batch", "--no-armor", "--no-textmode", "--status-fd=1"]);
    gpg.args(["--local-user", key, "--output"]).arg(&output);
    let passphrase = env::var(PASSPHRASE_VARIABLE).unwrap_or_default();
    if !passphrase.is_empty() {
        gpg.args(["--pinentry-mode=loopback", "--passphrase-fd=0"]);
        gpg.env_remove(PASSPHRASE_VARIABLE).stdin(Stdio::piped());
    }
    gpg.arg("--detach-sign").arg(input);
    gpg.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = gpg.spawn().context("cannot run `gpg`")?;
    if let Some(mut stdin) = child.stdin.take() {
        // If gpg has already given up, its own complaint says more than a broken pipe.
        let _ = writeln!(stdin, "{passphrase}");
    }
    let finished = child.wait_with_output()?;
    if !finished.status.success() {
        let error = Diagnostic::new("signing", format!("gpg cannot sign with `{key}`"));
        let error = error.details(String::from_utf8_lossy(&finished.stderr).trim_end());
        bail!(error.hint(format!(
            "`gpg --list-secret-keys` shows your keys, and {PASSPHRASE_VARIABLE} can hold the \
             passphrase"
        )));
    }
    let status = String::from_utf8_lossy(&finished.stdout);
    let mut words = status.split(' ').skip_while(|&it| it != "SIG_CREATED");
    let algorithm = words.nth(2);
    Ok(Signature {
        bytes: fs::read(output).context("gpg wrote no signature")?,
        suits_registry: algorithm.is_some_and(|it| REGISTRY_ALGORITHMS.contains(&it)),
    })
}
