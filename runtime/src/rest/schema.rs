//! The schemas that a provider's users see: the model's attributes with their write-only forms,
//! `timeouts`, and the built-in settings.

use super::model::{self, Kind};
use super::resolved::{Form, Node, Resource, SINGLETON, list_arguments};
use super::settings;
use crate::lifecycle;
use crate::schema::Layout;
use crate::{Attribute, IdentityAttribute, IdentitySchema, Nesting, Schema, SchemaKind, Type};

const DEPRECATED: &str = "The API's description marks this as deprecated.";
const IGNORED: &str = "It no longer has any effect, and can be removed.";

/// The provider block.
pub fn provider(provider: &model::Provider) -> Schema {
    let root = settings::root(provider);
    of(&root, SchemaKind::Provider).description(&provider.description)
}

/// A managed resource.
pub fn resource(resource: &model::Resource) -> Schema {
    of_resource(&Resource::new("", resource.clone()))
}

/// A managed resource's identity.
pub fn identity(resource: &model::Resource) -> IdentitySchema {
    of_identity(&Resource::new("", resource.clone()))
}

/// A managed resource's top-level arguments whose change replaces the object.
pub fn replacing(resource: &model::Resource) -> Vec<String> {
    let root = Resource::new("", resource.clone()).root;
    let replacing = root.declared().filter(|node| node.model.replace);
    replacing.map(|node| node.name().to_owned()).collect()
}

/// The `config` block of a managed resource's `list` block.
pub fn list(resource: &model::Resource) -> Schema {
    of(&list_arguments(resource), SchemaKind::ListResource).description(&resource.description)
}

/// A data source.
pub fn data_source(source: &model::DataSource) -> Schema {
    of_data_source(
        &Node::root(source.attributes.clone()),
        source,
        Outputs::Described,
    )
}

/// An ephemeral resource.
pub fn ephemeral_resource(resource: &model::EphemeralResource) -> Schema {
    of_ephemeral_resource(&Node::root(resource.attributes.clone()), resource)
}

/// An action.
pub fn action(action: &model::Action) -> Schema {
    of_action(&Node::root(action.attributes.clone()), action)
}

/// `schema` as the client is given it, with its blocks and what lies within them.
pub fn laid_out(mut schema: Schema) -> Schema {
    if lifecycle::has_layout(&schema.attributes) {
        schema.attributes = lifecycle::laid_out(&schema.attributes);
    }
    schema
}

pub(super) fn of_resource(resource: &Resource) -> Schema {
    let Resource { root, model, .. } = resource;
    let schema = of(root, SchemaKind::Resource).version(resource.version());
    described(
        schema,
        &model.description,
        advice(model.deprecated, &model.deprecation),
    )
}

/// How a data source's schema has its outputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outputs {
    Described,
    /// It is left to the docs to describe them. They are most of a large provider's schema, which a client
    /// loads for every command.
    Abridged,
}

pub(super) fn of_data_source(root: &Node, model: &model::DataSource, outputs: Outputs) -> Schema {
    let schema = match outputs {
        Outputs::Described => of(root, SchemaKind::DataSource),
        Outputs::Abridged => of_each(root, abridged),
    };
    described(
        schema,
        &model.description,
        advice(model.deprecated, &model.deprecation),
    )
}

fn abridged(node: &Node) -> Attribute {
    let kind = SchemaKind::DataSource;
    if !node.is_output() {
        return attribute(node, kind, false);
    }
    let shaped = match nesting(node, false).filter(|_| !has_only_a_type(node)) {
        Some(nesting) => {
            Attribute::nested(node.name(), nesting, node.children.iter().map(abridged))
        }
        None => Attribute::new(node.name(), type_of(node, &node.model.kind)),
    };
    marked(shaped, node, kind, false)
}

/// Whether nothing inside it needs a mark, and it has no layout.
fn has_only_a_type(node: &Node) -> bool {
    let is_plain = |it: &Node| {
        let model = &it.model;
        let is_deprecated = model.deprecated || model.deprecation.is_some() || model.ignored;
        !model.sensitive && !is_deprecated && model.aliases.is_empty() && has_only_a_type(it)
    };
    !node.model.as_list && node.model.within.is_none() && node.children.iter().all(is_plain)
}

pub(super) fn of_ephemeral_resource(root: &Node, model: &model::EphemeralResource) -> Schema {
    let schema = of(root, SchemaKind::EphemeralResource);
    described(
        schema,
        &model.description,
        advice(model.deprecated, &model.deprecation),
    )
}

pub(super) fn of_action(root: &Node, model: &model::Action) -> Schema {
    let schema = of(root, SchemaKind::Action);
    described(
        schema,
        &model.description,
        advice(model.deprecated, &model.deprecation),
    )
}

pub(super) fn of_identity(resource: &Resource) -> IdentitySchema {
    let attributes = resource.identity().map(|node| {
        let attribute = IdentityAttribute::new(node.name(), type_of(node, &node.model.kind));
        IdentityAttribute {
            optional: node.is_optional_in_identity(),
            ..attribute.description(&node.model.description)
        }
    });
    let mut schema = IdentitySchema::derived(attributes);
    // A rename of the object or of a parent changes it. The engine keeps it from anything else.
    let is_updated = resource.update.is_some() || !resource.changes.is_empty();
    schema.mutable = is_updated || resource.identity().any(|it| !it.is_output());
    if resource.model.identity.is_empty() {
        let (name, value) = SINGLETON;
        let about = format!("Always `{value}`: there is one such object.");
        let attribute = IdentityAttribute::new(name, Type::String).optional();
        schema = IdentitySchema::new([attribute.description(about)]);
    }
    schema.version = resource.version();
    schema
}

fn of(root: &Node, kind: SchemaKind) -> Schema {
    of_each(root, |node| attribute(node, kind, false))
}

fn of_each(root: &Node, attribute: impl Fn(&Node) -> Attribute) -> Schema {
    Schema::new(root.children.iter().map(|node| {
        let mut attribute = attribute(node);
        // An object that the API does not know is of use all the same, if others are written in it.
        let is_guest = |it: &Node| it.model.within.as_deref() == Some(node.name());
        if node.model.ignored && root.children.iter().any(is_guest) {
            attribute.deprecation.clone_from(&node.model.deprecation);
        }
        attribute
    }))
}

fn described(mut schema: Schema, description: &str, deprecation: Option<String>) -> Schema {
    schema.deprecation = deprecation;
    schema.description(description)
}

fn advice(is_deprecated: bool, stated: &Option<String>) -> Option<String> {
    (stated.clone()).or_else(|| is_deprecated.then(|| DEPRECATED.to_owned()))
}

fn attribute(node: &Node, kind: SchemaKind, in_write_only: bool) -> Attribute {
    // An action stores nothing, and marking its secrets lets them take ephemeral values.
    let is_actions_secret =
        kind == SchemaKind::Action && node.is_secret() && node.path == node.model.name;
    let write_only = in_write_only || node.form == Form::WriteOnly || is_actions_secret;
    let nested = |child| attribute(child, kind, write_only);
    let shaped = match nesting(node, write_only) {
        Some(nesting) => Attribute::nested(node.name(), nesting, node.children.iter().map(nested)),
        None => Attribute::new(node.name(), type_of(node, &node.model.kind)),
    };
    marked(shaped, node, kind, write_only).description(&node.model.description)
}

fn nesting(node: &Node, write_only: bool) -> Option<Nesting> {
    let model = &node.model;
    match &model.kind {
        _ if node.children.is_empty() && !model.block && !model.as_list => None,
        Kind::Object => Some(Nesting::Single),
        Kind::List(element) if **element == Kind::Object => Some(Nesting::List),
        Kind::Set(element) if **element == Kind::Object && write_only => Some(Nesting::List),
        Kind::Set(element) if **element == Kind::Object => Some(Nesting::Set),
        Kind::Map(element) if **element == Kind::Object => Some(Nesting::Map),
        _ => None,
    }
}

/// Gives an attribute that has its shape all else but its description.
fn marked(mut attribute: Attribute, node: &Node, kind: SchemaKind, write_only: bool) -> Attribute {
    let model = &node.model;
    let has_results = matches!(
        kind,
        SchemaKind::Resource | SchemaKind::DataSource | SchemaKind::EphemeralResource
    );
    attribute.required = node.is_required();
    attribute.computed = has_results && !write_only && (node.is_filled() || node.keeps_stored);
    attribute.optional = !(attribute.required || (attribute.computed && node.is_output()));
    // No client shows a write-only value. Marking it too would make one that a new release adds
    // look like a change to every object, until a refresh.
    attribute.sensitive = model.sensitive && node.form != Form::WriteOnly;
    attribute.write_only = write_only;
    attribute.deprecation = match &model.deprecation {
        None if model.ignored => Some(IGNORED.to_owned()),
        stated => advice(model.deprecated, stated),
    };
    attribute.aliases = model.aliases.clone();
    let is_only_form = node.form == Form::WriteOnly && model.never_stored;
    let layout = Layout {
        block: model.block && !write_only,
        as_list: model.as_list,
        within: model.within.clone(),
        displaces: is_only_form.then(|| node.stem().to_owned()),
    };
    attribute.layout = (layout != Layout::default()).then(|| layout.into());
    attribute
}

fn type_of(node: &Node, kind: &Kind) -> Type {
    match kind {
        Kind::String | Kind::Json => Type::String,
        Kind::Integer | Kind::Number => Type::Number,
        Kind::Bool => Type::Bool,
        Kind::Any => Type::Dynamic,
        Kind::Object => {
            let children = node.children.iter();
            Type::object(children.map(|it| (it.name(), type_of(it, &it.model.kind))))
        }
        Kind::List(element) => Type::list(type_of(node, element)),
        Kind::Set(element) => Type::set(type_of(node, element)),
        Kind::Map(element) => Type::map(type_of(node, element)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rest::model::{Call, DataSource};
    use crate::schema::Shape;

    #[test]
    fn an_abridged_data_source_keeps_its_type_its_secrets_and_the_prose_of_its_arguments() {
        let model = DataSource::new(Call::get("/w")).attributes(|a| {
            a.string("name").required().description("Which.");
            a.object("owner")
                .computed()
                .description("Whose.")
                .attributes(|a| {
                    a.string("login");
                });
            a.object("keys").list().computed().attributes(|a| {
                a.string("secret").sensitive();
            });
        });
        let (whole, root) = (data_source(&model), Node::root(model.attributes.clone()));
        let abridged = of_data_source(&root, &model, Outputs::Abridged);
        assert_eq!(abridged.ty(), whole.ty());
        let [name, owner, keys] = &abridged.attributes[..] else {
            panic!()
        };
        assert_eq!([&name.description, &owner.description], ["Which.", ""]);
        assert!(matches!(owner.shape, Shape::Plain(_)));
        assert!(matches!(&keys.shape, Shape::Nested(_, inner) if inner[0].sensitive));
    }
}
