//! A managed resource: its attributes, and the calls that each step of its life makes.

use std::collections::BTreeSet;
use std::mem;

use super::call::Call;
use super::change::Change;
use super::node::{FILE_DIGEST, FILE_PATH, Form, Node, TIMEOUTS};
use super::status::Status;
use super::template::Template;
use super::tree::with_suffix;
use super::write::{Effect, Write};
use crate::rest::model::{self, Attribute, Kind, Presence};

/// The identity of an object that needs no values to address it.
pub const SINGLETON: (&str, &str) = ("id", "singleton");

/// A [`model::Resource`].
#[derive(Clone, Debug)]
pub struct Resource {
    /// Its name in messages.
    pub name: String,
    /// Its declaration. The attributes have moved to `root`, and the filters to `list_arguments`.
    pub model: model::Resource,
    /// Its attributes, with `parameter` and `replace` set wherever the calls imply them.
    pub root: Node,
    /// The call that makes an object. A singleton has none.
    pub create: Option<Call>,
    /// The calls that follow it.
    pub after_create: Vec<Call>,
    /// The call that finds an object.
    pub read: Call,
    /// The reads that follow it.
    pub reads: Vec<FurtherRead>,
    /// The write that changes an object.
    pub update: Option<Write>,
    /// The changes that have calls of their own, in order.
    pub changes: Vec<Change>,
    /// The calls that remove an object, in order.
    pub delete: Vec<Call>,
    /// The call that lists the objects under one parent.
    pub list: Option<Call>,
    /// The arguments of a `list` block: the parents that `list` names, and the API's filters.
    pub list_arguments: Node,
    /// The call that reads an object by the arguments that no two share.
    pub lookup: Option<Call>,
    /// The status to wait on.
    pub wait: Option<Status>,
    /// Writes whose locks come out equal run one at a time.
    pub lock: Option<Template>,
}

/// A [`model::FurtherRead`].
#[derive(Clone, Debug)]
pub struct FurtherRead {
    /// The call.
    pub call: Call,
    /// The attributes that lie in its answer.
    pub root: Node,
}

impl Resource {
    /// Resolves `model`.
    pub fn new(name: &str, mut model: model::Resource) -> Self {
        let list_arguments = list_arguments(&model);
        model.filters.clear();
        let attributes = mem::take(&mut model.attributes);
        let create = model.create.as_ref().map(Call::new);
        let list = model.list.as_ref().map(Call::new);
        let root = root(&model, attributes);
        let changes = Change::all_of(&model, &root);
        let beside = |call| Call::beside(call, &model.read);
        let before_delete = model.before_delete.iter().map(beside);
        Self {
            name: name.to_owned(),
            after_create: model.after_create.iter().map(beside).collect(),
            read: Call::new(&model.read),
            reads: (model.reads.iter())
                .map(|it| FurtherRead {
                    call: beside(&it.call),
                    root: Node::root_of(
                        root.children_where(|node| it.attributes.contains(&node.model.name)),
                    ),
                })
                .collect(),
            update: update(&model, &root, &changes),
            delete: before_delete
                .chain(model.delete.iter().map(Call::new))
                .collect(),
            lookup: model.lookup.as_ref().map(Call::new),
            wait: model.wait.as_ref().map(Status::new),
            lock: model.lock.as_deref().map(Template::parse),
            create,
            changes,
            list,
            list_arguments,
            root,
            model,
        }
    }

    /// The call that creating the resource starts with.
    pub fn first_call(&self) -> &Call {
        let update = self.update.as_ref().map(|write| &write.call);
        self.create.as_ref().or(update).unwrap_or(&self.read)
    }

    /// The read, the create, the update and the deletes.
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        let update = self.update.iter().map(|write| &write.call);
        let writes = self.create.iter().chain(update);
        [&self.read].into_iter().chain(writes).chain(&self.delete)
    }

    /// The change that is in charge of a top-level attribute.
    pub fn change_of(&self, node: &Node) -> Option<&Change> {
        self.changes.iter().find(|it| it.sets(node))
    }

    /// The attributes that address the object, in path order.
    pub fn identity(&self) -> impl DoubleEndedIterator<Item = &Node> + Clone {
        let names = self.model.identity.iter();
        names.filter_map(|name| self.root.child(name))
    }

    /// The last of those, which tells the object from its siblings.
    pub fn own_key(&self) -> Option<&Node> {
        self.identity().next_back()
    }

    /// The version of its schema and of its identity.
    pub fn version(&self) -> u32 {
        self.model.first_version() + self.model.upgrades.len() as u32
    }
}

/// The update is in charge of whatever no change has to itself.
fn update(model: &model::Resource, root: &Node, changes: &[Change]) -> Option<Write> {
    let call = model.update.as_ref()?;
    let sole = changes.iter().filter(|it| !it.is_fallback);
    let taken = BTreeSet::from_iter(sole.flat_map(|it| &it.root.children).map(Node::name));
    let own = root
        .declared()
        .filter(|it| !it.model.modifier && !taken.contains(it.name()));
    Some(Write {
        call: Call::new(call),
        effect: Effect::of_update(call, model.create.as_ref()),
        arguments: own.map(|it| it.name().to_owned()).collect(),
        is_setter: false,
    })
}

fn root(model: &model::Resource, mut attributes: Vec<Attribute>) -> Node {
    let first = model
        .create
        .as_ref()
        .or(model.update.as_ref())
        .map(Call::new);
    let changed = model.changes.iter().flat_map(|it| &it.attributes);
    let changed = BTreeSet::from_iter(changed.map(String::as_str));
    for attribute in &mut attributes {
        let name = &attribute.name;
        attribute.unreturned &= !model.reads.iter().any(|it| it.attributes.contains(name));
        if model.unreadable {
            // A key that users need not choose comes from the create's answer.
            attribute.unreturned =
                attribute.presence != Presence::Optional || !model.identity.contains(name);
        }
        if attribute.presence == Presence::Computed || attribute.template.is_some() {
            continue;
        }
        let is_identity = model.identity.contains(name);
        let has_change = changed.contains(name.as_str());
        let is_written = model.update.is_some() || has_change || attribute.modifier;
        attribute.parameter |= first.as_ref().is_some_and(|call| call.uses(name));
        let is_fixed = attribute.parameter && is_identity && attribute.update_field.is_none();
        attribute.replace |= !is_written || (is_fixed && !has_change);
        attribute.update_only |= attribute.modifier;
        attribute.update_only &= model.create.is_some() && is_written;
        attribute.unreturned |= attribute.modifier || attribute.file;
        attribute.write_only &= !attribute.file;
        // What addresses the object has to be stored.
        attribute.write_only &= !is_identity;
    }
    let of_files = Vec::from_iter(attributes.iter().filter(|it| it.file).flat_map(file_forms));
    let declared = attributes.len();
    attributes.extend(of_files.into_iter().chain([timeouts(model)]));
    let local = Vec::from_iter(attributes[declared..].iter().map(|it| it.name.clone()));
    let mut root = Node::resource_root(attributes);
    for node in &mut root.children {
        node.identity = model.identity.contains(&node.model.name);
        if local.contains(&node.model.name) {
            node.form = Form::Local;
        }
    }
    mark_unimportable(&mut root);
    if model.takeover.is_some() {
        keep_stored(&mut root.children, &local);
    }
    root
}

/// The path that may stand for a file's content, and the digest of either.
fn file_forms(file: &Attribute) -> [Attribute; 2] {
    let name = &file.name;
    let [mut path, mut digest] = [FILE_PATH, FILE_DIGEST].map(|suffix| {
        let mut form = Attribute::new(&format!("{name}{suffix}"), Kind::String);
        form.aliases = with_suffix(&file.aliases, suffix);
        form
    });
    let about = format!("The file to upload as `{name}`. Only its content counts as a change.");
    path.unreturned().description(&about);
    let about = format!("The SHA-256 of what is uploaded as `{name}`, in hexadecimal.");
    digest.computed().unreturned().description(&about);
    digest.sensitive = file.sensitive;
    [path, digest]
}

fn timeouts(model: &model::Resource) -> Attribute {
    let mut timeouts = Attribute::new(TIMEOUTS, Kind::Object);
    timeouts
        .unreturned()
        .description("How long each step may take, such as `30s` or `1h`. The default is `20m`.");
    timeouts.block = model.timeouts_block;
    // Other providers may have had these too.
    let further = ["read", "default"].into_iter();
    let further = further.filter(|_| model.timeouts_block || model.takeover.is_some());
    for step in ["create", "update", "delete"].into_iter().chain(further) {
        let about = match step {
            "default" => "How long a step may take that has no limit of its own.".to_owned(),
            _ => format!("How long to try to {step} the object."),
        };
        let mut limit = Attribute::new(step, Kind::String);
        limit.unreturned().description(&about);
        timeouts.attributes.push(limit);
    }
    timeouts
}

/// Marks the optional arguments that nothing would fill, except those that the engine `added`.
fn keep_stored(nodes: &mut [Node], added: &[String]) {
    for node in nodes.iter_mut().filter(|it| !added.contains(&it.path)) {
        let is_optional = node.model.presence == Presence::Optional && !node.model.variant;
        let is_stored = matches!(node.form, Form::Plain | Form::Local);
        node.keeps_stored = is_optional && is_stored && !node.is_filled();
        keep_stored(&mut node.children, added);
    }
}

/// Marks the arguments that reads do not show, or that show only as secrets.
fn mark_unimportable(parent: &mut Node) {
    for node in &mut parent.children {
        let is_shown = node.is_readable() && !node.is_secret();
        node.unimportable = !is_shown && !node.identity && node.model.setting.is_none();
        if is_shown {
            mark_unimportable(node);
        }
    }
}

pub(crate) fn list_arguments(model: &model::Resource) -> Node {
    let Some(call) = &model.list.as_ref().map(Call::new) else {
        return Node::default();
    };
    let model::Resource {
        identity,
        attributes,
        filters,
        ..
    } = model;
    let is_filter = |name: &str| filters.iter().any(|filter| filter.name == name);
    let is_parent = |it: &&Attribute| call.uses(&it.name) && !is_filter(&it.name);
    let parents = attributes.iter().filter(is_parent).map(|parent| {
        let is_needed = parent.presence == Presence::Required
            && (parent.parameter || identity.contains(&parent.name));
        let mut in_url = [&call.path].into_iter().chain(&call.server);
        let mut argument = Attribute::new(&parent.name, parent.kind.clone());
        if is_needed || in_url.any(|it| it.sources().any(|name| name == parent.name)) {
            argument.required();
        }
        argument.description(&parent.description);
        argument.setting = parent.setting.clone();
        argument.fallback = parent.fallback.clone();
        argument.aliases = parent.aliases.clone();
        argument
    });
    let mut arguments: Vec<_> = parents.collect();
    arguments.extend_from_slice(filters);
    Node::of_call(arguments, call)
}
