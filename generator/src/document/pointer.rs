//! JSON pointers.

/// Appends a key or index to a JSON pointer.
pub fn push_key(pointer: &mut String, key: &str) {
    pointer.push('/');
    if key.contains(['~', '/']) {
        pointer.push_str(&key.replace('~', "~0").replace('/', "~1"));
    } else {
        pointer.push_str(key);
    }
}

/// The pointer to `key` under `pointer`.
pub fn child(pointer: &str, key: &str) -> String {
    let mut child = String::with_capacity(pointer.len() + 1 + key.len());
    child.push_str(pointer);
    push_key(&mut child, key);
    child
}

/// The key that one part of a pointer stands for.
pub fn unescape_key(part: &str) -> String {
    part.replace("~1", "/").replace("~0", "~")
}
