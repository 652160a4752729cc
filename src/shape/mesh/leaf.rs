//! The bytes of a few neighbouring faces: a leaf of a mesh's BVH.
//!
//! A face is a triangle, or two that make a flat, convex quad. `docs/models.md` lists the bytes.

use super::normal::Normal;
use crate::bvh::{Bounds, Steps, field};
use crate::math::{Rgb, Vec3};
use crate::shape::blob::Writer;

/// The most faces in a leaf.
pub const LEAF_FACES: usize = 16;
/// The most vertices in a leaf.
pub const LEAF_VERTICES: usize = 32;

/// Stands for the object's own colour among a leaf's colours.
pub const NO_COLOR: u16 = u16::MAX;
/// Stands for no picture among its textures.
pub const NO_TEXTURE: u8 = u8::MAX;

const HEADER_BYTES: usize = 9;

/// The sections that a leaf may have after its vertices, faces and face normals. Each is a bit of
/// its flags.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    FourthCorners,
    Colors,
    VertexNormals,
    Textures,
    Uvs,
    Tints,
}

impl Section {
    /// All of them in order, with their bytes for each face and for each vertex.
    const ALL: [(Self, usize, usize); 6] = [
        (Self::FourthCorners, 1, 0),
        (Self::Colors, 2, 0),
        (Self::VertexNormals, 0, 4),
        (Self::Textures, 1, 0),
        (Self::Uvs, 0, 4),
        (Self::Tints, 0, 6),
    ];
}

/// A corner of a face that is being baked.
#[derive(Clone, Copy, PartialEq)]
pub struct Corner {
    pub point: Steps,
    pub normal: Normal,
    /// In steps of 2⁻¹².
    pub uv: [i16; 2],
    pub tint: Rgb<u16>,
}

/// A face that is being baked.
#[derive(Clone, Copy)]
pub struct Polygon {
    /// A triangle has its last corner twice.
    pub corners: [Corner; 4],
    /// This is kept, and not worked out from the corners, because the grid would tilt a very small face.
    pub normal: Vec3,
    pub color: u16,
    pub texture: u8,
    /// A bit for each [`Section`] that it needs.
    pub sections: u8,
    /// Whether it is part of a closed solid, so that its back cannot be seen from outside.
    pub is_closed: bool,
}

/// Writes polygons as one leaf, unless they have too many vertices.
pub fn write(polygons: &[Polygon], out: &mut Writer<'_>) -> Option<()> {
    let flags = polygons
        .iter()
        .fold(0, |flags, polygon| flags | polygon.sections);
    let has = |section: Section| flags >> section as u8 & 1 != 0;
    let mut vertices = heapless::Vec::<Corner, LEAF_VERTICES>::new();
    let mut indices = [[0; 4]; LEAF_FACES];
    for (polygon, indices) in polygons.iter().zip(&mut indices) {
        for (mut corner, index) in polygon.corners.into_iter().zip(indices) {
            if !has(Section::VertexNormals) {
                corner.normal = Normal::default();
            }
            *index = vertices
                .iter()
                .position(|known| *known == corner)
                .unwrap_or(vertices.len()) as u16;
            if usize::from(*index) == vertices.len() {
                vertices.push(corner).ok()?;
            }
        }
    }
    let indices = &indices[..polygons.len()];

    let open = (0..).zip(polygons).fold(0u16, |open, (face, polygon)| {
        open | u16::from(!polygon.is_closed) << face
    });
    out.put(&[vertices.len() as u8, polygons.len() as u8, flags]);
    out.put(&if open == 0 {
        cone(polygons)
    } else {
        [0, 0, 0, u8::MAX]
    });
    out.put(&open.to_le_bytes());
    let mut put = |section: Option<Section>,
                   per_face: &dyn Fn(usize, &mut Writer<'_>),
                   per_vertex: &dyn Fn(&Corner, &mut Writer<'_>)| {
        if section.is_none_or(has) {
            vertices.iter().for_each(|vertex| per_vertex(vertex, out));
            (0..polygons.len()).for_each(|face| per_face(face, out));
        }
    };
    let words = |words: &[u16], out: &mut Writer<'_>| {
        words.iter().for_each(|word| out.put(&word.to_le_bytes()))
    };
    put(
        None,
        &|face, out| {
            words(
                &[indices[face][0] | indices[face][1] << 5 | indices[face][2] << 10],
                out,
            )
        },
        &|vertex, out| words(&vertex.point.map(|c| c as u16).to_array(), out),
    );
    put(
        None,
        &|face, out| out.put(&Normal::new(polygons[face].normal).0),
        &|_, _| (),
    );
    put(
        Some(Section::FourthCorners),
        &|face, out| out.put(&[indices[face][3] as u8]),
        &|_, _| (),
    );
    put(
        Some(Section::Colors),
        &|face, out| words(&[polygons[face].color], out),
        &|_, _| (),
    );
    put(Some(Section::VertexNormals), &|_, _| (), &|vertex, out| {
        out.put(&vertex.normal.0)
    });
    put(
        Some(Section::Textures),
        &|face, out| out.put(&[polygons[face].texture]),
        &|_, _| (),
    );
    put(Some(Section::Uvs), &|_, _| (), &|vertex, out| {
        words(&vertex.uv.map(|c| c as u16), out)
    });
    put(Some(Section::Tints), &|_, _| (), &|vertex, out| {
        words(&vertex.tint.to_array(), out)
    });
    Some(())
}

/// A cone that holds the normals: its axis and the sine of its half angle, in 127ths.
fn cone(polygons: &[Polygon]) -> [u8; 4] {
    let sum = polygons
        .iter()
        .fold(Vec3::ZERO, |sum, polygon| sum + polygon.normal);
    let axis = (sum.unit() * 127.0).map(|c| c as i8);
    let unit = axis.map(f32::from).unit();
    let cosine = polygons
        .iter()
        .fold(1f32, |least, polygon| least.min(polygon.normal.dot(unit)));
    let sine = if cosine > 0.0 {
        (127.0 * libm::sqrtf(1.0 - cosine * cosine)) as u8 + 3
    } else {
        u8::MAX
    };
    [axis.x as u8, axis.y as u8, axis.z as u8, sine]
}

/// A leaf, read in place.
#[derive(Clone, Copy)]
pub struct Leaf<'a> {
    header: &'a [u8; HEADER_BYTES],
    pub vertices: &'a [[u8; 6]],
    faces: &'a [[u8; 2]],
    /// The face normals, and all that follows them.
    rest: &'a [u8],
}

#[inline(always)]
pub fn point(vertex: &[u8; 6]) -> Steps {
    Steps::new(0, 1, 2).map(|axis| i32::from(field(vertex, axis as usize) as i16))
}

impl<'a> Leaf<'a> {
    #[inline(always)]
    pub fn at(leaves: &'a [u8], offset: u32) -> Option<Self> {
        let (header, body) = leaves
            .get(offset as usize..)?
            .split_first_chunk::<HEADER_BYTES>()?;
        let (vertices, faces) = (
            usize::from(header[0]).min(LEAF_VERTICES),
            usize::from(header[1]).min(LEAF_FACES),
        );
        let (vertex_bytes, body) = body.split_at_checked(6 * vertices)?;
        let (face_bytes, rest) = body.split_at_checked(2 * faces)?;
        Some(Self {
            header,
            vertices: vertex_bytes.as_chunks().0,
            faces: face_bytes.as_chunks().0,
            rest,
        })
    }

    #[inline(always)]
    pub fn has(&self, section: Section) -> bool {
        self.header[2] >> section as u8 & 1 != 0
    }

    /// The bytes from the start of a section on, or none if the leaf does not have it.
    #[inline(always)]
    pub fn section<const BYTES: usize>(&self, wanted: Section) -> &'a [[u8; BYTES]] {
        if !self.has(wanted) {
            return &[];
        }
        let size = |index: usize| {
            let (section, per_face, per_vertex) = Section::ALL[index];
            if section < wanted && self.has(section) {
                per_face * self.faces.len() + per_vertex * self.vertices.len()
            } else {
                0
            }
        };
        let start = 4 * self.faces.len() + size(0) + size(1) + size(2) + size(3) + size(4);
        self.rest.get(start..).unwrap_or_default().as_chunks().0
    }

    /// A bit for each face whose vertices' `marks` are `wanted` when they are `join`ed.
    #[inline(always)]
    pub fn faces_where(
        &self,
        marks: &[u8; LEAF_VERTICES],
        join: impl Fn(u8, u8) -> u8,
        wanted: u8,
    ) -> u32 {
        let (mut fourths, mut faces) = (self.section::<1>(Section::FourthCorners).iter(), 0);
        for packed in self.faces {
            let [a, b, c] = unpack(packed);
            let mut joined = join(join(marks[a], marks[b]), marks[c]);
            if let Some([d]) = fourths.next() {
                joined = join(joined, marks[usize::from(d & 31)]);
            }
            faces = faces >> 1 | u32::from(joined == wanted) << 31;
        }
        faces.unbounded_shr(32 - self.faces.len() as u32)
    }

    /// The indices of a face's vertices. A triangle has its last twice.
    #[inline(always)]
    pub fn corners(&self, face: u32) -> [usize; 4] {
        let [a, b, c] = self.triangle(face).unwrap_or_default();
        [
            a,
            b,
            c,
            self.section::<1>(Section::FourthCorners)
                .get(face as usize)
                .map_or(c, |[d]| usize::from(d & 31)),
        ]
    }

    /// The indices of a face's first three vertices.
    #[inline(always)]
    pub fn triangle(&self, face: u32) -> Option<[usize; 3]> {
        self.faces.get(face as usize).map(unpack)
    }

    /// The same for every face.
    #[inline(always)]
    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        self.faces.iter().map(unpack)
    }

    #[inline(always)]
    pub fn point(&self, index: usize) -> Steps {
        self.vertices.get(index).map_or(Steps::splat(0), point)
    }

    /// The [`Normal`] of each face.
    #[inline(always)]
    pub fn normals(&self) -> &'a [[u8; 4]] {
        let normals = self.rest.as_chunks().0;
        normals.get(..self.faces.len()).unwrap_or_default()
    }

    #[inline(always)]
    pub fn normal(&self, face: u32) -> Normal {
        Normal(
            self.rest
                .as_chunks()
                .0
                .get(face as usize)
                .copied()
                .unwrap_or_default(),
        )
    }

    #[inline(always)]
    pub fn color(&self, face: u32) -> u16 {
        self.section::<2>(Section::Colors)
            .get(face as usize)
            .map_or(NO_COLOR, |color| field(color, 0))
    }

    /// A bit for each face whose back can be seen from outside.
    #[inline(always)]
    pub fn open_faces(&self) -> u32 {
        u32::from(u16::from_le_bytes([self.header[7], self.header[8]]))
    }

    /// Whether all of its faces are closed ones that look away from the points within `radius` of
    /// the end of `way`.
    #[inline(always)]
    pub fn faces_away(&self, way: Steps, radius: i32) -> bool {
        let Steps { x, y, z } =
            Steps::new(3, 4, 5).map(|at| i32::from(self.header[at as usize] as i8)) * way;
        let length = Bounds {
            center: way,
            half: way.map(i32::abs),
        }
        .radius();
        x + y + z + i32::from(self.header[6]) * length + 127 * radius < 0
    }
}

#[inline(always)]
fn unpack(packed: &[u8; 2]) -> [usize; 3] {
    let packed = usize::from(field(packed, 0));
    [packed & 31, packed >> 5 & 31, packed >> 10 & 31]
}
