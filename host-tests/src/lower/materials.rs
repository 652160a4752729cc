//! Materials and their textures.

use embedded_raytracer::{Material, Number};

use super::Lowering;
use super::code::{Code, code};
use super::listing::CONST;
use crate::model::bake::Finish;
use crate::scene_file::{self as file, Mapping, MaterialChoice, Shape};

impl<'a, N: Number> Lowering<'a, N> {
    /// The material of the object at `index`, unless that is the default.
    pub(super) fn material_of(&mut self, index: usize) -> Option<Code<Material<'a, N>>> {
        let scene = self.stage.scene();
        let object = &scene.objects[index];
        let file = scene.material_of(object)?;
        let material = match object.material.as_ref()? {
            MaterialChoice::Inline(_) => material(file),
            MaterialChoice::Named(name) => {
                let listed = self.materials.entry(name).or_insert_with(|| {
                    let (identifier, doc) = (
                        format!("material {name}"),
                        format!("The material {name:?}."),
                    );
                    self.listing
                        .value(CONST, &identifier, "Material<N>", doc, material(file))
                });
                listed.clone()
            }
        };
        Some(self.textured(material, file, &object.shape))
    }

    /// The material of a piece of the model that the object at `index` shows, unless that is the
    /// default.
    pub(super) fn material_under(
        &mut self,
        index: usize,
        finish: &Finish,
    ) -> Option<Code<Material<'a, N>>> {
        let scene = self.stage.scene();
        let object = &scene.objects[index];
        let own = scene.material_of(object)?;
        match finish.under(own) {
            file if file == *own => self.material_of(index),
            file => Some(self.textured(material(&file), &file, &object.shape)),
        }
    }

    fn textured(
        &mut self,
        material: Code<Material<'a, N>>,
        file: &file::Material,
        shape: &Shape,
    ) -> Code<Material<'a, N>> {
        let Some(name) = &file.texture else {
            return material;
        };
        let mapping = file.mapping.unwrap_or(natural_mapping(shape));
        code!(material.with_pattern(self.texture(name, mapping)))
    }
}

fn natural_mapping(shape: &Shape) -> Mapping {
    match shape {
        Shape::Sphere { .. } => Mapping::Globe,
        Shape::Cylinder { .. } | Shape::Cone { .. } => Mapping::Wrapped,
        _ => Mapping::Flat,
    }
}

/// Calls only the builders that change something, so that baked code is short.
pub(super) fn material<'a, N: Number>(file: &file::Material) -> Code<Material<'a, N>> {
    let default = &file::Material::DEFAULT;
    let mut material = code!(Material::matte(file.color));
    if file.normals {
        material = code!(Material::NORMALS);
    } else if let Some(checker) = file.checker {
        material = code!(material.with_checker(checker.color, checker.size));
    }
    if file.emit != default.emit {
        material = code!(material.with_emit(file.emit));
    }
    if (file.specular, file.shininess) != (default.specular, default.shininess) {
        material = code!(material.with_specular(file.specular, file.shininess));
    }
    if file.reflect != default.reflect {
        material = code!(material.with_reflect(file.reflect));
    }
    if (file.transmit, file.ior) != (default.transmit, default.ior) {
        material = code!(material.with_transmit(file.transmit, file.ior));
    }
    if file.roughness != default.roughness {
        material = code!(material.with_roughness(file.roughness));
    }
    if file.fresnel {
        material = code!(material.with_fresnel());
    }
    if file.metal {
        material = code!(material.with_metal());
    }
    material
}
