//! What a server computes for a new object: its status, its keys and its outputs.

use serde_json::{Value as Json, json};
use tfgen_generator::text::text_of;
use tfgen_runtime::rest::model::{Kind, Role};
use tfgen_runtime::rest::resolved::{Field, Node, Resource};

use crate::mock::Operations;
use crate::mock::answer::ready;
use crate::mock::store::{Object, Store};
use crate::values::{Sampling, View, accepts_as_text, at_rest, field_name, schema_of, typed};

pub(super) struct Computed<'a> {
    pub resource: &'a Resource,
    pub operations: &'a Operations<'a>,
    pub store: &'a Store,
    /// The new object's, which seeds its values.
    pub serial: u64,
    /// The object's schema in the read's answer.
    pub read: View<'a>,
    /// The same in the create's.
    pub answer: Option<View<'a>>,
}

impl<'a> Computed<'a> {
    pub fn complete(&self, object: &mut Object) {
        self.set_statuses(object);
        let all = self.resource.root.declared();
        for node in all.filter(|it| it.model.kind.is_scalar()) {
            let Some(json) = self.value(object, node) else {
                continue;
            };
            if let Some(key) = text_of(&json).filter(|_| node.identity) {
                object.keys.entry(node.name().to_owned()).or_insert(key);
            }
            object.set(&node.read, json);
        }
    }

    fn declared(&self, field: &Field) -> View<'a> {
        let mut views = [&self.read].into_iter().chain(&self.answer);
        views.find_map(|view| view.at(field)).unwrap_or_default()
    }

    /// A new object is not gone, and is ready at once.
    fn set_statuses(&self, object: &mut Object) {
        for (field, mark) in &self.resource.read.gone_when {
            // The mark `true` stands for any value, so then the field stays empty.
            if *mark != true
                && let Some(alive) = self.declared(field).values().iter().find(|it| *it != mark)
            {
                object.set(field, alive.clone());
            }
        }
        if let Some(wait) = &self.resource.wait {
            object.set(&wait.field, ready(wait, &self.declared(&wait.field)));
        } else if let Some(status) = self.resource.root.with_role(Role::Status).first()
            && status.is_output()
            && object.get(&status.read).is_none()
            && let Some(value) = at_rest(&self.declared(&status.read))
        {
            object.set(&status.read, value);
        }
    }

    /// What was written, else what the URL gave, else a value that is made up.
    fn value(&self, object: &Object, node: &Node) -> Option<Json> {
        if let Some(written) = object.get(&node.read) {
            return Some(written.clone());
        }
        let own = schema_of(node.shape());
        let view = self.declared(&node.read).and(&own);
        let mut marks = self.resource.read.gone_when.iter();
        match object.keys.get(node.name()) {
            Some(key) => Some(typed(&view, &json!(key))),
            None if node.identity => self.new_key(node.name(), &view),
            None if !node.is_output() || marks.any(|it| it.0 == node.read) => None,
            None => self.output(node, &view),
        }
    }

    /// A key that suits both the field which shows it and the parameters which take it.
    fn new_key(&self, name: &str, field: &View<'_>) -> Option<Json> {
        let parameters = self.operations.parameters(self.resource, name);
        let suits = |json: &Json| {
            let text = text_of(json);
            let all = self.store.objects.values();
            let mut others = all.filter(|it| it.resource.name == self.resource.name);
            parameters.iter().all(|view| accepts_as_text(view, json))
                && others.all(|it| it.keys.get(name) != text.as_ref())
        };
        let how = Sampling::unique("id", self.serial);
        let mut views = [field].into_iter().chain(&parameters);
        let suitable = views.find_map(|view| view.sample_where(how, &suits));
        suitable.or_else(|| field.sample(how))
    }

    /// A value for a field that only the server sets. One that would be a guess is left out.
    fn output(&self, node: &Node, view: &View<'_>) -> Option<Json> {
        let name = field_name(node);
        let updates = self.resource.update.iter().map(|write| &write.call);
        let is_sent_back = (updates.chain(&self.resource.delete)).any(|it| it.sends(node.name()));
        let is_evident = node.model.kind == Kind::String
            && (node.model.sensitive || !view.format().is_empty() || name.ends_with("id"));
        if !is_sent_back && !is_evident {
            return None;
        }
        view.sample(Sampling::unique(&name, self.serial))
    }
}
