//! A resource's calls, once its attributes have names.

use tfgen_runtime::rest::model::{Attribute, Call, Encoding, Presence};

use super::Builder;
use crate::infer::attribute::{Budget, Tree, constant};
use crate::infer::call::{always, path_parameters};
use crate::infer::payload::{Request, parameter_field};
use crate::infer::shape::Form;
use crate::spec::{Method, Operation, Response, Status};
use crate::words::{Prose, among, fold, has_word};

impl<'a> Builder<'a, '_> {
    /// The attribute for a placeholder of any path: the one in the same place of a known path, or of the same name.
    fn attribute_for(&self, operation: &'a Operation, placeholder: &str) -> Option<String> {
        let route = self.context.routes.of(operation);
        let candidates = self.paths.iter().filter_map(|(known, name, attribute)| {
            let (is_in_place, is_named) = (
                route.aligned(known).contains(&(placeholder, *name)),
                *name == placeholder,
            );
            (is_in_place || is_named).then_some((
                (
                    !is_in_place,
                    !is_named,
                    !std::ptr::eq(*known, self.life.item),
                ),
                attribute,
            ))
        });
        candidates
            .min_by_key(|(rank, _)| *rank)
            .map(|(_, attribute)| attribute.clone())
    }

    fn bound(&self, operation: &'a Operation, mut call: Call) -> Result<Call, String> {
        for parameter in path_parameters(operation) {
            let attribute = self.attribute_for(operation, &parameter.name);
            let attribute = attribute.ok_or_else(|| {
                format!("nothing gives `{{{}}}` in `{operation}`", parameter.name)
            })?;
            self.context.bind(&mut call, parameter, &attribute);
        }
        let is_on_item =
            self.context.routes.of(operation).is_item() && !std::ptr::eq(operation, self.first);
        for parameter in self.context.open_parameters(operation) {
            let name = parameter_field(parameter).name;
            let known = self.parameters.iter().find(|known| known.name == name);
            if let Some(known) = known
                .filter(|known| parameter.required || !(known.only_where_required && is_on_item))
            {
                self.context.bind(&mut call, parameter, &known.attribute);
            }
        }
        Ok(call)
    }

    fn write(&self, operation: &'a Operation, request: &Request<'a>) -> Result<Call, String> {
        let context = self.context;
        let mut call = self.bound(operation, context.call(operation))?;
        request.apply(&mut call);
        if self.bodies.is_bare {
            call.encoding = Encoding::Bare;
        }
        for field in request
            .fields()
            .iter()
            .filter(|field| self.constants.contains(&field.name))
        {
            let value = constant(&context.shapes, field)
                .or_else(|| context.shapes.of(field).values.first().copied().cloned());
            call.constants
                .extend(value.map(|value| (field.field.to_string(), value)));
        }
        let nulls = request
            .fields()
            .into_iter()
            .filter(|field| field.required && self.nulls.contains(&field.name));
        call.constants
            .extend(nulls.map(|field| (field.field.to_string(), serde_json::Value::Null)));
        call.unwrap = context
            .response_like(operation, &self.life.item.noun(), &self.bodies.read)
            .pointer;
        if let Some(started) = context.started(operation, &|placeholder| {
            self.attribute_for(operation, placeholder)
        }) {
            if started.is_whole_answer {
                // The operation's own `id` and `status` must not be taken for the object's.
                call.unwrap = started
                    .reference
                    .unwrap_or_else(|| format!("/{}", self.life.item.noun()));
            }
            call.poll = Some(Box::new(started.poll));
        }
        Ok(call)
    }

    pub(super) fn create_call(&self, operation: &'a Operation) -> Result<Call, String> {
        let mut call = self.write(operation, &self.bodies.create)?;
        call.always.clone_from(&self.always_create);
        (call.if_match, call.mask) = (false, None);
        // Some generators list both statuses for every write, so the words have to say it.
        let described = |code| {
            operation
                .responses
                .iter()
                .find(|it| it.status == Status::Code(code))
        };
        let says_old = |ok: &Response| {
            Prose::new(&ok.description).has("exists existed existing already updated replaced")
        };
        if described(201).is_some()
            && described(200).is_some_and(says_old)
            && operation.method == Method::Post
        {
            call.existed = vec![200];
        }
        Ok(call)
    }

    pub(super) fn update_call(
        &self,
        operation: &'a Operation,
        request: &Request<'a>,
    ) -> Result<Call, String> {
        let mut call = self.write(operation, request)?;
        call.always = self
            .always_update
            .iter()
            .cloned()
            .collect::<indexmap::IndexSet<_>>()
            .into_iter()
            .collect();
        let mask = request
            .fields()
            .into_iter()
            .find(|field| super::is_mask(&field.name));
        call.mask = call.mask.take().or_else(|| Some(mask?.pointer()));
        let prose = Prose::new(&format!("{} {}", operation.summary, operation.description));
        let keeps = [
            "left unchanged",
            "remain unchanged",
            "will be updated any",
            "partial update",
            "partially update",
            "only the fields provided",
        ];
        if operation.method == Method::Put && (call.mask.is_some() || prose.says(&keeps)) {
            call.partial = Some(true);
        }
        Ok(call)
    }

    pub(super) fn read_call(&mut self) -> Result<Call, String> {
        let mut call = match (self.life.read, &self.bodies.list) {
            (Some(get), _) => self.bound(
                get,
                self.context.call(get).unwrap(&self.bodies.read.pointer),
            )?,
            (None, Some((list, listing))) => {
                let call = self.bound(list, self.context.list_call(list, listing))?;
                if let Some(missing) = self
                    .context
                    .filters(list, &call)
                    .iter()
                    .find(|filter| filter.required)
                {
                    return Err(format!(
                        "only a list shows the object, and nothing gives its `{}`",
                        missing.name
                    ));
                }
                call
            }
            (None, None) => return Err("nothing reads the object back".into()),
        };
        if self.bodies.is_bare {
            call.encoding = Encoding::Bare;
        }
        // Only an output can mark a deleted object: an argument could be set to the same value on purpose.
        for slot in self
            .slots
            .iter()
            .filter(|_| self.life.delete.is_some() && self.life.create.is_some())
        {
            let Some(field) = slot
                .read
                .as_ref()
                .filter(|field| has_word(&field.name, "deleted status state"))
            else {
                continue;
            };
            let shape = self.context.shapes.flat(&field.source);
            let is_output = self
                .tree
                .get(&slot.name)
                .is_some_and(|attribute| attribute.presence == Presence::Computed);
            let deleted = shape.values.iter().find(|value| {
                value
                    .as_str()
                    .is_some_and(|value| value.eq_ignore_ascii_case("deleted"))
            });
            let is_stamp =
                among(&field.name, "deleted_at deleted_on") && (shape.nullable || !field.required);
            if is_output
                && (is_stamp
                    || among(&field.name, "deleted is_deleted") && shape.form == Form::Bool)
            {
                call.gone_when.insert(field.field.to_string(), true.into());
            } else if let Some(deleted) =
                deleted.filter(|_| is_output && among(&field.name, "status state"))
            {
                call.gone_when
                    .insert(field.field.to_string(), (*deleted).clone());
            }
        }
        Ok(call)
    }

    pub(super) fn delete_call(&mut self, operation: &'a Operation) -> Result<Call, String> {
        let context = self.context;
        let mut call = self.bound(operation, context.call(operation))?;
        call.poll = context
            .started(operation, &|placeholder| {
                self.attribute_for(operation, placeholder)
            })
            .map(|started| Box::new(started.poll));
        let request = context.request(operation).unwrap_or_default();
        for field in request.payload.fields.iter().filter(|field| field.required) {
            request.apply(&mut call);
            let slot = self
                .slots
                .iter()
                .find(|slot| slot.any().is_some() && fold(&slot.name) == fold(&field.name));
            let name = slot
                .map(|slot| slot.name.as_str())
                .or(Some(&*field.name).filter(|name| self.tree.names.has(name)));
            match (
                constant(&context.shapes, field)
                    .or_else(|| context.shapes.of(field).default.cloned()),
                name,
            ) {
                (Some(value), _) => drop(call.constants.insert(field.field.to_string(), value)),
                (None, Some(name)) => call.always.push(always(&field.field, name)),
                (None, None) if operation.body.as_ref().is_some_and(|body| !body.required) => {
                    return self.bound(operation, context.call(operation));
                }
                (None, None) => {
                    return Err(format!(
                        "`{operation}` needs `{}`, which the object does not have",
                        field.field
                    ));
                }
            }
        }
        // The engine leaves out the body of a DELETE that has nothing to say.
        if operation.body.as_ref().is_some_and(|body| body.required)
            && request.encoding == Encoding::Json
            && matches!(request.payload.shape.form, Form::Object | Form::Any)
            && call.constants.is_empty()
            && call.always.is_empty()
        {
            request.apply(&mut call);
            call.constants.insert(String::new(), serde_json::json!({}));
        }
        Ok(call)
    }

    /// The list and its filters, if its elements say which object each is.
    pub(super) fn list_call(&mut self) -> Option<(Call, Vec<Attribute>)> {
        let (operation, listing) = self.bodies.list.as_ref()?;
        let element = &listing.element;
        let has_keys = self
            .listed_keys
            .iter()
            .all(|key| element.field(key).is_some())
            || element.field("metadata").is_some() && element.is_like(&self.bodies.read);
        let is_key = element.shape.form.is_scalar() && self.listed_keys.len() == 1;
        if !(has_keys || is_key || element.shape.is_vague()) {
            return None;
        }
        let mut call = self
            .bound(operation, self.context.list_call(operation, listing))
            .ok()?;
        let mut tree = Tree::new(&self.context.shapes, "", false);
        for parameter in self.context.filters(operation, &call) {
            let own = parameter_field(parameter).name;
            if !call.headers.contains_key(&parameter.name) {
                let name = tree.names.claim(
                    &if self.tree.names.has(&own) {
                        format!("filter_{own}")
                    } else {
                        own.to_string()
                    },
                    true,
                );
                if !self.tree.names.has(&name) {
                    tree.add_parameter(&name, parameter);
                    self.context.bind(&mut call, parameter, &name);
                }
            }
        }
        Some((call, tree.finish(Budget::OTHER, &mut Default::default())))
    }
}
