//! Managed resources: objects that the provider creates, reads, updates and deletes.

use async_trait::async_trait;
use serde_json::Value as Json;

use super::{Context, Diagnostic, Instance, Result};
use crate::schema::{IdentitySchema, Schema};
use crate::value::{AttributePath, Type, Value};

/// A managed resource, for a provider whose client is `C`.
///
/// The framework nulls write-only attributes in whatever a handler returns, and checks its type
/// and its identity. The [crate's front page](crate) has an example.
#[async_trait]
pub trait Resource<C: Send + Sync + 'static>: Send + Sync + 'static {
    /// The resource's attributes and blocks.
    fn schema(&self) -> Schema;

    /// The values that address one object, if the resource declares them.
    fn identity(&self) -> Option<IdentitySchema> {
        None
    }

    /// Checks what the schema cannot. Any value may be unknown.
    fn validate(&self, _context: &Context<C>, _config: &Value) -> Result<()> {
        Ok(())
    }

    /// Amends or replaces the framework's plan for a create, an update or no change.
    ///
    /// `plan` arrives with defaults filled in and, if anything changes, with computed attributes
    /// unknown. It must come out the same each time: the client plans again before it applies.
    async fn plan(
        &self,
        _context: &Context<C>,
        _request: &PlanRequest,
        _plan: &mut Plan,
    ) -> Result<()> {
        Ok(())
    }

    /// Warns about, refuses or defers a destroy.
    async fn plan_destroy(&self, _context: &Context<C>, _prior: &Instance) -> Result<()> {
        Ok(())
    }

    /// Creates the object, and returns the plan with its unknowns decided.
    ///
    /// Once the object exists, fail with [`ApplyError::partial`], so that it is not forgotten.
    async fn create(
        &self,
        context: &Context<C>,
        request: CreateRequest,
    ) -> Result<Instance, ApplyError>;

    /// Returns the object as it now is, or `None` if it is gone.
    ///
    /// After an import, `current` holds only what [`Resource::import`] returned.
    async fn read(&self, context: &Context<C>, current: Instance) -> Result<Option<Instance>>;

    /// Changes the object in place, and returns the plan with its unknowns decided.
    async fn update(
        &self,
        _context: &Context<C>,
        _request: UpdateRequest,
    ) -> Result<Instance, ApplyError> {
        Err(
            Diagnostic::error("This resource cannot be updated in place")
                .detail("Replace it with `-replace`.")
                .into(),
        )
    }

    /// Deletes the object.
    ///
    /// In a replacement `prior.private` is what the plan of the new object returned, and it is
    /// empty for a tainted object: keep what a delete needs in state.
    async fn delete(&self, context: &Context<C>, prior: Instance) -> Result<(), ApplyError>;

    /// Returns enough state for the [`Resource::read`] that follows.
    ///
    /// With a [derived](IdentitySchema::derived) identity this works unaided: the import id is the
    /// identity's values joined by `/`, the last taking the remainder.
    async fn import(&self, _context: &Context<C>, request: ImportRequest) -> Result<Instance> {
        let Some(identity) = self.identity().filter(|identity| identity.derived) else {
            return Err(Diagnostic::error("This resource cannot be imported"));
        };
        match request {
            ImportRequest::Identity(values) => Ok(Instance::new(values)),
            ImportRequest::Id(id) => parse_import_id(&id, &identity).map(Instance::new),
        }
    }

    /// Rewrites state stored at an older `version` for the current schema.
    ///
    /// The result is read by [`Value::from_state_json`], so added and removed attributes need no
    /// code.
    fn upgrade_state(&self, _context: &Context<C>, version: u32, _state: Json) -> Result<Json> {
        Err(
            Diagnostic::error("The stored state cannot be upgraded").detail(format!(
                "The provider has no upgrade from version {version}."
            )),
        )
    }

    /// Rewrites stored state of any version, after any upgrade and before the schema reads it.
    fn fit_state(&self, state: Json) -> Json {
        state
    }

    /// Rewrites an identity stored at an older `version`.
    ///
    /// By default it is dropped, and the read that follows supplies the new one.
    fn upgrade_identity(
        &self,
        _context: &Context<C>,
        _version: u32,
        _identity: Json,
    ) -> Result<Json> {
        Ok(Json::Null)
    }

    /// Takes over an object of another type for a `moved` block; `None` refuses that type.
    fn move_state(&self, _context: &Context<C>, _request: MoveRequest) -> Result<Option<Moved>> {
        Ok(None)
    }
}

/// What [`Resource::plan`] decides from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlanRequest {
    /// What the user wrote, write-only values included.
    pub config: Value,
    /// What is stored. Its state is null for a create, and for the second plan of a replacement.
    pub prior: Instance,
    /// The client's own merge of the two, with write-only values nulled.
    pub proposed: Value,
}

/// The change that a resource intends.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Plan {
    /// The state after the change. Equal to the prior state, it means no change.
    pub state: Value,
    /// The private data for the apply; at first, the prior data.
    pub private: Vec<u8>,
    /// The identity after the change; at first, the prior one.
    pub identity: Value,
    /// Attributes whose change replaces the object. At first, those marked
    /// [`requires_replace`](crate::Attribute::requires_replace) that the configuration changes.
    pub replace: Vec<AttributePath>,
}

/// What [`Resource::create`] works from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CreateRequest {
    /// What the user wrote, wholly known. Write-only values are here and nowhere else.
    pub config: Value,
    /// The plan.
    pub planned: Instance,
}

/// What [`Resource::update`] works from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct UpdateRequest {
    /// What the user wrote, wholly known. Write-only values are here and nowhere else.
    pub config: Value,
    /// What is stored. The client sends only the plan's private data and identity, so it has those.
    pub prior: Instance,
    /// The plan.
    pub planned: Instance,
}

/// A failed create, update or delete, and what it left behind.
///
/// `?` makes one with no partial state: nothing was created, or the prior state still holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ApplyError {
    /// What went wrong.
    pub diagnostic: Diagnostic,
    /// The object as it now is.
    pub partial: Option<Box<Instance>>,
}

impl ApplyError {
    /// A failure after which the object exists as `instance`. Its unknowns are stored as null.
    pub fn partial(diagnostic: impl Into<Diagnostic>, instance: Instance) -> Self {
        Self {
            diagnostic: diagnostic.into(),
            partial: Some(Box::new(instance)),
        }
    }
}

impl<E: Into<Diagnostic>> From<E> for ApplyError {
    fn from(error: E) -> Self {
        Self {
            diagnostic: error.into(),
            partial: None,
        }
    }
}

/// How the user named the object to import.
#[derive(Clone, Debug, PartialEq)]
pub enum ImportRequest {
    /// By a string.
    Id(String),
    /// By an object under the resource's identity schema.
    Identity(Value),
}

/// The object that a `moved` block hands to [`Resource::move_state`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MoveRequest {
    /// Its provider: a full address from Terraform, only the type's prefix from OpenTofu.
    pub provider: String,
    /// Its type.
    pub type_name: String,
    /// The version of its state.
    pub version: u32,
    /// Its state.
    pub state: Json,
    /// Its private data.
    pub private: Vec<u8>,
    /// Its identity, or null.
    pub identity: Json,
}

/// A moved object under its new type's schemas, read by [`Value::from_state_json`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Moved {
    /// The attributes.
    pub state: Json,
    /// The private data.
    pub private: Vec<u8>,
    /// The identity; null if it is derived or the next read supplies it.
    pub identity: Json,
}

impl Moved {
    /// An object with no private data.
    pub fn new(state: Json) -> Self {
        Self {
            state,
            ..Self::default()
        }
    }
}

fn parse_import_id(id: &str, identity: &IdentitySchema) -> Result<Value> {
    let malformed = || {
        let names: Vec<_> = identity.attributes.iter().map(|a| &*a.name).collect();
        Diagnostic::error("Malformed import id")
            .detail(format!("Expected `{}`, found `{id}`.", names.join("/")))
    };
    let mut parts = id.splitn(identity.attributes.len(), '/');
    let mut state = Value::Null;
    for attribute in &identity.attributes {
        let part = parts
            .next()
            .filter(|part| !part.is_empty())
            .ok_or_else(malformed)?;
        let json = match attribute.ty {
            Type::List(_) => part.split(',').collect(),
            _ => Json::from(part),
        };
        let value = Value::from_state_json(&json, &attribute.ty).map_err(|_| malformed())?;
        state.set(&attribute.name, value);
    }
    Ok(state)
}
