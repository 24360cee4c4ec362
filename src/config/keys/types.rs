//! The keys of types and attributes. A field of the model needs one line here.

use serde_json::{Map, Value as Json};
use tfgen_runtime::rest::model::{
    Action, Attribute, DataSource, EphemeralResource, Kind, Presence, Resource, Upgrade,
};

use crate::catalog::{Type, rename_attributes};
use crate::config::format::{Format, Reader, read_new};
use crate::config::named::{self, from, inherit, was};
use crate::config::record::{Key, Record, key, read_field};

/// The key for a field that holds attributes.
macro_rules! attributes {
    ($field:ident, $meaning:literal) => {
        Key {
            name: stringify!($field),
            meaning: $meaning,
            write: |it| named::write_attributes(&it.$field),
            read: |it, json, reader| named::read_attributes(&mut it.$field, json, reader),
            schema: named::schema::<Attribute>,
        }
    };
}

macro_rules! presence {
    ($name:literal, $presence:ident, $meaning:literal) => {
        Key {
            name: $name,
            meaning: $meaning,
            write: |it| (it.presence == Presence::$presence).then_some(true.into()),
            read: |it, json, reader| {
                if read_new(json, reader) {
                    it.presence = Presence::$presence;
                } else if it.presence == Presence::$presence {
                    it.presence = Presence::Optional;
                }
            },
            schema: bool::schema,
        }
    };
}

impl Record for Resource {
    const NAME: &str = "resource";
    const REQUIRED: &[&str] = &["read"];
    #[rustfmt::skip]
    const KEYS: &[Key<Self>] = &[
        key!(description, "What it is, in Markdown."),
        key!(deprecated, "Warns users against it."),
        key!(create, "The call that makes the object. Without it the object always exists, and creating the resource calls `update`."),
        key!(read, "The call that reads the object. With `items` it reads a list and picks the element that has the identity."),
        key!(update, "The call that changes the object. Without it every argument forces replacement."),
        key!(delete, "The call that removes the object. Without it, destroying only forgets."),
        key!(list, "The call that lists the objects under one parent, for `terraform query`. It needs `items`."),
        attributes!(filters, "Arguments of `list` that are not attributes of the resource."),
        key!(identity, "The top-level attributes that address the object, in path order."),
        key!(mutable_identity, "The API can change a computed part of the identity, as when a slug follows a name."),
        key!(wait, "A status in the payload of `read` to wait on after each create and update."),
        key!(lock, "A template. Writes whose locks come out equal run one at a time."),
        key!(adopt, "Creating may take over an object that already exists."),
        attributes!(attributes, "Its arguments and outputs."),
        key!(upgrades, "The steps from each earlier version of its state. `tfgen.lock` keeps these; here they only give a new crate its history."),
        key!(former_names, "Earlier names, from which `moved` blocks may come. `tfgen.lock` keeps these too."),
        from(), was(), inherit(),
    ];

    fn prepare(&mut self, map: &Map<String, Json>, reader: &mut Reader) {
        named::rename_in_type(self, map, reader);
        let renames = named::rename_nested(&mut self.filters, "filters", map, reader);
        if let Some(list) = &mut self.list {
            let mut listing = DataSource::new(std::mem::take(list));
            rename_attributes(listing.parts(), &renames);
            *list = listing.read;
        }
    }
}

impl Record for Upgrade {
    const NAME: &str = "upgrade";
    #[rustfmt::skip]
    const KEYS: &[Key<Self>] = &[
        key!(remove, "Attributes that are gone, by their paths in the older version, such as `rules.*.port`."),
        key!(rename, "New names, by path."),
        key!(convert, "Changes of type, by path, such as `string to integer`."),
        key!(custom, "Paths whose values a hook must rewrite."),
    ];
}

impl Record for DataSource {
    const NAME: &str = "data_source";
    const REQUIRED: &[&str] = &["read"];
    #[rustfmt::skip]
    const KEYS: &[Key<Self>] = &[
        key!(description, "What it reads, in Markdown."),
        key!(deprecated, "Warns users against it."),
        key!(read, "The call that reads it. With `items` and no `results`, arguments pick one element of the list."),
        key!(results, "The computed attribute that takes the whole payload, or with `items` every element."),
        attributes!(attributes, "Its arguments and outputs."),
        from(), was(), inherit(),
    ];

    fn prepare(&mut self, map: &Map<String, Json>, reader: &mut Reader) {
        named::rename_in_type(self, map, reader);
    }
}

impl Record for EphemeralResource {
    const NAME: &str = "ephemeral_resource";
    const REQUIRED: &[&str] = &["open"];
    #[rustfmt::skip]
    const KEYS: &[Key<Self>] = &[
        key!(description, "What it issues, in Markdown."),
        key!(deprecated, "Warns users against it."),
        key!(open, "The call that issues it."),
        key!(renew, "The call that extends its life, shortly before it expires."),
        key!(close, "The call that revokes it."),
        key!(expires, "The attribute that says when it expires: in seconds from now, or as a Unix or RFC 3339 time."),
        attributes!(attributes, "Its arguments and outputs."),
        from(), was(), inherit(),
    ];

    fn prepare(&mut self, map: &Map<String, Json>, reader: &mut Reader) {
        named::rename_in_type(self, map, reader);
    }
}

impl Record for Action {
    const NAME: &str = "action";
    const REQUIRED: &[&str] = &["invoke"];
    #[rustfmt::skip]
    const KEYS: &[Key<Self>] = &[
        key!(description, "What it does, in Markdown."),
        key!(deprecated, "Warns users against it."),
        key!(invoke, "The call that does it."),
        attributes!(attributes, "Its arguments. An action has no outputs."),
        from(), was(), inherit(),
    ];

    fn prepare(&mut self, map: &Map<String, Json>, reader: &mut Reader) {
        named::rename_in_type(self, map, reader);
    }
}

impl Record for Attribute {
    const NAME: &str = "attribute";
    const REQUIRED: &[&str] = &["type"];
    #[rustfmt::skip]
    const KEYS: &[Key<Self>] = &[
        Key {
            name: "type",
            meaning: "`string`, `integer`, `number`, `bool`, `object`, `any` (native HCL) or `json` (a JSON string), or `list(…)`, `set(…)` or `map(…)` of one.",
            write: |it| Some(it.kind.write()),
            read: |it, json, reader| it.kind.read(json, reader),
            schema: Kind::schema,
        },
        presence!("required", Required, "The user must set it."),
        presence!("computed", Computed, "Only the server sets it. With neither this nor `required`, it is optional."),
        key!(field, "Where it lies in bodies, if not under its name: a key, a JSON pointer, or `../key` beside the payload."),
        key!(read_field, "Its field in answers, where that differs."),
        key!(update_field, "Its field in the update's body, where that differs."),
        key!(parameter, "It goes into URLs or headers and not into bodies, though the create call does not use it."),
        key!(setting, "The provider setting that supplies it when it is not set."),
        key!(role, "What it tells the engine about the object: `id`, `name`, `created_at`, `status`, `revision` or `none`. Unset, the engine guesses from its field."),
        key!(replace, "Changing it replaces the object."),
        key!(update_only, "Only update takes it, so it is applied right after create. Top level only."),
        key!(unreturned, "Reads do not return it, so state keeps the value from the last write."),
        key!(volatile, "An output that any update may change."),
        key!(write_only, "An argument `x` also comes as `x_wo` and `x_wo_version`. It is sensitive unless `sensitive` is `false`."),
        Key {
            name: "sensitive",
            meaning: "Hides it in plans and logs.",
            write: |it| (it.sensitive || it.write_only).then_some(it.sensitive.into()),
            read: |it, json, reader| read_field(&mut it.sensitive, json, reader),
            schema: bool::schema,
        },
        key!(ordered, "The order of its elements means something, even if the server was seen to change it."),
        key!(variant, "One of several alternatives among its siblings, of which exactly one is set."),
        key!(constants, "Fields that are sent with this object; for a variant, those that identify it."),
        key!(nullable, "The API accepts null for it."),
        key!(default, "The server's default. It is sent only to clear the argument."),
        key!(clear, "The value that clears it, where neither its default, null nor an empty value does."),
        key!(values, "The values that it, or each of its elements, may have."),
        key!(minimum, "The least number allowed."),
        key!(maximum, "The greatest number allowed."),
        key!(min_length, "The fewest characters allowed."),
        key!(max_length, "The most characters allowed."),
        key!(min_items, "The fewest elements allowed."),
        key!(max_items, "The most elements allowed."),
        key!(pattern, "A regular expression to find in the text."),
        key!(example, "A sample value, in the API's form, for documentation and tests."),
        key!(deprecated, "Warns users against it."),
        key!(description, "What it means, in Markdown."),
        attributes!(attributes, "The attributes of the object that it is, or is a collection of."),
        from(), was(), inherit(),
    ];

    fn prepare(&mut self, map: &Map<String, Json>, reader: &mut Reader) {
        let says = |key| map.get(key) == Some(&Json::Bool(true));
        if says("required") && says("computed") {
            let hint = "an argument that the server fills in when it is unset needs neither";
            reader.complain("an attribute cannot be both required and computed", hint);
        }
        // Most write-only values are secrets, and showing one is the worse mistake.
        self.sensitive |= says("write_only") && !self.write_only;
        let kind = map
            .get("type")
            .and_then(Json::as_str)
            .map(str::parse::<Kind>);
        if kind.is_some_and(|kind| kind.is_ok_and(|kind| *kind.innermost() != Kind::Object)) {
            self.attributes.clear();
        }
        named::rename_nested(&mut self.attributes, "attributes", map, reader);
    }
}
