//! Undoes the escapes of URLs, JSON and HTML, and remembers where each byte came from.

use std::iter;
use std::ops::Range;

/// How many layers of escapes are undone: a URL, in JSON, in the text of other JSON.
const LAYERS: usize = 3;

/// A text with some layers of its escapes undone.
pub(super) struct Reading {
    pub bytes: Vec<u8>,
    /// Where each byte starts in the original, and then where that ends.
    starts: Vec<usize>,
}

impl Reading {
    /// `text` as it is, and with each further layer undone.
    pub fn all(text: &str) -> impl Iterator<Item = Self> {
        let plain = Self {
            bytes: text.into(),
            starts: (0..=text.len()).collect(),
        };
        iter::successors(Some(plain), Self::unescaped).take(LAYERS + 1)
    }

    /// The part of the original that `span` was read from.
    pub fn source(&self, span: Range<usize>) -> Range<usize> {
        self.starts[span.start]..self.starts[span.end]
    }

    fn unescaped(&self) -> Option<Self> {
        let (mut bytes, mut starts, mut at) = (Vec::new(), Vec::new(), 0);
        while let Some(&byte) = self.bytes.get(at) {
            let length = unescape(&self.bytes[at..], &mut bytes).unwrap_or_else(|| {
                bytes.push(byte);
                1
            });
            starts.resize(bytes.len(), self.starts[at]);
            at += length;
        }
        starts.push(self.starts[at]);
        (bytes != self.bytes).then_some(Self { bytes, starts })
    }
}

/// `text` with all of those layers undone.
pub(crate) fn unescaped(text: &str) -> Vec<u8> {
    Reading::all(text)
        .last()
        .map(|it| it.bytes)
        .unwrap_or_default()
}

/// If `text` starts with an escape, adds what that stands for, and returns its length.
fn unescape(text: &[u8], bytes: &mut Vec<u8>) -> Option<usize> {
    let (character, length) = match text {
        [b'%', rest @ ..] => {
            bytes.push(number(rest.get(..2)?, 16)? as u8);
            return Some(3);
        }
        [b'\\', b'u', ..] => utf16(text)?,
        [b'\\', b'n', ..] => ('\n', 2),
        [b'\\', b'r', ..] => ('\r', 2),
        [b'\\', b't', ..] => ('\t', 2),
        [b'\\', next, ..] if next.is_ascii_punctuation() => (char::from(*next), 2),
        [b'&', rest @ ..] => entity(rest)?,
        _ => return None,
    };
    bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
    Some(length)
}

fn utf16(text: &[u8]) -> Option<(char, usize)> {
    let escapes = text.chunks_exact(6).take(2);
    let units = escapes.map_while(|it| Some(number(it.strip_prefix(b"\\u")?, 16)? as u16));
    let character = char::decode_utf16(units).next()?.ok()?;
    Some((character, 6 * character.len_utf16()))
}

fn entity(rest: &[u8]) -> Option<(char, usize)> {
    let end = rest.iter().take(10).position(|it| *it == b';')?;
    let character = match &rest[..end] {
        b"amp" => '&',
        b"lt" => '<',
        b"gt" => '>',
        b"quot" => '"',
        b"apos" => '\'',
        [b'#', b'x' | b'X', digits @ ..] => char::from_u32(number(digits, 16)?)?,
        [b'#', digits @ ..] => char::from_u32(number(digits, 10)?)?,
        _ => return None,
    };
    Some((character, end + 2))
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()
}
