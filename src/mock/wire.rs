//! Holds a request to the wire format that its description gives: parameters, forms, media types.

use serde_json::Value as Json;
use tfgen_generator::spec::{Content, Location, Parameter, SecurityKind, Spelling, Style};
use tfgen_generator::text::text_of;

use super::answer::Refusal;
use super::form::{self, Pairs, Part, tree};
use super::http::{self, Request, header};
use super::operations::Described;
use super::paths::PathValues;
use super::styles::Styled;
use crate::values::{Nulls, View, typed};

/// OpenAPI says to ignore parameters of these names.
const IGNORED_HEADERS: [&str; 3] = ["accept", "content-type", "authorization"];

/// Checks each parameter. A scalar in the `path` is left without its style's mark.
pub(super) fn check_parameters(
    request: &Request,
    described: Described<'_>,
    path: &mut PathValues,
) -> Result<(), Refusal> {
    let (mut query, mut cookies) = (http::query(request), http::cookies(request));
    for parameter in &described.operation.parameters {
        let (name, view) = (
            parameter.name.as_str(),
            &described.view(Some(parameter.schema)),
        );
        let spelling = parameter.spelling;
        let styled = Styled {
            name,
            spelling,
            view,
        };
        let anothers = |key: &str| is_anothers(described, parameter, key);
        let read = |text: Option<&str>| text.map(|it| styled.read(it)).transpose();
        let (place, given) = match parameter.location {
            Location::Header if IGNORED_HEADERS.contains(&&*name.to_lowercase()) => continue,
            Location::Header => ("header", read(header(request, name))),
            Location::Path => ("path parameter", read(path.get(name).map(String::as_str))),
            Location::Cookie => ("cookie", styled.take(&mut cookies, anothers)),
            Location::Query => ("query parameter", styled.take(&mut query, anothers)),
        };
        let refusal = |problem: &str| Refusal::invalid(format!("the {place} `{name}` {problem}"));
        let given = match given.map_err(|it| refusal(&it))? {
            None if !parameter.required => continue,
            None => return Err(refusal("is required")),
            Some(given) => given,
        };
        if let Some(text) = text_of(&given).filter(|_| parameter.location == Location::Path) {
            path.insert(name.to_owned(), text);
        }
        let checked = view.check(&with_types(view, spelling, given), Nulls::AreValues);
        checked.map_err(|it| refusal(&format!("is invalid: {it}")))?;
    }
    Ok(())
}

fn with_types(view: &View<'_>, spelling: Spelling, given: Json) -> Json {
    match spelling.style {
        Style::Json => given,
        _ => typed(view, &given),
    }
}

/// Whether `key` is the name of another parameter, or of a credential.
fn is_anothers(described: Described<'_>, parameter: &Parameter, key: &str) -> bool {
    let others = described.operation.parameters.iter();
    let others = others.filter(|it| it.location == parameter.location && it.name != parameter.name);
    let keys = (described.api.security_schemes.values()).filter_map(|it| match &it.kind {
        SecurityKind::ApiKey { name, .. } => Some(name),
        _ => None,
    });
    let stem = key.split('[').next().unwrap_or(key);
    (others.map(|it| &it.name).chain(keys)).any(|it| it == key || it == stem)
}

/// Refuses a request that takes none of the media types in which a success is described.
pub(super) fn check_accept(request: &Request, described: Described<'_>) -> Result<(), Refusal> {
    let successes = described
        .operation
        .responses
        .iter()
        .filter(|it| it.status.is_success());
    let offered = Vec::from_iter(successes.flat_map(|it| &it.content));
    let mut ranges = header(request, "accept").unwrap_or("*/*").split(',');
    let is_taken = |range: &str, it: &Content| it.is_doubtful() || is_of(range, it);
    if offered.is_empty() || ranges.any(|range| offered.iter().any(|it| is_taken(range, it))) {
        return Ok(());
    }
    let types = Vec::from_iter(offered.into_iter().map(Content::spelled)).join(" or ");
    Err(Refusal::new(406, format!("the answer is {types}")))
}

/// Whether a `stated` media type or range fits `content`, and has the parameters that tell it apart.
pub(super) fn is_of(stated: &str, content: &Content) -> bool {
    let plain = |text: &str| text.trim().replace('"', "").to_lowercase();
    let parts = Vec::from_iter(stated.split(';').map(plain));
    let has = |parameter: &String| parts.contains(&plain(parameter));
    covers(&parts[0], &content.media_type) && parts[0].contains('*')
        || covers(&content.media_type, &parts[0]) && content.distinctions().all(has)
}

fn covers(range: &str, media_type: &str) -> bool {
    range
        .split_once('*')
        .map_or(range == media_type, |(start, _)| {
            media_type.starts_with(start)
        })
}

pub(super) fn url_encoded(
    bytes: &[u8],
    content: Option<&Content>,
    schema: &View<'_>,
) -> Result<Json, Refusal> {
    let mut pairs = form::url_encoded(bytes);
    let styled = take_styled(&mut pairs, content, schema, true)?;
    Ok(with_fields(typed(schema, &tree(pairs.into_iter())), styled))
}

pub(super) fn multipart(
    parts: Vec<Part>,
    content: Option<&Content>,
    schema: &View<'_>,
) -> Result<Json, Refusal> {
    let (mut pairs, mut whole) = (Pairs::new(), Vec::new());
    for part in parts {
        let encoding = content.and_then(|it| it.encoding.get(&part.name));
        if let Some(types) = encoding.and_then(|it| it.content_type.as_deref()) {
            let mut ranges = types.split(',').filter_map(|it| it.split(';').next());
            // Among several, the name of the user's file decides.
            let is_chosen = part.is_file && types.contains(['*', ',']);
            if !is_chosen
                && !types.contains('*')
                && !ranges.any(|it| covers(&it.trim().to_lowercase(), &part.media_type))
            {
                return Err(Refusal::new(
                    415,
                    format!("the part `{}` must be {types}", part.name),
                ));
            }
        }
        match part.text.parse::<Json>() {
            Ok(json) if part.media_type.ends_with("json") && !part.is_file => {
                whole.push((part.name, json))
            }
            _ => pairs.push((part.name, part.text)),
        }
    }
    let styled = take_styled(&mut pairs, content, schema, false)?;
    let texts = pairs
        .into_iter()
        .map(|(name, text)| (name, Json::from(text)));
    Ok(with_fields(
        typed(schema, &tree(texts.chain(whole))),
        styled,
    ))
}

/// The fields that have a style in the form's `encoding`. Only one that `is_flat` has no media types of
/// its own, and so JSON as a style.
fn take_styled(
    pairs: &mut Pairs,
    content: Option<&Content>,
    schema: &View<'_>,
    is_flat: bool,
) -> Result<Vec<(String, Json)>, Refusal> {
    let mut fields = Vec::new();
    for (name, encoding) in content.iter().flat_map(|it| &it.encoding) {
        let spelling = match (&encoding.content_type, encoding.spelling) {
            (Some(_), _) if !is_flat => continue,
            (_, Some(spelling)) => spelling,
            (Some(it), None) if it.contains("json") => Spelling::of(Style::Json),
            _ => continue,
        };
        let view = &schema.property(name).unwrap_or_default();
        let anothers = |key: &str| {
            let stem = key.split('[').next().unwrap_or(key);
            stem != name && schema.property(stem).is_some()
        };
        let given = (Styled {
            name,
            spelling,
            view,
        })
        .take(pairs, anothers);
        let given = given.map_err(|it| Refusal::invalid(format!("the field `{name}` {it}")))?;
        fields.extend(given.map(|it| (name.clone(), with_types(view, spelling, it))));
    }
    Ok(fields)
}

fn with_fields(mut body: Json, fields: Vec<(String, Json)>) -> Json {
    body.as_object_mut()
        .into_iter()
        .for_each(|it| it.extend(fields.clone()));
    body
}
