//! Writes a batch's configuration.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::Resource;

use super::member::{IMPORTED, Member, PARENT, TESTED};
use super::members::Members;
use crate::acceptance::arguments::{Arguments, is_hidden};
use crate::acceptance::case::Case;
use crate::acceptance::client::attributes;
use crate::acceptance::outcome::Step;
use crate::acceptance::shared::Shared;
use crate::acceptance::supplied::{as_reference, references};
use crate::emit::hcl;
use crate::text::text_of;
use crate::values::is_same_word;

/// The mock answers at once, so a step that waits on it will never end.
const MOCK_TIMEOUTS: &str = r#"{ create = "25s", update = "25s", delete = "25s" }"#;

impl Members<'_> {
    /// The blocks of a step, by address.
    pub fn blocks(&self, step: Step, state: &BTreeMap<String, Json>) -> Vec<(String, String)> {
        let mut blocks = Vec::new();
        for case in self.parents.values() {
            let block = self.resource_block(case, PARENT, &case.create);
            blocks.push((self.shared.address(case.name, PARENT), block));
        }
        for member in self.active().filter(|_| step != Step::Destroy) {
            let block = self.resource_block(member.case, TESTED, &member.arguments);
            blocks.push((member.address.clone(), block));
            if let Some(entry) = state.get(&member.address).filter(|_| step == Step::Import) {
                blocks.push(self.import_blocks(member, attributes(entry)));
            }
        }
        blocks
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

    pub fn resource_block(&self, case: &Case<'_>, label: &str, arguments: &Arguments) -> String {
        let shared = self.shared;
        let written = |(name, json): (&String, _)| (name.clone(), expression(shared, json));
        let mut arguments: Vec<_> = arguments.iter().map(written).collect();
        if !shared.is_live && label != IMPORTED {
            arguments.push(("timeouts".into(), MOCK_TIMEOUTS.into()));
        }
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

fn expression(shared: &Shared<'_>, json: &Json) -> String {
    match (as_reference(json), json) {
        (Some((name, attribute)), _) => format!("{}.{attribute}", shared.address(name, PARENT)),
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
