//! Files that arguments upload.
//!
//! Inside the engine a file's argument holds only a token made of the content's digest, so a change
//! of content is a change like any other. The bytes take the token's place as a request leaves.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::rest::http::Upload;
use crate::rest::resolved::{FILE_DIGEST, FILE_PATH, Node};
use crate::rest::session::Session;
use crate::{AttributePath, Context, Diagnostic, Result, Value};

const MAX_BYTES: u64 = 1 << 30;

pub(super) struct Files<'a>(pub &'a Node);

/// A configuration as the engine takes it, and the files in it.
pub(super) struct Loaded {
    pub config: Value,
    pub uploads: Vec<Upload>,
}

/// What a file that is not there comes to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum IfMissing {
    Fail,
    /// Another resource may write it before this one is created.
    Wait,
}

impl Files<'_> {
    /// The name of each file's argument, and those of its path and its digest.
    fn names(&self) -> impl Iterator<Item = [String; 3]> {
        let files = self.0.arguments().filter(|it| it.model.file);
        files.map(|it| ["", FILE_PATH, FILE_DIGEST].map(|end| format!("{}{end}", it.name())))
    }

    pub fn validate<C>(&self, context: &Context<C>, config: &Value) {
        for [name, path, _] in self.names() {
            if [&name, &path]
                .iter()
                .all(|it| config.get(it).as_str().is_some())
            {
                let detail = format!("Set `{name}` or `{path}`, not both.");
                let error = Diagnostic::error("Conflicting arguments").detail(detail);
                context.report(error.at(path.as_str()));
            }
        }
    }

    pub fn load(&self, config: &Value, if_missing: IfMissing) -> Result<Loaded> {
        let (mut config, mut uploads) = (config.clone(), Vec::new());
        for [name, path_name, _] in self.names() {
            let upload = match (config.get(&name), config.get(&path_name)) {
                (Value::String(text), _) => Some(Upload::new(&name, text.clone().into_bytes())),
                (_, Value::String(path)) => match read(Path::new(path)) {
                    Err(it)
                        if it.kind() == ErrorKind::NotFound && if_missing == IfMissing::Wait =>
                    {
                        None
                    }
                    read => Some(read.map_err(|error| unreadable(&path_name, path, &error))?),
                },
                (Value::Null, Value::Null) => continue,
                _ => None,
            };
            let token = upload.as_ref().map(|it| it.token.as_str().into());
            config.set(name, token.unwrap_or(Value::Unknown));
            uploads.extend(upload);
        }
        Ok(Loaded { config, uploads })
    }

    /// Gives `session` the files that were `planned`, and returns `config` as the engine takes it.
    pub fn open(
        &self,
        session: &mut Session<'_>,
        config: &Value,
        planned: &Value,
    ) -> Result<Value> {
        let mut config = config.clone();
        // At apply, the configuration no longer reflects `ignore_changes`.
        for name in self.names().flat_map(|[name, path, _]| [name, path]) {
            if planned.get(&name).is_known() {
                config.set(&name, planned.get(&name));
            }
        }
        let Loaded { config, uploads } = self.load(&config, IfMissing::Fail)?;
        for node in self
            .0
            .arguments()
            .filter(|it| it.model.file && it.is_secret())
        {
            let token = config.get(node.name()).to_json();
            if let Some(text) = Upload::find(&uploads, &token).and_then(Upload::text) {
                session.hide_secrets(self.0, &Value::object([(node.name(), text.trim())]));
            }
        }
        session.uploads = uploads;
        Ok(config)
    }

    /// A state or a plan as the engine takes it.
    pub fn inward(&self, state: &Value) -> Value {
        let mut state = state.clone();
        for [name, _, digest] in self.names() {
            let token = match state.get(&digest) {
                Value::String(digest) => Upload::token_of(digest).into(),
                other => other.clone(),
            };
            state.set(name, token);
        }
        state
    }

    /// The same for a plan that is being applied, whose files must still be those in `config`.
    pub fn settled(&self, planned: &Value, config: &Value) -> Result<Value> {
        let mut planned = self.inward(planned);
        for [name, path, _] in self.names() {
            let (token, found) = (planned.get(&name), config.get(&name));
            if token.is_unknown() {
                planned.set(name, found);
            } else if token != found && !token.is_null() {
                let summary = format!("The file in `{path}` has changed since the plan");
                return Err(Diagnostic::error(summary).detail("Nothing was sent. Plan again."));
            }
        }
        Ok(planned)
    }

    /// The reverse of [`Self::inward`]. A file has the form that it has in the first of `sources` with its digest.
    pub fn outward(&self, mut state: Value, sources: &[&Value]) -> Value {
        for [name, path, digest_name] in self.names() {
            let digest = match state.get(&name) {
                Value::String(token) => Upload::digest_in(token).into(),
                other => other.clone(),
            };
            let has_it = |it: &&&Value| *it.get(&digest_name) == digest;
            if let Some(source) = sources.iter().find(has_it).or(sources.first()) {
                state.set(&name, source.get(&name));
                state.set(&path, source.get(&path));
            }
            state.set(digest_name, digest);
        }
        state
    }

    /// The attribute in which the client sees the change that is at `path` for the engine.
    pub fn changed_at(&self, path: AttributePath) -> AttributePath {
        let mut names = self.names();
        let file = names.find(|[name, ..]| AttributePath::from(name.as_str()) == path);
        file.map_or(path, |[.., digest]| digest.as_str().into())
    }
}

fn read(path: &Path) -> io::Result<Upload> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        return Err(io::Error::other("it is not a plain file of at most 1 GiB"));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(Upload::new(&name, fs::read(path)?))
}

fn unreadable(name: &str, path: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("The file in `{name}` cannot be read"))
        .detail(format!("{path}: {error}."))
        .at(name)
}
