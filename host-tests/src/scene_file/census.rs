//! Counting what a TOML text holds before it is parsed, since the parser may need a thousand times
//! its size in memory.

use anyhow::{Result, ensure};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::limits;

/// What `toml` 1 keeps in memory, in bytes: for a token, its place in a vector that grows by
/// doubling and its event; for a table, a B-tree node with room for 11 keys; for a further key or
/// item, its share of half-empty storage.
const TOKEN_BYTES: u64 = 72;
const TABLE_BYTES: u64 = 1300;
const KEYS_IN_NODE: u64 = 11;
const KEY_BYTES: u64 = 220;
const ARRAY_BYTES: u64 = 240;
const ITEMS_IN_ARRAY: u64 = 4;
const ITEM_BYTES: u64 = 120;

#[derive(Default)]
struct Census<'a> {
    objects: u64,
    tables: u64,
    /// The memory needed besides that of the tables.
    bytes: u64,
    /// The parts of the dotted key that has been read so far.
    key: Vec<&'a str>,
    last_key: Vec<&'a str>,
    last_header: Vec<&'a str>,
    /// Keys since a table was last opened.
    keys: u64,
    /// For each bracket that is open in a value: the commas so far, or `None` for a curly one.
    brackets: Vec<Option<u64>>,
    is_after_equals: bool,
}

/// Refuses a text that is past a limit. Its syntax is left to the parser.
pub fn check(text: &str) -> Result<()> {
    let mut census = Census::default();
    for token in Source::new(text).lex() {
        let span = token.span();
        census.count(token.kind(), &text[span.start()..span.end()]);
    }
    limits::check(census.objects, "objects", limits::OBJECTS)?;
    limits::check(census.tables, "tables", limits::TABLES)?;
    let needed = (census.bytes + census.tables * TABLE_BYTES) >> 20;
    let limit = limits::SCENE_MEMORY_BYTES >> 20;
    ensure!(
        needed <= limit,
        "reading it could take {needed} MiB of memory, and the limit is {limit} MiB"
    );
    Ok(())
}

impl<'a> Census<'a> {
    fn count(&mut self, kind: TokenKind, text: &'a str) {
        /// The parser refuses a key with more parts, and brackets that lie deeper.
        const DEEPEST: usize = 128;
        self.bytes += TOKEN_BYTES;
        let is_in_value = self.is_after_equals || !self.brackets.is_empty();
        match kind {
            TokenKind::Whitespace | TokenKind::Dot => return,
            TokenKind::Atom | TokenKind::BasicString | TokenKind::LiteralString => {
                if self.key.len() < DEEPEST {
                    self.key.push(text);
                }
                return;
            }
            TokenKind::Equals => self.assignment(),
            TokenKind::Newline => self.is_after_equals = false,
            TokenKind::LeftCurlyBracket => {
                self.open_table(1);
                self.brackets.push(None);
            }
            TokenKind::LeftSquareBracket if is_in_value => {
                self.bytes += ARRAY_BYTES;
                self.brackets.push(Some(0));
            }
            TokenKind::RightSquareBracket if !is_in_value => self.header(),
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                self.brackets.pop();
                self.last_key.clear();
            }
            TokenKind::Comma => {
                if let Some(Some(commas)) = self.brackets.last_mut() {
                    *commas += 1;
                    self.bytes += ITEM_BYTES * u64::from(*commas >= ITEMS_IN_ARRAY);
                }
            }
            _ => {}
        }
        self.brackets.truncate(DEEPEST);
        self.key.clear();
    }

    fn assignment(&mut self) {
        self.is_after_equals = true;
        self.objects += u64::from(self.key.pop() == Some("shape"));
        self.keys += 1;
        self.bytes += KEY_BYTES * u64::from(self.keys > KEYS_IN_NODE);
        if !self.key.is_empty() {
            self.tables += new_parts(&self.key, &self.last_key);
            std::mem::swap(&mut self.key, &mut self.last_key);
        }
    }

    fn header(&mut self) {
        // The second bracket of `]]` has no key before it.
        if !self.key.is_empty() {
            self.open_table(new_parts(&self.key, &self.last_header).max(1));
            std::mem::swap(&mut self.key, &mut self.last_header);
        }
    }

    fn open_table(&mut self, tables: u64) {
        self.tables += tables;
        self.keys = 0;
        self.last_key.clear();
    }
}

/// Each part of a dotted key opens a table, but for those that the key before it has opened.
fn new_parts(key: &[&str], before: &[&str]) -> u64 {
    let shared = key.iter().zip(before).take_while(|(a, b)| a == b).count();
    (key.len() - shared) as u64
}
