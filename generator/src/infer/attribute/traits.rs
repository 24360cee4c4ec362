//! What a field's name and prose say about it, where its schema is silent.

use crate::infer::shape::{Field, Form, Shape};
use crate::infer::vocabulary::{
    ASSIGNED_CONDITIONS, CHANGE_STAMPS, COUNTERS, CREATION, IMMUTABLE_CONDITIONS, INTERNAL, ITSELF,
    LOCKING, MOMENTS, ORDERED_LISTS, REVISION_ENDINGS, REVISIONS, SAYS_ASSIGNED, SAYS_BOOKKEEPING,
    SAYS_IMMUTABLE, SAYS_LEAVE_UNSET, SAYS_ONLY_SET, SAYS_ORDERED, SAYS_READ_ONLY, SAYS_UNRETURNED,
    STAMPS,
};
use crate::words::{Prose, among, first_word, fold, has_word, last_word};

/// Why the server owns a field of a schema that requests and answers share.
pub fn server_owned(field: &Field, shape: &Shape, is_top: bool) -> Option<&'static str> {
    let prose = Prose::new(shape.description);
    if says_read_only(shape, &prose) || (!field.required && says_assigned(&prose)) {
        return Some("its description says that the server sets it");
    }
    let is_servers = is_timestamp_or_author(&field.name)
        || (is_top && is_bookkeeping(field, shape, &prose))
        || is_revision(&field.name, shape);
    is_servers
        .then_some("requests and answers share a schema, and servers set a field of this name")
}

/// A whole sentence says so. A flag's "read only" is what the flag turns on.
fn says_read_only(shape: &Shape, prose: &Prose) -> bool {
    let says_so = |sentence: &str| {
        let words = sentence.trim_matches(|c: char| !c.is_alphanumeric());
        let words = words.to_ascii_lowercase().replace('-', " ");
        SAYS_READ_ONLY.split(", ").any(|it| it == words) || words.ends_with("field is read only")
    };
    prose.says(SAYS_READ_ONLY)
        && shape.form != Form::Bool
        && shape.description.split(['.', '\n']).any(says_so)
}

fn says_assigned(prose: &Prose) -> bool {
    prose.says(SAYS_ASSIGNED) && !prose.has(ASSIGNED_CONDITIONS)
}

/// When, or by whom, the object was made or changed: `created_at`, `last_modified_by`.
fn is_timestamp_or_author(name: &str) -> bool {
    let fits = |word| among(word, STAMPS) || among(word, MOMENTS) || word == "last";
    has_word(name, STAMPS) && name.split('_').all(fits)
}

/// What a server keeps about a whole object: its id, links, status and serial number.
fn is_bookkeeping(field: &Field, shape: &Shape, prose: &Prose) -> bool {
    match &*field.name {
        "id" => !field.required,
        "self" | "href" | "links" | "self_link" => true,
        "url" => prose.says("for this, of this"),
        "status" => shape.is_record(),
        // A serial number in text is a device's, which users enter.
        name => last_word(name) == "serial" && shape.form == Form::Integer && !field.required,
    }
}

/// A field that the server changes with each write, and may want back to detect a conflict.
pub fn is_revision(name: &str, shape: &Shape) -> bool {
    let says_so = || Prose::new(shape.description).has(LOCKING);
    shape.form.is_scalar()
        && (among(name, REVISIONS) || (among(last_word(name), REVISION_ENDINGS) && says_so()))
}

/// An output that any update may change.
pub fn is_volatile(name: &str, shape: &Shape) -> bool {
    let is_change = has_word(name, CHANGE_STAMPS)
        || (has_word(name, "update change")
            && (first_word(name) == "last" || among(last_word(name), MOMENTS)));
    let is_counter = among(name, COUNTERS) && shape.form != Form::Object;
    is_change || is_counter || is_revision(name, shape)
}

/// A sentence says that it cannot change, and sets no condition on that. `is_borrowed` says that
/// the field lies deep in a schema that has other uses.
pub fn is_immutable(name: &str, shape: &Shape, is_borrowed: bool) -> bool {
    let says_so = |sentence: &str| {
        let prose = Prose::new(sentence);
        let at_first = prose.says(SAYS_ONLY_SET) && prose.has(CREATION);
        // What cannot change "once set" can still be set later.
        let is_conditional = prose.has(IMMUTABLE_CONDITIONS)
            || (prose.has("once") && !prose.has("created creation"));
        let is_labelled =
            prose.opens_with("immutable") && prose.words().all(|it| among(it, ITSELF));
        let is_plural = prose.says("are immutable") && is_about(name, sentence);
        let is_said =
            prose.says(SAYS_IMMUTABLE) || is_plural || (is_labelled && name != "immutable");
        at_first || (is_said && !is_conditional)
    };
    let sentences = shape
        .description
        .split('.')
        .filter(|sentence| sentence.contains(" be ") || sentence.contains("mmutable"));
    let is_own_prose = !is_borrowed && !shape.has_shared_description;
    let is_meant = |it: &&str| shape.form.is_scalar() || (is_own_prose && is_about(name, it));
    shape.immutable || sentences.take(8).filter(is_meant).any(says_so)
}

/// Whether a sentence's subject is the whole field, and not something inside it.
fn is_about(name: &str, sentence: &str) -> bool {
    let prose = Prose::new(sentence);
    let mut subject = prose
        .words()
        .take_while(|it| !among(it, "cannot can may immutable"));
    let is_whole = |word| among(word, ITSELF) || has_word(name, word) || word == fold(name);
    subject.all(is_whole)
}

/// It is said to hold the server's own records, which users need not set.
pub fn is_housekeeping(shape: &Shape) -> bool {
    let prose = Prose::new(shape.description);
    prose.says(SAYS_BOOKKEEPING) || (prose.has(INTERNAL) && prose.says(SAYS_LEAVE_UNSET))
}

/// It is said never to be in an answer.
pub fn is_unreturned(shape: &Shape) -> bool {
    shape.write_only || Prose::new(shape.description).says(SAYS_UNRETURNED)
}

/// A list whose order means something, so that another order is a change.
pub fn is_ordered(name: &str, shape: &Shape) -> bool {
    among(last_word(name), ORDERED_LISTS) || Prose::new(shape.description).says(SAYS_ORDERED)
}
