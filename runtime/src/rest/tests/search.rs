//! A data source finds its object by id, or by name through a list.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::{Scenario, widget};
use crate::rest::data_source::RestDataSource;
use crate::rest::model::{self, Call};
use crate::{DataSource, Diagnostic, Value};

const READ: &str = r#"GET /widgets/2 -> 200 {"id": "2", "name": "b", "size": 5}"#;

fn find(config: &Json, script: &str) -> Result<Json, Diagnostic> {
    let list = Call::get("/widgets").query("name", "{name}").items("");
    let model = model::DataSource::new(Call::get("/widgets/{id}")).search(list);
    let model = model.attributes(|a| {
        a.string("id");
        a.string("name");
        a.integer("size").computed();
    });
    let source = RestDataSource::new(Arc::new(move || model.clone()));
    let (config, mut found) = (Value::from_json(config).unwrap(), Value::Null);
    let mut outcome = Scenario::new(widget(|_| {})).run(script, async |_, context| {
        source.validate(context, &config)?;
        if !context.has_errors() {
            found = source.read(context, config).await?;
        }
        Ok(())
    });
    outcome.diagnostics.pop().map_or(Ok(found.to_json()), Err)
}

fn whole() -> Result<Json, Diagnostic> {
    Ok(json!({"id": "2", "name": "b", "size": 5}))
}

#[test]
fn a_name_picks_its_exact_match_from_a_loose_filter() {
    let list = json!([{"id": 1, "name": "bb"}, {"id": 2, "name": "b"}]);
    let script = format!("GET /widgets?name=b -> 200 {list}\n{READ}");
    assert_eq!(find(&json!({"name": "b"}), &script), whole());
}

#[test]
fn an_object_that_is_listed_twice_is_one_match() {
    let list = json!([{"id": 2, "name": "b"}, {"id": 1, "name": "a"}, {"id": 2, "name": "b"}]);
    let script = format!("GET /widgets?name=b -> 200 {list}\n{READ}");
    assert_eq!(find(&json!({"name": "b"}), &script), whole());
}

#[test]
fn an_id_needs_no_list() {
    assert_eq!(find(&json!({"id": "2"}), READ), whole());
}

#[test]
fn no_match_and_several_are_errors_that_say_so() {
    let twins = json!([{"id": 1, "name": "b"}, {"id": 2, "name": "b"}]);
    for (list, summary) in [
        (json!([]), "No object matches"),
        (twins, "Several objects match"),
    ] {
        let script = format!("GET /widgets?name=b -> 200 {list}");
        let error = find(&json!({"name": "b"}), &script).unwrap_err();
        assert_eq!(error.summary, summary);
        assert!(error.detail.contains(r#"`name` = "b""#), "{error:?}");
    }
}

#[test]
fn an_id_and_a_name_have_to_agree() {
    assert_eq!(find(&json!({"id": "2", "name": "b"}), READ), whole());
    let error = find(&json!({"id": "2", "name": "a"}), READ).unwrap_err();
    assert_eq!(error.summary, "No object matches");
}

#[test]
fn one_of_them_is_required() {
    assert_eq!(
        find(&json!({}), "").unwrap_err().detail,
        "Set one of `id`, `name`."
    );
}
