//! The bounding volume hierarchy: one tree of boxes for meshes, groups and whole scenes.
//!
//! Boxes lie on a grid of 16-bit steps, so a tree takes little flash and is searched in integers on
//! every chip. Nodes are in depth-first order, and each says where the nodes after its subtree
//! start. A [`Walk`] then needs no stack. What it looks for is up to the caller: a [`GridRay`], or
//! a view's frustum.

mod build;
mod grid_ray;
mod node;

pub(crate) use build::build;
pub(crate) use grid_ray::GridRay;
pub(crate) use node::{Bounds, GRID_REACH, Link, Node, Steps, Walk, field};
