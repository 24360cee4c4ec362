//! Takes a request to its route.

use std::cmp::Reverse;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::{Value as Json, json};
use tfgen_generator::pipeline::Resolved;
use tfgen_runtime::rest::resolved::Field;

use super::http::{self, Answer, Request};
use super::input::Input;
use super::objects;
use super::paths::path_of;
use super::routes::Routes;
use super::store::{Keys, Store};

/// Where the mock issues OAuth2 tokens, besides where the description says.
pub const TOKEN_PATH: &str = "/tfgen-mock/token";

pub struct Mock<'a> {
    pub(super) routes: Routes<'a>,
    token_url: Option<&'a str>,
    store: Mutex<Store>,
}

impl<'a> Mock<'a> {
    pub fn new(resolved: &'a Resolved) -> Self {
        Self {
            routes: Routes::new(resolved),
            token_url: (resolved.model.provider.oauth2.as_ref()).map(|it| &*it.token_url),
            store: Mutex::default(),
        }
    }

    /// What an object holds in a field, whether or not reads show it.
    pub fn stored(&self, resource: &str, keys: &Keys, field: &Field) -> Json {
        let store = self.store();
        let object = store.find(resource, keys).map(|at| &store.objects[&at]);
        let stored = object.and_then(|object| object.get(field));
        stored.cloned().unwrap_or_default()
    }

    pub fn forget_all(&self) {
        self.store().objects.clear();
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Answers by the first route that takes the request, or else with the first refusal.
    pub(super) fn respond(&self, request: &Request) -> Answer {
        let (method, path) = (request.method().as_str(), request.uri().path());
        let mut refusal = None;
        let mut taken: Vec<Input> = Vec::new();
        for (route, values) in self.routes.matching(method, path) {
            if taken
                .first()
                .is_none_or(|first| first.route.is_twin_of(route))
            {
                match Input::read(request, route, values) {
                    Ok(input) => taken.push(input),
                    Err(error) => refusal = refusal.or_else(|| Some(error.answer(route))),
                }
            }
        }
        // Of paths that differ in a fragment, the one whose schema knows most of the body comes first.
        taken
            .sort_by_cached_key(|it| Reverse((it.body.to_string().len(), it.route.has_fragment())));
        let has_resource = taken.iter().any(|it| !it.route.handlers.is_empty());
        // A twin that no resource uses would make up what the others lack.
        for input in taken
            .into_iter()
            .filter(|it| !has_resource || !it.route.handlers.is_empty())
        {
            let answer = objects::handle(&self.routes, &input, &mut self.store());
            if answer.status() != 404 {
                return answer;
            }
            refusal = Some(answer);
        }
        refusal.unwrap_or_else(|| self.respond_off_route(method, path))
    }

    fn respond_off_route(&self, method: &str, path: &str) -> Answer {
        let described = self.token_url.and_then(|it| path_of(it).split('?').next());
        let described = described.filter(|it| !it.is_empty());
        let mut issuers = described.into_iter().chain([TOKEN_PATH]);
        if method == "POST" && issuers.any(|it| path.ends_with(it)) {
            let token = json!({"access_token": "mock", "token_type": "Bearer", "expires_in": 3600});
            return http::json(200, &token);
        }
        let status = if self.routes.has_path(path) { 405 } else { 404 };
        let message = format!("the API has no operation {method} {path}");
        http::json(status, &json!({"message": message}))
    }
}
