//! A handler with its schemas, to which it holds the objects that the handler returns.

use super::aliases;
use super::objects::blank;
use crate::framework::{Context, Diagnostic, Result};
use crate::schema::{IdentitySchema, Schema, SchemaError, SchemaKind, is_valid_name};
use crate::value::{Type, Value};

pub(crate) struct Described<H: ?Sized> {
    pub name: String,
    pub kind: SchemaKind,
    pub handler: Box<H>,
    pub schema: Schema,
    pub ty: Type,
    pub identity: Option<IdentitySchema>,
    /// The schema and type that the client sees, where aliases make them differ.
    aliased: Option<Box<(Schema, Type)>>,
    fault: Option<Diagnostic>,
}

pub(crate) type Schemas = (Schema, Option<IdentitySchema>);

impl<H: ?Sized> Described<H> {
    pub fn new(name: &str, kind: SchemaKind, handler: Box<H>, (schema, identity): Schemas) -> Self {
        let aliased = aliases::has_any(&schema.attributes).then(|| {
            let has_results = !matches!(kind, SchemaKind::Action | SchemaKind::ListResource);
            let mut outer = schema.clone();
            outer.attributes = aliases::spelled_out(&schema.attributes, has_results);
            let ty = outer.ty();
            Box::new((outer, ty))
        });
        let mut errors = aliased.as_ref().map_or(&schema, |it| &it.0).check(kind);
        errors.extend(identity.iter().flat_map(|identity| identity.check(&schema)));
        Self {
            name: name.to_owned(),
            kind,
            handler,
            ty: schema.ty(),
            schema,
            identity,
            aliased,
            fault: fault(&kind.to_string(), name, errors),
        }
    }

    pub(super) fn checked(&self) -> Result<&Self> {
        self.fault.clone().map_or(Ok(self), Err)
    }

    /// The schema that the client is given.
    pub fn outer_schema(&self) -> &Schema {
        self.aliased.as_ref().map_or(&self.schema, |it| &it.0)
    }

    pub fn outer_type(&self) -> &Type {
        self.aliased.as_ref().map_or(&self.ty, |it| &it.1)
    }

    /// An object from the client, as the handler takes it.
    pub fn inward(&self, mut object: Value) -> Value {
        if self.aliased.is_some() {
            aliases::fold(&self.schema.attributes, &mut object);
        }
        object
    }

    /// The same for a plan's configuration and proposed object, given the handler's prior one.
    pub fn inward_for_plan(&self, prior: &Value, mut both: [Value; 2]) -> [Value; 2] {
        if self.aliased.is_some() {
            let prior = self.outward(prior.clone());
            aliases::choose(&self.schema.attributes, &prior, both.each_mut());
        }
        both.map(|it| self.inward(it))
    }

    /// The other way.
    pub fn outward(&self, mut object: Value) -> Value {
        if self.aliased.is_some() {
            aliases::mirror(&self.schema.attributes, &mut object);
        }
        object
    }

    /// Fits an object to the schema and empties its write-only attributes.
    ///
    /// Faults are reported, and the rest of the object is kept: it may hold a new id.
    pub fn tidy<C>(&self, context: &Context<C>, mut object: Value) -> Value {
        self.conform(context, &mut object, &self.ty);
        if !matches!(object, Value::Map(_)) && context.deferred().is_none() {
            context.report(self.invalid_result("it is not an object"));
            return Value::Null;
        }
        blank(&self.schema.attributes, &mut object);
        object
    }

    /// As [`Described::tidy`], for an object that must be wholly known unless it is deferred.
    pub fn finish<C>(&self, context: &Context<C>, object: Value) -> Value {
        let mut object = self.tidy(context, object);
        if !object.is_known() && context.deferred().is_none() {
            // After a failure the unknowns are just what the handler did not get to.
            if !context.has_errors() {
                let attributes = object.as_map().into_iter().flatten();
                for (name, _) in attributes.filter(|(_, value)| !value.is_known()) {
                    context.report(self.invalid_result(format!("`{name}` is still unknown")));
                }
            }
            object.null_unknowns();
        }
        object
    }

    pub(super) fn conform<C>(&self, context: &Context<C>, value: &mut Value, ty: &Type) {
        for error in value.conform(ty) {
            context.report(self.invalid_result(error));
        }
    }

    pub(super) fn invalid_result(&self, fault: impl std::fmt::Display) -> Diagnostic {
        let summary = format!("Invalid result from {} `{}`", self.kind, self.name);
        Diagnostic::bug(summary, format!("In the result, {fault}."))
    }
}

pub(super) fn fault(kind: &str, name: &str, errors: Vec<SchemaError>) -> Option<Diagnostic> {
    let mut lines: Vec<_> = errors.iter().map(ToString::to_string).collect();
    // A type starts with the provider's name, which may have dashes.
    if !is_valid_name(&name.replace('-', "_")) {
        lines.push("its name must match `[a-z_][a-z0-9_-]*`".to_owned());
    }
    let summary = || format!("Invalid schema for {kind} `{name}`");
    (!lines.is_empty()).then(|| Diagnostic::bug(summary(), lines.join("\n")))
}
