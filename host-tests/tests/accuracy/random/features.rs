//! Keys that a plain random scene leaves out.

use embedded_raytracer_host::scene_file::{
    Background, Color, LightSource, Mapping, Material, MaterialChoice, Object, SceneFile, Shape,
    Spot,
};
use glam::DVec3;

use super::models::Attributes;
use super::{Stage, triple, vector};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    /// Spots, fall-off, lights that cast no shadows, exposure and roll-off.
    Lamps,
    /// Metal, and glass that mirrors by Fresnel's equations.
    Finishes,
    /// A panorama, and pictures on spheres, quads and boxes.
    Pictures,
    /// Meshes with normals, textures and colours at their vertices.
    Models,
}

impl Feature {
    pub const ALL: [Self; 4] = [Self::Lamps, Self::Finishes, Self::Pictures, Self::Models];
}

impl Stage<'_> {
    pub(super) fn add(&mut self, feature: Feature, scene: &mut SceneFile) {
        scene.lights.push(self.light(2));
        match feature {
            Feature::Lamps => self.vary_lamps(scene),
            Feature::Finishes => {
                for (_, material) in materials(scene) {
                    material.fresnel = material.transmit != 0.0;
                    if material.reflect == 0.0 && !material.fresnel && !material.normals {
                        material.metal = self.dice.chance(0.5);
                    }
                }
            }
            Feature::Pictures => {
                let image = self.picture(16, 8);
                scene.background = Background::Panorama { image };
                for (shape, material) in materials(scene) {
                    let mappings = match shape {
                        Shape::Sphere { .. } | Shape::Box { .. } => {
                            [None, None, Some(Mapping::Flat), Some(Mapping::Wrapped)]
                        }
                        Shape::Quad { .. } => [None; 4],
                        _ => continue,
                    };
                    if material.checker.is_none() && !material.normals {
                        material.texture = Some(self.picture(7, 5));
                        material.mapping = self.dice.pick(&mappings);
                    }
                }
            }
            Feature::Models => self.add_models(scene),
        }
    }

    fn vary_lamps(&mut self, scene: &mut SceneFile) {
        scene.image.exposure = self.dice.pick(&[None, Some(0.5), Some(1.7)]);
        scene.image.roll_off = self.dice.chance(0.5);
        let above = self.dice.direction(0.5, 1.0) * 6.0;
        scene.lights.push(self.lamp(above));
        for light in &mut scene.lights {
            light.shadows = self.dice.chance(0.7);
            let LightSource::Position(position) = light.source else {
                continue;
            };
            let target = self.place.point(self.dice.vector(-1.0, 1.0));
            let toward = vector(target) - vector(position);
            let outer = (self.dice.between(1.5, 6.0) * self.place.scale).atan2(toward.length());
            light.spot = self.dice.chance(0.6).then(|| Spot {
                direction: triple(toward),
                inner: (outer.to_degrees() * self.dice.pick(&[0.0, 0.5, 0.9])) as f32,
                outer: outer.to_degrees() as f32,
            });
            if self.dice.chance(0.5) {
                // As bright in the middle of the stage as it was before.
                let gain = toward.length_squared();
                light.color = Color(triple(vector(light.color.0) * gain));
                light.falloff = true;
                light.radius = (toward.length() * self.dice.pick(&[0.0, 0.3, 0.9])) as f32;
            }
        }
    }

    fn add_models(&mut self, scene: &mut SceneFile) {
        scene.objects.truncate(5);
        for _ in 0..3 {
            let attributes = Attributes {
                normals: self.dice.chance(0.6),
                colors: self.dice.chance(0.4),
                texture: self.dice.chance(0.5),
            };
            let center = self.dice.vector(-1.5, 1.5) + DVec3::Y * 1.5;
            let material = Material {
                specular: self.dice.pick(&[0.0, 0.5]),
                ..Material::DEFAULT
            };
            scene.objects.push(Object {
                material: Some(MaterialChoice::Inline(material)),
                ..Object::new(self.pebble(center, attributes))
            });
        }
    }
}

/// The shape and the material of each object that has a material of its own.
pub fn materials(scene: &mut SceneFile) -> impl Iterator<Item = (&Shape, &mut Material)> {
    (scene.objects.iter_mut()).filter_map(|object| match &mut object.material {
        Some(MaterialChoice::Inline(material)) => Some((&object.shape, material)),
        _ => None,
    })
}
