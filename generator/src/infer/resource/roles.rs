//! Says which attribute is a resource's id, name, creation time and status.

use tfgen_runtime::rest::model::{Resource, Role};
use tfgen_runtime::rest::resolved::{Field, Node};

use crate::infer::key::is_id;

/// Gives each of those roles to one attribute at most. A revision gets its role from the update.
pub fn assign(resource: &mut Resource) {
    let root = Node::root(resource.attributes.clone());
    let outputs = || root.children.iter().filter(|it| it.is_output());
    let usual = |role| root.with_role(role).into_iter();
    let key = outputs().find(|it| resource.identity.last() == Some(&it.model.name));
    let server_key = key.filter(|it| is_id(it.name()));
    let status = resource.wait.as_ref().map(|wait| Field::parse(&wait.field));
    let awaited = outputs().find(|it| it.answer() == status.as_ref() && status.is_some());
    let is_output = |it: &&Node| it.is_output();
    let chosen = [
        (Role::Id, usual(Role::Id).next().or(server_key)),
        (Role::Name, usual(Role::Name).next()),
        (Role::CreatedAt, usual(Role::CreatedAt).find(is_output)),
        (
            Role::Status,
            awaited.or(usual(Role::Status).find(is_output)),
        ),
    ];
    for attribute in &mut resource.attributes {
        let is_chosen = |node: Option<&Node>| node.is_some_and(|it| it.name() == attribute.name);
        let role = chosen.iter().find(|(_, node)| is_chosen(*node));
        attribute.role = attribute.role.or(role.map(|(role, _)| *role));
    }
}
