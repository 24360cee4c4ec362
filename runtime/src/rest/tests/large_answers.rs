//! A refresh or a data source leaves the bulk of a large answer unparsed, and shows all the same what a small one would.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::{Scenario, widget};
use crate::rest::codec::{Purpose, skim};
use crate::rest::data_source::RestDataSource;
use crate::rest::model::{Attributes, Call, DataSource};
use crate::rest::resolved::Resource;
use crate::{DataSource as _, Value};

fn attributes(a: &mut Attributes) {
    a.string("tags").list();
    a.string("labels").map().field("/meta/labels");
}

fn bulk() -> Json {
    (0..40_000)
        .map(|at| json!({"at": at, "text": "some words of no interest"}))
        .collect()
}

fn object() -> Json {
    let tags = Json::from_iter((0..500).map(|at| at.to_string()));
    let labels = Json::from_iter((0..500).map(|at| (format!("key-{at}"), "on")));
    json!({"id": "1", "name": "a", "tags": tags, "meta": {"labels": labels}, "log": bulk()})
}

#[test]
fn attributes_are_whole_in_any_envelope_and_the_rest_is_cut() {
    let respelled = object()
        .to_string()
        .replace("tags", "Tags")
        .parse()
        .unwrap();
    for answer in [object(), json!({"data": object()}), respelled] {
        let mut it = Scenario::new(widget(attributes));
        it.block.restore(
            &json!({"id": "1"}),
            br#"{"tfgen": 1, "origin": "importing"}"#,
        );
        let state = it.sees(answer);
        assert_eq!(
            [&state["tags"], &state["labels"]],
            [&object()["tags"], &object()["meta"]["labels"]]
        );
    }
    let resource = Resource::new("t", widget(attributes));
    let skimmed = skim(Purpose::Refresh(&resource), &object().to_string(), true).unwrap();
    assert_eq!(skimmed["log"].as_array().unwrap().len(), 2);
}

#[test]
fn a_list_keeps_every_element_wherever_it_lies() {
    let resource = Resource::new(
        "t",
        widget(attributes).list(Call::get("/widgets").items("/items")),
    );
    let answer = json!({"elsewhere": bulk()});
    assert_eq!(
        skim(Purpose::Refresh(&resource), &answer.to_string(), false).unwrap(),
        answer
    );
    assert!(skim(Purpose::Refresh(&resource), &answer.to_string()[1..], false).is_err());
}

#[test]
fn a_data_source_has_every_element_and_attribute() {
    let call = Call::get("/widgets");
    let listed = |model: DataSource| {
        model
            .results("all")
            .attributes(|a| _ = a.object("all").list().computed().attributes(attributes))
    };
    let three = json!([object(), object(), object()]);
    for (model, answer, place) in [
        (
            DataSource::new(call.clone()).attributes(attributes),
            object(),
            "/tags",
        ),
        (
            listed(DataSource::new(call.clone())),
            three.clone(),
            "/all/2/tags",
        ),
        (
            listed(DataSource::new(call.clone().items("/items"))),
            json!({"items": three}),
            "/all/2/tags",
        ),
        (
            DataSource::new(call)
                .results("all")
                .attributes(|a| _ = a.any("all").computed()),
            json!({"a": object()}),
            "/all/a/tags",
        ),
    ] {
        let (source, mut found) = (
            RestDataSource::new(Arc::new(move || model.clone())),
            Json::Null,
        );
        let script = format!("GET /widgets -> 200 {answer}");
        Scenario::new(widget(|_| {})).run(&script, async |_, context| {
            found = source.read(context, Value::Map([].into())).await?.to_json();
            Ok(())
        });
        assert_eq!(found.pointer(place), Some(&object()["tags"]));
    }
}
