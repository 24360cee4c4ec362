//! The paths of URLs: their bases, and the values in them.

use std::collections::BTreeMap;
use std::convert::Infallible;

use percent_encoding::percent_decode_str;
use reqwest::Url;
use tfgen_runtime::rest::model::Provider;
use tfgen_runtime::rest::resolved::{Part, Template};

use super::store::Keys;

/// The decoded values in a path, by placeholder.
pub(super) type PathValues = BTreeMap<String, String>;

/// The value of each placeholder, if `path` fits the parts of a template, up to any query.
pub(super) fn bind(parts: &[Part], path: &str) -> Option<PathValues> {
    match parts {
        [] => path.is_empty().then(PathValues::new),
        [Part::Text(text), rest @ ..] if rest.is_empty() || text.contains('?') => {
            let end = text.split('?').next()?;
            let fits = end == path || end == percent_decode_str(path).decode_utf8_lossy();
            fits.then(PathValues::new)
        }
        [Part::Text(text), rest @ ..] => bind(rest, path.strip_prefix(text)?),
        [Part::Placeholder(placeholder), rest @ ..] => {
            let slash = path.find('/').filter(|_| !placeholder.starred);
            (1..=slash.unwrap_or(path.len())).rev().find_map(|end| {
                let (value, after) = path.split_at_checked(end)?;
                let mut values = bind(rest, after)?;
                let value = percent_decode_str(value).decode_utf8_lossy();
                values.insert(placeholder.name.clone(), value.into_owned());
                Some(values)
            })
        }
    }
}

/// The path of the object that has these keys.
pub(super) fn fill(template: &Template, keys: &Keys) -> Option<String> {
    let path = template.fill::<()>(|placeholder| {
        let key = keys.get(&placeholder.source).ok_or(())?;
        let key: String = form_urlencoded::byte_serialize(key.as_bytes()).collect();
        Ok(key.replace('+', "%20"))
    });
    path.ok()?.split('?').next().map(str::to_owned)
}

/// A URL without its scheme and host.
pub fn path_of(url: &str) -> &str {
    match url.split_once("://") {
        Some((_, rest)) => rest.find('/').map_or("", |at| &rest[at..]),
        None => url,
    }
}

/// The path of the provider's default endpoint.
pub(super) fn base_path(provider: &Provider) -> String {
    let endpoint = with_defaults(provider, provider.endpoint.as_deref().unwrap_or_default());
    let path = Some(path_of(&endpoint)).filter(|path| path.starts_with('/'));
    resolve_base("", path.unwrap_or_default())
}

/// A URL's template, with each variable's fallback in it.
pub(super) fn with_defaults(provider: &Provider, url: &str) -> String {
    let Ok(url) = Template::parse(url).fill::<Infallible>(|it| {
        let setting = provider.settings.get(&it.name);
        let fallback = setting.and_then(|it| it.fallback.as_deref());
        let own = it.name.rsplit('=').next();
        Ok(fallback.or(own).unwrap_or_default().to_owned())
    });
    url
}

/// The path that a call's `server` stands for. A URL stands for the endpoint, once that is set.
pub(super) fn resolve_base(base: &str, server: &str) -> String {
    let joined = format!("http://localhost{base}/{}", server.trim_start_matches('/'));
    match Url::parse(&joined) {
        Ok(url) if !server.contains("://") => url.path().trim_end_matches('/').to_owned(),
        _ => base.to_owned(),
    }
}
