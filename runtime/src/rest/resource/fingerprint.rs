//! Tells an object from another that has come to its address, by its ids and its creation time.

use std::cmp::Ordering;
use std::time::Duration;

use serde_json::Value as Json;

use crate::Value;
use crate::rest::codec::{Payload, is_blank_json, scalar_text, text};
use crate::rest::model::{Kind, Role};
use crate::rest::reconcile::Fingerprint;
use crate::rest::resolved::{Field, Node, Resource};
use crate::rest::time::{self, Moment};
use crate::rest::vocabulary::{self, OBJECT_IDS, Words};

/// The objects in which an object may keep what the server knows of it.
const HOLDERS: Words = Words("metadata meta attributes system_data");
const VERSIONS: Words = Words("version revision");
const CHANGES: Words = Words("updated modified changed");
/// How a creation time is told from an id among a fingerprint's fields.
const TIME: &str = "@";
/// How the field of a digest begins, and the digest of a UUID.
const DIGEST: &str = "#";
const OF_UUID: &str = "uuid:";
/// Servers round a time differently from one answer to the next.
const ROUNDING: Duration = Duration::from_secs(1);
const FINE_ROUNDING: Duration = Duration::from_millis(2);
/// What a fingerprint has for a field that was seen to change by itself.
const UNSTEADY: &str = "";

/// The fingerprint of the object in an answer. Fields that no description tells of count too.
pub(super) fn in_payload(resource: &Resource, payload: &Payload<'_>) -> Fingerprint {
    let root = &resource.root;
    let top = payload
        .json()
        .and_then(Json::as_object)
        .into_iter()
        .flatten();
    let undeclared = top.flat_map(|(key, json)| match json.as_object() {
        Some(inside) if HOLDERS.contains(key) => {
            Vec::from_iter(inside.keys().map(|it| vec![key, it]))
        }
        _ => vec![vec![key]],
    });
    let undeclared = undeclared.filter_map(|keys| {
        let role = role_of_key(keys.last()?)?;
        let field = (keys.iter()).fold(Field::default(), |base, it| Field::parse(it).under(&base));
        is_servers(root, field.keys()).then_some((field, role))
    });
    let own_id = resource
        .own_key()
        .and_then(|it| scalar_text(payload.get(&it.read)?));
    // A time that lies beside another id, as in `owner`, is that object's.
    let is_anothers = |node: &Node| {
        let beside = payload.get(&Field::parse("../id").under(&node.read));
        let is_guessed_inside = node.model.role.is_none() && node.read.keys().len() > 1;
        is_guessed_inside && beside.is_some_and(|id| scalar_text(id) != own_id)
    };
    let declared = telling(root).filter(|(node, _)| !is_anothers(node));
    let shown = |(field, role): (Field, Role)| {
        let json = payload.get(&field).filter(|it| !is_blank_json(it))?;
        if role == Role::CreatedAt && dates_a_version(payload, &field) {
            return None;
        }
        entry(&field, role, scalar_text(json)?)
    };
    let declared = declared.filter_map(|(node, role)| shown((node.read.clone(), role)));
    Fingerprint {
        fields: declared
            .chain(undeclared.filter_map(shown).map(digested))
            .collect(),
        key: own_id.filter(|_| resource.own_key().is_some_and(|it| !it.is_secret())),
        endpoint: None,
    }
}

/// In metadata that has a version and no time of change, a creation time may be that of the latest write.
fn dates_a_version(payload: &Payload<'_>, time: &Field) -> bool {
    let holder = payload.get(&time.holder());
    let keys = holder.and_then(Json::as_object).into_iter().flatten();
    let has = |words: Words| keys.clone().any(|(key, _)| words.occur_in(key));
    keys.clone()
        .any(|(key, it)| VERSIONS.contains(key) && it.is_number())
        && !has(CHANGES)
        && time.keys().len() > 1
}

/// As much of it as state has, for an object whose private state has none.
pub(super) fn in_state(root: &Node, state: &Value) -> Fingerprint {
    let outputs = telling(root).filter(|(node, _)| node.is_output());
    let stored =
        |(node, role): (&Node, Role)| entry(&node.read, role, text(state.get(node.name()))?);
    Fingerprint {
        fields: outputs
            .filter_map(stored)
            .filter(|it| !it.1.is_empty())
            .collect(),
        ..Fingerprint::default()
    }
}

/// The attributes that are ids besides the address, or the creation time.
fn telling(root: &Node) -> impl Iterator<Item = (&Node, Role)> {
    let is_fit =
        |it: &&Node| it.is_readable() && !it.identity && !it.is_secret() && !it.model.volatile;
    let is_uuid = |it: &&Node| it.is_output() && it.model.role.is_none();
    let uuids = root.called(OBJECT_IDS).into_iter().filter(is_uuid);
    let ids = root.with_role(Role::Id).into_iter().chain(uuids);
    let mut times = root.with_role(Role::CreatedAt);
    if times.first().is_some_and(|it| it.model.role.is_some()) {
        times.truncate(1);
    }
    let times = times
        .into_iter()
        .filter(is_fit)
        .map(|it| (it, Role::CreatedAt));
    (ids.filter(is_fit).map(|it| (it, Role::Id))).chain(times)
}

fn role_of_key(key: &str) -> Option<Role> {
    let time = vocabulary::suggests(key, Role::CreatedAt).then_some(Role::CreatedAt);
    time.or(OBJECT_IDS.contains(key).then_some(Role::Id))
}

/// Whether the field at `keys` is no top-level attribute, which speaks for itself, and nothing that
/// a user can set.
fn is_servers(root: &Node, keys: &[String]) -> bool {
    let is_at = |node: &Node, keys: &[String]| {
        let own = node.read.keys();
        let folded = |key: &String| String::from_iter(vocabulary::folded(key));
        own.len() <= keys.len() && own.iter().zip(keys).all(|(a, b)| folded(a) == folded(b))
    };
    let is_free = |node: &Node| {
        let rest = &keys[node.read.keys().len()..];
        let is_plain_output =
            |it: &Node| it.is_output() && !it.is_secret() && it.model.role.is_none();
        let mut inside = node.declared().filter(|it| is_at(it, rest));
        let is_object = node.model.kind == Kind::Object && !node.is_secret();
        (node.model.variant && is_servers(node, keys))
            || (!rest.is_empty()
                && (is_object || is_plain_output(node))
                && inside.all(is_plain_output))
    };
    root.declared().filter(|it| is_at(it, keys)).all(is_free)
}

fn entry(field: &Field, role: Role, text: String) -> Option<(String, String)> {
    match role {
        Role::CreatedAt => {
            time::moment(&text).map(|_| (format!("{TIME}{}", field.pointer()), text))
        }
        // Zeros stand for an id that has yet to be given.
        _ => text
            .contains(|c| !"0-".contains(c))
            .then(|| (field.pointer(), text)),
    }
}

/// An id that no attribute declares may be a secret that nothing marks as one, so only 32 bits of
/// it are kept.
fn digested((field, text): (String, String)) -> (String, String) {
    if field.starts_with(TIME) {
        return (field, text);
    }
    let fnv = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let digest = text.to_ascii_lowercase().bytes().fold(0x811c_9dc5, fnv);
    let kind = if is_uuid(&text) { OF_UUID } else { "" };
    (format!("{DIGEST}{field}"), format!("{kind}{digest:08x}"))
}

/// When the object was made.
pub(super) fn creation(fingerprint: &Fingerprint) -> Option<Moment> {
    let mut times = fingerprint
        .fields
        .iter()
        .filter(|it| it.0.starts_with(TIME));
    times.find_map(|(_, text)| time::moment(text))
}

/// How a read compares with what is known of an object.
#[derive(Debug, Default)]
pub(super) struct Comparison {
    /// How many of its ids and times are the same.
    pub agreeing: usize,
    /// One of those is an id that no server gives twice.
    pub is_certain: bool,
    /// The fields that differ.
    pub differing: Vec<String>,
    /// It was made before the known one, and so cannot have taken its place.
    pub is_older: bool,
}

impl Comparison {
    pub fn of(known: &Fingerprint, shown: &Fingerprint) -> Self {
        let mut found = Self::default();
        let has_unique_key = known.key == shown.key && known.key.as_deref().is_some_and(is_random);
        let mut times = Vec::new();
        for (field, before) in known.fields.iter().filter(|it| it.1 != UNSTEADY) {
            match (shown.fields.get(field), field.strip_prefix(TIME)) {
                (None, _) => {}
                (Some(now), Some(field)) => times.extend(order(before, now).map(|it| (field, it))),
                (Some(now), None) if now.eq_ignore_ascii_case(before) => {
                    found.agreeing += 1;
                    found.is_certain |= is_uuid(now) || now.starts_with(OF_UUID);
                }
                (Some(_), None) => found.differing.push(field.clone()),
            }
        }
        // Several times are one sign, and none where an id has settled the matter.
        let moved = times.iter().find(|(_, order)| order.is_ne());
        match moved {
            _ if times.iter().any(|(_, order)| order.is_eq()) => found.agreeing += 1,
            Some((field, order)) if !found.is_certain && !has_unique_key => {
                found.differing.push(format!("{TIME}{field}"));
                found.is_older = order.is_gt();
            }
            _ => {}
        }
        if found.is_certain {
            found.differing.clear();
        }
        found
    }

    /// The first field that differs, as a person would call it.
    pub fn first_difference(&self) -> &str {
        let field = self.differing.first().map_or("", String::as_str);
        field.split_once('/').map_or(field, |(_, pointer)| pointer)
    }

    /// Whether nothing speaks against its being the same object.
    pub fn allows(&self) -> bool {
        self.differing.is_empty()
    }

    /// Whether something speaks for that too.
    pub fn confirms(&self) -> bool {
        self.allows() && self.agreeing > 0
    }

    /// Whether that is enough to know it at any address.
    pub fn proves(&self) -> bool {
        self.allows() && (self.is_certain || self.agreeing > 1)
    }
}

fn order(before: &str, now: &str) -> Option<Ordering> {
    let (a, b) = (time::moment(before)?, time::moment(now)?);
    let (a_time, b_time, rounding) = match fraction(before).zip(fraction(now)) {
        Some((of_a, of_b)) => (a.time + of_a, b.time + of_b, FINE_ROUNDING),
        None => (a.time, b.time, ROUNDING),
    };
    let gap = a_time.max(b_time).duration_since(a_time.min(b_time)).ok()?;
    let is_same = gap <= rounding + a.margin.abs_diff(b.margin);
    Some(if is_same {
        Ordering::Equal
    } else {
        a_time.cmp(&b_time)
    })
}

/// The part of a second that a time gives, if it goes to milliseconds.
fn fraction(text: &str) -> Option<Duration> {
    let millis = text.get(19..)?.strip_prefix('.')?.get(..3)?.parse().ok()?;
    (millis > 0).then(|| Duration::from_millis(millis))
}

/// Whether it has a long run of letters and digits, as a key does that is never given twice.
fn is_random(text: &str) -> bool {
    let is_mixed = |run: &str| {
        let changes = run
            .as_bytes()
            .windows(2)
            .filter(|it| it[0].is_ascii_digit() != it[1].is_ascii_digit());
        run.len() >= 14 && changes.count() > 2
    };
    is_uuid(text)
        || text
            .split(|c: char| !c.is_ascii_alphanumeric())
            .any(is_mixed)
}

fn is_uuid(text: &str) -> bool {
    text.len() == 36 && text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

/// `known`, brought up to date by a read of what is certainly the same object. A field that has
/// changed all the same tells nothing from then on.
pub(super) fn updated(known: &Fingerprint, shown: &Fingerprint) -> Fingerprint {
    let mut fields = known.fields.clone();
    for (field, now) in &shown.fields {
        let is_same = |before: &String| match field.starts_with(TIME) {
            true => order(before, now) == Some(Ordering::Equal),
            false => before.eq_ignore_ascii_case(now),
        };
        let is_steady = known.fields.get(field).is_none_or(is_same);
        fields.insert(
            field.clone(),
            if is_steady {
                now.clone()
            } else {
                UNSTEADY.to_owned()
            },
        );
    }
    Fingerprint {
        fields,
        key: shown.key.clone().or(known.key.clone()),
        endpoint: shown.endpoint.clone().or(known.endpoint.clone()),
    }
}
