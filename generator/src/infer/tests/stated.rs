//! What annotations state: a resource's operations, and facts about its attributes.

use insta::assert_snapshot;

use super::shorthand::expand;
use super::{assert_marks, check, check_document, infer, line};
use crate::infer::Options;
use crate::report::Diagnostic;

/// No rule would join the first four, and the POST on the collection would be taken for the create.
const WIDGETS: &str = "
    POST /factory/assemble: {in: {name!: string, colour: string}, out: Widget}
    GET /widgets/{id}: {out: Widget}
    POST /widgets/{id}/repaint: {in: {colour: string}}
    POST /widgets/{id}/scrap: {status: 204}
    POST /widgets: {in: {name: string}, out: Widget}
    PATCH /widgets/{id}: {in: {name: string}}
    GET /stock: {out: [Widget]}
    Widget: {id: string, name: string, colour: string}
";

/// [`WIDGETS`], where `x-tfgen` gives each of these operations its step.
fn with_steps(steps: &[(&str, &str)]) -> String {
    let mark = |text: String, (step, operation): &(&str, &str)| {
        let start = format!("{operation}: {{");
        text.replace(
            &start,
            &format!("{start}x-tfgen: {{resource: widget, step: {step}}}, "),
        )
    };
    steps.iter().fold(WIDGETS.to_owned(), mark)
}

#[test]
fn attributes_come_from_the_stated_operations_and_no_rival_is_inferred() {
    assert_snapshot!(check(&with_steps(&[
        ("create", "POST /factory/assemble"),
        ("read", "GET /widgets/{id}"),
        ("update", "POST /widgets/{id}/repaint"),
        ("delete", "POST /widgets/{id}/scrap"),
        ("list", "GET /stock"),
    ])));
}

#[test]
fn a_step_that_cannot_work_is_an_error_in_its_place() {
    #[rustfmt::skip]
    let cases: [(&[_], _); 5] = [
        (&[("create", "POST /factory/assemble")], "only this resource's create is stated"),
        (&[("create", "POST /widgets"), ("read", "POST /widgets/{id}/scrap")], "`POST /widgets/{id}/scrap` cannot serve this step"),
        (&[("create", "POST /widgets"), ("delete", "GET /widgets/{id}")], "`GET /widgets/{id}` cannot serve this step"),
        (&[("make", "POST /widgets")], "expected one of `create`"),
        (&[("list", "GET /stock")], "a resource needs a create or an update"),
    ];
    for (steps, expected) in cases {
        let document = expand(&with_steps(steps)).to_string();
        let error = infer(document.as_bytes(), &Options::default())
            .err()
            .unwrap();
        let error = Diagnostic::from(error).to_string();
        assert!(
            error.contains("api.yaml:1:") && error.contains(expected),
            "{error}"
        );
    }
}

#[test]
fn entities_at_one_path_differ_by_fragment_and_kind_of_type() {
    assert_snapshot!(check("
        POST /planes/{planeId}/plugins#Cors: {in: Cors, out: Cors, x-speakeasy-entity-operation: 'PluginCors#create'}
        GET /planes/{planeId}/plugins/{PluginId}#Cors:
          out: Cors
          x-speakeasy-entity-operation: {terraform-resource: 'PluginCors#read', terraform-datasource: null}
        PUT /planes/{planeId}/plugins/{PluginId}#Cors: {in: Cors, out: Cors, x-speakeasy-entity-operation: 'PluginCors#update'}
        DELETE /planes/{planeId}/plugins/{PluginId}#Cors: {x-speakeasy-entity-operation: 'PluginCors#delete'}
        POST /planes/{planeId}/plugins#Acl: {in: Acl, out: Acl, x-speakeasy-entity-operation: 'PluginACL#create'}
        GET /planes/{planeId}/plugins/{PluginId}#Acl: {out: Acl, x-speakeasy-entity-operation: ['PluginACL#read'], x-speakeasy-entity-missing-codes: [403]}
        DELETE /planes/{planeId}/plugins/{PluginId}#Acl: {x-speakeasy-entity-operation: 'PluginACL#delete'}
        POST /grants: {in: {user!: string}, out: {id: string}, x-speakeasy-entity-operation: 'Grant#create'}
        DELETE /grants/{id}: {x-speakeasy-entity-operation: 'Grant#delete'}
        POST /odd: {x-speakeasy-entity-operation: 'Odd#make'}
        Cors: {$: {x-speakeasy-entity: PluginCors, x-speakeasy-entity-version: 2}, id: string, name: {$: {type: string, enum: [cors]}}, origins: [string]}
        Acl: {$: {x-speakeasy-entity: PluginACL}, id: string, allow: [string]}
    "));
}

#[test]
fn several_operations_serve_one_step_and_a_read_is_polled() {
    assert_snapshot!(check(
        r#"
        POST /jobs: {in: {name!: string}, out: Job, x-speakeasy-entity-operation: {entityOperation: 'Job#create#1', options: {polling: {name: Up}}}}
        PUT /jobs/{id}/schedule: {in: {cron: string}, x-speakeasy-entity-operation: ['Job#create#2', 'Job#update']}
        POST /jobs/{id}/retention: {in: {days: integer}, x-speakeasy-entity-operation: 'Job#create#3'}
        GET /jobs/{id}:
          out: Job
          x-speakeasy-entity-operation: 'Job#read'
          x-speakeasy-polling:
            - name: Up
              successCriteria: [{condition: '$response.body#/phase == "humming"'}]
              failureCriteria: [{condition: '$response.body#/phase == "stuck"'}]
        POST /jobs/{id}/drain: {x-speakeasy-entity-operation: 'Job#delete#1'}
        DELETE /jobs/{id}: {x-speakeasy-entity-operation: 'Job#delete#2'}
        Job: {id: string, name: string, cron: string, phase: string, binned: {$: {type: boolean, x-speakeasy-soft-delete-property: true}}}
    "#
    ));
}

#[test]
fn each_convention_states_the_same_facts() {
    let snapshot = check(
        "
        CRUD /things/{id}: {read: Thing}
        Thing:
          id: {$: {type: string, readOnly: true}}
          plain: {$: {type: string, enum: [a, b], x-speakeasy-param-sensitive: false}}
          a1: {$: {type: string, x-speakeasy-param-sensitive: true}}
          a2: {$: {type: string, x-ms-secret: true}}
          b1: {$: {type: string, x-speakeasy-param-readonly: true}}
          b2: {$: {type: string, x-stainless-terraform-configurability: computed}}
          c1: {$: {type: string, x-speakeasy-param-force-new: true}}
          c2: {$: {type: string, x-terraform-immutable: true}}
          d1: {$: {type: string, enum: [a, b], x-speakeasy-unknown-values: allow}}
          d2: {$: {type: string, enum: [a, b], x-ms-enum: {modelAsString: true}}}
          e1: {$: {type: array, items: {type: string}, x-stainless-collection-type: set}}
          f1: {$: {type: string, x-speakeasy-terraform-write-only: true}}
          g1: {$: {type: string, x-speakeasy-conflicts-with: [hOne]}}
          hOne: {$: {type: string, x-speakeasy-name-override: renamed}}
          hTwo: {$: {type: string, x-ms-client-name: alsoRenamed}}
          gone1: {$: {type: string, x-speakeasy-terraform-ignore: true}}
          gone2: {$: {type: string, x-stainless-skip: [terraform]}}
          kept: {$: {type: string, x-stainless-skip: [python]}}
    ",
    );
    assert_marks(&snapshot, "sensitive", "a1 a2", "plain");
    assert_marks(&snapshot, "computed", "b1 b2", "plain kept");
    assert_marks(&snapshot, "replace", "c1 c2", "plain");
    assert_marks(&snapshot, "values", "plain", "d1 d2");
    assert_marks(&snapshot, "set(string)", "e1", "");
    assert_marks(&snapshot, "never_stored", "f1", "a1");
    assert_eq!(snapshot.matches("f1:").count(), 1, "a data source has it");
    assert_marks(&snapshot, "conflicts_with=[renamed]", "g1", "");
    assert_eq!(line(&snapshot, "also_renamed"), "string field=hTwo");
    assert!(
        !snapshot.contains("gone1") && !snapshot.contains("gone2"),
        "{snapshot}"
    );
}

/// A widget's create, and these other operations, each with its step.
fn entity(operations: &[(&str, &str)]) -> String {
    let mark = |step: &str| format!("x-speakeasy-entity-operation: 'Widget#{step}'");
    let line = |(step, it): &(&str, &str)| it.replacen(": {", &format!(": {{{}, ", mark(step)), 1);
    let all = [(
        "create",
        "POST /groups/{group}/widgets: {in: {name!: string}, out: Widget}",
    )];
    let lines = Vec::from_iter(all.iter().chain(operations).map(line)).join("\n");
    check(&format!("{lines}\nWidget: {{id: string, name: string}}"))
}

#[test]
fn a_call_that_cannot_say_which_object_it_means_is_never_made() {
    let read = ("read", "GET /groups/{group}/widgets/{id}: {out: Widget}");
    let all = entity(&[
        read,
        (
            "delete",
            "DELETE /groups/{group}/widgets: {query: {filter: string}}",
        ),
    ]);
    assert!(
        !all.contains("  delete:") && all.contains("cannot use `DELETE"),
        "{all}"
    );
    let ignored = entity(&[
        read,
        (
            "delete",
            "DELETE /groups/{group}/widgets/{id}: {x-speakeasy-ignore: true}",
        ),
    ]);
    assert!(
        ignored.contains("resource widget") && !ignored.contains("  delete:"),
        "{ignored}"
    );
    for operations in [
        &[(
            "delete",
            "POST /groups/{group}/widgets/delete: {in: {why: string}}",
        )][..],
        &[("read", "GET /groups/{group}/widgets: {out: [Widget]}")],
        &[
            ("read", "GET /groups/{group}: {out: {id: string}}"),
            (
                "delete",
                "DELETE /groups/{group}/widgets/{id}: {status: 204}",
            ),
        ],
    ] {
        let snapshot = entity(operations);
        assert!(snapshot.contains("`Widget` cannot be made"), "{snapshot}");
    }
}

#[test]
fn a_write_may_take_another_key_than_the_read() {
    let snapshot = entity(&[
        (
            "read",
            "GET /groups/{group}/widgets/by-name/{name}: {out: Widget}",
        ),
        (
            "delete",
            "DELETE /groups/{group}/widgets/{id}: {status: 204}",
        ),
    ]);
    assert_eq!(
        line(&snapshot, "delete"),
        "DELETE /groups/{group}/widgets/{id}"
    );

    let mut document = expand("
        POST /widgets: {in: {name!: string}, out: Widget, x-speakeasy-entity-operation: 'Widget#create'}
        GET /widgets/{ref}: {path: {ref!: string}, out: Widget, x-speakeasy-entity-operation: 'Widget#read'}
        DELETE /widgets/{ref}: {path: {ref!: string}, query: {unlock!: string}, x-speakeasy-entity-operation: 'Widget#delete'}
        Widget: {id: string, name: string}
    ");
    let item = &mut document["paths"]["/widgets/{ref}"];
    item["get"]["parameters"][0]["x-speakeasy-match"] = "name".into();
    item["delete"]["parameters"][0]["x-speakeasy-match"] = "id".into();
    item["delete"]["parameters"][1]["x-speakeasy-param-sensitive"] = true.into();
    let snapshot = check_document(&document.to_string());
    assert_marks(&snapshot, "ref: id", "delete", "read");
    assert_marks(&snapshot, "sensitive", "unlock", "name");
}

#[test]
fn marks_say_how_a_list_is_paged() {
    let snapshot = check(
        "
        GET /cats:
          query: {from: string}
          out: {rows: [Pet], onward: string}
          x-speakeasy-pagination:
            type: cursor
            inputs: [{name: from, in: parameters, type: cursor}]
            outputs: {nextCursor: $.onward, results: $.rows}
        GET /dogs: {out: {value: [Pet], further: string}, x-ms-pageable: {nextLinkName: further}}
        Pet: {id: string, name: string}
    ",
    );
    for paging in [
        "{next: /onward, parameter: from, style: cursor}",
        "{next: /further, style: link}",
    ] {
        assert!(snapshot.contains(paging), "{snapshot}");
    }
}
