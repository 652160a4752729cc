//! What is allowed in a scene, but will hardly give the picture that its author expects.

use super::{Color, Material, SceneFile};

impl SceneFile {
    /// A sentence for each plain reason.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.objects.is_empty() {
            warnings.push("the scene has no objects".into());
        }
        if self.image.paths.is_some() {
            return warnings;
        }
        let materials = self.materials_in_use();
        let is_unlit =
            self.lights.is_empty() && self.ambient == Color::BLACK && self.image.outline.is_none();
        if is_unlit && !materials.is_empty() && materials.iter().copied().all(needs_light) {
            warnings.push("the scene has no light, so its objects are black".into());
        }
        let blurs = [
            (
                "a light's `radius`",
                self.lights.iter().any(|light| light.radius != 0.0),
            ),
            (
                "`roughness`",
                materials.iter().any(|material| material.roughness != 0.0),
            ),
            ("`aperture`", self.camera.aperture != 0.0),
        ];
        for (key, _) in blurs.into_iter().filter(|&(_, is_set)| is_set) {
            warnings.push(format!(
                "{key} blurs only in photo mode, which --paths turns on"
            ));
        }
        warnings
    }

    /// Those of the objects and of their cutters.
    fn materials_in_use(&self) -> Vec<&Material> {
        let (mut materials, mut objects) = (Vec::new(), Vec::from_iter(&self.objects));
        while let Some(object) = objects.pop() {
            materials.extend(self.material_of(object));
            objects.extend(&object.subtract);
        }
        materials
    }
}

fn needs_light(material: &Material) -> bool {
    (material.emit, material.reflect, material.transmit) == (Color::BLACK, 0.0, 0.0)
        && !material.normals
        && !material.metal
}
