//! Random objects: a floor, and shapes above it, on it and sunk into it.

use std::f64::consts::TAU;
use std::fmt::Write;

use embedded_raytracer_host::scene_file::{MaterialChoice, Object, Scale, Shape};
use glam::{DMat3, DVec3};

use super::{Cast, Placement, Stage, triple};

#[derive(Clone, Copy)]
enum Kind {
    Sphere,
    Quad,
    Box,
    Cylinder,
    Cone,
    Disc,
    Triangle,
    Mesh,
}

impl Stage<'_> {
    pub(super) fn objects(&mut self, cast: Cast) -> Vec<Object> {
        use Kind::*;
        let every_kind = [
            Sphere, Sphere, Quad, Box, Cylinder, Cone, Disc, Triangle, Mesh,
        ];
        let (counts, sizes, kinds): (_, _, &[Kind]) = match cast {
            Cast::Simple => (1..12, (0.3, 1.4), &[Sphere, Sphere, Sphere, Quad]),
            Cast::Mixed => (2..9, (0.5, 1.4), &every_kind),
            Cast::Crowd if self.dice.chance(0.5) => (33..100, (0.15, 0.5), &[Sphere]),
            Cast::Crowd => (33..50, (0.2, 0.6), &every_kind),
        };
        let mut objects = Vec::from_iter(self.floor(cast));
        for _ in 0..self.dice.0.usize(counts) {
            let size = self.dice.between(sizes.0, sizes.1);
            let mut center = self.dice.vector(-2.5, 2.5);
            let aloft = self.dice.between(0.1, 3.0);
            center.y = self.dice.pick(&[size, aloft]);
            let kind = self.dice.pick(kinds);
            let transformed = cast != Cast::Simple && kinds.len() > 1 && self.dice.chance(0.5);
            objects.push(match transformed {
                true => self.transformed(kind, center, size),
                false => self.in_place(kind, center, size),
            });
        }
        self.dice.0.shuffle(&mut objects);
        objects
    }

    fn floor(&mut self, cast: Cast) -> Option<Object> {
        let place = self.place;
        let half = self.dice.between(4.0, 30.0);
        let mut object = Object::new(match self.dice.0.u8(..8) {
            0 => return None,
            1..3 => Shape::Quad {
                corner: place.point(DVec3::new(-half, 0.0, -half)),
                u: place.edge(DVec3::Z * 2.0 * half),
                v: place.edge(DVec3::X * 2.0 * half),
            },
            3..5 => {
                let radius = self.dice.pick(&[100.0, 1000.0, 1000.0]);
                Shape::Sphere {
                    center: place.point(DVec3::NEG_Y * radius),
                    radius: place.length(radius),
                }
            }
            _ => Shape::Plane {
                point: place.point(DVec3::ZERO),
                normal: place.direction(DVec3::Y * half),
            },
        });
        let is_plane = matches!(object.shape, Shape::Plane { .. });
        if is_plane && cast == Cast::Mixed && place.offset == DVec3::ZERO && self.dice.chance(0.5) {
            object.scale = Some(Scale::PerAxis(triple(self.dice.vector(0.8, 1.25))));
            object.rotate = Some(triple(self.dice.vector(-8.0, 8.0)));
            object.translate = Some(place.edge(self.dice.vector(-0.3, 0.3)));
        }
        object.material = Some(MaterialChoice::Inline(self.flooring()));
        Some(object)
    }

    pub(super) fn ball(&mut self, center: DVec3, radius: f64) -> Object {
        self.in_place(Kind::Sphere, center, radius)
    }

    /// An object that its geometry keys put where it belongs.
    fn in_place(&mut self, kind: Kind, center: DVec3, size: f64) -> Object {
        Object {
            material: Some(MaterialChoice::Inline(self.material(self.place.scale))),
            ..Object::new(self.shape(kind, self.place, center, size))
        }
    }

    /// An object made near the origin in units of its own, which a transform then puts in place.
    fn transformed(&mut self, kind: Kind, center: DVec3, size: f64) -> Object {
        let own = Placement {
            turn: DMat3::IDENTITY,
            scale: self.dice.pick(&[self.place.scale, 1.0, 25.4]),
            offset: DVec3::ZERO,
        };
        let factor = self.place.scale / own.scale;
        let stretch = self.dice.vector(0.4, 1.5) * factor;
        let mirror = self.dice.pick(&[1.0, 1.0, 1.0, -1.0]);
        let scale = self.dice.pick(&[
            Scale::Even(factor as f32),
            Scale::PerAxis(triple(stretch.with_x(stretch.x * mirror))),
        ]);
        let any = triple(self.dice.vector(-180.0, 180.0));
        let off_centre = self.dice.vector(-0.4, 0.4) * self.dice.pick(&[0.0, 1.0]);
        Object {
            shape: self.shape(kind, own, off_centre, size),
            material: Some(MaterialChoice::Inline(self.material(own.scale))),
            scale: (scale != Scale::Even(1.0)).then_some(scale),
            rotate: self.dice.pick(&[
                None,
                Some([0.0, any[1], 0.0]),
                Some([90.0, 0.0, 0.0]),
                Some(any),
                Some(any),
            ]),
            translate: Some(self.place.point(center)),
            subtract: Vec::new(),
            name: None,
        }
    }

    /// A shape that reaches about `size` from `center`. No face of it lies in the floor or in
    /// another face, where nothing says which of the two is seen.
    fn shape(&mut self, kind: Kind, place: Placement, center: DVec3, size: f64) -> Shape {
        let dice = &mut *self.dice;
        let any = dice.direction(-1.0, 1.0);
        let axis = dice.pick(&[DVec3::Y, DVec3::X, any, any]);
        let (across, along) = axis.any_orthonormal_pair();
        let skew = dice.between(-0.5, 0.5) * dice.pick(&[0.0, 1.0]);
        let (u, v) = (
            across * size,
            (along + across * skew) * size * dice.between(0.5, 0.95),
        );
        let reach = axis * size * dice.between(0.4, 1.3);
        let radius = place.length(size * dice.between(0.4, 0.95));
        match kind {
            Kind::Sphere => Shape::Sphere {
                center: place.point(center),
                radius: place.length(size),
            },
            Kind::Quad => Shape::Quad {
                corner: place.point(center - u - v),
                u: place.edge(2.0 * u),
                v: place.edge(2.0 * v),
            },
            Kind::Box => {
                let middle = DVec3::from(place.point(center).map(f64::from));
                let half = dice.vector(0.3, 0.95) * size * place.scale;
                Shape::Box {
                    min: triple(middle - half),
                    max: triple(middle + half),
                }
            }
            Kind::Cylinder => Shape::Cylinder {
                base: place.point(center - reach),
                top: place.point(center + reach),
                radius,
            },
            Kind::Cone => Shape::Cone {
                base: place.point(center - reach),
                apex: place.point(center + reach),
                radius,
            },
            Kind::Disc => Shape::Disc {
                center: place.point(center),
                normal: place.direction(reach),
                radius,
            },
            Kind::Triangle => Shape::Triangle {
                a: place.point(center - u - v),
                b: place.point(center + u - v),
                c: place.point(center + v),
            },
            Kind::Mesh => {
                self.ring(|point| place.point(center + u * point.x + reach * point.y + v * point.z))
            }
        }
    }

    /// Writes a closed, faceted ring, which can shadow and mirror itself, as an OBJ file.
    fn ring(&mut self, place: impl Fn(DVec3) -> [f32; 3]) -> Shape {
        let (segments, sides) = (self.dice.0.u32(3..9), self.dice.0.u32(3..6));
        let mut text = String::new();
        for vertex in 0..segments * sides {
            let around = TAU * f64::from(vertex / sides) / f64::from(segments);
            let tube = TAU * f64::from(vertex % sides) / f64::from(sides);
            let radius = 0.8 + 0.35 * tube.cos();
            let [x, y, z] = place(DVec3::new(
                radius * around.cos(),
                0.5 * tube.sin(),
                radius * around.sin(),
            ));
            writeln!(text, "v {x} {y} {z}").expect("a string grows");
        }
        let index = |segment, side| segment % segments * sides + side % sides + 1;
        for (segment, side) in (0..segments * sides).map(|face| (face / sides, face % sides)) {
            let (a, b) = (index(segment, side), index(segment, side + 1));
            let (d, c) = (index(segment + 1, side), index(segment + 1, side + 1));
            writeln!(text, "f {a} {b} {c}\nf {a} {c} {d}").expect("a string grows");
        }
        self.model(&text)
    }
}
