//! The program's page, in a real browser.
