//! The kinds of type that a provider offers.

use super::{Attribute, Attributes, Call, Status, Upgrade};

/// A managed resource.
///
/// The engine adds a `timeouts` attribute, so the model may not use that name.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Resource {
    /// What it is, in Markdown.
    pub description: String,
    /// Users are warned against it.
    pub deprecated: bool,
    /// Makes the object. Without it the resource is a *singleton*: the object always exists,
    /// and creating the resource calls `update`.
    ///
    /// The id comes from the answer, its `Location`, the configuration, a [`Call::poll`] or
    /// `list`, whichever has it first.
    pub create: Option<Call>,
    /// Reads the object. With [`Call::items`] it reads a list, and picks the element whose
    /// fields equal those identity attributes that the call's URL does not use. An answer with
    /// no body only shows that the object exists.
    pub read: Call,
    /// Changes the object. Without it every argument forces replacement.
    pub update: Option<Call>,
    /// Removes the object, or resets a singleton. Without it, destroying only forgets.
    pub delete: Option<Call>,
    /// Lists the objects under one parent, with [`Call::items`]. It serves `terraform query`,
    /// and finds an object whose create gave no id or had been there before. Its templates name
    /// attributes (the parents) or `filters`.
    pub list: Option<Call>,
    /// Arguments of `list` that are not attributes of the resource.
    pub filters: Vec<Attribute>,
    /// The top-level scalar attributes that address the object, in path order. Empty for a
    /// singleton that has no parent.
    pub identity: Vec<String>,
    /// The API can change a computed identity attribute, as when a slug follows a name. An
    /// identity that holds an argument is treated as mutable wherever a rename can reach it.
    pub mutable_identity: bool,
    /// A status in `read`'s payload to wait on after each create and update.
    pub wait: Option<Status>,
    /// A template. Writes, of any type, whose locks come out equal run one at a time.
    pub lock: Option<String>,
    /// Creating may take over an object that already exists, which destroy then deletes.
    pub adopt: bool,
    /// Its arguments and outputs.
    pub attributes: Vec<Attribute>,
    /// The steps from each earlier version of its state, oldest first. Their number is the
    /// version of its schema and of its identity.
    pub upgrades: Vec<Upgrade>,
    /// Its earlier names, without the provider's prefix, from which `moved` blocks may come.
    pub former_names: Vec<String>,
}

impl Resource {
    /// A resource that `read` reads.
    pub fn new(read: Call) -> Self {
        Self {
            read,
            ..Self::default()
        }
    }

    setters! {
        text description; flag deprecated;
        value create: Call; value update: Call; value delete: Call; value list: Call;
        attributes filters; texts identity; flag mutable_identity; value wait: Status;
        text lock; flag adopt; attributes attributes; texts former_names;
    }

    /// Adds an entry to `upgrades`.
    #[must_use]
    pub fn upgrade(mut self, upgrade: Upgrade) -> Self {
        self.upgrades.push(upgrade);
        self
    }
}

/// A data source. Arguments that `read`'s templates do not use go into its body, unless it is a
/// GET. With [`Call::items`] and no `results`, such arguments instead pick exactly one element
/// of the list.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DataSource {
    /// What it reads, in Markdown.
    pub description: String,
    /// Users are warned against it.
    pub deprecated: bool,
    /// The call that reads it.
    pub read: Call,
    /// The computed attribute that takes the whole payload, or with [`Call::items`] the elements
    /// of every page. Without it, each computed attribute is read from its own field.
    pub results: Option<String>,
    /// Its arguments and outputs.
    pub attributes: Vec<Attribute>,
}

impl DataSource {
    /// A data source that `read` reads.
    pub fn new(read: Call) -> Self {
        Self {
            read,
            ..Self::default()
        }
    }

    setters! { text description; flag deprecated; text results; attributes attributes; }
}

/// A credential or the like, which lives for one run and is never stored.
///
/// `renew` and `close` see the opened attributes in their templates, and their bodies hold only
/// [`Call::always`] and [`Call::constants`]. Terraform keeps using the value it was first given,
/// so `renew` is for calls that extend that value's life.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EphemeralResource {
    /// What it issues, in Markdown.
    pub description: String,
    /// Users are warned against it.
    pub deprecated: bool,
    /// Issues it. Arguments that the templates do not use go into the body.
    pub open: Call,
    /// Extends it, shortly before it expires.
    pub renew: Option<Call>,
    /// Revokes it.
    pub close: Option<Call>,
    /// The attribute that says when it expires: in seconds from now, or as a Unix or RFC 3339
    /// time.
    pub expires: Option<String>,
    /// Its arguments and outputs.
    pub attributes: Vec<Attribute>,
}

impl EphemeralResource {
    /// An ephemeral resource that `open` issues.
    pub fn new(open: Call) -> Self {
        Self {
            open,
            ..Self::default()
        }
    }

    setters! {
        text description; flag deprecated; value renew: Call; value close: Call; text expires;
        attributes attributes;
    }
}

/// A verb that is no part of a resource's life, such as a restart.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Action {
    /// What it does, in Markdown.
    pub description: String,
    /// Users are warned against it.
    pub deprecated: bool,
    /// Does it. Arguments that the templates do not use go into the body.
    pub invoke: Call,
    /// Its arguments. An action has no outputs.
    pub attributes: Vec<Attribute>,
}

impl Action {
    /// An action that `invoke` does.
    pub fn new(invoke: Call) -> Self {
        Self {
            invoke,
            ..Self::default()
        }
    }

    setters! { text description; flag deprecated; attributes attributes; }
}
