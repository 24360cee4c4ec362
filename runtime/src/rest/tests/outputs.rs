//! An output that follows a changed argument is fresh after the apply.

use serde_json::json;

use super::{Scenario, widget};

#[test]
fn an_output_follows_by_its_name_or_because_it_was_seen_to() {
    let model = widget(|a| {
        a.integer("team_id");
        a.object("team")
            .computed()
            .attributes(|a| _ = a.string("name"));
        a.integer("price").computed();
    });
    let shown =
        |n: u8| json!({"id": "1", "team_id": n, "team": {"name": format!("t{n}")}, "price": n});
    let mut it = Scenario::new(model).created(json!({"team_id": 1}), shown(1));
    for (n, price) in [(2, 1), (3, 3)] {
        let (config, before, after) = (json!({"team_id": n}), shown(n - 1), shown(n));
        let script = format!(
            "GET /widgets/1 -> 200 {before}\nPATCH /widgets/1 {config} -> 204\nGET /widgets/1 -> 200 {after}"
        );
        it.apply(config, &script).succeeds();
        // The first plan had promised the price, which nothing tied to the team.
        assert_eq!(
            [&it.state()["team"], &it.state()["price"]],
            [&after["team"], &json!(price)]
        );
    }
}

#[test]
fn an_output_that_is_said_to_follow_an_argument_is_unknown_only_when_that_changes() {
    let model = widget(|a| {
        a.integer("size");
        a.integer("rank");
        a.integer("price").computed().follows(&["size"]);
    });
    let shown = json!({"id": "1", "size": 1, "rank": 1, "price": 5});
    let mut it = Scenario::new(model).created(json!({"size": 1, "rank": 1}), shown);
    let mut is_known = |config| it.plan(&config).0.state.get("price").is_known();
    assert!(!is_known(json!({"size": 2, "rank": 1})));
    assert!(is_known(json!({"size": 1, "rank": 2})));
}
