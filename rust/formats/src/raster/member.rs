//! A file, and the sidecar files that go with it.

use imagemap_base::files::Source;
use imagemap_base::names::caseless;
use std::collections::BTreeMap;

/// Files by their case-folded names. In an archive, a name includes its folders.
pub type Listing = BTreeMap<String, Source>;

/// A file, with the listing of the files beside it.
pub struct Member<'a> {
    pub source: &'a Source,
    pub listing: &'a Listing,
}

impl<'a> Member<'a> {
    /// The file of the same name with one of these extensions, instead of this one's or after it.
    pub fn sidecar(&self, extensions: &[&str]) -> Option<&'a Source> {
        let bases = [self.source.name.as_str(), self.source.stem()];
        let mut names =
            extensions.iter().flat_map(|extension| bases.map(|base| format!("{base}.{extension}")));
        names.find_map(|name| self.listing.get(&caseless(&name)))
    }
}
