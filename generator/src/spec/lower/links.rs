//! The `links` of an operation's answers, as far as they say which field fills a parameter.

use crate::spec::Link;
use crate::spec::files::percent_decode;
use crate::spec::node::Node;

/// Links are only hints, so one that cannot be read is left out.
pub(super) fn all(operation: &Node) -> Vec<Link> {
    let responses = operation.entries_of("responses").into_iter();
    let successes = responses.filter(|(status, _)| status.starts_with('2'));
    let links = successes.flat_map(|(_, it)| Some(it.resolve().ok()?.entries_of("links")));
    let links = links.flatten().filter_map(|(_, it)| it.resolve().ok());
    links.flat_map(|it| of_link(&it)).collect()
}

fn of_link(link: &Node) -> Vec<Link> {
    let path = |reference: String| {
        let key = reference.rsplit('/').nth(1)?;
        Some(percent_decode(key).replace("~1", "/").replace("~0", "~"))
    };
    let Some(target) = (link.text("operationId")).or_else(|| path(link.text("operationRef")?))
    else {
        return Vec::new();
    };
    let field = |(name, value): (&str, Node)| {
        Some(Link {
            target: target.clone(),
            parameter: name.strip_prefix("path.").unwrap_or(name).into(),
            pointer: value
                .value
                .as_str()?
                .strip_prefix("$response.body#")?
                .into(),
        })
    };
    let parameters = link.entries_of("parameters").into_iter();
    parameters.filter_map(field).collect()
}
