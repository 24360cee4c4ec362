//! Which credentials and scopes a call takes.

use std::collections::BTreeSet;

use tfgen_runtime::rest::model::Call;

use crate::infer::context::Context;
use crate::spec::{Operation, SecurityKind};

pub(super) fn apply(context: &Context, operation: &Operation, call: &mut Call) {
    let server = operation.servers.first();
    let is_elsewhere = server.is_some_and(|it| context.block.servers.is_at_another_origin(it));
    call.anonymous = operation.is_public && is_elsewhere;
    let settings = &context.credentials;
    let schemes = operation.security.iter().flat_map(|it| it.keys());
    let mut named = BTreeSet::from_iter(schemes.filter_map(|it| settings.by_scheme.get(it)));
    if named.is_empty() {
        // No setting serves its schemes, and the other hosts' keys are not for this one.
        if is_elsewhere && operation.security.iter().any(|it| !it.is_empty()) {
            call.credentials = vec!["headers".into()];
        }
        return;
    }
    // A description may have forgotten to name a second key, but not for a host of its own.
    named.extend(settings.unnamed.iter().filter(|_| !is_elsewhere));
    if is_elsewhere || settings.all.iter().any(|it| !named.contains(it)) {
        call.credentials = named.into_iter().cloned().collect();
    }
    call.scopes = scopes(context, operation).cloned().unwrap_or_default();
}

/// Those of the first alternative that has the provider's token endpoint.
fn scopes<'a>(context: &Context, operation: &'a Operation) -> Option<&'a Vec<String>> {
    let (block, schemes) = (context.block, &context.api.security_schemes);
    let own = &block.provider.oauth2.as_ref()?.token_url;
    let is_own = |name: &String| match schemes.get(name).map(|it| &it.kind) {
        Some(SecurityKind::OAuth2(flows)) => {
            (flows.iter()).any(|it| block.servers.token_url(&it.token_url) == *own)
        }
        _ => false,
    };
    let mut needed = operation.security.iter().flatten();
    needed.find(|(name, _)| is_own(name)).map(|(_, it)| it)
}
