//! One random type and its server: how that misbehaves, and what it must hold all the same.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::attributes::{children, each_attribute, kind};
use super::random::random_attributes;
use crate::support::api::{Reply, Request, Store};

/// The ways in which one type's server misbehaves.
#[derive(Clone, Copy, Debug)]
pub struct Quirks {
    lowers: bool,
    sorts: bool,
    fills_defaults: bool,
    omits_blanks: bool,
    numbers_as_text: bool,
    masks: bool,
    replaces: bool,
    silent_updates: bool,
}

/// A random type: its attributes as `tfgen.yaml` has them, and its server.
#[derive(Clone)]
pub struct Subject {
    pub attributes: Json,
    pub quirks: Quirks,
}

impl Subject {
    pub fn random(random: &mut Rng) -> Self {
        let quirks = Quirks {
            lowers: random.bool(),
            sorts: random.bool(),
            fills_defaults: random.bool(),
            omits_blanks: random.bool(),
            numbers_as_text: random.bool(),
            masks: random.bool(),
            replaces: random.bool(),
            silent_updates: random.bool(),
        };
        let attributes = random_attributes(random, 0);
        Self { attributes, quirks }
    }

    /// Its entry in `tfgen.yaml`, with its objects under `/{index}`.
    pub fn resource(&self, index: usize) -> Json {
        let mut attributes = self.attributes.clone();
        attributes["id"] = json!({"type": "string", "computed": true});
        let call = |method: &str| format!("{method} /{index}/{{id}}");
        json!({
            "create": format!("POST /{index}"),
            "read": call("GET"),
            "update": call(if self.quirks.replaces { "PUT" } else { "PATCH" }),
            "delete": call("DELETE"),
            "identity": ["id"],
            "attributes": attributes,
        })
    }

    /// What the server makes of an object that it is given.
    fn store(&self, object: &mut Json) {
        let quirks = self.quirks;
        each_attribute(&self.attributes, object, &mut |attribute, value| match (
            kind(attribute),
            &mut *value,
        ) {
            _ if attribute["write_only"] == true => {}
            ("string", _) if attribute["computed"] == true => *value = json!("output"),
            ("string", Json::String(text)) if quirks.lowers => *text = text.to_lowercase(),
            ("string", Json::Null) if quirks.fills_defaults => *value = json!("default"),
            ("list(string)", Json::Null) if quirks.fills_defaults => *value = json!([]),
            (_, Json::Array(elements)) if quirks.sorts => elements.sort_by_key(Json::to_string),
            _ => {}
        });
    }

    /// What the server shows of an object that it holds.
    fn show(&self, object: &mut Json) {
        let quirks = self.quirks;
        each_attribute(
            &self.attributes,
            object,
            &mut |attribute, value| match kind(attribute) {
                _ if attribute["write_only"] == true => {
                    *value = (quirks.masks && !value.is_null()).then_some("***").into()
                }
                _ if quirks.omits_blanks && is_blank(value) => *value = Json::Null,
                "integer" if quirks.numbers_as_text && !value.is_null() => {
                    *value = value.to_string().into()
                }
                _ => {}
            },
        );
    }

    pub fn serve(&self, request: &Request, store: &mut Store) -> Reply {
        let mut body = request.json.clone();
        if let Some(held) = store
            .objects
            .get(&request.path)
            .filter(|_| request.method == "PUT")
        {
            for (name, _) in children(&self.attributes).filter(|(_, a)| a["replace"] == true) {
                assert!(
                    body.get(name).is_none(),
                    "an update sent a create-only argument"
                );
                body[name] = held[name].clone();
            }
        }
        let reply = store.crud(&request.with(body));
        let Some(id) = reply.json["id"].as_str() else {
            return reply;
        };
        let collection = request.path.split('/').nth(1).unwrap();
        let held = store
            .objects
            .get_mut(&format!("/{collection}/{id}"))
            .unwrap();
        self.store(held);
        if self.quirks.silent_updates && matches!(&*request.method, "PUT" | "PATCH") {
            return Reply::empty(204);
        }
        Reply::new(reply.status, held.clone()).showing(|object| self.show(object))
    }

    /// An object without what neither side promises: defaults, blanks, outputs, case and order.
    pub fn essence(&self, mut object: Json) -> Json {
        object.as_object_mut().unwrap().remove("id");
        each_attribute(&self.attributes, &mut object, &mut |attribute, value| {
            match (kind(attribute), &mut *value) {
                ("json", Json::String(text)) => *value = serde_json::from_str(text).unwrap(),
                ("string", Json::String(text)) => *text = text.to_lowercase(),
                (_, Json::Array(elements)) => {
                    elements.sort_by_key(|element| sorted(element).to_string())
                }
                _ => {}
            }
            if is_blank(value) || *value == "default" || attribute["computed"] == true {
                *value = Json::Null;
            }
        });
        object
    }

    /// Takes from `held` the secrets that `config` lacks, if only a guess could have cleared them.
    pub fn forget_secrets(&self, config: &Json, held: &mut Json) {
        let Some(fields) = held.as_object_mut().filter(|_| !self.quirks.replaces) else {
            return;
        };
        for (name, attribute) in children(&self.attributes) {
            if attribute["write_only"] == true && config[name].is_null() {
                fields.remove(name);
            } else if let ("object", Some(inner)) = (kind(attribute), fields.get_mut(name)) {
                self.inside(attribute).forget_secrets(&config[name], inner);
            }
        }
    }

    fn inside(&self, attribute: &Json) -> Self {
        Self {
            attributes: attribute["attributes"].clone(),
            ..*self
        }
    }

    /// Changes, in `held`, one value that `config` sets and an update can. Returns whether there was one.
    pub fn tamper(&self, random: &mut Rng, config: &Json, held: &mut Json) -> bool {
        let configured = children(&self.attributes)
            .filter(|(name, attribute)| !config[name].is_null() && attribute["write_only"] != true)
            .filter(|(_, attribute)| attribute["replace"] != true);
        let Some((name, attribute)) = random.choice(configured.collect::<Vec<_>>()) else {
            return false;
        };
        let value = &mut held[name];
        match (kind(attribute), &mut *value) {
            ("string", _) => *value = json!("tampered"),
            ("integer", _) => *value = json!(99),
            ("bool", _) => *value = json!(*value != true),
            ("json" | "any", _) => value["x"] = json!("tampered"),
            ("map(string)", _) => value["intruder"] = json!("tampered"),
            ("map(object)", _) => value["intruder"] = json!({}),
            ("object", _) => return self.inside(attribute).tamper(random, &config[name], value),
            // Elements that the server shows alike are one element of a set.
            ("set(object)", Json::Array(elements)) if !elements.is_empty() => {
                let inner = self.inside(attribute);
                let removed = inner.essence(random.choice(&*elements).unwrap().clone());
                elements.retain(|element| inner.essence(element.clone()) != removed);
            }
            (_, Json::Array(elements)) if !elements.is_empty() => {
                elements.remove(random.usize(..elements.len()));
            }
            ("list(string)", _) => *value = json!(["tampered"]),
            ("set(integer)", _) => *value = json!([99]),
            _ => *value = json!([{}]),
        }
        true
    }
}

fn is_blank(value: &Json) -> bool {
    [
        json!(null),
        json!(""),
        json!(false),
        json!(0),
        json!([]),
        json!({}),
    ]
    .contains(value)
}

fn sorted(json: &Json) -> Json {
    let mut json = json.clone();
    json.sort_all_objects();
    json
}
