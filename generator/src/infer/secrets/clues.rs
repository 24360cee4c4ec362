//! What a value's title, prose and example say about its being a secret.

use tfgen_runtime::rest::vocabulary::names_a_secret;

use crate::infer::shape::Shape;
use crate::infer::vocabulary::{
    AFTER_ONCE, AFTER_SUBJECT, ARTICLES, ASKS, AUTHENTICATES, CHANGES, CREATES, DESCRIBES_VALUE,
    MAKES, REVEALS, SAYS_GUARD_IT, SAYS_NO_SECRET, SAYS_REFERS, SAYS_SECRET, SAYS_SELECTS, SETS,
    VERBS,
};
use crate::words::{Prose, among, has_word, last_word, sentences, snake};

/// Why the text around a value makes it a secret. `inner` is its element, or itself.
pub(super) fn reveal(name: &str, shape: &Shape, inner: &Shape) -> Option<&'static str> {
    if among(last_word(name), DESCRIBES_VALUE) || has_word(name, "public masked redacted") {
        return None;
    }
    let examples = || {
        let given = [shape.example, inner.example, shape.default]
            .into_iter()
            .flatten();
        given.filter_map(|it| it.get(0).unwrap_or(it).as_str())
    };
    // A mask that the prose quotes is the value itself, as in a rule for redaction.
    let is_quoted =
        |it: &str| !it.contains(char::is_alphanumeric) && shape.description.contains(it);
    if examples().any(|it| is_masked(it) && !is_quoted(it)) {
        return Some("its example is masked");
    }
    if examples().chain([shape.description]).any(has_password) {
        return Some("it may have `user:password@` in it");
    }
    let prose = Prose::new(shape.description);
    if prose.says(SAYS_GUARD_IT)
        || (prose.has("once again time") && is_shown_once(shape.description))
    {
        return Some("its description says that it is shown once, or must be guarded");
    }
    // "The token to use" may as well be the id of one.
    if inner.format == "uuid" || prose.says(SAYS_REFERS) {
        return None;
    }
    let title = shape.title.split('(').next().unwrap_or_default();
    let is_whole_title =
        !title.is_empty() && !is_order(&Prose::new(title)) && names_a_secret(&snake(title));
    if is_whole_title || names_a_secret(&subject(title)) {
        return Some("its title is a secret's");
    }
    let subject = subject(shape.description);
    // Prose calls many a plain address a "connection URL".
    (is_credential_name(&subject) && !subject.ends_with("url"))
        .then_some("its description calls it a secret")
}

/// A secret's name, or that of an address which usually has a password in it.
pub(super) fn is_credential_name(name: &str) -> bool {
    let is_address = name.ends_with("connection_uri") || name.ends_with("connection_url");
    is_address || names_a_secret(name)
}

/// A `key` that picks an entry of a secret which is stored elsewhere.
pub(super) fn is_selector(name: &str, shape: &Shape, owner: &str) -> bool {
    (name == "key" && among(last_word(owner), "ref selector"))
        || (among(last_word(name), "key keys") && Prose::new(shape.description).says(SAYS_SELECTS))
}

/// For the names that may be either a secret or a reference to one.
pub(super) fn is_called_secret_key(name: &str, shape: &Shape) -> bool {
    let is_secret_id = name.ends_with("secret_id");
    if !(is_secret_id || among(last_word(name), "key value")) || has_word(name, "public") {
        return false;
    }
    let prose = Prose::new(shape.description);
    let says_secret = prose.says(SAYS_SECRET) || (is_secret_id && prose.says("secret id"));
    says_secret && !prose.says(SAYS_NO_SECRET)
}

/// What a description calls its value, as a name: `signing_secret` for "The signing secret of…".
fn subject(description: &str) -> String {
    let first = sentences(description).next().unwrap_or_default();
    let prose = Prose::new(first.split([',', '(', ':', ';']).next().unwrap_or(first));
    let words = prose.words().skip(prose.opens_with(ARTICLES).into());
    let words = Vec::from_iter(words.take_while(|it| !among(it, AFTER_SUBJECT)));
    // Most tokens are no credentials.
    let is_other_token = words.last() == Some(&"token") && !prose.has(AUTHENTICATES);
    match words.len() > 4 || is_order(&prose) || is_other_token {
        true => String::new(),
        false => words.join("_"),
    }
}

/// As "Reset password" is.
fn is_order(prose: &Prose) -> bool {
    [VERBS, CREATES, CHANGES, SETS, ASKS, MAKES, "forgot"]
        .iter()
        .any(|it| prose.opens_with(it))
}

/// "Shown only once" or "not be shown again", but not "only shown once it runs".
fn is_shown_once(description: &str) -> bool {
    description.split(['.', ',', ';', '(', ')']).any(|clause| {
        let prose = Prose::new(clause);
        let mut from_once = prose.words().skip_while(|it| *it != "once");
        let is_one_time =
            from_once.next().is_some() && from_once.next().is_none_or(|it| among(it, AFTER_ONCE));
        let is_last_time = prose.has("again") && prose.has("not never cannot t");
        prose.has(REVEALS) && (is_one_time || prose.says("one time") || is_last_time)
    })
}

fn is_masked(example: &str) -> bool {
    let value = example.strip_prefix("Bearer ").unwrap_or(example);
    let is_cut = value
        .split_once("-...")
        .is_some_and(|(_, end)| end.len() == 4);
    let has_mask = value.contains("***") || value.contains("•••") || value == "[REDACTED]";
    (has_mask || is_cut) && !value.contains([' ', '\n', '/'])
}

/// Without a scheme, `a:b@c` may be an image's digest or a member's address, so `b` has to say more.
fn has_password(text: &str) -> bool {
    let is_in = |word: &str| {
        let (before, _) = word
            .split_once('@')
            .filter(|(_, it)| !it.starts_with("sha256:"))?;
        let after_scheme = before.split_once("://").map(|it| it.1);
        let (user, password) = after_scheme.unwrap_or(before).split_once(':')?;
        let is_user_info = !password.is_empty() && !user.contains('/') && !password.contains('/');
        Some(is_user_info && (after_scheme.is_some() || names_a_secret(password)))
    };
    let has_setting = || text.to_ascii_lowercase().contains(";password=");
    (text.contains('@') && text.split_whitespace().any(|it| is_in(it) == Some(true)))
        || (text.contains(';') && has_setting())
}
