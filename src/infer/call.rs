//! From an operation to a call: its server, its fixed parameters, and the arguments that fill the rest.

use tfgen_runtime::rest::model::{self, Attribute, Call, Encoding, Presence};

use super::attribute::{Scope, Slot, Tree, pair, take_constants, traits};
use super::context::Context;
use super::payload::{Payload, Request, parameter_field};
use super::shape::Form;
use crate::spec::{Location, Method, Operation, Parameter, SecurityKind};
use crate::words::{among, fold, has_word};

/// The most optional query parameters that become arguments of one type.
const MAX_FILTERS: usize = 40;
/// Headers that the engine sets itself.
const MANAGED_HEADERS: &str =
    "accept content_type content_length authorization user_agent host if_match if_none_match";
/// Query parameters that change how an answer is written, which would make it unreadable.
const PRESENTATION: &str = "pretty opt_pretty callback format fields opt_fields select omit brief envelope watch dry_run alt";

/// Arguments of this name need their owner's noun to be told apart.
pub fn is_generic(name: &str) -> bool {
    among(
        name,
        "id uuid uid gid sid pk name key slug identifier index number type",
    )
}

impl<'a> Context<'a> {
    /// The call with everything that needs no attribute.
    pub fn call(&self, operation: &Operation) -> Call {
        let method = match operation.method {
            Method::Post => model::Method::Post,
            Method::Put => model::Method::Put,
            Method::Patch => model::Method::Patch,
            Method::Delete => model::Method::Delete,
            Method::Head => model::Method::Head,
            _ => model::Method::Get,
        };
        let is_plain = operation.key.split('#').next() == Some(&operation.path);
        let mut call = Call::new(
            method,
            if is_plain {
                &operation.key
            } else {
                &operation.path
            },
        );
        let server = operation.servers.first().or(self.api.servers.first());
        call.server = server.and_then(|server| super::settings::server_from(self.endpoint, server));
        for parameter in &operation.parameters {
            let name = parameter_field(parameter).name;
            match parameter.location {
                Location::Header if name.contains("idempotency") => {
                    call.idempotency_header = Some(parameter.name.clone())
                }
                Location::Header if &*name == "if_match" => {
                    call.if_match = operation.method != Method::Get
                }
                Location::Header if among(&name, MANAGED_HEADERS) => {}
                Location::Query if self.is_mask(parameter) => {
                    call.mask = Some(parameter.name.clone())
                }
                Location::Header => call.headers.extend(
                    self.fixed(parameter)
                        .map(|value| (parameter.name.clone(), value)),
                ),
                Location::Query => call.query.extend(
                    self.fixed(parameter)
                        .map(|value| (parameter.name.clone(), value)),
                ),
                Location::Path | Location::Cookie => {}
            }
        }
        call
    }

    /// A mask that repeats its parameter is not the engine's kind, and is left out where it may be.
    fn is_mask(&self, parameter: &Parameter) -> bool {
        among(
            &parameter_field(parameter).name,
            "update_mask field_mask update_mask_paths",
        ) && (parameter.required
            || parameter.separator.is_some()
            || self.shapes.schema(parameter.schema).form != Form::Array)
    }

    /// The value of a required parameter that leaves no choice, or of one that names the version described.
    fn fixed(&self, parameter: &Parameter) -> Option<String> {
        let shape = self.shapes.schema(parameter.schema);
        let name = parameter_field(parameter).name;
        let is_version = name.ends_with("api_version")
            || (parameter.location == Location::Header && name.ends_with("version"));
        match shape.values[..] {
            // Left out, it would mean whichever version the server prefers, not the one described.
            _ if !parameter.required && is_version && parameter.location == Location::Header => {
                shape.default.and_then(traits::text)
            }
            _ if !parameter.required => None,
            [only] => traits::text(only),
            _ if is_version => shape
                .default
                .or(parameter.example.as_ref())
                .or(shape.example)
                .and_then(traits::text)
                .or_else(|| {
                    (&*name == "api_version" && self.api.version.starts_with("20"))
                        .then(|| self.api.version.clone())
                }),
            _ => None,
        }
    }

    /// The query parameters and headers that are the user's to give.
    pub fn open_parameters(&self, operation: &'a Operation) -> impl Iterator<Item = &'a Parameter> {
        operation.parameters.iter().filter(|parameter| {
            let name = parameter_field(parameter).name;
            let is_credential = self.api.security_schemes.values().any(|scheme| {
                matches!(&scheme.kind, SecurityKind::ApiKey { location, name }
                    if *location == parameter.location && name.eq_ignore_ascii_case(&parameter.name))
            });
            let is_open = match parameter.location {
                Location::Query => parameter.required || !(among(&name, PRESENTATION) || name.ends_with("_mask")),
                Location::Header => parameter.required && !among(&name, MANAGED_HEADERS) && !name.contains("idempotency"),
                Location::Path | Location::Cookie => false,
            };
            is_open && !is_credential && !self.is_mask(parameter) && self.fixed(parameter).is_none()
        })
    }

    /// The open parameters of a list that do not page it. Past the limit, plain filters go before `name__contains`.
    pub fn filters(&self, operation: &'a Operation, call: &Call) -> Vec<&'a Parameter> {
        let is_paging = |parameter: &Parameter| {
            call.items.is_some() && super::paging::is_paging(parameter, call)
        };
        let mut filters: Vec<_> = self
            .open_parameters(operation)
            .filter(|parameter| !is_paging(parameter))
            .collect();
        if filters.len() > MAX_FILTERS {
            let is_main = |parameter: &Parameter| {
                among(&parameter.name, "id name slug q search status tag type")
            };
            filters.retain(|parameter| parameter.required || !parameter.name.contains("__"));
            filters.sort_by_key(|parameter| (!parameter.required, !is_main(parameter)));
            filters.truncate(
                MAX_FILTERS.max(
                    filters
                        .iter()
                        .filter(|parameter| parameter.required)
                        .count(),
                ),
            );
        }
        filters
    }

    /// Makes the call take a parameter from an attribute.
    pub fn bind(&self, call: &mut Call, parameter: &Parameter, attribute: &str) {
        let repeats = parameter.separator.is_none()
            && self.shapes.schema(parameter.schema).form == Form::Array;
        let template = format!("{{{attribute}{}}}", if repeats { "*" } else { "" });
        match parameter.location {
            Location::Path if parameter.name == attribute => None,
            Location::Path => call.params.insert(
                parameter.name.trim_end_matches('*').into(),
                attribute.into(),
            ),
            Location::Header => call
                .headers
                .insert(parameter.name.clone(), format!("{{{attribute}}}")),
            _ => call.query.insert(parameter.name.clone(), template),
        };
    }

    /// Adds the argument for a parameter. A tenant's falls back on the provider's setting.
    pub fn argument<'t>(
        &self,
        tree: &'t mut Tree<'a, '_>,
        name: &str,
        parameter: &Parameter,
    ) -> &'t mut Attribute {
        let attribute = tree.add_parameter(name, parameter);
        let own = parameter_field(parameter).name;
        if parameter.required && self.tenants.contains_key(&*own) {
            (attribute.presence, attribute.setting) = (Presence::Optional, Some(own.to_string()));
        }
        attribute
    }

    /// Gives a type that has one call its arguments: the path's parameters, then `others`.
    ///
    /// An output that repeats an argument is dropped. `known` names the path parameters that a resource has named.
    pub fn add_parameters(
        &self,
        tree: &mut Tree<'a, '_>,
        (operation, call): (&'a Operation, &mut Call),
        others: &[&'a Parameter],
        known: &[(&str, String)],
        slots: &mut Vec<Slot>,
    ) {
        let route = self.routes.of(operation);
        let in_path = path_parameters(operation);
        for parameter in in_path.iter().chain(others) {
            let own = parameter_field(parameter).name;
            let is_path = parameter.location == Location::Path;
            let is_key = is_path
                && route.is_item()
                && route.parameters().last() == Some(&parameter.name.as_str());
            let given = known
                .iter()
                .find(|(placeholder, _)| is_path && *placeholder == parameter.name)
                .map(|(_, name)| name.clone());
            let mut name = given.unwrap_or_else(|| own.to_string());
            let clashes = |name: &str| slots.iter().any(|slot| slot.name == name);
            let comes_again = || {
                is_path
                    && known.iter().any(|(placeholder, other)| {
                        *other == name && *placeholder != parameter.name
                    })
            };
            if is_path && !is_key && is_generic(&name) && (clashes(&name) || comes_again()) {
                name = format!("{}_{name}", route.noun_before(&parameter.name));
            } else if !is_path && !parameter.required && (clashes(&name) || tree.names.has(&name)) {
                name = format!("filter_{name}");
            }
            let name = tree.names.claim(&name, true);
            for slot in slots.extract_if(.., |slot| slot.name == name) {
                call.always.extend(
                    slot.create
                        .filter(|field| field.required)
                        .map(|field| always(&field.field, &name)),
                );
            }
            self.argument(tree, &name, parameter);
            self.bind(call, parameter, &name);
        }
    }

    /// The arguments in the body of a type's one call.
    pub fn body_slots(
        &self,
        operation: &'a Operation,
        call: &mut Call,
    ) -> Result<Vec<Slot>, String> {
        let request = self.unwrapped(
            self.request(operation)?,
            &self.routes.of(operation).noun(),
            &Payload::default(),
        );
        request.apply(call);
        let is_needed = operation.body.as_ref().is_some_and(|body| body.required)
            && request.payload.shape.form != Form::Object;
        if let Some(whole) = request.whole.as_ref().filter(|_| {
            request.is_opaque() && (is_needed || request.payload.shape.element.is_some())
        }) {
            call.encoding = Encoding::Bare;
            return Ok(vec![Slot::input(whole)]);
        }
        let mut slots = pair(&self.shapes, &request.fields(), &[], &[], "");
        slots.retain(|slot| {
            slot.any()
                .is_some_and(|field| !self.shapes.of(field).read_only)
        });
        call.constants = take_constants(&self.shapes, &mut slots);
        Ok(slots)
    }
}

impl Request<'_> {
    pub fn apply(&self, call: &mut Call) {
        let has_no_body = self.encoding == Encoding::Empty
            && matches!(call.method, model::Method::Get | model::Method::Delete);
        call.encoding = if has_no_body {
            Encoding::Json
        } else {
            self.encoding
        };
        call.content_type.clone_from(&self.content_type);
        call.wrap.clone_from(&self.payload.pointer);
    }

    /// The payload's fields and its envelope's, less those that only steer the answer.
    pub fn fields(&self) -> Vec<super::shape::Field> {
        let siblings = self
            .payload
            .siblings
            .iter()
            .filter(|field| !has_word(&field.name, "meta links included"));
        self.payload
            .fields
            .iter()
            .chain(siblings)
            .filter(|field| fold(&field.name) != "expand")
            .cloned()
            .collect()
    }
}

/// Names the slots and adds them at the top of the tree.
pub fn add_slots(tree: &mut Tree, mut slots: Vec<Slot>) {
    tree.names.assign(&mut slots, true);
    for slot in &slots {
        tree.add(slot, Scope::default());
    }
}

/// An entry of [`Call::always`].
pub fn always(field: &str, attribute: &str) -> String {
    if field == attribute {
        attribute.into()
    } else {
        format!("{field}={attribute}")
    }
}

/// In path order.
pub fn path_parameters(operation: &Operation) -> Vec<&Parameter> {
    let find = |name| {
        operation
            .parameters
            .iter()
            .find(|parameter| parameter.location == Location::Path && parameter.name == name)
    };
    crate::spec::template_names(&operation.path)
        .collect::<indexmap::IndexSet<_>>()
        .into_iter()
        .filter_map(find)
        .collect()
}
