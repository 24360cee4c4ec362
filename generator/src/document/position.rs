//! A line and a column.

use std::fmt;

use saphyr_parser::Marker;

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    /// Where one is after reading this UTF-8 text.
    pub fn after(mut self, text: &[u8]) -> Self {
        for &byte in text {
            match byte {
                b'\n' => {
                    self.line += 1;
                    self.column = 1;
                }
                // These continue a character.
                0x80..=0xbf => {}
                _ => self.column += 1,
            }
        }
        self
    }

    pub(super) fn of(marker: &Marker) -> Self {
        Self {
            line: marker.line().max(1),
            column: marker.col() + 1,
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}
