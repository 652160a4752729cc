//! Objects: their shapes and transforms, and the groups that stand in for many spheres.

use anyhow::Result;
use embedded_raytracer::{
    Cone, Cuboid, Cylinder, Disc, Group, Number, Object, Transform, Triangle, nodes_for,
};

use super::Lowering;
use super::code::{Code, code, point};
use super::groups::{self, Candidate};
use crate::scene_file::{self as file, Shape};

/// An object, with its index in the file; for a group, that of its first sphere.
pub(super) type Numbered<'a, N> = (usize, Code<Object<'a, N>>);

impl<'a, N: Number> Lowering<'a, N> {
    /// The objects in the file's order, followed by any groups that have replaced some of them.
    pub(super) fn objects(&mut self) -> Result<Vec<Numbered<'a, N>>> {
        let count = self.stage.scene().objects.len();
        let mut objects: Vec<_> = (0..count)
            .map(|index| (index, self.object(index)))
            .collect();
        let mut grouped = vec![false; count];
        for members in self.groups_of(&objects) {
            let spheres: Vec<_> = members
                .iter()
                .map(|&index| objects[index].1.value)
                .collect();
            objects.push((members[0], self.group(&spheres)?));
            members.into_iter().for_each(|index| grouped[index] = true);
        }
        let mut grouped = grouped.into_iter();
        objects.retain(|_| grouped.next() != Some(true));
        Ok(self.with_other_pieces(objects))
    }

    fn object(&mut self, index: usize) -> Code<Object<'a, N>> {
        if let Some(piece) = self.first_piece(index) {
            return piece;
        }
        let mut object = self.shape(index);
        if let Some(material) = self.material_of(index) {
            object = code!(object.with_material(material));
        }
        if let Some(transform) = transform(&self.stage.scene().objects[index]) {
            object = code!(object.with_transform(transform));
        }
        object
    }

    fn shape(&mut self, index: usize) -> Code<Object<'a, N>> {
        macro_rules! solid {
            ($($shape:tt)*) => {
                code!(Object::solid(code!($($shape)*).borrowed(self.arena)))
            };
        }
        match self.stage.scene().objects[index].shape {
            Shape::Sphere { center, radius } => code!(Object::sphere(point(center), radius)),
            Shape::Plane { point: on, normal } => code!(Object::plane(point(on), normal)),
            Shape::Quad { corner, u, v } => code!(Object::quad(point(corner), u, v)),
            Shape::Box { min, max } => solid!(Cuboid::new(point(min), point(max))),
            Shape::Cylinder { base, top, radius } => {
                solid!(Cylinder::new(point(base), point(top), radius))
            }
            Shape::Cone { base, apex, radius } => {
                solid!(Cone::new(point(base), point(apex), radius))
            }
            Shape::Disc {
                center,
                normal,
                radius,
            } => solid!(Disc::new(point(center), normal, radius)),
            Shape::Triangle { a, b, c } => solid!(Triangle::new(point(a), point(b), point(c))),
            Shape::Mesh { .. } | Shape::Made(_) => unreachable!("these are models"),
        }
    }

    fn groups_of(&self, objects: &[Numbered<'a, N>]) -> Vec<Vec<usize>> {
        if nodes_for(objects.len()) == 0 {
            return Vec::new();
        }
        let scene = self.stage.scene();
        // Photo mode aims rays at lamps, which it would not find within a group.
        let is_lamp = |index: usize| {
            let material = scene.material_of(&scene.objects[index]);
            scene.image.paths.is_some()
                && material.is_some_and(|material| material.emit != file::Color::BLACK)
        };
        let spheres =
            objects
                .iter()
                .filter_map(|&(index, ref object)| match scene.objects[index].shape {
                    Shape::Sphere { center, radius }
                        if Group::accepts(&object.value) && !is_lamp(index) =>
                    {
                        Some(Candidate {
                            index,
                            center,
                            radius,
                        })
                    }
                    _ => None,
                });
        groups::choose(spheres.collect())
    }

    fn group(&mut self, spheres: &[Object<'a, N>]) -> Result<Code<Object<'a, N>>> {
        let room = self
            .arena
            .alloc_slice_fill_copy(Group::room(spheres.len()), 0);
        let doc = format!(
            "{} spheres with their materials and hierarchy.",
            spheres.len()
        );
        let bytes = self
            .listing
            .bytes("group data", doc, Group::bake(spheres, room)?);
        Ok(code!(Object::solid(
            code!(Group::new(bytes)).borrowed(self.arena)
        )))
    }
}

pub(super) fn transform(file: &file::Object) -> Option<Code<Transform>> {
    let mut transform = code!(Transform::IDENTITY);
    if let Some(scale) = file.scale {
        transform = code!(transform.scaled(scale.factors()));
    }
    let [x, y, z] = file.rotate.unwrap_or_default();
    if x != 0.0 {
        transform = code!(transform.rotated_x(x));
    }
    if y != 0.0 {
        transform = code!(transform.rotated_y(y));
    }
    if z != 0.0 {
        transform = code!(transform.rotated_z(z));
    }
    if let Some(offset) = file.translate {
        transform = code!(transform.translated(offset));
    }
    // Firmware that transforms nothing links less.
    (transform.value != Transform::IDENTITY).then_some(transform)
}
