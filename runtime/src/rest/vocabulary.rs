//! The words that APIs usually choose, for what a model does not say.
//!
//! They are matched against the API's own field names and values, and never against an attribute's
//! name in Terraform, which a provider's author is free to change.

use super::model::Role;

/// Words in lower case, parted by spaces, the likeliest first.
#[derive(Clone, Copy, Debug)]
pub struct Words(pub &'static str);

impl Words {
    /// Each word, as it is written.
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split_ascii_whitespace()
    }

    /// Where `text` stands among them, whatever its case and punctuation.
    pub fn rank(self, text: &str) -> Option<usize> {
        let text = String::from_iter(folded(text));
        let letters = |word: &'static str| word.bytes().filter(u8::is_ascii_alphanumeric);
        let first = text.as_bytes().first();
        self.iter()
            .position(|word| word.as_bytes().first() == first && letters(word).eq(text.bytes()))
    }

    /// Whether `text` is among them, likewise.
    pub fn contains(self, text: &str) -> bool {
        self.rank(text).is_some()
    }

    /// Whether any word of `text` is among them, as `FAILED` is of `CREATE_FAILED`.
    pub fn occur_in(self, text: &str) -> bool {
        self.contains(text) || words_of(text).any(|word| self.contains(word))
    }
}

/// The words of a name, whether punctuation or capitals part them.
pub(crate) fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).flat_map(|part| {
        let pairs = part.char_indices().skip(1).zip(part.chars());
        let humps = pairs.filter(|((_, c), before)| c.is_uppercase() && before.is_lowercase());
        let mut start = 0;
        (humps.map(|((at, _), _)| at).chain([part.len()]))
            .map(move |end| &part[std::mem::replace(&mut start, end)..end])
            .filter(|word| !word.is_empty())
    })
}

/// A name without case or punctuation, under which `displayName` and `display_name` meet.
pub fn folded(text: &str) -> impl Iterator<Item = char> + '_ {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
}

/// What the field that has `role` is usually called.
pub fn fields_with(role: Role) -> Words {
    Words(match role {
        Role::Id => "id",
        Role::Name => "name title display_name label slug",
        Role::CreatedAt => "created_at created create_time",
        Role::Status => "status state phase provisioning_state lifecycle_state",
        Role::Revision | Role::None => "",
    })
}

/// Whether a field is called as one that has `role`.
pub fn suggests(field: &str, role: Role) -> bool {
    fields_with(role).contains(field) || (role == Role::CreatedAt && names_a_creation_time(field))
}

/// A word for making among words for a time: `creationTimestamp`, `date_added` or `createdon`.
fn names_a_creation_time(field: &str) -> bool {
    const MAKING: Words = Words("created creation create inserted added registered");
    const TIMES: Words = Words("timestamp date time at on ts dt utc gmt unix epoch millis ms when");
    fn is_only_times(text: &str) -> bool {
        let mut rests = TIMES.iter().filter_map(|word| text.strip_prefix(word));
        text.is_empty() || rests.any(is_only_times)
    }
    let name = String::from_iter(folded(field));
    let mut around = MAKING.iter().filter_map(|word| name.split_once(word));
    around.any(|(before, after)| {
        before.len() + after.len() > 0 && is_only_times(before) && is_only_times(after)
    })
}

/// Whether a field is called as one that holds an id: `id`, `team_id` or `teamId`.
pub(crate) fn names_an_id(field: &str) -> bool {
    let last_word = field.rsplit(|c: char| !c.is_alphanumeric()).next();
    last_word.is_some_and(|word| word == "id" || word.ends_with("Id") || word.ends_with("ID"))
}

/// Whether a field is called as one that holds a secret: `password_b64` and `apiKeys`, but not
/// `has_password`, `next_page_token` or `secret_name`.
pub fn names_a_secret(field: &str) -> bool {
    /// What the last word may end in, as `dbpassword` does.
    const ENDINGS: Words = Words(
        "password passwords passcode passwd passphrase secret apikey apikeys privatekey secretkey \
         credential credentials bindpass kubeconfig",
    );
    const WHOLE_WORDS: Words =
        Words("token pwd pass psk jwt authorization dsn otp totp apitoken authtoken accesstoken");
    /// First words of a name that speaks of a secret without holding it.
    const DISCLAIMERS: Words =
        Words("has is use uses require requires allow enable public publishable masked");
    /// What makes `…_key` a secret, and not a name or a public key.
    const KEYS: Words = Words(
        "api private secret access license licence signing encryption auth master shared preshared \
         app application client account routing integration service admin session stream hmac \
         recovery unseal unlock tsig tls ssl",
    );
    /// What makes `…_token` a bookmark.
    const BOOKMARKS: Words = Words(
        "page next prev previous continuation continue pagination cursor sync idempotency request \
         resume start scroll max min per",
    );
    /// What makes `…_pin` no number to sign in with.
    const PINNED: Words = Words("gpio version map cert certificate input output");
    /// Last words that say how a value is written, or which of several it is.
    const QUALIFIERS: Words = Words(
        "value pem data hash b base json plaintext plain text string header hex confirmation raw \
         encoded encrypted enc current previous old new next primary secondary alt v sha md confirm \
         again repeat cleartext pkcs openssh content contents live prod backup readonly seed \
         strings str",
    );
    let words = words_of(field).map(|it| it.trim_end_matches(char::is_numeric).to_lowercase());
    let all = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let all = Vec::from_iter(all.iter().map(String::as_str));
    let stem = all.iter().rposition(|word| !QUALIFIERS.contains(word));
    match all[..stem.map_or(0, |last| last + 1)] {
        [first, _, ..] if DISCLAIMERS.contains(first) => false,
        [.., before, "token"] => !BOOKMARKS.contains(before),
        [.., "signing" | "routing", "keys"] => false,
        [.., before, "pin"] => !PINNED.contains(before),
        ["pin"] => true,
        [.., before, "key" | "keys"] => KEYS.contains(before),
        [.., "access" | "api" | "auth" | "refresh", "tokens"] | [.., "client", "secrets"] => true,
        [.., "pin" | "recovery" | "backup", "code" | "codes"] => true,
        [.., "connection" | "conn"] => all.iter().any(|it| it.starts_with("str")),
        [.., last] => WHOLE_WORDS.contains(last) || ENDINGS.iter().any(|it| last.ends_with(it)),
        [] => false,
    }
}

/// Objects that hold their parent's own fields, as `metadata` holds a name.
pub(crate) const GROUPING_FIELDS: Words = Words("metadata properties attributes spec status data");
/// Fields that tell a person which object is which, besides its name.
pub(crate) const DESCRIBING_FIELDS: Words = Words("username login email key url description");
/// Words of the fields that hold text for people to read.
pub(crate) const PROSE_FIELDS: Words = Words("description comment note notes");
/// Fields besides its id that keep an element of a list itself when the rest changes.
pub(crate) const ELEMENT_KEYS: Words = Words("uuid key name slug");
/// The keys that stand for an object where a scalar was expected.
pub const REFERENCE_KEYS: Words = Words("id value gid uuid pk slug key name login");
/// Keys under which a server wraps an object without saying so.
pub(crate) const ENVELOPES: Words = Words("data result");
/// The keys of an error that hold its message.
pub(crate) const MESSAGE_KEYS: Words =
    Words("message msg detail error errors error_description reason title");
/// The keys under which a server gives an object an id of its own.
pub(crate) const OBJECT_IDS: Words = Words("id uuid uid guid");

/// What else it keeps about an object, besides its creation time.
pub(crate) const BOOKKEEPING: Words =
    Words("links self href self_link updated updated_at update_time modified_at last_modified");

/// What else a server may stamp on an object, though its description lets users write it.
pub(crate) const STAMPS: Words = Words(
    "etag resource_version generation created_by updated_by modified_by last_modified_by \
     date_updated date_modified updated_on modified_on",
);
/// Words that make an output the state of the argument whose name follows them.
pub(crate) const REALISED: Words = Words("effective current actual resolved applied");
/// Words by which a refusal says that two fields do not go together.
pub(crate) const EXCLUSIONS: Words = Words("exclusive both together either");

/// The flags by which an answer says whether the call worked.
pub const SUCCESS_FLAGS: Words = Words("success ok succeeded successful is_success");
/// The keys under which it says so in a word, or with an HTTP status.
pub const VERDICTS: Words = Words("result status outcome stat code status_code");
/// The keys that are empty unless it did not.
pub const ERRORS: Words = Words(
    "error errors is_error has_error error_message error_msg error_code errcode err fault exception",
);
/// What those may hold when all is well.
pub(crate) const NO_ERROR: Words = Words("0 200 none null false ok success no_error");
/// Fields that an answer has while it only reports on work.
pub(crate) const ABOUT_WORK: Words =
    Words("id name type status state message error progress url created_at updated_at started_at");
/// What a 409 or a 423 says when other work has to end first.
pub(crate) const BUSY: Words = Words(
    "in_progress busy another_operation another_action pending_operation operation_pending \
     ongoing action_running try_again_later retry_later please_retry",
);
/// What it says of a name that is not free, whatever its owner is doing.
pub(crate) const TAKEN: Words = Words("exists taken duplicate");
/// Where an object's body has the tag that `If-Match` takes.
pub(crate) const ENTITY_TAGS: Words = Words("etag odata_etag");
/// Words in the path of a page that asks for credentials.
pub(crate) const SIGN_IN_PATHS: Words =
    Words("login logon signin sign_in sso saml auth authorize authenticate oauth oauth2");

/// Where an undescribed operation gives the id of what it made.
pub(crate) const RESULT_IDS: Words =
    Words("resource_id target_id object_id result_id /result/id /resource/id /response/id");
/// Where it gives that object's URL.
pub(crate) const RESULT_URLS: Words =
    Words("resource_location resource_url result_url download_url target_link location");

/// The statuses of something that went wrong.
pub const FAILED: Words = Words("failed failure fail error errored faulted");
/// The statuses of work that was stopped before its end.
pub const STOPPED: Words = Words("canceled cancelled aborted timeout timedout timed_out");
/// The statuses of an undescribed operation that is not over.
pub(crate) const OPERATION_PENDING: Words = Words(
    "pending running in_progress queued enqueued accepted processing started not_started \
     waiting scheduled creating updating deleting",
);
/// Words in the statuses that an object leaves by itself. One that is `running` is ready.
pub(crate) const AT_WORK: Words = Words(
    "creating provisioning initializing initialising starting building deploying updating \
     installing allocating booting",
);
/// Words in those that it may leave only when a person has acted, as an invitation does.
pub(crate) const AWAITING: Words =
    Words("pending queued accepted processing in_progress progress verifying");
/// The stems of the statuses of an object that is being deleted, or has been.
pub(crate) const DELETION_STEMS: Words = Words("delet terminat destroy remov purg deprovision");

/// The stems of the words for an object that is kept, and is out of use.
pub(crate) const RETIREMENT_STEMS: Words = Words(
    "archiv inactiv deactivat disabl revok cancel expir closed void trash retir withdraw nonrenew \
     discard tombston",
);
/// Words in the names of the flags that are on while an object is in use.
pub(crate) const LIVE_FLAGS: Words = Words("active enabled live valid");

/// The keys of a pair in which one names a thing, and the other holds its value.
pub(crate) const NAMING_KEYS: Words = Words("name key field");
pub(crate) const NAMED_VALUES: Words = Words("value rejected_value");
/// What servers show, in brackets, in place of a secret.
pub(crate) const MASKS: Words = Words("redacted hidden masked filtered secret sensitive encrypted");
/// Words in the names of the secrets that servers keep only a hash of.
pub(crate) const HASHED_FIELDS: Words =
    Words("password passwd passphrase passcode pass pwd pin hash");
/// How the hashes of passwords begin.
pub(crate) const HASH_PREFIXES: Words =
    Words("$1$ $2a$ $2b$ $2y$ $5$ $6$ $argon2 argon2$ $scrypt $pbkdf2 pbkdf2 scram-sha {ssha {sha");
