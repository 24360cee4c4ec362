//! The REST engine through real clients, against servers that behave as real ones do.

mod credentials;
mod gone;
mod hooks;
mod http;
mod laws;
mod load;
mod lost_objects;
mod other_types;
mod pace;
mod replacement;
mod secrets;
mod servers;
mod settling;
mod slow;
mod styles;
mod untrue;
mod updates;

use std::ops::Deref;
use std::path::Path;

use serde_json::{Value as Json, json};

use crate::support::api::{Api, Reply, Request, Store};
use crate::support::{Client, Run, Workspace};

/// The one resource of most tests.
const W: &str = "t_widget.w";

/// A provider `t` that is served from a `tfgen.yaml`, and the server that it talks to.
struct Setup {
    workspace: Workspace,
    api: Api,
}

/// A provider with a plain `widget`, and `changes` merged into that resource.
fn widget(changes: &str) -> Json {
    let mut model = yaml(
        "
        tfgen: 1
        provider: {name: t}
        resources:
          widget:
            create: POST /widgets
            read: GET /widgets/{id}
            update: PATCH /widgets/{id}
            delete: DELETE /widgets/{id}
            identity: [id]
            attributes:
              id: {type: string, computed: true}
              name: {type: string}",
    );
    merge(&mut model["resources"]["widget"], yaml(changes));
    model
}

/// A widget that the user names, and that is written with PUT at that name.
fn named_widget(changes: &str) -> Json {
    let mut model = widget(
        "
        create: PUT /widgets/{name}
        read: GET /widgets/{name}
        update: PUT /widgets/{name}
        delete: DELETE /widgets/{name}
        identity: [name]
        attributes: {id: null, name: {required: true}, size: {type: integer}}",
    );
    merge(&mut model["resources"]["widget"], yaml(changes));
    model
}

fn with(mut model: Json, changes: &str) -> Json {
    merge(&mut model, yaml(changes));
    model
}

fn yaml(text: &str) -> Json {
    serde_yaml::from_str::<Option<Json>>(text)
        .unwrap()
        .unwrap_or(json!({}))
}

fn merge(into: &mut Json, changes: Json) {
    match (into, changes) {
        (Json::Object(entries), Json::Object(changes)) => {
            for (key, change) in changes {
                if change.is_null() {
                    entries.remove(&key);
                } else {
                    merge(entries.entry(key).or_insert(Json::Null), change);
                }
            }
        }
        (into, change) => *into = change,
    }
}

fn crud(request: &Request, store: &mut Store) -> Reply {
    store.crud(request)
}

/// A server that rewrites the object after each write.
fn rewriting(rewrite: fn(&mut Json)) -> impl Fn(&Request, &mut Store) -> Reply {
    move |request, store| {
        let reply = store.crud(request);
        if !request.is_write() {
            return reply;
        }
        let written = store
            .objects
            .values_mut()
            .filter(|object| object["id"] == reply.json["id"]);
        written.for_each(rewrite);
        reply.showing(rewrite)
    }
}

/// Runs a test's body unless its client could not be installed.
fn setup(
    model: Json,
    behaviour: impl Fn(&Request, &mut Store) -> Reply + Send + Sync + 'static,
    test: impl FnOnce(&mut Setup),
) {
    Setup::run(Client::Terraform, model, Api::start(behaviour), test);
}

impl Setup {
    fn run(client: Client, model: Json, api: Api, test: impl FnOnce(&mut Self)) {
        // The client starts its providers in the module's folder.
        let Some(mut workspace) = Workspace::serving(client, "t", Path::new("tfgen.yaml")) else {
            return;
        };
        workspace.write("tfgen.yaml", &model.to_string());
        workspace.env("T_ENDPOINT", &api.url);
        test(&mut Self { workspace, api });
    }

    /// Configures the one widget. Semicolons part its arguments.
    fn widget(&self, arguments: &str) -> &Self {
        self.config(&format!(
            "resource \"t_widget\" \"w\" {{\n{}\n}}\n",
            arguments.replace("; ", "\n")
        ));
        self
    }

    fn provider(&self, arguments: &str) -> &Self {
        self.write(
            "provider.tf",
            &format!("provider \"t\" {{\n{}\n}}\n", arguments.replace("; ", "\n")),
        );
        self
    }

    /// Applies with no warning but the client's own, and asserts that the next plan is empty.
    #[track_caller]
    fn settles(&self) -> Run {
        let applied = self.apply();
        for run in [&applied, &self.assert_empty_plan()] {
            let text = run
                .text()
                .replace("Warning: Provider development overrides", "");
            assert!(!text.contains("Warning:"), "{text}");
        }
        applied
    }

    /// The one object that the server holds.
    #[track_caller]
    fn held(&self) -> Json {
        let objects = self.api.store().objects.clone();
        assert_eq!(objects.len(), 1, "{objects:?}");
        objects.into_values().next().unwrap()
    }

    /// Changes the server's one object behind the provider's back.
    fn edit(&self, key: &str, value: Json) {
        self.api.store().objects.values_mut().next().unwrap()[key] = value;
    }

    /// Asserts that an outside edit is planned away, and that the server then holds what it did.
    #[track_caller]
    fn repairs(&self, key: &str, edit: Json) {
        let before = self.held();
        self.edit(key, edit);
        assert_eq!(self.planned_action(W), "update");
        self.settles();
        assert_eq!(self.held(), before);
    }

    /// The widget's attributes that the plan leaves unknown, at any depth.
    fn unknowns(&self) -> Vec<String> {
        fn collect(place: &str, json: &Json, found: &mut Vec<String>) {
            match json {
                Json::Bool(true) => found.push(place[1..].to_owned()),
                Json::Object(entries) => entries
                    .iter()
                    .for_each(|(key, json)| collect(&format!("{place}.{key}"), json, found)),
                Json::Array(list) => list
                    .iter()
                    .enumerate()
                    .for_each(|(at, json)| collect(&format!("{place}.{at}"), json, found)),
                _ => {}
            }
        }
        let mut found = Vec::new();
        collect(
            "",
            &self.plan()["resource_changes"][0]["change"]["after_unknown"],
            &mut found,
        );
        found
    }

    /// The state file, with the widget's private state decoded after it.
    fn stored(&self) -> String {
        use base64::Engine;
        let private = self.instance(W)["private"]
            .as_str()
            .unwrap_or_default()
            .to_owned();
        let private = base64::prelude::BASE64_STANDARD.decode(private).unwrap();
        format!("{}{}", self.state(), String::from_utf8(private).unwrap())
    }
}

impl Deref for Setup {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.workspace
    }
}
