//! Builds the tree of a type's attributes, with their secrets expanded.

use std::collections::HashMap;
use std::mem;

use super::call::Call;
use super::field::Field;
use super::node::{Form, Node, TIMEOUTS, VERSION, WRITE_ONLY};
use crate::rest::model::{Attribute, Kind, Presence, Role};
use crate::rest::vocabulary::GROUPING_FIELDS;

/// Where in a schema attributes are being built.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    write_only_allowed: bool,
    in_collection: bool,
    computed: bool,
    in_secret: bool,
    /// Something around it is no block, and so can hold none.
    in_attribute: bool,
}

impl Node {
    /// The root of a type's attributes.
    pub fn root(attributes: Vec<Attribute>) -> Self {
        Self::root_in(attributes, Surroundings::default())
    }

    /// The same for a type that one `call` serves, whose URL and headers make parameters.
    pub fn of_call(mut attributes: Vec<Attribute>, call: &Call) -> Self {
        for it in &mut attributes {
            it.parameter |= it.presence != Presence::Computed && call.uses(&it.name);
        }
        Self::root(attributes)
    }

    /// The same for a managed resource, whose secrets also come in write-only form.
    pub fn resource_root(attributes: Vec<Attribute>) -> Self {
        let surroundings = Surroundings {
            write_only_allowed: true,
            ..Surroundings::default()
        };
        Self::root_in(attributes, surroundings)
    }

    fn root_in(attributes: Vec<Attribute>, surroundings: Surroundings) -> Self {
        Self {
            model: Attribute::new("", Kind::Object),
            children: build(attributes, "", surroundings),
            in_answers: true,
            ..Self::default()
        }
    }

    /// A root with some of another's attributes.
    pub(super) fn root_of<'a>(attributes: impl Iterator<Item = &'a Self>) -> Self {
        Self {
            children: attributes.cloned().collect(),
            ..Self::root(Vec::new())
        }
    }
}

fn build(attributes: Vec<Attribute>, parent: &str, around: Surroundings) -> Vec<Node> {
    let mut nodes = Vec::with_capacity(attributes.len());
    for mut model in attributes {
        let path = match parent.is_empty() {
            true => model.name.clone(),
            false => [parent, ".", &model.name].concat(),
        };
        if around.computed {
            model.presence = Presence::Computed;
        }
        let form = settle_form(&mut model);
        let computed = model.presence == Presence::Computed;
        settle_layout(&mut model, around);
        let in_collection = around.in_collection || model.kind.element().is_some() || model.as_list;
        model.write_only &= !computed;
        model.volatile |= computed && model.role == Some(Role::Revision);
        let has_write_only_form = model.write_only && around.write_only_allowed;
        // The protocol has no write-only values inside a set, and none of dynamic type inside
        // any collection.
        let in_set = matches!(model.kind, Kind::Set(_));
        let write_only_allowed = around.write_only_allowed && !in_set && !has_write_only_form;
        let is_plain_text = *model.kind.innermost() == Kind::Any && !model.text_or.is_empty();
        if in_collection {
            as_json(&mut model.kind);
        }
        let inside = Surroundings {
            write_only_allowed,
            in_collection,
            computed,
            in_secret: around.in_secret || model.sensitive || model.write_only,
            in_attribute: !model.block,
        };
        let children = build(mem::take(&mut model.attributes), &path, inside);

        let [create, update, read] = fields(&model);
        let in_answers = computed || !model.unreturned;
        let in_answers = model.read_field.is_some() || (in_answers && !model.parameter);
        let node = Node {
            form,
            create,
            update,
            read,
            constants: Field::parse_keys(&model.constants),
            in_answers: in_answers && form == Form::Plain,
            has_write_only_form,
            is_plain_text,
            in_secret: around.in_secret,
            model,
            path,
            children,
            identity: false,
            unimportable: false,
            keeps_stored: false,
            is_borrowed: false,
        };
        add_with_forms(&mut nodes, node);
    }
    mark_borrowed(&mut nodes);
    nodes
}

/// Its fields in a create, an update and a read.
fn fields(model: &Attribute) -> [Field; 3] {
    if model.variant {
        return Default::default();
    }
    let create = Field::parse(model.field.as_ref().unwrap_or(&model.name));
    let own = |field: &Option<String>| {
        field
            .as_deref()
            .map_or_else(|| create.clone(), Field::parse)
    };
    let (update, read) = (own(&model.update_field), own(&model.read_field));
    [create, update, read]
}

fn add_with_forms(nodes: &mut Vec<Node>, node: Node) {
    if node.has_write_only_form {
        let (write_only, version) = (write_only_form(&node), version_of(&node));
        nodes.extend([node, write_only, version]);
    } else {
        nodes.push(node);
    }
}

/// Leaves it only the layout that the protocol has for it.
fn settle_layout(model: &mut Attribute, around: Surroundings) {
    let has_objects = *model.kind.innermost() == Kind::Object;
    model.block &= has_objects && model.presence != Presence::Computed && !around.in_attribute;
    model.as_list &= model.kind == Kind::Object;
}

/// Leaves an attribute that the API does not know nothing that would send, demand or replace anything.
fn settle_form(model: &mut Attribute) -> Form {
    if model.template.is_some() {
        (model.presence, model.unreturned) = (Presence::Computed, true);
        return Form::Local;
    }
    if !model.ignored {
        return Form::Plain;
    }
    if model.presence == Presence::Required {
        model.presence = Presence::Optional;
    }
    (model.replace, model.update_only, model.null_if_unset) = (false, false, false);
    (model.setting, model.fallback, model.unreturned) = (None, None, true);
    Form::Local
}

/// A field below the top is the object's own if what holds it has a name such as `metadata`, or
/// holds most of the attributes. No object is referred to by a time or a status, so those are too.
fn mark_borrowed(nodes: &mut [Node]) {
    let holder = |node: &Node| match node.own_field().keys() {
        [holder @ .., _] if !holder.is_empty() => Some(holder.to_vec()),
        _ => None,
    };
    let mut held = HashMap::<_, usize>::new();
    for holder in nodes.iter().filter_map(holder) {
        *held.entry(holder).or_default() += 1;
    }
    let declared = nodes.iter().filter(|node| node.name() != TIMEOUTS).count();
    for node in nodes {
        node.is_borrowed = holder(node).is_some_and(|holder| {
            let only_groups = holder.iter().all(|it| GROUPING_FIELDS.contains(it));
            let can_refer = !node.has_role(Role::CreatedAt) && !node.has_role(Role::Status);
            can_refer && !only_groups && held[&holder] * 2 <= declared
        });
    }
}

fn as_json(kind: &mut Kind) {
    match kind {
        Kind::Any => *kind = Kind::Json,
        Kind::List(element) | Kind::Set(element) | Kind::Map(element) => as_json(element),
        _ => {}
    }
}

fn write_only_form(stored: &Node) -> Node {
    let mut node = Node {
        form: Form::WriteOnly,
        in_answers: false,
        has_write_only_form: false,
        ..stored.clone()
    };
    node.model.name.push_str(WRITE_ONLY);
    node.path.push_str(WRITE_ONLY);
    node.model.presence = Presence::Optional;
    node.model.variant = false;
    node.model.null_if_unset = false;
    (node.model.setting, node.model.fallback) = (None, None);
    node.model.aliases = with_suffix(&stored.model.aliases, WRITE_ONLY);
    if let Kind::Set(element) = &node.model.kind {
        node.model.kind = Kind::List(element.clone());
    }
    let name = stored.name();
    let what = match stored.model.never_stored {
        true => format!("{} It is write-only", stored.model.description),
        false => format!("`{name}` in write-only form"),
    };
    node.model.description = format!(
        "{}: sent, but never kept in a plan or in state. Change `{name}{VERSION}` to send a new \
         value. Needs Terraform or OpenTofu 1.11.",
        what.trim_start()
    );
    node
}

fn version_of(stored: &Node) -> Node {
    let name = stored.name();
    let mut model = Attribute::new(&format!("{name}{VERSION}"), Kind::Integer);
    model.description = format!("Change this to send `{}` again.", stored.write_only_name());
    model.replace = stored.model.replace;
    model.update_only = stored.model.update_only;
    model.modifier = stored.model.modifier;
    model.ignored = stored.model.ignored;
    model.within.clone_from(&stored.model.within);
    model.aliases = with_suffix(&stored.model.aliases, VERSION);
    model.replace_note.clone_from(&stored.model.replace_note);
    let path = format!("{}{VERSION}", stored.path);
    Node {
        model,
        path,
        form: Form::Version,
        ..Node::default()
    }
}

pub(super) fn with_suffix(names: &[String], suffix: &str) -> Vec<String> {
    names.iter().map(|it| format!("{it}{suffix}")).collect()
}
