//! Every value that a composed schema allows can be configured.

use super::{assert_marks, check, line};

/// A resource with these fields beside its id, and these components.
fn with_fields(fields: &str, components: &str) -> String {
    check(&format!(
        "CRUD /jobs/{{id}}: {{read: Job}}\nJob: {{id: string, {fields}}}\n{components}"
    ))
}

fn reference(name: &str, siblings: &str) -> String {
    format!("{{$: {{$ref: '#/components/schemas/{name}', {siblings}}}}}")
}

#[test]
fn variants_of_any_of_combine_unless_their_tags_differ() {
    let snapshot = with_fields(
        "limit: {$: {anyOf: [{cores!: integer}, {bytes!: integer}, string]}},
         either: {$: {oneOf: [{cores!: integer}, {bytes!: integer}]}},
         store: {$: {anyOf: [{kind!: {$: {enum: [disk]}}, path: string}, {kind!: {$: {enum: [tape]}}, reel: string}]}}",
        "",
    );
    let apart = "limit.string either.cores store.disk store.tape";
    assert_marks(&snapshot, "combines", "limit.cores limit.bytes", apart);
}

#[test]
fn a_tag_is_found_through_whatever_wraps_a_reference() {
    let cron = reference("Cron", "title: By the clock");
    let variants = format!("oneOf: [{cron}, {{$: {{allOf: [Hook, {{note: string}}]}}}}]");
    let components = "Cron: {by!: string, line: string}\nHook: {by!: string, url: string}";
    let with_mapping = |mapping| {
        let discriminator = format!("discriminator: {{propertyName: by, mapping: {mapping}}}");
        with_fields(
            &format!("start: {{$: {{{variants}, {discriminator}}}}}"),
            components,
        )
    };
    let mapped = with_mapping("{time: Cron, web: '#/components/schemas/Hook'}");
    assert_marks(&mapped, "time", "start.time", "");
    assert_marks(&mapped, "web", "start.web", "");
    assert_marks(&with_mapping("{}"), "Cron", "start.cron", "");
}

#[test]
fn a_base_may_list_its_subclasses_with_siblings() {
    let [cron, hook] = ["Cron", "Hook"].map(|it| reference(it, "description: One way"));
    let snapshot = with_fields(
        "first: Cron, start: Start",
        &format!(
            "Start: {{by!: string, $: {{oneOf: [{cron}, {hook}], discriminator: {{propertyName: by}}}}}}
Cron: {{$: {{allOf: [Start, {{line: string}}]}}}}
Hook: {{$: {{allOf: [Start, {{url: string}}]}}}}"
        ),
    );
    assert_marks(
        &snapshot,
        "string",
        "first.line start.cron.line start.hook.url",
        "",
    );
    assert!(!snapshot.contains("first.hook"), "{snapshot}");
}

#[test]
fn a_variant_with_several_tags_takes_the_tag() {
    let snapshot = with_fields(
        "start: Start",
        "Start: {by!: string, $: {discriminator: {propertyName: by, mapping: {time: Cron, get: Hook, post: Hook}}}}
Cron: {$: {allOf: [Start, {line: string}]}}
Hook: {$: {allOf: [Start, {url: string}]}}",
    );
    assert_marks(&snapshot, "required", "start.hook.by", "");
}

#[test]
fn subclasses_give_their_fields_to_the_base_and_not_to_each_other() {
    for (mapping, cron) in [("{}", "Cron"), ("{time: Cron}", "time")] {
        let snapshot = with_fields(
            "start: Start, hook: Hook",
            &format!(
                "Start: {{by!: string, $: {{discriminator: {{propertyName: by, mapping: {mapping}}}}}}}
Cron: {{$: {{allOf: [Start, {{line!: string}}]}}}}
Hook: {{$: {{allOf: [Start, {{url!: string}}]}}}}
Signed: {{$: {{allOf: [Hook, {{digest: string}}]}}}}"
            ),
        );
        assert_marks(&snapshot, "selects_mode", "start.by", "");
        assert_marks(
            &snapshot,
            &format!("required_in=[{cron}]"),
            "start.line",
            "",
        );
        assert_marks(
            &snapshot,
            "required_in=[Hook, Signed]",
            "start.url",
            "start.digest",
        );
        assert!(
            mapping != "{}" || !snapshot.contains("hook.line"),
            "{snapshot}"
        );
    }
}

#[test]
fn conditional_fields_are_optional_and_narrow_nothing() {
    let snapshot = with_fields(
        "retry: {$: {allOf: [Cases, {count: integer, wait: {least: integer}}]}}",
        "Cases: {$: {
  if: {required: [count]},
  then: {required: [factor], properties: {factor: {type: number}, count: {maximum: 3}, mode: {const: a}}},
  else: {properties: {mode: {const: b}, wait: {properties: {most: {type: integer}}}}},
  dependencies: {factor: {properties: {jitter: {type: boolean}}}, jitter: [factor]}}}",
    );
    for (path, expected) in [
        ("retry.count", "integer"),
        ("retry.factor", "number"),
        ("retry.jitter", "bool"),
        ("retry.mode", "string values=[a, b]"),
        ("retry.wait.least", "integer"),
        ("retry.wait.most", "integer"),
    ] {
        assert_eq!(line(&snapshot, path), expected);
    }
}

#[test]
fn a_second_union_stands_beside_the_variants() {
    let what = "[{image!: string, name: string}, {script!: string}]";
    let when = "[{at!: string, name: string}, {every!: integer}]";
    for both in [
        format!("allOf: [{{$: {{oneOf: {what}}}}}, {{$: {{oneOf: {when}}}}}]"),
        format!("anyOf: {what}, oneOf: {when}"),
    ] {
        let snapshot = with_fields(&format!("run: {{$: {{{both}}}}}"), "");
        assert_marks(&snapshot, "variant", "run.at run.every", "run.at.name");
        assert_marks(&snapshot, "required", "run.at.at", "run.image run.script");
    }
}

#[test]
fn an_untyped_variant_widens_an_argument() {
    let snapshot = with_fields(
        "size: {$: {oneOf: [integer, {$: {pattern: '^[0-9]+G$'}}]}},
         zone: {$: {anyOf: [{$: {enum: [auto]}}, {$: {minLength: 3}}]}},
         tier: {$: {type: string, anyOf: [{$: {enum: [free]}}, any]}},
         owner: {$: {oneOf: [{team: string}, {user: string}, object]}},
         steps: [{input: {$: {anyOf: [integer, any]}}}],
         used: {$: {readOnly: true, anyOf: [integer, any]}}",
        "",
    );
    assert_marks(&snapshot, "any", "size owner", "zone tier used");
    assert_marks(&snapshot, "values", "", "zone tier");
    assert_marks(&snapshot, "json", "steps.input", "");
}

#[test]
fn a_key_with_an_untyped_variant_stays_text() {
    let snapshot = check(
        "CRUD /jobs/{name}: {read: Job}\nJob: {name!: {$: {anyOf: [string, any]}}, size: integer}",
    );
    assert!(line(&snapshot, "name").starts_with("string"), "{snapshot}");
}

#[test]
fn a_variant_that_only_requires_makes_the_others_fields_optional() {
    let snapshot = with_fields(
        "to: {group: string, $: {oneOf: [{user!: string}, {$: {required: [group]}}]}}",
        "",
    );
    assert_marks(&snapshot, "required_in=[user]", "to.user", "");
    assert!(
        !line(&snapshot, "to.user")
            .split(' ')
            .any(|it| it == "required")
    );
}

#[test]
fn a_required_field_that_may_be_null_is_optional_at_any_depth() {
    let snapshot = with_fields(
        "steps: [{name!: string, after!: {$: {type: string, nullable: true}}}]",
        "POST /jobs/{id}/assign: {in: {runner!: {$: {type: integer, nullable: true}}}}",
    );
    assert_marks(
        &snapshot,
        "null_if_unset",
        "steps.after runner",
        "steps.name",
    );
    assert_marks(&snapshot, "required", "steps.name", "steps.after runner");
}

#[test]
fn text_or_another_scalar_is_plain_inside_a_collection() {
    let snapshot = with_fields(
        "top: Port, rules: [{port: Port, ports: [Port], on: {$: {type: [string, boolean]}}, \
         surge: {$: {type: string, format: int-or-string}}, free: any}]",
        "Port: {$: {oneOf: [integer, string]}}",
    );
    let plain = "rules.port rules.ports rules.surge";
    assert_marks(&snapshot, "text_or=[integer]", plain, "top rules.free");
    assert_marks(&snapshot, "text_or=[bool]", "rules.on", "");
    assert_marks(&snapshot, "list(any)", "rules.ports", "");
}
