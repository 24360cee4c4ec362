//! A refresh leaves the bulk of a large answer unparsed, and shows all the same what a small one would.

use serde_json::{Value as Json, json};

use super::{Scenario, widget};
use crate::rest::codec::skim;
use crate::rest::model::{Attributes, Call};
use crate::rest::resolved::Resource;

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
    for answer in [object(), json!({"data": object()})] {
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
    let skimmed = skim(&resource, &object().to_string(), true).unwrap();
    assert_eq!(skimmed["log"].as_array().unwrap().len(), 2);
}

#[test]
fn a_list_keeps_every_element_wherever_it_lies() {
    let resource = Resource::new(
        "t",
        widget(attributes).list(Call::get("/widgets").items("/items")),
    );
    let answer = json!({"elsewhere": bulk()});
    assert_eq!(skim(&resource, &answer.to_string(), false).unwrap(), answer);
    assert!(skim(&resource, &answer.to_string()[1..], false).is_err());
}
