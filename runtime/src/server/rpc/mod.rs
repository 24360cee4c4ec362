//! The RPCs of `tfplugin6.Provider`. Each decodes its request, delegates, and encodes the answer.

mod actions;
mod data_sources;
mod ephemeral;
mod functions;
mod lists;
mod provider;
mod resources;
mod schemas;
mod wire;

use async_trait::async_trait;
use prost::bytes::Bytes;
use tonic::Status;

use super::grpc::{Replies, Service, decode};
use super::proto::tfplugin6 as pb;
use super::session::{Client, Session, reporting};
use crate::log::{self, Level};

#[async_trait]
impl<C: Client> Service for Session<C> {
    async fn call(&self, method: &str, request: Bytes, replies: &Replies) -> Result<(), Status> {
        /// Answers with what `$handler` returns and what its context collected.
        macro_rules! unary {
            ($handler:path) => {
                unary!(@answer $handler, decode(request)?, self.context())
            };
            ($handler:path, $message:ident) => {{
                let request: pb::$message::Request = decode(request)?;
                unary!(@answer $handler, request, self.context_with(request.client_capabilities))
            }};
            (@answer $handler:path, $request:expr, $context:expr) => {{
                let context = $context;
                let work = Box::pin($handler(self, &context, $request));
                let mut response = reporting(&context, work).await;
                response.diagnostics = wire::diagnostics(&context);
                replies.send(&response);
            }};
        }

        log::write(Level::Trace, "received a call", &[("tf_rpc", method)]);
        match method {
            "GetMetadata" => unary!(schemas::get_metadata),
            "GetProviderSchema" => unary!(schemas::get_provider_schema),
            "GetResourceIdentitySchemas" => unary!(schemas::get_identity_schemas),
            "ValidateProviderConfig" => unary!(provider::validate_provider),
            "ConfigureProvider" => unary!(provider::configure_provider, configure_provider),
            "StopProvider" => {
                self.stop.send_replace(true);
                replies.send(&pb::stop_provider::Response::default());
            }

            "ValidateResourceConfig" => {
                unary!(resources::validate_resource, validate_resource_config)
            }
            "UpgradeResourceState" => unary!(resources::upgrade_state),
            "UpgradeResourceIdentity" => unary!(resources::upgrade_identity),
            "ReadResource" => unary!(resources::read_resource, read_resource),
            "PlanResourceChange" => unary!(resources::plan_resource, plan_resource_change),
            "ApplyResourceChange" => unary!(resources::apply_resource),
            "ImportResourceState" => unary!(resources::import_resource, import_resource_state),
            "MoveResourceState" => unary!(resources::move_resource),

            "ValidateDataResourceConfig" => unary!(data_sources::validate_data_source),
            "ReadDataSource" => unary!(data_sources::read_data_source, read_data_source),

            "ValidateEphemeralResourceConfig" => unary!(ephemeral::validate_ephemeral),
            "OpenEphemeralResource" => unary!(ephemeral::open_ephemeral, open_ephemeral_resource),
            "RenewEphemeralResource" => unary!(ephemeral::renew_ephemeral),
            "CloseEphemeralResource" => {
                unary!(@answer ephemeral::close_ephemeral, decode(request)?, self.cleanup_context());
            }

            "GetFunctions" => unary!(schemas::get_functions),
            "CallFunction" => replies.send(&functions::call_function(self, decode(request)?).await),

            "ValidateListResourceConfig" => unary!(lists::validate_list),
            "ListResource" => lists::list_resource(self, decode(request)?, replies).await,

            "ValidateActionConfig" => unary!(actions::validate_action),
            "PlanAction" => unary!(actions::plan_action, plan_action),
            "InvokeAction" => actions::invoke_action(self, decode(request)?, replies).await,

            _ => return Err(Status::unimplemented(method)),
        }
        log::write(Level::Trace, "answered a call", &[("tf_rpc", method)]);
        Ok(())
    }
}
