//! The arguments that fill a call's parameters and body.

use tfgen_runtime::rest::model::{Attribute, Call, Encoding, Presence};

use super::{always, bind, user_parameters};
use crate::fail;
use crate::infer::attribute::{Slot, Tree, take_constants};
use crate::infer::context::Context;
use crate::infer::operation::{
    is_choice_of_keys, is_generic, parameter_name, path_parameters, requires_body,
};
use crate::infer::paging::is_paging;
use crate::infer::payload::{self, Payload};
use crate::infer::shape::Form;
use crate::infer::vocabulary::MAIN_FILTERS;
use crate::report::Diagnostic;
use crate::spec::{Location, Operation, Parameter};
use crate::words::among;

/// The most optional query parameters that become arguments of one type.
const MAX_FILTERS: usize = 40;

/// Adds the argument for a parameter. A tenant's falls back on the provider's setting.
pub fn argument<'t>(
    context: &Context,
    tree: &'t mut Tree,
    name: &str,
    parameter: &Parameter,
) -> &'t mut Attribute {
    let is_key = parameter.location == Location::Path;
    with_tenant(
        context,
        tree.add_parameter(name, parameter, is_key),
        parameter,
    )
}

fn with_tenant<'t>(
    context: &Context,
    attribute: &'t mut Attribute,
    parameter: &Parameter,
) -> &'t mut Attribute {
    let own = parameter_name(parameter);
    if parameter.required && context.tenants.contains_key(&own) {
        attribute.presence = Presence::Optional;
        attribute.setting = Some(own);
    }
    attribute
}

/// The user's parameters that do not page a list. Past the limit, plain filters go before
/// `name__contains`.
pub fn filters<'a>(context: &Context, operation: &'a Operation, call: &Call) -> Vec<&'a Parameter> {
    let mut filters: Vec<_> = user_parameters(context, operation).collect();
    if call.items.is_some() {
        filters.retain(|it| !is_paging(it, call));
    }
    if filters.len() > MAX_FILTERS {
        let required = filters.iter().filter(|it| it.required).count();
        filters.retain(|it| it.required || !it.name.contains("__"));
        filters.sort_by_key(|it| (!it.required, !among(&it.name, MAIN_FILTERS)));
        filters.truncate(MAX_FILTERS.max(required));
    }
    filters
}

/// The parameters of a type that has one call.
pub struct Inputs<'a, 'c> {
    context: &'c Context<'a>,
    operation: &'a Operation,
    /// Those that are not in the path.
    pub others: Vec<&'a Parameter>,
    /// The path parameters whose attributes have names already, as a resource's do.
    pub known: Vec<(&'a str, String)>,
}

impl<'a, 'c> Inputs<'a, 'c> {
    /// An operation's path parameters and filters.
    pub fn of(context: &'c Context<'a>, operation: &'a Operation, call: &Call) -> Self {
        Self {
            context,
            operation,
            others: filters(context, operation, call),
            known: Vec::new(),
        }
    }

    /// Adds an argument for each input, the path's first. A slot that repeats one is taken out.
    pub fn add(&self, tree: &mut Tree, call: &mut Call, slots: &mut Vec<Slot>) {
        // A resource's read, or a list, may show less without credentials, and plans would follow it.
        let has_credentials = !self.context.credentials.all.is_empty();
        call.public =
            self.operation.is_public && has_credentials && !call.anonymous && call.items.is_none();
        for parameter in path_parameters(self.operation).iter().chain(&self.others) {
            let wanted = match parameter.location {
                Location::Path => self.path_argument_name(parameter, slots),
                _ => filter_name(parameter, tree, slots),
            };
            let name = tree.names.claim(&wanted);
            for slot in slots.extract_if(.., |slot| slot.name == name) {
                if let Some(field) = slot.create.filter(|field| field.required) {
                    call.always.push(always(&field.field, &name));
                }
            }
            let is_key = self.known.iter().any(|(it, _)| *it == parameter.name);
            with_tenant(
                self.context,
                tree.add_parameter(&name, parameter, is_key),
                parameter,
            );
            bind(self.context, call, parameter, &name);
        }
    }

    /// A parent's generic name gains the parent's noun where something else has that name.
    fn path_argument_name(&self, parameter: &Parameter, slots: &[Slot]) -> String {
        let route = self.context.routes.of(self.operation);
        let known = self.known.iter().find(|(it, _)| *it == parameter.name);
        let name = known.map_or_else(|| parameter_name(parameter), |(_, name)| name.clone());
        let is_anothers = |(it, other): &(&str, String)| *other == name && *it != parameter.name;
        let clashes =
            || slots.iter().any(|slot| slot.name == name) || self.known.iter().any(is_anothers);
        let is_unclear = is_choice_of_keys(&name) || (is_generic(&name) && clashes());
        if !route.ends_in(&parameter.name) && is_unclear {
            return format!("{}_{name}", route.noun_before(&parameter.name));
        }
        name
    }
}

/// An optional parameter gains `filter_` where something else has its name.
fn filter_name(parameter: &Parameter, tree: &Tree, slots: &[Slot]) -> String {
    let name = parameter_name(parameter);
    if !parameter.required && (tree.names.has(&name) || slots.iter().any(|it| it.name == name)) {
        return format!("filter_{name}");
    }
    name
}

/// The arguments in the body of a type's one call.
pub fn body_slots(
    context: &Context,
    operation: &Operation,
    call: &mut Call,
) -> Result<Vec<Slot>, Diagnostic> {
    let (shapes, noun) = (&context.shapes, &context.routes.of(operation).noun);
    let mut request = payload::request_like(shapes, operation, noun, &Payload::default())?;
    if request.has_files() {
        let fields = &mut request.payload.fields;
        let files = Vec::from_iter(fields.extract_if(.., |it| shapes.of(it).is_file()));
        if files.iter().any(|it| it.required) || (!files.is_empty() && fields.is_empty()) {
            fail!(
                "request-body",
                "`{operation}` uploads a file, which only a resource can"
            );
        }
    }
    request.apply(call);
    let shape = &request.payload.shape;
    let is_one_value =
        shape.element.is_some() || (requires_body(operation) && shape.form != Form::Object);
    if request.is_opaque()
        && is_one_value
        && let Some(whole) = &request.whole
    {
        call.encoding = Encoding::Bare;
        return Ok(vec![Slot::input(whole)]);
    }
    let fields = request.fields();
    let writable = fields.iter().filter(|it| !shapes.of(it).read_only);
    let mut slots = writable.map(Slot::input).collect();
    call.constants = take_constants(shapes, &mut slots);
    Ok(slots)
}
