//! Three laws, over random schemas, configurations and misbehaving servers:
//!
//! 1. Every plan and result passes the client's own checks. The client here is the real one.
//! 2. The plan after an apply is empty, and the server holds what was configured.
//! 3. An outside change to a configured value that the API returns and can update is planned away.
//!
//! [`secrets`] has a fourth. The laws about whole objects under faults, and about servers that
//! overrule or reset values, are in the runtime's `rest::tests::laws`.
//!
//! One provider holds many random types, so that each run of the client tries them all.
//! `TFGEN_SEEDS=5..50` tries more.

mod attributes;
mod random;
mod secrets;
mod subject;

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value as Json, json};

use self::random::random_object;
use self::subject::Subject;
use super::Setup;
use crate::support::api::Api;
use crate::support::{Client, seeds};

const TYPES: usize = 60;
const ROUNDS: usize = 3;

#[test]
fn random_providers_obey_the_laws() {
    for seed in seeds() {
        hold_to_the_laws(Client::CURRENT[seed as usize % 2], seed);
    }
}

fn hold_to_the_laws(client: Client, seed: u64) {
    let mut random = Rng::with_seed(seed);
    let subjects: Vec<_> = (0..TYPES).map(|_| Subject::random(&mut random)).collect();
    Setup::run(client, model(&subjects), serve(subjects.clone()), |setup| {
        let mut configs = vec![Json::Null; TYPES];
        for number in 0..ROUNDS {
            let previous = configs.clone();
            for (subject, config) in subjects.iter().zip(&mut configs) {
                *config = random_object(&mut random, &subject.attributes, config);
            }
            let round = Round {
                name: format!("seed {seed}, round {number}"),
                setup,
                subjects: &subjects,
                previous: &previous,
                configs: &configs,
            };
            round.configure();
            round.assert_settles();
            round.assert_sees_drift(&mut random);
            round.assert_settles();
        }
    });
}

/// A provider whose resource `rN` is the subject at index N.
fn model(subjects: &[Subject]) -> Json {
    let resource = |index: usize| (format!("r{index}"), subjects[index].resource(index));
    let resources: Json = (0..subjects.len()).map(resource).collect();
    json!({"tfgen": 1, "provider": {"name": "t"}, "resources": resources})
}

fn serve(subjects: Vec<Subject>) -> Api {
    Api::start(move |request, store| {
        let index: usize = request.path.split('/').nth(1).unwrap().parse().unwrap();
        subjects[index].serve(request, store)
    })
}

/// One new configuration for each subject. The slices share their indexes.
struct Round<'a> {
    name: String,
    setup: &'a Setup,
    subjects: &'a [Subject],
    previous: &'a [Json],
    configs: &'a [Json],
}

impl Round<'_> {
    fn configure(&self) {
        let block = |index: usize| (format!("t_r{index}"), json!({"w": self.configs[index]}));
        let module = json!({"resource": (0..TYPES).map(block).collect::<Json>()});
        self.setup.write("main.tf.json", &module.to_string());
    }

    /// The first two laws.
    fn assert_settles(&self) {
        self.setup
            .run(&["apply", "-auto-approve", "-parallelism=30"]);
        if let Some((index, change)) = self.planned_changes().pop_first() {
            let (case, from, to) = (self.case(index), &change["before"], &change["after"]);
            panic!("the plan is not empty: {case}\nfrom {from}\nto {to}");
        }
        for (index, subject) in self.subjects.iter().enumerate() {
            let mut held = self.held(index);
            subject.forget_secrets(&self.configs[index], &mut held);
            let held = subject.essence(held);
            let configured = subject.essence(self.configs[index].clone());
            assert_eq!(held, configured, "{}", self.case(index));
        }
    }

    /// The third law: tampers with about half of the objects, and just those must be planned.
    fn assert_sees_drift(&self, random: &mut Rng) {
        let mut tampered = Vec::new();
        for (index, subject) in self.subjects.iter().enumerate() {
            let mut object = self.held(index);
            if random.bool() && subject.tamper(random, &self.configs[index], &mut object) {
                let path = format!("/{index}/{}", object["id"].as_str().unwrap());
                self.setup.api.store().objects.insert(path, object);
                tampered.push(index);
            }
        }
        let changes = self.planned_changes();
        for index in 0..TYPES {
            assert_eq!(
                changes.contains_key(&index),
                tampered.contains(&index),
                "drift was misjudged: {}",
                self.case(index)
            );
        }
    }

    /// What a plan would change, by index.
    fn planned_changes(&self) -> BTreeMap<usize, Json> {
        let mut changes = BTreeMap::new();
        for resource in self.setup.plan()["resource_changes"].as_array().unwrap() {
            let index = resource["type"].as_str().unwrap().trim_start_matches("t_r");
            if resource["change"]["actions"] != json!(["no-op"]) {
                changes.insert(index.parse().unwrap(), resource["change"].clone());
            }
        }
        changes
    }

    /// The server's one object of a type.
    fn held(&self, index: usize) -> Json {
        self.setup.api.store().list(&format!("/{index}")).remove(0)
    }

    /// All that it takes to understand a failure of one type.
    fn case(&self, index: usize) -> String {
        let Subject { attributes, quirks } = &self.subjects[index];
        format!(
            "{}, r{index}\n{quirks:?}\nschema {attributes}\nbefore {}\nconfig {}\nserver {}",
            self.name,
            self.previous[index],
            self.configs[index],
            self.held(index)
        )
    }
}
