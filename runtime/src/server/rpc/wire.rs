//! Values, paths and diagnostics, to and from their protobuf messages.

use serde_json::Value as Json;

use super::pb;
use crate::framework::{Context, DeferReason, Diagnostic, Result, Severity};
use crate::lifecycle::Described;
use crate::schema::IdentitySchema;
use crate::value::{AttributePath, Step, Type, Value, msgpack};

/// An absent or empty message is null.
pub fn decode(message: Option<pb::DynamicValue>, ty: &Type) -> Result<Value> {
    let message = message.unwrap_or_default();
    let value = match &message.msgpack[..] {
        [] => Value::from_state_json(&parse_json(&message.json)?, ty),
        bytes => msgpack::decode(bytes, ty),
    };
    value.map_err(|error| Diagnostic::error("A value cannot be read").detail(error.to_string()))
}

/// A configuration, plan or state, as the handler takes it.
pub fn decode_object<H: ?Sized>(
    message: Option<pb::DynamicValue>,
    described: &Described<H>,
) -> Result<Value> {
    decode(message, described.outer_type()).map(|it| described.inward(it))
}

/// Whether the client may see two numbers where this value has one. It compares fractions as text,
/// and prints `1 / 1073741824` in full as configured, but as a float once it has saved a plan. No
/// planned value equals both, and the message does not tell that from `pow(2, -30)`.
pub fn has_unstable_number(message: Option<&pb::DynamicValue>) -> bool {
    message.is_some_and(|it| msgpack::has_long_float(&it.msgpack))
}

/// The value must have been conformed to its type.
pub fn encode(value: &Value) -> Option<pb::DynamicValue> {
    Some(pb::DynamicValue {
        msgpack: msgpack::encode(value),
        json: Vec::new(),
    })
}

pub fn decode_identity(
    message: Option<pb::ResourceIdentityData>,
    schema: Option<&IdentitySchema>,
) -> Result<Value> {
    match message.zip(schema) {
        Some((message, schema)) => decode(message.identity_data, &schema.ty()),
        None => Ok(Value::Null),
    }
}

pub fn encode_identity(identity: &Value) -> Option<pb::ResourceIdentityData> {
    (!identity.is_null()).then(|| pb::ResourceIdentityData {
        identity_data: encode(identity),
    })
}

/// Stored state or a stored identity; null if there is none.
pub fn decode_raw(message: Option<pb::RawState>) -> Result<Json> {
    let message = message.unwrap_or_default();
    if message.json.is_empty() && !message.flatmap.is_empty() {
        return Err(Diagnostic::error("The stored state is too old")
            .detail("It is in the format of Terraform 0.11. Import the object again."));
    }
    parse_json(&message.json)
}

fn parse_json(bytes: &[u8]) -> Result<Json> {
    if bytes.is_empty() {
        return Ok(Json::Null);
    }
    serde_json::from_slice(bytes).map_err(|error| {
        Diagnostic::error("A stored value cannot be read").detail(error.to_string())
    })
}

pub fn decode_version(version: i64) -> Result<u32> {
    version
        .try_into()
        .map_err(|_| Diagnostic::error(format!("{version} is not a schema version")))
}

pub fn path(path: &AttributePath) -> pb::AttributePath {
    use pb::attribute_path::step::Selector;

    let steps = path.steps().iter().map(|step| pb::attribute_path::Step {
        selector: Some(match step {
            Step::Attribute(name) => Selector::AttributeName(name.clone()),
            Step::Key(key) => Selector::ElementKeyString(key.clone()),
            Step::Index(index) => Selector::ElementKeyInt(*index as i64),
        }),
    });
    pb::AttributePath {
        steps: steps.collect(),
    }
}

/// Takes what the context has collected since this was last called.
pub fn diagnostics<C>(context: &Context<C>) -> Vec<pb::Diagnostic> {
    let convert = |diagnostic: Diagnostic| pb::Diagnostic {
        severity: match diagnostic.severity {
            Severity::Error => pb::diagnostic::Severity::Error.into(),
            Severity::Warning => pb::diagnostic::Severity::Warning.into(),
        },
        attribute: (!diagnostic.path.is_root()).then(|| path(&diagnostic.path)),
        summary: diagnostic.summary,
        detail: diagnostic.detail,
    };
    Vec::from_iter(context.take_diagnostics().into_iter().map(convert))
}

pub fn deferred<C>(context: &Context<C>) -> Option<pb::Deferred> {
    use pb::deferred::Reason;

    let reason = match context.deferred()? {
        DeferReason::ResourceConfigUnknown => Reason::ResourceConfigUnknown,
        DeferReason::ProviderConfigUnknown => Reason::ProviderConfigUnknown,
        DeferReason::AbsentPrerequisite => Reason::AbsentPrereq,
    };
    Some(pb::Deferred {
        reason: reason.into(),
    })
}
