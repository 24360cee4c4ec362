//! What an update leaves out, and what it sends back so that the server keeps it.

use serde_json::{Value as Json, json};

use super::{Scenario, replaced, widget};
use crate::rest::model::Attributes;

fn fields(a: &mut Attributes) {
    a.integer("size");
    a.string("site");
    a.string("tier");
    a.string("key").sensitive();
    a.object("limits").attributes(|a| {
        a.integer("cpu");
        a.integer("disk");
    });
}

#[test]
fn a_patch_leaves_out_the_name_and_the_servers_values() {
    let shown = json!({"id": "1", "name": "a", "size": 1, "site": "k7Qm...t8Wn", "limits": {"cpu": 1, "disk": 9}});
    let config = |size| json!({"name": "a", "size": size, "limits": {"cpu": 1}});
    let mut it = Scenario::new(widget(fields)).created(config(1), shown.clone());
    // A colleague sets the tier in between.
    let after = json!({"id": "1", "name": "a", "size": 2, "site": "k7Qm...t8Wn", "tier": "theirs", "limits": {"cpu": 1, "disk": 9}});
    let script = format!(
        r#"GET /widgets/1 -> 200 {shown}
        PATCH /widgets/1 {{"size": 2}} -> 204
        GET /widgets/1 -> 200 {after}"#
    );
    it.apply(config(2), &script).succeeds();
}

#[test]
fn what_a_patch_blanks_is_put_back_and_repeated_from_then_on() {
    let mut it =
        Scenario::new(widget(fields)).created(json!({"size": 1}), json!({"id": "1", "size": 1}));
    let round = r#"
        PATCH /widgets/1 {"size": 2} -> 204
        GET /widgets/1 -> 200 {"id": "1", "size": 2, "site": "", "tier": "t"}
        PATCH /widgets/1 {"size": 2, "site": "s", "new": "n"} -> 204
        GET /widgets/1 -> 200 {"id": "1", "size": 2, "site": "s", "tier": "t", "new": "n"}"#;
    let read =
        r#"GET /widgets/1 -> 200 {"id": "1", "size": 1, "site": "s", "tier": "t", "new": "n"}"#;
    let script = &[read, round, round].concat();
    it.apply(json!({"size": 2}), script).succeeds();
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1", "size": 2, "name": "a", "site": "z", "tier": "t"}
        PATCH /widgets/1 {"size": 3, "name": "a", "site": "z"} -> 204
        GET /widgets/1 -> 200 {"id": "1", "size": 3, "name": "a", "site": "z", "tier": "t"}"#;
    it.apply(json!({"size": 3}), script).succeeds();
}

#[test]
fn a_patch_sends_what_a_refusal_demands() {
    let shown = json!({"id": "1", "name": "a", "size": 1, "tier": "t", "site": "s"});
    let mut it =
        Scenario::new(widget(fields)).created(json!({"name": "a", "size": 1}), shown.clone());
    let script = format!(
        r#"GET /widgets/1 -> 200 {shown}
        PATCH /widgets/1 {{"size": 2}} -> 422 {{"message": "name and tier are required"}}
        PATCH /widgets/1 {{"size": 2, "name": "a", "tier": "t"}} -> 204
        GET /widgets/1 -> 200 {{"id": "1", "name": "a", "size": 2, "tier": "t", "site": "s"}}"#
    );
    it.apply(json!({"name": "a", "size": 2}), &script)
        .succeeds();
}

#[test]
fn a_put_starts_from_the_raw_read_and_carries_its_etag() {
    let mut it = Scenario::new(replaced(fields)).imported(json!({"id": "1", "name": "a"}));
    let rest = r#""key": "k7Qm2xVb", "site": "See... **this**", "tier": "main...dev", "zones": [], "limits": {"cpu": 1, "burst": 5}"#;
    let script = format!(
        r#"GET /widgets/1 -> 200 (etag: "7") {{"id": "1", "name": "a", "alias": "a", "updated_at": "x", "pin": "****", {rest}}}
        PUT /widgets/1 (if-match: "7") {{"name": "b", {rest}}} -> 204
        GET /widgets/1 -> 200 {{"id": "1", "name": "b", "alias": "b", {rest}}}"#
    );
    it.apply(json!({"name": "b"}), &script).succeeds();
}

#[test]
fn a_put_gives_up_only_the_undescribed_field_that_is_refused_and_an_etag_that_never_matches() {
    let mut it = Scenario::new(replaced(|_| {}))
        .created(json!({"name": "a"}), json!({"id": "1", "name": "a"}));
    let script = r#"
        * GET /widgets/1 -> 200 (etag: W/"7") {"id": "1", "name": "a", "hits": 3, "zone": "z"}
        * PUT /widgets/1 (if-match: W/"7") {"name": "b", "hits": 3, "zone": "z"} -> 412
        GET /widgets/1 -> 200 (etag: W/"7") {"id": "1", "name": "a", "hits": 3, "zone": "z"}
        PUT /widgets/1 {"name": "b", "hits": 3, "zone": "z"} -> 400 {"message": "unknown field hits"}
        PUT /widgets/1 {"name": "b", "zone": "z"} -> 204
        GET /widgets/1 -> 200 {"id": "1", "name": "b", "hits": 3, "zone": "z"}"#;
    it.apply(json!({"name": "b"}), script).succeeds();
}

#[test]
fn an_element_keeps_its_undescribed_fields_and_a_map_the_servers_keys() {
    let model = replaced(|a| {
        a.string("labels").map();
        a.object("rules")
            .list()
            .attributes(|a| _ = a.integer("port"));
    });
    let shown = json!({"id": "1", "labels": {"a": "1", "b": "2", "system": "s"},
        "rules": [{"port": 1, "weight": 7}, {"port": 2, "weight": 8}]});
    let config = json!({"labels": {"a": "1", "b": "2"}, "rules": [{"port": 1}, {"port": 2}]});
    let mut it = Scenario::new(model).created(config, shown.clone());
    let kept = r#""labels": {"a": "1", "system": "s"}, "rules": [{"port": 2, "weight": 8}]"#;
    let script = format!(
        r#"GET /widgets/1 -> 200 {shown}
        PUT /widgets/1 {{{kept}}} -> 204
        GET /widgets/1 -> 200 {{"id": "1", {kept}}}"#
    );
    it.apply(
        json!({"labels": {"a": "1"}, "rules": [{"port": 2}]}),
        &script,
    )
    .succeeds();
}

#[test]
fn a_list_of_distinct_elements_keeps_its_order_and_drops_repeats() {
    let mut it = Scenario::new(widget(|a| _ = a.string("hosts").list().distinct()));
    let script = r#"
        POST /widgets {"hosts": ["b", "a"]} -> 201 {"id": "1"}
        GET /widgets/1 -> 200 {"id": "1", "hosts": ["b", "a"]}"#;
    it.apply(json!({"hosts": ["b", "a", "b"]}), script)
        .succeeds();
}

#[test]
fn a_create_only_list_that_was_stored_as_a_set_is_not_replaced() {
    let mut it = Scenario::new(widget(|a| {
        _ = a.string("hosts").list().distinct().ordered().replace()
    }));
    it.block.restore(
        &json!({"id": "1", "hosts": ["a", "b"]}),
        br#"{"tfgen": 1, "marks": {"hosts": true}}"#,
    );
    let script = r#"GET /widgets/1 -> 200 {"id": "1", "hosts": ["a", "b"]}"#;
    it.apply(json!({"hosts": ["b", "a"]}), script)
        .reports("`hosts` keeps its order");
}

#[test]
fn empty_text_is_sent_only_once_a_put_has_reset_it() {
    let shown = json!({"id": "1", "size": 1, "site": ""});
    let mut it = Scenario::new(replaced(fields)).imported(shown.clone());
    let (reset, kept) = (
        json!({"size": 2, "site": "default"}),
        json!({"size": 2, "site": ""}),
    );
    let steps = [(json!({"size": 2}), reset), (kept.clone(), kept)];
    let script = writes("PUT", &shown, &[steps.clone(), steps].concat());
    it.apply(json!({"size": 2}), &script)
        .reports("The update was sent without `key`");
}

#[test]
fn a_change_that_may_be_a_colleagues_is_tested_before_it_is_undone_for_good() {
    let shown = |size: u8, on: bool| json!({"id": "1", "size": size, "name": "a", "on": on});
    let (before, changed, back) = (shown(1, false), shown(2, true), shown(2, false));
    for (probed, last) in [(&changed, false), (&back, true)] {
        let model = widget(|a| {
            a.integer("size");
            a.bool("on");
        });
        let script = format!(
            r#"GET /widgets/1 -> 200 {before}
            PATCH /widgets/1 {{"size": 2}} -> 204
            GET /widgets/1 -> 200 {changed}
            PATCH /widgets/1 {{"size": 2, "on": false}} -> 204
            GET /widgets/1 -> 200 {back}
            PATCH /widgets/1 {{"size": 2}} -> 204
            GET /widgets/1 -> 200 {probed}
            PATCH /widgets/1 {{"size": 2, "on": {last}}} -> 204
            GET /widgets/1 -> 200 {}"#,
            shown(2, last)
        );
        Scenario::new(model)
            .imported(before.clone())
            .apply(json!({"size": 2}), &script)
            .succeeds();
    }
}

#[test]
fn a_list_that_was_stored_as_a_set_plans_no_new_order() {
    let mut it = Scenario::new(widget(|a| _ = a.string("hosts").list().distinct()));
    let private = br#"{"tfgen": 1, "marks": {"hosts": true}}"#;
    it.block
        .restore(&json!({"id": "1", "hosts": ["a", "b"]}), private);
    it.apply(json!({"hosts": ["b", "a"]}), "").succeeds();
    assert!(!it.block.was_changed);
}

#[test]
fn a_new_element_inherits_nothing_of_the_one_that_it_replaces() {
    let model = replaced(|a| {
        a.object("members").list().attributes(|a| {
            a.string("user");
            a.string("role");
        });
    });
    let config = |user: &str| json!({"members": [{"user": user, "role": "dev"}]});
    let shown = json!({"id": "1", "members": [{"user": "ann", "role": "dev", "superuser": true}]});
    let script = format!(
        "GET /widgets/1 -> 200 {shown}\nPUT /widgets/1 {} -> 403",
        config("bob")
    );
    let mut it = Scenario::new(model).created(config("ann"), shown);
    it.apply(config("bob"), &script)
        .reports("PUT /widgets/1 failed with 403 Forbidden");
}

/// A script for an update whose every write is followed by a read. Each line has what is sent, and
/// what is then shown beside the id, or else the status of a refusal.
fn writes(method: &str, before: &Json, steps: &[(Json, Json)]) -> String {
    let read = |shown: &Json| {
        let mut shown = shown.clone();
        shown["id"] = "1".into();
        format!("* GET /widgets/1 -> 200 {shown}\n")
    };
    let step = |(sent, shown): &(Json, Json)| match shown {
        Json::Number(status) => format!("{method} /widgets/1 {sent} -> {status}\n"),
        _ => format!("{method} /widgets/1 {sent} -> 204\n{}", read(shown)),
    };
    read(before) + &String::from_iter(steps.iter().map(step))
}

#[test]
fn text_that_goes_with_a_change_is_told_from_text_that_every_patch_blanks() {
    let shown =
        |site: &str, tier: &str| json!({"size": 2, "name": "a", "site": site, "tier": tier});
    let ours = || json!({"size": 2});
    let start = [
        (ours(), shown("", "theirs")),
        (
            json!({"size": 2, "site": "s", "tier": "t"}),
            shown("s", "t"),
        ),
    ];
    for (probed, site, warnings) in [("s", "", 1), ("", "s", 0)] {
        let last = json!({"size": 2, "site": site, "tier": "theirs"});
        let rest = [(ours(), shown(probed, "t")), (last, shown(site, "theirs"))];
        let before = json!({"size": 1, "name": "a", "site": "s", "tier": "t"});
        let outcome = Scenario::new(widget(fields))
            .created(json!({"size": 1}), json!({"id": "1", "size": 1}))
            .apply(
                ours(),
                &writes("PATCH", &before, &[&start[..], &rest].concat()),
            );
        assert_eq!(outcome.diagnostics.len(), warnings);
    }
}

#[test]
fn putting_back_never_costs_a_configured_value() {
    let ours = || json!({"site": "new"});
    let steps = [
        (ours(), ours()),
        (json!({"site": "new", "size": 60}), json!({"size": 60})),
        (ours(), ours()),
    ];
    let mut it = Scenario::new(widget(fields)).imported(json!({"id": "1", "size": 60}));
    it.apply(ours(), &writes("PATCH", &json!({"size": 60}), &steps))
        .reports("The API blanked `size`");
}

#[test]
fn a_probe_that_is_refused_leaves_a_changed_value_as_it_had_become() {
    let both = |on: bool| json!({"size": 2, "on": on});
    let steps = [
        (json!({"size": 2}), both(true)),
        (both(false), both(false)),
        (json!({"size": 2}), json!(400)),
        (both(true), both(true)),
    ];
    let model = widget(|a| {
        a.integer("size");
        a.bool("on");
    });
    let before = json!({"id": "1", "size": 1, "on": false});
    let mut it = Scenario::new(model).imported(before.clone());
    it.apply(json!({"size": 2}), &writes("PATCH", &before, &steps))
        .succeeds();
    assert!(!String::from_utf8_lossy(&it.block.stored.private).contains("merged"));
}

#[test]
fn what_the_server_derives_from_a_change_is_left_to_it() {
    let before = json!({"id": "1", "size": 1, "site": "small"});
    let steps = [(json!({"size": 2}), json!({"size": 2, "site": "large"}))];
    Scenario::new(widget(fields))
        .created(json!({"size": 1}), before.clone())
        .apply(json!({"size": 2}), &writes("PATCH", &before, &steps))
        .succeeds();
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1", "name": "a", "slug": "a"}
        PUT /widgets/1 {"name": "Big Box"} -> 204
        GET /widgets/1 -> 200 {"id": "1", "name": "Big Box", "slug": "big-box"}"#;
    Scenario::new(replaced(|_| {}))
        .imported(json!({"id": "1", "name": "a"}))
        .apply(json!({"name": "Big Box"}), script)
        .succeeds();
}

#[test]
fn a_value_that_cannot_go_back_costs_no_other() {
    let ours = || json!({"site": "new"});
    let rest = json!({"site": "new", "tier": "t"});
    for setback in [json!(422), json!({"size": 60, "tier": "t"})] {
        let steps = [
            (ours(), ours()),
            (json!({"site": "new", "size": 60, "tier": "t"}), setback),
            (rest.clone(), rest.clone()),
        ];
        let before = json!({"id": "1", "size": 60, "tier": "t"});
        Scenario::new(widget(fields))
            .imported(before.clone())
            .apply(ours(), &writes("PATCH", &before, &steps))
            .reports("The API blanked `size`");
    }
}

#[test]
fn an_import_keeps_a_value_that_the_server_resets_to_a_default_that_nobody_has_seen() {
    let site = |site: &str| json!({"size": 2, "site": site});
    let round = [(json!({"size": 2}), site("usual")), (site("s"), site("s"))];
    let before = json!({"id": "1", "size": 1, "site": "s"});
    let script = writes("PATCH", &before, &[round.clone(), round.clone()].concat());
    let mut it = Scenario::new(widget(fields)).imported(before.clone());
    it.apply(json!({"size": 2}), &script).succeeds();

    let steps = [&round[..], &[(json!({"size": 2}), json!(403))]].concat();
    let mut it = Scenario::new(widget(fields)).imported(before.clone());
    it.apply(json!({"size": 2}), &writes("PATCH", &before, &steps))
        .reports("The field `site` has its earlier value again");
}
