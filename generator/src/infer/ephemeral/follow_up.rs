//! The calls that renew and close what was issued.

use tfgen_runtime::rest::model::Call;

use crate::infer::attribute::{Slot, constant};
use crate::infer::call::{self, always};
use crate::infer::context::Context;
use crate::infer::operation::{path_parameters, requires_body};
use crate::infer::route::{Route, Segment, below};
use crate::infer::secrets::names_a_secret;
use crate::infer::vocabulary::{CLOSES, RENEWS};
use crate::infer::{key, payload};
use crate::spec::{Method, Operation, Parameter};
use crate::words::among;

/// A credential, as the calls that follow its issue see it.
pub struct Issued<'a, 's> {
    pub context: &'s Context<'a>,
    /// Where it was issued.
    pub route: &'s Route<'a>,
    pub open: &'s Call,
    pub slots: &'s [Slot],
}

/// An operation, and its call.
pub type FollowUp<'a> = (&'a Operation, Call);

impl<'a> Issued<'a, '_> {
    pub fn renewal(&self) -> Option<FollowUp<'a>> {
        self.named(RENEWS)
    }

    pub fn closing(&self) -> Option<FollowUp<'a>> {
        let mut items = self.context.routes.items_of(self.route);
        let deletion = items.find_map(|item| item.get(Method::Delete));
        deletion
            .and_then(|it| self.on_item(it))
            .or_else(|| self.named(CLOSES))
    }

    fn named(&self, verbs: &str) -> Option<FollowUp<'a>> {
        self.nearby(verbs)
            .or_else(|| self.on_item(self.item_verb(verbs)?))
    }

    /// A call below or beside the issuer's that is named by one of `verbs`.
    pub fn nearby(&self, verbs: &str) -> Option<FollowUp<'a>> {
        let stem = self.route.stem();
        let parent = &stem[..stem.len().saturating_sub(1)];
        for base in [&self.route.segments[..], parent] {
            for verb in verbs.split(' ') {
                let find = |method| self.context.routes.find(&below(base, verb), method);
                if let Some(operation) = find(Method::Post).or_else(|| find(Method::Delete))
                    && let Some(call) = self.call_with_issued(operation)
                {
                    return Some((operation, call));
                }
            }
        }
        None
    }

    /// The call of an operation, if it needs only what was issued.
    fn call_with_issued(&self, operation: &'a Operation) -> Option<Call> {
        let context = self.context;
        let mut call = call::of(context, operation);
        let request = payload::request(&context.shapes, operation).ok()?;
        request.apply(&mut call);
        let unbound = self.bind_shared(operation, &mut call);
        if !unbound.is_empty() || call::user_parameters(context, operation).any(|it| it.required) {
            return None;
        }
        for field in &request.payload.fields {
            let source = match self.output(&field.name) {
                None if &*field.name == "token" => self.token(),
                named => named,
            };
            if let Some(slot) = source {
                call.always.push(always(&field.field, &slot.name));
            } else if field.required {
                call.constants
                    .insert(field.field.to_string(), constant(&context.shapes, field)?);
            }
        }
        if call.always.is_empty() {
            // The call acts on whoever makes it, so it must carry the issued token and never the
            // provider's own.
            let bearer = format!("Bearer {{{}}}", self.token()?.name);
            call = call.anonymous().headers("Authorization", &bearer);
        }
        Some(call)
    }

    /// A POST such as `/tokens/{id}/renew`, if it demands no body.
    fn item_verb(&self, verbs: &str) -> Option<&'a Operation> {
        let is_named =
            |other: &&Route<'a>| match other.segments.strip_prefix(&self.route.segments[..]) {
                Some([Segment::Parameter(_), Segment::Word(verb)]) => among(verb, verbs),
                _ => false,
            };
        let routes = self.context.routes.iter().filter(is_named);
        routes
            .filter_map(|route| route.get(Method::Post))
            .find(|post| !requires_body(post))
    }

    /// The call of an operation on the item that was issued.
    fn on_item(&self, operation: &'a Operation) -> Option<FollowUp<'a>> {
        let context = self.context;
        let mut call = call::of(context, operation);
        let [parameter] = self.bind_shared(operation, &mut call)[..] else {
            return None;
        };
        let found =
            key::Search::new(&context.shapes, self.slots, parameter, &self.route.noun).best()?;
        call::bind(context, &mut call, parameter, &self.slots[found.slot].name);
        Some((operation, call))
    }

    /// Binds the parameters that another path shares with the issuer's, and returns the rest.
    fn bind_shared(&self, operation: &'a Operation, call: &mut Call) -> Vec<&'a Parameter> {
        let shared = self.context.routes.of(operation).aligned(self.route);
        let mut rest = Vec::new();
        for parameter in path_parameters(operation) {
            match shared.iter().find(|(own, _)| *own == parameter.name) {
                Some(&(_, issuers)) => {
                    let renamed = self.open.params.get(issuers);
                    let attribute = renamed.map_or(issuers, String::as_str);
                    call::bind(self.context, call, parameter, attribute);
                }
                None => rest.push(parameter),
            }
        }
        rest
    }

    fn outputs(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| !slot.is_written())
    }

    fn output(&self, name: &str) -> Option<&Slot> {
        self.outputs().find(|slot| slot.name == name)
    }

    fn token(&self) -> Option<&Slot> {
        self.output("access_token")
            .or_else(|| self.outputs().find(|it| names_a_secret(&it.name)))
    }
}
