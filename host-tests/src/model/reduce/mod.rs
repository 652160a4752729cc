//! Making a model no larger than its picture needs, and no larger than a budget allows.

mod atlas;
mod colors;
mod footprint;
mod keyframes;
mod mask;
mod packing;
mod palette;
mod simplify;
mod tiling;

use anyhow::Result;

use super::Model;
pub use atlas::Atlases;
pub use keyframes::shrink_keyframes;
pub use palette::PalettePicture;

/// How large a model appears in the picture, at most.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// Pixels that one unit of the model's length covers.
    pub pixels_per_unit: f32,
}

/// How much of a model is kept.
#[derive(Clone, Copy, Debug)]
pub struct Detail {
    /// The most triangles.
    pub triangles: usize,
    /// The share of the texels that the view calls for.
    pub texels: f32,
    /// The share of the frames that are baked ahead.
    pub frames: f32,
}

/// Leaves `model` with no masks and few enough triangles, and returns what is left of its textures.
/// Without `keeps_colors` it is also left with no surfaces.
pub fn reduce(
    model: &mut Model,
    keeps_colors: bool,
    view: View,
    detail: Detail,
) -> Result<Atlases> {
    mask::cut(model, view, detail.triangles)?;
    if !keeps_colors {
        for part in &mut model.parts {
            (part.surface, part.vertices.colors) = (None, Vec::new());
        }
    }
    for part in &mut model.parts {
        if super::Surface::among(&model.surfaces, part.surface)
            .texture
            .is_none()
        {
            part.vertices.uvs = Vec::new();
        }
    }
    colors::replace_textures(model, model.triangle_count() > detail.triangles);
    simplify::simplify(model, detail.triangles)?;
    tiling::split_wide_faces(model)?;
    Ok(Atlases::new(model, view, detail.texels))
}
