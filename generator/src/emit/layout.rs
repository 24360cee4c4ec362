//! Writes arguments as their type lays them out: as blocks, as a list of one, or within another.

use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::{Form, Node};

use super::hcl::{self, Argument};

/// The arguments of one object, by their attributes' names.
pub type Body = Vec<(String, Written)>;

pub enum Written {
    Expression(String),
    /// The one object of an attribute, or all of them, each with its key if that is a map.
    Objects(Vec<(String, Body)>),
}

pub fn arguments(parent: &Node, mut body: Body) -> Vec<Argument> {
    let holder_of = |name: &str| parent.child(name)?.model.within.clone();
    let guests = Vec::from_iter(body.extract_if(.., |it| holder_of(&it.0).is_some()));
    for holder in guests.iter().filter_map(|it| holder_of(&it.0)) {
        if body.iter().all(|it| it.0 != holder) {
            body.push((holder, Written::Objects(vec![Default::default()])));
        }
    }
    let guests = Vec::from_iter(
        guests
            .into_iter()
            .map(|it| (holder_of(&it.0), argument(parent, it, &[]))),
    );
    let with_guests = |entry: (String, Written)| {
        let own = guests.iter().filter(|it| it.0.as_ref() == Some(&entry.0));
        let own = Vec::from_iter(own.map(|it| it.1.clone()));
        argument(parent, entry, &own)
    };
    body.into_iter().map(with_guests).collect()
}

fn argument(parent: &Node, (name, written): (String, Written), guests: &[Argument]) -> Argument {
    let node = parent.child(&name);
    let only_form = node.filter(|it| it.form == Form::WriteOnly && it.model.never_stored);
    let name = only_form.map_or(name, |it| it.stem().to_owned());
    let (node, objects) = match (node, written) {
        (Some(node), Written::Objects(objects)) => (node, objects),
        (_, Written::Expression(text)) => return (name, text),
        (None, Written::Objects(_)) => return (name, "null".into()),
    };
    let is_map = matches!(node.model.kind, Kind::Map(_));
    let objects = objects.into_iter();
    let objects =
        objects.map(|(key, body)| (key, [guests.to_vec(), arguments(node, body)].concat()));
    if node.model.block && node.form != Form::WriteOnly {
        let header = |key: &str| {
            if is_map {
                format!("{name} {}", hcl::string(key))
            } else {
                name.clone()
            }
        };
        return hcl::blocks(objects.map(|(key, inside)| hcl::block(&header(&key), &inside, &[])));
    }
    let (keys, objects): (Vec<_>, Vec<_>) =
        objects.map(|(key, it)| (key, hcl::object(&it))).unzip();
    let expression = match node.model.kind {
        Kind::Object if !node.model.as_list => objects.concat(),
        Kind::Map(_) => hcl::object(&Vec::from_iter(
            keys.iter().map(|it| hcl::key(it)).zip(objects),
        )),
        _ => hcl::list(&objects),
    };
    (name, expression)
}

/// How an expression reaches a top-level attribute.
pub fn reference(root: &Node, name: &str) -> String {
    let holder = root
        .child(name)
        .and_then(|it| root.child(it.model.within.as_ref()?));
    match holder {
        Some(holder) if holder.model.as_list => format!("{}[0].{name}", holder.name()),
        Some(holder) => format!("{}.{name}", holder.name()),
        None => name.to_owned(),
    }
}
