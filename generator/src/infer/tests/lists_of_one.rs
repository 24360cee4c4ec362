//! Answers that hold their one object in a list.

use super::{assert_marks, check, line};

fn feeds(answer: &str, read: &str) -> String {
    check(&format!(
        "
        POST /feeds: {{in: {{host!: string, port: integer}}, out: {answer}}}
        GET /feeds/{{id}}: {{out: {read}}}
        PATCH /feeds/{{id}}: {{in: {{host: string, port: integer}}, out: {answer}}}
        DELETE /feeds/{{id}}: {{}}
        Feed: {{id: string, host: string, port: integer}}
        "
    ))
}

#[test]
fn the_object_is_found_by_the_fields_of_the_request() {
    for (answer, pointer) in [
        ("{count: integer, items: [Feed]}", "/items/0"),
        ("{data: {total: integer, feeds: [Feed]}}", "/data/feeds/0"),
        ("{success: boolean, result: [Feed]}", "/result/0"),
        ("[Feed]", "/0"),
    ] {
        let snapshot = feeds(answer, answer);
        let unwrap = format!("unwrap: {pointer}}}");
        assert_marks(&snapshot, &unwrap, "read update", "");
        // Create may answer with the whole collection, of which the first is a stranger.
        assert_marks(&snapshot, "/0", "", "create");
        assert_marks(&snapshot, "gone: [200]", "read", "");
        assert_marks(&snapshot, "unreturned", "", "host port");
        let (_, source) = snapshot.split_once("\ndata source").unwrap();
        assert!(line(source, "read").contains(&unwrap), "{snapshot}");
    }
}

#[test]
fn a_list_from_create_alone_may_be_the_whole_collection() {
    let snapshot = feeds("{count: integer, items: [Feed]}", "Feed");
    assert!(!snapshot.contains("\nresource"), "{snapshot}");
}

#[test]
fn a_list_that_has_items_of_its_own_is_not_one_object() {
    let snapshot = check(
        "
        POST /rings/{ring}: {in: {alg: string}, out: &ring {keys: [{kid: string, alg: string}]}}
        GET /rings/{ring}: {out: *ring}
        DELETE /rings/{ring}: {}
        GET /rings/{ring}/{kid}: {out: *ring}
        ",
    );
    assert!(!snapshot.contains("/keys/0"), "{snapshot}");
}

#[test]
fn a_list_inside_the_object_is_no_envelope() {
    let object = "{id: string, mirrors: [Feed]}";
    assert_marks(&feeds(object, object), "unwrap", "", "create read");
}
