//! Makes up text that a regular expression matches.

use fastrand::Rng;
use regex_syntax::hir::{Class, Hir, HirKind};
use tfgen_runtime::rest::resolved::Pattern;

/// The characters that cause the least trouble in a URL or a name, best first.
const FAVOURED: [(char, char); 4] = [('a', 'z'), ('0', '9'), ('A', 'Z'), ('!', '~')];
const LONGEST: usize = 4096;

pub struct Matching(Hir);

impl Matching {
    pub fn new(pattern: &str) -> Option<Self> {
        // A server may hold text to a pattern of another dialect, though the provider does not.
        let translated = Pattern(pattern).translated();
        regex_syntax::parse(translated.as_deref().unwrap_or(pattern))
            .ok()
            .map(Self)
    }

    /// Each repetition runs `stretch` times, or as near to that as it may.
    pub fn text(&self, stretch: u32, seed: u64) -> String {
        let mut text = String::new();
        write(&self.0, stretch, &mut Rng::with_seed(seed), &mut text);
        text
    }
}

fn write(hir: &Hir, stretch: u32, rng: &mut Rng, text: &mut String) {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(bytes) => text.push_str(&String::from_utf8_lossy(&bytes.0)),
        HirKind::Class(class) => text.extend(pick(class, rng)),
        HirKind::Capture(group) => write(&group.sub, stretch, rng, text),
        HirKind::Concat(parts) => parts.iter().for_each(|it| write(it, stretch, rng, text)),
        HirKind::Alternation(choices) => {
            // A choice that is always the same text cannot make a unique value.
            let varying = choices
                .iter()
                .filter(|it| stretch > 1 && !it.properties().is_literal());
            let choice = rng
                .choice(varying.collect::<Vec<_>>())
                .or(rng.choice(choices));
            if let Some(choice) = choice {
                write(choice, stretch, rng, text);
            }
        }
        HirKind::Repetition(repeated) => {
            let is_single = matches!(repeated.sub.kind(), HirKind::Class(_));
            let wanted = if is_single { stretch } else { stretch.min(1) };
            for _ in 0..wanted.min(repeated.max.unwrap_or(wanted)).max(repeated.min) {
                let before = text.len();
                write(&repeated.sub, stretch, rng, text);
                if text.len() == before || text.len() > LONGEST {
                    break;
                }
            }
        }
    }
}

fn pick(class: &Class, rng: &mut Rng) -> Option<char> {
    let ranges: Vec<_> = match class {
        Class::Unicode(class) => class.iter().map(|it| (it.start(), it.end())).collect(),
        Class::Bytes(class) => class
            .iter()
            .map(|it| (it.start().into(), it.end().into()))
            .collect(),
    };
    let allowed = |(first, last): (char, char)| {
        let within = ranges
            .iter()
            .flat_map(|it| it.0.max(first)..=it.1.min(last));
        rng.choice(within.collect::<Vec<_>>())
    };
    let favoured = FAVOURED.into_iter().find_map(allowed);
    favoured.or(ranges.first().map(|range| range.0))
}
