//! Groups of objects as people build them: at round coordinates, stacked, flush and tangent.
//!
//! Where two of them coincide, one is half as wide as the other or they are equal, so that the
//! rule for which one shows leaves no doubt.

use std::f64::consts::TAU;

use embedded_raytracer_host::scene_file::{
    Checker, Color, Material, MaterialChoice, Object, Shape, Triple,
};
use glam::{DMat3, DVec3, dvec3};

use super::models::{self, Polygon};
use super::{Placement, Stage};

/// Where a group is built, around the origin, and how it then gets to its place.
pub(super) struct Site<'s, 'a> {
    pub stage: &'s mut Stage<'a>,
    /// What the geometry keys take care of.
    keys: Placement,
    rotate: Option<Triple>,
    translate: Option<Triple>,
    /// The chance that a solid is glass.
    pub glassy: f64,
    /// The chance that a surface has chequers, whose boundaries are at round coordinates too.
    pub chequered: f64,
    pub objects: Vec<Object>,
}

impl<'a> Stage<'a> {
    /// A site at `center`, which may be turned about the vertical.
    pub(super) fn site(&mut self, center: DVec3, may_turn: bool) -> Site<'_, 'a> {
        let place = self.place;
        let yaw = self.dice.pick(&[0.0, 0.0, 0.0, 90.0, 45.0, 30.0, -17.0]);
        let rotate = (self.tilt).or((may_turn && yaw != 0.0).then_some([0.0, yaw, 0.0]));
        let is_moved = rotate.is_some() || self.dice.chance(0.3);
        let offset = match is_moved {
            true => DVec3::ZERO,
            false => center * place.scale + place.offset,
        };
        Site {
            keys: Placement {
                turn: DMat3::IDENTITY,
                scale: place.scale,
                offset,
            },
            rotate,
            translate: is_moved.then(|| place.point(center)),
            glassy: 0.0,
            chequered: 0.1,
            objects: Vec::new(),
            stage: self,
        }
    }
}

impl Site<'_, '_> {
    /// Solids on top of one another, each narrower than the last.
    pub fn stack(&mut self) {
        let mut level = 0.0;
        for half in [0.8, 0.4] {
            let height = self.pick(&[0.5, 0.75, 1.0]) * half;
            self.solid(half, level, level + height);
            level += height;
        }
        let (base, radius) = (self.keys.point(DVec3::Y * level), self.keys.length(0.2));
        let crown = self.keys.point(DVec3::Y * (level + 0.2));
        let shapes = [
            Shape::Sphere {
                center: crown,
                radius,
            },
            Shape::Cone {
                base,
                apex: crown,
                radius,
            },
        ];
        let shape = self.pick(&shapes);
        self.put_solid(shape);
    }

    /// Flat things within one another, on the floor or on a solid.
    pub fn inlay(&mut self) {
        let level = self.pick(&[0.0, 0.0, 0.3, 0.7]);
        match level {
            0.0 => self.flush(0.9, level),
            _ => self.solid(0.9, 0.0, level),
        }
        self.flush(0.4, level);
        self.flush(0.15, level);
    }

    /// Two equal walls that cross, meet in a corner or overlap end to end, and a sign on one.
    pub fn walls(&mut self) {
        let height = self.pick(&[0.3, 0.5, 1.0]);
        self.block(dvec3(-0.9, 0.0, -0.2), dvec3(0.5, height, 0.2));
        let (x, z, width, depth) = self.pick(&[
            (-0.4, -0.7, 0.4, 1.4),
            (0.1, -0.2, 0.4, 1.4),
            (-0.5, -0.2, 1.4, 0.4),
            (-0.9, 0.2, 1.4, 0.4),
        ]);
        self.block(dvec3(x, 0.0, z), dvec3(x + width, height, z + depth));
        let sign = self.quad(dvec3(-0.85, 0.05, -0.2), DVec3::X * 0.3, DVec3::Y * 0.2);
        self.put(sign);
    }

    /// Round things that run smoothly into a block and into each other.
    pub fn tangents(&mut self) {
        let (keys, radius) = (self.keys, self.pick(&[0.1, 0.2, 0.25]));
        let (inner, height) = (0.7 - radius, 0.8);
        self.block(dvec3(-inner, 0.0, -0.7), dvec3(inner, height, 0.7));
        let material = self.objects[self.objects.len() - 1].material.clone();
        for [x, z] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
            let foot = dvec3(x, 0.0, z) * inner;
            let top = keys.point(foot.with_y(self.pick(&[height, height, 0.5])));
            let (base, radius) = (keys.point(foot), keys.length(radius));
            self.add(Shape::Cylinder { base, top, radius }, material.clone());
            if self.stage.dice.chance(0.5) {
                let center = top;
                self.add(Shape::Sphere { center, radius }, material.clone());
            }
        }
    }

    /// One mesh whose faces have twins, or whose parts are flush with one another.
    pub fn careless_model(&mut self) {
        let leaf = |angle: f64| {
            let aside = dvec3(angle.cos(), 0.0, angle.sin()) * 0.7;
            vec![-aside, aside, aside + DVec3::Y, DVec3::Y - aside]
        };
        let roof = vec![
            dvec3(-0.8, 0.2, -0.6),
            dvec3(0.0, 0.3, 0.8),
            dvec3(0.7, 1.1, -0.3),
        ];
        let faces = match self.stage.dice.0.u8(..4) {
            0 => models::two_sided(vec![leaf(0.0), leaf(TAU / 4.0)]),
            1 => models::two_sided(vec![roof]),
            2 => models::two_sided(models::block(dvec3(-0.6, 0.0, -0.5), DVec3::splat(0.6))),
            _ => [
                models::block(dvec3(-0.9, 0.0, -0.2), dvec3(0.9, 0.5, 0.2)),
                models::block(dvec3(-0.3, 0.0, -0.8), dvec3(0.3, 0.5, 0.8)),
                models::block(dvec3(-0.1, 0.5, -0.2), dvec3(0.3, 0.9, 0.2)),
            ]
            .concat(),
        };
        // Twins have no one outward side for chequers to go by.
        self.chequered = 0.0;
        let shape = self.mesh(&faces);
        self.put(shape);
    }

    /// A plane, a quad, a disc, a slab or a mesh, whose top is the level 0.
    pub fn floor(&mut self) {
        let half = self.pick(&[5.0, 8.0, 50.0]);
        let shape = match self.stage.dice.0.u8(..7) {
            0..3 => Shape::Plane {
                point: self.keys.point(DVec3::ZERO),
                normal: [0.0, 1.0, 0.0],
            },
            3 => return self.block(dvec3(-half, -0.5, -half), dvec3(half, 0.0, half)),
            _ => self.sheet(half, 0.0),
        };
        self.put(shape);
    }

    /// A box, as a shape of its own or as a mesh.
    pub fn block(&mut self, min: DVec3, max: DVec3) {
        let shape = match self.stage.dice.chance(0.3) {
            true => self.mesh(&models::block(min, max)),
            false => Shape::Box {
                min: self.keys.point(min),
                max: self.keys.point(max),
            },
        };
        self.put_solid(shape);
    }

    /// Something with a flat top and a flat bottom, which reaches `half` to each side.
    pub fn solid(&mut self, half: f64, bottom: f64, top: f64) {
        let shape = match self.stage.dice.0.u8(..5) {
            0..2 => return self.block(dvec3(-half, bottom, -half), dvec3(half, top, half)),
            2 => self.mesh(&models::prism(half, bottom, top)),
            _ => Shape::Cylinder {
                base: self.keys.point(DVec3::Y * bottom),
                top: self.keys.point(DVec3::Y * top),
                radius: self.keys.length(half),
            },
        };
        self.put_solid(shape);
    }

    /// Something that lies at `level`, or is sunk so that its top does.
    fn flush(&mut self, half: f64, level: f64) {
        let point = |x, z| self.keys.point(dvec3(x * half, level, z * half));
        let shape = match self.stage.dice.0.u8(..8) {
            0..2 => return self.solid(half, level - half / 4.0, level),
            2 => Shape::Cone {
                base: point(0.0, 0.0),
                apex: self.keys.point(DVec3::Y * (level - half / 4.0)),
                radius: self.keys.length(half),
            },
            3 => Shape::Triangle {
                a: point(-1.0, 1.0),
                b: point(1.0, 1.0),
                c: point(0.0, -1.0),
            },
            _ => self.sheet(half, level),
        };
        self.put(shape);
    }

    /// A level quad, disc or mesh, which faces up or down.
    fn sheet(&mut self, half: f64, level: f64) -> Shape {
        let corner = dvec3(-half, level, -half);
        let [u, v] = self.pick(&[[DVec3::Z, DVec3::X], [DVec3::X, DVec3::Z]]);
        let (u, v) = (u * 2.0 * half, v * 2.0 * half);
        match self.stage.dice.0.u8(..3) {
            0 => self.quad(corner, u, v),
            1 => self.mesh(&[vec![corner, corner + u, corner + u + v, corner + v]]),
            _ => Shape::Disc {
                center: self.keys.point(DVec3::Y * level),
                normal: self.keys.direction(u.cross(v).normalize()),
                radius: self.keys.length(half),
            },
        }
    }

    pub fn quad(&self, corner: DVec3, u: DVec3, v: DVec3) -> Shape {
        Shape::Quad {
            corner: self.keys.point(corner),
            u: self.keys.edge(u),
            v: self.keys.edge(v),
        }
    }

    pub fn plane(&self, point: DVec3, normal: DVec3) -> Shape {
        Shape::Plane {
            point: self.keys.point(point),
            normal: self.keys.direction(normal),
        }
    }

    pub fn mesh(&mut self, faces: &[Polygon]) -> Shape {
        self.stage.model(&models::text(faces, self.keys))
    }

    fn put_solid(&mut self, shape: Shape) {
        if !self.stage.dice.chance(self.glassy) {
            return self.put(shape);
        }
        let glass = Material {
            color: self.stage.dice.color(0.0, 0.15),
            reflect: self.pick(&[0.0, 0.1]),
            transmit: 0.9,
            ior: self.pick(&[1.33, 1.5]),
            ..Material::DEFAULT
        };
        self.add(shape, Some(MaterialChoice::Inline(glass)));
    }

    /// Adds a shape in an opaque material.
    pub fn put(&mut self, shape: Shape) {
        let checker = Checker {
            color: Color([0.05; 3]),
            size: self.keys.length(self.stage.dice.pick(&[0.5, 1.0, 0.4])),
        };
        let material = Material {
            color: self.stage.dice.color(0.1, 1.0),
            checker: self.stage.dice.chance(self.chequered).then_some(checker),
            specular: self.pick(&[0.0, 0.0, 0.5]),
            reflect: self.pick(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.3]),
            ..Material::DEFAULT
        };
        self.add(shape, Some(MaterialChoice::Inline(material)));
    }

    fn add(&mut self, shape: Shape, material: Option<MaterialChoice>) {
        self.objects.push(Object {
            material,
            rotate: self.rotate,
            translate: self.translate,
            ..Object::new(shape)
        });
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        self.stage.dice.pick(choices)
    }
}
