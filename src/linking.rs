//! How a scene's parts name the renderer's code, so that a firmware links only what it uses.

use core::fmt::Debug;

/// A forward declaration. The renderer comes later, and says there what these are.
///
/// It has a table of *shortcuts*: the code for stages that only some scenes need. The table starts
/// empty, and each part of a scene adds its own while a frame is prepared.
pub(crate) trait Renderer {
    type Shortcuts: Copy + Debug + Send + Sync;

    const NO_SHORTCUTS: Self::Shortcuts;

    /// For faces that may hide or shade others.
    fn add_pairs(table: &mut Self::Shortcuts);
    fn add_spheres(table: &mut Self::Shortcuts);
    fn add_flat_faces(table: &mut Self::Shortcuts);
    fn add_meshes(table: &mut Self::Shortcuts);
    fn add_checkers(table: &mut Self::Shortcuts);
    fn add_mirrors(table: &mut Self::Shortcuts);
}

/// One of the functions of a [`Renderer`].
pub(crate) type AddShortcuts<N> = fn(&mut <N as Renderer>::Shortcuts);

/// A forward declaration too, which lets a material name the code for its rays.
pub(crate) trait Integrator {
    /// A function that follows the rays that go on from a surface.
    type Follow: Copy + Debug + Send + Sync;
}
