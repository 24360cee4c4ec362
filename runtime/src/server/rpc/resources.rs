//! RPCs on managed resources.

use super::{Client, Session, pb, wire};
use crate::framework::{
    Context, ImportRequest, Instance, MoveRequest, PlanRequest, Resource, Result,
};
use crate::lifecycle::{Change, Described};
use crate::value::Value;

pub(super) async fn validate_resource<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::validate_resource_config::Request,
) -> Result<pb::validate_resource_config::Response> {
    let described = session.catalog.resources.get(&request.type_name)?;
    let config = wire::decode(request.config, described.outer_type())?;
    described.validate(context, config, |h, config| h.validate(context, config))?;
    Ok(Default::default())
}

pub(super) async fn upgrade_state<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::upgrade_resource_state::Request,
) -> Result<pb::upgrade_resource_state::Response> {
    let resource = session.catalog.resources.get(&request.type_name)?;
    let version = wire::decode_version(request.version)?;
    let state = resource.upgrade_state(context, version, wire::decode_raw(request.raw_state)?)?;
    Ok(pb::upgrade_resource_state::Response {
        upgraded_state: wire::encode(&resource.outward(state)),
        ..Default::default()
    })
}

pub(super) async fn upgrade_identity<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::upgrade_resource_identity::Request,
) -> Result<pb::upgrade_resource_identity::Response> {
    let resource = session.catalog.resources.get(&request.type_name)?;
    let version = wire::decode_version(request.version)?;
    let stored = wire::decode_raw(request.raw_identity)?;
    let identity = resource.upgrade_identity(context, version, stored)?;
    Ok(pb::upgrade_resource_identity::Response {
        upgraded_identity: wire::encode_identity(&identity),
        ..Default::default()
    })
}

pub(super) async fn read_resource<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::read_resource::Request,
) -> Result<pb::read_resource::Response> {
    let resource = session.catalog.resources.get(&request.type_name)?;
    let current = instance(
        resource,
        request.current_state,
        request.private,
        request.current_identity,
    )?;
    session.inherit_deferral(context);
    let found = context
        .unless_cancelled(resource.read(context, current))
        .await??;
    Ok(pb::read_resource::Response {
        new_state: wire::encode(&resource.outward(found.state)),
        new_identity: wire::encode_identity(&found.identity),
        private: found.private,
        deferred: wire::deferred(context),
        ..Default::default()
    })
}

pub(super) async fn plan_resource<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::plan_resource_change::Request,
) -> Result<pb::plan_resource_change::Response> {
    let resource = session.catalog.resources.get(&request.type_name)?;
    let has_unstable_number = wire::has_unstable_number(request.config.as_ref());
    let prior = instance(
        resource,
        request.prior_state,
        request.prior_private,
        request.prior_identity,
    )?;
    let decode = |message| wire::decode(message, resource.outer_type());
    let both = [decode(request.config)?, decode(request.proposed_new_state)?];
    let [config, proposed] = resource.inward_for_plan(&prior.state, both);
    let request = PlanRequest {
        config: config.clone(),
        proposed,
        prior,
    };
    session.inherit_deferral(context);
    let plan = context
        .unless_cancelled(resource.plan(context, request))
        .await??;
    let (planned, adds_blocks) = resource.outward_for_plan(plan.state, &config);
    let outer_path = |path| wire::path(&resource.outer_path(path));
    Ok(pb::plan_resource_change::Response {
        planned_state: wire::encode(&planned),
        planned_identity: wire::encode_identity(&plan.identity),
        planned_private: plan.private,
        requires_replace: plan.replace.iter().map(outer_path).collect(),
        // Only this flag makes the client take such a plan. `lifecycle` still holds it to the rules.
        legacy_type_system: has_unstable_number || adds_blocks,
        deferred: wire::deferred(context),
        ..Default::default()
    })
}

pub(super) async fn apply_resource<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::apply_resource_change::Request,
) -> Result<pb::apply_resource_change::Response> {
    let resource = session.catalog.resources.get(&request.type_name)?;
    let change = Change {
        config: wire::decode_object(request.config, resource)?,
        prior: wire::decode_object(request.prior_state, resource)?,
        planned: instance(
            resource,
            request.planned_state,
            request.planned_private,
            request.planned_identity,
        )?,
    };
    let result = resource.apply(context, change).await;
    Ok(pb::apply_resource_change::Response {
        new_state: wire::encode(&resource.outward(result.state)),
        new_identity: wire::encode_identity(&result.identity),
        private: result.private,
        ..Default::default()
    })
}

pub(super) async fn import_resource<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::import_resource_state::Request,
) -> Result<pb::import_resource_state::Response> {
    let resource = session.catalog.resources.get(&request.type_name)?;
    let target = match wire::decode_identity(request.identity, resource.identity.as_ref())? {
        Value::Null => ImportRequest::Id(request.id),
        identity => ImportRequest::Identity(identity),
    };
    session.inherit_deferral(context);
    let found = context
        .unless_cancelled(resource.import(context, target))
        .await??;
    Ok(pb::import_resource_state::Response {
        imported_resources: vec![pb::import_resource_state::ImportedResource {
            type_name: request.type_name,
            state: wire::encode(&resource.outward(found.state)),
            identity: wire::encode_identity(&found.identity),
            private: found.private,
        }],
        deferred: wire::deferred(context),
        ..Default::default()
    })
}

pub(super) async fn move_resource<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::move_resource_state::Request,
) -> Result<pb::move_resource_state::Response> {
    let resource = session.catalog.resources.get(&request.target_type_name)?;
    let source = MoveRequest {
        provider: request.source_provider_address,
        type_name: request.source_type_name,
        version: wire::decode_version(request.source_schema_version)?,
        state: wire::decode_raw(request.source_state)?,
        private: request.source_private,
        identity: wire::decode_raw(request.source_identity)?,
    };
    let moved = resource.move_state(context, source)?;
    Ok(pb::move_resource_state::Response {
        target_state: wire::encode(&resource.outward(moved.state)),
        target_identity: wire::encode_identity(&moved.identity),
        target_private: moved.private,
        ..Default::default()
    })
}

fn instance<C>(
    resource: &Described<dyn Resource<C>>,
    state: Option<pb::DynamicValue>,
    private: Vec<u8>,
    identity: Option<pb::ResourceIdentityData>,
) -> Result<Instance> {
    Ok(Instance {
        state: wire::decode_object(state, resource)?,
        private,
        identity: wire::decode_identity(identity, resource.identity.as_ref())?,
    })
}
