//! Path templates as web frameworks and gRPC gateways write them, rewritten as OpenAPI has them.

use super::files::percent_decode;
use crate::words::singular;

/// The template to request for a key of `paths`.
pub(super) fn path_of_key(key: &str) -> String {
    let (path, _) = split_key(key);
    let slash = if path.starts_with('/') { "" } else { "/" };
    standard(&format!("{slash}{path}"))
}

/// The parameters of the query in a key of `paths`, each with its value if that is constant.
pub(super) fn query_of_key(key: &str) -> Vec<(&str, Option<String>)> {
    let pairs = split_key(key).1.split('&').filter(|pair| !pair.is_empty());
    pairs
        .map(|pair| pair.split_once('=').unwrap_or((pair, "")))
        .map(|(name, value)| (name, (!value.contains('{')).then(|| percent_decode(value))))
        .collect()
}

/// A key's path and query. Its fragment only tells two operations on one path apart.
fn split_key(key: &str) -> (&str, &str) {
    let address = key.trim().split('#').next().unwrap_or_default();
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    // `{?a,b}` is a URI template's way to list the query, which the parameters do again.
    path.strip_suffix('{')
        .map_or((path, query), |path| (path, ""))
}

/// The path with each placeholder as `{name}`, or as `{name*}` where its value may hold slashes.
pub(super) fn standard(path: &str) -> String {
    let segments: Vec<_> = path.split('/').map(braced).collect();
    let path = segments.join("/");
    let (mut standard, mut rest) = (String::new(), path.as_str());
    while let Some((before, inside, after)) = next_placeholder(rest) {
        standard.extend([before, &placeholder(inside)]);
        rest = after;
    }
    standard + rest
}

/// `:id`, `<id>` and `<int:id>`.
fn braced(segment: &str) -> String {
    let angled = segment
        .strip_prefix('<')
        .and_then(|it| it.strip_suffix('>'));
    let (kind, name) = match (angled, segment.strip_prefix(':')) {
        (Some(inside), _) => inside.split_once(':').unwrap_or(("", inside)),
        (_, Some(name)) => ("", name),
        _ => return segment.into(),
    };
    match kind {
        _ if !is_name(name) => segment.into(),
        "path" => format!("{{{name}*}}"),
        _ => format!("{{{name}}}"),
    }
}

/// The text before, between and after the first pair of braces. A pattern may hold more of them.
fn next_placeholder(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once('{')?;
    let mut depth = 1;
    let end = rest.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    })?;
    Some((before, &rest[..end], &rest[end + 1..]))
}

fn placeholder(inside: &str) -> String {
    let greedy = (inside.strip_prefix(['+', '*'])).or(inside.strip_suffix('+'));
    if let Some(name) = greedy.filter(|it| is_name(it)) {
        return format!("{{{name}*}}");
    }
    let Some(at) = inside
        .find([':', '='])
        .filter(|&at| is_name(inside[..at].trim()))
    else {
        return format!("{{{inside}}}");
    };
    let (name, pattern) = (inside[..at].trim(), inside[at + 1..].trim());
    match pattern {
        "**" | ".*" | ".+" | "path" => format!("{{{name}*}}"),
        _ if inside[at..].starts_with('=') && pattern != "*" => resource_name(name, pattern),
        _ => format!("{{{name}}}"),
    }
}

/// `shelves/*/books/*` is `shelves/{shelf}/books/{book}`.
fn resource_name(name: &str, pattern: &str) -> String {
    let parts: Vec<_> = pattern.split('/').collect();
    let owners = [name].into_iter().chain(parts.iter().copied());
    let part = |(&part, owner): (&&str, &str)| match part {
        "*" if is_name(owner) => format!("{{{}}}", singular(owner)),
        "*" => format!("{{{name}}}"),
        "**" => format!("{{{}*}}", singular(owner.trim_matches('*'))),
        word => word.to_owned(),
    };
    parts
        .iter()
        .zip(owners)
        .map(part)
        .collect::<Vec<_>>()
        .join("/")
}

fn is_name(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
}
