//! What `tfgen dev` and `tfgen test` make of a provider that they start.
//!
//! They put its executable into a folder of their own, beside a file that says so. Only tfgen itself
//! and an unoptimised provider look for that, so no release can be led elsewhere by a file.

use std::path::PathBuf;
use std::{env, fs};

use serde_json::{Value as Json, json};

use crate::{Diagnostic, Value};

/// The file that holds a [`Redirect`].
pub const FILE: &str = "tfgen-redirect.json";
/// The provider leaves it there once it has taken that in, with its [`OwnCode`].
pub const STARTED_FILE: &str = "tfgen-started";
/// Stands between an error and its label.
const SEPARATOR: &str = "\n\nFrom the resource: ";

/// Settings that take the place of the user's, and what else the provider does.
#[derive(Clone, Debug, Default)]
pub struct Redirect {
    /// These hold whatever the provider block and the environment say.
    pub forced: Vec<(String, String)>,
    /// The settings that get a made-up credential, where the provider block has no value.
    pub credentials: Vec<String>,
    /// The mock has no sessions, and takes any token.
    pub skips_login: bool,
    /// The mock's objects and real ones must never be taken for each other.
    pub refuses_real_objects: bool,
    /// Each resource's errors get an [`ErrorLabel`].
    pub labels_errors: bool,
}

/// What an author has added to a provider, as far as a test has to know.
#[derive(Clone, Debug, Default)]
pub struct OwnCode {
    /// The resources that have hooks, without the provider's prefix.
    pub hooked: Vec<String>,
    /// The full names of the resources that are written by hand.
    pub hand_written: Vec<String>,
    /// It signs its requests.
    pub has_signer: bool,
}

/// What a client does not pass on about an error, and so travels at the end of its detail.
#[derive(Clone, Copy)]
pub struct ErrorLabel<'a> {
    /// The name of the resource that it is from. A client gives some errors no address.
    pub resource: &'a str,
    /// The engine's code for it, or nothing.
    pub code: &'a str,
}

fn texts(json: &Json) -> Vec<String> {
    serde_json::from_value(json.clone()).unwrap_or_default()
}

/// The folder that the process was started from, which a link may have given it.
fn own_folder() -> Option<PathBuf> {
    Some(PathBuf::from(env::args_os().next()?).parent()?.to_owned())
}

impl Redirect {
    /// The content of [`FILE`].
    pub fn to_json(&self) -> Json {
        json!({
            "forced": self.forced,
            "credentials": self.credentials,
            "skips_login": self.skips_login,
            "refuses_real_objects": self.refuses_real_objects,
            "labels_errors": self.labels_errors,
        })
    }

    /// The one beside this executable, if there is one. `own_code` is then left in answer.
    pub(super) fn of_this_process(own_code: impl FnOnce() -> OwnCode) -> Option<Self> {
        let folder = own_folder().filter(|_| cfg!(any(debug_assertions, feature = "source")))?;
        let json: Json = serde_json::from_slice(&fs::read(folder.join(FILE)).ok()?).ok()?;
        let redirect = Self {
            forced: serde_json::from_value(json["forced"].clone()).ok()?,
            credentials: texts(&json["credentials"]),
            skips_login: json["skips_login"] == true,
            refuses_real_objects: json["refuses_real_objects"] == true,
            labels_errors: json["labels_errors"] == true,
        };
        let OwnCode {
            hooked,
            hand_written,
            has_signer,
        } = own_code();
        let answer =
            json!({"hooked": hooked, "hand_written": hand_written, "has_signer": has_signer});
        // A plugin that may not write there can still serve.
        let _ = fs::write(folder.join(STARTED_FILE), answer.to_string());
        Some(redirect)
    }

    pub(super) fn apply(&self, config: &mut Value) {
        for name in &self.credentials {
            if config.get(name).is_null() {
                config.set(name, "mock-credential");
            }
        }
        for (name, value) in &self.forced {
            config.set(name, value.as_str());
        }
    }
}

impl OwnCode {
    /// Reads the content of [`STARTED_FILE`].
    pub fn from_json(json: &Json) -> Self {
        Self {
            hooked: texts(&json["hooked"]),
            hand_written: texts(&json["hand_written"]),
            has_signer: json["has_signer"] == true,
        }
    }
}

impl<'a> ErrorLabel<'a> {
    /// An error's own detail, and its label.
    pub fn split(detail: &'a str) -> (&'a str, Option<Self>) {
        let Some((detail, label)) = detail.rsplit_once(SEPARATOR) else {
            return (detail, None);
        };
        let (resource, code) = label.split_once('/').unwrap_or((label, ""));
        (detail, Some(Self { resource, code }))
    }

    pub(super) fn attach(resource: &str, error: &mut Diagnostic) {
        error.detail += &format!("{SEPARATOR}{resource}/{}", error.code.unwrap_or_default());
    }
}
