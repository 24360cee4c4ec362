//! Makes up text of a format, a length and a pattern, for the docs, the mock and the tests alike.

use fastrand::Rng;

use super::pattern::Matching;

/// No bound makes a text longer than this.
const LONGEST: u64 = 4096;
pub const TOKEN_LENGTH: usize = 6;

/// What is asked of a text.
pub struct TextForm<'a> {
    /// Formats that it may have, the likeliest first. The last word of its name is one.
    pub formats: [&'a str; 2],
    pub min_length: Option<u64>,
    pub max_length: Option<u64>,
    pub patterns: Vec<&'a str>,
}

impl TextForm<'_> {
    /// Candidates, best first, which are yet to be checked. Each holds the seed's [`token`] if it can.
    pub fn unique(&self, seed: u64) -> Vec<String> {
        let word = format!("tfgen{}", token(seed));
        self.candidates([&word, &word], &mut Rng::with_seed(!seed))
    }

    /// The same for people to read.
    pub fn plain(&self) -> Vec<String> {
        self.candidates(["example", "demo"], &mut Rng::with_seed(1))
    }

    /// `whole` stands by itself, and `part` within a format.
    fn candidates(&self, [whole, part]: [&str; 2], rng: &mut Rng) -> Vec<String> {
        let mut texts = Vec::from_iter(
            self.formats
                .iter()
                .filter_map(|it| formatted(it, part, rng)),
        );
        let least = self.min_length.unwrap_or(0).min(LONGEST) as usize;
        let padded = format!("{whole:x<least$}");
        // Its end is what makes it unique.
        let excess = (padded.len() as u64).saturating_sub(self.max_length.unwrap_or(LONGEST));
        texts.push(padded[excess as usize..].to_owned());
        for matching in self.patterns.iter().filter_map(|it| Matching::new(it)) {
            let stretches = [8, least as u32, 3, 2, 1, 0, 8, 1].into_iter();
            texts.extend(stretches.map(|it| matching.text(it, rng.u64(..))));
        }
        texts
    }
}

/// The random part of the texts that are made up from `seed`.
pub fn token(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    (0..TOKEN_LENGTH).map(|_| rng.digit(36)).collect()
}

/// Text of a well-known format. Its hosts and addresses are private, or reserved for examples.
fn formatted(format: &str, word: &str, rng: &mut Rng) -> Option<String> {
    let (day, host) = (rng.u8(10..29), rng.u8(1..255));
    let mut hex = |length| (0..length).map(|_| rng.digit(16)).collect::<String>();
    Some(match format {
        "date-time" | "at" => format!("2040-01-{day}T00:00:00Z"),
        "date" => format!("2040-01-{day}"),
        "uuid" => {
            let [a, b, c, d, e] = [8, 4, 3, 3, 12].map(&mut hex);
            format!("{a}-{b}-4{c}-8{d}-{e}")
        }
        "email" => format!("{word}@example.com"),
        "uri" | "url" | "website" => format!("https://example.com/{word}"),
        "hostname" | "domain" | "host" => format!("{word}.example.com"),
        "ipv4" | "ip" => format!("192.0.2.{host}"),
        "ipv6" => format!("2001:db8::{host}"),
        "cidr" => format!("10.{host}.0.0/24"),
        "byte" => hex(8),
        "password" => format!("Pw-{word}-{}", hex(8)),
        _ => return None,
    })
}
