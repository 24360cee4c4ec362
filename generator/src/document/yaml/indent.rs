//! Mends the commonest breach of YAML's rules, which most parsers overlook.
//!
//! The further lines of a bracketed or quoted value must be deeper than its key, but descriptions
//! often close a `{` right under it.

use std::iter::repeat_n;

/// The most spaces that are added to one line, so that mending cannot blow a file up.
const MAX_PADDING: usize = 256;

/// The text with such lines indented, if it has any.
pub fn indent_continuations(text: &str) -> Option<String> {
    let mut mended = String::with_capacity(text.len());
    let mut scanner = Scanner::default();
    for line in text.split_inclusive('\n') {
        let indent = line.len() - line.trim_start_matches(' ').len();
        if scanner.brackets > 0 || scanner.quote.is_some() {
            let padding = (scanner.key_column + 1).saturating_sub(indent);
            mended.extend(repeat_n(' ', padding.min(MAX_PADDING)));
            scanner.scan_flow(line);
        } else if !line.trim().is_empty() && !scanner.is_in_scalar(indent) {
            scanner.scan_entry(line, indent);
        }
        mended.push_str(line);
    }
    (mended.len() > text.len()).then_some(mended)
}

/// What is open at the end of the lines so far.
#[derive(Default)]
struct Scanner {
    brackets: usize,
    quote: Option<u8>,
    key_column: usize,
    /// The last entry's value is a block scalar or a plain one, which deeper lines continue.
    has_scalar: bool,
}

impl Scanner {
    fn is_in_scalar(&self, indent: usize) -> bool {
        self.has_scalar && indent > self.key_column
    }

    /// Takes a line that starts an entry of a mapping or list.
    fn scan_entry(&mut self, line: &str, indent: usize) {
        let entry = line.trim_start_matches([' ', '-']);
        let keyed = entry.split_once(": ").filter(|(key, _)| is_key(key));
        let (key_column, value) = match keyed {
            Some((_, value)) => (line.len() - entry.len(), value.trim_start()),
            None => (indent, entry),
        };
        let is_flow = value.starts_with(['{', '[', '"', '\'']);
        let is_bare = value.trim().is_empty() || value.starts_with(['#', '&']);
        self.key_column = key_column;
        self.has_scalar =
            !is_flow && !is_bare && (keyed.is_some() || value.starts_with(['|', '>']));
        if is_flow {
            self.scan_flow(value);
        }
    }

    /// Follows the brackets and quotes on one line.
    fn scan_flow(&mut self, text: &str) {
        let (mut bytes, mut before) = (text.bytes(), b' ');
        while let Some(byte) = bytes.next() {
            match (self.quote, byte) {
                (Some(b'"'), b'\\') => _ = bytes.next(),
                (Some(quote), _) if byte == quote => self.quote = None,
                (None, b'"' | b'\'') if !before.is_ascii_alphanumeric() => self.quote = Some(byte),
                (None, b'{' | b'[') => self.brackets += 1,
                (None, b'}' | b']') => self.brackets = self.brackets.saturating_sub(1),
                (None, b'#') if before == b' ' => break,
                _ => {}
            }
            before = byte;
        }
    }
}

/// Whether the text before a colon is a key, and not the start of a value or comment.
fn is_key(text: &str) -> bool {
    !text.starts_with(['{', '[', '#']) && text.matches(['"', '\'']).count().is_multiple_of(2)
}
