//! Three laws, over servers that hide random behaviours from their descriptions:
//!
//! 1. What is learned is just what was hidden.
//! 2. The server holds afterwards what it held before.
//! 3. With those facts, the provider is right about each under a real client.
//!
//! `TFGEN_SEEDS=5..50` tries more.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::field::{Field, Habit};
use super::kind::Kind;
use super::learn;
use crate::support::api::Api;
use crate::support::{Client, Workspace, seeds, tfgen_binary};

const KINDS: [&str; 8] = [
    "anvil", "barrel", "candle", "drum", "easel", "funnel", "gear", "helmet",
];

#[test]
fn what_a_server_hides_is_learned_and_nothing_else() {
    for seed in seeds() {
        let mut random = Rng::with_seed(seed);
        let kinds = KINDS.map(|name| Kind::random(name, &mut random));
        let client = Client::CURRENT[seed as usize % 2];
        let Some(mut workspace) = Workspace::new(client, "t", tfgen_binary()) else {
            continue;
        };
        let api = serve(&kinds);
        let (folder, mut paths) = (workspace.dir(), json!({}));
        kinds.iter().for_each(|it| it.describe(&mut paths));
        let description =
            json!({"openapi": "3.0.3", "info": {"title": "t", "version": "1"}, "paths": paths});
        workspace
            .env(tfgen::dev::SPEC_VARIABLE, folder)
            .env("T_ENDPOINT", &api.url);
        workspace.write("api.json", &description.to_string());
        workspace.write(
            "tfgen.yaml",
            "{tfgen: 1, openapi: api.json, provider: {name: t}}",
        );
        let held = |api: &Api| kinds.each_ref().map(|it| it.living(&api.store()));
        let before = held(&api);

        let outcome = learn(&workspace, &api.url, &["--write"]);
        assert_eq!(outcome.code, Some(0), "{outcome}");
        let learned = tfgen_generator::document::parse(workspace.read("learned.yaml").as_bytes())
            .unwrap()
            .tree;
        for kind in &kinds {
            let entry = learned["resources"]
                .get(kind.name)
                .cloned()
                .unwrap_or(json!({}));
            assert_eq!(entry, kind.facts(), "seed {seed}: {kind:#?}\n{outcome}");
        }
        assert_eq!(held(&api), before, "seed {seed}");
        Life {
            seed,
            workspace,
            api,
            kinds: &kinds,
        }
        .live();
    }
}

/// Each kind has an object that is somebody else's.
fn serve(kinds: &[Kind]) -> Api {
    let served = kinds.to_vec();
    let api = Api::start(move |request, store| {
        let kind = served
            .iter()
            .find(|it| request.path.starts_with(&it.collection()));
        kind.unwrap().serve(request, store)
    });
    for kind in kinds {
        api.store()
            .insert(&kind.collection(), json!({"name": "theirs"}));
    }
    api
}

struct Life<'a> {
    seed: u64,
    workspace: Workspace,
    api: Api,
    kinds: &'a [Kind],
}

impl Life<'_> {
    fn live(&self) {
        let value = |field: &Field, at: usize| field.values()[at].clone();
        let changed = |field: &Field| value(field, usize::from(!field.cannot_change()));
        self.settle(&|it| value(it, 0));
        let ids = self.ids();
        self.settle(&changed);
        let stays = |it: &Field| {
            let is_unseen = matches!(it.habit, Habit::Unshown | Habit::Masked);
            it.cannot_change()
                || is_unseen
                || matches!(it.habit, Habit::Needed | Habit::OnlyGrows | Habit::AddsKey)
        };
        self.settle(&|it| Some(changed(it)).filter(|_| stays(it)).unwrap_or_default());
        assert_eq!(
            self.ids(),
            ids,
            "seed {}: an object was replaced",
            self.seed
        );

        self.settle(&|it| value(it, 1));
        for ((kind, old), new) in self.kinds.iter().zip(ids).zip(self.ids()) {
            assert_eq!(
                old != new,
                kind.fields.iter().any(Field::cannot_change),
                "seed {}: {kind:#?}",
                self.seed
            );
            let path = format!("{}/{}", kind.collection(), new.as_str().unwrap());
            self.api.store().objects.get_mut(&path).unwrap()["deleted"] = json!(true);
        }
        let made = format!("{} added, 0 changed, 0 destroyed", self.kinds.len());
        self.workspace.apply().assert_says(&made);
    }

    /// Applies these values, after which the server and state must have them, and the plan be empty.
    fn settle(&self, value_of: &dyn Fn(&Field) -> Json) {
        let mut module = json!({});
        for kind in self.kinds {
            let config = &mut module["resource"][format!("t_{}", kind.name)]["it"];
            config["name"] = json!("ours");
            for field in &kind.fields {
                let holder = if field.is_nested {
                    &mut config["spec"]
                } else {
                    &mut *config
                };
                holder[field.name] = value_of(field);
            }
        }
        self.workspace
            .write("main.tf.json", &module.to_string())
            .apply();
        for kind in self.kinds {
            let (held, state) = (
                self.held(kind),
                self.workspace.attributes(&format!("t_{}.it", kind.name)),
            );
            for field in &kind.fields {
                // Empty text is one of the provider's ways to clear it.
                let own = Some(&held[field.name]).filter(|it| **it != "");
                assert_eq!(
                    *own.unwrap_or_default(),
                    field.stored(&value_of(field)),
                    "seed {}: {field:?} of {kind:#?}",
                    self.seed
                );
            }
            for output in ["checksum", "price", "state"] {
                assert_eq!(
                    state[output],
                    kind.shown(&held)[output],
                    "seed {}: {output} of {kind:#?}",
                    self.seed
                );
            }
        }
        self.workspace.assert_empty_plan();
    }

    fn held(&self, kind: &Kind) -> Json {
        let living = kind.living(&self.api.store());
        living.into_iter().find(|it| it["name"] == "ours").unwrap()
    }

    fn ids(&self) -> Vec<Json> {
        self.kinds
            .iter()
            .map(|it| self.held(it)["id"].clone())
            .collect()
    }
}
