//! Resources whose operations inference is told.

use std::sync::Arc;

use insta::assert_snapshot;

use super::shorthand::expand;
use super::{assert_valid, infer, snapshot};
use crate::infer::{Options, StatedOperation, StatedResource, Step};
use crate::report::{Diagnostic, Place};
use crate::source::Source;

/// No rule would join the first four, and the POST on the collection would be taken for the create.
const DESCRIPTION: &str = "
    POST /factory/assemble: {in: {name!: string, colour: string}, out: Widget}
    GET /widgets/{id}: {out: Widget}
    POST /widgets/{id}/repaint: {in: {colour: string}}
    POST /widgets/{id}/scrap: {}
    POST /widgets: {in: {name: string}, out: Widget}
    PATCH /widgets/{id}: {in: {name: string}}
    GET /stock: {out: [Widget]}
    POST /widgets/{id}/bill: {in: {amount: integer}}
    POST /uploads: {in: {file!: {$: {type: string, format: binary}}}, media: multipart/form-data}
    Widget: {id: string, name: string, colour: string}
";

/// The snapshot with the resources of a YAML list stated, or else the errors.
fn check(resources: &str) -> String {
    let file = Source::new("stated.yaml", resources.into());
    let tree = file.parse().unwrap().tree;
    let resources = tree.as_array().unwrap().iter().enumerate();
    let options = Options {
        resources: Vec::from_iter(resources.map(|(at, it)| resource(&file, at, it))),
        ..Options::default()
    };
    match infer(expand(DESCRIPTION).to_string().as_bytes(), &options) {
        Ok((inferred, report)) => {
            let snapshot = snapshot::of(&inferred, &report);
            assert_valid(inferred, DESCRIPTION);
            snapshot
        }
        Err(error) => Diagnostic::from(error).to_string(),
    }
}

fn resource(file: &Arc<Source>, at: usize, steps: &serde_json::Value) -> StatedResource {
    let place = Place::new(file, format!("/{at}"));
    let operation = |(key, name): (&String, &serde_json::Value)| StatedOperation {
        step: match key.trim_end_matches('2') {
            "create" => Step::Create,
            "read" => Step::Read,
            "update" => Step::Update,
            "delete" => Step::Delete,
            _ => Step::List,
        },
        name: name.as_str().unwrap().into(),
        place: place.child(key),
    };
    let operations = steps.as_object().unwrap().iter().map(operation).collect();
    StatedResource { place, operations }
}

#[test]
fn attributes_come_from_the_stated_operations_and_no_rival_is_inferred() {
    let stated = "
- create: POST /factory/assemble
  read: GET /widgets/{id}
  update: POST /widgets/{id}/repaint
  delete: POST /widgets/{id}/scrap
  list: GET /stock";
    assert_snapshot!(check(stated));
}

#[test]
fn with_no_create_it_is_a_singleton() {
    assert_snapshot!(check(
        "- {read: 'GET /widgets/{id}', update: 'PATCH /widgets/{id}'}"
    ));
}

#[test]
fn each_mistake_is_reported_in_its_place() {
    let stated = "
- {create: POST /gadgets, read: 'GET /widgets/{id}'}
- {create: POST /widgets, read: 'POST /widgets/{id}/scrap'}
- {create: POST /widgets, delete: 'GET /widgets/{id}'}
- {create: POST /widgets, create2: POST /uploads}
- {create: POST /widgets}
- {read: 'GET /widgets/{id}'}
- {create: POST /widgets, delete: 'POST /widgets/{id}/scrap'}
- {create: POST /uploads, read: 'GET /widgets/{id}'}
- {create: POST /widgets, read: 'GET /widgets/{id}', update: 'POST /widgets/{id}/bill'}
- {create: POST /widgets, read: 'GET /widgets/{id}'}";
    assert_snapshot!(check(stated));
}
