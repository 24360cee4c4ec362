//! An object is forgotten when it is gone, and only then.

use serde_json::{Value as Json, json};

use super::*;

/// A server that gives `reply` for a missing object.
fn missing_is(reply: Reply) -> impl Fn(&Request, &mut Store) -> Reply {
    move |request, store| {
        Some(store.crud(request))
            .filter(|found| found.status != 404)
            .unwrap_or_else(|| reply.clone())
    }
}

#[test]
fn a_missing_object_is_made_again() {
    let cases = [
        ("", Reply::empty(404)),
        ("", Reply::empty(410)),
        ("gone: [403, 400]", Reply::empty(403)),
        ("gone: [200]", Reply::empty(200)),
        (
            "gone: [200]",
            Reply::new(200, json!({"id": "1", "name": ""})),
        ),
        (
            "gone_when: {deleted_at: true}",
            Reply::new(200, json!({"id": "1", "name": "a", "deleted_at": "today"})),
        ),
        (
            "gone_when: {state: archived}",
            Reply::new(200, json!({"id": "1", "name": "a", "state": "ARCHIVED"})),
        ),
    ];
    for (key, reply) in cases {
        setup(
            widget(&format!("read: {{call: 'GET /widgets/{{id}}', {key}}}")),
            missing_is(reply),
            |t| {
                t.widget(r#"name = "a""#).apply();
                t.api.store().objects.clear();
                t.settles();
                assert_eq!(t.held()["id"], "2");

                // Deleting what is already gone succeeds.
                t.api.store().objects.clear();
                t.run(&["destroy", "-auto-approve", "-refresh=false"]);
            },
        );
    }
}

#[test]
fn no_other_failure_is_gone() {
    for status in [400, 403, 500] {
        setup(widget(""), missing_is(Reply::empty(status)), |t| {
            t.provider("max_retries = 0")
                .widget(r#"name = "a""#)
                .apply();
            t.api.store().objects.clear();
            t.apply_fails(&format!("GET /widgets/1 failed with {status}"));
            assert_eq!(t.attributes(W)["id"], "1");
        });
    }
}

#[test]
fn an_object_read_through_a_list_is_gone_only_if_every_page_lacks_it() {
    let paged = |request: &Request, store: &mut Store| match request
        .parameter("page")
        .map(|page| page.parse::<usize>().unwrap())
    {
        Some(2) if !store.mode.is_empty() => Reply::empty(store.mode.parse().unwrap()),
        Some(page) => Reply::new(
            200,
            store
                .list("/widgets")
                .into_iter()
                .skip(page.saturating_sub(1))
                .take(1)
                .collect(),
        ),
        None => store.crud(request),
    };
    setup(
        widget("read: {call: GET /widgets, items: '', paging: {style: page, parameter: page}}"),
        paged,
        |t| {
            t.api.store().insert("/widgets", json!({"name": "other"}));
            t.provider("max_retries = 0")
                .widget(r#"name = "a""#)
                .settles();
            for status in ["500", "404"] {
                t.api.store().mode = status;
                t.fail(&["plan"])
                    .assert_says(&format!("failed with {status}"));
            }
            t.api.store().mode = "";
            t.api.store().objects.remove("/widgets/2");
            assert_eq!(t.planned_action(W), "create");
        },
    );
}

#[test]
fn a_next_link_that_no_description_tells_of_is_followed() {
    let paged = |request: &Request, store: &mut Store| match &*request.method {
        "GET" if request.parameter("from").is_none() => Reply::new(
            200,
            json!({"results": [{"id": "0"}], "next": "/widgets?from=1"}),
        ),
        "GET" => Reply::new(
            200,
            json!({"results": store.list("/widgets"), "next": null}),
        ),
        _ => store.crud(request),
    };
    setup(
        widget("read: {call: GET /widgets, items: /results}"),
        paged,
        |t| {
            t.widget(r#"name = "a""#).settles();
            assert_eq!(t.held()["id"], t.attributes(W)["id"]);
        },
    );
}

#[test]
fn a_singleton_is_updated_into_being_and_says_what_it_leaves() {
    let model = widget(
        "
        create: null
        read: GET /site/settings
        update: PUT /site/settings
        delete: null
        identity: []
        attributes: {id: null, theme: {type: string}}",
    );
    setup(model, crud, |t| {
        t.api.store().objects.insert(
            "/site/settings".into(),
            json!({"name": "old", "theme": "dark"}),
        );
        t.widget(r#"name = "new""#).settles();
        t.repairs("name", json!("edited"));
        t.forget(W);
        t.import(W, "singleton");
        t.assert_empty_plan();
        t.destroy()
            .assert_says("These stay in force as they are: `name`, `theme`");
        assert_eq!(t.held(), json!({"name": "new", "theme": "dark"}));
    });
}

#[test]
fn an_association_is_known_by_its_status_alone() {
    let bodiless = |request: &Request, store: &mut Store| match store.crud(request) {
        reply if reply.status == 200 => Reply::empty(204),
        reply => reply,
    };
    let model = named_widget(
        "{create: {call: 'PUT /widgets/{name}', encoding: empty}, update: null, \
         attributes: {size: null}}",
    );
    setup(model, bodiless, |t| {
        t.widget(r#"name = "a""#).settles();
        assert_eq!(t.held(), Json::Null);
        t.forget(W);
        t.apply_fails("already exists");
        t.import(W, "a");
        t.assert_empty_plan();
        t.api.store().objects.clear();
        assert_eq!(t.planned_action(W), "create");
    });
}
