//! The plan after an apply is empty, whatever the server made of the write, and an outside edit
//! to the same attribute still shows.

use serde_json::{Value as Json, json};

use super::*;

fn lower_name(widget: &mut Json) {
    widget["name"] = format!(
        "{}.",
        widget["name"]
            .as_str()
            .unwrap()
            .to_lowercase()
            .trim_end_matches('.')
    )
    .into();
}

#[test]
fn a_lowered_and_completed_value_keeps_the_users_spelling() {
    for client in Client::ALL {
        Setup::run(client, widget(""), Api::start(rewriting(lower_name)), |t| {
            t.widget(r#"name = "Example.COM""#).settles();
            assert_eq!(t.held()["name"], "example.com.");
            assert_eq!(t.attributes(W)["name"], "Example.COM");
            t.repairs("name", json!("other.org."));
        });
    }
}

#[test]
fn an_outside_edit_that_is_undone_restores_the_spelling() {
    setup(widget(""), rewriting(lower_name), |t| {
        t.widget(r#"name = "ABC""#).settles();
        t.edit("name", json!("xyz."));
        t.run(&["apply", "-refresh-only", "-auto-approve"]);
        assert_eq!(t.attributes(W)["name"], "xyz.");
        t.edit("name", json!("abc."));
        t.assert_empty_plan();
    });
}

const RULES: &str = "
    attributes:
      tags: {type: list(string)}
      rules:
        type: list(object)
        attributes:
          port: {type: integer, required: true}
          action: {type: string}
          key: {type: string, computed: true}";

fn sort_and_fill(widget: &mut Json) {
    if let Some(tags) = widget["tags"].as_array_mut() {
        tags.sort_by_key(Json::to_string);
    }
    if let Some(rules) = widget["rules"].as_array_mut() {
        rules.sort_by_key(|rule| rule["port"].as_i64());
        for rule in rules {
            rule["action"] = rule.get("action").cloned().unwrap_or(json!("deny"));
            rule["key"] = format!("r{}", rule["port"]).into();
        }
    }
}

#[test]
fn arrays_that_the_server_sorts_and_fills_keep_the_users_order() {
    setup(widget(RULES), rewriting(sort_and_fill), |t| {
        t.widget(r#"tags = ["b", "a"]; rules = [{ port = 443 }, { port = 80, action = "allow" }]"#)
            .settles();
        let rules = json!([{"port": 443, "action": "deny", "key": "r443"},
            {"port": 80, "action": "allow", "key": "r80"}]);
        assert_eq!(t.attributes(W)["rules"], rules);
        t.repairs("tags", json!(["a", "c"]));
        t.repairs(
            "rules",
            json!([
                {"port": 80, "action": "deny", "key": "r80"},
                {"port": 443, "action": "deny", "key": "r443"},
            ]),
        );
    });
}

#[test]
fn removing_an_element_passes_nothing_to_the_next() {
    for kind in ["list(object)", "set(object)"] {
        setup(
            widget(&RULES.replace("list(object)", kind)),
            rewriting(sort_and_fill),
            |t| {
                t.widget(
                    r#"rules = [
                { port = 22, action = "allow" }, { port = 80 }, { port = 90, action = "log" },
            ]"#,
                )
                .settles();
                t.widget("rules = [{ port = 80 }, { port = 90 }]");
                assert_eq!(t.unknowns(), [""; 0]);
                t.settles();
                let actions = |t: &Setup| {
                    t.held()["rules"]
                        .as_array()
                        .unwrap()
                        .iter()
                        .map(|rule| rule["action"].clone())
                        .collect::<Vec<_>>()
                };
                assert_eq!(actions(t), ["deny", "deny"]);

                // Nor does a value that someone else gave an element pass to the one in its place.
                t.edit(
                    "rules",
                    json!([
                        {"port": 80, "action": "allow", "key": "r80"},
                        {"port": 90, "action": "log", "key": "r90"},
                    ]),
                );
                t.widget("rules = [{ port = 81 }, { port = 90 }]").settles();
                assert_eq!(actions(t), ["deny", "log"]);
            },
        );
    }
}

#[test]
fn a_new_order_is_drift_unless_the_server_shuffles() {
    let shuffling = |request: &Request, store: &mut Store| {
        let turn = if store.mode == "shuffle" {
            store.log.len() % 3
        } else {
            0
        };
        store
            .crud(request)
            .showing(|widget| widget["tags"].as_array_mut().unwrap().rotate_left(turn))
    };
    setup(widget(RULES), shuffling, |t| {
        t.widget(r#"tags = ["a", "b", "c"]"#).settles();
        t.repairs("tags", json!(["c", "a", "b"]));
        t.api.store().mode = "shuffle";
        for _ in 0..3 {
            t.assert_empty_plan();
        }
    });
}

#[test]
fn an_array_that_the_server_expands_still_shows_a_lost_element() {
    let expand = |widget: &mut Json| widget["tags"] = json!(["issue_label", "issues", "push"]);
    setup(widget(RULES), rewriting(expand), |t| {
        t.widget(r#"tags = ["push", "issues"]"#).settles();
        t.repairs("tags", json!(["issues", "push"]));
    });
}

#[test]
fn defaults_at_any_depth_show_without_a_diff() {
    let model = widget(
        "
        attributes:
          labels: {type: map(string)}
          extra: {type: any}
          policy: {type: json}
          network:
            type: object
            attributes:
              mtu: {type: integer}
              dns: {type: object, attributes: {host: {type: string}, port: {type: integer}}}",
    );
    let fill = |widget: &mut Json| {
        widget["network"]["mtu"] = json!(1500);
        widget["network"]["dns"]["port"] = json!(53);
        widget["labels"]["managed-by"] = json!("server");
        widget["extra"]["nested"]["added"] = json!(true);
        widget["policy"]["version"] = json!(2);
    };
    setup(model, rewriting(fill), |t| {
        t.widget(
            r#"network = { dns = { host = "a" } }; labels = { team = "x" }
            extra = { nested = { n = [1, "two"] } }; policy = "{ \"allow\":  [1.0] }""#,
        )
        .settles();
        assert_eq!(
            t.attributes(W)["network"],
            json!({"mtu": 1500, "dns": {"host": "a", "port": 53}})
        );
        assert_eq!(t.held()["extra"]["nested"]["n"], json!([1, "two"]));
        t.repairs(
            "network",
            json!({"mtu": 1500, "dns": {"host": "b", "port": 53}}),
        );
        t.repairs("labels", json!({"team": "y", "managed-by": "server"}));
        t.repairs("extra", json!({"nested": {"n": [1], "added": true}}));
        t.repairs("policy", json!({"allow": [], "version": 2}));
    });
}

const BLANKS: &str =
    "attributes: {on: {type: bool}, count_of: {type: integer}, tags: {type: list(string)}}";

#[test]
fn blanks_that_the_server_leaves_out_are_no_drift_even_after_an_import() {
    let omit = |widget: &mut Json| {
        widget
            .as_object_mut()
            .unwrap()
            .retain(|_, value| ![json!(false), json!(0), json!([])].contains(value));
    };
    setup(widget(BLANKS), rewriting(omit), |t| {
        t.widget("on = false; count_of = 0; tags = []").settles();
        assert_eq!(t.held(), json!({"id": "1"}));
        t.repairs("on", json!(true));
        t.forget(W);
        t.import(W, "1");
        t.assert_empty_plan();
    });
}

#[test]
fn an_empty_array_for_an_unset_one_is_no_drift() {
    let later = |request: &Request, store: &mut Store| {
        let is_later = store.log.len() > 1;
        store
            .crud(request)
            .showing(|widget| widget["tags"] = if is_later { json!([]) } else { Json::Null })
    };
    setup(widget(BLANKS), later, |t| {
        t.widget(r#"name = "a""#).settles();
    });
}

#[test]
fn an_update_leaves_unknown_only_what_can_change() {
    let model = widget(
        "
        attributes:
          size: {type: integer}
          colour: {type: string}
          url: {type: string, computed: true}
          created_at: {type: string, computed: true}
          updated_at: {type: string, computed: true, volatile: true}",
    );
    let stamp = |widget: &mut Json| {
        widget["colour"] = json!("red");
        widget["url"] = format!("/ui/{}", widget["name"].as_str().unwrap()).into();
        widget["created_at"] = json!("then");
        widget["updated_at"] = format!("at {}", widget["size"]).into();
    };
    setup(model, rewriting(stamp), |t| {
        t.widget(r#"name = "a"; size = 1"#).settles();
        assert_eq!(
            t.widget(r#"name = "a"; size = 2"#).unknowns(),
            ["updated_at"]
        );
        t.settles();
        assert_eq!(t.attributes(W)["updated_at"], "at 2");
        assert_eq!(
            t.widget(r#"name = "b"; size = 2"#).unknowns(),
            ["updated_at", "url"]
        );
        t.settles();
        assert_eq!(t.attributes(W)["url"], "/ui/b");
    });
}

#[test]
fn variants_are_told_apart_and_exactly_one_is_set() {
    let model = widget(
        "
        attributes:
          source:
            type: object
            attributes:
              git: {type: object, variant: true, constants: {kind: git}, attributes: {url: {type: string}}}
              image: {type: object, variant: true, constants: {kind: image}, attributes: {url: {type: string}}}
              preset: {type: string, variant: true}",
    );
    setup(model, crud, |t| {
        t.widget(r#"source = { git = { url = "u" } }"#).settles();
        assert_eq!(t.held()["source"], json!({"kind": "git", "url": "u"}));
        t.repairs("source", json!({"kind": "image", "url": "u"}));
        t.widget(r#"source = { preset = "small" }"#).settles();
        assert_eq!(t.held()["source"], "small");
        t.widget(r#"source = { preset = "small", git = {} }"#)
            .apply_fails("exactly one of `git`, `image`, `preset`");
    });
}

#[test]
fn constraints_are_checked_before_any_request() {
    let model = widget(
        "
        attributes:
          name: {pattern: '^[a-z]+$', max_length: 5}
          odd: {type: string, pattern: '(?!x)'}
          size: {type: integer, minimum: 1}
          tags: {type: list(string), values: [a, b], max_items: 2}",
    );
    setup(model, crud, |t| {
        let refused = t
            .widget(r#"name = "A"; odd = "x"; size = 0; tags = ["a", "c", "b"]"#)
            .fail(&["validate"]);
        for phrase in [
            "`name` must match the pattern",
            "`size` must be at least 1",
            "one of `a`, `b`",
            "at most 2 elements",
        ] {
            refused.assert_says(phrase);
        }
        assert!(!refused.text().contains("`odd`"));
        t.widget("size = 1.5").apply_fails("must be a whole number");
        assert!(t.api.store().log.is_empty());
    });
}

#[test]
fn two_elements_of_a_set_stay_two_when_a_default_would_make_them_equal() {
    let model = widget(
        "attributes: {rules: {type: set(object), attributes: {port: {type: integer}, \
         action: {type: string}}}}",
    );
    let filling = |widget: &mut Json| {
        for rule in widget["rules"].as_array_mut().unwrap() {
            rule["action"] = json!("deny");
        }
    };
    setup(model, rewriting(filling), |t| {
        t.widget("rules = [{ port = 1 }]").settles();
        t.widget(r#"rules = [{ port = 1 }, { port = 1, action = "deny" }]"#)
            .apply();
        t.assert_empty_plan();
        assert_eq!(t.held()["rules"].as_array().unwrap().len(), 2);
    });
}

const INNER_COLLECTIONS: &str = "
    attributes:
      rules:
        type: list(object)
        attributes:
          hosts: {type: list(string)}
          checks: {type: list(object), attributes: {key: {type: string, computed: true}}}
          limits: {type: map(string)}";

#[test]
fn elements_that_differ_only_in_inner_collections_never_lend_them() {
    setup(widget(INNER_COLLECTIONS), crud, |t| {
        t.widget(r#"rules = [{limits = {a = "1"}}, {limits = {a = "1"}, hosts = ["x"]}]"#);
        t.settles();
        t.repairs("rules", json!([t.held()["rules"][1]]));
    });
}

#[test]
fn an_element_of_empty_objects_settles_once_the_server_fills_them() {
    let fill = |widget: &mut Json| widget["rules"][0]["checks"][0]["key"] = json!("k");
    setup(widget(INNER_COLLECTIONS), rewriting(fill), |t| {
        t.widget("rules = [{checks = [{}]}]").settles();
    });
}

#[test]
fn a_list_that_an_update_of_something_else_reorders_is_no_drift() {
    let reorder = |widget: &mut Json| {
        if widget["name"] == "b" {
            widget["rules"] = json!([{"hosts": ["y"]}, {"hosts": ["x"]}]);
        }
    };
    setup(widget(INNER_COLLECTIONS), rewriting(reorder), |t| {
        for name in ["a", "b"] {
            let rules = r#"rules = [{hosts = ["x"]}, {hosts = ["y"]}]"#;
            t.widget(&format!("name = {name:?}; {rules}")).settles();
        }
    });
}

#[test]
fn two_elements_of_a_set_that_differ_only_in_a_blank_stay_two() {
    let rules = INNER_COLLECTIONS.replacen("list(object)", "set(object)", 1);
    setup(widget(&rules), crud, |t| {
        t.widget(r#"rules = [{hosts = ["x"]}, {hosts = ["x"], checks = [], limits = {}}]"#);
        t.settles();
        assert_eq!(t.held()["rules"].as_array().unwrap().len(), 2);
    });
}

#[test]
fn a_binary_fraction_plans_applies_and_settles() {
    let model = widget("attributes: {size: {type: number}, extra: {type: any}}");
    for client in Client::ALL {
        Setup::run(client, model.clone(), Api::start(crud), |t| {
            for (size, sent) in [
                ("1 / 1073741824", 2_f64.powi(-30)),
                ("pow(1.1, 2)", 1.1 * 1.1),
            ] {
                t.widget(&format!("size = {size}; extra = [{size}]"))
                    .settles();
                assert_eq!(t.held()["size"].as_f64(), Some(sent));
            }
        });
    }
}

#[test]
fn an_output_that_is_a_long_binary_fraction_settles() {
    let model = widget("attributes: {used: {type: number, computed: true}}");
    let measure = |it: &mut Json| it["used"] = "0.000000000931322574615478515625".parse().unwrap();
    setup(model, rewriting(measure), |t| {
        t.widget(r#"name = "a""#).settles();
    });
}
