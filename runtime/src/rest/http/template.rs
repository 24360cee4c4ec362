//! Fills the templates of paths, queries and headers. A value is only ever text in them.

use super::Failure;
use super::body::{escape, flatten};
use crate::Value;
use crate::rest::codec::text;
use crate::rest::resolved::{Call, Part, Template, WRITE_ONLY};
use crate::rest::settings::Settings;

/// Where placeholders get their values.
#[derive(Clone, Copy)]
pub(crate) struct Sources<'a> {
    pub attributes: &'a Value,
    pub settings: &'a Settings,
}

impl Sources<'_> {
    /// The attribute of this name, or else the setting.
    pub(super) fn get(self, name: &str) -> Value {
        match self.attributes.as_map() {
            Some(all) if all.contains_key(name) => self.attribute(name),
            _ => self.settings.get(name).into(),
        }
    }

    /// An attribute's value in either of its forms.
    pub(super) fn attribute(self, name: &str) -> Value {
        match self.attributes.get(name) {
            value if value.is_null() => self.attributes.get(&format!("{name}{WRITE_ONLY}")).clone(),
            value => value.clone(),
        }
    }

    /// A template as plain text, unless a placeholder has no value.
    pub fn fill(self, template: &Template) -> Option<String> {
        let filled = template.fill(|it| joined(&self.get(&it.source)).ok_or(()));
        filled.ok()
    }

    /// A call's path, in which no value can change the route.
    pub(super) fn path(self, call: &Call) -> Result<String, Failure> {
        call.path.fill(|it| {
            let value = joined(&self.get(&it.source)).unwrap_or_default();
            let segments = segments(&value, it.starred);
            Ok(segments
                .ok_or_else(|| unaddressable(&it.source, call))?
                .join("/"))
        })
    }

    /// The pairs that one query parameter gives.
    pub(super) fn query(self, name: &str, template: &Template) -> Vec<(String, String)> {
        if let [Part::Placeholder(only)] = &template.parts[..] {
            let value = self.get(&only.source);
            if value.as_map().is_some() || (only.starred && value.as_list().is_some()) {
                let mut pairs = Vec::new();
                flatten(name, &value.to_json(), false, &mut pairs);
                pairs.retain(|(_, value)| !value.is_empty());
                return pairs;
            }
        }
        Vec::from_iter(self.fill(template).map(|value| (name.to_owned(), value)))
    }
}

/// A value as escaped segments of a path, unless it could change the route.
fn segments(value: &str, starred: bool) -> Option<Vec<String>> {
    let segments = if starred {
        value.trim_end_matches('/').split('/').collect()
    } else {
        vec![value]
    };
    // Servers and URL parsers resolve dots even when they are escaped.
    let climbs = value
        .split(['/', '\\'])
        .any(|part| matches!(part, "." | ".."));
    if climbs || segments.contains(&"") {
        return None;
    }
    Some(segments.into_iter().map(escape).collect())
}

fn unaddressable(name: &str, call: &Call) -> Failure {
    let detail = format!(
        "`{name}` is part of the URL of {call}, so it cannot be unset or empty, or hold `.` or \
         `..` as a segment."
    );
    Failure::new(format!("`{name}` cannot address the object"), detail)
}

fn joined(value: &Value) -> Option<String> {
    match value.as_list() {
        Some(elements) => Some(Vec::from_iter(elements.iter().filter_map(text)).join(",")),
        None => text(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rest::model;

    fn filled(template: &str, value: &str) -> Option<String> {
        let sources = Sources {
            attributes: &Value::object([("id", value)]),
            settings: &Settings::default(),
        };
        sources.path(&Call::new(&model::Call::get(template))).ok()
    }

    #[test]
    fn no_value_changes_the_route() {
        assert_eq!(
            filled("/a/{id}#v2", "x/y?z#%").as_deref(),
            Some("/a/x%2Fy%3Fz%23%25")
        );
        assert_eq!(filled("/a/{id*}", "x/y z").as_deref(), Some("/a/x/y%20z"));
        for value in ["", ".", "..", "x/../y"] {
            assert_eq!(filled("/a/{id}", value), None, "{value}");
            assert_eq!(filled("/a/{id*}", value), None, "{value}");
        }
    }
}
