//! Shapes. Each file has all there is to know about one: how it is described, where a ray meets
//! it, and which samples it covers.
//!
//! Every shape lives in the cube from -1 to 1 of its own space. An [`Instance`] puts that cube in
//! working space, so a transform costs a shape nothing.

mod blob;
mod cuboid;
mod custom;
mod flat;
pub(crate) mod group;
mod instance;
mod mesh;
mod primitive;
mod quadric;
mod round;
mod sphere;

pub use blob::BakeError;
pub use cuboid::Cuboid;
pub use custom::{Chord, Crossings, CubeShape};
pub(crate) use flat::hit_plane;
pub use flat::{Disc, Triangle};
pub use group::Group;
pub(crate) use instance::Instance;
pub(crate) use mesh::{CornerPaint, Grid, MeshFace, Points};
pub use mesh::{Face, Mesh, PaintedFace};
pub use primitive::Shape;
pub(crate) use primitive::{
    FaceLook, Facet, Fit, Form, Geometry, Kind, Look, Nothing, Occluder, Primitive,
};
pub use round::{Cone, Cylinder};
pub(crate) use sphere::{Ellipsoid, hit_sphere};
