//! Objects: their shapes and transforms, and the groups that stand in for many spheres.

use std::collections::BTreeMap;

use anyhow::Result;
use embedded_raytracer::{Cone, Cylinder, Disc, Group, Mesh, Number, Object, Transform, Triangle};

use super::Lowering;
use super::boxes::{self, Block};
use super::code::{Code, code, point};
use super::groups::{self, Candidate};
use crate::scene_file::{self as file, Shape};

/// An object, with its index in the file; for a group, that of its first sphere.
pub(super) type Numbered<'a, N> = (usize, Code<Object<'a, N>>);

impl<'a, N: Number> Lowering<'a, N> {
    /// The objects in the file's order, followed by any groups that have replaced some of them.
    /// An object with a name stays by itself, so that it can be moved.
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
        for blocks in self.walls_of(count) {
            blocks.iter().for_each(|block| grouped[block.index] = true);
            objects.push((blocks[0].index, self.wall(blocks)?));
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
            Shape::Box { min, max } => code!(Object::cuboid(point(min), point(max))),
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
        if objects.len() <= groups::FEW_OBJECTS {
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
                        if Group::accepts(&object.value)
                            && scene.objects[index].name.is_none()
                            && !is_lamp(index) =>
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

    /// The boxes of a large scene that are to become meshes. Those of one differ only in colour.
    fn walls_of(&self, count: usize) -> Vec<Vec<Block>> {
        let scene = self.stage.scene();
        let mut alike = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (index, object) in scene
            .objects
            .iter()
            .enumerate()
            .filter(|_| count > groups::FEW_OBJECTS)
        {
            if let (Shape::Box { min, max }, false, Some(material)) =
                (&object.shape, object.is_made(), scene.material_of(object))
                && object.name.is_none()
                && let finish = without_color(material)
                && finish.leaves_color_open()
                && finish.transmit == 0.0
                && finish.emit == file::Color::BLACK
            {
                let transform = transform(object).map_or(Transform::IDENTITY, |code| code.value);
                let block = Block {
                    index,
                    corners: [*min, *max].map(Into::into),
                    transform,
                    color: material.color.0.into(),
                };
                alike
                    .entry(format!("{finish:?}"))
                    .or_default()
                    .extend(block.is_sound().then_some((index, block)));
            }
        }
        let walls = |blocks: BTreeMap<usize, Block>| {
            let chosen = groups::choose(blocks.values().map(Block::candidate).collect());
            let parts = chosen
                .iter()
                .flat_map(|members| members.chunks(u16::MAX.into()));
            Vec::from_iter(parts.map(|members| members.iter().map(|index| blocks[index]).collect()))
        };
        alike.into_values().flat_map(walls).collect()
    }

    fn wall(&mut self, blocks: Vec<Block>) -> Result<Code<Object<'a, N>>> {
        let scene = self.stage.scene();
        let finish = scene
            .material_of(&scene.objects[blocks[0].index])
            .map(without_color);
        let doc = format!("{} boxes as one mesh.", blocks.len());
        let bytes = self.listing.bytes(
            "boxes data",
            doc,
            self.arena.alloc_slice_copy(&boxes::bake(blocks)?),
        );
        let object = code!(Object::solid(code!(Mesh::new(bytes)).borrowed(self.arena)));
        Ok(match finish {
            Some(finish) => code!(object.with_material(super::materials::material(&finish))),
            None => object,
        })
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

fn without_color(material: &file::Material) -> file::Material {
    file::Material {
        color: file::Color::WHITE,
        ..material.clone()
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
