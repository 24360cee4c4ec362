//! The model's attributes as a tree: secrets expanded, fields parsed, and every default decided.

use std::collections::HashMap;
use std::mem;

use serde_json::Value as Json;

use super::call::Call;
use super::field::Field;
use super::limits::Limits;
use crate::AttributePath;
use crate::rest::model::{Attribute, Kind, Presence, Role};
use crate::rest::vocabulary::{self, BOOKKEEPING, GROUPING_FIELDS, STAMPS, Words};

/// The suffix of a secret's write-only form.
pub const WRITE_ONLY: &str = "_wo";
/// The suffix of the attribute whose change sends the write-only form.
pub const VERSION: &str = "_wo_version";
/// The suffix of the path that may stand for a file's content.
pub const FILE_PATH: &str = "_path";
/// The suffix of a file's digest.
pub const FILE_DIGEST: &str = "_sha256";
/// The attribute that the engine adds to every resource.
pub const TIMEOUTS: &str = "timeouts";

/// One attribute of a Terraform schema.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Its declaration. The attributes have moved to `children`.
    pub model: Attribute,
    /// The names from the root to here, joined by dots.
    pub path: String,
    /// Whether the model declares it, or the engine adds it.
    pub form: Form,
    /// The attributes of the object that it is, or is a collection of.
    pub children: Vec<Node>,
    /// Its field in a create's body.
    pub create: Field,
    /// Its field in an update's body.
    pub update: Field,
    /// Its field in the server's object. [`Node::answer`] says whether answers are read for it.
    pub read: Field,
    /// Values that are sent with this object.
    pub constants: Vec<(Field, Json)>,
    /// It is one of the values that address the object.
    pub identity: bool,
    /// It comes with `x_wo` and `x_wo_version`.
    pub has_write_only_form: bool,
    /// An import cannot learn it, so if it is required, only a plan that sends it may demand it.
    pub unimportable: bool,
    /// It lies inside a secret, at any depth.
    pub in_secret: bool,
    /// Its `json` stands for an `any` that is text or another scalar, and is written without quotes.
    pub is_plain_text: bool,
    in_answers: bool,
    /// Its field lies in another object that its parent only refers to, as `/owner/name` does.
    is_borrowed: bool,
}

/// Where an attribute comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// The model declares it.
    #[default]
    Plain,
    /// `x_wo`, which is sent and never stored.
    WriteOnly,
    /// `x_wo_version`, which is stored and never sent.
    Version,
    /// It is never sent: a setting of the engine's own, such as `timeouts`, or one that is ignored.
    Local,
}

/// Where in a schema attributes are being built.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    write_only_allowed: bool,
    in_collection: bool,
    computed: bool,
    in_secret: bool,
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

    /// A root with only those of its attributes that pass `test`.
    pub(super) fn narrowed(&self, test: impl Fn(&Self) -> bool + Clone) -> Self {
        Self {
            children: self.children_where(test).cloned().collect(),
            ..Self::root(Vec::new())
        }
    }

    /// Its name in Terraform.
    pub fn name(&self) -> &str {
        &self.model.name
    }

    /// The name of the top-level attribute that it is, or lies in.
    pub fn top(&self) -> &str {
        self.path.split('.').next().unwrap_or_default()
    }

    /// Its path, as far as no collection lies on it.
    pub fn attribute_path(&self) -> AttributePath {
        (self.path.split('.')).fold(AttributePath::root(), |path, name| path.attribute(name))
    }

    /// The attribute of this name inside it.
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name() == name)
    }

    /// The attributes inside it that pass `test`.
    pub fn children_where(
        &self,
        test: impl Fn(&Self) -> bool + Clone,
    ) -> impl DoubleEndedIterator<Item = &Self> + Clone {
        self.children.iter().filter(move |child| test(child))
    }

    /// The attributes inside it that the model declares, without those that the engine adds.
    pub fn declared(&self) -> impl Iterator<Item = &Self> + Clone {
        self.children_where(|it| it.form == Form::Plain)
    }

    /// Those of them that a configuration may set.
    pub fn arguments(&self) -> impl Iterator<Item = &Self> + Clone {
        self.declared().filter(|it| !it.is_output())
    }

    /// The name of `x`, for any of `x`, `x_wo` and `x_wo_version`.
    pub fn stem(&self) -> &str {
        self.without_suffix(self.name())
    }

    /// The path of `x`, likewise.
    pub fn stem_path(&self) -> &str {
        self.without_suffix(&self.path)
    }

    fn without_suffix<'a>(&self, text: &'a str) -> &'a str {
        let suffix = match self.form {
            Form::WriteOnly => WRITE_ONLY,
            Form::Version => VERSION,
            Form::Plain | Form::Local => "",
        };
        text.strip_suffix(suffix).unwrap_or(text)
    }

    /// Its field in answers, if they are read for it.
    pub fn answer(&self) -> Option<&Field> {
        self.in_answers.then_some(&self.read)
    }

    /// What the API calls it, unless that is another object's field or is not to be guessed from.
    pub fn api_name(&self) -> Option<&str> {
        let is_telling = self.form == Form::Plain && self.model.role != Some(Role::None);
        let name = self.own_field().keys().last();
        name.filter(|_| is_telling && !self.is_borrowed)
            .map(String::as_str)
    }

    fn own_field(&self) -> &Field {
        if self.is_output() {
            &self.read
        } else {
            &self.create
        }
    }

    /// Whether clients print none of it, because it is sensitive or lies inside a secret.
    pub fn is_unprinted(&self) -> bool {
        self.model.sensitive || self.in_secret
    }

    /// The child whose value says which mode this object is in.
    pub fn mode_selector(&self) -> Option<&Self> {
        self.children.iter().find(|it| it.model.selects_mode)
    }

    /// Whether the server keeps it for its own purposes, though a write may set it.
    pub fn is_bookkeeping(&self) -> bool {
        let is_called_so = |name: &str| {
            BOOKKEEPING.contains(name)
                || STAMPS.contains(name)
                || (name == "uid" && self.model.kind == Kind::String)
        };
        let is_stamp = self.has_role(Role::CreatedAt) || self.api_name().is_some_and(is_called_so);
        self.model.bookkeeping || (is_stamp && self.model.kind.is_scalar())
    }

    /// Whether it has `role`: as the model states, or else by its field's name.
    pub fn has_role(&self, role: Role) -> bool {
        match self.model.role {
            Some(stated) => stated == role && self.form == Form::Plain,
            None => (self.api_name()).is_some_and(|name| vocabulary::suggests(name, role)),
        }
    }

    /// The attributes inside it that have `role`, the likeliest first.
    pub fn with_role(&self, role: Role) -> Vec<&Self> {
        let words = vocabulary::fields_with(role);
        let mut nodes = Vec::from_iter(self.children_where(|it| it.has_role(role)));
        nodes.sort_by_key(|it| {
            (
                it.model.role.is_none(),
                it.rank(words).unwrap_or(usize::MAX),
            )
        });
        nodes
    }

    /// The attributes inside it whose fields have one of these names, in the order of those.
    pub fn called(&self, words: Words) -> Vec<&Self> {
        let mut nodes = Vec::from_iter(self.children_where(|it| it.rank(words).is_some()));
        nodes.sort_by_key(|it| it.rank(words));
        nodes
    }

    fn rank(&self, words: Words) -> Option<usize> {
        words.rank(self.api_name()?)
    }

    /// The limits on its value.
    pub fn limits(&self) -> Limits<'_> {
        Limits::of(&self.model)
    }

    /// Only the server gives it a value.
    pub fn is_output(&self) -> bool {
        self.model.presence == Presence::Computed
    }

    /// Its value can go into a request.
    pub fn is_sent(&self) -> bool {
        !self.is_output()
            && !self.model.ignored
            && matches!(self.form, Form::Plain | Form::WriteOnly)
    }

    /// Every configuration must set it.
    pub fn is_required(&self) -> bool {
        let is_excused = self.has_write_only_form || self.unimportable || self.has_default();
        self.model.presence == Presence::Required && !is_excused
    }

    /// The provider gives it a value where the user gives none.
    pub fn has_default(&self) -> bool {
        self.model.setting.is_some() || self.model.fallback.is_some()
    }

    /// As a part of an identity, it may be left out.
    pub fn is_optional_in_identity(&self) -> bool {
        let model = &self.model;
        model.setting.is_some() || (model.parameter && model.presence == Presence::Optional)
    }

    /// Its value may not go into private state, and answers are not taken at their word for it.
    pub fn is_secret(&self) -> bool {
        self.model.sensitive || self.model.write_only
    }

    /// A read says what its value is now.
    pub fn is_readable(&self) -> bool {
        self.in_answers && !self.model.unreturned
    }

    /// The server's value shows in state when the user gives none.
    pub fn is_filled(&self) -> bool {
        let model = &self.model;
        match model.presence {
            Presence::Computed => true,
            _ if self.has_default() => true,
            // An import takes a secret that reads show, and generated configuration cannot hold it.
            Presence::Required => self.unimportable && self.is_readable(),
            Presence::Optional => self.is_readable() && !model.variant,
        }
    }

    /// Every node below this one.
    pub fn descendants(&self) -> Vec<&Self> {
        let below = |child| [vec![child], Self::descendants(child)].concat();
        self.children.iter().flat_map(below).collect()
    }

    /// Its value as a whole.
    pub fn shape(&self) -> Shape<'_> {
        Shape {
            node: self,
            kind: &self.model.kind,
        }
    }
}

/// An attribute, or an element somewhere inside its collections.
#[derive(Clone, Copy, Debug)]
pub struct Shape<'a> {
    /// The attribute.
    pub node: &'a Node,
    /// The type at this depth of it.
    pub kind: &'a Kind,
}

impl<'a> Shape<'a> {
    /// The shape of a collection's elements.
    pub fn element(self) -> Self {
        Self {
            kind: self.kind.element().unwrap_or(self.kind),
            ..self
        }
    }

    /// The attributes of the objects in it.
    pub fn children(self) -> &'a [Node] {
        &self.node.children
    }

    /// Whether there are attributes inside it.
    pub fn is_nested(self) -> bool {
        *self.kind.innermost() == Kind::Object
    }
}

fn build(attributes: Vec<Attribute>, parent: &str, around: Surroundings) -> Vec<Node> {
    let mut nodes = Vec::with_capacity(attributes.len());
    for mut model in attributes {
        let path = match parent {
            "" => model.name.clone(),
            _ => format!("{parent}.{}", model.name),
        };
        if around.computed {
            model.presence = Presence::Computed;
        }
        let form = settle_form(&mut model);
        let computed = model.presence == Presence::Computed;
        let in_collection = around.in_collection || model.kind.element().is_some();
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
        };
        let children = build(mem::take(&mut model.attributes), &path, inside);

        let field = |other: &Option<String>| match other.as_ref().or(model.field.as_ref()) {
            _ if model.variant => Field::default(),
            Some(field) => Field::parse(field),
            None => Field::parse(&model.name),
        };
        let in_answers = computed || !model.unreturned;
        let in_answers = model.read_field.is_some() || (in_answers && !model.parameter);
        let node = Node {
            form,
            create: field(&None),
            update: field(&model.update_field),
            read: field(&model.read_field),
            constants: Field::parse_keys(&model.constants),
            in_answers: in_answers && !model.ignored,
            has_write_only_form,
            is_plain_text,
            in_secret: around.in_secret,
            model,
            path,
            children,
            ..Node::default()
        };
        let forms = has_write_only_form.then(|| [write_only_form(&node), version_of(&node)]);
        nodes.push(node);
        nodes.extend(forms.into_iter().flatten());
    }
    mark_borrowed(&mut nodes);
    nodes
}

/// Leaves an ignored attribute nothing that would send, demand or replace anything.
fn settle_form(model: &mut Attribute) -> Form {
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
    node.model.description = format!(
        "`{name}` in write-only form: sent, but never kept in a plan or in state. Change \
         `{name}{VERSION}` to send a new value. Needs Terraform or OpenTofu 1.11."
    );
    node
}

fn version_of(stored: &Node) -> Node {
    let name = stored.name();
    let mut model = Attribute::new(&format!("{name}{VERSION}"), Kind::Integer);
    model.description = format!("Change this to send `{name}{WRITE_ONLY}` again.");
    model.replace = stored.model.replace;
    model.update_only = stored.model.update_only;
    model.modifier = stored.model.modifier;
    model.ignored = stored.model.ignored;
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
