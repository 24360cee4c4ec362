//! What a page says of one attribute.

use std::fmt::Display;

use tfgen_runtime::rest::model::Presence;
use tfgen_runtime::rest::resolved::{Bounds, FILE_PATH, Form, Node, WRITE_ONLY};
use tfgen_runtime::{Attribute, Nesting, Type};

use super::markdown::{code, inline};

/// The attribute's line: its name and type, its description, and how to use it.
pub fn describe(attribute: &Attribute, declared: Option<&Node>) -> String {
    let mut sentences = vec![format!("`{}` ({})", attribute.name, marks(attribute))];
    let mut description = inline(&attribute.description);
    // Sentences of ours follow it.
    if description.ends_with(char::is_alphanumeric) {
        description.push('.');
    }
    if !description.is_empty() {
        sentences.push(description);
    }
    if let Some(declared) = declared.filter(|it| it.form == Form::Plain && !it.is_output()) {
        sentences.extend(rules(declared));
        sentences.extend(write_only_note(declared));
        if attribute.optional && is_needed_to_create(declared) {
            sentences.push("Required, unless the object was imported.".into());
        }
    }
    sentences.join(" ")
}

fn marks(attribute: &Attribute) -> String {
    let mut marks = match attribute.children() {
        Some((Nesting::List, _)) => "List of Object".to_owned(),
        Some((Nesting::Set, _)) => "Set of Object".to_owned(),
        Some((Nesting::Map, _)) => "Map of Object".to_owned(),
        Some(_) => "Object".to_owned(),
        None => type_name(&attribute.ty()),
    };
    let flags = [
        (attribute.sensitive, ", Sensitive"),
        (attribute.write_only, ", Write-only"),
        (attribute.deprecation.is_some(), ", Deprecated"),
    ];
    marks.extend(
        flags
            .iter()
            .filter_map(|&(holds, mark)| holds.then_some(mark)),
    );
    marks
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::List(element) => format!("List of {}", type_name(element)),
        Type::Set(element) => format!("Set of {}", type_name(element)),
        Type::Map(element) => format!("Map of {}", type_name(element)),
        Type::String => "String".to_owned(),
        Type::Number => "Number".to_owned(),
        Type::Bool => "Boolean".to_owned(),
        _ => "Dynamic".to_owned(),
    }
}

/// What a configured value must be, and what changing it does.
fn rules(node: &Node) -> Vec<String> {
    let (it, limits) = (&node.model, node.limits());
    let mut rules = Vec::new();
    if !limits.values.is_empty() {
        let values: Vec<_> = limits.values.iter().map(|value| code(value)).collect();
        rules.push(format!("One of {}.", values.join(", ")));
    }
    rules.extend(range(limits.number, ""));
    rules.extend(range(limits.length, " characters"));
    rules.extend(range(limits.items, " elements"));
    if let Some(pattern) = limits.pattern {
        rules.push(format!("It must match {}.", code(pattern)));
    }
    if let Some(json) = &it.default {
        rules.push(format!("The API's default is {}.", code(&json.to_string())));
    }
    if it.combines {
        rules.push("Set at least one of these alternatives.".into());
    } else if it.variant {
        rules.push("Set exactly one of these alternatives.".into());
    }
    if node.is_plain_text {
        let types = it.text_or.join(" or ");
        rules.push(format!(
            "Text or {types}. Text that would pass for the latter needs `jsonencode`."
        ));
    }
    if it.null_if_unset {
        rules.push("Unset, it is sent as null.".into());
    }
    if it.replace {
        rules.push("Changing it replaces the object.".into());
    }
    if it.modifier {
        rules.push(
            "It only says how another argument is changed, and changes nothing by itself.".into(),
        );
    }
    if it.file {
        rules.push(format!(
            "To upload a file from disk, set `{}{FILE_PATH}` instead.",
            it.name
        ));
    }
    rules
}

fn range<T: Display>(bounds: Bounds<T>, unit: &str) -> Option<String> {
    Some(match (bounds.least, bounds.most) {
        (Some(least), Some(most)) => format!("From {least} to {most}{unit}."),
        (Some(least), None) => format!("At least {least}{unit}."),
        (None, most) => format!("At most {}{unit}.", most?),
    })
}

/// Points from an argument to its write-only form, which is why the schema cannot require it.
fn write_only_note(node: &Node) -> Option<String> {
    let demand = match node.model.presence {
        Presence::Required => " A new object needs one of the two.",
        _ => "",
    };
    let name = node.name();
    let note = || format!("To keep it out of state, set `{name}{WRITE_ONLY}` instead.{demand}");
    node.has_write_only_form.then(note)
}

/// The schema cannot require what an import cannot read, though a new object needs it.
fn is_needed_to_create(node: &Node) -> bool {
    let it = &node.model;
    it.presence == Presence::Required && !it.write_only && !it.file && it.setting.is_none()
}
