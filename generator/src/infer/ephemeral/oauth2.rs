//! OAuth2 token endpoints. RFC 6749 says what one takes and returns, whether or not the description
//! has its path.

use tfgen_runtime::rest::model::{Attribute, Call, Encoding, EphemeralResource, Kind, Presence};

use super::follow_up::{FollowUp, Issued};
use crate::infer::attribute::Slot;
use crate::infer::context::Context;
use crate::infer::findings::{Definition, Draft, Findings};
use crate::infer::naming::Proposal;
use crate::infer::secrets::names_a_secret;
use crate::infer::{Explanation, call, payload};
use crate::spec::{Grant, Method, OAuth2Flow, Operation, SecurityKind};

const CLIENT: [&str; 2] = ["client_id", "client_secret"];

pub fn find<'a>(context: &Context<'a>, findings: &mut Findings<'a>) {
    for scheme in context.api.security_schemes.values() {
        let SecurityKind::OAuth2(flows) = &scheme.kind else {
            continue;
        };
        for flow in flows.iter().filter(|flow| is_needed(flow, flows)) {
            let draft = token_endpoint(context, flow);
            if !findings.has_key(&draft.explanation.key) {
                findings.add(draft);
            }
        }
    }
}

/// A provider cannot open a browser, so of that flow it can only refresh: the last resort.
fn is_needed(flow: &OAuth2Flow, all: &[OAuth2Flow]) -> bool {
    let at_same_url = all.iter().filter(|it| it.token_url == flow.token_url);
    flow.grant != Grant::AuthorizationCode || at_same_url.count() == 1
}

fn token_endpoint<'a>(context: &Context<'a>, flow: &OAuth2Flow) -> Draft<'a> {
    let (grant, inputs): (_, &[_]) = match flow.grant {
        Grant::ClientCredentials => ("client_credentials", &CLIENT),
        Grant::Password => ("password", &["username", "password"]),
        Grant::AuthorizationCode => ("refresh_token", &["refresh_token"]),
    };
    let endpoint = context.block.servers.token_endpoint(&flow.token_url);
    let path = endpoint.path;
    let mut open = Call::post(&path)
        .anonymous()
        .encoding(Encoding::Form)
        .constants("grant_type", grant.into());
    open.server = endpoint.server;
    open.query.extend(endpoint.query);
    let is_endpoint = |it: &&Operation| {
        it.method == Method::Post && it.path == path && call::of(context, it).server == open.server
    };
    let declared = context.api.operations.iter().find(is_endpoint);
    let takes_json =
        |it| payload::request(&context.shapes, it).is_ok_and(|it| it.encoding == Encoding::Json);
    if declared.is_some_and(takes_json) {
        open.encoding = Encoding::Json;
    }
    let revocation = declared.and_then(|declared| revocation(context, declared, &open));
    let (revoked_by, close) = revocation.unzip();

    let mut ephemeral = EphemeralResource::new(open).expires("expires_in");
    ephemeral.description = format!("An OAuth2 access token, from the `{grant}` grant.");
    ephemeral.attributes = attributes(inputs);
    ephemeral.close = close;
    let path = path.replace(['{', '}'], "");
    let mut explanation = Explanation::new(format!("ephemeral {grant} {path}"));
    explanation.because("an OAuth2 scheme names this token endpoint");
    Draft {
        definition: Definition::Ephemeral(Box::new(ephemeral)),
        proposal: Proposal::of(vec![grant.into(), "oauth2".into(), "token".into()]),
        explanation,
        operations: declared.into_iter().chain(revoked_by).collect(),
    }
}

/// The grant's own inputs, then what every grant takes and returns.
fn attributes(inputs: &[&str]) -> Vec<Attribute> {
    use Presence::{Computed, Optional, Required};
    let attribute = |name: &str, kind, presence, description: &str| {
        let mut attribute = Attribute::new(name, kind);
        attribute.presence = presence;
        attribute.sensitive = names_a_secret(name);
        attribute.description = description.into();
        attribute
    };
    let text = |name, presence, description| attribute(name, Kind::String, presence, description);
    let mut all: Vec<_> = inputs.iter().map(|name| text(name, Required, "")).collect();
    let client = CLIENT.iter().filter(|name| !inputs.contains(name));
    all.extend(client.map(|name| text(name, Optional, "")));
    all.extend([
        text(
            "scope",
            Optional,
            "The scopes to ask for, with spaces between.",
        ),
        text(
            "audience",
            Optional,
            "The API that the token is to be for, where the issuer asks.",
        ),
        text("access_token", Computed, "The token."),
        text(
            "token_type",
            Computed,
            "How to present it; usually `Bearer`.",
        ),
        attribute(
            "expires_in",
            Kind::Integer,
            Computed,
            "Its lifetime in seconds.",
        ),
    ]);
    all
}

fn revocation<'a>(
    context: &Context<'a>,
    endpoint: &'a Operation,
    open: &Call,
) -> Option<FollowUp<'a>> {
    let issued = Issued {
        context,
        route: context.routes.of(endpoint),
        open,
        slots: &[Slot::named("access_token")],
    };
    let (operation, mut call) = issued.nearby("revoke")?;
    // RFC 7009 has the client prove itself again.
    if call.encoding == Encoding::Form {
        call.always.extend(CLIENT.map(String::from));
    }
    Some((operation, call.anonymous()))
}
