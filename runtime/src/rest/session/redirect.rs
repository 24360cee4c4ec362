//! Follows redirects, but never to a page to sign in, and never with a body to another origin.

use reqwest::Url;

use super::Session;
use super::exchange::exchange;
use super::sign_in_page::is_sent_to_sign_in;
use crate::rest::http::{Access, CHECK_CREDENTIALS, Failure, Request, Response};
use crate::rest::model::Method;

const MAX_REDIRECTS: usize = 10;

impl Session<'_> {
    pub(super) async fn follow_redirects(&self, mut request: Request) -> Result<Response, Failure> {
        let is_read = matches!(request.method, Method::Get | Method::Head);
        for _ in 0..MAX_REDIRECTS {
            let mut response = exchange(self, &request).await?;
            let is_web = |url: &Url| matches!(url.scheme(), "http" | "https");
            let Some(url) = response.link("location").filter(is_web) else {
                return Ok(response);
            };
            request.url = match response.status {
                // Its cookies are the answer.
                302 | 303 if request.access == Access::Login => return Ok(response),
                _ if is_sent_to_sign_in(&request, &response) => {
                    return Err(self.sent_to_sign_in(&response, &url));
                }
                301..=303 | 307 | 308 if is_read => url,
                303 if !self.leads_to_result(&request, &url).await => {
                    return Err(self.sent_to_sign_in(&response, &url).in_doubt(true));
                }
                // The write is done, and its result is elsewhere.
                303 => {
                    response.status = 200;
                    return Ok(response);
                }
                // A body may hold secrets, so a write never leaves its origin.
                301 | 307 | 308 if url.origin() == request.url.origin() => url,
                301 | 302 | 307 | 308 => return Err(self.not_followed(&response, &url)),
                _ => return Ok(response),
            };
        }
        let summary = format!("{} failed", request.label());
        let detail = format!("The server redirected it more than {MAX_REDIRECTS} times.");
        Err(Failure::new(summary, detail))
    }

    /// Whether the target of a 303 is part of the API. One beside the write's own path is.
    async fn leads_to_result(&self, write: &Request, target: &Url) -> bool {
        let (from, to) = (write.url.path(), target.path());
        if to != "/" && (to.starts_with(from) || from.starts_with(to)) {
            return true;
        }
        if target.origin() != write.url.origin() {
            return false;
        }
        let page = exchange(self, &write.follow(target.clone())).await;
        page.is_ok_and(|page| page.is_in_apis_voice() && !matches!(page.status, 302 | 401))
    }

    fn sent_to_sign_in(&self, redirect: &Response, target: &Url) -> Failure {
        let detail = format!(
            "The server sent it to {}, which seems to be a page to sign in. {CHECK_CREDENTIALS}",
            without_query(target)
        );
        Failure {
            status: Some(redirect.status),
            ..Failure::new(format!("{} was redirected", redirect.label), detail)
        }
    }

    fn not_followed(&self, redirect: &Response, target: &Url) -> Failure {
        let note = format!(
            "The server redirected it to {}. If the API has moved there, change `endpoint`.",
            without_query(target)
        );
        let failure = self.refusal(redirect).note(&note);
        failure.in_doubt(redirect.status == 302)
    }
}

/// A query may hold a token, and so is never shown.
fn without_query(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}
