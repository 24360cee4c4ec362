//! The calls that change some of a resource's arguments, and where each takes them.

use std::collections::BTreeMap;

use super::call::{Always, Call};
use super::field::Field;
use super::node::Node;
use super::template::Template;
use super::write::{Effect, Write};
use crate::rest::model::{self, Encoding, Kind, Role};
use crate::rest::vocabulary::{ELEMENT_KEYS, folded};

/// A [`model::Change`].
#[derive(Clone, Debug)]
pub struct Change {
    /// The arguments that it changes, in all their forms, with the fields that a setter has for them.
    pub root: Node,
    /// The update sends them too.
    pub is_fallback: bool,
    /// Its calls.
    pub way: Way,
}

/// How a [`Change`] works.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the model documents each call")]
pub enum Way {
    /// One call takes the values.
    Setter {
        write: Box<Write>,
        unset: Option<Box<Call>>,
    },
    /// The value of a flag picks the call.
    Switch {
        set: Option<Box<Call>>,
        unset: Option<Box<Call>>,
    },
    /// Elements come and go. A single value is a list of one at most.
    Members(Box<Members>),
}

/// The calls of [`Way::Members`].
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the model documents each call")]
pub struct Members {
    pub add: Option<MemberCall>,
    pub edit: Option<MemberCall>,
    pub remove: Option<MemberCall>,
}

/// A call that takes an element.
#[derive(Clone, Debug)]
pub struct MemberCall {
    /// The call.
    pub call: Call,
    /// The sources of its templates that stand for a part of the element.
    pub in_url: Vec<(String, Portion)>,
    /// The fields of its body that do.
    pub in_body: Vec<(Field, Portion)>,
}

/// A part of an element.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Portion {
    /// All of it.
    Whole,
    /// Its attribute of this name.
    Child(String),
}

impl Change {
    /// Resolves the changes of a resource that has this `root`.
    pub(super) fn all_of(model: &model::Resource, root: &Node) -> Vec<Self> {
        // The attributes are dealt out in one pass, since there may be as many changes as attributes.
        let mut named_by = BTreeMap::<&str, Vec<usize>>::new();
        for (index, change) in model.changes.iter().enumerate() {
            for name in &change.attributes {
                named_by.entry(name).or_default().push(index);
            }
        }
        let mut own = vec![Vec::new(); model.changes.len()];
        for node in &root.children {
            for &index in named_by.get(node.stem()).into_iter().flatten() {
                own[index].push(node);
            }
        }
        (model.changes.iter().zip(&own))
            .filter_map(|(change, own)| Self::new(change, own, root, &model.read))
            .collect()
    }

    /// Resolves `model`, unless none of its `own` attributes is left to change.
    fn new(model: &model::Change, own: &[&Node], root: &Node, read: &model::Call) -> Option<Self> {
        let called = |name| own.iter().copied().find(|it| it.name() == name);
        let named = model.attributes.iter().filter_map(called);
        let (modifiers, mut arguments): (Vec<_>, Vec<_>) = named.partition(|it| it.model.modifier);
        arguments.retain(|it| !it.is_output() && !it.model.replace);
        let first = *arguments.first()?;
        let resolve = |call: &model::Call| {
            let mut call = call.clone();
            for (field, constant) in &model.constants {
                let entry = call.constants.entry(field.clone());
                entry.or_insert_with(|| constant.clone());
            }
            with_modifiers(Call::beside(&call, read), &modifiers)
        };
        let boxed = |call: &Option<model::Call>| call.as_ref().map(resolve).map(Box::new);
        let is_switch = model.call.is_none() && first.model.kind == Kind::Bool;
        let setter = model.call.as_ref().or(model.set.as_ref());
        let way = match setter.filter(|_| !is_switch) {
            _ if model.add.is_some() || model.remove.is_some() => {
                Way::Members(Members::new(model, root, first, resolve).into())
            }
            Some(call) => Way::Setter {
                write: Box::new(Write {
                    effect: Effect::of_update(call, None),
                    call: resolve(call),
                    arguments: arguments.iter().map(|it| it.name().to_owned()).collect(),
                    is_setter: true,
                }),
                unset: boxed(&model.unset),
            },
            None => Way::Switch {
                set: boxed(&model.set),
                unset: boxed(&model.unset),
            },
        };
        Some(Self {
            root: narrowed(own, &arguments, &way),
            is_fallback: model.fallback,
            way,
        })
    }

    /// Whether it is in charge of a top-level attribute, in any of its forms.
    pub fn sets(&self, node: &Node) -> bool {
        self.root.child(node.name()).is_some()
    }

    /// Whether it lacks the call that would undo another.
    pub fn is_one_way(&self) -> bool {
        match &self.way {
            Way::Setter { .. } => false,
            Way::Switch { set, unset } => set.is_none() || unset.is_none(),
            Way::Members(members) => members.add.is_none() || members.remove.is_none(),
        }
    }

    /// Its calls, the one that gives a value first.
    pub fn calls(&self) -> Vec<&Call> {
        let calls = match &self.way {
            Way::Setter { write, unset } => vec![Some(&write.call), unset.as_deref()],
            Way::Switch { set, unset } => vec![set.as_deref(), unset.as_deref()],
            Way::Members(members) => members.each().map(|it| Some(&it.call)).collect(),
        };
        calls.into_iter().flatten().collect()
    }
}

/// A modifier goes with each call that has a body for it.
fn with_modifiers(mut call: Call, modifiers: &[&Node]) -> Call {
    for node in modifiers {
        if !call.sends(node.name()) && call.model.encoding != Encoding::Empty {
            call.always.push(Always {
                source: node.name().to_owned(),
                field: Some(call.field_of(node.name()).unwrap_or(&node.update).clone()),
                is_text: false,
            });
        }
    }
    call
}

fn narrowed(own: &[&Node], arguments: &[&Node], way: &Way) -> Node {
    let is_argument = |node: &&Node| arguments.iter().any(|it| it.name() == node.stem());
    let mut narrowed = Node::root_of(own.iter().copied().filter(is_argument));
    if let Way::Setter { write, .. } = way {
        for node in &mut narrowed.children {
            if let Some(field) = write.call.field_of(node.stem()) {
                node.update = field.clone();
            }
            // A rename has the old name in its URL, and the new one in its body.
            node.model.parameter = write.call.uses(node.stem()) && !node.identity;
            node.model.update_field = None;
        }
    }
    narrowed
}

impl Members {
    fn new(
        model: &model::Change,
        root: &Node,
        node: &Node,
        resolve: impl Fn(&model::Call) -> Call,
    ) -> Self {
        let [add, edit, remove] = [&model.add, &model.edit, &model.remove].map(|call| {
            call.as_ref()
                .map(|it| MemberCall::new(resolve(it), root, node))
        });
        let mut members = Self { add, edit, remove };
        let in_path = members
            .remove
            .iter()
            .flat_map(|it| it.call.path.placeholders());
        let is_own = |name: &String| root.child(name).is_none();
        let called = in_path.last().map(|it| it.name.clone()).filter(is_own);
        let field = usual_field(node, called);
        let is_single = node.model.kind.element().is_none();
        for (call, removes) in [
            (&mut members.add, false),
            (&mut members.edit, false),
            (&mut members.remove, true),
        ] {
            let Some(call) = call.as_mut().filter(|it| it.in_body.is_empty()) else {
                continue;
            };
            let is_said = match removes {
                true => is_single || !call.in_url.is_empty(),
                false => !call.in_url.is_empty() && !node.shape().is_nested(),
            };
            if !is_said && call.call.model.encoding != Encoding::Empty {
                call.in_body.push((field.clone(), Portion::Whole));
            }
        }
        members
    }

    /// The calls that it has.
    pub fn each(&self) -> impl Iterator<Item = &MemberCall> {
        [&self.add, &self.edit, &self.remove].into_iter().flatten()
    }
}

/// Where a body that the model does not describe is taken to have an element.
fn usual_field(node: &Node, called: Option<String>) -> Field {
    match (node.model.kind.element(), called) {
        (None, _) => node.update.clone(),
        _ if node.shape().is_nested() => Field::default(),
        (_, Some(name)) => Field::parse(&name),
        _ => {
            let plural = node.api_name().unwrap_or(node.name());
            Field::parse(plural.strip_suffix('s').unwrap_or(plural))
        }
    }
}

impl MemberCall {
    fn new(call: Call, root: &Node, node: &Node) -> Self {
        let sources = call.placeholders().map(|it| &it.source);
        let mut in_url =
            Vec::from_iter(sources.filter_map(|it| Some((it.clone(), Portion::of(it, node)?))));
        in_url.extend(unbound_key(&call.path, root, node).filter(|_| in_url.is_empty()));
        let fields = call.fields.iter();
        let in_body = fields.filter_map(|(name, at)| Some((at.clone(), Portion::of(name, node)?)));
        Self {
            in_body: in_body.collect(),
            in_url,
            call,
        }
    }

    /// The parts of an element that it sends.
    pub fn portions(&self) -> impl Iterator<Item = &Portion> + Clone {
        let in_url = self.in_url.iter().map(|(_, it)| it);
        in_url.chain(self.in_body.iter().map(|(_, it)| it))
    }

    /// Whether one request takes any number of elements.
    pub fn is_batch(&self) -> bool {
        let is_array =
            matches!(&self.in_body[..], [(field, Portion::Whole)] if field.has_wildcard());
        is_array && self.in_url.is_empty()
    }
}

/// The placeholder that ends a path and names no attribute, with what it must stand for.
fn unbound_key(path: &Template, root: &Node, node: &Node) -> Option<(String, Portion)> {
    let source = path
        .sources()
        .last()
        .filter(|it| root.child(it).is_none())?;
    if !node.shape().is_nested() {
        return Some((source.to_owned(), Portion::Whole));
    }
    let keys = [node.with_role(Role::Id), node.called(ELEMENT_KEYS)].concat();
    let key = node.child(source).or(keys.first().copied())?;
    Some((source.to_owned(), Portion::Child(key.name().to_owned())))
}

impl Portion {
    /// What `rules` or `rules.port` is of `node`. The part goes by its name or by its field.
    pub fn of(source: &str, node: &Node) -> Option<Self> {
        let rest = source.strip_prefix(node.name())?;
        if rest.is_empty() {
            return Some(Self::Whole);
        }
        let part = rest.strip_prefix('.')?;
        let is_its_field = |it: &&Node| it.api_name().is_some_and(|it| folded(it).eq(folded(part)));
        let child = node.child(part).or(node.declared().find(is_its_field))?;
        Some(Self::Child(child.name().to_owned()))
    }
}
