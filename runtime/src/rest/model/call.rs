//! One HTTP operation: how to build its request, and how to understand its answer.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::Value as Json;

records! {
    macro call_records;

    /// An HTTP operation. See the [module](super) for fields and templates.
    pub struct Call {
        /// The method.
        method: Method => new, Compatible;
        /// The path under the endpoint, as the description spells it. A `#fragment` is not sent.
        path: String => new, Compatible;
        /// The base URL for this call, if it is not the endpoint. Give a path under the endpoint (`/auth`),
        /// a path above it (`../auth`, with one `../` for each segment to drop), the name of one of the
        /// provider's `servers`, or a URL. A URL is used only while `endpoint` has its default.
        server: Option<String> => text, Compatible;
        /// A prefix of `path` that the base URL may also end with, such as `/v1`. It is then sent only
        /// once.
        overlap: String => text, Compatible;
        /// The attribute that each placeholder stands for, where their names differ.
        params: BTreeMap<String, String> => entry, Custom;
        /// Query parameters, as templates.
        query: BTreeMap<String, String> => entry, Compatible;
        /// Headers, as templates. They override the provider's.
        headers: BTreeMap<String, String> => entry, Compatible;
        /// Cookies, as templates.
        cookies: BTreeMap<String, String> => entry, Compatible;
        /// How a value is written, by `path.NAME`, `query.NAME`, `header.NAME`, `cookie.NAME`, or
        /// for a form's field `body.NAME`: `simple`, `label`, `matrix` or `form`, each also with
        /// `_exploded`; `space_delimited`, `pipe_delimited`, `tab_delimited`, `deep_object` or `json`.
        styles: BTreeMap<String, Style> => entry(Style) as style, Compatible;
        /// The `Accept` header, where it is not `application/json`.
        accept: Option<String> => text, Compatible;

        /// Sends none of the provider's credentials, as for a login.
        anonymous: bool => flag, Compatible;
        /// Sends credentials only if the API refuses the call without them.
        public: bool => flag, Compatible;
        /// The settings whose credentials this call sends; by default, all. `token` includes a fetched
        /// token, and `username` means basic authentication. If none of these is set, or they are refused,
        /// the call sends the other credentials too, but only to the API's own origin.
        credentials: Vec<String> => texts, Compatible;
        /// The OAuth2 scopes that its token must have.
        scopes: Vec<String> => texts, Compatible;

        /// How the body is written: `json`, `merge_patch`, `json_patch`, `form`, `deep_form`,
        /// `multipart`, `bare` (one attribute's value), `bytes` (one file) or `empty`.
        encoding: Encoding => value(Encoding), Compatible;
        /// The body's media type, where it is not the encoding's usual one.
        content_type: Option<String> => text, Compatible;
        /// The media types of a multipart body's parts, by field, where they are not the usual ones.
        part_types: BTreeMap<String, String> => entry as part_type, Compatible;
        /// A JSON pointer to the payload in the request. Index `0` makes an array of one.
        wrap: String => text, Compatible;
        /// Values that the body always holds, by field.
        constants: BTreeMap<String, Json> => entry(Json), Compatible;
        /// Attributes to send in the body every time, even those that would be left out, such as
        /// parameters, create-only arguments, ids and revisions. Write `field=attribute` to send one under
        /// another field, or `field={attribute}` to send it as text. A name that is not an attribute's
        /// means a provider setting.
        always: Vec<String> => texts, Compatible;
        /// For a call in `changes`: the field in which to send each argument, if not its usual one. `""`
        /// means the whole payload. For `add`, `edit` and `remove`, give the place of one element, or a
        /// place with `*` to send them all at once. A key such as `rules.port` places one part of an
        /// element.
        fields: BTreeMap<String, String> => entry, Compatible;
        /// Where a `call` of `changes` takes an argument's former value, such as the old password.
        former_fields: BTreeMap<String, String> => entry, Compatible;
        /// Whether an update keeps what the body omits. By default PATCH and POST do, and PUT does
        /// not. Where it does not, write-only secrets are sent with every update.
        partial: Option<bool> => value(bool), Compatible;
        /// For an update mask: the query parameter that lists the fields in the body, separated by commas.
        /// If it starts with `/` or `../`, it is a field of the body instead.
        mask: Option<String> => text, Compatible;
        /// The header that takes a key which makes repeating the request safe.
        idempotency_header: Option<String> => text, Compatible;
        /// Sends a fresh read's `ETag`, or the `etag` in its body, as `If-Match`. The engine also does
        /// so after a 428.
        if_match: bool => flag, Compatible;

        /// A JSON pointer to the payload in the answer. With `items`, it points into each element. If the
        /// fields are in an envelope that is not declared, the provider still finds them.
        unwrap: String => text, Compatible;
        /// The answer is a list: a JSON pointer to its array, or `""` for the whole body. An element
        /// that is a scalar counts as the value of the last identity attribute.
        items: Option<String> => text, Compatible;
        /// How to get the list's further pages. A `Link` header is followed in any case.
        paging: Option<Paging> => value(Paging), Compatible;
        /// Trusts the number of the first page. The provider then asks for a page 0 only if the list is
        /// shorter than its total.
        first_page_known: bool => flag, Ignored;
        /// A JSON pointer to the number of elements in the whole list. Use `""` if the API's total is
        /// wrong. By default the provider looks under the usual names.
        total: Option<String> => text, Compatible;
        /// Fields and values that mean that a 2xx answer is a failure. The fields are in the whole answer,
        /// not the payload. `true` matches any value but null, false, zero or empty. By default the
        /// provider knows the usual ones, such as `success: false`.
        failed_when: BTreeMap<String, Json> => entry(Json), Compatible;
        /// The statuses that mean that the object does not exist, besides 404 and 410. A 2xx
        /// status means so only with an empty payload.
        gone: Vec<u16> => value(&[u16]), Compatible;
        /// Values that mark a deleted object, by field. `true` matches any value that is not null,
        /// false, zero or empty.
        gone_when: BTreeMap<String, Json> => entry(Json), Compatible;
        /// For a read: the parent paths that a GET can read, nearest first. After a 404, the provider reads
        /// them to check that the API itself answered, and not a gateway. They use the read's placeholders,
        /// server, parameters and credentials.
        ancestors: Vec<String> => texts, Ignored;
        /// For a create: the statuses that mean that the object already existed, such as 200 where a new
        /// object gives 201.
        existed: Vec<u16> => value(&[u16]), Compatible;
        /// The slow operation that this call starts. Without it, a 202 is followed through its
        /// `Operation-Location` or `Location`, or else by reading the object.
        poll: Option<Box<Poll>> => boxed(Poll), Nested;
    }
    /// A call with a JSON body and no envelopes.
    pub fn new(method: Method, path: &str);

    /// A slow operation that has its own address.
    pub struct Poll {
        /// The call that reads the operation. Its templates may use the type's attributes too.
        call: Call => new, Nested;
        /// Where to find each placeholder of `call`: a JSON pointer into the answer that started the
        /// operation. Use `*` if that starts several. If the answer lacks a value, the provider does not
        /// wait.
        from: BTreeMap<String, String> => entry, Compatible;
        /// The operation's status, in the payload of `call`.
        status: Status => new, Nested;
        /// Where the new object's id, its last identity attribute, lies in the payload of `call`.
        id: Option<String> => text, Compatible;
    }
    /// An operation that `call` reads.
    pub fn new(call: Call, status: Status);

    /// A field that says whether work is under way. Values are compared as text, ignoring case.
    pub struct Status {
        /// Where the status is.
        field: String => new, Compatible;
        /// Values that mean that the work is not finished. Any value that is not pending or failed then
        /// counts as ready. If you give neither `pending` nor `ready`, the provider guesses from the
        /// value's words.
        pending: Vec<String> => texts, Compatible;
        /// Values that mean success. If you give no `pending`, any value that is not ready or failed counts
        /// as pending.
        ready: Vec<String> => texts, Compatible;
        /// Values that mean failure.
        failed: Vec<String> => texts, Compatible;
    }
    /// A status with no values yet.
    pub fn new(field: &str);
}

macro_rules! methods {
    ($($function:ident $variant:ident $text:literal),*) => {
        /// An HTTP method.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(not(feature = "source"), non_exhaustive)]
        pub enum Method {
            #[default]
            $(#[doc = $text] $variant,)*
        }

        impl Method {
            /// Every method.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name, in capitals.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }
        }

        impl Call {
            $(
                #[doc = concat!("A ", $text, " of `path`.")]
                pub fn $function(path: &str) -> Self {
                    Self::new(Method::$variant, path)
                }
            )*
        }
    };
}

methods! {
    get Get "GET", head Head "HEAD", post Post "POST", put Put "PUT", patch Patch "PATCH",
    delete Delete "DELETE"
}

/// Writes `METHOD /path`.
impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method.as_str(), self.path)
    }
}

/// How a request's body is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "source"), non_exhaustive)]
pub enum Encoding {
    /// JSON. A GET, HEAD or DELETE with nothing to say has no body.
    #[default]
    Json,
    /// JSON Merge Patch, in which null removes a key.
    MergePatch,
    /// JSON Patch, with an operation for each field that changes.
    JsonPatch,
    /// A form. A list of scalars repeats its key; nested values are written `a[b][0]`.
    Form,
    /// A form in which every list is indexed: `a[0]`.
    DeepForm,
    /// `multipart/form-data`, with a part for each field: text, a file, or JSON for nested values.
    Multipart,
    /// The JSON of the one attribute that is sent, without an object around it; or its text, if
    /// `content_type` is not JSON. On a read, the whole answer is that attribute's value.
    Bare,
    /// The bytes of the one file that is sent. On a read, the answer only shows that the object
    /// exists.
    Bytes,
    /// No body.
    Empty,
}

/// How a parameter or a form's field is written: OpenAPI's `style`, with its `explode`. Each example
/// is of `id` as the list `[1, 2]`, and as the object `{a: 1}`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "source"), non_exhaustive)]
pub enum Style {
    /// `1,2` and `a,1`.
    #[default]
    Simple,
    /// `1,2` and `a=1`.
    SimpleExploded,
    /// `.1,2` and `.a,1`.
    Label,
    /// `.1.2` and `.a=1`.
    LabelExploded,
    /// `;id=1,2` and `;id=a,1`.
    Matrix,
    /// `;id=1;id=2` and `;a=1`.
    MatrixExploded,
    /// `id=1,2` and `id=a,1`.
    Form,
    /// `id=1&id=2` and `a=1`.
    FormExploded,
    /// `id=1 2` and `id=a 1`.
    SpaceDelimited,
    /// `id=1|2` and `id=a|1`.
    PipeDelimited,
    /// The same with tabs.
    TabDelimited,
    /// `id[0]=1&id[1]=2` and `id[a]=1`.
    DeepObject,
    /// `id=[1,2]` and `id={"a":1}`.
    Json,
}

/// How a list is split into pages. Parameters go into the query, or into the body of a POST
/// when they start with `/`; other strings are JSON pointers into the whole answer.
///
/// The engine stops at an empty page, at one that repeats, and when the answer has no cursor or
/// link. It fails if the answers then say that there is more. A page size is a constant in
/// [`Call::query`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "source"), non_exhaustive)]
pub enum Paging {
    /// Pages are numbered.
    Page {
        /// The parameter that takes the number.
        parameter: String,
        /// The first page's number. The engine finds out if 0 should be 1, or 1 should be 0.
        first: u32,
    },
    /// Pages start at a count of elements.
    Offset {
        /// The parameter that takes the count.
        parameter: String,
    },
    /// Each answer holds a token for the next page.
    Cursor {
        /// The parameter that takes the token.
        parameter: String,
        /// Where the token is.
        next: String,
    },
    /// Pages start after an element.
    After {
        /// The parameter that takes the element's key.
        parameter: String,
        /// Where the key is in the last element.
        key: String,
    },
    /// Each answer holds the next page's URL.
    Link {
        /// Where the URL is.
        next: String,
    },
}
