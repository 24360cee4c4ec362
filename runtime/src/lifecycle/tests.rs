//! The default plan, where a mistake would mean a needless destroy or a plan that is never empty.

use serde_json::{Value as Json, json};

use super::plan::default_plan;
use crate::{Attribute, Instance, Nesting, Plan, PlanRequest, Schema, Type, Value};

fn text(name: &str) -> Attribute {
    Attribute::new(name, Type::String)
}

fn plan(attributes: Vec<Attribute>, prior: Json, config: Json, proposed: Json) -> Plan {
    let schema = Schema::new(attributes);
    let value = |json| Value::from_state_json(&json, &schema.ty()).unwrap();
    let request = PlanRequest {
        config: value(config),
        prior: Instance::new(value(prior)),
        proposed: value(proposed),
    };
    default_plan(&schema.attributes, &schema.ty(), &request)
}

#[test]
fn a_reordered_set_is_no_change() {
    let tags = Attribute::new("tags", Type::set(Type::String))
        .optional()
        .requires_replace();
    let plan = plan(
        vec![tags, text("etag").computed()],
        json!({"tags": ["a", "b"], "etag": "1"}),
        json!({"tags": ["b", "a"]}),
        json!({"tags": ["b", "a"], "etag": "1"}),
    );
    assert!(plan.state.is_known() && plan.replace.is_empty());
}

#[test]
fn turning_unknown_does_not_force_replacement() {
    let disk = Attribute::nested("disk", Nesting::Single, [text("uuid").computed()]);
    let attributes = vec![
        text("name").required(),
        text("zone").optional().computed().requires_replace(),
        disk.required().requires_replace(),
    ];
    let plan = plan(
        attributes,
        json!({"name": "a", "zone": "z", "disk": {"uuid": "u"}}),
        json!({"name": "b", "disk": {}}),
        json!({"name": "b", "zone": "z", "disk": {"uuid": "u"}}),
    );
    assert!(plan.state.get("zone").is_unknown());
    assert_eq!(plan.replace, []);
}

#[test]
fn a_collection_is_replaced_only_for_its_fixed_parts() {
    let replaced = |nesting, after: Json| {
        let children = [
            text("port").required().requires_replace(),
            text("note").optional(),
        ];
        let attributes = vec![Attribute::nested("rules", nesting, children).required()];
        let (before, after) = (
            json!({"rules": [{"port": "1"}, {"port": "2"}]}),
            json!({"rules": after}),
        );
        plan(attributes, before, after.clone(), after).replace == ["rules".into()]
    };
    let noted = json!({"port": "1", "note": "n"});
    let [one, two] = ["1", "2"].map(|port| json!({"port": port}));
    assert!(!replaced(Nesting::List, json!([noted, two])));
    assert!(!replaced(Nesting::Set, json!([two, noted])));
    assert!(replaced(Nesting::List, json!([two, one])));
    assert!(replaced(Nesting::Set, json!([one])));
}

#[test]
fn removing_an_argument_goes_back_to_its_default() {
    let (attributes, stored) = (
        vec![text("size").default("small")],
        json!({"size": "large"}),
    );
    let plan = plan(attributes, stored.clone(), json!({}), stored);
    assert_eq!(plan.state.get("size").as_str(), Some("small"));
}

#[test]
fn each_element_of_a_large_set_finds_its_own_configuration() {
    let children = [
        text("protocol").required(),
        Attribute::nested("target", Nesting::Single, [text("port").required()]).required(),
        text("action").optional().computed(),
    ];
    let rules = Attribute::nested("rules", Nesting::Set, children).required();
    let rule = |port: usize| {
        let action = port.is_multiple_of(2).then_some("deny");
        json!({"protocol": "tcp", "target": {"port": port}, "action": action})
    };
    let config = json!({"rules": (0..10_000).map(rule).collect::<Json>()});
    let proposed = json!({"rules": (0..10_000).rev().map(rule).collect::<Json>()});

    let plan = plan(vec![rules], Json::Null, config, proposed);
    let planned = plan.state.get("rules").as_list().unwrap();
    for (port, rule) in (0..10_000usize).rev().zip(planned) {
        assert_eq!(rule.get("action").is_known(), port.is_multiple_of(2));
    }
}
