//! The checks on a configuration that the client leaves to the provider.

use super::objects::objects;
use super::{Described, aliases};
use crate::framework::{Context, Diagnostic, Result};
use crate::schema::{Attribute, Nesting, SchemaKind};
use crate::value::{AttributePath, Value};

impl<H: ?Sized> Described<H> {
    /// Checks `config`, as the client has it, against the schema and then, if that passes, with the
    /// handler's own `check`.
    pub fn validate<C>(
        &self,
        context: &Context<C>,
        config: Value,
        check: impl FnOnce(&H, &Value) -> Result<()>,
    ) -> Result<()> {
        let config = self.without_layout(config);
        aliases::review(context, &self.schema.attributes, &config);
        let config = &self.without_aliases(config);
        if let Some(advice) = &self.schema.deprecation {
            context.report(Diagnostic::warning(format!("Deprecated {}", self.kind)).detail(advice));
        }
        let write_only_refused =
            self.kind == SchemaKind::Resource && !context.capabilities().write_only;
        self.each_attribute(config, &mut |attribute, value, place| {
            for diagnostic in faults(attribute, value, &place.name) {
                context.report(diagnostic.at(place.path.clone()));
            }
            // An unknown may turn out null, so it is judged when the plan is made.
            if write_only_refused && attribute.write_only && !value.is_null() && !value.is_unknown()
            {
                context.report(write_only_unsupported(place));
            }
        });
        if context.has_errors() {
            return Ok(());
        }
        check(&self.handler, config)
    }

    /// Refuses write-only values, known or not, from a client that would store them.
    pub(super) fn refuse_write_only<C>(&self, context: &Context<C>, config: &Value) {
        self.each_attribute(config, &mut |attribute, value, place| {
            if attribute.write_only && !value.is_null() {
                context.report(write_only_unsupported(place));
            }
        });
    }

    fn each_attribute(&self, config: &Value, visit: &mut Visit) {
        walk(&self.schema.attributes, config, &Place::default(), visit);
    }
}

type Visit<'a> = dyn FnMut(&Attribute, &Value, &Place) + 'a;

#[derive(Clone, Default)]
struct Place {
    /// What messages call it.
    name: AttributePath,
    /// What the client points at, which stops at the first set.
    path: AttributePath,
    in_set: bool,
}

impl Place {
    fn at(&self, name: AttributePath) -> Self {
        let path = if self.in_set { &self.path } else { &name }.clone();
        Self {
            name,
            path,
            ..*self
        }
    }
}

fn walk(attributes: &[Attribute], object: &Value, parent: &Place, visit: &mut Visit) {
    if object.is_unknown() {
        return;
    }
    for attribute in attributes {
        let value = object.get(&attribute.name);
        let mut place = parent.at(parent.name.attribute(&attribute.name));
        visit(attribute, value, &place);
        let Some((nesting, children)) = attribute.children() else {
            continue;
        };
        // An absent group arrives as an object of nulls.
        if nesting == Nesting::Group && is_blank(value) {
            continue;
        }
        place.in_set |= nesting == Nesting::Set;
        for (step, object) in objects(nesting, value) {
            let name = step.map_or_else(|| place.name.clone(), |step| place.name.join(step));
            walk(children, object, &place.at(name), visit);
        }
    }
}

fn faults(attribute: &Attribute, value: &Value, name: &AttributePath) -> Vec<Diagnostic> {
    if value.is_null() {
        let missing = || {
            Diagnostic::error("Missing required argument")
                .detail(format!("`{name}` is required, and must not be null."))
        };
        return attribute.required.then(missing).into_iter().collect();
    }
    if attribute.computed && !attribute.optional {
        let detail = format!("The provider decides `{name}`. Remove it from the configuration.");
        return vec![Diagnostic::error("Read-only attribute").detail(detail)];
    }
    let mut faults = Vec::new();
    if let Some(advice) = &attribute.deprecation
        && !(value.is_unknown() || attribute.is_block() && is_blank(value))
    {
        faults.push(Diagnostic::warning(format!("`{name}` is deprecated")).detail(advice));
    }
    if attribute.validators.is_empty() || !value.is_known() {
        return faults;
    }
    for validator in &attribute.validators {
        if let Err(detail) = validator.0(value) {
            faults.push(Diagnostic::error(format!("Invalid value for `{name}`")).detail(detail));
        }
    }
    faults
}

/// Whether a block's value shows no sign of having been written.
fn is_blank(value: &Value) -> bool {
    match value {
        Value::List(items) => items.is_empty(),
        Value::Map(map) => map.values().all(is_blank),
        other => other.is_null(),
    }
}

fn write_only_unsupported(place: &Place) -> Diagnostic {
    Diagnostic::error("Write-only attributes are not supported by this client")
        .detail(format!(
            "`{}` is write-only, and this client would store its value. \
             Use Terraform 1.11 or OpenTofu 1.11 or later, or leave it unset.",
            place.name
        ))
        .at(place.path.clone())
}
