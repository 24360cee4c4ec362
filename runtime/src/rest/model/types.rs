//! The kinds of type that a provider offers.

use super::attribute::{Attribute, Attributes};
use super::call::{Call, Status};
use super::change::{Change, FurtherRead};
use super::upgrade::{Takeover, Upgrade};

records! {
    macro type_records;

    /// A managed resource.
    ///
    /// The engine adds a `timeouts` attribute, so the model may not use that name.
    pub struct Resource {
        /// What it is, in Markdown.
        description: String => text, Ignored;
        /// The heading under which a registry lists its page.
        subcategory: String => none, Ignored;
        /// Warns users against it: `true`, or what to tell them.
        deprecated: bool => flag, Custom;
        /// What its users are told, if it is deprecated.
        deprecation: Option<String> => text, Ignored;
        /// Earlier names, without the provider's prefix, under which it still works, with a warning.
        aliases: Vec<String> => texts, Custom;
        /// The call that makes the object. The id comes from the answer, its `Location`, the
        /// configuration, `poll` or `list`, whichever has it first. Without this call the resource
        /// is a *singleton*: the object always exists, and creating the resource calls `update`.
        create: Option<Call> => value(Call), Custom;
        /// The call that reads the object. With `items`, it reads a list and picks the element that has the
        /// object's identity. An answer with no body shows only that the object exists.
        read: Call => new, Custom;
        /// No call reads the object, so `read` is never made. State keeps what writes answered, and
        /// there is no import.
        unreadable: bool => flag, BreakingToAdd;
        /// Reads that supply further attributes, made after each `read`.
        reads: Vec<FurtherRead> => element(FurtherRead) as further_read, Custom;
        /// The call that changes the object. Without it every argument forces replacement, except
        /// those in `changes`.
        update: Option<Call> => value(Call), Custom;
        /// Further calls that change the object, each with the arguments that it sets. An entry in
        /// `tfgen.yaml` takes its arguments away from inferred entries. `[]` removes all inferred entries.
        changes: Vec<Change> => element(Change) as change, Custom;
        /// Calls to make, in order, once a new object is ready and has all its arguments. Their bodies
        /// hold only `always` and `constants`.
        after_create: Vec<Call> => element(Call), Compatible;
        /// Calls to make, in order, before `delete`. Their bodies hold only `always` and `constants`.
        before_delete: Vec<Call> => element(Call), Compatible;
        /// The call that removes the object, or resets a singleton. Without it, a destroy only removes the
        /// object from state.
        delete: Option<Call> => value(Call), Custom;
        /// The call that lists the objects under one parent. It needs `items`, and its templates may use
        /// the parents' attributes or `filters`. The provider uses it for `terraform query`, to find an
        /// object whose create gave no id, to see whether an object existed before, and to confirm a 404.
        list: Option<Call> => value(Call), Custom;
        /// Arguments of `list` that are not attributes of the resource.
        filters: Vec<Attribute> => attributes, Custom;
        /// The top-level scalar attributes that address the object, in path order. A singleton
        /// that has no parent has none.
        identity: Vec<String> => texts, Custom;
        /// The API can change a computed part of the identity, such as a slug that follows the name. You do
        /// not need this for an argument that an update renames.
        mutable_identity: bool => flag, Compatible;
        /// A status in the payload of `read` to wait on after each create and update.
        wait: Option<Status> => value(Status), Nested;
        /// A template for a lock's name, such as `zone/{zone_id}`. Writes that have the same lock run one
        /// at a time, even across types.
        lock: Option<String> => text, Compatible;
        /// The arguments by which the create finds and overwrites an existing object. The provider first
        /// looks for such an object, with `lookup` or else `list`, and refuses to create if there is one.
        unique: Vec<String> => texts, Compatible;
        /// The call that reads an object by its `unique` arguments.
        lookup: Option<Call> => value(Call), Nested;
        /// Creating may take over an object that already exists, which destroy then deletes.
        adopt: bool => flag, BreakingToRemove;
        /// `timeouts` is written as a block.
        timeouts_block: bool => flag, Breaking;
        /// Its arguments and outputs.
        attributes: Vec<Attribute> => attributes, Custom;
        /// The resource replaces another provider's type, and can open that provider's state.
        takeover: Option<Takeover> => value(Takeover), Ignored;
        /// The steps that upgrade state from earlier versions, oldest first. Each raises the schema and
        /// identity versions by one. `tfgen.lock` keeps them. To add one in `tfgen.yaml`, repeat the lock's
        /// steps first.
        upgrades: Vec<Upgrade> => element(Upgrade) as upgrade, Ignored;
        /// Its earlier names, without the provider's prefix, from which `moved` blocks may come.
        /// `tfgen.lock` keeps these too.
        former_names: Vec<String> => texts, Custom;
    }
    /// A resource that `read` reads.
    pub fn new(read: Call);

    /// A data source.
    pub struct DataSource {
        /// What it reads, in Markdown.
        description: String => text, Ignored;
        /// The heading under which a registry lists its page.
        subcategory: String => none, Ignored;
        /// Warns users against it: `true`, or what to tell them.
        deprecated: bool => flag, Custom;
        /// What its users are told, if it is deprecated.
        deprecation: Option<String> => text, Ignored;
        /// Earlier names, without the provider's prefix, under which it still works, with a warning.
        aliases: Vec<String> => texts, Custom;
        /// The call that reads it. Arguments that are not in its URL or headers go into its body, unless it
        /// is a GET. With `items` and no `results`, those arguments pick one element of the list instead.
        read: Call => new, Custom;
        /// The computed attribute that takes the whole payload, or with `items` the elements of
        /// every page. Without it, each computed attribute is read from its own field.
        results: Option<String> => text, Compatible;
        /// A list in which to find the object when the user has not set an argument that `read` needs, such
        /// as the id. It needs `items`. Exactly one element must match the configured values.
        search: Option<Call> => value(Call), Nested;
        /// Its arguments and outputs.
        attributes: Vec<Attribute> => attributes, Custom;
    }
    /// A data source that `read` reads.
    pub fn new(read: Call);

    /// A credential or the like, which lives for one run and is never stored.
    ///
    /// `renew` and `close` see the opened attributes in their templates, and their bodies hold only
    /// [`Call::always`] and [`Call::constants`]. Terraform keeps using the value it was first given,
    /// so `renew` is for calls that extend that value's life.
    pub struct EphemeralResource {
        /// What it issues, in Markdown.
        description: String => text, Ignored;
        /// The heading under which a registry lists its page.
        subcategory: String => none, Ignored;
        /// Warns users against it: `true`, or what to tell them.
        deprecated: bool => flag, Custom;
        /// What its users are told, if it is deprecated.
        deprecation: Option<String> => text, Ignored;
        /// Earlier names, without the provider's prefix, under which it still works, with a warning.
        aliases: Vec<String> => texts, Custom;
        /// The call that issues it. Arguments that its templates do not use go into the body.
        open: Call => new, Custom;
        /// The call that extends its life, shortly before it expires.
        renew: Option<Call> => value(Call), Custom;
        /// The call that revokes it.
        close: Option<Call> => value(Call), Custom;
        /// The attribute that says when it expires: in seconds from now, or as a Unix or RFC 3339
        /// time.
        expires: Option<String> => text, Compatible;
        /// Its arguments and outputs.
        attributes: Vec<Attribute> => attributes, Custom;
    }
    /// An ephemeral resource that `open` issues.
    pub fn new(open: Call);

    /// A verb that is no part of a resource's life, such as a restart.
    pub struct Action {
        /// What it does, in Markdown.
        description: String => text, Ignored;
        /// The heading under which a registry lists its page.
        subcategory: String => none, Ignored;
        /// Warns users against it: `true`, or what to tell them.
        deprecated: bool => flag, Custom;
        /// What its users are told, if it is deprecated.
        deprecation: Option<String> => text, Ignored;
        /// Earlier names, without the provider's prefix, under which it still works, with a warning.
        aliases: Vec<String> => texts, Custom;
        /// The call that does it. Arguments that its templates do not use go into the body.
        invoke: Call => new, Custom;
        /// Its arguments. An action has no outputs.
        attributes: Vec<Attribute> => attributes, Custom;
    }
    /// An action that `invoke` does.
    pub fn new(invoke: Call);
}

impl Resource {
    /// The version of its schema before any upgrade. State of a lower one is another provider's.
    pub fn first_version(&self) -> u32 {
        let above = |it: &Takeover| u32::from(u16::try_from(it.version).unwrap_or(u16::MAX)) + 1;
        self.takeover.as_ref().map_or(0, above)
    }
}
