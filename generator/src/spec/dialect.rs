//! Tells which version of OpenAPI a file is in, or else what it is instead.

use anyhow::Result;
use serde_json::Value;

use super::node::text;
use crate::fail;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Swagger2,
    OpenApi3,
}

impl Dialect {
    /// The dialect of the file called `name`.
    pub fn of(name: &str, tree: &Value) -> Result<Self> {
        if tree.get("tfgen").is_some() {
            fail!(
                "wrong-file",
                "{name}: this is a tfgen.yaml, where an OpenAPI description is wanted"
            );
        }
        let keys = ["openapi", "swagger", "swaggerVersion"];
        let Some(version) = keys.iter().find_map(|key| text(tree.get(key)?)) else {
            let what = identify(tree);
            fail!("wrong-file", "{name}: this is {what}");
        };
        match version.trim().split('.').next() {
            Some("2") => Ok(Self::Swagger2),
            Some("3") => Ok(Self::OpenApi3),
            _ => fail!(
                "unsupported-version",
                "{name}: version `{version}` is not supported; tfgen reads Swagger 2.0 and \
                 OpenAPI 3.0 to 3.2"
            ),
        }
    }
}

/// What a file with no version is, and what to do about it.
fn identify(tree: &Value) -> &'static str {
    let has = |pointer| tree.pointer(pointer).is_some();
    if has("/info/_postman_id") || (has("/item") && has("/info")) || has("/collection") {
        "a Postman collection, not an OpenAPI description; convert it to OpenAPI first"
    } else if tree.as_str().is_some_and(|text| text.contains("git-lfs")) {
        "a Git LFS pointer; fetch the file with `git lfs pull`"
    } else if has("/asyncapi") {
        "an AsyncAPI document; tfgen reads OpenAPI"
    } else if has("/overlay") {
        "an overlay; give it with `--overlay`, beside the description"
    } else {
        "not an OpenAPI description: it has no `openapi` or `swagger` key at the top"
    }
}
