//! How the parts of a model look.

use std::sync::{Arc, LazyLock};

use image::RgbaImage;

use super::part::{Uv, Vertex};
use crate::scene_file::{Color, Material, Triple};

/// A material of a model file.
#[derive(Clone, Debug, Default)]
pub struct Surface {
    pub material: Material,
    /// Multiplies the colour of parts that have texture coordinates.
    pub texture: Option<Texture>,
    pub mask: Option<Mask>,
}

/// Holes in a surface, wherever a texture's alpha is below `cutoff`.
#[derive(Clone, Debug)]
pub struct Mask {
    pub texture: Texture,
    pub cutoff: u8,
}

/// An sRGB picture, and what lies beyond its edges along u and along v.
#[derive(Clone, Debug)]
pub struct Texture {
    pub picture: Arc<RgbaImage>,
    pub wrap: [Wrap; 2],
}

/// What a texture shows beyond its edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}

impl From<Material> for Surface {
    fn from(material: Material) -> Self {
        Self {
            material,
            texture: None,
            mask: None,
        }
    }
}

impl Surface {
    /// The surface with this index, or a white one.
    pub fn among(surfaces: &[Self], index: Option<u32>) -> &Self {
        static WHITE: LazyLock<Surface> = LazyLock::new(Surface::default);
        index.map_or(&WHITE, |index| &surfaces[index as usize])
    }

    pub fn matte(color: Triple) -> Self {
        Self::from(Material {
            color: Color(color),
            ..Material::DEFAULT
        })
    }

    /// Lets what is behind show through, unbent, as alpha blending does.
    pub fn fade(&mut self, opacity: f32) {
        // The eye hardly tells this from opaque, and it would cost a second ray.
        const NEARLY_OPAQUE: f32 = 0.97;
        if opacity < NEARLY_OPAQUE {
            let material = &mut self.material;
            for color in [&mut material.color, &mut material.emit] {
                color.0 = color.0.map(|level| level * opacity);
            }
            (material.transmit, material.ior) = (1.0 - opacity, 1.0);
        }
    }

    /// The product of the material's colour, the texture and the vertex's colour.
    pub fn color_at(&self, vertex: &Vertex) -> Color {
        let texel = self
            .texture
            .as_ref()
            .zip(vertex.uv)
            .map(|(texture, uv)| texture.color_at(uv));
        let factors = [texel, vertex.color].into_iter().flatten();
        Color(factors.fold(self.material.color.0, product))
    }
}

impl Texture {
    pub fn size(&self) -> [u32; 2] {
        self.picture.dimensions().into()
    }

    /// What tells this texture from others, without a look at its texels.
    pub fn identity(&self) -> (*const RgbaImage, [Wrap; 2]) {
        (Arc::as_ptr(&self.picture), self.wrap)
    }

    /// A texture coordinate in texels.
    pub fn in_texels(&self, uv: Uv) -> [f32; 2] {
        [0, 1].map(|axis| uv[axis] * self.size()[axis] as f32)
    }

    /// The texel in this column and row, which may lie beyond the picture.
    pub fn texel(&self, at: [i32; 2]) -> [u8; 4] {
        let [x, y] = [0, 1].map(|axis| self.wrap[axis].fold(at[axis], self.size()[axis] as i32));
        self.picture[(x, y)].0
    }

    /// The nearest texel.
    pub fn texel_at(&self, uv: Uv) -> [u8; 4] {
        self.texel(self.in_texels(uv).map(|along| along.floor() as i32))
    }

    /// The colour of the nearest texel, in linear light.
    pub fn color_at(&self, uv: Uv) -> Triple {
        let [red, green, blue, _] = self.texel_at(uv);
        linear([red, green, blue])
    }
}

impl Wrap {
    fn fold(self, index: i32, size: i32) -> u32 {
        let folded = match self {
            _ if (0..size).contains(&index) => index,
            Self::Repeat => index.rem_euclid(size),
            Self::Clamp => index.clamp(0, size - 1),
            Self::Mirror => {
                let index = index.rem_euclid(2 * size);
                index.min(2 * size - 1 - index)
            }
        };
        folded as u32
    }

    /// What to subtract from coordinates between `low` and `high` to bring them near 0, such that
    /// they show the same texels.
    pub fn shift(self, low: f32, high: f32) -> f32 {
        let middle = low.midpoint(high);
        match self {
            Self::Repeat => middle.floor(),
            Self::Mirror => 2.0 * (middle / 2.0).floor(),
            Self::Clamp => (low - 1.0).max(0.0) + high.min(0.0),
        }
    }
}

/// Decodes 8-bit sRGB from a table.
pub fn linear(channels: [u8; 3]) -> Triple {
    static LEVELS: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|code| Color::from_srgb([code as u8; 3]).0[0]));
    let levels = &*LEVELS;
    channels.map(|code| levels[usize::from(code)])
}

/// Decodes sRGB whose channels run from 0 to `full`.
pub fn linear_from(channels: Triple, full: f32) -> Triple {
    linear(channels.map(|channel| (channel / full * 255.0).round() as u8))
}

pub fn product(a: Triple, b: Triple) -> Triple {
    [0, 1, 2].map(|channel| a[channel] * b[channel])
}
