//! The certificates and the proxy that a school or a firm has set up on a Mac.
//!
//! reqwest reads them by itself elsewhere. On a Mac that would take Apple's frameworks, which only a Mac can link.

use reqwest::blocking::ClientBuilder;
use reqwest::{Certificate, NoProxy, Proxy};
use std::env;
use std::process::Command;

fn printed(program: &str, words: &[&str]) -> Vec<u8> {
    Command::new(program).args(words).output().map(|output| output.stdout).unwrap_or_default()
}

/// Parses the output of `scutil --proxy`.
fn proxy_in(settings: &str) -> Option<String> {
    let value =
        |key: &str| settings.lines().find_map(|line| line.trim().strip_prefix(key)?.strip_prefix(" : "));
    value("HTTPSEnable").filter(|flag| *flag == "1")?;
    Some(format!("http://{}:{}", value("HTTPSProxy")?, value("HTTPSPort")?))
}

pub fn with_settings_of_a_mac(mut client: ClientBuilder) -> ClientBuilder {
    let certificates = env::var_os("SSL_CERT_FILE").and_then(|file| std::fs::read(file).ok());
    // Only an administrator can add to this keychain.
    let installed = || {
        printed("/usr/bin/security", &["find-certificate", "-a", "-p", "/Library/Keychains/System.keychain"])
    };
    for certificate in
        Certificate::from_pem_bundle(&certificates.unwrap_or_else(installed)).unwrap_or_default()
    {
        // A certificate that cannot be a root would make the whole client fail.
        if ClientBuilder::new()
            .tls_built_in_root_certs(false)
            .add_root_certificate(certificate.clone())
            .build()
            .is_ok()
        {
            client = client.add_root_certificate(certificate);
        }
    }
    let has_proxy_variable = env::vars_os()
        .any(|(name, _)| ["https_proxy", "all_proxy"].iter().any(|known| name.eq_ignore_ascii_case(known)));
    let system = || proxy_in(&String::from_utf8_lossy(&printed("/usr/sbin/scutil", &["--proxy"])));
    match (!has_proxy_variable).then(system).flatten().and_then(|address| Proxy::https(address).ok()) {
        Some(proxy) => client.proxy(proxy.no_proxy(NoProxy::from_env())),
        None => client,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_proxy_counts_only_while_it_is_enabled() {
        let settings = "<dictionary> {\n  HTTPEnable : 0\n  HTTPSEnable : 1\n  HTTPSPort : 3128\n  HTTPSProxy : proxy.example\n}";
        assert_eq!(super::proxy_in(settings).as_deref(), Some("http://proxy.example:3128"));
        assert_eq!(super::proxy_in(&settings.replace("SEnable : 1", "SEnable : 0")), None);
    }
}
