//! Unions whose variants' fields become sibling attributes.

use super::{assert_marks, check, line};

fn with_body(body: &str) -> String {
    check(&format!(
        "CRUD /things/{{id}}: {{create: Body, update: Body, read: {{$: {{allOf: [Body, {{id: string}}]}}}}}}\n\
         Body: {body}"
    ))
}

#[test]
fn a_tag_selects_the_mode() {
    for keyword in ["oneOf", "anyOf"] {
        let snapshot = with_body(&format!(
            "{{ttl: integer, $: {{{keyword}: [
              {{type!: {{$: {{enum: [A, AAAA]}}}}, ip!: string, ttl: integer}},
              {{type!: {{$: {{enum: [MX]}}}}, host!: string, weight!: integer}},
              {{type!: {{$: {{enum: [MX]}}}}, host!: string, note!: {{$: {{type: string, nullable: true}}}}}}]}}}}"
        ));
        assert_marks(&snapshot, "selects_mode", "type", "");
        assert_marks(&snapshot, "modes=[A, AAAA] required_in=[A, AAAA]", "ip", "");
        assert_marks(&snapshot, "modes=[MX]", "host weight note", "");
        assert_marks(&snapshot, "required_in", "host", "weight note");
        assert_eq!(line(&snapshot, "ttl"), "integer");
    }
}

#[test]
fn a_discriminator_names_the_modes() {
    let snapshot = with_body(
        "{$: {oneOf: [Cat, Dog], discriminator: {propertyName: kind, mapping: {cat: Cat, lion: Cat, dog: Dog}}}}\n\
         Cat: {kind!: string, lives!: integer}\n\
         Dog: {kind!: string}",
    );
    assert_marks(&snapshot, "selects_mode", "kind", "");
    assert_marks(&snapshot, "required_in=[cat, lion]", "lives", "");
}

#[test]
fn exclusive_fields_name_their_own_modes() {
    let apart = "{$: {oneOf: [{name!: string, ids!: [integer]}, {name!: string, tag!: string}]}}";
    let beside = "{name: string, ids: [integer], tag: string, \
        $: {oneOf: [{$: {required: [ids]}}, {$: {required: [tag]}}]}}";
    for body in [apart, beside] {
        let expected = "string modes=[tag] required_in=[tag]";
        assert_eq!(line(&with_body(body), "tag"), expected);
        assert_marks(&with_body(body), "mode", "ids", "name");
        let either = with_body(&body.replace("oneOf", "anyOf"));
        assert_marks(&either, "mode", "", "ids tag");
    }
    let nested = with_body(&format!("{{target: {beside}}}"));
    assert_marks(&nested, "modes=[tag]", "target.tag", "");
}

#[test]
fn nothing_is_required_where_a_variant_needs_nothing_of_its_own() {
    let snapshot = with_body("{$: {oneOf: [{name!: string}, {name!: string, tag!: string}]}}");
    assert_eq!(line(&snapshot, "tag"), "string modes=[tag]");
}

#[test]
fn prose_ties_a_field_to_a_siblings_value() {
    let snapshot = with_body(
        "
          kind: {$: {enum: [Fast, Slow, Paused]}}
          delay: {$: {type: integer, description: Only used when `kind` is `Slow` or `Paused`.}}
          limit: {$: {type: integer, description: Required only if kind is Fast.}}
          burst: {$: {type: integer, description: Only used when kind is not Slow.}}
          retry: {$: {type: integer, description: Only used when the network is Slow.}}
          strategy:
            type: string
            rollingUpdate: {surge: integer, $: {description: Present only if StrategyType = RollingUpdate.}}",
    );
    assert_marks(&snapshot, "selects_mode", "kind strategy.type", "");
    assert_marks(&snapshot, "modes=[Slow, Paused]", "delay", "");
    assert_marks(&snapshot, "modes=", "", "limit burst retry");
    let rolling = "strategy.rolling_update";
    assert_marks(&snapshot, "modes=[RollingUpdate]", rolling, "");
}
