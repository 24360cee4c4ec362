//! What each field becomes.

use insta::assert_snapshot;

use super::check;

#[test]
fn create_update_and_read_together() {
    let description = "
        CRUD /widgets/{id}:
          create: {name!: string, region!: string, seed: integer}
          update: {name: string, paused: boolean, revision: integer}
          read: {id: string, name: string, region: string, paused: boolean, revision: integer, updated_at: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn one_schema_for_everything() {
    let description = "
        CRUD /widgets/{id}: {read: Widget}
        Widget: {id: string, createdAt: string, size: {$: {type: integer, readOnly: true}}, state: {$: {type: string, description: Output only. Its state.}}, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn written_one_way_and_read_another() {
    let description = "
        CRUD /hosts/{id}:
          create: {site: integer, status: string, admin: boolean, tag_ids: [integer], owner_id: integer}
          update: {site: integer, status: string, admin: boolean, tag_ids: [integer], owner_id: integer}
          read: {id: integer, site: Ref, status: {value: string, label: string}, is_admin: boolean, tags: [Ref], owner: Ref}
        Ref: {id: integer, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn all_of() {
    let description = "
        CRUD /widgets/{id}: {read: {$: {allOf: [Base, {size: integer}, {$: {required: [name]}}]}}}
        Base: {id: string, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn variants_with_a_discriminator() {
    let description = "
        CRUD /pens/{id}: {read: {id: string, pet: Pet}}
        Pet: {$: {oneOf: [Cat, Dog], discriminator: {propertyName: kind, mapping: {kitty: '#/components/schemas/Cat'}}}}
        Cat: {kind!: string, lives: integer}
        Dog: {kind!: string, breed!: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn subclasses_named_only_by_a_discriminator() {
    let description = "
        CRUD /pens/{id}: {read: {id: string, pet: Pet}}
        Pet: {kind!: string, name: string, $: {discriminator: {propertyName: kind, mapping: {cat: Cat, dog: Dog}}}}
        Cat: {$: {allOf: [Pet, {lives: integer}]}}
        Dog: {$: {allOf: [Pet, {breed: string}]}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn variants_without_a_discriminator() {
    let description = "
        CRUD /bills/{id}: {read: {id: string, via: {$: {anyOf: [CardPayment, BankPayment, string]}}}}
        CardPayment: {number: string}
        BankPayment: {iban: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn unions_that_need_no_variants() {
    let description = "
        CRUD /widgets/{id}:
          read:
            id: string
            note: {$: {anyOf: [string, {$: {enum: ['']}}]}}
            hosts: {$: {oneOf: [string, [string]]}}
            port: {$: {oneOf: [string, integer]}}
            mode: {$: {oneOf: [{$: {enum: [a]}}, {$: {enum: [b]}}]}}
            parent: {$: {readOnly: true, anyOf: [string, {id: string, name: string}]}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_union_at_the_top_is_merged() {
    let description = "
        CRUD /records/{id}: {create: {$: {oneOf: [A, Mx]}}, read: {id: string, name: string}}
        A: {type!: {$: {enum: [A]}}, name!: string, address!: string}
        Mx: {type!: {$: {enum: [MX]}}, name!: string, host!: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn maps_sets_and_free_form_values() {
    let description = "
        CRUD /widgets/{id}:
          read:
            id: string
            labels: {$: {additionalProperties: {type: string}}}
            zones: {$: {type: array, uniqueItems: true, items: {type: string}}}
            args: [string]
            extra: object
            grid: [[{x: integer}]]
    ";
    assert_snapshot!(check(description));
}

#[test]
fn limits() {
    let description = "
        CRUD /widgets/{id}:
          read:
            id: string
            size: {$: {type: integer, minimum: 0, exclusiveMinimum: true, maximum: 18446744073709552000, default: 3}}
            code: {$: {type: string, minLength: 2, maxLength: 4, pattern: '^(?!x)', default: 7, deprecated: true}}
            tags: {$: {type: array, maxItems: 3, items: {enum: [a, b]}}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn required_but_nullable() {
    let description = "
        CRUD /widgets/{id}: {read: {id: string, note!: {$: {type: string, nullable: true}}}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn recursion_keeps_the_value_whole() {
    let description = "
        CRUD /trees/{id}: {read: {id: string, root: Node}}
        Node: {label: string, password: string, children: [Node]}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn secrets() {
    let description = "
        CRUD /hooks/{id}:
          create: &written
            password: string
            pin: {$: {type: string, format: password}}
            salt: {$: {type: string, x-display: {sensitive: true}}}
            seed: {$: {type: string, writeOnly: true}}
            auth: {apiKey: string}
            public_key: string
            token_url: string
          update: *written
          read: {id: string, has_password: boolean, next_page_token: string, auth: {apiKey: string}, public_key: string, token_url: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_secret_shown_once() {
    let description = "
        POST /api_keys: {in: {name: string}, out: {id: string, name: string, value: string}}
        GET /api_keys/{id}: {out: {id: string, name: string}}
        DELETE /api_keys/{id}: {}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn the_budget_goes_to_arguments_first() {
    // Each level has six of the next: 46,656 leaves if all were opened.
    let level = |n: usize| {
        format!(
            "L{n}: {{a: L{0}, b: L{0}, c: L{0}, d: L{0}, e: L{0}, f: L{0}}}\n",
            n + 1
        )
    };
    let levels: String = (0..6).map(level).collect();
    let description = format!(
        "CRUD /bigs/{{id}}: {{create: {{spec: L4}}, update: {{spec: L4}}, read: {{id: string, seen: L0, spec: L4}}}}\n{levels}L6: string"
    );
    assert_snapshot!(check(&description));
}

#[test]
fn prose_says_that_it_cannot_change() {
    let description = "
        CRUD /roles/{id}:
          read:
            id: string
            local: {$: {type: boolean, description: 'If set, it stays here. It can only be set at creation.'}}
            size: {$: {type: integer, description: It cannot be changed while running.}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_passcode_is_a_secret() {
    let description = "
        CRUD /doors/{id}: {read: {id: string, passcode: string, guestPasscode: string, passcode_hint: string}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn roles_follow_the_key_the_awaited_status_and_the_fields_usual_names() {
    let description = "
        POST /widgets: {in: New, out: Widget}
        GET /widgets/{uuid}: {out: Widget}
        PUT /widgets/{uuid}: {in: {displayName: string, etag: string}}
        DELETE /widgets/{uuid}: {}
        New: {displayName: string, created: string}
        Widget: {uuid: string, displayName: string, created: string, createTime: string, etag: string, status: string, phase: {$: {type: string, enum: [creating, ready]}}}
    ";
    assert_snapshot!(check(description));
}
