//! Rewrites an ECMAScript regular expression for `regex-lite`, which reads much of the same syntax
//! differently. It takes the lenient grammar that browsers have without the `u` flag.

use std::fmt::{self, Write};

/// Why a pattern is not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unchecked {
    /// It is no regular expression, for this reason.
    Malformed(&'static str),
    /// It has this, which the engine lacks or which dialects disagree on.
    Unsupported(&'static str),
}

use Unchecked::{Malformed, Unsupported};

impl fmt::Display for Unchecked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Malformed(why) => f.write_str(why),
            Unsupported(what) => write!(f, "it has {what}"),
        }
    }
}

const FOREIGN: Unchecked = Unsupported("syntax from another dialect than ECMAScript");

/// Ranges of characters, in order.
type Set = &'static [(char, char)];

const DIGITS: Set = &[('0', '9')];
const WORD: Set = &[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')];
const LINE_ENDS: Set = &[('\n', '\n'), ('\r', '\r'), ('\u{2028}', '\u{2029}')];
const SPACE: Set = &[
    ('\t', '\r'),
    (' ', ' '),
    ('\u{a0}', '\u{a0}'),
    ('\u{1680}', '\u{1680}'),
    ('\u{2000}', '\u{200a}'),
    ('\u{2028}', '\u{2029}'),
    ('\u{202f}', '\u{202f}'),
    ('\u{205f}', '\u{205f}'),
    ('\u{3000}', '\u{3000}'),
    ('\u{feff}', '\u{feff}'),
];

/// What matches one character.
#[derive(Clone, Copy)]
enum Atom {
    One(char),
    Among(Set),
    Outside(Set),
}

impl Atom {
    /// Writes it as it stands inside a class.
    fn write(self, out: &mut String) {
        match self {
            Self::One(it) => write_range(it, it, out),
            Self::Among(set) => set.iter().for_each(|it| write_range(it.0, it.1, out)),
            Self::Outside(set) => {
                let step = |it: char, by| {
                    char::from_u32(u32::from(it).wrapping_add_signed(by)).unwrap_or(it)
                };
                let mut from = '\0';
                for &(first, last) in set {
                    write_range(from, step(first, -1), out);
                    from = step(last, 1);
                }
                write_range(from, char::MAX, out);
            }
        }
    }

    fn write_alone(self, out: &mut String) {
        let is_set = !matches!(self, Self::One(_));
        out.extend(is_set.then_some('['));
        self.write(out);
        out.extend(is_set.then_some(']'));
    }
}

fn write_range(first: char, last: char, out: &mut String) {
    _ = write!(out, "\\x{{{:x}}}", u32::from(first));
    if last != first {
        _ = write!(out, "-\\x{{{:x}}}", u32::from(last));
    }
}

/// The same expression in the syntax of the `regex` crates.
pub fn translate(pattern: &str) -> Result<String, Unchecked> {
    let mut reader = Reader(pattern);
    let (mut out, mut depth, mut can_repeat) = (String::new(), 0_usize, false);
    loop {
        if let Some(quantifier) = reader.quantifier()? {
            if !std::mem::take(&mut can_repeat) {
                return Err(Malformed("a quantifier has nothing to repeat"));
            }
            out += quantifier;
            continue;
        }
        let Some(next) = reader.next() else { break };
        can_repeat = !matches!(next, '(' | '|' | '^' | '$');
        match next {
            '(' => {
                reader.group()?;
                depth += 1;
                out += "(?:";
            }
            ')' => {
                depth = (depth.checked_sub(1)).ok_or(Malformed("a `)` closes no group"))?;
                out.push(next);
            }
            '|' | '^' | '$' => out.push(next),
            '[' => reader.class(&mut out)?,
            '.' => Atom::Outside(LINE_ENDS).write_alone(&mut out),
            '\\' if reader.skip("b") => out += "\\b",
            '\\' if reader.skip("B") => out += "\\B",
            '\\' => reader.escape()?.write_alone(&mut out),
            _ => Atom::One(next).write_alone(&mut out),
        }
    }
    match depth {
        0 => Ok(out),
        _ => Err(Malformed("a `(` is not closed")),
    }
}

/// What is left of a pattern.
struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn next(&mut self) -> Option<char> {
        let next = self.0.chars().next()?;
        self.0 = &self.0[next.len_utf8()..];
        Some(next)
    }

    fn skip(&mut self, start: &str) -> bool {
        let rest = self.0.strip_prefix(start);
        rest.map(|rest| self.0 = rest).is_some()
    }

    fn quantifier(&mut self) -> Result<Option<&'a str>, Unchecked> {
        let start = self.0;
        if !(self.skip("*") || self.skip("+") || self.skip("?") || self.bounds()?) {
            return Ok(None);
        }
        // Elsewhere, `a++` is possessive and `a{2}{3}` multiplies.
        if !self.skip("?") && (self.skip("+") || self.bounds()?) {
            return Err(FOREIGN);
        }
        Ok(Some(&start[..start.len() - self.0.len()]))
    }

    /// Skips `{2,5}`. Any other brace is a plain one.
    fn bounds(&mut self) -> Result<bool, Unchecked> {
        let braced = self.0.strip_prefix('{').and_then(|it| it.split_once('}'));
        let Some((inside, rest)) = braced else {
            return Ok(false);
        };
        let is_count = |it: char| it.is_ascii_digit() || it == ',' || it == ' ';
        if !inside.chars().all(is_count) || !inside.contains(|it: char| it.is_ascii_digit()) {
            return Ok(false);
        }
        let (least, most) = inside.split_once(',').unwrap_or((inside, ""));
        match (least.parse::<u64>(), most.parse::<u64>()) {
            (Ok(least), Ok(most)) if least > most => {
                return Err(Malformed("a quantifier's bounds are out of order"));
            }
            (Ok(_), Ok(_)) => {}
            (Ok(_), _) if most.is_empty() => {}
            // `{,5}` and `{1, 5}` are plain text here, and were not meant as that.
            _ => return Err(FOREIGN),
        }
        self.0 = rest;
        Ok(true)
    }

    /// Skips what says which kind of group this is.
    fn group(&mut self) -> Result<(), Unchecked> {
        if ["?=", "?!", "?<=", "?<!"].iter().any(|it| self.skip(it)) {
            Err(Unsupported("a lookahead or lookbehind"))
        } else if self.skip("?<") {
            let named = self.0.split_once('>');
            self.0 = named.ok_or(Malformed("a group's name is not closed"))?.1;
            Ok(())
        } else if self.skip("?:") || !self.skip("?") {
            Ok(())
        } else {
            Err(Unsupported("flags, or a group from another dialect"))
        }
    }

    fn class(&mut self, out: &mut String) -> Result<(), Unchecked> {
        let is_negated = self.skip("^");
        if self.skip("]") {
            // Elsewhere, that `]` is the class's first character.
            if !is_negated || self.0.split('[').next().is_some_and(|it| it.contains(']')) {
                return Err(FOREIGN);
            }
            Atom::Outside(&[]).write_alone(out);
            return Ok(());
        }
        *out += if is_negated { "[^" } else { "[" };
        while !self.skip("]") {
            let first = self.member()?;
            if self.0.starts_with("-]") || !self.skip("-") {
                first.write(out);
                continue;
            }
            match (first, self.member()?) {
                (Atom::One(first), Atom::One(last)) if first > last => {
                    return Err(Malformed("a range of characters is out of order"));
                }
                (Atom::One(first), Atom::One(last)) => write_range(first, last, out),
                (_, last) => [first, Atom::One('-'), last]
                    .iter()
                    .for_each(|it| it.write(out)),
            }
        }
        out.push(']');
        Ok(())
    }

    fn member(&mut self) -> Result<Atom, Unchecked> {
        // Elsewhere, classes nest: `[[:alpha:]]`, `[a-z&&[^b]]`, `[[a-z][0-9]]`.
        let unescaped = |it: &str| it.replace("\\\\", "").replace("\\]", "").replace("\\[", "");
        let rest = self.0.strip_prefix('[').map(unescaped).unwrap_or_default();
        if rest.matches(']').count() > rest.matches('[').count() + 1 {
            return Err(FOREIGN);
        }
        match self.next().ok_or(Malformed("a `[` is not closed"))? {
            '\\' if self.skip("b") => Ok(Atom::One('\u{8}')),
            '\\' => self.escape(),
            other => Ok(Atom::One(other)),
        }
    }

    /// Reads what follows a backslash.
    fn escape(&mut self) -> Result<Atom, Unchecked> {
        let next = self.next().ok_or(Malformed("it ends in a backslash"))?;
        Ok(Atom::One(match next {
            'd' => return Ok(Atom::Among(DIGITS)),
            'D' => return Ok(Atom::Outside(DIGITS)),
            'w' => return Ok(Atom::Among(WORD)),
            'W' => return Ok(Atom::Outside(WORD)),
            's' => return Ok(Atom::Among(SPACE)),
            'S' => return Ok(Atom::Outside(SPACE)),
            't' => '\t',
            'n' => '\n',
            'v' => '\u{b}',
            'f' => '\u{c}',
            'r' => '\r',
            '0' if !self.0.starts_with(|it: char| it.is_ascii_digit()) => '\0',
            'c' => {
                let letter = self.next().filter(char::is_ascii_alphabetic);
                char::from(letter.ok_or(FOREIGN)? as u8 % 32)
            }
            'x' => self.code(2)?,
            'u' => self.code(4)?,
            'p' | 'P' => return Err(Unsupported("a Unicode property")),
            '0'..='9' | 'k' => return Err(Unsupported("a backreference or an octal escape")),
            // `\A` and `\z` are plain letters here, and were not meant as that.
            _ if next.is_ascii_alphabetic() => return Err(FOREIGN),
            _ => next,
        }))
    }

    /// The character that this many hexadecimal digits stand for.
    fn code(&mut self, length: usize) -> Result<char, Unchecked> {
        let (digits, rest) = self.0.split_at_checked(length).ok_or(FOREIGN)?;
        let code = u32::from_str_radix(digits, 16).ok();
        let code = code.filter(|_| !digits.starts_with('+')).ok_or(FOREIGN)?;
        self.0 = rest;
        char::from_u32(code).ok_or(Unsupported("half of a surrogate pair"))
    }
}
