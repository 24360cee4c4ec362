//! `docs/errors.md` lists the codes that users see, and no others.

use std::collections::BTreeSet;

use regex_lite::Regex;

use crate::support::{Folder, repository};

fn matches(pattern: &str, text: &str) -> BTreeSet<String> {
    let pattern = Regex::new(pattern).unwrap();
    let found = pattern.captures_iter(text);
    found.map(|it| it[1].to_owned()).collect()
}

#[test]
fn the_documented_codes_are_those_in_the_source() {
    let mut used = BTreeSet::new();
    let files = |root| Folder::with(&[]).files(repository().join(root).to_str().unwrap());
    for (path, bytes) in ["src", "generator/src"].into_iter().flat_map(files) {
        let calls = match path.to_str().unwrap() {
            path if path.contains("tests") => continue,
            // Its errors become the reasons why operations are skipped, which show no code.
            path if path.starts_with("infer") && !path.ends_with("entity.rs") => r"\.warn",
            path if path.starts_with("document") => "::new",
            _ => r"fail!|Diagnostic::new|\.warn|\.complain\w*",
        };
        let pattern = format!(r#"(?:{calls})\([^";]*"([a-z-]+)","#);
        used.extend(matches(&pattern, str::from_utf8(&bytes).unwrap()));
    }
    let page = std::fs::read_to_string(repository().join("docs/errors.md")).unwrap();
    let first_cells = String::from_iter(matches(r"(?m)^\|([^|]*)", &page));
    let documented = matches("`([a-z-]+)`", &first_cells);
    let unshared = Vec::from_iter(used.symmetric_difference(&documented));
    assert!(
        unshared.is_empty(),
        "only in the source, or only in docs/errors.md: {unshared:?}"
    );
}
