//! Tells a conflict that will pass from one that stays, by the server's own words.

use super::{Request, Response};
use crate::rest::vocabulary::{BUSY, TAKEN, Words, words_of};

/// A message comes early, and a body may be huge.
const MAX_WORDS: usize = 1000;

/// What the request itself holds, such as a name or a status, is only an echo in the answer.
pub(super) fn says_busy(request: &Request, response: &Response) -> bool {
    if !matches!(response.status, 409 | 423) {
        return false;
    }
    let answer = (response.text.clone()).unwrap_or_else(|| response.json.to_string());
    let body = request.body.as_ref().map(ToString::to_string);
    let echoes = phrases(
        &format!("{} {}", request.url.path(), body.unwrap_or_default()),
        BUSY,
    );
    phrases(&answer, TAKEN).is_empty()
        && phrases(&answer, BUSY).iter().any(|it| !echoes.contains(it))
}

/// The ranks of the `known` phrases that `text` has.
fn phrases(text: &str, known: Words) -> Vec<usize> {
    let words = Vec::from_iter(words_of(text).take(MAX_WORDS));
    let all = (1..=3).flat_map(|length| words.windows(length));
    all.filter_map(|it| known.rank(&it.concat())).collect()
}
