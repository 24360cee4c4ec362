//! The keys of `tfgen.yaml` that a description gives with `x-tfgen`.

use serde_json::{Map, Value as Json};
use tfgen_runtime::rest::model::{Attribute, Call, DataSource, Presence, Resource};

use super::spread::{Spread, find};
use crate::annotations::OWN_KEY;
use crate::catalog::{Entry, TypeKind};
use crate::config::record::Record;
use crate::config::stated::overrides;
use crate::report::{Diagnostic, Place};

/// Those that steer inference, which has read them.
const READ_ALREADY: [&str; 3] = ["name", "resource", "step"];
/// Those of an attribute that say what a value is, and so hold where users do not set it.
const OF_VALUES: [&str; 10] = [
    "type",
    "field",
    "read_field",
    "sensitive",
    "description",
    "deprecated",
    "role",
    "volatile",
    "as_list",
    "aliases",
];

/// The value of one `x-tfgen`, for one of the things that come from where it stands.
#[derive(Clone, Debug)]
pub struct Annotation {
    pub kind: TypeKind,
    /// The type's name, as inference has it.
    pub name: String,
    pub subject: Subject,
    pub keys: Json,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Subject {
    /// The schema of the type's object.
    Object,
    /// The operation of the call under this key.
    Call(&'static str),
    /// The attribute at this path.
    Attribute(String),
}

pub(super) fn expand(spread: &mut Spread, annotations: &[Annotation]) {
    for it in annotations {
        let mut all = spread.inferred.iter().copied();
        let Some(entry) = all.find(|own| own.kind() == it.kind && own.name == it.name) else {
            continue;
        };
        let path = vec![it.kind.section().to_owned(), spread.name_of(entry)];
        let Some(keys) = it.keys.as_object() else {
            let error = Diagnostic::new("wrong-value", "expected a mapping, or `false`");
            spread.errors.push(error.at(&it.place));
            continue;
        };
        spread.errors.extend(mistakes(it, keys));
        let mut keys = keys.clone();
        keys.retain(|key, _| !READ_ALREADY.contains(&&**key));
        match &it.subject {
            Subject::Object => {
                keys.retain(|key, _| {
                    key != "attributes" && (has::<Resource>(key) || !has::<Attribute>(key))
                });
                spread.annotate(&path, keys, &it.place);
            }
            Subject::Call(step) => of_call(spread, it, entry, (path, step), keys),
            Subject::Attribute(inner) => of_attribute(spread, it, entry, (path, inner), keys),
        }
    }
}

/// Those in the keys that never reach the reader of `tfgen.yaml`.
fn mistakes(it: &Annotation, keys: &Map<String, Json>) -> Vec<Diagnostic> {
    let owner = it.place.pointer.rsplit('/').nth(2).unwrap_or_default();
    let is_entry = !it.place.pointer.ends_with(OWN_KEY);
    let mistake = |(key, value): (&String, &Json)| {
        let is_name = value
            .as_str()
            .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_alphabetic()));
        let (code, message) = match &**key {
            "from" => ("unknown-key", "`from` has no use here, and `name` renames"),
            "name" | "attributes" if is_entry => {
                ("unknown-key", "this key must stand on the property itself")
            }
            "name" | "resource" if !is_name => {
                ("wrong-value", "expected a name that starts with a letter")
            }
            "attributes" if !value.is_object() && !matches!(it.subject, Subject::Call(_)) => {
                ("wrong-value", "expected a mapping")
            }
            key if (is_entry || owner == "properties")
                && !READ_ALREADY.contains(&key)
                && !has::<Attribute>(key)
                && has::<Resource>(key) =>
            {
                (
                    "unknown-key",
                    "this is a key of a type, and not of an attribute",
                )
            }
            _ => return None,
        };
        Some(Diagnostic::new(code, message).at(&it.place.child(key)))
    };
    keys.iter().filter_map(mistake).collect()
}

fn has<T: Record>(key: &str) -> bool {
    T::keys().any(|it| it.name == key)
}

/// The keys that no call has are the type's. A data source leaves those to a resource that shares
/// its operation.
fn of_call(
    spread: &mut Spread,
    it: &Annotation,
    entry: Entry,
    (path, step): (Vec<String>, &str),
    keys: Map<String, Json>,
) {
    let (of_call, mut of_type): (Map<_, _>, Map<_, _>) =
        keys.into_iter().partition(|(key, _)| has::<Call>(key));
    let call = entry.main_call().map(ToString::to_string);
    let shares_it = |other: &Entry| {
        other.resource().is_some()
            && other
                .calls()
                .iter()
                .any(|it| Some(it.1.to_string()) == call)
    };
    if it.kind == TypeKind::DataSource && spread.inferred.iter().any(shares_it) {
        of_type.retain(|key, _| has::<DataSource>(key) && !has::<Resource>(key));
    }
    spread.annotate(
        &[&path[..], &[step.to_owned()]].concat(),
        of_call,
        &it.place,
    );
    spread.annotate(&path, of_type, &it.place);
}

fn of_attribute(
    spread: &mut Spread,
    it: &Annotation,
    entry: Entry,
    (mut path, inner): (Vec<String>, &str),
    mut keys: Map<String, Json>,
) {
    let (mut stated, mut attributes) =
        (&spread.config.tree[&path[0]][&path[1]], entry.attributes());
    let mut is_output = false;
    for name in inner.split('.') {
        let Some(attribute) = find(attributes, name) else {
            return;
        };
        let (own, entry) = overrides(&stated["attributes"], name);
        path.extend(["attributes".to_owned(), own.to_owned()]);
        is_output |= attribute.presence == Presence::Computed;
        (stated, attributes) = (entry, &attribute.attributes);
    }
    // A vendor who says who sets a resource's attribute means that for what was taken for an output too.
    let is_made_argument =
        it.kind == TypeKind::Resource && keys.get("computed") == Some(&false.into());
    let only_values = (is_output && !is_made_argument) || it.kind != TypeKind::Resource;
    keys.retain(|key, _| match has::<Attribute>(key) {
        true => {
            !["attributes", "from"].contains(&&**key)
                && (!only_values || OF_VALUES.contains(&&**key))
        }
        false => !has::<Resource>(key),
    });
    spread.annotate(&path, keys, &it.place);
}
