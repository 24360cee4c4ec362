//! The `Link` header of RFC 8288.

use reqwest::Url;

use crate::rest::http::Response;

/// Where the link with the relation `next` leads.
pub(super) fn next_link(response: &Response) -> Option<Url> {
    let headers = response.headers.get_all("link").into_iter();
    let mut targets = headers.filter_map(|header| {
        let text = String::from_utf8_lossy(header.as_bytes());
        next_in(&text).map(str::to_owned)
    });
    response.url.join(targets.next()?.trim()).ok()
}

fn next_in(header: &str) -> Option<&str> {
    split(header, ',').into_iter().find_map(|link| {
        let (target, parameters) = link.trim().strip_prefix('<')?.split_once('>')?;
        let pairs = split(parameters, ';').into_iter();
        let (_, relations) = (pairs.filter_map(|it| it.split_once('=')))
            .find(|(name, _)| name.trim().eq_ignore_ascii_case("rel"))?;
        let mut relations = relations.split(|c: char| c.is_whitespace() || "\"'".contains(c));
        (relations.any(|it| it.eq_ignore_ascii_case("next"))).then_some(target)
    })
}

/// Splits at each `separator` that is in no quotes and no angle brackets.
fn split(text: &str, separator: char) -> Vec<&str> {
    let (mut closer, mut is_escaped) = (None, false);
    let is_separator = |c: char| {
        match (closer, c) {
            _ if is_escaped => is_escaped = false,
            (Some('"'), '\\') => is_escaped = true,
            (Some(end), _) if end == c => closer = None,
            (None, '"') => closer = Some('"'),
            (None, '<') => closer = Some('>'),
            (None, _) => return c == separator,
            _ => {}
        }
        false
    };
    text.split(is_separator).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_link_is_found_however_it_is_spelled() {
        for header in [
            r#"</b,c;d>; rel="next""#,
            r#"</b,c;d>;REL = Next"#,
            r#"</a>; rel=prev, </b,c;d>; title="Nächste, \"<x>\""; rel="last next""#,
            r#"</a>; title="; rel=next"; rel=prev; rel=next,</b,c;d>; rel='next'"#,
        ] {
            assert_eq!(next_in(header), Some("/b,c;d"), "{header}");
        }
        assert_eq!(next_in(r#"</a>; rel="next-archive""#), None);
    }
}
