//! Fills the templates of paths, queries, headers and cookies. A value is only ever text in them.

use serde_json::Value as Json;

use super::Failure;
use super::style::{Escaping, Pair, Styled, flattened};
use crate::Value;
use crate::rest::codec::{Writing, encode, is_blank_json, scalar_text, text};
use crate::rest::model::Style;
use crate::rest::resolved::{Call, Node, Part, Placeholder, Template, WRITE_ONLY};
use crate::rest::settings::Settings;

/// Where placeholders get their values.
#[derive(Clone, Copy)]
pub(crate) struct Sources<'a> {
    pub attributes: &'a Value,
    pub settings: &'a Settings,
}

impl<'a> Sources<'a> {
    pub(super) fn of_settings(settings: &'a Settings) -> Self {
        let attributes = &Value::Null;
        Self {
            attributes,
            settings,
        }
    }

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
}

/// The path and parameters of one call.
#[derive(Clone, Copy)]
pub(super) struct Parameters<'a> {
    pub call: &'a Call,
    /// It knows the API's names for what lies in an object.
    pub root: &'a Node,
    pub sources: Sources<'a>,
}

impl Parameters<'_> {
    /// The path, in which no value can change the route.
    pub fn path(self) -> Result<String, Failure> {
        self.call.path.fill(|it| {
            let style = self.call.style("path", &it.name);
            let json = self.json(it, style).filter(is_addressable);
            let json = json.ok_or_else(|| unaddressable(&it.source, self.call))?;
            match scalar_text(&json).filter(|_| it.starred) {
                Some(text) => segments(&text).ok_or_else(|| unaddressable(&it.source, self.call)),
                None => styled(&it.name, &json, style.unwrap_or_default(), Escaping::Url).text(),
            }
        })
    }

    pub fn query(self) -> Result<Vec<Pair>, Failure> {
        self.pairs("query", &self.call.query, Escaping::Url)
    }

    pub fn cookies(self) -> Result<Vec<Pair>, Failure> {
        self.pairs("cookie", &self.call.cookies, Escaping::Cookie)
    }

    pub fn headers(self) -> Result<Vec<Pair>, Failure> {
        let mut headers = Vec::new();
        for (name, template) in &self.call.headers {
            let style = self.call.style("header", name);
            if let Some(json) = self.value(template, style) {
                let value = styled(name, &json, style.unwrap_or_default(), Escaping::None);
                headers.push((name.clone(), value.text()?));
            }
        }
        Ok(headers)
    }

    fn pairs(
        self,
        place: &str,
        templates: &[(String, Template)],
        escaping: Escaping,
    ) -> Result<Vec<Pair>, Failure> {
        let mut pairs = Vec::new();
        for (name, template) in templates {
            let style = self.call.style(place, name);
            let Some(json) = self.value(template, style) else {
                continue;
            };
            let repeats = template.placeholders().any(|it| it.starred);
            let is_spread = match style {
                None => json.is_object() || repeats,
                Some(style) => matches!(style, Style::FormExploded | Style::DeepObject),
            };
            match style {
                // It has no element to repeat the name for.
                _ if is_spread && scalar_text(&json).is_none() && is_blank_json(&json) => {}
                None if is_spread => pairs.extend(flattened(name, &json, false, escaping)),
                _ => {
                    pairs.extend(styled(name, &json, style.unwrap_or_default(), escaping).pairs()?)
                }
            }
        }
        Ok(pairs)
    }

    /// A lone placeholder keeps its structure, and anything else is text.
    fn value(self, template: &Template, style: Option<Style>) -> Option<Json> {
        match &template.parts[..] {
            [Part::Placeholder(only)] => self.json(only, style),
            _ => self.sources.fill(template).map(Json::from),
        }
    }

    fn json(self, placeholder: &Placeholder, style: Option<Style>) -> Option<Json> {
        let value = self.sources.get(&placeholder.source);
        if let Some(text) = text(&value).filter(|_| style != Some(Style::Json)) {
            return Some(text.into());
        }
        let mut json = match self.root.child(&placeholder.source) {
            _ if value.is_null() || value.is_unknown() => return None,
            Some(node) => encode(node.shape(), &value, Writing::Create),
            None => value.to_json(),
        };
        if style != Some(Style::Json) {
            drop_nulls(&mut json);
        }
        Some(json)
    }
}

fn styled<'a>(name: &'a str, json: &'a Json, style: Style, escaping: Escaping) -> Styled<'a> {
    Styled {
        name,
        json,
        style,
        escaping,
    }
}

fn drop_nulls(json: &mut Json) {
    match json {
        Json::Array(elements) => {
            elements.retain(|it| !it.is_null());
            elements.iter_mut().for_each(drop_nulls);
        }
        Json::Object(entries) => {
            entries.retain(|_, it| !it.is_null());
            entries.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}

/// Servers and URL parsers resolve dots even when they are escaped.
fn is_addressable(json: &Json) -> bool {
    let stays = |text: &str| !text.split(['/', '\\']).any(|it| matches!(it, "." | ".."));
    match json {
        Json::String(text) => !text.is_empty() && stays(text),
        Json::Array(elements) => !elements.is_empty() && elements.iter().all(is_addressable),
        Json::Object(entries) => {
            let is_fit = |(key, it): (&String, &Json)| stays(key) && is_addressable(it);
            !entries.is_empty() && entries.iter().all(is_fit)
        }
        _ => true,
    }
}

/// A value as escaped segments of a path, unless one of them is empty.
fn segments(value: &str) -> Option<String> {
    let segments = value.trim_end_matches('/').split('/');
    let escaped = segments.map(|it| (!it.is_empty()).then(|| Escaping::Url.apply(it)));
    Some(escaped.collect::<Option<Vec<_>>>()?.join("/"))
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
        let (call, root) = (&Call::new(&model::Call::get(template)), &Node::default());
        let parameters = Parameters {
            call,
            root,
            sources,
        };
        parameters.path().ok()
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
