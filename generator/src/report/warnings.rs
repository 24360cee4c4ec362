//! The warnings of one run, grouped by code.

use std::collections::HashSet;
use std::fmt;

use indexmap::IndexMap;

use super::diagnostic::{Diagnostic, locate};
use super::place::Place;

/// How many warnings of one code, and how many codes, a summary shows.
const SHOWN_PER_CODE: usize = 2;
const SHOWN_CODES: usize = 6;

/// Flaws that each cost a part of the input. It displays as a summary that fits a screen.
#[derive(Default, Debug)]
pub struct Report {
    by_code: IndexMap<&'static str, Vec<Diagnostic>>,
    /// The place and message of each warning.
    seen: HashSet<(String, String)>,
}

impl Report {
    /// Records a warning. The same message at the same place counts once.
    pub fn warn(
        &mut self,
        code: &'static str,
        place: &Place,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) {
        let warning = Diagnostic::new(code, message).at(place).hint(hint);
        let key = (format!("{place:?}"), warning.message.clone());
        if self.seen.insert(key) {
            self.by_code.entry(code).or_default().push(warning);
        }
    }

    pub fn warnings(&self) -> Vec<&Diagnostic> {
        self.by_code.values().flatten().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.by_code.is_empty()
    }

    pub fn in_full(&self) -> String {
        self.render(usize::MAX, usize::MAX)
    }

    /// Whether the summary leaves any warning out.
    pub fn is_abridged(&self) -> bool {
        let mut groups = self.by_code.values();
        groups.len() > SHOWN_CODES || groups.any(|it| it.len() > SHOWN_PER_CODE)
    }

    fn render(&self, codes: usize, per_code: usize) -> String {
        let groups = || self.by_code.values().take(codes);
        let shown = Vec::from_iter(groups().flat_map(|group| group.iter().take(per_code)));
        let mut positions = locate(&shown).into_iter();
        // The first warning of each code shows its source line, if the screen has room.
        let has_room = self.by_code.len() <= codes / 2;
        let mut text = String::new();
        for group in groups() {
            let shown = &group[..group.len().min(per_code)];
            for (index, (warning, position)) in shown.iter().zip(&mut positions).enumerate() {
                text += &warning.entry("warning", position, has_room && index == 0);
                let next = shown.get(index + 1);
                if next.is_none() && group.len() > shown.len() {
                    text += &format!("  and {} more like it\n", group.len() - shown.len());
                }
                if next.is_none_or(|next| next.hint != warning.hint) {
                    text += &warning.hint_line();
                }
            }
        }
        let others: usize = self.by_code.values().skip(codes).map(Vec::len).sum();
        if others > 0 {
            text += &format!("warning: and {others} more of other kinds\n");
        }
        text
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(SHOWN_CODES, SHOWN_PER_CODE))
    }
}
