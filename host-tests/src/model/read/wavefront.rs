//! The line syntax that OBJ and MTL files share.

use std::borrow::Cow;
use std::str::FromStr;

use crate::input;

/// Decodes a file whose names may be in any code page. A byte that is not UTF-8 becomes the Latin-1
/// letter with its value, so that different names stay different.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    if encoding_rs::Encoding::for_bom(bytes).is_some() || str::from_utf8(bytes).is_ok() {
        return input::text(bytes);
    }
    let mut text = String::with_capacity(bytes.len() + bytes.len() / 16);
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    text.into()
}

/// The statements of an OBJ or MTL file with their line numbers: comments are removed, and a line
/// that ends in a backslash is joined to the next, unless that ends a Windows path.
pub fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let mut lines = (1..).zip(
        text.lines()
            .flat_map(|line| line.split('\r'))
            .map(without_comment),
    );
    std::iter::from_fn(move || {
        let (number, line) = lines.next()?;
        let mut statement = Cow::from(line);
        while statement.ends_with('\\') && (!has_name(line) || statement.ends_with(" \\")) {
            let joined = statement.to_mut();
            joined.pop();
            joined.push(' ');
            joined.push_str(lines.next().map_or("", |(_, line)| line));
        }
        Some((number, statement))
    })
}

fn has_name(statement: &str) -> bool {
    let keyword = split_keyword(statement).0;
    matches!(
        keyword,
        "newmtl" | "usemtl" | "mtllib" | "bump" | "disp" | "refl" | "norm"
    ) || keyword.starts_with("map_")
}

/// In a name, as in 3ds Max's "Material #25", only a `#` that stands alone starts a comment. Nor
/// does that of the number `1.#IND`.
fn without_comment(line: &str) -> &str {
    let line = line.trim();
    match line.split_once('#') {
        None => line,
        Some((code, rest)) if code.ends_with("1.") && rest.starts_with(['I', 'Q', 'S']) => line,
        Some((code, _)) if !has_name(code) => code.trim_end(),
        Some(_) => {
            let stands_alone = |&at: &usize| {
                line[..at].ends_with([' ', '\t']) && !line[at + 1..].starts_with(|next| next > ' ')
            };
            let comment = line
                .match_indices('#')
                .map(|found| found.0)
                .find(stands_alone);
            line[..comment.unwrap_or(line.len())].trim_end()
        }
    }
}

/// The first word of a statement, and the rest.
pub fn split_keyword(statement: &str) -> (&str, &str) {
    let (keyword, rest) = statement.split_once([' ', '\t']).unwrap_or((statement, ""));
    (keyword, rest.trim_start())
}

/// Up to `N` numbers, and how many there are; or `None` if one of those words is no number.
pub fn numbers<T: FromStr + Copy + Default, const N: usize>(
    words: &str,
) -> Option<([T; N], usize)> {
    let (mut values, mut count) = ([T::default(); N], 0);
    for (value, word) in values.iter_mut().zip(words.split_ascii_whitespace()) {
        // Microsoft's C library writes `-nan(ind)`, and before 2015 `-1.#IND` and `1.#QNAN`.
        let is_nan = || word.contains("nan(") || word.contains(".#");
        *value = word
            .parse()
            .ok()
            .or_else(|| "nan".parse().ok().filter(|_| is_nan()))?;
        count += 1;
    }
    Some((values, count))
}
