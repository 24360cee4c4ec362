//! Three laws, over random schemas, configurations and misbehaving servers:
//!
//! 1. Every plan and result passes the client's own checks. The client here is the real one.
//! 2. The plan after an apply is empty, and the server holds what was configured.
//! 3. An outside change to a configured value that the API returns is seen.
//!
//! One provider holds many random types, so that each run of the client tries them all.
//! `TFGEN_SEEDS=5..50` tries more.

use fastrand::Rng;
use serde_json::{Map, Value as Json, json};

use super::*;

const TYPES: usize = 60;
const ROUNDS: usize = 3;

/// The ways in which one type's server misbehaves.
#[derive(Clone, Copy, Debug)]
struct Quirks {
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
struct Subject {
    attributes: Json,
    quirks: Quirks,
}

fn random_attributes(random: &mut Rng, depth: usize) -> Json {
    const KINDS: [&str; 13] = [
        "string",
        "string",
        "integer",
        "bool",
        "list(string)",
        "set(integer)",
        "map(string)",
        "json",
        "any",
        "object",
        "list(object)",
        "set(object)",
        "map(object)",
    ];
    let attributes = (0..random.usize(2..6)).map(|index| {
        let kind = KINDS[random.usize(..if depth < 2 { KINDS.len() } else { 8 })];
        let kind = if kind == "any" && depth > 0 {
            "json"
        } else {
            kind
        };
        let mut attribute = json!({"type": kind});
        match random.u8(..10) {
            _ if kind.contains("object") => {
                attribute["attributes"] = random_attributes(random, depth + 1)
            }
            0 => attribute["required"] = json!(true),
            1 if kind == "string" => attribute["computed"] = json!(true),
            2 if kind == "string" => attribute["write_only"] = json!(true),
            3 if depth == 0 => attribute["replace"] = json!(true),
            4 if depth == 0 => attribute["update_only"] = json!(true),
            _ => {}
        }
        (format!("a{index}"), attribute)
    });
    Json::Object(attributes.collect())
}

fn kind(attribute: &Json) -> &str {
    attribute["type"].as_str().unwrap()
}

fn children(attributes: &Json) -> impl Iterator<Item = (&String, &Json)> {
    attributes.as_object().unwrap().iter()
}

/// A configuration of an object, which keeps much of the `previous` one.
fn random_object(random: &mut Rng, attributes: &Json, previous: &Json) -> Json {
    let mut object = Map::new();
    for (name, attribute) in children(attributes).filter(|(_, a)| a["computed"] != true) {
        let old = &previous[name];
        match random.u8(..10) {
            // A create-only argument that is removed stays on the server, as another test shows.
            ..4 if !old.is_null() => object.insert(name.clone(), old.clone()),
            4..7 if attribute["required"] != true && attribute["replace"] != true => None,
            _ => object.insert(name.clone(), random_value(random, attribute, old)),
        };
    }
    Json::Object(object)
}

fn random_value(random: &mut Rng, attribute: &Json, previous: &Json) -> Json {
    let word = |random: &mut Rng| {
        format!(
            "{}{}",
            ["Oak", "elm", "FIR"][random.usize(..3)],
            random.u8(..4)
        )
    };
    let count = random.usize(..4);
    match kind(attribute) {
        "string" if random.u8(..8) == 0 && attribute["write_only"] != true => json!(""),
        "string" => word(random).into(),
        "integer" => random.u8(..5).into(),
        "bool" => random.bool().into(),
        "list(string)" => (0..count).map(|_| word(random)).collect(),
        "set(integer)" => (0..5).filter(|_| random.bool()).collect(),
        "map(string)" => (0..count)
            .map(|_| (format!("k{}", random.u8(..4)), word(random)))
            .collect(),
        "json" => json!({"x": random.u8(1..4)}).to_string().into(),
        "any" => json!({"x": [random.u8(1..4), word(random)]}),
        "object" => random_object(random, &attribute["attributes"], previous),
        "map(object)" => {
            let keys: Vec<_> = (0..count).map(|_| format!("k{}", random.u8(..4))).collect();
            keys.iter()
                .map(|key| {
                    (
                        key,
                        random_object(random, &attribute["attributes"], &previous[key]),
                    )
                })
                .collect()
        }
        _ => {
            let mut elements: Vec<_> = previous.as_array().cloned().unwrap_or_default();
            elements.retain(|_| random.u8(..3) > 0);
            for _ in 0..count.min(2) {
                let like = random.choice(&elements).cloned().unwrap_or_default();
                elements.insert(
                    random.usize(..=elements.len()),
                    random_object(random, &attribute["attributes"], &like),
                );
            }
            let mut seen = std::collections::HashSet::new();
            elements
                .into_iter()
                .filter(|element| seen.insert(element.to_string().to_lowercase()))
                .collect()
        }
    }
}

/// The objects in a value of a nested attribute.
fn objects_in<'a>(attribute: &Json, value: &'a mut Json) -> Vec<&'a mut Json> {
    match (kind(attribute), value) {
        ("object", object @ Json::Object(_)) => vec![object],
        ("map(object)", Json::Object(entries)) => entries.values_mut().collect(),
        ("list(object)" | "set(object)", Json::Array(elements)) => elements.iter_mut().collect(),
        _ => Vec::new(),
    }
}

/// Calls `change` on every attribute of every object, the innermost first.
fn each_attribute(attributes: &Json, object: &mut Json, change: &mut impl FnMut(&Json, &mut Json)) {
    for (name, attribute) in children(attributes) {
        let value = &mut object[name];
        for inner in objects_in(attribute, value) {
            each_attribute(&attribute["attributes"], inner, change);
        }
        change(attribute, value);
    }
    object
        .as_object_mut()
        .unwrap()
        .retain(|_, value| !value.is_null());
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

impl Subject {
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

    fn serve(&self, request: &Request, store: &mut Store) -> Reply {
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
    fn essence(&self, mut object: Json) -> Json {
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

    fn inside(&self, attribute: &Json) -> Self {
        Self {
            attributes: attribute["attributes"].clone(),
            ..*self
        }
    }

    /// Changes, in `held`, one value that `config` sets. Returns whether there was one.
    fn tamper(&self, random: &mut Rng, config: &Json, held: &mut Json) -> bool {
        let configured = children(&self.attributes)
            .filter(|(name, attribute)| !config[name].is_null() && attribute["write_only"] != true);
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
                drop(elements.remove(random.usize(..elements.len())))
            }
            ("list(string)", _) => *value = json!(["tampered"]),
            ("set(integer)", _) => *value = json!([99]),
            _ => *value = json!([{}]),
        }
        true
    }
}

fn sorted(json: &Json) -> Json {
    let mut json = json.clone();
    json.sort_all_objects();
    json
}

fn hold_to_the_laws(client: Client, seed: u64) {
    let mut random = Rng::with_seed(seed);
    let subjects: Vec<_> = (0..TYPES)
        .map(|_| {
            let [
                lowers,
                sorts,
                fills_defaults,
                omits_blanks,
                numbers_as_text,
                masks,
                replaces,
                silent_updates,
            ] = [(); 8].map(|()| random.bool());
            let quirks = Quirks {
                lowers,
                sorts,
                fills_defaults,
                omits_blanks,
                numbers_as_text,
                masks,
                replaces,
                silent_updates,
            };
            Subject {
                attributes: random_attributes(&mut random, 0),
                quirks,
            }
        })
        .collect();
    let resources = subjects.iter().enumerate().map(|(index, subject)| {
        let mut attributes = subject.attributes.clone();
        attributes["id"] = json!({"type": "string", "computed": true});
        let call = |method: &str| format!("{method} /{index}/{{id}}");
        let update = call(if subject.quirks.replaces { "PUT" } else { "PATCH" });
        let resource = json!({
            "create": format!("POST /{index}"), "read": call("GET"), "update": update, "delete": call("DELETE"),
            "identity": ["id"], "attributes": attributes,
        });
        (format!("r{index}"), resource)
    });
    let model =
        json!({"tfgen": 1, "provider": {"name": "t"}, "resources": resources.collect::<Json>()});
    let served = subjects.clone();
    let api = Api::start(move |request, store| {
        served[request
            .path
            .split('/')
            .nth(1)
            .unwrap()
            .parse::<usize>()
            .unwrap()]
        .serve(request, store)
    });

    Trial::run(client, model, api, |t| {
        let mut configs = vec![Json::Null; TYPES];
        let held = |index: usize| t.api.store().list(&format!("/{index}")).remove(0);
        let changing = || {
            let plan = t.plan();
            let changes = plan["resource_changes"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|change| change["change"]["actions"] != json!(["no-op"]));
            changes
                .map(|change| {
                    (
                        change["type"].as_str().unwrap()[3..].parse().unwrap(),
                        change["change"].clone(),
                    )
                })
                .collect::<std::collections::BTreeMap<usize, _>>()
        };
        for round in 0..ROUNDS {
            let previous = configs.clone();
            for (subject, config) in subjects.iter().zip(&mut configs) {
                *config = random_object(&mut random, &subject.attributes, config);
            }
            let blocks = configs
                .iter()
                .enumerate()
                .map(|(index, config)| (format!("t_r{index}"), json!({"w": config})));
            t.write(
                "main.tf.json",
                &json!({"resource": blocks.collect::<Json>()}).to_string(),
            );
            let case = |index: usize| {
                let Subject { attributes, quirks } = &subjects[index];
                format!(
                    "seed {seed}, round {round}, r{index}\n{quirks:?}\nschema {attributes}\nbefore {}\nconfig {}\nserver {}",
                    previous[index],
                    configs[index],
                    held(index)
                )
            };
            let settle = || {
                t.run(&["apply", "-auto-approve", "-parallelism=30"]);
                if let Some((index, change)) = changing().pop_first() {
                    panic!(
                        "the plan is not empty: {}\nfrom {}\nto {}",
                        case(index),
                        change["before"],
                        change["after"]
                    );
                }
                for (index, subject) in subjects.iter().enumerate() {
                    assert_eq!(
                        subject.essence(held(index)),
                        subject.essence(configs[index].clone()),
                        "{}",
                        case(index)
                    );
                }
            };
            settle();

            let mut tampered = Vec::new();
            for (index, subject) in subjects.iter().enumerate() {
                let mut object = held(index);
                if random.bool() && subject.tamper(&mut random, &configs[index], &mut object) {
                    t.api.store().objects.insert(
                        format!("/{index}/{}", object["id"].as_str().unwrap()),
                        object,
                    );
                    tampered.push(index);
                }
            }
            let seen = changing();
            for index in 0..TYPES {
                assert_eq!(
                    seen.contains_key(&index),
                    tampered.contains(&index),
                    "drift was misjudged: {}",
                    case(index)
                );
            }
            settle();
        }
    });
}

#[test]
fn random_providers_obey_the_laws() {
    let range = std::env::var("TFGEN_SEEDS").unwrap_or("0..2".into());
    let (first, end) = range.split_once("..").unwrap();
    for seed in first.parse::<u64>().unwrap()..end.parse().unwrap() {
        hold_to_the_laws(Client::CURRENT[seed as usize % 2], seed);
    }
}
