//! The answer that a call gives in the end, when at first it is only accepted.

use reqwest::Url;
use serde_json::Map;

use super::verdict::says_it_failed;
use super::{Operation, Session};
use crate::Value;
use crate::rest::http::{Failure, Request, Response};
use crate::rest::model::Method;
use crate::rest::resolved::Call;
use crate::rest::time::Backoff;
use crate::rest::vocabulary::{MESSAGE_KEYS, OPERATION_PENDING, RESULT_URLS};

/// Makes a call for the sake of its answer, which a 202 only promises unless it `has_result`.
pub(crate) async fn outcome(
    session: &Session<'_>,
    call: &Call,
    values: &Value,
    request: Request,
    has_result: impl Fn(&Response) -> bool,
) -> Result<Response, Failure> {
    let (is_read, mut backoff) = (request.method == Method::Get, Backoff::for_polling());
    let mut may_ask_again = is_read && call.items.is_none();
    loop {
        let first = session.call(call, request.clone()).await?;
        let is_promise = first.status == 202 || call.poll.is_some();
        if !first.is_success() || !is_promise || has_result(&first) {
            return Ok(first);
        }
        let Some(operation) =
            Operation::started(session, call, values, &request, &first, |_| false)?
        else {
            if !is_read || !is_not_ready(&first) {
                return Ok(first);
            }
            let pause = first.retry_after().unwrap_or_default();
            session.wait_for_object(pause.max(backoff.pause())).await?;
            continue;
        };
        let mut last = None;
        (operation.finish_at(session, &has_result, |it, _| last = Some(it.clone()))).await?;
        let last = last.filter(|it| it.status != 202);
        let mut result = match (result_url(&first, last.as_ref()), last) {
            (_, Some(last)) if has_result(&last) => last,
            (Some(url), _) => session.send(request.follow(url)).await?,
            // What was being prepared may now be at the call's own address.
            (None, _) if std::mem::take(&mut may_ask_again) => continue,
            (None, Some(last)) if !is_read || call.items.is_some() => last,
            (None, _) => return Err(no_result(&first)),
        };
        result.has_failed = result.is_success() && says_it_failed(session.root, call, &result);
        return Ok(result);
    }
}

/// Where the `last` look at a finished operation, or else the `first` answer, says that the result
/// is.
fn result_url(first: &Response, last: Option<&Response>) -> Option<Url> {
    let last = last?;
    // A `location` may be a region.
    let is_link = |it: &&str| it.starts_with('/') || it.contains("://");
    let field = |name| last.field(name)?.as_str().filter(is_link);
    let in_body = RESULT_URLS
        .iter()
        .filter_map(|it| last.url.join(field(it)?).ok());
    let mut links = in_body
        .chain(last.link("location"))
        .chain(first.link("location"));
    links.find(|url| *url != last.url && matches!(url.scheme(), "http" | "https"))
}

/// Some APIs answer every read with 202.
fn is_not_ready(response: &Response) -> bool {
    let mut statuses = ["status", "state"]
        .into_iter()
        .filter_map(|it| response.field(it)?.as_str());
    let mut keys = response.json.as_object().into_iter().flat_map(Map::keys);
    let has_only_words = (response.json.is_object() || response.bytes.is_empty())
        && keys.all(|it| MESSAGE_KEYS.contains(it));
    response.status == 202
        && (has_only_words
            || response.retry_after().is_some()
            || statuses.any(|it| OPERATION_PENDING.contains(it)))
}

pub(crate) fn no_result(first: &Response) -> Failure {
    let summary = format!("{} was accepted, and gave no result", first.label);
    let detail = "Neither its answer nor the operation that it started says where that is. The \
                  provider's author can give the call a `poll`.";
    Failure::new(summary, detail)
}
