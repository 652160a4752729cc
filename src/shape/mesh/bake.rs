//! Turning faces into a mesh's bytes.

use super::Mesh;
use super::closed::Pieces;
use super::leaf::{self, Corner, LEAF_FACES, NO_COLOR, NO_TEXTURE, Polygon, Section};
use super::normal::Normal;
use crate::bvh::{Bounds, Link, Node, Steps};
use crate::error::Fault;
use crate::math::{Color, Point3, Vec3};
use crate::shape::blob::{BakeError, Format, Grid, Writer};
use crate::texture::share;

pub const SIGNATURE: [u8; 3] = *b"RTM";

/// The most bytes that a face can add: a leaf of its own, with every section that it can need.
const PLAIN_BYTES: usize = 48;
const PAINTED_BYTES: usize = 79;

fn format(faces: usize, part_bytes: usize) -> Format {
    Format {
        signature: SIGNATURE,
        leaf_size: LEAF_FACES,
        part_bytes,
        table_bytes: 6 * usable_colors(faces),
    }
}

/// How much of a palette is kept. Room for the largest would be too much for a small mesh.
fn usable_colors(faces: usize) -> usize {
    faces.clamp(256, NO_COLOR.into())
}

/// One triangle of a mesh that is to be baked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    /// Counter-clockwise, seen from outside.
    pub corners: [Point3; 3],
    /// The outward direction at each corner, of any length but zero, to shade the face smoothly.
    pub normals: Option<[Vec3; 3]>,
    /// An index into the palette, to replace the colour of the object's material.
    pub color: Option<u16>,
}

impl Face {
    /// A flat face in the object's own colour.
    pub const fn new(a: Point3, b: Point3, c: Point3) -> Self {
        Self {
            corners: [a, b, c],
            normals: None,
            color: None,
        }
    }
}

/// A [`Face`] whose colour varies across it. The colours multiply that of the face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PaintedFace {
    /// Its geometry and its own colour.
    pub face: Face,
    /// A colour from 0 to 1 at each corner, in linear light.
    pub colors: Option<[Color; 3]>,
    /// An index below 255 into the pictures of [`Mesh::painted`], and the place of each corner in
    /// that picture: from 0 to 1 across and down, and within ±8.
    pub texture: Option<(u8, [[f32; 2]; 3])>,
}

impl From<Face> for PaintedFace {
    fn from(face: Face) -> Self {
        Self {
            face,
            colors: None,
            texture: None,
        }
    }
}

impl PaintedFace {
    fn check(&self, colors: usize) -> Result<(), Fault> {
        for corner in &self.face.corners {
            Fault::finite::<f32>(corner, "a corner")?;
        }
        for normal in self.face.normals.iter().flatten() {
            Fault::direction(normal, "a normal")?;
        }
        if let Some((texture, places)) = self.texture {
            Fault::within(texture.into(), "texture", 0, u32::from(NO_TEXTURE) - 1)?;
            for place in places.as_flattened() {
                Fault::number::<f32>(*place, "a texture coordinate")?;
                Fault::within(
                    libm::ceilf(place.abs()) as u32,
                    "the size of a texture coordinate",
                    0,
                    8,
                )?;
            }
        }
        match self.face.color {
            Some(_) if colors == 0 => Err(Fault::NotPositive("the palette's length")),
            Some(color) => Fault::within(color.into(), "color", 0, colors as u32 - 1),
            None => Ok(()),
        }
    }

    /// Equal corners round alike, so faces that share an edge still do.
    fn points(&self, grid: &Grid) -> [Steps; 3] {
        self.face
            .corners
            .map(|corner| grid.steps(corner).map(|c| (c + 0.5f32.copysign(c)) as i32))
    }

    /// Its unit normal, and those at its corners unless it is flat.
    fn normals(&self) -> (Vec3, Option<[Vec3; 3]>) {
        let [a, b, c] = self.face.corners;
        let own = (b - a).unit().cross((c - a).unit()).unit();
        match self.face.normals.map(|normals| normals.map(Vec3::unit)) {
            // Many tools give each corner of a flat face the face's normal. Kept as smooth, such
            // faces would share no corners, and take twice the flash and the time.
            Some([x, y, z]) if x == y && y == z && x.dot(own) > 0.999 => (own, None),
            // Some files wind their faces against their normals.
            Some([x, y, z]) if (x + y + z).dot(own) < 0.0 => (own, Some([-x, -y, -z])),
            normals => (own, normals),
        }
    }

    fn polygon(&self, grid: &Grid, is_closed: bool) -> Polygon {
        let ((normal, smooth), points) = (self.normals(), self.points(grid));
        let (texture, places) = self.texture.unwrap_or((NO_TEXTURE, [[0.0; 2]; 3]));
        let normals = smooth.map_or([Normal::new(normal); 3], |normals| normals.map(Normal::new));
        let corner = |i: usize| Corner {
            point: points[i],
            normal: normals[i],
            uv: places[i].map(|c| (c * 4096.0 + 0.5f32.copysign(c)) as i16),
            tint: self
                .colors
                .map_or(Color::WHITE, |colors| colors[i])
                .map(share),
        };
        let needs = [
            (Section::Colors, self.face.color.is_some()),
            (Section::VertexNormals, smooth.is_some()),
            (Section::Textures, self.texture.is_some()),
            (Section::Uvs, self.texture.is_some()),
            (Section::Tints, self.colors.is_some()),
        ];
        Polygon {
            corners: [0, 1, 2, 2].map(corner),
            normal,
            color: self.face.color.unwrap_or(NO_COLOR),
            texture,
            sections: needs
                .iter()
                .map(|&(section, is_needed)| u8::from(is_needed) << section as u8)
                .sum(),
            is_closed,
        }
    }

    /// The corners of the quad that it makes with `next`, if the two are plain, alike and in one
    /// plane. One quad is drawn in half the time. The first three corners are the larger triangle.
    fn quad_with(&self, next: &Self, grid: &Grid) -> Option<[Steps; 4]> {
        let (own, other) = (self.points(grid), next.points(grid));
        let mut pairs = (0..9).map(|pair| (pair / 3, pair % 3));
        let (i, j) =
            pairs.find(|&(i, j)| own[i] == other[j] && own[(i + 2) % 3] == other[(j + 1) % 3])?;
        let quad = [
            own[i],
            own[(i + 1) % 3],
            own[(i + 2) % 3],
            other[(j + 2) % 3],
        ];
        let at = |index: usize| quad[index % 4].map(|c| c as f32);
        let turns = [0, 1, 2, 3]
            .map(|index| (at(index + 1) - at(index)).cross(at(index + 2) - at(index + 1)));
        let is_plain = |face: &Self| {
            face.colors.is_none() && face.texture.is_none() && face.normals().1.is_none()
        };
        let (normal, other_normal) = (self.normals().0, next.normals().0);
        let fits = self.face.color == next.face.color
            && (normal - other_normal).largest() < 1e-4
            && normal
                .dot(grid.steps(next.face.corners[(j + 2) % 3]) - grid.steps(self.face.corners[i]))
                .abs()
                < 0.5
            && turns.iter().all(|turn| turn.dot(normal) > 0.0)
            && is_plain(self)
            && is_plain(next);
        let first = if turns[0].dot(normal) < turns[2].dot(normal) {
            2
        } else {
            0
        };
        fits.then(|| [0, 1, 2, 3].map(|index| quad[(first + index) % 4]))
    }
}

impl Mesh<'_> {
    /// The size of the buffer that [`bake`](Self::bake) needs for this many faces. Most of it is
    /// scratch space.
    pub fn room(faces: usize) -> usize {
        format(faces, PLAIN_BYTES).room(faces)
    }

    /// The same for [`bake_painted`](Self::bake_painted).
    pub fn room_painted(faces: usize) -> usize {
        format(faces, PAINTED_BYTES).room(faces)
    }

    /// Bakes faces into the front of `buffer`, and returns the bytes for [`Mesh::new`].
    ///
    /// The colours of `palette` are kept from 0 to 1. Faces can use its first 256, or as many as
    /// there are faces, up to 65,535. Where faces coincide, the one with the later colour shows.
    ///
    /// # Errors
    ///
    /// If the buffer is shorter than [`room`](Self::room), a value of a face is at fault, or
    /// there are no faces or more than 10 million.
    pub fn bake<'b>(
        faces: &[Face],
        palette: &[Color],
        buffer: &'b mut [u8],
    ) -> Result<&'b [u8], BakeError> {
        bake(faces, palette, PLAIN_BYTES, buffer)
    }

    /// Like [`bake`](Self::bake), for faces with vertex colours and textures. Show those with
    /// [`painted`](Self::painted).
    ///
    /// # Errors
    ///
    /// As for `bake`, with a buffer of [`room_painted`](Self::room_painted).
    pub fn bake_painted<'b>(
        faces: &[PaintedFace],
        palette: &[Color],
        buffer: &'b mut [u8],
    ) -> Result<&'b [u8], BakeError> {
        bake(faces, palette, PAINTED_BYTES, buffer)
    }
}

/// An item is four times the index of a face, plus these.
const QUAD: u32 = 2;
const CLOSED: u32 = 1;

fn bake<'b>(
    faces: &[impl Copy + Into<PaintedFace>],
    palette: &[Color],
    part_bytes: usize,
    buffer: &'b mut [u8],
) -> Result<&'b [u8], BakeError> {
    let (count, face) = (faces.len(), |index: usize| -> PaintedFace {
        faces[index].into()
    });
    let palette = &palette[..palette.len().min(usable_colors(count))];
    for index in 0..count {
        face(index)
            .check(palette.len())
            .map_err(|fault| BakeError::Part(index, fault))?;
    }
    let grid = Grid::around((0..count).flat_map(|index| face(index).face.corners))?;
    let quad = |index: usize| {
        (index + 1 < count).then(|| face(index).quad_with(&face(index + 1), &grid))?
    };

    let items = |items: &mut [Node], scratch: &mut [u8]| {
        let mut pieces = Pieces::find(count, |index| face(index).points(&grid), scratch);
        let (mut index, mut written) = (0, 0);
        while index < count {
            let ([a, b, c], quad) = (face(index).points(&grid), quad(index));
            let item = (4 * index as u32)
                | (QUAD * u32::from(quad.is_some()))
                | (CLOSED * u32::from(pieces.is_closed(index)));
            items[written] =
                Bounds::around(quad.unwrap_or([a, b, c, c]).into_iter().map(Bounds::point))
                    .node(Link::Leaf(item));
            (index, written) = (index + 1 + usize::from(quad.is_some()), written + 1);
        }
        written
    };
    let table = |out: &mut Writer<'_>| {
        for channel in palette.iter().flat_map(|color| color.to_array()) {
            out.put(&share(channel).to_le_bytes());
        }
    };
    let polygon = |item: u32| {
        let mut polygon = face(item as usize / 4).polygon(&grid, item & CLOSED != 0);
        if let Some(points) = (item & QUAD != 0)
            .then(|| quad(item as usize / 4))
            .flatten()
        {
            polygon.corners = points.map(|point| Corner {
                point,
                ..polygon.corners[0]
            });
            polygon.sections |= 1 << Section::FourthCorners as u8;
        }
        polygon
    };
    format(count, part_bytes).bake(buffer, &grid, count, items, table, |items, sections| {
        let polygons: heapless::Vec<_, LEAF_FACES> =
            items.iter().map(Link::leaf).map(polygon).collect();
        leaf::write(&polygons, &mut sections.leaves)
    })
}
