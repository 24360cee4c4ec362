//! What makes a value sensitive, and what does not.

use super::{assert_marks, check};

#[test]
fn titles_examples_prose_and_marks_reveal_a_secret() {
    let snapshot = check(
        "
        CRUD /agents/{id}: {read: Agent}
        Agent:
          id: string
          titled: {$: {type: string, title: API Key}}
          starred: {$: {type: string, example: '0A1B2****'}}
          proxy: {$: {type: string, example: 'http://me:hunter2@proxy:80'}}
          upstream: {$: {type: string, description: 'Written as `user:password@host`.'}}
          once: {$: {type: string, description: It is only shown once.}}
          again: {$: {type: string, description: You will not be able to see it again.}}
          stored: {$: {type: string, description: Store it securely.}}
          enrollment: {$: {type: string, description: A secret with which the agent signs in.}}
          key_alt: {$: {type: string, x-encrypted: true}}
          uri: {$: {type: string, description: The connection string for clients.}}
          connection_uri: string
          api_keys: [string]
          pin: integer
          relay: {$: {type: string, title: Password for the relay}}
          single: {$: {type: string, description: Displayed once.}}
          source: {$: {type: string, default: 'Server=db;Password=x'}}
        ",
    );
    let secrets = "titled starred proxy upstream once again stored enrollment key_alt uri \
        connection_uri api_keys pin relay single source";
    assert_marks(&snapshot, "sensitive", secrets, "id");
}

#[test]
fn what_only_speaks_of_a_secret_is_none() {
    let snapshot = check(
        "
        CRUD /apps/{id}: {read: App}
        App:
          id: {$: {type: string, description: The token is shown only once.}}
          vault_name: {$: {type: string, title: Secret, description: A secret to use.}}
          tls: {$: {type: string, description: The secret that holds the certificate.}}
          secretKeyRef: {name: string, key: {$: {type: string, description: Must be a valid secret key.}}}
          login_secret: {key: {$: {type: string, description: Which key of the secret to select.}}}
          plain: {$: {type: string, x-not-secret: true, x-nonsensitive: true, x-unencrypted: true}}
          query: {$: {type: string, x-case-sensitive: true}}
          address: {$: {type: string, description: Only shown once the app runs.}}
          member: {$: {type: string, example: 'user:ann@example.com'}}
          schedule: {$: {type: string, example: '* * * * *'}}
          password_length: integer
          after: {$: {type: string, description: Offset token.}}
        ",
    );
    let others = "id vault_name tls secret_key_ref.key login_secret.key plain query address member \
        schedule password_length after";
    assert_marks(&snapshot, "sensitive", "", others);
}

#[test]
fn the_answer_to_create_has_a_say() {
    let snapshot = check(
        "
        POST /agents: {in: {name: string}, out: {id: string, name: string, code: Once, link: {code: Once}, extra: object, accept_url: string}}
        GET /agents/{id}: {out: {id: string, name: string, code: string, link: {code: string}}}
        DELETE /agents/{id}: {}
        Once: {$: {type: string, description: Shown only once.}}
        ",
    );
    assert_marks(
        &snapshot,
        "sensitive",
        "code link.code extra accept_url",
        "id link",
    );
}
