//! Which field a path parameter stands for. Most often the two have different names.

use crate::infer::attribute::Slot;
use crate::infer::payload::parameter_field;
use crate::infer::route::Route;
use crate::infer::shape::{Form, Shapes};
use crate::spec::Parameter;
use crate::words::{Prose, among, fold, last_word, snake};

const IDS: [&str; 8] = [
    "id",
    "uuid",
    "uid",
    "pk",
    "gid",
    "sid",
    "identifier",
    "guid",
];
const NAMES: [&str; 8] = [
    "slug", "name", "username", "login", "key", "alias", "handle", "code",
];

pub fn is_id(name: &str) -> bool {
    IDS.contains(&last_word(name))
}

/// Parts the object's `id` from an optional argument that was taken for it. The `comment_id` of a reply is another
/// comment's, which destroying must not delete.
pub fn separate_id(slots: &mut Vec<Slot>) {
    let is_mixed = |slot: &&mut Slot| {
        slot.name != "id"
            && slot
                .read
                .as_ref()
                .is_some_and(|field| &*field.field == "id")
            && slot.create.as_ref().is_some_and(|field| !field.required)
    };
    let id = slots
        .iter_mut()
        .find(is_mixed)
        .and_then(|slot| slot.read.take());
    slots.extend(id.as_ref().map(Slot::output));
}

/// The slot, and why. `strict` allows only a match by name.
pub fn find(
    shapes: &Shapes,
    slots: &[Slot],
    parameter: &Parameter,
    noun: &str,
    strict: bool,
) -> Option<(usize, &'static str)> {
    let name = parameter_field(parameter).name;
    let wanted = shapes.flat(&crate::infer::shape::Source::Schema(parameter.schema));
    let form = |slot: &Slot| {
        slot.read
            .as_ref()
            .or(slot.any())
            .map_or(Form::Object, |field| shapes.flat(&field.source).form)
    };
    let has_own_id = slots
        .iter()
        .any(|slot| slot.name == "id" && slot.read.is_some());
    let is_reference = |slot: &Slot| {
        has_own_id
            && is_id(&slot.name)
            && slot.read.is_none()
            && slot.create.as_ref().is_some_and(|field| !field.required)
    };
    let usable = |slot: &Slot| match (form(slot), wanted.form) {
        _ if !strict && is_reference(slot) => false,
        (Form::Object | Form::Array | Form::Bool, _) => false,
        (Form::String, Form::Integer) => is_id(&slot.name),
        _ => slot.create.is_some() || slot.read.is_some(),
    };
    let named = |wanted: &str| {
        let wanted = fold(wanted);
        let is_named = |slot: &Slot| {
            fold(&slot.name) == wanted
                || slot
                    .read
                    .as_ref()
                    .is_some_and(|read| !read.field.starts_with('/') && fold(&read.name) == wanted)
        };
        slots.iter().position(|slot| is_named(slot) && usable(slot))
    };
    let first = |names: &[&str]| {
        let found: Vec<_> = names.iter().filter_map(|name| named(name)).collect();
        // Of several names, the one that create takes and reads return is the one that the object goes by.
        let both = found.iter().find(|&&at| {
            slots[at].create.is_some() && slots[at].read.is_some() && !is_id(&slots[at].name)
        });
        found
            .first()
            .filter(|&&at| slots[at].name == "slug" || is_id(&slots[at].name))
            .or(both)
            .or(found.first())
            .copied()
    };
    let is_json_api = slots.iter().any(|slot| {
        slot.read
            .as_ref()
            .is_some_and(|field| field.field.starts_with("/attributes/"))
    });
    if let Some(at) = named("id").filter(|_| is_json_api && is_id(&name) && !strict) {
        return Some((at, "JSON:API addresses objects by `id`"));
    }
    let prose = Prose::new(if parameter.description.is_empty() {
        wanted.description
    } else {
        &parameter.description
    });
    if let Some(at) = named("id").filter(|_| !strict && prose.says(&["name or id", "id or name"])) {
        return Some((
            at,
            "the parameter takes a name or an id, and the id does not change",
        ));
    }
    if let Some(at) = named(&name).or_else(|| named("login").filter(|_| &*name == "username")) {
        return Some((at, "the parameter has its name"));
    }
    let endings = name.split("_or_").flat_map(|choice| {
        let tails = choice
            .match_indices('_')
            .map(move |(at, _)| &choice[at + 1..]);
        [choice].into_iter().chain(tails).chain(
            ["name", "key"]
                .into_iter()
                .filter(move |ending| choice.ends_with(ending)),
        )
    });
    let endings: Vec<_> = endings.collect();
    if let Some(at) = endings.iter().find_map(|ending| named(ending)) {
        return Some((at, "the parameter's name ends in its name"));
    }
    let noun = last_word(noun);
    let prefixed = endings
        .iter()
        .flat_map(|ending| [format!("{noun}_{ending}"), format!("{ending}_name")]);
    if let Some(at) = prefixed.filter_map(|name| named(&name)).next() {
        return Some((at, "its name is the parameter's, with the object's noun"));
    }
    if strict {
        return None;
    }
    let own_ids = [
        format!("{noun}_id"),
        format!("{noun}_uuid"),
        format!("{name}_id"),
    ];
    let ids: Vec<_> = IDS
        .iter()
        .copied()
        .chain(own_ids.iter().map(String::as_str))
        .collect();
    let own_name = format!("{noun}_name");
    let names: Vec<_> = NAMES.iter().copied().chain([own_name.as_str()]).collect();
    if among(last_word(&name), "index number") {
        return first(&["number", "index", "iid"])
            .or_else(|| first(&ids))
            .map(|at| (at, "the parameter is a number that counts objects"));
    }
    let of_form = |at: &usize| wanted.form != Form::Integer || form(&slots[*at]) != Form::String;
    let id = ids
        .iter()
        .filter_map(|name| named(name))
        .find(of_form)
        .or_else(|| first(&ids));
    if is_id(&name) {
        let bare = || first(&[name.rsplit_once('_')?.0, noun]);
        let said =
            || first(&names).filter(|_| prose.has("name slug") || last_word(&name) == "identifier");
        return id
            .or_else(said)
            .or_else(bare)
            .map(|at| (at, "the parameter is an id, and this is the object's"));
    }
    let says_id = prose.has("id identifier uuid") || among(wanted.format, "uuid");
    let says_name = prose.has("name slug username login handle")
        || among(last_word(&name), "name slug username");
    let fits_id =
        id.is_some_and(|at| wanted.form != Form::String || form(&slots[at]) != Form::Integer);
    if let Some(at) = id.filter(|_| says_id || (fits_id && !says_name)) {
        return Some((
            at,
            "the parameter names the object, and its type or description fits the id",
        ));
    }
    let by_ending = || {
        slots.iter().position(|slot| {
            usable(slot)
                && slot.name.ends_with(&format!("_{}", last_word(&name)))
                && slot.create.as_ref().is_some_and(|field| field.required)
        })
    };
    first(&names)
        .or_else(by_ending)
        .map(|at| (at, "the parameter is text that names the object"))
}

/// For `{name}`, the one returned field that is called `…_name` and is not a parent's.
pub fn by_ending(
    shapes: &Shapes,
    slots: &[Slot],
    parameter: &Parameter,
    item: &Route,
) -> Option<(usize, &'static str)> {
    let ending = format!("_{}", parameter_field(parameter).name);
    let parents: Vec<_> = item.parameters().into_iter().map(snake).collect();
    let mut found = slots.iter().enumerate().filter(|(_, slot)| {
        let is_own = slot
            .name
            .strip_suffix(&ending)
            .is_some_and(|owner| !parents.iter().any(|parent| parent.starts_with(owner)));
        let shape = slot.read.as_ref().map(|field| shapes.of(field));
        is_own && shape.is_some_and(|shape| shape.form == Form::String && !shape.deprecated)
    });
    let (at, _) = found.next().filter(|_| ending == "_name")?;
    found
        .next()
        .is_none()
        .then_some((at, "it is the object's only name"))
}

/// For a textual `{id}` where create's answer has no id at all, the field that the object must go by.
pub fn in_place_of_id<'s>(
    shapes: &Shapes,
    answer: &'s [Slot],
    parameter: &Parameter,
    noun: &str,
) -> Option<&'s Slot> {
    let wanted = shapes.schema(parameter.schema);
    let is_text = |slot: &&Slot| {
        slot.any()
            .is_some_and(|it| shapes.of(it).form == Form::String)
    };
    let named = |name: &str| answer.iter().filter(is_text).find(|slot| slot.name == name);
    let noun = last_word(noun);
    let fits = is_id(&parameter_field(parameter).name)
        && wanted.form == Form::String
        && wanted.format.is_empty()
        && !answer.iter().any(|slot| is_id(&slot.name));
    named(&format!("{}id", noun.get(..1)?))
        .or_else(|| named(noun))
        .filter(|_| fits)
}
