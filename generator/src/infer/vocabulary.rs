//! The words that inference looks for. Those that the engine looks for too are in
//! [`tfgen_runtime::rest::vocabulary`].
//!
//! Words are in snake_case and parted by spaces, and the phrases of a `SAYS_` list by commas. Where
//! a rule takes the first that it finds, the likeliest comes first. A rule itself spells out a pair
//! of words at most.

// Paths

/// Words that say nothing about what is there.
pub const NOISE: &str = "api apis rest admin sys public unstable experimental latest beta";
pub const API_ROOTS: &str = "api apis rest";
/// Words that say how an object is looked up, not what it is.
pub const LOOKUPS: &str = "id name uuid uid slug";
pub const CONTENTS: &str = "data value values";
/// As in `POST /volumes/create`.
pub const CREATE_PATHS: &str = "create new add";
/// As in `POST /volumes/delete`.
pub const DELETE_PATHS: &str = "delete remove bulk_delete batch_delete";
/// As in `GET /volumes/{id}/inspect`.
pub const DETAIL_PATHS: &str = "json details info inspect";
/// Words that end the path of settings.
pub const SETTINGS: &str = "config configuration settings setting preferences options policy tune";
/// Words of a path that name something to do.
pub const VERBS: &str = "start stop restart reboot shutdown poweron poweroff reset rotate \
    regenerate roll refresh reload sync resync pause unpause resume suspend unsuspend cancel abort \
    retry rerun run trigger dispatch dispatches execute invoke enable disable activate deactivate \
    lock unlock archive unarchive restore recover rollback promote demote failover upgrade migrate \
    resize scale rebuild redeploy deploy publish unpublish approve reject accept revoke renew \
    purge flush clear prune invalidate reindex rectify notify resend send ping pings test tests \
    attach detach transfer merge backup drain kill seal unseal tidy compact vacuum apply verify";
pub const QUERY_PATHS: &str = "search list query filter";
/// A call of this kind is made for its answer, and an action has no outputs.
pub const QUESTIONS: &str = "search query list lookup validate validation check preview render \
    evaluate count introspect encrypt decrypt sign hash wrap unwrap export dry";
/// Words of a path whose POST brings in objects, and is no create of one kind.
pub const MAKES_MANY: &str = "bulk batch import upload clone copy duplicate invite invitation";
/// Nouns that mean little without their owner's.
pub const VAGUE_NOUNS: &str = "setting config configuration key member membership rule metadata \
    status permission version comment item entry value asset attachment event log list data detail \
    info type state token secret variable field link record file definition instance model schema \
    stat summary history search login resource mapping binding property";
/// What follows the telling part of a parameter such as `{pki_mount_path}`.
pub const MOUNT_ENDINGS: &str = "id mount path name";

// What an operation says that it does

/// Words that say that an object is made.
pub const CREATES: &str = "create creates add adds new register registers upsert provision insert";
/// Words that say that one which exists is changed.
pub const CHANGES: &str = "update updates edit edits modify modifies change changes patch replace \
    replaces rename";
/// Words that may mean either.
pub const SETS: &str = "set sets write writes configure configures manage put save store upsert \
    tune";
pub const ASKS: &str = "list lists search searches query get retrieve fetch find";
/// How else a GET says that it only reads.
pub const SHOWS: &str = "read show return view describe display check download inspect";
/// Verbs that no path uses for a thing that can be read.
pub const NEVER_NOUNS: &str = "start stop restart reboot shutdown poweron poweroff rotate regenerate \
    reload pause unpause resume suspend unsuspend cancel abort retry rerun execute invoke enable \
    disable activate deactivate unlock redeploy deploy revoke purge flush kill delete remove destroy reset \
    logout terminate rollback";
/// How a POST on an item may say that it runs the object rather than makes it.
pub const RUNS: &str = "execute run trigger invoke send start test";
/// How a PUT says that it keeps what it is not sent.
pub const SAYS_PARTIAL: &str = "left unchanged, remain unchanged, will be updated any, partial \
    update, partially update, only the fields provided";
/// How a description says that writes cannot overlap.
pub const SAYS_SERIAL: &str = "one at a time, not be run concurrently, not support concurrent, in \
    parallel will conflict";
/// How the 200 of a create says that the object was there.
pub const EXISTED: &str = "exists existed existing already updated replaced";
/// What a create may do to an object that is there, in place of making one.
pub const REUSES: &str = "update updates updated replace replaces replaced overwrite overwrites \
    overwritten edit modify get gets find return returns returned reuse reuses reused merged";
/// Those of them that need no condition beside them.
pub const OVERWRITES: &str = "overwrite overwrites overwritten replaced updated";
/// How a write that declares no 201 may say that it makes an object only if there is none.
pub const ENSURES: &str = "ensure ensures save saves idempotent";
/// How it says that a name is not what it goes by.
pub const SAYS_NAMES_REPEAT: &str = "without an id, not be unique, not unique";
/// How a sentence speaks of such an object, and how it says that the create is then refused.
pub const EXISTING: &str = "exists existing already";
pub const REFUSALS: &str =
    "error 409 400 422 fail fails conflict rejected cannot idempotency no not never";
/// Words that say that a call does something, besides [`VERBS`].
pub const DOES: &str = "delete remove destroy create terminate logout power bounce halt";
/// What may follow a verb, and never a noun that is used as an adjective.
pub const AFTER_VERBS: &str = "the a an all this by to it its their now off on up down";
/// Keys of an answer that only acknowledges a call, besides [`METADATA`].
pub const RECEIPTS: &str = "result detail response job task id uuid";
/// A sentence that lists the only fields that an update changes has a word of each.
pub const ONLY_FIELDS: [&str; 4] = [
    "only",
    "fields properties attributes",
    "modified updated changed",
    "can may",
];

// Calls that change one argument

/// Words of a path that only say that a command follows, or is in the body.
pub const COMMAND_PATHS: &str = "action actions command commands";
/// The fields that may say which command is meant.
pub const COMMAND_FIELDS: &str = "type action command operation";
/// Verbs that give a value to what they name.
pub const SETTERS: &str = "set change replace update modify edit configure reconfigure switch";
/// Those of them that leave nothing of a list's former elements.
pub const REPLACES: &str = "set change replace";
/// Verbs that change the object, and need not name what they change.
pub const RESHAPES: &str = "resize scale rescale rename migrate move upgrade downgrade extend \
    expand grow increase transfer tune retype";
pub const ADDS: &str = "add attach assign associate apply bind connect join grant mount link \
    register subscribe";
pub const REMOVES: &str = "remove delete detach unassign disassociate dissociate unbind disconnect \
    leave revoke unmount unlink deregister unregister unsubscribe";
/// Verbs that lose what an object holds.
pub const DISCARDS: &str = "rebuild restore reset reinstall recreate rollback revert reimage \
    reprovision reinitialize wipe erase import format purge";
/// A sentence that says the same has a word of each, and none of [`DENIALS`].
pub const LOSSES: [&str; 2] = [
    "data disk disks content contents files volume",
    "lost lose loses loss wipe wipes wiped erase erases erased destroy destroys destroyed destroying \
    overwrite overwrites overwritten formats formatted deleted deletes released reinstalls reinstalled",
];
pub const DENIALS: &str = "no not never without t";
/// What an object's contents are made from, so that another one means other contents.
pub const ORIGINS: &str = "image os snapshot filesystem distribution distro";
/// Words of a command that only tells what another would do.
pub const TRIALS: &str =
    "estimate quote precheck preflight simulate dry preview validate check verify";
/// How a number says that it is added to the present one.
pub const SAYS_INCREMENT: &str = "to add, increment, extend by, increase by, grow by";
/// Fields that say nothing of what they hold.
pub const PLAIN_VALUES: &str = "value body data id name item enabled";
/// What may be reset without loss.
pub const LOGIN_PARTS: &str = "password passphrase secret pin";
/// Words of a command that leaves the object as it is, and makes or tries something else.
pub const MAKES_ANOTHER: &str = "create clone copy duplicate fork snapshot backup export test \
    validate preview";
/// What stands between a verb and its subject.
pub const JOINS: &str = "to from the a an of with on in";
/// Subjects that mean the object's own arguments, in the singular.
pub const OWN_SETTINGS: &str = "config configuration setting property attribute detail profile";
/// Subjects that mean an object of any kind.
pub const ANY_OBJECTS: &str = "resource member object target entity";
/// Words that only mark a name as a flag's.
pub const FLAG_WORDS: &str = "is has enable enabled flag";
pub const OPPOSITES: &str = "enable/disable activate/deactivate suspend/resume pause/resume \
    public/private";
pub const TURNS_ON: &str = "enable activate start";
pub const TURNS_OFF: &str = "disable deactivate stop cancel";
/// Words of a switch that is harmless when it is on.
pub const KEEPS: &str = "keep preserve retain";
/// What an element may say is to be done with it, the likeliest first.
pub const ELEMENT_WRITES: &str = "replace upsert";
pub const ELEMENT_REMOVALS: &str = "delete remove";
pub const SAYS_ONLY_GROWS: &str = "only be extended, only be expanded, only be enlarged";
/// A create's switch that makes it change an object which exists.
pub const UPSERT_SWITCHES: &str = "upsert overwrite update_existing update_if_exists";

// Keys

pub const IDS: &str = "id uuid uid pk gid sid identifier guid";
pub const NAMES: &str = "slug name username login key alias handle code";
/// The arguments by which a create may recognise an object, the likeliest first.
pub const NATURAL_KEYS: &str = "external_id key slug name username login email code alias handle \
    identifier title label";
/// The fields by which a data source finds an object.
pub const SEARCH_KEYS: &str = "name label slug username hostname display_name title";
pub const NUMBERS_OF_OBJECTS: &str = "number index iid";
/// Endings of the keys that servers choose.
pub const ASSIGNED_KEYS: &str = "id uuid gid sid pk uid identifier number";
/// Parameters that need their owner's noun to be told apart.
pub const GENERIC_KEYS: &str = "id uuid uid gid sid pk name key slug identifier index number type";
pub const PLAIN_KEYS: &str = "name key slug";
/// Endings of the keys that an update may require, and cannot change.
pub const COPIED_KEYS: &str = "key kind type";
pub const ID_PROSE: &str = "id identifier uuid";
pub const NAME_PROSE: &str = "name slug username login handle";
pub const NAME_ENDINGS: &str = "name slug username";
pub const SAYS_NAME_OR_ID: &str = "name or id, id or name";
/// The fields by which an object may be referred to.
pub const REFERRED_BY: &str = "value id uuid gid pk slug login username name key code enabled";
pub const REFERENCE_ENDINGS: &str = "id uuid slug name key";

// Bodies

/// Keys that commonly hold an envelope's payload.
pub const ENVELOPES: &str = "data result response payload item resource object entity record body \
    content";
/// Keys that speak of the answer, not of the object.
pub const METADATA: &str = "success ok errors error messages message warnings warning meta links \
    included status code status_code request_id time took usage jsonapi result_info pagination \
    paging timestamp api_version trace_id msg";
/// Fields that an object has and an envelope does not.
pub const OBJECT_MARKS: &str = "id uuid name";
/// Fields beside a payload that only steer the answer.
pub const ANSWER_OPTIONS: &str = "meta links included";
pub const JSON_API_MEMBERS: &str = "id type attributes relationships links meta";
/// The objects of a read in which what was written may come back.
pub const WRITTEN_PARTS: &str = "spec config configuration properties attributes settings \
    definition";
/// Fields that two objects may both have without being one.
pub const COMMON_FIELDS: &str = "enabled name description value";

// Fields

/// Names that Terraform, or the engine, keeps for itself at the top of a block.
pub const RESERVED_ATTRIBUTES: &str = "count for_each depends_on lifecycle provider provisioner \
    connection locals timeouts";
pub const STAMPS: &str = "created creation updated modified changed edited inserted";
pub const MOMENTS: &str = "at on time date timestamp by";
pub const CHANGE_STAMPS: &str = "updated modified changed edited modification mtime";
pub const COUNTERS: &str = "revision generation serial version";
pub const REVISIONS: &str = "etag rev lock_version resource_version row_version";
/// Such a field is a revision only if its description has one of [`LOCKING`].
pub const REVISION_ENDINGS: &str = "version revision fingerprint generation";
pub const LOCKING: &str = "optimistic concurrency concurrent locking conflict conflicts \
    incremented";
pub const SAYS_READ_ONLY: &str = "read only, readonly, output only";
pub const SAYS_ASSIGNED: &str = "assigned by the server, set by the server, generated by the \
    server, populated by the system";
pub const ASSIGNED_CONDITIONS: &str = "if unless optional";
pub const SAYS_IMMUTABLE: &str = "cannot be changed, can t be changed, cannot be updated, cannot \
    be modified, is immutable";
pub const IMMUTABLE_CONDITIONS: &str = "if when unless while by via using through to for";
pub const SAYS_ONLY_SET: &str = "only be set, only be specified, only be provided";
pub const CREATION: &str = "creation create creating";
pub const SAYS_UNRETURNED: &str = "not be sent by the server, never returned, input only";
pub const SAYS_ORDERED: &str = "ordered list, in order of, in the order, order matters, evaluated \
    in order, order is significant";
pub const ORDERED_LISTS: &str = "command args arguments entrypoint steps order";
/// Endings of extensions.
pub const IMMUTABLE_MARKS: &str = "immutable forcenew createonly";
pub const SECRET_MARKS: &str = "sensitive secret encrypted";
/// What gives such an ending another meaning.
pub const MARK_NEGATIONS: &str = "not non no never un in case";
/// The words by which a sentence means the whole of the value that it describes.
pub const ITSELF: &str = "this the these it they field property attribute value object \
    list array map block setting settings note and but is are immutable once after created creation";
pub const SAYS_BOOKKEEPING: &str = "internal housekeeping, internal bookkeeping";
/// These say the same together with one of [`SAYS_LEAVE_UNSET`].
pub const INTERNAL: &str = "housekeeping bookkeeping internal internally";
pub const SAYS_LEAVE_UNSET: &str = "not need to set, t need to set, need not set, need not be set, \
    no need to set, not need to be set, should not set, t set, should not be set, do not set";

// Modes

/// How a sentence says that a field has a place, as in "only used when".
pub const APPLIES: &str = "present used set valid applicable applies apply allowed available \
    relevant specified supported provided effect";
/// A field that is only required in some case may be given in any.
pub const DEMANDS: &str = "required mandatory needed necessary";
pub const NEGATIONS: &str = "not t unless except other than neither";
/// What stands between a field's name and the values that a condition asks of it.
pub const CONDITION_LINKS: &str = "field property is equals equal set to one of either or";

// Secrets

pub const SAYS_SECRET: &str = "secret key, private key, api key, secret value, shared secret, \
    secretid";
pub const SAYS_NO_SECRET: &str = "public key, id of, name of";
pub const SAYS_GUARD_IT: &str = "store it securely, store this securely, store it safely, store \
    this value securely, be stored securely, keep it safe, keep it secret, keep it secure, keep this \
    secret, keep this safe, be kept secret, like a password, as a password, treated as a secret, \
    treat it as a secret, treat this as a secret, do not share it, do not share this, cannot be \
    retrieved later, this is a secret, including the password";
pub const REVEALS: &str = "shown displayed returned visible revealed retrieved retrieve see view \
    viewed";
/// What may follow "once" where it means "one time".
pub const AFTER_ONCE: &str = "at on upon in when during after and only so right immediately";
/// What makes a token a credential.
pub const AUTHENTICATES: &str = "bearer access api auth authenticate authenticates authentication \
    authorization oauth refresh secret";
pub const ARTICLES: &str = "a an the your this";
/// Words that end the name that a description opens with.
pub const AFTER_SUBJECT: &str = "of for with to that which used in on by from at as is was you \
    the a an if when will must can should or and needed required generated issued returned";
/// How prose says that a value only leads to a secret.
pub const SAYS_REFERS: &str = "id of, name of, reference, references, that holds, that contains, \
    which holds, which contains, containing, holding, that stores, to mount, page, pagination, \
    results, idempotency, idempotent";
pub const SAYS_SELECTS: &str = "key of the secret, key in the secret, key within the secret, key \
    from the secret, key inside the secret, which key, name of the key in, names of the keys";
/// Last words of the fields that tell of a value, and do not hold it.
pub const DESCRIBES_VALUE: &str = "id ids uuid uid sid name names slug ref refs reference arn path \
    type kind prefix suffix hint preview fingerprint description title label message email phone \
    number username user last4 at pattern";
pub const CREDENTIAL_NOUNS: &str = "token secret password credential";
/// The fields in which a credential keeps its value.
pub const CREDENTIAL_VALUES: &str = "value data key content plaintext encrypted_value sha1 sha256 \
    hash code";
/// Objects in which any text that only create's answer has is a secret.
pub const SHOWN_ONCE_NOUNS: &str = "key token credential secret";
/// Endings of the fields that may carry one in any object.
pub const HANDED_OVER: &str = "url uri link command script config";
/// Words of a path whose answer may be a secret, besides the names of secrets.
pub const SECRET_PATHS: &str = "creds sts key keys";

// Credentials that a call issues

/// Words at the end of a path that only say that something is made.
pub const MAKES: &str = "create generate issue new request";
pub const CREDENTIAL_PATHS: &str = "token tokens login signin credential credentials creds session \
    sessions auth authenticate key keys apikey secret secrets password jwt sts kubeconfig lease \
    leases";
pub const ISSUER_PATHS: &str = "token auth oauth oauth2";
pub const PLAIN_ISSUERS: &str = "login signin token creds authenticate";
pub const LOGINS: &str = "login signin authenticate";
/// Opening happens on every plan, so a call that changes or ends an existing credential must never
/// be one.
pub const DISRUPTIVE: &str = "rotate reset regenerate roll revoke renew refresh destroy delete \
    change set update lookup verify validate introspect check rekey unseal custom import";
pub const ROTATES: &str = "rotate rotates reset resets regenerate regenerates roll";
pub const SAYS_REISSUED: &str = "generate a new, generates a new";
pub const ENROLLS: &str = "create creates enroll register add";
pub const RENEWS: &str = "renew extend refresh keepalive";
pub const CLOSES: &str = "revoke logout destroy invalidate";
pub const EXPIRY: &str = "expires expiry expiration expire ttl";

// Parameters

/// Headers that the engine sets itself.
pub const MANAGED_HEADERS: &str = "accept content_type content_length authorization user_agent \
    host if_none_match";
/// Parts of the names of cookies that belong to a session.
pub const SESSION_COOKIES: &str = "sess token csrf xsrf jwt";
/// Query parameters that change how an answer is written, which would make it unreadable.
pub const PRESENTATION: &str = "pretty opt_pretty callback format fields opt_fields select omit \
    brief envelope watch dry_run alt";
/// Optional query parameters of a create that say nothing about the object.
pub const INCIDENTAL: &str = "include expand locale lang language timeout wait force field_manager \
    field_validation validate_only request_id";
/// The filters to keep first where there are too many.
pub const MAIN_FILTERS: &str = "id name slug q search status tag type";

// Lists

/// Keys that commonly hold a page of a list.
pub const PAGE_HOLDERS: &str = "data result results items values value entries records elements \
    content list resources objects hits rows nodes keys members";
/// Words in the names of fields that speak of a page.
pub const PAGE_WORDS: &str = "total count page pages next previous prev cursor offset limit more \
    size start end uri url href self object kind first last token continue incomplete truncated \
    metadata skip marker paging pagination";
pub const PAGE_NUMBERS: &str = "page page_number page_num page_no page_index pagination_page \
    current_page";
pub const OFFSETS: &str = "offset page_offset skip start first start_index start_at from \
    pagination_offset";
pub const CURSORS: &str = "cursor page_cursor page_token next_token next_page_token \
    continuation_token continue continuation marker pagination_token next_page next_cursor \
    start_cursor skiptoken skip_token next page_after after offset page from";
pub const AFTERS: &str = "starting_after after after_id since_id start_after marker";
pub const PAGE_SIZES: &str = "per_page page_size limit page_limit max_results max top size count \
    perpage pagesize pagination_limit";
pub const BACKWARDS: &str = "ending_before before page_before";
/// These are cursors only where the answer has a token for them.
pub const DOUBTFUL_CURSORS: &str = "page offset from";
pub const PAGING_PARAMETERS: &str = "offset cursor page_token page_cursor after";
pub const PAGING_FIELDS: &str = "cursor offset page";
pub const SAYS_FROM_ZERO: &str = "zero based, 0 based, zero indexed, 0 indexed, starting at 0, \
    starts at 0, starting from 0, starts from 0, start at 0, start from 0, from zero, at zero, first \
    page is 0, 0 is the first, 0 for the first, 0 being the first, begins at 0, beginning at 0";
/// Fields of an answer that lead to the next page, anywhere and inside a `next` object.
pub const NEXT_FIELDS: &str = "cursor continue after end_cursor page_token marker";
pub const INSIDE_NEXT: &str = "offset token href url uri";
pub const LINK_ENDINGS: &str = "url uri link href";

// Slow work

pub const JOB_NOUNS: &str = "operation task job action request status execution activity";
pub const PLAIN_JOB_NOUNS: &str = "operation task job";
pub const JOB_KEYS: &str = "id uid uuid name";
/// The fields of an answer that may hold the operation.
pub const JOB_HOLDERS: &str = "data result operation task job action";
/// The fields of an operation that may hold the object that it works on.
pub const JOB_TARGETS: &str = "reference resource target result response entity object";
pub const STATUS_NAMES: &str = "status state phase provisioning_state provisioning_status \
    lifecycle_state";
/// The states of an operation that is not over.
pub const UNDER_WAY: &str = "pending queued accepted started running processing in_progress \
    inprogress";
pub const SUCCEEDED: &str = "succeeded success successful done completed complete finished ok";
/// States that an object leaves by itself.
pub const TRANSITIONAL: &str = "creating provisioning initializing initialising starting updating \
    building rebuilding deploying allocating configuring resizing migrating modifying upgrading \
    scaling installing booting preparing reconciling verifying validating issuing importing \
    activating launching spawning restoring uploading indexing";
/// States that may instead wait for a person, as an invitation's or an order's do.
pub const WAITING: &str = "pending queued enqueued processing progress accepted new scheduled \
    waiting notstarted submitted requested";
/// States in which something is observed to be, where a piece of work has none.
pub const AT_REST: &str = "stopped paused suspended unknown exited terminated offline";
/// The states of something that was turned down.
pub const REFUSED: &str = "invalid unsuccessful";
pub const READY: &str = "ready available running active succeeded success successful provisioned \
    online done completed complete finished created healthy ok verified validated valid issued \
    deployed installed applied connected synced live";
/// The states of something that has been set up.
pub const IN_SERVICE: &str = "ready available provisioned running active";
/// The states of something that has been checked or put in place, for which a person may have to act.
pub const CONFIRMED: &str =
    "verified validated valid issued deployed installed connected online live";

// The provider block

/// Words of a title that are not part of the product's name.
pub const BOILERPLATE: &str = "api apis rest restful http openapi open swagger spec specification \
    the public reference documentation docs service services server web official for of \
    collection";
/// Names that Terraform keeps for itself in a provider block.
pub const RESERVED_SETTINGS: &str = "alias version source count for_each depends_on lifecycle \
    locals";
pub const TENANTS: &str = "account tenant subscription";
/// HTTP schemes that take more than a fixed header.
pub const UNSUPPORTED_SCHEMES: &str = "digest negotiate ntlm mutual hoba";
/// Words of a key that only impersonates, or adds a second factor.
pub const SUPPLEMENTS: &str = "sudo impersonate otp totp";
/// Words of a key that says who calls, and proves nothing.
pub const IDENTIFIERS: &str = "email user username id account app application session";
/// How a scheme's description announces the word before a key.
pub const PREFIX_LEADS: &str = "prefix prefixed prepended prepend preceded word";
/// Words by which a text is about the description or its calls, and not about what the API holds.
pub const ABOUT_THE_DESCRIPTION: &str =
    "documentation specification openapi swagger operations endpoints endpoint";
