//! A rename takes no other object's place, and loses neither the object nor its children.

use serde_json::json;

use super::client::Block;
use super::{Scenario, named};
use crate::rest::model::{Call, Resource};
use crate::rest::resolved;

const OURS: &str = r#"200 {"name": "a", "uuid": "0b0e7a52-0000-4000-8000-000000000001"}"#;

fn made(resource: Resource, census: &str) -> Scenario {
    let mut it = Scenario::new(resource);
    let script = format!(
        "GET /widgets/a -> 404\n{census}\nPOST /widgets {{\"name\": \"a\"}} -> 201\nGET /widgets/a -> {OURS}"
    );
    it.apply(json!({"name": "a"}), &script).succeeds();
    it
}

fn widget_a() -> Scenario {
    made(named(Call::post("/widgets")), "")
}

/// The read before the rename of `a` to `b`, the look at `b`, and the write.
fn rename(answer: &str) -> String {
    format!(
        "GET /widgets/a -> {OURS}\n* GET /widgets/b -> 404\nPATCH /widgets/a {{\"name\": \"b\"}} -> {answer}\n"
    )
}

#[test]
fn a_rename_to_a_name_that_is_taken_is_not_sent() {
    let script =
        format!("GET /widgets/a -> {OURS}\nGET /widgets/b -> 200 {{\"name\": \"b\", \"size\": 1}}");
    widget_a()
        .apply(json!({"name": "b"}), &script)
        .reports("The new name of the t_widget is taken");
}

#[test]
fn after_a_rename_the_object_is_known_by_its_id() {
    let mut it = widget_a();
    let theirs = r#"200 {"name": "b", "uuid": "0b0e7a52-0000-4000-8000-000000000002"}"#;
    let script =
        rename("204") + &format!("* GET /widgets/b -> {theirs}\n* GET /widgets/a -> {OURS}");
    it.apply(json!({"name": "b"}), &script);
    it.destroy(&format!(
        "GET /widgets/a -> {OURS}\nDELETE /widgets/a -> 204\nGET /widgets/a -> 404"
    ))
    .succeeds();
}

#[test]
fn a_rename_that_no_read_has_confirmed_is_looked_for_under_both_names() {
    for (answer, first, found) in [
        (
            "lost\n* PATCH /widgets/a {\"name\": \"b\"} -> 404",
            "a",
            "b",
        ),
        (
            "204\nGET /widgets/b -> 401\nGET /widgets/a -> 401",
            "b",
            "a",
        ),
    ] {
        let mut it = widget_a();
        assert!(
            !it.apply(json!({"name": "b"}), &rename(answer))
                .diagnostics
                .is_empty()
        );
        let object = OURS.replace("\"a\"", &format!("\"{found}\""));
        it.refresh(&format!(
            "* GET /widgets/{first} -> 404\nGET /widgets/{found} -> {object}"
        ))
        .succeeds();
        assert_eq!(it.state()["name"], found);
    }
}

#[test]
fn an_object_that_was_renamed_outside_is_found_in_its_list() {
    let mut it = made(
        named(Call::post("/widgets")).list(Call::get("/widgets").items("")),
        "",
    );
    let object = OURS.replace("\"a\"", "\"z\"");
    let script = format!(
        "GET /widgets/a -> 404\nGET /widgets -> 200 [{}]\nGET /widgets/z -> {object}",
        &object[4..]
    );
    it.refresh(&script).succeeds();
    assert_eq!(it.state()["name"], "z");
}

/// A part, which lies under the object of `collection` that its `widget` names, and is `1` in `a`.
fn part(it: &mut Scenario, collection: &str) -> Block {
    let item = format!("/{collection}/{{parent}}/parts/{{id}}");
    let resource = Resource::new(Call::get(&item))
        .create(Call::post(&format!("/{collection}/{{parent}}/parts")))
        .delete(Call::delete(&item))
        .identity(&["parent", "id"])
        .attributes(|a| {
            a.string("id").computed();
            a.string("parent").required().field("shelf");
            a.string("note");
        });
    let mut part = Block::new(resolved::Resource::new("t_part", resource));
    let script = format!(
        "POST /{collection}/a/parts {{}} -> 201 {{\"id\": \"1\"}}\nGET /{collection}/a/parts/1 -> 200 {{\"id\": \"1\", \"note\": \"ours\"}}"
    );
    it.run(&script, async |_, context| {
        part.apply(context, &json!({"parent": "a"})).await
    })
    .succeeds();
    part
}

const RENAMED: &str = r#"GET /widgets/b -> 200 {"name": "b"}"#;

#[test]
fn a_rename_explains_only_the_objects_own_children() {
    for (collection, rest, is_replaced) in [
        (
            "widgets",
            "GET /widgets/a/parts/1 -> 404\nGET /widgets/b/parts/1 -> 200 {\"id\": \"1\"}",
            false,
        ),
        ("shelves", "* GET /shelves/a/parts/1 -> 401", true),
    ] {
        let mut it = widget_a();
        let mut part = part(&mut it, collection);
        it.run(
            &format!("{}{RENAMED}\n{rest}", rename("204")),
            async |widget, context| {
                widget.apply(context, &json!({"name": "b"})).await?;
                part.apply(context, &json!({"parent": "b"})).await
            },
        );
        assert_eq!(part.was_replaced, is_replaced);
        assert_eq!(part.state()["parent"] == "a", is_replaced);
    }
}

#[test]
fn a_child_that_is_still_at_its_address_takes_no_other() {
    let mut it = widget_a();
    let mut part = part(&mut it, "widgets");
    let rest = r#"
        GET /widgets/a/parts/1 -> 200 {"id": "1", "uid": "ours"}
        GET /widgets/b/parts/1 -> 200 {"id": "1", "uid": "theirs"}"#;
    let outcome = it.run(
        &format!("{}{RENAMED}{rest}", rename("204")),
        async |widget, context| {
            widget.apply(context, &json!({"name": "b"})).await?;
            part.apply(context, &json!({"parent": "b"})).await
        },
    );
    outcome.reports("The t_part has not moved with its parent");
    assert_eq!(part.state()["parent"], "a");
}

#[test]
fn a_child_follows_its_parent_in_a_later_run() {
    let mut it = widget_a();
    let mut part = part(&mut it, "widgets");
    it.apply(json!({"name": "b"}), &(rename("204") + RENAMED))
        .succeeds();
    let script = format!(
        "{RENAMED}\n* GET /widgets/a/parts/1 -> 404\n* GET /widgets/b/parts/1 -> 200 {{\"id\": \"1\", \"note\": \"ours\"}}"
    );
    let outcome = it.run(&script, async |widget, context| {
        widget.refresh(context).await?;
        part.refresh(context).await?;
        part.apply(context, &json!({"parent": "b"})).await
    });
    outcome.succeeds();
    assert_eq!(
        (part.state(), part.was_replaced),
        (json!({"parent": "b", "id": "1", "note": "ours"}), false)
    );
}

#[test]
fn a_child_under_its_parents_old_name_may_be_a_strangers() {
    let mut it = widget_a();
    let mut part = part(&mut it, "widgets");
    it.apply(json!({"name": "b"}), &(rename("204") + RENAMED))
        .succeeds();
    let reads = r#"
        GET /widgets/a/parts/1 -> 200 {"id": "1", "note": "theirs"}
        GET /widgets/b/parts/1 -> 200 {"id": "1", "note": "ours"}"#;
    let outcome = it.run(&format!("{RENAMED}{reads}"), async |widget, context| {
        widget.refresh(context).await?;
        part.refresh(context).await
    });
    outcome.reports("The t_part was not found, but may still exist");
}
