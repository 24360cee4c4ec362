//! Ephemeral resources: operations that issue a credential which cannot be read back, and OAuth2 token endpoints.

use tfgen_runtime::rest::model::{Attribute, Call, Encoding, EphemeralResource, Kind, Presence};

use super::attribute::{Budget, Slot, Tree, constant};
use super::call::{add_slots, always, path_parameters};
use super::context::{Context, Definition, Draft, describe, purpose};
use super::naming::Proposal;
use super::resource::key;
use super::route::{Route, Segment};
use super::secrets::{holds_secret, is_secret_name};
use super::{Explanation, Findings};
use crate::spec::{Grant, Method, OAuth2Flow, Operation, SecurityKind};
use crate::words::{among, has_word, is_plural, last_word, singular, snake};

const CREDENTIALS: &str = "token tokens login signin credential credentials creds session sessions auth authenticate key keys \
    apikey secret secrets password jwt sts kubeconfig lease leases";
/// Opening happens on every plan, so a call that changes or ends an existing credential must never be one.
const DISRUPTIVE: &str = "rotate reset regenerate roll revoke renew refresh destroy delete change set update lookup verify \
    validate introspect check rekey unseal custom import";

pub fn find<'a>(context: &Context<'a>, findings: &mut Findings<'a>) {
    for scheme in context.api.security_schemes.values() {
        let SecurityKind::OAuth2(flows) = &scheme.kind else {
            continue;
        };
        // A provider cannot open a browser, so of that flow it can only refresh: the last resort.
        let is_needed = |flow: &&OAuth2Flow| {
            flow.grant != Grant::AuthorizationCode
                || flows
                    .iter()
                    .filter(|other| other.token_url == flow.token_url)
                    .count()
                    == 1
        };
        for flow in flows.iter().filter(is_needed) {
            let draft = token_endpoint(context, flow);
            if !findings
                .drafts
                .iter()
                .any(|other| other.explanation.key == draft.explanation.key)
            {
                findings.add(draft);
            }
        }
    }
    for route in context.routes.iter() {
        let Some(operation) = route
            .get(Method::Post)
            .filter(|operation| !findings.is_used(operation))
        else {
            continue;
        };
        match issuer(context, route, operation) {
            Ok(draft) => draft.into_iter().for_each(|draft| findings.add(draft)),
            Err(reason) => findings.refuse(operation, reason),
        }
    }
}

fn issuer<'a>(
    context: &Context<'a>,
    route: &Route<'a>,
    operation: &'a Operation,
) -> Result<Option<Draft<'a>>, String> {
    let mut words = route
        .words()
        .skip_while(|word| among(word, "create generate issue new request"));
    let subject = words.next().unwrap_or_default();
    let last = route.last_word();
    let is_disruptive = has_word(last, DISRUPTIVE)
        || [Some(last), last.strip_prefix("re")]
            .into_iter()
            .flatten()
            .any(super::action::is_verb)
        || purpose(operation).has("rotate rotates reset resets regenerate regenerates roll");
    // "Generate a new secret" for one object replaces the one that it has.
    let replaces = purpose(operation).says(&["generate a new", "generates a new"])
        && !is_plural(subject)
        && !route.parameters().is_empty();
    let is_stored = replaces
        || route.has(Method::Get) && !is_plural(subject)
        || context
            .routes
            .items_of(route)
            .any(|item| item.has(Method::Get))
        || route.has(Method::Delete);
    if is_disruptive || is_stored {
        return Ok(None);
    }
    let noun = singular(subject);
    let answer = context.response(operation, &noun, &[]);
    let is_described = !answer.fields.is_empty();
    let is_secret = |field: &super::shape::Field| {
        super::secrets::secret(
            &context.shapes,
            &field.name,
            &context.shapes.of(field),
            &noun,
        )
        .is_some()
    };
    let is_small = answer.fields.len() <= 6 && answer.field("id").is_none();
    let has_body = operation
        .responses
        .iter()
        .any(|response| matches!(response.status, crate::spec::Status::Code(200 | 201)));
    let issues = if is_described {
        let is_about_it = has_word(subject, CREDENTIALS)
            || route
                .words()
                .nth(1)
                .is_some_and(|word| among(word, "token auth oauth oauth2"));
        (is_about_it
            && (answer.fields.iter().any(is_secret)
                || is_small && holds_secret(&context.shapes, &answer.shape)))
            || (is_small
                && !purpose(operation).has("create creates enroll register add")
                && answer
                    .fields
                    .iter()
                    .any(|field| last_word(&field.name) == "token" && is_secret(field)))
    } else {
        has_body && among(last_word(&noun), "login signin token creds authenticate")
    };
    if !issues {
        return Ok(None);
    }
    let mut ephemeral = EphemeralResource::new(context.call(operation).unwrap(&answer.pointer));
    let mut slots = context.body_slots(operation, &mut ephemeral.open)?;
    let takes_secret = slots.iter().filter_map(Slot::any).any(is_secret);
    let is_open = context.request(operation)?.is_opaque()
        && slots.is_empty()
        && operation.body.as_ref().is_some_and(|body| body.required);
    let is_login = has_word(subject, "login signin authenticate")
        || (operation.security.is_empty() && !context.api.security_schemes.is_empty());
    ephemeral.open.anonymous = is_login && (takes_secret || is_open);
    let outputs: Vec<_> = answer
        .fields
        .iter()
        .filter(|field| !slots.iter().any(|slot| slot.name == *field.name) || is_secret(field))
        .map(Slot::output)
        .collect();
    slots.extend(
        outputs
            .into_iter()
            .map(|slot| {
                if slots.iter().any(|input| input.name == slot.name) {
                    Slot {
                        name: format!("issued_{}", slot.name),
                        ..slot
                    }
                } else {
                    slot
                }
            })
            .collect::<Vec<_>>(),
    );
    let mut tree = Tree::new(&context.shapes, &noun, false);
    let parameters: Vec<_> = context.open_parameters(operation).collect();
    context.add_parameters(
        &mut tree,
        (operation, &mut ephemeral.open),
        &parameters,
        &[],
        &mut slots,
    );
    add_slots(&mut tree, slots.clone());
    let mut explanation = context.explanation("ephemeral", operation);
    explanation.because("it issues a credential that cannot be read back");
    for name in ["username", "password"].into_iter().filter(|_| is_open) {
        let name = tree.names.claim(name, true);
        tree.push(Attribute::new(&name, Kind::String)).sensitive = name == "password";
        explanation.note(
            &name,
            "the body is not described, and a login usually takes this",
        );
    }
    if !is_described {
        let name = tree.names.claim("result", true);
        tree.push(Attribute::new(&name, Kind::Any))
            .computed()
            .sensitive()
            .field("")
            .description("The whole answer.");
        explanation.note(
            &name,
            "the answer is not described, so this holds all of it",
        );
    }
    ephemeral.attributes = tree.finish(Budget::OTHER, &mut explanation);
    let is_expiry = |name: &str| {
        has_word(name, "expires expiry expiration expire ttl")
            || among(name, "lease_duration valid_until")
    };
    let outputs = || {
        ephemeral
            .attributes
            .iter()
            .filter(|attribute| attribute.presence == Presence::Computed)
    };
    ephemeral.expires = outputs()
        .find(|attribute| is_expiry(&attribute.name) && attribute.kind.is_scalar())
        .map(|attribute| attribute.name.clone());
    let named = |verbs| {
        let on_item = || {
            item_call(
                context,
                route,
                &ephemeral,
                &slots,
                item_verb(context, route, verbs)?,
            )
        };
        follow_up(context, route, &ephemeral, &slots, verbs).or_else(on_item)
    };
    let renew = named("renew extend refresh keepalive").filter(|_| ephemeral.expires.is_some());
    let deletion = context
        .routes
        .items_of(route)
        .find_map(|item| item.get(Method::Delete));
    let close = deletion
        .and_then(|deletion| item_call(context, route, &ephemeral, &slots, deletion))
        .or_else(|| named("revoke logout destroy invalidate"));
    let operations = [
        Some(operation),
        renew.as_ref().map(|(renew, _)| *renew),
        close.as_ref().map(|(close, _)| *close),
    ];
    (ephemeral.renew, ephemeral.close) = (renew.map(|(_, call)| call), close.map(|(_, call)| call));
    (ephemeral.description, ephemeral.deprecated) = (describe(operation), operation.deprecated);
    let proposal = Proposal::new(context, route)
        .without("create generate issue new request")
        .singular();
    let operations = operations.into_iter().flatten().collect();
    Ok(Some(Draft {
        definition: Definition::Ephemeral(Box::new(ephemeral)),
        proposal,
        explanation,
        operations,
    }))
}

/// Binds the parameters that another path shares with the issuer's, and says whether that leaves any.
fn bind_shared<'a>(
    context: &Context<'a>,
    route: &Route<'a>,
    open: &Call,
    operation: &'a Operation,
    call: &mut Call,
) -> Vec<&'a crate::spec::Parameter> {
    let shared = context.routes.of(operation).aligned(route);
    let mut rest = path_parameters(operation);
    rest.retain(|parameter| {
        let theirs = shared
            .iter()
            .find(|(ours, _)| *ours == parameter.name)
            .map(|(_, theirs)| *theirs);
        theirs
            .map(|theirs| {
                context.bind(
                    call,
                    parameter,
                    open.params.get(theirs).map_or(theirs, String::as_str),
                )
            })
            .is_none()
    });
    rest
}

/// A POST such as `/tokens/{id}/renew`, if it demands no body.
fn item_verb<'a>(context: &Context<'a>, route: &Route<'a>, verbs: &str) -> Option<&'a Operation> {
    let mut posts = context.routes.iter().filter_map(|other| {
        match other.segments.strip_prefix(&route.segments[..])? {
            [Segment::Parameter(_), Segment::Word(verb)] if among(verb, verbs) => {
                other.get(Method::Post)
            }
            _ => None,
        }
    });
    posts.find(|post| post.body.as_ref().is_none_or(|body| !body.required))
}

/// The call of an `operation` on the item that was issued.
fn item_call<'a>(
    context: &Context<'a>,
    route: &Route<'a>,
    ephemeral: &EphemeralResource,
    slots: &[Slot],
    operation: &'a Operation,
) -> Option<(&'a Operation, Call)> {
    let mut call = context.call(operation);
    let [parameter] = bind_shared(context, route, &ephemeral.open, operation, &mut call)[..] else {
        return None;
    };
    let (at, _) = key::find(&context.shapes, slots, parameter, &route.noun(), false)?;
    context.bind(&mut call, parameter, &slots[at].name);
    Some((operation, call))
}

/// A call beside or below the issuer's that is named by one of `verbs`, and needs only what was issued.
fn follow_up<'a>(
    context: &Context<'a>,
    route: &Route<'a>,
    ephemeral: &EphemeralResource,
    slots: &[Slot],
    verbs: &str,
) -> Option<(&'a Operation, Call)> {
    let issued = |name: &str| {
        slots
            .iter()
            .find(|slot| slot.name == name && slot.written().is_none())
    };
    let token = issued("access_token").or_else(|| {
        slots
            .iter()
            .find(|slot| slot.written().is_none() && is_secret_name(&slot.name))
    });
    let bases = [
        &route.segments[..],
        &route.stem()[..route.stem().len().saturating_sub(1)],
    ];
    let paths = bases.into_iter().flat_map(|base| {
        verbs
            .split(' ')
            .map(move |verb| [base, &[Segment::Word(verb.into())]].concat())
    });
    paths
        .filter_map(|path| {
            context
                .routes
                .find(&path, Method::Post)
                .or_else(|| context.routes.find(&path, Method::Delete))
        })
        .find_map(|operation| {
            let mut call = context.call(operation);
            let request = context.request(operation).ok()?;
            request.apply(&mut call);
            let is_complete =
                bind_shared(context, route, &ephemeral.open, operation, &mut call).is_empty();
            for field in &request.payload.fields {
                let source = issued(&field.name).or(token.filter(|_| &*field.name == "token"));
                match (source, constant(&context.shapes, field)) {
                    (Some(slot), _) => call.always.push(always(&field.field, &slot.name)),
                    (None, Some(value)) => {
                        drop(call.constants.insert(field.field.to_string(), value))
                    }
                    (None, None) if field.required => return None,
                    (None, None) => {}
                }
            }
            if call.always.is_empty() {
                // The call acts on whoever makes it, so it must carry the issued token and never the provider's own.
                call = call
                    .anonymous()
                    .headers("Authorization", &format!("Bearer {{{}}}", token?.name));
            }
            (is_complete
                && !context
                    .open_parameters(operation)
                    .any(|parameter| parameter.required))
            .then_some((operation, call))
        })
}

/// RFC 6749 says what a token endpoint takes and returns, whether or not the description has its path.
fn token_endpoint<'a>(context: &Context<'a>, flow: &OAuth2Flow) -> Draft<'a> {
    let (server, path) = super::settings::split_url(context.endpoint, &flow.token_url);
    let mut open = Call::post(&path).anonymous().encoding(Encoding::Form);
    open.server = server;
    let (grant, inputs): (_, &[_]) = match flow.grant {
        Grant::ClientCredentials => ("client_credentials", &["client_id", "client_secret"]),
        Grant::Password => ("password", &["username", "password"]),
        Grant::AuthorizationCode => ("refresh_token", &["refresh_token"]),
    };
    let string = |name: &str, presence, description: &str| {
        let mut attribute = Attribute::new(
            name,
            if name == "expires_in" {
                Kind::Integer
            } else {
                Kind::String
            },
        );
        (
            attribute.presence,
            attribute.sensitive,
            attribute.description,
        ) = (presence, is_secret_name(name), description.into());
        attribute
    };
    let mut ephemeral =
        EphemeralResource::new(open.constants("grant_type", grant.into())).expires("expires_in");
    ephemeral.description = format!("An OAuth2 access token, from the `{grant}` grant.");
    ephemeral.attributes.extend(
        inputs
            .iter()
            .map(|name| string(name, Presence::Required, "")),
    );
    let client = ["client_id", "client_secret"]
        .into_iter()
        .filter(|name| !inputs.contains(name));
    ephemeral
        .attributes
        .extend(client.map(|name| string(name, Presence::Optional, "")));
    ephemeral.attributes.extend([
        string(
            "scope",
            Presence::Optional,
            "The scopes to ask for, with spaces between.",
        ),
        string("access_token", Presence::Computed, "The token."),
        string(
            "token_type",
            Presence::Computed,
            "How to present it; usually `Bearer`.",
        ),
        string("expires_in", Presence::Computed, "Its lifetime in seconds."),
    ]);
    let mut explanation = Explanation {
        key: format!("ephemeral {grant} {path}"),
        ..Explanation::default()
    };
    explanation.because("an OAuth2 scheme names this token endpoint");
    let proposal = Proposal::of(vec![snake(grant), "oauth2".into(), "token".into()]);
    let is_endpoint = |operation: &&Operation| {
        operation.method == Method::Post
            && operation.path == path
            && context.call(operation).server == ephemeral.open.server
    };
    let mut operations: Vec<_> = context
        .api
        .operations
        .iter()
        .find(is_endpoint)
        .into_iter()
        .collect();
    if let Some(&declared) = operations.first() {
        if context
            .request(declared)
            .is_ok_and(|request| request.encoding == Encoding::Json)
        {
            ephemeral.open.encoding = Encoding::Json;
        }
        let issued = [Slot {
            name: "access_token".into(),
            ..Slot::default()
        }];
        if let Some((revoke, mut call)) = follow_up(
            context,
            context.routes.of(declared),
            &ephemeral,
            &issued,
            "revoke",
        ) {
            // RFC 7009 has the client prove itself again.
            call.always.extend(
                ["client_id", "client_secret"]
                    .map(String::from)
                    .into_iter()
                    .filter(|_| call.encoding == Encoding::Form),
            );
            ephemeral.close = Some(call.anonymous());
            operations.push(revoke);
        }
    }
    Draft {
        definition: Definition::Ephemeral(Box::new(ephemeral)),
        proposal,
        explanation,
        operations,
    }
}
