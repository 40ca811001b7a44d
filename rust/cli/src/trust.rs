//! Edits `secure.trusted_mods` in the text of a `minetest.conf`, and leaves every other byte as it is.

use std::ops::Range;

pub const SETTING: &str = "secure.trusted_mods";
const MOD: &[u8] = b"imagemap";

/// Where the value that the engine goes by stands: the last one outside any group or long text.
fn value_in(conf: &[u8]) -> Option<Range<usize>> {
    let (mut found, mut start, mut depth, mut long_text) = (None, 0, 0, None);
    for line in conf.split_inclusive(|&byte| byte == b'\n') {
        let (trimmed, end) = (line.trim_ascii(), start + line.trim_ascii_end().len());
        let pair = line.iter().position(|&byte| byte == b'=').filter(|_| !trimmed.starts_with(b"#"));
        if let Some((is_ours, first)) = long_text {
            if trimmed == b"\"\"\"" {
                found = if is_ours { Some(first..(start - 1).max(first)) } else { found };
                long_text = None;
            }
        } else if let Some(equals) = pair {
            let (value, is_ours) = (
                line[equals + 1..].trim_ascii(),
                depth == 0 && line[..equals].trim_ascii() == SETTING.as_bytes(),
            );
            match value {
                b"\"\"\"" => long_text = Some((is_ours, start + line.len())),
                b"{" => depth += 1,
                _ if is_ours => found = Some(end - value.len()..end),
                _ => {}
            }
        } else if trimmed == b"}" && depth > 0 {
            depth -= 1;
        }
        start += line.len();
    }
    found
}

fn names(value: &[u8]) -> impl Iterator<Item = &[u8]> {
    value.split(|&byte| byte == b',')
}

pub fn is_trusted(conf: &[u8]) -> bool {
    value_in(conf).is_some_and(|value| names(&conf[value]).any(|name| name.trim_ascii() == MOD))
}

/// For one that does not trust the mod yet.
pub fn with_trust(conf: &[u8]) -> Vec<u8> {
    let Some(value) = value_in(conf) else {
        let newline: &[u8] = if conf.windows(2).any(|pair| pair == b"\r\n") { b"\r\n" } else { b"\n" };
        let gap = if conf.is_empty() || conf.ends_with(b"\n") { b"" } else { newline };
        return [conf, gap, SETTING.as_bytes(), b" = ", MOD, newline].concat();
    };
    let gap: &[u8] = if value.is_empty() { b" " } else { b"," };
    [&conf[..value.end], gap, MOD, &conf[value.end..]].concat()
}

pub fn without_trust(conf: &[u8]) -> Vec<u8> {
    let Some(value) = value_in(conf) else { return conf.into() };
    let others: Vec<_> = names(&conf[value.clone()]).filter(|name| name.trim_ascii() != MOD).collect();
    [&conf[..value.start], others.join(&b',').trim_ascii(), &conf[value.end..]].concat()
}
