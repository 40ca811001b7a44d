//! Lets in the user's own page, and no other site or user.

use crate::Result;
use axum::http::header::{HOST, HeaderMap, ORIGIN};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

pub struct Gate {
    port: u16,
    secret: String,
    /// Other users can read a browser's command line, so that gets only this, which works once.
    ticket: String,
    is_ticket_spent: AtomicBool,
}

pub enum Verdict {
    Admitted,
    /// To the page's own path.
    Redirected,
    Refused,
}

fn random_word() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

/// In a time that does not tell how much of it was right.
fn is_same(given: &str, secret: &str) -> bool {
    given.len() == secret.len()
        && given.bytes().zip(secret.bytes()).fold(0, |sum, (one, other)| sum | (one ^ other)) == 0
}

/// Whether the socket that connects from that port is someone else's, who could be quicker than the browser.
#[cfg(target_os = "linux")]
fn is_another_user(from: u16, to: u16) -> bool {
    // SAFETY: it takes nothing, and cannot fail.
    let (our_user, ends) =
        (unsafe { libc::geteuid() }.to_string(), [from, to].map(|port| format!(":{port:04X}")));
    let tables = ["tcp", "tcp6"].map(|name| std::fs::read_to_string(format!("/proc/net/{name}")));
    tables.iter().flatten().flat_map(|table| table.lines()).any(|line| {
        matches!(line.split_whitespace().collect::<Vec<_>>()[..], [_, local, remote, _, _, _, _, user, ..]
            if local.ends_with(&ends[0]) && remote.ends_with(&ends[1]) && user != our_user)
    })
}

#[cfg(not(target_os = "linux"))]
fn is_another_user(_from: u16, _to: u16) -> bool {
    false
}

impl Gate {
    pub fn new(port: u16) -> Result<Gate> {
        Ok(Gate { port, secret: random_word()?, ticket: random_word()?, is_ticket_spent: false.into() })
    }

    pub fn path(&self) -> String {
        format!("/{}/", self.secret)
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}{}", self.port, self.path())
    }

    pub fn ticket_address(&self) -> String {
        format!("http://127.0.0.1:{}/{}", self.port, self.ticket)
    }

    /// A site whose name has been pointed at this computer has another `Host`, and any other has another `Origin`.
    fn is_own_site(&self, headers: &HeaderMap) -> bool {
        let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name)
            && port == self.port.to_string()
            && headers.get_all(ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
    }

    pub fn judge(&self, path: &str, headers: &HeaderMap, from_port: u16) -> Verdict {
        let path = path.strip_prefix('/').unwrap_or_default();
        let (first, rest) = path.split_once('/').map_or((path, None), |parts| (parts.0, Some(parts.1)));
        let redeems = || {
            is_same(first, &self.ticket)
                && !is_another_user(from_port, self.port)
                && !self.is_ticket_spent.swap(true, SeqCst)
        };
        match rest {
            _ if !self.is_own_site(headers) => Verdict::Refused,
            Some(_) if is_same(first, &self.secret) => Verdict::Admitted,
            _ if is_same(first, &self.secret) || redeems() => Verdict::Redirected,
            _ => Verdict::Refused,
        }
    }
}
