//! One kind of object on a random server: its description, how it really behaves, and the difference.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::field::{ANYWHERE, AT_THE_TOP, Field, Habit};
use crate::support::api::{Reply, Request, Store};

const FIELDS: [&str; 6] = ["alpha", "bravo", "delta", "kilo", "lima", "oscar"];
const PAGE_SIZE: usize = 20;
/// A new object refuses updates until it has been read this often.
const WARMING_READS: u64 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
enum SecondCreate {
    IsRefused,
    MakesAnother,
    Overwrites,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Deleted {
    Missing,
    Forbidden,
    Marked,
}

#[derive(Clone, Debug)]
pub struct Kind {
    pub name: &'static str,
    pub fields: Vec<Field>,
    is_put: bool,
    /// Its update resets what it leaves out.
    resets: bool,
    second_create: SecondCreate,
    deleted: Deleted,
    first_page: usize,
    warms_up: bool,
    has_checksum: bool,
}

impl Kind {
    pub fn random(name: &'static str, random: &mut Rng) -> Self {
        let mut habits = [&ANYWHERE[..], &AT_THE_TOP].concat();
        random.shuffle(&mut habits);
        let field = |(name, habit)| Field {
            name,
            habit,
            is_nested: ANYWHERE.contains(&habit)
                && habit != Habit::Needless
                && habit != Habit::OnlyGrows
                && random.u8(..3) == 0,
        };
        let mut fields = Vec::from_iter(FIELDS.into_iter().zip(habits).map(field));
        let plain = |(name, is_nested)| Field {
            name,
            habit: Habit::Plain,
            is_nested,
        };
        fields.extend([("note", false), ("remark", true)].map(plain));
        let second = [
            SecondCreate::IsRefused,
            SecondCreate::MakesAnother,
            SecondCreate::Overwrites,
        ];
        Self {
            name,
            fields,
            is_put: random.bool(),
            resets: random.bool(),
            second_create: random.choice(second).unwrap(),
            deleted: random
                .choice([Deleted::Missing, Deleted::Forbidden, Deleted::Marked])
                .unwrap(),
            first_page: random.usize(..2),
            warms_up: random.u8(..3) == 0,
            has_checksum: random.bool(),
        }
    }

    pub fn collection(&self) -> String {
        format!("/{}s", self.name)
    }

    fn schema(&self, is_in: impl Fn(&Field) -> bool) -> Json {
        let mut schema = json!({"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}}});
        for field in self.fields.iter().filter(|it| is_in(it)) {
            let mut holder = &mut schema;
            if field.is_nested {
                holder = &mut holder["properties"]["spec"];
                holder["type"] = json!("object");
            }
            holder["properties"][field.name] = field.schema();
        }
        schema
    }

    /// Adds its operations to a description's `paths`.
    pub fn describe(&self, paths: &mut Json) {
        let body = |schema: Json| json!({"description": "", "content": {"application/json": {"schema": schema}}});
        let (mut create, mut object) = (self.schema(|_| true), self.schema(|_| true));
        let required = self.fields.iter().filter(|it| it.is_said_to_be_required());
        create["required"] = required.map(|it| it.name).chain(["name"]).collect();
        for output in ["id", "state", "checksum", "price"] {
            object["properties"][output] = json!({"type": "string", "readOnly": true});
        }
        let mut update = self.schema(|it| it.habit != Habit::ChangesUnannounced);
        // Inference already doubts an update that only repeats the create's schema.
        if self.own_call().is_some() {
            update["properties"]["id"] = object["properties"]["id"].clone();
        }
        let page = json!({"name": "page", "in": "query", "schema": {"type": "integer"}});
        paths[self.collection()] = json!({
            "post": {"requestBody": body(create), "responses": {"201": body(object.clone())}},
            "get": {"parameters": [page], "responses": {"200": body(json!({"type": "array", "items": object}))}},
        });
        if let Some((path, field)) = self.own_call() {
            let taken = json!({"type": "object", "properties": {field.name: field.schema()}});
            paths[path]["put"] =
                json!({"requestBody": body(taken), "responses": {"200": body(object.clone())}});
        }
        paths[format!("{}/{{id}}", self.collection())] = json!({
            "parameters": [{"name": "id", "in": "path", "required": true, "schema": {"type": "string"}}],
            "get": {"responses": {"200": body(object.clone())}},
            if self.is_put { "put" } else { "patch" }: {"requestBody": body(update), "responses": {"200": body(object)}},
            "delete": {"responses": {"204": {"description": ""}}},
        });
    }

    /// The path of the call that alone changes one of its fields, and that field.
    fn own_call(&self) -> Option<(String, &Field)> {
        let field = self
            .fields
            .iter()
            .find(|it| it.habit == Habit::HasOwnCall)?;
        Some((
            format!("{}/{{id}}/{}", self.collection(), field.name),
            field,
        ))
    }

    /// Its entry in `learned.yaml`.
    pub fn facts(&self) -> Json {
        let mut entry = json!({});
        for field in &self.fields {
            let facts = field.facts(self.resets);
            match field.is_nested {
                _ if facts == json!({}) => {}
                true => entry["attributes"]["spec"]["attributes"][field.name] = facts,
                false => entry["attributes"][field.name] = facts,
            }
            if field.habit == Habit::SetsPrice {
                entry["attributes"]["price"] = json!({"follows": [field.name]});
            }
        }
        if let Some((path, Field { name, .. })) = self.own_call() {
            let call = json!({"call": format!("PUT {path}"), "fields": {*name: name}});
            entry["changes"] = json!([{"attributes": [name], "call": call}]);
            if self.is_put {
                entry["changes"][0]["fallback"] = json!(true);
            }
        }
        if self.has_checksum {
            entry["attributes"]["checksum"] = json!({"volatile": true});
        }
        if self.is_put != self.resets {
            entry["update"] = json!({"partial": !self.resets});
        }
        if self.second_create == SecondCreate::Overwrites {
            (entry["unique"], entry["create"]) = (json!(["name"]), json!({"existed": [200]}));
        }
        match self.deleted {
            Deleted::Missing => {}
            Deleted::Forbidden => entry["read"] = json!({"gone": [403]}),
            Deleted::Marked => entry["read"] = json!({"gone_when": {"deleted": true}}),
        }
        if self.first_page == 0 {
            entry["list"] = json!({"paging": {"style": "page", "parameter": "page", "first": 0}});
        }
        if self.warms_up {
            entry["wait"] = json!({"field": "/state", "pending": ["warming"]});
        }
        entry
    }

    /// Its objects that have not been deleted, as the server holds them.
    pub fn living(&self, store: &Store) -> Vec<Json> {
        let all = store.list(&self.collection()).into_iter();
        all.filter(|it| it["deleted"] != true).collect()
    }

    pub fn serve(&self, request: &Request, store: &mut Store) -> Reply {
        let refusal = |status, message: &str| Reply::new(status, json!({"message": message}));
        if request.path == self.collection() {
            return match request.is_write() {
                true => self
                    .create(&request.json, store)
                    .unwrap_or_else(|it| refusal(422, &it)),
                false => self.list(request, store),
            };
        }
        let own = self.own_call().map(|it| it.1.name);
        let own = own.and_then(|it| Some((request.path.strip_suffix(&format!("/{it}"))?, it)));
        let Some(held) = store.objects.get_mut(own.map_or(&*request.path, |it| it.0)) else {
            return refusal(404, "no such object");
        };
        match (&*request.method, self.deleted) {
            (_, Deleted::Missing) if held["deleted"] == true => {
                return refusal(404, "no such object");
            }
            (_, Deleted::Forbidden) if held["deleted"] == true => {
                return refusal(403, "forbidden");
            }
            ("GET", _) => held["reads"] = json!(held["reads"].as_u64().unwrap_or(0) + 1),
            ("DELETE", _) => {
                held["deleted"] = json!(true);
                return Reply::empty(204);
            }
            _ if self.is_warming(held) => return refusal(409, "not yet"),
            _ if let Some((_, name)) = own => {
                held[name] = request.json[name].clone();
                held["writes"] = json!(held["writes"].as_u64().unwrap_or(0) + 1);
            }
            _ => match self.updated(held, &request.json) {
                Ok(updated) => *held = updated,
                Err(message) => return refusal(422, &message),
            },
        }
        Reply::new(200, self.shown(held))
    }

    fn is_warming(&self, held: &Json) -> bool {
        self.warms_up && held["reads"].as_u64().unwrap_or(0) < WARMING_READS
    }

    fn create(&self, body: &Json, store: &mut Store) -> Result<Reply, String> {
        let mut object = json!({"name": body["name"].as_str().ok_or("name is required")?});
        for field in &self.fields {
            object[field.name] = field.create(body.pointer(&field.pointer()))?;
        }
        let namesake = self
            .living(store)
            .into_iter()
            .find(|it| it["name"] == object["name"]);
        Ok(match (namesake, self.second_create) {
            (Some(_), SecondCreate::IsRefused) => {
                Reply::new(409, json!({"message": "that name is taken"}))
            }
            (Some(old), SecondCreate::Overwrites) => {
                (object["id"], object["reads"]) = (old["id"].clone(), old["reads"].clone());
                let path = format!("{}/{}", self.collection(), old["id"].as_str().unwrap());
                store.objects.insert(path, object.clone());
                Reply::new(200, self.shown(&object))
            }
            _ => Reply::new(201, self.shown(&store.insert(&self.collection(), object))),
        })
    }

    fn updated(&self, held: &Json, body: &Json) -> Result<Json, String> {
        let mut object = held.clone();
        for field in &self.fields {
            let sent = body.pointer(&field.pointer());
            let is_cleared = field.is_nested && body.get("spec") == Some(&Json::Null);
            let sent = sent.or(is_cleared.then_some(&Json::Null));
            object[field.name] = field.update(&held[field.name], sent, self.resets)?;
        }
        if let Some(name) = body["name"].as_str() {
            object["name"] = name.into();
        }
        object["writes"] = json!(held["writes"].as_u64().unwrap_or(0) + 1);
        Ok(object)
    }

    fn list(&self, request: &Request, store: &Store) -> Reply {
        let page = request
            .parameter("page")
            .map_or(self.first_page, |it| it.parse().unwrap());
        let Some(index) = page.checked_sub(self.first_page) else {
            return Reply::new(400, json!({"message": "no such page"}));
        };
        let all = self.living(store);
        let page = all.iter().skip(index * PAGE_SIZE).take(PAGE_SIZE);
        Reply::new(200, page.map(|it| self.shown(it)).collect())
    }

    pub fn shown(&self, held: &Json) -> Json {
        let state = if self.is_warming(held) {
            "warming"
        } else {
            "active"
        };
        let mut object = json!({"id": held["id"], "name": held["name"], "state": state});
        object["deleted"] = json!(held["deleted"] == true);
        if self.has_checksum {
            object["checksum"] = json!(format!("c{}", held["writes"].as_u64().unwrap_or(0)));
        }
        for field in &self.fields {
            let holder = if field.is_nested {
                &mut object["spec"]
            } else {
                &mut object
            };
            if holder.is_null() {
                *holder = json!({});
            }
            if let Some(shown) = field.shown(&held[field.name]) {
                holder[field.name] = shown;
            }
            if field.habit == Habit::SetsPrice {
                object["price"] =
                    json!(format!("{}.50", held[field.name].as_i64().unwrap_or(0) * 3));
            }
        }
        object
    }
}
