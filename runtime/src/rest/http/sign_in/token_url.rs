//! Where to ask for an OAuth2 token, which is where the client's secret goes.

use reqwest::Url;

use crate::Result;
use crate::rest::http::addresses::Addresses;
use crate::rest::http::request::web_url;
use crate::rest::model::OAuth2;
use crate::rest::settings::{Settings, invalid};

/// A token endpoint on the API's own host moves with `endpoint`. One on another host serves only the
/// vendor's own installations.
pub(super) fn token_url(model: &OAuth2, settings: &Settings, addresses: &Addresses) -> Result<Url> {
    let endpoint = &addresses.endpoint;
    let join = |reference: &str| {
        let base = format!("{}/", endpoint.as_str().trim_end_matches('/'));
        let url = Url::parse(&base).and_then(|it| it.join(reference));
        url.map_err(|_| invalid("token_url", "a URL"))
    };
    if let Some(stated) = settings.get("token_url") {
        return join(stated);
    }
    let described = settings.fill_url(&model.token_url).ok_or_else(|| {
        invalid(
            "token_url",
            &format!("set, or else the settings that `{}` needs", model.token_url),
        )
    })?;
    let (Some(url), Some(default)) = (web_url(&described), &addresses.default) else {
        return join(&described);
    };
    if url.origin() == default.origin() {
        let mut moved = endpoint.clone();
        moved.set_path(url.path());
        moved.set_query(url.query());
        return Ok(moved);
    }
    if ![default, &url]
        .into_iter()
        .any(|it| domain(it) == domain(endpoint))
    {
        let expected = format!(
            "set when `endpoint` is another installation's, since its secrets would go to {}",
            url.origin().ascii_serialization()
        );
        return Err(invalid("token_url", &expected));
    }
    Ok(url)
}

/// The last two labels of a host's name, or its address.
fn domain(url: &Url) -> Vec<&str> {
    match url.domain() {
        Some(name) => name.rsplit('.').take(2).collect(),
        None => Vec::from_iter(url.host_str()),
    }
}
