//! Servers' URLs as text, since a template is not a URL yet.

use crate::words::snake;

/// A server's URL with a scheme if it has a host, and else with a leading slash.
pub(super) fn complete(url: &str) -> String {
    let start = url.split('/').next().unwrap_or_default();
    if url.starts_with("//") {
        format!("https:{url}")
    } else if url.contains("://") || url.starts_with(['/', '{']) {
        url.into()
    } else if start.contains('.') && !start.starts_with('.') {
        format!("https://{url}")
    } else {
        format!("/{}", url.trim_start_matches(['.', '/']))
    }
}

/// A URL's origin, which is empty for a bare path, and its path.
pub(super) fn split_origin(url: &str) -> (&str, &str) {
    let host = match url.find("//") {
        Some(slashes) => slashes + 2,
        None if url.starts_with('{') => 0,
        None => return ("", url),
    };
    url.split_at(url[host..].find('/').map_or(url.len(), |at| host + at))
}

/// The way from the endpoint to a path on its origin.
pub(super) fn relative(endpoint: &str, path: &str) -> Option<String> {
    let parts = |path| {
        str::split(path, '/')
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
    };
    let (from, to) = (parts(split_origin(endpoint).1), parts(path));
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    match (from.len() - shared, to[shared..].join("/")) {
        (0, rest) if rest.is_empty() => None,
        (0, rest) => Some(format!("/{rest}")),
        (up, rest) => Some(format!("{}{rest}", "../".repeat(up))),
    }
}

/// Two words that tell a server from the endpoint: `uploads` and `v2` of `https://uploads.x.com/v2`.
/// The first is from its path if its host has none, and the second may be empty.
pub(super) fn distinction(endpoint: &str, url: &str) -> (String, String) {
    let words = |text: &str| {
        let words = text
            .rsplit("//")
            .next()
            .unwrap_or(text)
            .split(['.', '/', ':']);
        let is_word = |it: &&str| {
            it.starts_with(|c: char| c.is_ascii_alphabetic()) && !it.contains(['{', '}'])
        };
        Vec::from_iter(words.filter(is_word).map(snake))
    };
    let known = words(endpoint);
    let (origin, path) = split_origin(url);
    let mut host = words(origin);
    // `com` alone says little.
    if let [.., name, ending] = &mut host[..]
        && !known.contains(ending)
    {
        *ending = format!("{name}_{ending}");
    }
    let first_new = |all: Vec<String>| all.into_iter().find(|it| !known.contains(it));
    let mut own = [host, words(path)].into_iter().filter_map(first_new);
    (
        own.next().unwrap_or("other".into()),
        own.next().unwrap_or_default(),
    )
}
