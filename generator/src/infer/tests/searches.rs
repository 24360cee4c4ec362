//! Data sources that find their object by name.

use super::{assert_marks, check, line};

fn source(key: &str, list: &str) -> String {
    let snapshot = check(&format!(
        "
        GET /teams/{{team}}/images/{{{key}}}: {{out: Image}}
        GET /teams/{{owner}}/images: {list}
        Image: {{id: integer, name: string, slug: string, size: integer}}
        "
    ));
    let mut sources = snapshot.split("\ndata source ");
    sources
        .find(|it| it.contains("with one object"))
        .unwrap()
        .into()
}

#[test]
fn the_list_is_filtered_where_it_can_be_and_keeps_the_parents() {
    let source = source(
        "image_id",
        "{out: [Image], query: {slug: string, size: integer}}",
    );
    assert_eq!(
        line(&source, "search"),
        r#"{call: GET /teams/{owner}/images, items: "", params: {owner: team}, query: {slug: "{slug}"}}"#
    );
    assert_marks(&source, "required", "team", "id name slug");
    assert_marks(&source, "computed", "size", "id name slug");
}

#[test]
fn there_is_no_search_that_could_not_work() {
    for (key, list) in [
        ("name", "{out: [Image]}"),
        ("id", "{out: [{name: string, size: integer}]}"),
        ("id", "{out: [{id: integer, size: integer}]}"),
        ("id", "{out: [Image], query: {region!: string}}"),
    ] {
        let source = source(key, list);
        assert!(!source.contains("search"), "{source}");
        assert_marks(&source, "required", key, "");
    }
}
