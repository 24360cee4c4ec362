//! A managed resource: its attributes, and the calls that each step of its life makes.

use std::mem;

use super::call::Call;
use super::node::{Form, Node, TIMEOUTS};
use super::status::Status;
use super::template::Template;
use crate::rest::model::{self, Attribute, Kind, Method, Presence};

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
    /// The writes that make an object: the create if there is one, and then the updates, for what
    /// only they can set.
    pub create: Vec<Write>,
    /// The call that finds an object.
    pub read: Call,
    /// The writes that change an object, in order.
    pub update: Vec<Write>,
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

/// One call of a create or an update.
#[derive(Clone, Debug)]
pub struct Write {
    /// The call.
    pub call: Call,
    /// What it does to the object.
    pub effect: Effect,
    /// The top-level attributes that it is in charge of.
    pub arguments: Vec<String>,
}

/// What a [`Write`] does to the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It makes it.
    Create,
    /// It keeps what the body leaves out.
    Partial,
    /// It resets what the body leaves out.
    Whole,
}

impl Effect {
    /// The effect of `update`, as a call of a resource that has this `create`.
    pub fn of_update(update: &model::Call, create: Option<&model::Call>) -> Self {
        // An update that is also the create has to be taken for a whole write.
        let is_upsert =
            create.is_some_and(|it| it.method == update.method && it.path == update.path);
        let is_usually_partial = update.method != Method::Put && !is_upsert;
        if update.partial.unwrap_or(is_usually_partial) || update.mask.is_some() {
            Self::Partial
        } else {
            Self::Whole
        }
    }
}

impl Write {
    /// Whether it is in charge of a top-level attribute, in any of its forms.
    pub fn sets(&self, node: &Node) -> bool {
        self.arguments.iter().any(|name| name == node.stem())
    }
}

impl Resource {
    /// Resolves `model`.
    pub fn new(name: &str, mut model: model::Resource) -> Self {
        let attributes = mem::take(&mut model.attributes);
        let write = |call: &model::Call, effect| Write {
            call: Call::new(call),
            effect,
            arguments: attributes.iter().map(|it| it.name.clone()).collect(),
        };
        let update = (model.update.iter())
            .map(|call| write(call, Effect::of_update(call, model.create.as_ref())));
        let update: Vec<_> = update.collect();
        let create = model.create.iter().map(|call| write(call, Effect::Create));
        let create: Vec<_> = create.chain(update.clone()).collect();
        let list = model.list.as_ref().map(Call::new);
        let filters = mem::take(&mut model.filters);
        Self {
            name: name.to_owned(),
            list_arguments: (list.as_ref())
                .map(|call| list_arguments(call, &model.identity, &attributes, filters))
                .unwrap_or_default(),
            root: root(&model, attributes, create.first()),
            read: Call::new(&model.read),
            delete: model.delete.iter().map(Call::new).collect(),
            lookup: model.lookup.as_ref().map(Call::new),
            wait: model.wait.as_ref().map(Status::new),
            lock: model.lock.as_deref().map(Template::parse),
            create,
            update,
            list,
            model,
        }
    }

    /// The call that makes the object. A singleton has none.
    pub fn create_call(&self) -> Option<&Call> {
        let write = self.create.iter().find(|it| it.effect == Effect::Create);
        write.map(|write| &write.call)
    }

    /// The call that creating the resource starts with.
    pub fn first_call(&self) -> &Call {
        self.create.first().map_or(&self.read, |write| &write.call)
    }

    /// The read, the writes and the deletes.
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        let writes = self.create.iter().chain(&self.update).map(|it| &it.call);
        [&self.read].into_iter().chain(writes).chain(&self.delete)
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

    /// The version of its schema, of its identity, and of the shape of its private state.
    pub fn version(&self) -> u32 {
        self.model.upgrades.len() as u32
    }
}

fn root(model: &model::Resource, mut attributes: Vec<Attribute>, first: Option<&Write>) -> Node {
    let is_argument = |it: &&mut Attribute| it.presence != Presence::Computed;
    for attribute in attributes.iter_mut().filter(is_argument) {
        let is_identity = model.identity.contains(&attribute.name);
        attribute.parameter |= first.is_some_and(|write| write.call.uses(&attribute.name));
        let is_fixed = attribute.parameter && is_identity && attribute.update_field.is_none();
        attribute.replace |= model.update.is_none() || is_fixed;
        attribute.update_only &= model.create.is_some() && model.update.is_some();
        // What addresses the object has to be stored.
        attribute.write_only &= !is_identity;
    }
    attributes.push(timeouts());
    let mut root = Node::resource_root(attributes);
    for node in &mut root.children {
        node.identity = model.identity.contains(&node.model.name);
        if node.name() == TIMEOUTS {
            node.form = Form::Local;
        }
    }
    mark_unimportable(&mut root);
    root
}

fn timeouts() -> Attribute {
    let mut timeouts = Attribute::new(TIMEOUTS, Kind::Object);
    timeouts
        .unreturned()
        .description("How long each step may take, such as `30s` or `1h`. The default is `20m`.")
        .attributes(|a| {
            a.string("create").unreturned();
            a.string("update").unreturned();
            a.string("delete").unreturned();
        });
    timeouts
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

fn list_arguments(
    call: &Call,
    identity: &[String],
    attributes: &[Attribute],
    filters: Vec<Attribute>,
) -> Node {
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
        argument
    });
    let mut arguments: Vec<_> = parents.collect();
    arguments.extend(filters);
    Node::of_call(arguments, call)
}
