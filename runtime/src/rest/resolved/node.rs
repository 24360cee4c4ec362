//! One of the model's attributes, with its fields parsed and every default decided.

use serde_json::Value as Json;

use super::field::Field;
use super::limits::Limits;
use crate::AttributePath;
use crate::rest::model::{Attribute, Kind, Presence, Role};
use crate::rest::vocabulary::{self, BOOKKEEPING, STAMPS, Words};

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
    /// Reads do not show it, and the provider that was taken over may have stored its own default. So
    /// while it is not set, it keeps what state has.
    pub keeps_stored: bool,
    pub(super) in_answers: bool,
    /// Its field lies in another object that its parent only refers to, as `/owner/name` does.
    pub(super) is_borrowed: bool,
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

impl Node {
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

    /// The name under which users give its value without having it stored.
    pub fn write_only_name(&self) -> String {
        let suffix = if self.model.never_stored {
            ""
        } else {
            WRITE_ONLY
        };
        format!("{}{suffix}", self.name())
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

    pub(super) fn own_field(&self) -> &Field {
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
