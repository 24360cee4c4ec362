//! What a page says of one attribute.

use std::fmt::Display;

use tfgen_runtime::rest::model::Presence;
use tfgen_runtime::rest::resolved::{Bounds, FILE_PATH, Form, Node, WRITE_ONLY};
use tfgen_runtime::schema::Shape;
use tfgen_runtime::{Attribute, Nesting, Type};

use super::markdown::{code, inline, item_text, sentence};
use crate::catalog::reference_of;
use crate::emit::file::is_device_name;

/// What the model says of an attribute, beyond its schema.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub node: &'a Node,
    pub root: &'a Node,
    pub provider: &'a str,
}

impl Declared<'_> {
    pub fn child(self, name: &str) -> Option<Self> {
        let guest = || {
            self.root
                .child(name)
                .filter(|it| it.model.within.as_ref() == Some(&self.node.path))
        };
        let node = self.node.child(name).or_else(guest)?;
        Some(Self { node, ..self })
    }

    /// The schema cannot require what an import cannot read, though a new object needs it.
    pub fn is_needed_to_create(self) -> bool {
        let it = &self.node.model;
        it.presence == Presence::Required && !it.write_only && !it.file && !self.node.has_default()
    }

    fn reference(self) -> Option<String> {
        let (name, key) = reference_of(&self.node.model)?;
        let subject = self
            .node
            .model
            .kind
            .element()
            .map_or("It", |_| "Each element");
        let (provider, page) = (self.provider, page_name(self.provider, name));
        Some(format!(
            "{subject} takes the `{key}` of [`{provider}_{name}`](../resources/{page}.md)."
        ))
    }
}

/// Windows could not check out a page that is named after a device.
pub fn page_name(provider: &str, name: &str) -> String {
    match is_device_name(name) {
        true => format!("{provider}_{name}"),
        false => name.to_owned(),
    }
}

/// The attribute's line, with its name and type, its description and how to use it; and the lines
/// of any list in that description.
pub fn describe(attribute: &Attribute, declared: Option<Declared>) -> (String, String) {
    let mut sentences = vec![format!("`{}` ({})", attribute.name, marks(attribute))];
    let text = item_text(&attribute.description);
    sentences.push(text.lead);
    if let Some(it) = declared
        .map(|it| &it.node.model)
        .filter(|it| it.ignored || it.deprecation.is_some())
    {
        let advice = attribute.deprecation.as_deref().unwrap_or_default();
        sentences.truncate(if it.ignored { 1 } else { 2 });
        sentences.push(sentence(inline(advice)));
    }
    if let Some(declared) = declared.filter(|it| it.node.form == Form::Plain) {
        let (node, it) = (declared.node, &declared.node.model);
        if !node.is_output() {
            sentences.extend(choices(node, &text.items));
            sentences.extend(declared.reference());
            sentences.extend(rules(node));
            sentences.extend(write_only_note(node));
        }
        if attribute.optional && declared.is_needed_to_create() {
            sentences.push("An imported object can do without it.".into());
        }
        sentences.extend(
            it.aliases
                .iter()
                .map(|it| format!("Its former name, `{it}`, is deprecated.")),
        );
    }
    sentences.retain(|it| !it.is_empty());
    let items = text.items.iter().map(|it| format!("\n  - {it}"));
    let rest = (!text.rest.is_empty()).then(|| format!("\n\n  {}", text.rest));
    (sentences.join(" "), items.chain(rest).collect())
}

fn marks(attribute: &Attribute) -> String {
    let mut marks = match attribute.children() {
        Some((nesting, _)) if matches!(attribute.shape, Shape::Block(..)) => match nesting {
            Nesting::List | Nesting::Set if attribute.max_items != 1 => {
                "Block, repeated".to_owned()
            }
            Nesting::Map => "Block, with a label".to_owned(),
            _ => "Block".to_owned(),
        },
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

/// The values that it takes, unless the description's own list has them all.
fn choices(node: &Node, listed: &[String]) -> Option<String> {
    let values = &node.model.values;
    let is_listed = |value: &String| listed.iter().any(|it| it.contains(&**value));
    let lead = match (node.model.kind.element(), values.len()) {
        _ if values.iter().all(is_listed) => return None,
        (_, 1) => "It takes only",
        (None, _) => "One of",
        (Some(_), _) => "Each element is one of",
    };
    let values = values.iter().map(|value| code(value));
    Some(format!("{lead} {}.", Vec::from_iter(values).join(", ")))
}

/// What a configured value must be, and what changing it does.
fn rules(node: &Node) -> Vec<String> {
    let (it, limits) = (&node.model, node.limits());
    let mut rules = Vec::new();
    rules.extend(range(limits.number, ""));
    rules.extend(range(limits.length, " characters"));
    rules.extend(range(limits.items, " elements"));
    if let Some(pattern) = limits.pattern {
        rules.push(format!("It must match {}.", code(pattern)));
    }
    if let Some(setting) = &it.setting {
        rules.push(format!("By default, the provider's `{setting}`."));
    }
    if let Some(json) = &it.fallback {
        rules.push(format!("The default is {}.", code(&json.to_string())));
    } else if let Some(json) = &it.default {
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
    if !it.conflicts_with.is_empty() {
        rules.push(format!(
            "It cannot be set with `{}`.",
            it.conflicts_with.join("` or `")
        ));
    }
    if it.null_if_unset {
        rules.push("Unset, it is sent as null.".into());
    }
    if it.replace {
        rules.push("Changing it replaces the object.".into());
    }
    if it.set_once {
        rules.push("Once it is set, changing it replaces the object.".into());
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
    let [least, most] = [bounds.least, bounds.most].map(|it| it.map(|it| it.to_string()));
    Some(
        match (
            least.as_deref().filter(|it| *it != "0" || unit.is_empty()),
            most,
        ) {
            (Some(least), Some(most)) if least == most => format!("Exactly {least}{unit}."),
            (Some(least), Some(most)) => format!("From {least} to {most}{unit}."),
            (Some("1"), None) if !unit.is_empty() => "It cannot be empty.".into(),
            (Some(least), None) => format!("At least {least}{unit}."),
            (None, most) => format!("At most {}{unit}.", most?),
        }
        .replace(" 1 elements", " 1 element")
        .replace(" 1 characters", " 1 character"),
    )
}

/// Points from an argument to its write-only form, which is why the schema cannot require it.
fn write_only_note(node: &Node) -> Option<String> {
    let demand = match node.model.presence {
        Presence::Required => " A new object needs one of the two.",
        _ => "",
    };
    let name = node.name();
    let note = || format!("To keep it out of state, set `{name}{WRITE_ONLY}` instead.{demand}");
    (node.has_write_only_form && !node.model.never_stored).then(note)
}
