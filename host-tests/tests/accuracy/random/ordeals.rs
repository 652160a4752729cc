//! Changes that make a random scene hard for the shortcuts that skip objects, tiles and shadows.

use embedded_raytracer_host::scene_file::{
    Camera, Light, LightSource, MaterialChoice, Object, SceneFile, Shape,
};
use glam::DVec3;

use super::Stage;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ordeal {
    /// Up to 170°, so that a tile's rays spread widely.
    WideView,
    /// Down to 4°, the narrowest that `Fixed` takes, from far away.
    NarrowView,
    /// A few tiles or less, each of which sees much of the scene.
    SmallPicture,
    /// The eye just off the surface of a ball.
    EyeNearObject,
    /// The eye within a ball, which may be glass or hold the whole stage.
    EyeInsideObject,
    /// The eye just above the floor, and light that skims it.
    Grazing,
    /// More lights than any small table has room for.
    ManyLights,
    /// Lights just off a ball, inside it, just above the floor and beneath it.
    LightsNearObjects,
    /// Things of a pixel or two, and their shadows.
    Specks,
    /// Several rays in each pixel.
    Antialiased,
    /// Parallel rays, which may start among the objects.
    Orthographic,
    /// Walls and a ceiling, so that several endless things meet.
    Room,
}

impl Ordeal {
    pub const ALL: [Self; 12] = [
        Self::WideView,
        Self::NarrowView,
        Self::SmallPicture,
        Self::EyeNearObject,
        Self::EyeInsideObject,
        Self::Grazing,
        Self::ManyLights,
        Self::LightsNearObjects,
        Self::Specks,
        Self::Antialiased,
        Self::Orthographic,
        Self::Room,
    ];
}

impl Stage<'_> {
    pub(super) fn impose(&mut self, ordeal: Ordeal, scene: &mut SceneFile) {
        let place = self.place;
        let above = self.dice.direction(0.05, 0.8);
        let spot = self
            .dice
            .vector(-2.0, 2.0)
            .with_y(self.dice.between(1.0, 2.0));
        match ordeal {
            Ordeal::WideView => {
                let eye = DVec3::Y + above * self.dice.between(2.0, 4.0);
                let fov = self.dice.between(110.0, 170.0);
                scene.camera = self.view(eye, fov);
            }
            Ordeal::NarrowView => {
                let fov = self.dice.magnitude(4.0, 10.0);
                let distance = self.dice.between(3.0, 6.0) / fov.to_radians();
                scene.camera = self.view(DVec3::Y + above * distance, fov);
            }
            Ordeal::SmallPicture => {
                let sizes = [(16, 16), (17, 33), (32, 24), (200, 3), (5, 60)];
                (scene.image.width, scene.image.height) = self.dice.pick(&sizes);
            }
            Ordeal::EyeNearObject => {
                // More would be baked as a group, whose grid shows from this near.
                scene.objects.truncate(31);
                let (eye, radius) = (DVec3::Y + above * 5.0, self.dice.between(0.3, 2.0));
                let aside = above.cross(self.dice.direction(-1.0, 1.0)).normalize();
                let toward = (aside - above * self.dice.between(-0.3, 0.6)).normalize();
                let center = eye + toward * (radius + self.dice.magnitude(0.02, 0.3));
                scene.objects.push(self.ball(center, radius));
                scene.camera = self.view(eye, 70.0);
            }
            Ordeal::EyeInsideObject => {
                let (eye, radius) = (DVec3::Y + above * 5.0, self.dice.pick(&[0.5, 4.0, 30.0]));
                let center = eye + self.dice.vector(-0.5, 0.5) * radius;
                scene.objects.push(self.ball(center, radius));
                scene.lights.push(self.lamp(center));
                scene.camera = self.view(eye, 60.0);
            }
            Ordeal::Grazing => {
                let eye =
                    (above.with_y(0.0).normalize() * 6.0).with_y(self.dice.magnitude(0.03, 0.4));
                scene.camera = self.view(eye, 50.0);
                let travel = -self.dice.direction(0.02, 0.1);
                let source = LightSource::Direction(place.direction(travel));
                scene
                    .lights
                    .push(Light::new(source, self.dice.color(1.0, 3.0)));
            }
            Ordeal::ManyLights => {
                let count = self.dice.pick(&[5, 8, 9, 17, 33]);
                scene.lights = (0..count).map(|_| self.light(count * count / 2)).collect();
            }
            Ordeal::LightsNearObjects => {
                let outward = self.dice.direction(-1.0, 1.0) * 0.8;
                scene.objects.push(self.ball(spot, 0.8));
                let places = [
                    spot + outward * (1.0 + self.dice.magnitude(0.02, 0.3)),
                    spot + outward * 0.5,
                    self.dice.vector(-2.0, 2.0).with_y(0.1),
                    self.dice.vector(-2.0, 2.0).with_y(-0.5),
                ];
                scene.lights = places.map(|at| self.lamp(at)).into();
                self.dice.0.shuffle(&mut scene.lights);
            }
            Ordeal::Specks => {
                scene.objects.truncate(12);
                for _ in 0..20 {
                    let center = self
                        .dice
                        .vector(-2.5, 2.5)
                        .with_y(self.dice.magnitude(0.1, 2.5));
                    let radius = self.dice.magnitude(0.02, 0.1);
                    scene.objects.push(self.ball(center, radius));
                }
                scene.lights.push(self.light(1));
            }
            Ordeal::Antialiased => {
                (scene.image.width, scene.image.height) = (70, 52);
                scene.image.samples = self.dice.pick(&[2, 3, 4, 5]);
            }
            Ordeal::Orthographic => {
                let distance = self.dice.pick(&[1.5, 6.0, 50.0]);
                scene.camera = Camera {
                    orthographic: Some(place.length(self.dice.between(3.0, 9.0))),
                    ..self.view(DVec3::Y + above * distance, 90.0)
                };
            }
            Ordeal::Room => {
                for inward in [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z, DVec3::NEG_Y] {
                    let wall = Shape::Plane {
                        point: place.point(-inward * self.dice.between(5.0, 8.0)),
                        normal: place.direction(inward * self.dice.pick(&[1.0, -1.0])),
                    };
                    scene.objects.push(Object {
                        material: Some(MaterialChoice::Inline(self.flooring())),
                        ..Object::new(wall)
                    });
                }
                scene.lights.push(self.lamp(spot + DVec3::Y * 2.5));
                scene.camera = self.view(DVec3::Y + above * 4.5, 75.0);
            }
        }
    }

    /// A camera that looks at the middle of the stage.
    pub(super) fn view(&self, eye: DVec3, fov: f64) -> Camera {
        Camera {
            position: self.place.point(eye),
            look_at: self.place.point(DVec3::Y * 0.8),
            up: Some(self.place.direction(DVec3::Y)),
            fov: fov as f32,
            ..Camera::default()
        }
    }

    pub(super) fn lamp(&mut self, at: DVec3) -> Light {
        let source = LightSource::Position(self.place.point(at));
        Light::new(source, self.dice.color(0.4, 1.0))
    }
}
