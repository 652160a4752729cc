//! Scenes as people build them, in which surfaces and lights touch.

use embedded_raytracer_host::scene_file::{
    Camera, Color, Image, Light, LightSource, Object, SceneFile, Shape,
};
use glam::{DMat3, DVec3, EulerRot, dvec3};

use super::{Placement, Stage, models, vector};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    /// Solids that stand on the floor and on each other.
    Stacks,
    /// Rugs, labels and sunken solids, for every pair of shapes.
    Inlays,
    /// Walls that overlap, with their tops and sides flush.
    Walls,
    /// Glass on tables, on glass and around opaque things.
    Glassware,
    /// Rounded corners and capsules.
    Tangents,
    /// Meshes with two-sided faces and overlapping parts.
    CarelessModels,
    /// Small parts in one mesh with a wide plate, and a mountain on the horizon.
    Landscape,
    /// Lamps exactly on tops, sides and the floor.
    LampsOnSurfaces,
    /// A closed room from inside, with lamps on its ceiling and walls, and the sun shut out.
    Interior,
    /// Hundreds of lamps, each too dim to show by itself.
    DimLamps,
    /// Chequers on faces that lie between two layers of cells.
    Chequers,
    /// Parallel rays that come from far away, or graze the floor.
    Elevations,
}

impl Build {
    pub const ALL: [Self; 12] = [
        Self::Stacks,
        Self::Inlays,
        Self::Walls,
        Self::Glassware,
        Self::Tangents,
        Self::CarelessModels,
        Self::Landscape,
        Self::LampsOnSurfaces,
        Self::Interior,
        Self::DimLamps,
        Self::Chequers,
        Self::Elevations,
    ];
}

impl Stage<'_> {
    pub(super) fn build(&mut self, build: Build) -> SceneFile {
        self.choose_round_placement();
        let (width, height) = self.dice.pick(&[(128, 96), (128, 64), (101, 77)]);
        let mut scene = SceneFile {
            ambient: Color([0.1; 3]),
            image: Image {
                width,
                height,
                bounces: self.dice.pick(&[3, 5]),
                samples: self.dice.pick(&[1, 1, 1, 1, 1, 1, 1, 2]),
                ..Image::default()
            },
            camera: self.round_camera(5.0),
            lights: (0..self.dice.0.u8(1..3))
                .map(|_| self.round_light())
                .collect(),
            objects: self.groups(build),
            ..SceneFile::default()
        };
        match build {
            Build::Interior => self.enclose(&mut scene),
            Build::Landscape => self.landscape(&mut scene),
            _ => {
                let mut site = self.site(DVec3::ZERO, false);
                site.chequered = if build == Build::Chequers { 1.0 } else { 0.3 };
                site.floor();
                scene.objects.extend(site.objects);
            }
        }
        match build {
            Build::LampsOnSurfaces => self.put_lamps_on_surfaces(&mut scene),
            Build::DimLamps => self.hang_dim_lamps(&mut scene),
            Build::Elevations => scene.camera = self.elevation(),
            _ => {}
        }
        self.dice.0.shuffle(&mut scene.objects);
        scene
    }

    /// Puts the stage in millimetres, inches or kilometres, beside the origin or on its side.
    fn choose_round_placement(&mut self) {
        let tilts = [[90.0, 0.0, 0.0], [0.0, 0.0, -90.0], [20.0, 35.0, -10.0]];
        self.tilt = self.dice.chance(0.25).then(|| self.dice.pick(&tilts));
        let angles = vector(self.tilt.unwrap_or_default()).map(f64::to_radians);
        let scale = self.dice.pick(&[1.0, 1.0, 1.0, 0.001, 0.1, 25.4, 1000.0]);
        let aside = dvec3(20.0, 3.0, -50.0) * scale;
        self.place = Placement {
            turn: DMat3::from_euler(EulerRot::ZYX, angles.z, angles.y, angles.x),
            scale,
            offset: self.dice.pick(&[DVec3::ZERO, DVec3::ZERO, aside]),
        };
    }

    /// Some groups of objects, each in a square of its own. The middle square is left free.
    fn groups(&mut self, build: Build) -> Vec<Object> {
        let mut squares = Vec::from_iter((0..9).filter(|&square| square != 4));
        self.dice.0.shuffle(&mut squares);
        let most = if build == Build::DimLamps { 3 } else { 9 };
        squares.truncate(self.dice.0.usize(2..most));
        let mut objects = Vec::new();
        for square in squares {
            let center = dvec3((square % 3 - 1).into(), 0.0, (square / 3 - 1).into()) * 2.0;
            let any = self.dice.pick(&Build::ALL[..6]);
            let mut site = self.site(center, true);
            if build == Build::Chequers {
                site.chequered = 1.0;
            }
            match if Build::ALL[..6].contains(&build) {
                build
            } else {
                any
            } {
                Build::Stacks => site.stack(),
                Build::Inlays => site.inlay(),
                Build::Walls => site.walls(),
                Build::Tangents => site.tangents(),
                Build::CarelessModels => site.careless_model(),
                _ => {
                    site.glassy = 0.6;
                    match site.stage.dice.chance(0.7) {
                        true => site.stack(),
                        false => site.inlay(),
                    }
                }
            }
            objects.extend(site.objects);
        }
        objects
    }

    /// A point above the floor, about `distance` from the middle, in steps of a half.
    fn round_point(&mut self, distance: f64) -> DVec3 {
        (self.dice.direction(0.3, 0.8) * distance * 2.0).round() / 2.0
    }

    fn round_camera(&mut self, distance: f64) -> Camera {
        let (eye, fov) = (
            self.round_point(distance),
            self.dice.pick(&[35.0, 45.0, 55.0]),
        );
        self.view(eye + DVec3::Y, fov)
    }

    fn round_light(&mut self) -> Light {
        let (near, far) = (self.round_point(2.0), self.round_point(9.0));
        let sources = [
            LightSource::Direction(self.place.direction(-near)),
            LightSource::Position(self.place.point(far)),
        ];
        Light::new(self.dice.pick(&sources), Color([0.7; 3]))
    }

    fn elevation(&mut self) -> Camera {
        let (above, far) = (self.round_point(5.0), self.dice.pick(&[2.0, 20.0, 200.0]));
        let level = above.with_y(0.8 + self.dice.pick(&[0.05, 0.2, 0.5])) * dvec3(2.0, 1.0, 2.0);
        let eye = self.dice.pick(&[above * far, above * far, level]);
        Camera {
            orthographic: Some(self.place.length(self.dice.pick(&[3.9, 5.3]))),
            ..self.view(eye, 90.0)
        }
    }

    /// A pedestal in the middle, with lamps on it and on the floor beside it.
    fn put_lamps_on_surfaces(&mut self, scene: &mut SceneFile) {
        let mut site = self.site(DVec3::ZERO, false);
        site.solid(0.5, 0.0, 1.5);
        scene.objects.extend(site.objects);
        let mut places = [
            dvec3(0.0, 1.5, 0.0),
            dvec3(0.1, 1.5, -0.2),
            dvec3(0.0, 1.1, 0.5),
            dvec3(0.75, 0.0, -0.25),
        ];
        self.dice.0.shuffle(&mut places);
        scene.lights = places[..2].iter().map(|&at| self.lamp(at)).collect();
    }

    /// Walls around everything: a box, a mesh, six quads or six planes.
    fn enclose(&mut self, scene: &mut SceneFile) {
        let (min, max) = (dvec3(-5.0, 0.0, -5.0), dvec3(5.0, 5.0, 5.0));
        let mut site = self.site(DVec3::ZERO, false);
        let sides = models::block(min, max).into_iter();
        let sides = sides.map(|face| (face[0], face[1] - face[0], face[3] - face[0]));
        match site.stage.dice.0.u8(..4) {
            0 => sides.for_each(|(corner, u, v)| site.put(site.quad(corner, u, v))),
            1 => sides.for_each(|(corner, u, v)| site.put(site.plane(corner, v.cross(u)))),
            _ => site.block(min, max),
        }
        scene.objects.extend(site.objects);
        let places = [
            dvec3(0.0, 5.0, 0.0),
            dvec3(1.5, 5.0, -2.0),
            dvec3(-5.0, 3.0, 1.0),
            dvec3(2.0, 2.5, 5.0),
        ];
        let place = self.dice.pick(&places);
        scene.lights.push(self.lamp(place));
        scene.camera = self.round_camera(4.0);
    }

    fn landscape(&mut self, scene: &mut SceneFile) {
        let half = self.dice.pick(&[30.0, 100.0, 500.0]);
        let mut site = self.site(DVec3::ZERO, false);
        let shape = site.mesh(
            &[
                models::block(dvec3(-half, -1.0, -half), dvec3(half, 0.0, half)),
                models::block(dvec3(-0.5, 0.0, -0.5), dvec3(0.5, 1.0, 0.5)),
            ]
            .concat(),
        );
        site.chequered = 0.0;
        site.put(shape);
        site.put(site.plane(DVec3::NEG_Y, DVec3::Y));
        scene.objects.extend(site.objects);

        let eye = self.round_point(7.0).with_y(2.0);
        let foot = (eye * -self.dice.pick(&[100.0, 500.0])).with_y(-1.0);
        scene.objects.push(Object::new(Shape::Cone {
            base: self.place.point(foot),
            apex: self.place.point(foot.with_y(foot.length() / 6.0)),
            radius: self.place.length(foot.length() / 4.0),
        }));
        scene.camera = self.view(eye, 45.0);
    }

    fn hang_dim_lamps(&mut self, scene: &mut SceneFile) {
        (scene.image.width, scene.image.height, scene.image.samples) = (32, 24, 1);
        let count = self.dice.pick(&[100, 300, 900]);
        let color = self
            .dice
            .color(0.3 / f64::from(count), 1.0 / f64::from(count));
        let lamp = |_| Light {
            color,
            ..self.round_light()
        };
        scene.lights = (0..count).map(lamp).collect();
    }
}
