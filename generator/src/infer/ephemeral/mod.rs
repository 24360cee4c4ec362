//! Ephemeral resources: operations that issue a credential which cannot be read back, and OAuth2
//! token endpoints.

mod follow_up;
mod issuer;
mod oauth2;

use tfgen_runtime::rest::model::{Attribute, Call, EphemeralResource, Kind, Presence};

use super::Explanation;
use super::attribute::{Slot, Tree};
use super::call::{self, Inputs};
use super::context::Context;
use super::findings::{Definition, Draft, Findings};
use super::naming::Proposal;
use super::operation::{describe, requires_body};
use super::payload;
use super::vocabulary::{EXPIRY, LOGINS, MAKES};
use crate::report::Diagnostic;
use crate::spec::Method;
use crate::words::{among, has_word};
use follow_up::Issued;
use issuer::Issuer;

pub fn find<'a>(context: &Context<'a>, findings: &mut Findings<'a>) {
    oauth2::find(context, findings);
    for route in context.routes.iter() {
        if let Some(post) = route.get(Method::Post)
            && !findings.is_used(post)
            && let Some(issuer) = Issuer::recognise(context, route, post)
        {
            match build(&issuer) {
                Ok(draft) => findings.add(draft),
                Err(error) => findings.refuse(post, error.message),
            }
        }
    }
}

fn build<'a>(issuer: &Issuer<'a, '_>) -> Result<Draft<'a>, Diagnostic> {
    let (context, route, operation) = (issuer.context, issuer.route, issuer.operation);
    let mut explanation = context.explanation("ephemeral", operation);
    explanation.because("it issues a credential that cannot be read back");
    let mut ephemeral =
        EphemeralResource::new(call::of(context, operation).unwrap(&issuer.answer.pointer));
    let mut tree = Tree::new(&context.shapes, &issuer.noun);
    let slots = add_attributes(issuer, &mut tree, &mut ephemeral.open, &mut explanation)?;
    ephemeral.attributes = tree.finish(&context.guidance, &mut explanation);
    let expiry = ephemeral.attributes.iter().find(|it| is_expiry(it));
    ephemeral.expires = expiry.map(|it| it.name.clone());
    ephemeral.description = describe(operation);
    ephemeral.deprecated = operation.deprecated;

    let issued = Issued {
        context,
        route,
        open: &ephemeral.open,
        slots: &slots,
    };
    let mut operations = vec![operation];
    if ephemeral.expires.is_some()
        && let Some((renewal, call)) = issued.renewal()
    {
        operations.push(renewal);
        ephemeral.renew = Some(call);
    }
    if let Some((closing, call)) = issued.closing() {
        operations.push(closing);
        ephemeral.close = Some(call);
    }
    Ok(Draft {
        definition: Definition::Ephemeral(Box::new(ephemeral)),
        proposal: Proposal::new(context, route).without(MAKES).singular(),
        explanation,
        operations,
    })
}

/// Adds what the issuer takes and returns, and gives back the slots of its bodies.
fn add_attributes(
    issuer: &Issuer,
    tree: &mut Tree,
    open: &mut Call,
    explanation: &mut Explanation,
) -> Result<Vec<Slot>, Diagnostic> {
    let (context, operation) = (issuer.context, issuer.operation);
    let mut slots = call::body_slots(context, operation, open)?;
    let takes_secret = slots
        .iter()
        .filter_map(Slot::any)
        .any(|it| issuer.is_secret(it));
    let is_undescribed = slots.is_empty()
        && requires_body(operation)
        && payload::request(&context.shapes, operation)?.is_opaque();
    open.anonymous |= is_login(issuer) && (takes_secret || is_undescribed);
    slots.extend(outputs(issuer, &slots));
    let mut inputs = Inputs::of(context, operation, open);
    inputs.others = call::user_parameters(context, operation).collect();
    inputs.add(tree, open, &mut slots);
    if is_undescribed {
        for name in ["username", "password"] {
            if !tree.names.has(name) {
                let attribute = Attribute::new(&tree.names.claim(name), Kind::String);
                tree.push(attribute).sensitive = name == "password";
                explanation.note(
                    name,
                    "the body is not described, and a login usually takes this",
                );
            }
        }
    }
    tree.add_all(&mut slots);
    if issuer.answer.fields.is_empty() {
        let name = tree.names.claim("result");
        let result = tree.push(Attribute::new(&name, Kind::Any));
        result
            .computed()
            .sensitive()
            .field("")
            .description("The whole answer.");
        explanation.note(
            &name,
            "the answer is not described, so this holds all of it",
        );
    }
    Ok(slots)
}

/// It is named so, or it needs no credentials in an API that has them.
fn is_login(issuer: &Issuer) -> bool {
    has_word(issuer.subject, LOGINS)
        || (issuer.operation.security.is_empty() && !issuer.context.api.security_schemes.is_empty())
}

/// The answer's fields. One that has an argument's name is an echo, unless it is a secret.
fn outputs(issuer: &Issuer, arguments: &[Slot]) -> Vec<Slot> {
    let mut outputs = Vec::new();
    for field in &issuer.answer.fields {
        if !arguments.iter().any(|slot| slot.name == *field.name) {
            outputs.push(Slot::output(field));
        } else if issuer.is_secret(field) {
            outputs.push(Slot {
                name: format!("issued_{}", field.name),
                ..Slot::output(field)
            });
        }
    }
    outputs
}

fn is_expiry(attribute: &Attribute) -> bool {
    let name = &attribute.name;
    attribute.presence == Presence::Computed
        && attribute.kind.is_scalar()
        && (has_word(name, EXPIRY) || among(name, "lease_duration valid_until"))
}
