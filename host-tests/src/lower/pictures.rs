//! Pictures: those of textures, of panoramas and of painted meshes.

use std::path::Path;

use embedded_raytracer::{
    Background, Number, PaletteImage, Panorama, Pattern, Sky, Texels, Texture, Wrap,
};

use super::Lowering;
use super::code::{Code, code};
use crate::assets::{Asset, Picture};
use crate::model::{self, bake::PalettePicture};
use crate::scene_file::Mapping;

/// Evaluates `$body` with `$image` as the core's form of a scene's picture, which has two types.
macro_rules! with_image {
    ($lowering:ident, $name:expr, |$image:ident| $body:expr) => {{
        let assets = $lowering.stage.assets();
        let asset = &assets.textures[assets.texture_of[$name]];
        match &asset.content {
            Picture::Rgb(picture) => {
                let doc = format!("The pixels of {:?}, in 8-bit sRGB.", asset.file_name());
                let bytes = $lowering.listing.bytes(
                    &format!("texture {}", asset.stem()),
                    doc,
                    picture.as_raw(),
                );
                let $image = code!(Texels::new(bytes, picture.width()));
                $body
            }
            Picture::Palette(picture) => {
                let $image = $lowering.palette_image(asset, picture);
                $body
            }
        }
    }};
}

impl<'a, N: Number> Lowering<'a, N> {
    /// The pattern that shows the picture which the scene file calls `name`.
    pub(super) fn texture(&mut self, name: &Path, mapping: Mapping) -> Code<&'a dyn Pattern<N>> {
        with_image!(self, name, |image| {
            let Code { value, rust } = match mapping {
                Mapping::Flat => code!(Texture::flat(image)),
                Mapping::Globe => code!(Texture::globe(image)),
                Mapping::Wrapped => code!(Texture::wrapped(image)),
            }
            .borrowed(self.arena);
            Code::<&dyn Pattern<N>>::new(value, rust)
        })
    }

    pub(super) fn panorama(&mut self, name: &Path) -> Code<Background<'a, N>> {
        let sky = with_image!(self, name, |image| {
            let Code { value, rust } = code!(Panorama::new(image)).borrowed(self.arena);
            Code::<&dyn Sky<N>>::new(value, rust)
        });
        code!(Background::Custom(sky))
    }

    /// A texture of the model `asset`.
    pub(super) fn wrapped_image<T>(
        &mut self,
        asset: &Asset<T>,
        (picture, wrap): &'a (PalettePicture, [model::Wrap; 2]),
    ) -> Code<PaletteImage<'a>> {
        let image = self.palette_image(asset, picture);
        let [across, down] = wrap.map(|wrap| match wrap {
            model::Wrap::Repeat => code!(Wrap::Repeat),
            model::Wrap::Clamp => code!(Wrap::Clamp),
            model::Wrap::Mirror => code!(Wrap::Mirror),
        });
        code!(image.with_wrap(across, down))
    }

    fn palette_image<T>(
        &mut self,
        asset: &Asset<T>,
        picture: &'a PalettePicture,
    ) -> Code<PaletteImage<'a>> {
        let (stem, file) = (asset.stem(), asset.file_name());
        let doc = format!("The texels of a picture from {file:?}, as indices into its palette.");
        let indices = self
            .listing
            .bytes(&format!("texture {stem}"), doc, &picture.indices);
        let doc = format!("The colours of a picture from {file:?}, in 8-bit sRGB.");
        let palette = self
            .listing
            .bytes(&format!("palette {stem}"), doc, &picture.palette);
        code!(PaletteImage::new(picture.width, indices, palette))
    }
}
