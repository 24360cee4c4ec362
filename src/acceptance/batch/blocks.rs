//! Writes a batch's configuration.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use tfgen_generator::emit::hcl;
use tfgen_generator::emit::layout::{self, Body, Written};
use tfgen_generator::text::text_of;
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::{Node, Resource, TIMEOUTS};

use super::member::{IMPORTED, Member, PARENT, TESTED};
use super::members::Members;
use crate::acceptance::arguments::{Arguments, is_hidden};
use crate::acceptance::case::Case;
use crate::acceptance::client::attributes;
use crate::acceptance::outcome::Step;
use crate::acceptance::shared::Shared;
use crate::acceptance::supplied::{as_reference, references};
use crate::values::is_same_word;

/// The mock answers at once, so a step that waits on it will never end.
const MOCK_TIMEOUT: &str = "25s";

impl Members<'_> {
    /// The blocks of a step, by address.
    pub fn blocks(&self, step: Step, state: &BTreeMap<String, Json>) -> Vec<(String, String)> {
        let mut blocks = Vec::new();
        for case in self.parents.values() {
            let block = self.resource_block(case, PARENT, &case.create);
            blocks.push((self.shared.address(case.name, PARENT), block));
        }
        for member in self.active().filter(|_| step != Step::Destroy) {
            blocks.push((member.address.clone(), self.block_of_member(member)));
            if let Some(entry) = state.get(&member.address).filter(|_| step == Step::Import) {
                blocks.push(self.import_blocks(member, &attributes(member.case.resource, entry)));
            }
        }
        blocks
    }

    pub fn block_of_member(&self, member: &Member<'_>) -> String {
        let (case, root) = (member.case, &member.case.resource.root);
        if !case.is_ephemeral {
            return self.resource_block(case, TESTED, &member.arguments);
        }
        // Nothing of it is ever stored or shown, so only the client can look at it.
        let shown = Vec::from_iter(case.checked.iter().map(|it| format!("self.{it} != null")));
        let condition = [
            ("condition".into(), shown.join(" || ")),
            (
                "error_message".into(),
                hcl::string("None of its outputs has a value."),
            ),
        ];
        let check = hcl::block(
            "lifecycle",
            &[],
            &[hcl::block("postcondition", &condition, &[])],
        );
        let header = format!(
            "ephemeral \"{}\" \"{TESTED}\"",
            self.shared.full_name(case.name)
        );
        let arguments = layout::arguments(root, body(self.shared, root, member.arguments.iter()));
        hcl::block(
            &header,
            &arguments,
            (!shown.is_empty()).then_some(check).as_slice(),
        )
    }

    /// A second address for the object, and the blocks that import it there.
    fn import_blocks(&self, member: &Member<'_>, state: &Json) -> (String, String) {
        let address = self.shared.address(member.case.name, IMPORTED);
        let id = hcl::string(&import_id(member.case.resource, state));
        let arguments = [("to".into(), address.clone()), ("id".into(), id)];
        let import = hcl::block("import", &arguments, &[]);
        let spelled = as_spelled_by_server(self.shared, member);
        let resource = self.resource_block(member.case, IMPORTED, &spelled);
        (address, import + &resource)
    }

    fn resource_block(&self, case: &Case<'_>, label: &str, arguments: &Arguments) -> String {
        let shared = self.shared;
        let (root, mut arguments) = (&case.resource.root, arguments.clone());
        if !shared.is_live && label != IMPORTED {
            let limits = ["create", "update", "delete"].map(|step| (step, MOCK_TIMEOUT));
            arguments.insert(TIMEOUTS.into(), Json::from_iter(limits));
        }
        let arguments = layout::arguments(root, body(shared, root, arguments.iter()));
        // A parent's own faults are for its own test to find.
        let still = (label == PARENT).then(|| "lifecycle { ignore_changes = all }\n".to_owned());
        let header = format!("resource \"{}\" \"{label}\"", shared.full_name(case.name));
        hcl::block(&header, &arguments, still.as_slice())
    }
}

/// An import knows only the server's spelling of a text, so that is what its user writes.
fn as_spelled_by_server(shared: &Shared<'_>, member: &Member<'_>) -> Arguments {
    let (reader, resource) = (&shared.reader, member.case.resource);
    let mut arguments = member.arguments.clone();
    for node in resource.root.declared().filter(|_| shared.is_live) {
        if node.model.kind == Kind::String
            && !is_hidden(node)
            && let Some(Json::String(written)) = arguments.get_mut(node.name())
            && let Some(Json::String(shown)) =
                reader.value(resource, &Json::Null, &member.answer, node)
            && is_same_word(written, &shown)
        {
            *written = shown;
        }
    }
    arguments
}

pub(super) fn body<'j>(
    shared: &Shared<'_>,
    parent: &Node,
    arguments: impl Iterator<Item = (&'j String, &'j Json)>,
) -> Body {
    let written = |(name, json): (&String, &Json)| {
        let node = parent
            .child(name)
            .filter(|it| it.shape().is_nested() && as_reference(json).is_none());
        let objects = match (node.map(|it| &it.model.kind), json) {
            (Some(Kind::Object), Json::Object(_)) => vec![(String::new(), json)],
            (Some(_), Json::Array(all)) => all.iter().map(|it| (String::new(), it)).collect(),
            (Some(_), Json::Object(all)) => all.iter().map(|(key, it)| (key.clone(), it)).collect(),
            _ => return (name.clone(), Written::Expression(expression(shared, json))),
        };
        let inside = |it: &Json| {
            body(
                shared,
                node.unwrap_or(parent),
                it.as_object().into_iter().flatten(),
            )
        };
        (
            name.clone(),
            Written::Objects(
                objects
                    .into_iter()
                    .map(|(key, it)| (key, inside(it)))
                    .collect(),
            ),
        )
    };
    arguments.map(written).collect()
}

fn expression(shared: &Shared<'_>, json: &Json) -> String {
    match (as_reference(json), json) {
        (Some((name, attribute)), _) => {
            let root = shared.resources.by_name.get(name).map(|it| &it.root);
            let path = root.map_or_else(
                || attribute.to_owned(),
                |it| layout::reference(it, attribute),
            );
            format!("{}.{path}", shared.address(name, PARENT))
        }
        _ if references(json).is_empty() => hcl::value(json),
        (_, Json::Object(entries)) => {
            let entry = |(key, it): (&String, _)| (hcl::string(key), expression(shared, it));
            hcl::object(&Vec::from_iter(entries.iter().map(entry)))
        }
        _ => {
            let elements = json.as_array().into_iter().flatten();
            hcl::list(&Vec::from_iter(elements.map(|it| expression(shared, it))))
        }
    }
}

/// The id that the documentation tells users to import by.
pub(super) fn import_id(resource: &Resource, state: &Json) -> String {
    let values = resource
        .identity()
        .map(|it| (it.name(), state[it.name()].clone()));
    let parts: Option<Vec<_>> = values.clone().map(|it| text_of(&it.1)).collect();
    match parts.filter(|parts| parts.iter().rev().skip(1).all(|it| !it.contains('/'))) {
        Some(parts) if parts.is_empty() => "singleton".into(),
        Some(parts) => parts.join("/"),
        None => Json::from_iter(values).to_string(),
    }
}
