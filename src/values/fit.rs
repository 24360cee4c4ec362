//! Brings a value into the form that a schema declares, as a server does on its way in and out.

use serde_json::{Map, Value as Json, json};

use super::check::is_of;
use super::{Nulls, View, Wish, text_of};
use crate::spec::{Additional, Type};

/// The keys by which an object is referred to, best first.
const REFERENCES: [&str; 9] = [
    "id", "value", "gid", "uuid", "pk", "slug", "key", "name", "login",
];
/// How deep required objects are made up, since they may be recursive.
const MAX_FILLED: usize = 5;

/// A key without case or punctuation.
pub fn folded(key: &str) -> String {
    let letters = key.chars().filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

impl View<'_> {
    /// Gives types to a value from a URL or a form, in which every scalar is text.
    pub fn typed(&self, json: &Json) -> Json {
        let readings = self.alternatives().into_iter().map(|view| {
            let typed = view.typed_settled(json);
            (view.check_settled(&typed, Nulls::AreValues).is_ok(), typed)
        });
        let best = readings.min_by_key(|(fits, _)| !fits);
        best.map_or_else(|| json.clone(), |(_, typed)| typed)
    }

    fn typed_settled(&self, json: &Json) -> Json {
        let each = |elements: Vec<&Json>| {
            let view = self.element();
            elements.into_iter().map(|it| view.typed(it)).collect()
        };
        match (self.kind(), json) {
            (Some(Type::Array), Json::String(text)) if text.is_empty() => json!([]),
            (Some(Type::Object), Json::String(text)) if text.is_empty() => json!({}),
            (Some(Type::Array), Json::Array(elements)) => each(elements.iter().collect()),
            (Some(Type::Array), Json::Object(indexed)) => each(indexed.values().collect()),
            (Some(Type::Array), _) => each(vec![json]),
            (Some(Type::String) | None, Json::String(_)) => json.clone(),
            (_, Json::String(text)) => text.parse().unwrap_or_else(|_| json.clone()),
            (_, Json::Object(entries)) => {
                let entry = |(key, json): (&String, _)| {
                    let view = self.property(key).unwrap_or_else(|| self.element());
                    (key.clone(), view.typed(json))
                };
                Json::Object(entries.iter().map(entry).collect())
            }
            _ => json.clone(),
        }
    }

    /// A request's value without the fields that the schema does not declare or marks read-only.
    pub fn taken(&self, json: &Json) -> Json {
        let alternatives = self.alternatives();
        match json {
            Json::Array(elements) => {
                let view = self.nearest(json).element();
                elements.iter().map(|it| view.taken(it)).collect()
            }
            Json::Object(entries) => {
                let nearest = self.nearest(json);
                let entry = |(key, json): (&String, &Json)| {
                    let mut views = [&nearest].into_iter().chain(&alternatives);
                    let view = views.find_map(|it| it.property(key));
                    let view = view.or_else(|| nearest.is_open().then(|| nearest.element()))?;
                    (!view.is_read_only()).then(|| (key.clone(), view.taken(json)))
                };
                Json::Object(entries.iter().filter_map(entry).collect())
            }
            _ => json.clone(),
        }
    }

    /// The alternative that is most like `json`.
    pub fn nearest(&self, json: &Json) -> Self {
        let mut alternatives = self.alternatives();
        if alternatives.len() > 1 {
            alternatives.sort_by_cached_key(|view| std::cmp::Reverse(view.likeness(json, 3)));
        }
        alternatives.swap_remove(0)
    }

    fn likeness(&self, json: &Json, depth: usize) -> i64 {
        const MISMATCH: i64 = -100;
        match json {
            Json::Null => 0,
            _ if self.kind().is_some_and(|kind| !is_of(kind, json)) => MISMATCH / 10,
            Json::Object(entries) if depth > 0 => {
                let entry = |(key, json): (&String, &Json)| match self.property(key) {
                    _ if json.is_null() => 0,
                    _ if self.tag().is_some_and(|it| it.0 == key && json == it.1) => -MISMATCH,
                    Some(view) => {
                        let views = view.alternatives().into_iter();
                        2 + (views.map(|it| it.likeness(json, depth - 1)).max()).unwrap_or(0)
                    }
                    None => 0,
                };
                let is_whole = self.required().iter().all(|it| entries.contains_key(*it));
                entries.iter().map(entry).sum::<i64>() + i64::from(is_whole)
            }
            _ if self.values().is_empty() || self.values().contains(json) => 0,
            _ => MISMATCH,
        }
    }

    /// A stored value as an answer has it: only declared fields, each of its declared type, and
    /// defaults or blanks for those that it lacks.
    pub fn shown(&self, json: &Json) -> Json {
        self.show(json, MAX_FILLED)
    }

    fn show(&self, json: &Json, depth: usize) -> Json {
        let view = self.nearest(json);
        let kind = view
            .kind()
            .or(view.has_properties().then_some(Type::Object));
        match (kind, json) {
            (None, _) | (_, Json::Null) => json.clone(),
            (Some(Type::Array), Json::Array(elements)) => {
                let element = view.element();
                elements.iter().map(|it| element.show(it, depth)).collect()
            }
            (Some(Type::Array), _) => json!([view.element().show(json, depth)]),
            (Some(Type::Object), Json::Object(entries)) => {
                let mut shown = view.show_object(entries, depth);
                // An object may have the fields of several variants.
                let is_closed = view.any(|part| part.additional == Additional::Forbidden);
                let others = if is_closed {
                    Vec::new()
                } else {
                    self.alternatives()
                };
                for (key, json) in entries
                    .iter()
                    .filter(|it| others.len() > 1 && !it.1.is_null())
                {
                    let other = others.iter().find_map(|it| it.property(key));
                    if let Some(other) = other.filter(|it| !it.any(|part| part.write_only)) {
                        shown.entry(key).or_insert_with(|| other.show(json, depth));
                    }
                }
                shown.into()
            }
            (Some(Type::Object), Json::Array(_)) if view.property("data").is_some() => {
                view.show(&json!({"data": json}), depth)
            }
            (_, Json::Array(elements)) => view.show(elements.first().unwrap_or_default(), depth),
            (Some(Type::Object), _) => {
                let declared = |key: &&str| view.property(key).is_some();
                let mut keys = REFERENCES.into_iter().filter(declared);
                let holds = |key: &&str| view.property(key).is_some_and(|it| it.accepts(json));
                let key = keys.clone().find(holds).or(keys.next());
                view.show(&json!({key.unwrap_or("id"): json}), depth)
            }
            (Some(_), Json::Object(entries)) => {
                let reference = REFERENCES.iter().find_map(|key| entries.get(*key));
                view.show(reference.unwrap_or(&json.to_string().into()), depth)
            }
            (Some(kind), _) if is_of(kind, json) => json.clone(),
            (Some(kind), _) => {
                let typed = view.typed_settled(&text_of(json).into());
                Some(typed).filter(|it| is_of(kind, it)).unwrap_or_default()
            }
        }
    }

    fn show_object(&self, entries: &Map<String, Json>, depth: usize) -> Map<String, Json> {
        let properties = self.properties();
        let held = || entries.iter().filter(|(_, json)| !json.is_null());
        let undeclared = || held().filter(|(key, _)| !properties.contains_key(key.as_str()));
        let respelled: Vec<_> = undeclared().map(|(key, it)| (folded(key), it)).collect();
        let mut shown = Map::new();
        for (&key, view) in &properties {
            let stored = entries.get(key).filter(|it| !it.is_null()).or_else(|| {
                let key = (!respelled.is_empty()).then(|| folded(key))?;
                respelled.iter().find(|it| it.0 == key).map(|it| it.1)
            });
            let json = match stored.map(|json| view.show(json, depth)) {
                _ if view.any(|part| part.write_only) => None,
                Some(json) if !json.is_null() => Some(json),
                _ => (view.default_value().filter(|it| view.accepts(it)).cloned())
                    .or_else(|| self.requires(key).then(|| view.blank(key, depth))),
            };
            shown.extend(json.map(|json| (key.to_owned(), json)));
        }
        if self.is_open() {
            let view = self.element();
            shown.extend(undeclared().map(|(key, json)| (key.clone(), view.show(json, depth))));
        }
        shown
    }

    /// The value of a required field that nothing has set.
    fn blank(&self, name: &str, depth: usize) -> Json {
        let view = self.nearest(&Json::Null);
        let blanks = [Json::Null, json!(""), json!(0), json!([])];
        let blanks = blanks.into_iter().chain([json!(name == "success")]);
        let (seed, unique) = (1, false);
        match blanks.into_iter().find(|it| self.accepts(it)) {
            Some(blank) => blank,
            None if depth == 0 => Json::Null,
            None if view.kind() == Some(Type::Object) => view.show(&json!({}), depth - 1),
            None => (self.sample(Wish { name, seed, unique })).unwrap_or_default(),
        }
    }
}
