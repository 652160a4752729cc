//! The items of a baked Rust file.

use std::collections::{HashMap, HashSet};

use super::code::Code;

/// Named constants and statics, in the order in which they were made.
#[derive(Default)]
pub struct Listing<'a> {
    items: Vec<Item<'a>>,
    names: HashSet<String>,
    /// The names of stored bytes by their contents, and for speed also by their address.
    by_content: HashMap<&'a [u8], String>,
    by_address: HashMap<*const [u8], String>,
}

/// One `const` or `static`.
pub struct Item<'a> {
    /// One line. Text from the user's files must go in through `{:?}`, which escapes line breaks.
    pub doc: String,
    pub name: String,
    pub content: Content<'a>,
}

/// The keyword of an item.
pub type Kind = &'static str;
pub const CONST: Kind = "const";
/// For what must be in flash once, however often it is used.
pub const STATIC: Kind = "static";

pub enum Content<'a> {
    Value {
        kind: Kind,
        type_name: String,
        rust: String,
    },
    /// Stored data, which is written out only if the scene is baked.
    Bytes(&'a [u8]),
}

impl<'a> Listing<'a> {
    /// Makes `code` an item, and returns the same value by its new name.
    pub fn value<T>(
        &mut self,
        kind: Kind,
        name: &str,
        type_name: &str,
        doc: impl Into<String>,
        code: Code<T>,
    ) -> Code<T> {
        let content = Content::Value {
            kind,
            type_name: type_name.into(),
            rust: code.rust,
        };
        Code::new(code.value, self.add(name, doc.into(), content))
    }

    /// Makes `bytes` an item, unless the same bytes are one already.
    pub fn bytes(&mut self, name: &str, doc: String, bytes: &'a [u8]) -> Code<&'a [u8]> {
        let address = std::ptr::from_ref(bytes);
        let known = self
            .by_address
            .get(&address)
            .or_else(|| self.by_content.get(bytes))
            .cloned();
        let name = known.unwrap_or_else(|| {
            let name = self.add(name, doc, Content::Bytes(bytes));
            self.by_content.insert(bytes, name.clone());
            name
        });
        self.by_address.insert(address, name.clone());
        Code::new(bytes, name)
    }

    /// The items that `roots` need. Others, such as the material of spheres that have gone into a
    /// group, would be dead code in the firmware.
    pub fn needed_by(mut self, roots: &[&str]) -> Vec<Item<'a>> {
        let mut needed: HashSet<String> = roots.iter().map(|&name| name.into()).collect();
        // An item refers only to earlier ones.
        for item in self.items.iter().rev() {
            if let Content::Value { rust, .. } = &item.content
                && needed.contains(&item.name)
            {
                let words =
                    rust.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
                needed.extend(words.filter_map(|word| self.names.get(word).cloned()));
            }
        }
        self.items.retain(|item| needed.contains(&item.name));
        self.items
    }

    /// Whether an item has the identifier that `wanted` would make.
    pub fn has(&self, wanted: &str) -> bool {
        self.names.contains(&identifier(wanted))
    }

    /// Returns an identifier like `wanted`, which must start with a letter, that no other item has.
    fn add(&mut self, wanted: &str, doc: String, content: Content<'a>) -> String {
        let mut name = identifier(wanted);
        while !self.names.insert(name.clone()) {
            name = format!("{name}_{}", self.items.len());
        }
        self.items.push(Item {
            doc,
            name: name.clone(),
            content,
        });
        name
    }
}

fn identifier(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join("_").to_ascii_uppercase()
}
