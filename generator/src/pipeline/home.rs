//! Resolves a description's relative servers against the URL that it is published at.

use reqwest::Url;

use crate::config::Input;
use crate::source::is_url;
use crate::spec::Api;

/// A path this long, as `/OWNER/REPOSITORY/BRANCH/FILE` is, suggests a host of files.
const FILE_HOSTS_DEPTH: usize = 4;

/// The URL is noted in `input`, so that a crate's own copy gives the same servers.
pub(super) fn resolve_servers(api: &mut Api, input: &mut Input, location: &str) {
    // Without a server, nothing says that the description lies with its API.
    let Some(main) = api.servers.first().filter(|it| is_relative(&it.url)) else {
        return;
    };
    if input.url.is_empty() {
        input.url = home(location, &main.url)
            .map(String::from)
            .unwrap_or_default();
    }
    let Ok(home) = Url::parse(&input.url) else {
        return;
    };
    let own = api.operations.iter_mut().flat_map(|it| &mut it.servers);
    for server in (api.servers.iter_mut().chain(own)).filter(|it| is_relative(&it.url)) {
        // A server has lost its last slash, and `/` with it.
        let reference = Some(&*server.url).filter(|it| !it.is_empty());
        if let Ok(url) = home.join(reference.unwrap_or("/")) {
            let url = url.as_str().replace("%7B", "{").replace("%7D", "}");
            url.trim_end_matches('/').clone_into(&mut server.url);
        }
    }
}

/// A first segment with a dot in it is a host that lacks its scheme.
fn is_relative(url: &str) -> bool {
    let start = url.split('/').next().unwrap_or_default();
    start.starts_with('.') || !start.contains(['.', ':', '{'])
}

/// `location` without any secret in it, if it may be the API's own. Credentials would go there.
fn home(location: &str, server: &str) -> Option<Url> {
    let given = Url::parse(location).ok().filter(|_| is_url(location))?;
    let is_under_server = server.len() > 1 && given.path().starts_with(&format!("{server}/"));
    let is_shallow = given.path_segments()?.count() < FILE_HOSTS_DEPTH;
    let url = format!("{}{}", given.origin().ascii_serialization(), given.path());
    Url::parse(&url)
        .ok()
        .filter(|_| is_under_server || is_shallow)
}
