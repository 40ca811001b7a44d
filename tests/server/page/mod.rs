//! The program's page, in a real browser. Every service, the tiles and Leaflet are on 127.0.0.1.

mod backdrop;
mod browser;
mod visit;
mod wire;

mod guards;
mod lifetime;
mod pictures;
mod places;
mod setting_up;
