//! Attributes: what users write and read, and where each lies in the API's bodies.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::kind::Kind;

records! {
    macro attribute_records;

    /// An argument or output. See the [module](super) for fields.
    ///
    /// An argument that the URL or headers of the create call use (of `update`, for a singleton) is
    /// a *parameter*, as is one marked so. A parameter is left out of bodies unless a call lists it
    /// in `always`, is not read from answers unless it has a `read_field`, and, as part of the
    /// identity, forces replacement unless it has an `update_field`.
    pub struct Attribute {
        /// Its name in Terraform.
        name: String => new, Custom;
        /// `string`, `integer`, `number`, `bool`, `object`, `any` (native HCL) or `json` (a JSON
        /// string), or `list(…)`, `set(…)` or `map(…)` of one.
        kind: Kind => new, Custom;
        /// For a value inside a collection that may be text or another scalar, such as a port. List the
        /// other types: `integer`, `number` or `bool`. Users write plain text, and text that spells such a
        /// value is sent as that value. A `json` attribute then also accepts text that is not JSON.
        text_or: Vec<String> => texts, BreakingToRemove;
        /// Who gives it a value.
        presence: Presence => own, Custom;

        /// Its name in the API's bodies, if that differs from its name in Terraform. Give a key, a JSON
        /// pointer, or `../key` for a field beside the payload.
        field: Option<String> => text, Custom;
        /// Its field in answers, if that differs from `field`. You rarely need it: the provider ignores
        /// case and punctuation in keys, and converts between scalars. If it expects a scalar and finds an
        /// object, it takes the object's `id`, `value` or `name`.
        read_field: Option<String> => text, Compatible;
        /// Its field in the update's body, if that differs from `field`. Together with `replace`, it makes
        /// an update that writes the whole object repeat the unchanged value there.
        update_field: Option<String> => text, Compatible;
        /// Keeps it out of bodies. Set this for an argument that goes in the URL or headers of a call other
        /// than the create.
        parameter: bool => flag, Compatible;
        /// The provider setting that supplies it when it is not set.
        setting: Option<String> => text, BreakingToRemove;
        /// A default that the provider sends when the user leaves the argument unset. Write it as the API
        /// takes it. For a create-only argument, existing objects keep their value.
        fallback: Option<Json> => value(Json), BreakingToRemove;
        /// What the attribute means to the provider: `id`, `name`, `created_at`, `status`, `revision` or
        /// `none`. By default the provider guesses from the field's name.
        role: Option<Role> => value(Role), Compatible;

        /// Users write it as a block, `name { … }`. Any attribute that contains it must be a block too.
        block: bool => flag, Breaking;
        /// Shows a single object as a list of one, so that users refer to it as `name[0]`.
        as_list: bool => flag, Breaking;
        /// Users write it inside this top-level object, as they might write `name` inside `metadata`. Top
        /// level only.
        within: Option<String> => text, Breaking;
        /// Makes it an output that the provider builds from other attributes, such as `{namespace}/{name}`.
        /// If state already has a value of another form, that value stays. Top level only.
        template: Option<String> => text, Compatible;

        /// Only create takes it, so changing it replaces the object.
        replace: bool => flag, Custom;
        /// A note to show when a plan replaces the object because of this argument, such as why another
        /// call is not used.
        replace_note: Option<String> => text, Ignored;
        /// An update can set its first value. Any later change replaces the object. Top level only.
        set_once: bool => flag, BreakingToAdd;
        /// Create does not take it, so it is applied right after create. Top level only.
        update_only: bool => flag, Compatible;
        /// It is an option for a call in `changes`, such as `upgrade_disk` for a resize. It is sent with
        /// that call. Changing only the option sends nothing. Top level only.
        modifier: bool => flag, Compatible;
        /// Uploads it as a file. For an argument `x`, users give the content as `x` or a path as `x_path`.
        /// The output `x_sha256` shows when the content has changed. Top level only.
        file: bool => flag, Breaking;
        /// Reads do not return it. An argument keeps its configured value, and an output the value
        /// that a write returned.
        unreturned: bool => flag, Compatible;
        /// Any update may change this output, so plans show it as known after apply. Use it for
        /// `updated_at`, or a secret that updates rotate.
        volatile: bool => flag, Compatible;
        /// The arguments that change this output. When one of them changes, the plan shows the output as
        /// known after apply. Top level only.
        follows: Vec<String> => texts, Compatible;
        /// Hides it in plans and logs.
        sensitive: bool => flag, Custom;
        /// For a resource's argument `x`, adds `x_wo`, which is never stored, and `x_wo_version`. This is
        /// not possible inside a set. In `tfgen.yaml` it also makes the argument sensitive, unless you set
        /// `sensitive: false`.
        write_only: bool => flag, Custom;
        /// With `write_only`, makes `x` itself write-only. There is then no `x_wo`, and no form that is
        /// stored.
        never_stored: bool => flag, Breaking;
        /// The order of its elements matters. A new order counts as drift, even if the server has been seen
        /// to shuffle them.
        ordered: bool => flag, Compatible;
        /// The API takes each element of this list once, so a repeat is not sent.
        distinct: bool => flag, Compatible;
        /// The words that reads show in place of written values. `{write: edit}` means that `write` reads
        /// back as `edit`. It applies to elements too.
        synonyms: BTreeMap<String, String> => entry, Compatible;
        /// The keys that the server adds to this map. They never count as drift, unless the user sets them.
        server_keys: Vec<String> => texts, Compatible;
        /// The server keeps its own records here. An import leaves the attribute out of state and out of
        /// generated configuration.
        bookkeeping: bool => flag, Compatible;

        /// It is one of several alternatives, of which users set exactly one. It has no field of its own.
        /// If it is an object, its fields go directly into the parent's object. Otherwise it is the
        /// parent's whole value.
        variant: bool => flag, Breaking;
        /// This variant may be set together with other variants that have `combines`, as under `anyOf`.
        combines: bool => flag, BreakingToRemove;
        /// Fields that are sent with this object; for a variant, those that identify it.
        constants: BTreeMap<String, Json> => entry(Json), Compatible;
        /// Its value chooses the object's mode, as a DNS record's `type` does. If no attribute has this
        /// key, the object is in every mode that allows all of its configured arguments.
        selects_mode: bool => flag, Compatible;
        /// The modes in which the attribute applies. In other modes it is sent only if the user sets it.
        modes: Vec<String> => texts, Compatible;
        /// The modes of its object in which it must be set.
        required_in: Vec<String> => texts, Compatible;

        /// The API accepts null for it.
        nullable: bool => flag, Compatible;
        /// Sends null while the argument is unset, for an API that requires the field to be present.
        null_if_unset: bool => flag, Compatible;
        /// The server's documented default. It is sent only to clear the argument.
        default: Option<Json> => value(Json) as server_default, Compatible;
        /// The value to send when the user removes the argument. Set it if the default, null and an empty
        /// value all fail to clear it.
        clear: Option<Json> => value(Json), Compatible;

        /// The values that it, or each of its elements, may be configured with.
        values: Vec<String> => texts, Custom;
        /// The least number allowed.
        minimum: Option<f64> => value(f64), Custom;
        /// The greatest number allowed.
        maximum: Option<f64> => value(f64), Custom;
        /// The fewest characters allowed.
        min_length: Option<u64> => value(u64), Custom;
        /// The most characters allowed.
        max_length: Option<u64> => value(u64), Custom;
        /// The fewest elements allowed.
        min_items: Option<u64> => value(u64), Custom;
        /// The most elements allowed.
        max_items: Option<u64> => value(u64), Custom;
        /// An ECMAScript regular expression to find in the text. One with a lookaround, a backreference,
        /// a Unicode property or another dialect's syntax is not checked.
        pattern: Option<String> => text, Custom;
        /// The arguments beside it that may not be set together with it.
        conflicts_with: Vec<String> => texts, BreakingToAdd;

        /// A sample value, in the API's form, for documentation and tests. The engine ignores it.
        example: Option<Json> => none, Ignored;
        /// The format of its text, such as `uuid` or `date`, for the samples in documentation.
        format: Option<String> => none, Ignored;
        /// The resource and attribute that it refers to, such as `network.id`. Documentation and tests use
        /// this. It is inferred by default; `none` turns that off.
        references: Option<String> => none, Ignored;
        /// Earlier names, under which it can still be set and read, with a warning.
        aliases: Vec<String> => texts, Custom;
        /// It is accepted with a warning, and is neither sent nor read.
        ignored: bool => flag, Custom;
        /// With `ignored`: an earlier provider used this argument to find the object, such as a region. A
        /// value is refused unless the read's path or the provider's settings have the same value.
        locates: bool => flag, BreakingToAdd;
        /// With `ignored`: an earlier provider used this flag to prevent deletion. A delete is refused
        /// while it is `true`.
        protects: bool => flag, Compatible;
        /// Warns users against it: `true`, or what to tell them.
        deprecated: bool => flag, Custom;
        /// What its users are told, if it is deprecated.
        deprecation: Option<String> => text, Ignored;
        /// What it means, in Markdown.
        description: String => text, Ignored;
        /// The attributes inside it, if it is an object or a collection of objects.
        attributes: Vec<Attribute> => attributes, Custom;
    }
    /// An optional attribute whose field is its name.
    pub fn new(name: &str, kind: Kind);
}

impl Attribute {
    /// The user must set it.
    pub fn required(&mut self) -> &mut Self {
        self.presence = Presence::Required;
        self
    }

    /// Only the server sets it.
    pub fn computed(&mut self) -> &mut Self {
        self.presence = Presence::Computed;
        self
    }

    /// Makes it a list of what it was: `a.string("tags").list()`.
    pub fn list(&mut self) -> &mut Self {
        self.wrap(Kind::list)
    }

    /// Makes it a set of what it was.
    pub fn set(&mut self) -> &mut Self {
        self.wrap(Kind::set)
    }

    /// Makes it a map of what it was.
    pub fn map(&mut self) -> &mut Self {
        self.wrap(Kind::map)
    }

    fn wrap(&mut self, collection: fn(Kind) -> Kind) -> &mut Self {
        self.kind = collection(std::mem::take(&mut self.kind));
        self
    }
}

/// Who gives an attribute its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "source"), non_exhaustive)]
pub enum Presence {
    /// The user may. If they do not, it shows the server's value.
    #[default]
    Optional,
    /// The user must.
    Required,
    /// Only the server does. Everything nested in it is computed too.
    Computed,
}

/// What an attribute tells the engine about its object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "source"), non_exhaustive)]
pub enum Role {
    /// The id that the server gives the object.
    Id,
    /// What people call it.
    Name,
    /// When it was made.
    CreatedAt,
    /// How far it has come.
    Status,
    /// A value that changes with each write, and that updates send back.
    Revision,
    /// Nothing, whatever its field is called.
    #[default]
    None,
}

/// Declares attributes one after another.
#[derive(Debug, Default)]
pub struct Attributes(pub(crate) Vec<Attribute>);

macro_rules! constructors {
    ($($name:ident $kind:ident),*) => {$(
        #[doc = concat!("Adds an optional attribute of [`Kind::", stringify!($kind), "`].")]
        pub fn $name(&mut self, name: &str) -> &mut Attribute {
            self.add(name, Kind::$kind)
        }
    )*};
}

impl Attributes {
    pub(crate) fn collect(declare: fn(&mut Self)) -> Vec<Attribute> {
        let mut attributes = Self::default();
        declare(&mut attributes);
        attributes.0
    }

    constructors! {
        string String, integer Integer, number Number, bool Bool, any Any, json Json, object Object
    }

    fn add(&mut self, name: &str, kind: Kind) -> &mut Attribute {
        let index = self.0.len();
        self.0.push(Attribute::new(name, kind));
        &mut self.0[index]
    }
}
