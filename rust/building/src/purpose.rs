//! What a building is for.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    House,
    Flats,
    Office,
    Shop,
    Church,
    /// A mosque or a temple, which has no pews.
    PrayerHall,
    School,
    Shed,
    Barn,
    Hall,
    /// A roof on posts.
    Canopy,
    /// A stadium that is open over its pitch.
    Stands,
    /// Walls with no roof.
    Ruin,
    /// A tower that can be climbed.
    Tower,
    /// A chimney, a tank or the like, which has no inside.
    Monument,
}

impl Purpose {
    /// Whether it has floors above the ground.
    pub fn has_storeys(self) -> bool {
        use Purpose::*;
        matches!(self, House | Flats | Office | Shop | School | Tower)
    }

    pub fn is_home(self) -> bool {
        matches!(self, Purpose::House | Purpose::Flats)
    }
}
