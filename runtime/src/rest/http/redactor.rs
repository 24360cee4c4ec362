//! Hides secrets, in each form in which a server might quote them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use serde_json::Value as Json;

use super::body::escape;

/// Hiding anything shorter would give it away, by garbling every word that holds it.
const MIN_SECRET: usize = 3;
/// The same for a part of a secret.
const MIN_PART: usize = 8;
const HIDDEN: &str = "(sensitive)";

#[derive(Debug, Default)]
pub(crate) struct Redactor {
    /// The longest first, so that none is cut up by one that it contains.
    forms: Vec<String>,
}

impl Redactor {
    pub fn new<'a>(secrets: impl IntoIterator<Item = &'a String>) -> Self {
        let mut forms = Vec::new();
        for whole in secrets {
            // A header's value is also quoted without its scheme, and a PEM key line by line.
            let without_scheme = whole.split_once(' ').map(|(_, rest)| rest);
            let parts = whole.lines().chain(without_scheme);
            let long = parts.filter(|part| part.len() >= MIN_PART);
            forms.extend(long.flat_map(quotations));
            if whole.len() >= MIN_SECRET {
                forms.extend(quotations(whole));
            }
        }
        forms.sort_unstable_by(|a, b| (b.len(), a).cmp(&(a.len(), b)));
        forms.dedup();
        Self { forms }
    }

    pub fn hide(&self, text: &str) -> String {
        // A placeholder that no secret holds keeps one secret from matching inside `HIDDEN`.
        let mut text = text.replace('\0', "");
        for form in &self.forms {
            text = text.replace(form, "\0");
        }
        text.replace('\0', HIDDEN)
    }
}

/// `secret` as it is, and as JSON, a URL, HTML and base64 may write it.
fn quotations(secret: &str) -> [String; 11] {
    let json = json_escaped(secret);
    let percent = escape(secret);
    let html = secret
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    [
        secret.to_owned(),
        json_escaped(&json),
        json.replace('/', "\\/"),
        unicode_escaped(&json, |c| !c.is_ascii()),
        unicode_escaped(&json, |c| matches!(c, '<' | '>' | '&')),
        percent.replace("%20", "+"),
        html.replace('"', "&quot;").replace('\'', "&#39;"),
        BASE64_STANDARD_NO_PAD.encode(secret),
        json,
        percent,
        html,
    ]
}

fn json_escaped(text: &str) -> String {
    let quoted = Json::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

/// `text`, with JSON's `\u` escapes for the characters that `wanted` picks.
fn unicode_escaped(text: &str, wanted: fn(char) -> bool) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if wanted(c) {
            for unit in c.encode_utf16(&mut [0; 2]) {
                escaped.push_str(&format!("\\u{unit:04x}"));
            }
        } else {
            escaped.push(c);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_however_it_is_quoted() {
        let redactor = Redactor::new(&[
            r#"p@ss "wörd"/<1>"#.to_owned(),
            "Bearer abcdefgh".to_owned(),
        ]);
        for quoted in [
            r#"p@ss "wörd"/<1>"#,
            r#"p@ss \"wörd\"/<1>"#,
            r#"p@ss \"w\u00f6rd\"/<1>"#,
            r#"p@ss \"wörd\"/\u003c1\u003e"#,
            "p%40ss+%22w%C3%B6rd%22%2F%3C1%3E",
            "p@ss &quot;wörd&quot;/&lt;1&gt;",
            "abcdefgh",
        ] {
            assert_eq!(redactor.hide(&format!("got {quoted}!")), "got (sensitive)!");
        }
    }
}
