//! Whether a POST issues a credential that cannot be read back.

use crate::infer::context::Context;
use crate::infer::operation::{has_status, is_verb, purpose};
use crate::infer::payload::{self, Payload};
use crate::infer::route::Route;
use crate::infer::secrets::{holds, is_issued, is_secret};
use crate::infer::shape::Field;
use crate::infer::vocabulary::{
    CREDENTIAL_PATHS, DISRUPTIVE, ENROLLS, ISSUER_PATHS, MAKES, PLAIN_ISSUERS, ROTATES,
    SAYS_REISSUED,
};
use crate::spec::{Method, Operation};
use crate::words::{Prose, among, has_word, is_plural, last_word, singular};

/// A POST that issues a credential.
pub struct Issuer<'a, 'c> {
    pub context: &'c Context<'a>,
    pub route: &'c Route<'a>,
    pub operation: &'a Operation,
    /// The word of its path that says what it issues.
    pub subject: &'c str,
    pub noun: String,
    pub answer: Payload<'a>,
}

impl<'a, 'c> Issuer<'a, 'c> {
    pub fn recognise(
        context: &'c Context<'a>,
        route: &'c Route<'a>,
        operation: &'a Operation,
    ) -> Option<Self> {
        let subject = route
            .words()
            .find(|it| !among(it, MAKES))
            .unwrap_or_default();
        let purpose = purpose(operation);
        if is_disruptive(route, subject, &purpose) || is_stored(context, route, subject) {
            return None;
        }
        let noun = singular(subject);
        let answer = payload::response(&context.shapes, operation, &noun, &[]);
        let issuer = Self {
            context,
            route,
            operation,
            subject,
            noun,
            answer,
        };
        let issues = if issuer.answer.fields.is_empty() {
            issuer.is_named_as_login()
        } else {
            issuer.returns_its_secret() || issuer.returns_little_but_token(&purpose)
        };
        issues.then_some(issuer)
    }

    pub fn is_secret(&self, field: &Field) -> bool {
        is_secret(&self.context.shapes, field, &self.noun)
    }

    /// Where the answer is not described, only the plainest names count.
    fn is_named_as_login(&self) -> bool {
        (has_status(self.operation, 200) || has_status(self.operation, 201))
            && among(last_word(&self.noun), PLAIN_ISSUERS)
    }

    /// Its path speaks of a credential, and its answer has a secret.
    fn returns_its_secret(&self) -> bool {
        let owner = self.route.words().nth(1).unwrap_or_default();
        if !has_word(self.subject, CREDENTIAL_PATHS) && !among(owner, ISSUER_PATHS) {
            return false;
        }
        let shapes = &self.context.shapes;
        self.answer
            .fields
            .iter()
            .any(|it| is_issued(shapes, it, &self.noun))
            || (self.has_small_answer() && holds(shapes, &self.answer.shape, is_issued))
    }

    /// Whatever its path, it makes nothing that lasts and answers with a token.
    fn returns_little_but_token(&self, purpose: &Prose) -> bool {
        let is_token = |field: &Field| last_word(&field.name) == "token" && self.is_secret(field);
        self.has_small_answer() && !purpose.has(ENROLLS) && self.answer.fields.iter().any(is_token)
    }

    fn has_small_answer(&self) -> bool {
        self.answer.fields.len() <= 6 && self.answer.field("id").is_none()
    }
}

/// It changes or ends a credential that exists.
fn is_disruptive(route: &Route, subject: &str, purpose: &Prose) -> bool {
    let last = route.last_word();
    // "Generate a new secret" for one object replaces the one that it has.
    let replaces =
        purpose.says(SAYS_REISSUED) && !is_plural(subject) && !route.parameters().is_empty();
    replaces
        || has_word(last, DISRUPTIVE)
        || is_verb(last)
        || last.strip_prefix("re").is_some_and(is_verb)
        || purpose.has(ROTATES)
}

/// What it makes can be read or deleted later.
fn is_stored(context: &Context, route: &Route, subject: &str) -> bool {
    (route.has(Method::Get) && !is_plural(subject))
        || route.has(Method::Delete)
        || context
            .routes
            .items_of(route)
            .any(|item| item.has(Method::Get))
}
