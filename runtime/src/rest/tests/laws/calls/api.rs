//! A random API that changes its object through several calls, and its model.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::rest::model::{Call, Change, Poll, Resource, Status};

/// Each argument, and the values that it may have.
const ARGUMENTS: [(&str, &str); 7] = [
    ("name", r#"["ash", "elm", "fir"]"#),
    ("size", "[1, 2, 3]"),
    ("backups", "[true, false]"),
    ("tags", r#"[["a"], ["a", "b"], ["b", "c", "d"], ["d"]]"#),
    ("nets", r#"[["m"], ["m", "n"], ["n", "o", "p"], ["p"]]"#),
    ("password", r#"["k7Qm2xVb9Lr4", "t8WnZp3cH6yD"]"#),
    ("keys", r#"[["u"], ["u", "v"], ["v", "w", "x"]]"#),
];
/// Those that reads do not show.
pub const UNSEEN: [&str; 2] = ["password", "keys"];

#[derive(Clone, Debug)]
pub struct Api {
    /// In the order of their calls.
    pub arguments: Vec<&'static str>,
    /// Those that the create does not take.
    pub late: Vec<&'static str>,
    /// A PATCH changes `name`, which otherwise has a setter.
    pub has_update: bool,
    /// A call for what reads show answers with a job.
    pub has_jobs: bool,
    /// One request takes any number of `tags`.
    pub has_batches: bool,
}

impl Api {
    pub fn random(random: &mut Rng) -> Self {
        let mut arguments = Vec::from_iter(ARGUMENTS.map(|(name, _)| name));
        arguments.retain(|it| *it == "name" || random.u8(..4) > 0);
        random.shuffle(&mut arguments);
        let mut late = arguments.clone();
        late.retain(|it| *it != "name" && random.bool());
        Self {
            arguments,
            late,
            has_update: random.bool(),
            has_jobs: random.bool(),
            has_batches: random.bool(),
        }
    }

    /// Sets what `config` lacks, and some of the rest anew.
    pub fn configure(&self, config: &mut Json, random: &mut Rng) {
        for (name, values) in ARGUMENTS {
            if self.arguments.contains(&name) && (config[name].is_null() || random.bool()) {
                let values: Vec<Json> = serde_json::from_str(values).unwrap();
                config[name] = random.choice(values).unwrap();
            }
        }
    }

    pub fn model(&self) -> Resource {
        let mut resource = crate::rest::tests::widget(|a| {
            a.integer("size");
            a.bool("backups");
            a.string("tags").list();
            a.string("nets").set();
            a.string("password").sensitive().unreturned();
            a.string("keys").list().unreturned();
        });
        let attributes = &mut resource.attributes;
        attributes.retain(|it| it.name == "id" || self.arguments.contains(&&*it.name));
        for attribute in attributes {
            attribute.update_only = self.late.contains(&&*attribute.name);
        }
        resource.update.take_if(|_| !self.has_update);
        let own = self.arguments.iter();
        let own = own.filter(|it| **it != "name" || !self.has_update);
        resource.changes = own.map(|it| self.change(it).attributes(&[it])).collect();
        resource
    }

    fn change(&self, name: &str) -> Change {
        let status = Status::new("status").ready(&["done"]).failed(&["failed"]);
        let poll = Poll::new(Call::get("/jobs/{job}"), status).from("job", "/job");
        let path = |verb: &str| format!("/widgets/{{id}}/{name}/{verb}");
        let post = |verb: &str| Call::post(&path(verb)).poll(poll.clone());
        let field = if self.has_batches { "/all/*" } else { "one" };
        match name {
            "backups" => Change::new().set(post("on")).unset(post("off")),
            "tags" => Change::new()
                .add(post("add").fields(name, field))
                .remove(post("remove").fields(name, field)),
            "nets" | "keys" => Change::new()
                .add(post("add").fields(name, "one"))
                .remove(Call::delete(&path("{element}")).poll(poll.clone())),
            _ => Change::new().call(post("set").former_fields("password", "old")),
        }
    }

    /// What an object has of `late` when it is made.
    pub fn blank() -> Json {
        json!({"id": "1", "size": 1, "backups": false, "tags": [], "nets": [], "keys": []})
    }
}
