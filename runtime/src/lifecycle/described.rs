//! A handler with its schemas, to which it holds the objects that the handler returns.

use std::sync::OnceLock;

use super::objects::blank;
use super::{aliases, layout};
use crate::framework::{Context, Diagnostic, Result};
use crate::schema::{Attribute, IdentitySchema, Schema, SchemaError, SchemaKind, is_valid_name};
use crate::value::{AttributePath, Type, Value};

pub(crate) struct Described<H: ?Sized> {
    pub name: String,
    pub kind: SchemaKind,
    pub handler: Box<H>,
    pub schema: Schema,
    ty: OnceLock<Type>,
    pub identity: Option<IdentitySchema>,
    outer: Option<Box<Outer>>,
    fault: Option<Diagnostic>,
}

/// What the client sees, where aliases or a layout make that differ.
struct Outer {
    /// The attributes with their aliases, before they are laid out.
    named: Vec<Attribute>,
    schema: Schema,
    ty: Type,
}

pub(crate) type Schemas = (Schema, Option<IdentitySchema>);

impl<H: ?Sized> Described<H> {
    pub fn new(name: &str, kind: SchemaKind, handler: Box<H>, (schema, identity): Schemas) -> Self {
        let differs = aliases::has_any(&schema.attributes) || layout::has_any(&schema.attributes);
        let outer = differs.then(|| {
            let has_results = !matches!(kind, SchemaKind::Action | SchemaKind::ListResource);
            let named = aliases::spelled_out(&schema.attributes, has_results);
            let mut schema = schema.clone();
            schema.attributes = layout::laid_out(&named);
            let ty = schema.ty();
            Box::new(Outer { named, schema, ty })
        });
        let mut errors = outer.as_ref().map_or(&schema, |it| &it.schema).check(kind);
        errors.extend(identity.iter().flat_map(|identity| identity.check(&schema)));
        Self {
            name: name.to_owned(),
            kind,
            handler,
            ty: OnceLock::new(),
            schema,
            identity,
            outer,
            fault: fault(&kind.to_string(), name, errors),
        }
    }

    pub(super) fn checked(&self) -> Result<&Self> {
        self.fault.clone().map_or(Ok(self), Err)
    }

    /// The schema that the client is given.
    pub fn outer_schema(&self) -> &Schema {
        self.outer.as_ref().map_or(&self.schema, |it| &it.schema)
    }

    /// Most of a large provider's types are only ever asked for their schemas.
    pub fn ty(&self) -> &Type {
        self.ty.get_or_init(|| self.schema.ty())
    }

    pub fn outer_type(&self) -> &Type {
        self.outer.as_ref().map_or_else(|| self.ty(), |it| &it.ty)
    }

    /// Empty where the client sees the schema as it is.
    fn named(&self) -> &[Attribute] {
        self.outer.as_ref().map_or(&[], |it| &it.named)
    }

    /// An object from the client, with its values still under the names that were used.
    pub(super) fn without_layout(&self, mut object: Value) -> Value {
        layout::inward(self.named(), &mut object);
        object
    }

    /// Leaves such an object one name for each value.
    pub(super) fn without_aliases(&self, mut object: Value) -> Value {
        if self.outer.is_some() {
            aliases::fold(&self.schema.attributes, &mut object);
        }
        object
    }

    /// An object from the client, as the handler takes it.
    pub fn inward(&self, object: Value) -> Value {
        self.without_aliases(self.without_layout(object))
    }

    /// The same for a plan's configuration and proposed object, given the handler's prior one.
    pub fn inward_for_plan(&self, prior: &Value, both: [Value; 2]) -> [Value; 2] {
        let mut both = both.map(|it| self.without_layout(it));
        if self.outer.is_some() {
            let prior = self.with_aliases(prior.clone());
            aliases::choose(&self.schema.attributes, &prior, both.each_mut());
        }
        both.map(|it| self.without_aliases(it))
    }

    fn with_aliases(&self, mut object: Value) -> Value {
        if self.outer.is_some() {
            aliases::mirror(&self.schema.attributes, &mut object);
        }
        object
    }

    /// The other way.
    pub fn outward(&self, object: Value) -> Value {
        let mut object = self.with_aliases(object);
        layout::outward(self.named(), &mut object);
        object
    }

    /// The same for what was planned from `config`, and whether that has a block which `config` lacks.
    pub fn outward_for_plan(&self, planned: Value, config: &Value) -> (Value, bool) {
        let mut planned = self.with_aliases(planned);
        let adds_blocks = layout::settle_unwritten(self.named(), config, &mut planned);
        layout::outward(self.named(), &mut planned);
        (planned, adds_blocks)
    }

    pub fn outer_path(&self, path: &AttributePath) -> AttributePath {
        layout::outer_path(self.named(), path)
    }

    /// Fits an object to the schema and empties its write-only attributes.
    ///
    /// Faults are reported, and the rest of the object is kept: it may hold a new id.
    pub fn tidy<C>(&self, context: &Context<C>, mut object: Value) -> Value {
        self.conform(context, &mut object, self.ty());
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
