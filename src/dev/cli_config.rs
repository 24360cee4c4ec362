//! The CLI configuration of a session: the user's own, with one override added.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use regex_lite::{Captures, Regex};
use serde_json::{Value as Json, json};

/// The parts of a CLI configuration that matter here. Comments and strings are matched too, so
/// that nothing inside one is taken for a block. The file is in HCL 1, and the rest of it must
/// pass through as it is, so it is edited as text.
const TOKENS: &str = concat!(
    r"(?s)(?:#|//)[^\n]*|/\*.*?\*/",
    r#"|(?<block>"\w+"|\w+)\s*=?\s*\{"#,
    r#"|(?<key>"(?:[^"\\]|\\.)*")(?<value>\s*=\s*"(?:[^"\\]|\\.)*")?"#,
);

/// The user's configuration, in which `address` is found in `folder`.
pub fn with_override(address: &str, folder: &Path) -> Result<String> {
    let own = match user_file() {
        Some(path) => fs::read_to_string(&path)
            .with_context(|| format!("cannot read the CLI configuration `{}`", path.display()))?,
        None => String::new(),
    };
    let entry = format!("{} = {}", json!(address), json!(folder.to_string_lossy()));
    extend(&own, &entry, address)
}

/// Puts `entry` among the `dev_overrides`, in place of any other for `address`.
fn extend(own: &str, entry: &str, address: &str) -> Result<String> {
    let mut text = own.to_owned();
    let pattern = Regex::new(TOKENS)?;
    let tokens: Vec<_> = pattern.captures_iter(own).collect();
    let is_same = |it: &&Captures<'_>| {
        it.name("value").is_some() && it["key"].trim_matches('"').eq_ignore_ascii_case(address)
    };
    if let Some(earlier) = tokens.iter().find(is_same).and_then(|it| it.get(0)) {
        text.replace_range(earlier.range(), entry);
        return Ok(text);
    }
    let opening = |name: &str| {
        tokens.iter().find_map(|it| {
            let block = it.name("block")?.as_str().trim_matches('"');
            (block == name).then_some(it.get(0)?.end())
        })
    };
    let overrides = format!("\n  dev_overrides {{\n    {entry}\n  }}\n");
    match (opening("dev_overrides"), opening("provider_installation")) {
        (Some(at), _) => text.insert_str(at, &format!("\n    {entry}\n")),
        (_, Some(at)) => text.insert_str(at, &overrides),
        _ => {
            let methods = implied_methods();
            text += &format!("\nprovider_installation {{{overrides}{methods}}}\n");
        }
    }
    Ok(text)
}

/// What a client does with no `provider_installation` block, which having one turns off: it takes
/// a provider from its usual folders if it is there, and otherwise from its registry.
fn implied_methods() -> String {
    let mut methods = String::new();
    let mut local = Vec::new();
    for folder in usual_plugin_folders() {
        let path = json!(folder.to_string_lossy());
        methods += &format!("  filesystem_mirror {{\n    path = {path}\n  }}\n");
        local.extend(providers_in(&folder));
    }
    let local = json!(local);
    format!("{methods}  direct {{\n    exclude = {local}\n  }}\n")
}

/// Those of the folders that a client searches which exist.
fn usual_plugin_folders() -> impl Iterator<Item = PathBuf> {
    let data = env::var_os("XDG_DATA_HOME").map(PathBuf::from);
    let data = data.or(home().map(|home| home.join(".local/share")));
    let folders = [
        std::path::absolute("terraform.d/plugins").ok(),
        user_folder().map(|folder| folder.join("plugins")),
        data.as_ref().map(|data| data.join("terraform/plugins")),
        data.as_ref().map(|data| data.join("opentofu/plugins")),
        Some("/usr/local/share/terraform/plugins".into()),
        Some("/usr/share/terraform/plugins".into()),
    ];
    folders.into_iter().flatten().filter(|it| it.is_dir())
}

/// The address of each `HOST/NAMESPACE/NAME` in a folder of plugins.
fn providers_in(folder: &Path) -> Vec<String> {
    let below = |parent: PathBuf| {
        let entries = fs::read_dir(parent).into_iter().flatten();
        entries.flatten().map(|it| it.path())
    };
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-./".contains(c);
    below(folder.to_owned())
        .flat_map(below)
        .flat_map(below)
        .filter(|it| it.is_dir())
        .filter_map(|it| Some(it.strip_prefix(folder).ok()?.to_str()?.replace('\\', "/")))
        .filter(|address| address.chars().all(is_allowed))
        .collect()
}

/// The tokens from `terraform login`. Naming a configuration file stops a client from reading them.
pub fn login_tokens() -> Vec<(String, OsString)> {
    if named_file().is_some() {
        return Vec::new();
    }
    let bytes =
        user_folder().and_then(|folder| fs::read(folder.join("credentials.tfrc.json")).ok());
    let json: Json = serde_json::from_slice(&bytes.unwrap_or_default()).unwrap_or_default();
    let hosts = json["credentials"].as_object().into_iter().flatten();
    let tokens = hosts.filter_map(|(host, entry)| {
        let variable = format!("TF_TOKEN_{}", host.replace('-', "__").replace('.', "_"));
        Some((variable, entry["token"].as_str()?.into()))
    });
    tokens
        .filter(|(variable, _)| env::var_os(variable).is_none())
        .collect()
}

fn named_file() -> Option<PathBuf> {
    env::var_os("TF_CLI_CONFIG_FILE")
        .filter(|it| !it.is_empty())
        .map(PathBuf::from)
}

/// The user's CLI configuration, if there is one.
pub fn user_file() -> Option<PathBuf> {
    let names = if cfg!(windows) {
        ["terraform.rc", "tofu.rc"]
    } else {
        [".terraformrc", ".tofurc"]
    };
    let candidates = match named_file() {
        Some(file) => vec![file],
        None => home().map(|home| names.map(|name| home.join(name)))?.into(),
    };
    candidates.into_iter().find(|path| path.is_file())
}

/// Where clients keep the user's plugins and logins.
pub fn user_folder() -> Option<PathBuf> {
    Some(home()?.join(if cfg!(windows) {
        "terraform.d"
    } else {
        ".terraform.d"
    }))
}

fn home() -> Option<PathBuf> {
    env::var_os(if cfg!(windows) { "APPDATA" } else { "HOME" }).map(PathBuf::from)
}

#[cfg(test)]
mod tests {
    use super::extend;

    fn extended(own: &str) -> String {
        let text = extend(own, r#""h/n/acme" = "new""#, "h/n/acme").unwrap();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn the_override_joins_whatever_the_user_has() {
        assert_eq!(
            extended("# dev_overrides {\nprovider_installation {\n direct {}\n}"),
            "# dev_overrides { provider_installation { \
             dev_overrides { \"h/n/acme\" = \"new\" } direct {} }"
        );
        assert_eq!(
            extended(r#"provider_installation { dev_overrides { "a/b" = "c" } }"#),
            r#"provider_installation { dev_overrides { "h/n/acme" = "new" "a/b" = "c" } }"#
        );
        assert_eq!(
            extended(r#"provider_installation { dev_overrides { "h/n/acme" = "old" } }"#),
            r#"provider_installation { dev_overrides { "h/n/acme" = "new" } }"#
        );
        let added = extended(r#"plugin_cache_dir = "provider_installation {""#);
        assert!(
            added.contains(r#"{" provider_installation { dev_overrides {"#),
            "{added}"
        );
        assert!(added.contains("direct {"), "{added}");
    }
}
