//! The shadows of a mesh on itself, those on its small faces, and those on a curved face under it.
//!
//! A search for blockers would cost more than the samples of one face are worth. So faces are
//! gathered as *patches*, a packet of which shares one search. `volumes.rs` tries what it finds.

use heapless::Vec;

use super::volumes::Shading;
use super::{Blockers, Receiver};
use crate::bvh::Steps;
use crate::math::{Number, Plane, Real, Scalar, Side, Unit};
use crate::raster::Window;
use crate::ray::{Beam, HalfSpace, LightView, Packet, Patches, each, rounding, union};
use crate::render::face::FaceView;
use crate::render::mask::Mask;
use crate::render::pipeline::Page;
use crate::render::visibility::{Face, Full, Visibility};
use crate::shape::{Grid, Instance, Kind, MeshFace, Points};

const PATCHES: usize = Patches::BITS as usize;

/// The code of this file. Only a mesh names it.
#[derive(Clone, Copy, Debug)]
pub struct Packets<N: Number> {
    pub(super) on_mesh: OnMesh<N>,
    pub(super) on_curved_face: fn(&mut Receiver<'_, '_, '_, '_, N>, &Window),
}

type OnMesh<N> = for<'f> fn(
    &Page<'_, 'f, N>,
    Blockers<'_, 'f, N>,
    &mut Visibility<'_>,
    &mut Mask,
    usize,
) -> Result<(), Full>;

impl<N: Number> Packets<N> {
    pub const CODE: &'static Self = &Self {
        on_mesh,
        on_curved_face,
    };
}

/// Some samples, whose shadow rays start within `thickness` of the hull of some points.
pub struct Patch<N> {
    pub points: Points<N>,
    pub thickness: N,
    pub samples: Samples,
}

#[derive(Clone, Copy)]
pub enum Samples {
    /// Those of a mesh's face, whose corners are the points. If it is large and flat, `flat.rs`
    /// draws the shadows of other objects on it.
    Face { id: u8, is_large: bool },
    /// One for each point, from this column of this row of the window on.
    Row(i16, u8),
}

impl<N: Number> Patch<N> {
    /// Takes the corners of a face, and tells whether the light may fall on the side that shows.
    #[inline(always)]
    fn set(
        &mut self,
        face: &MeshFace<'_>,
        side: Side,
        grid: &Grid<N>,
        blockers: &Blockers<'_, '_, N>,
    ) -> bool {
        let (instance, light) = (&blockers.receiver.instance, blockers.light);
        grid.place(face, &mut self.points);
        let Some(bulge) = face.bulge(instance, &self.points, side) else {
            let normal = side.normal(face.normal(instance));
            let is_lit = |corner| !normal.dot(light.seen_from(corner).0).is_negative();
            return matches!(self.points[..], [first, _, _, ..] if is_lit(first));
        };
        self.thickness = bulge.height();
        let mut corners = bulge
            .corners
            .iter()
            .take(if light.is_distant { 1 } else { 3 });
        corners.any(|&corner| {
            let up = light.seen_from(corner).0;
            (bulge.normals.iter()).any(|normal| !normal.dot(up).is_negative())
        })
    }
}

/// Marks the shadows on a mesh, whose `first` face is given.
fn on_mesh<'f, N: Number>(
    page: &Page<'_, 'f, N>,
    blockers: Blockers<'_, 'f, N>,
    visibility: &mut Visibility<'_>,
    mask: &mut Mask,
    first: usize,
) -> Result<(), Full> {
    let (object, mut patches) = (blockers.receiver, Vec::<Patch<N>, PATCHES>::new());
    let (grid, Some(mesh)) = (Grid::new(&object.instance), object.primitive.as_mesh()) else {
        return Ok(());
    };
    let rows = rows_of(page, &visibility.window, &object.instance);
    for id in first.. {
        let face = (visibility.faces.get(id))
            .filter(|face| face.object == object.index && usize::from(face.whole) == id);
        let is_last = face.is_none();
        if let Some(face) = face.filter(|face| face.shows() && !blockers.shut_in(face))
            && let Some(own) = mesh.face_of(face.part)
        {
            let (count, is_large) = (patches.len(), !(face.is_small() || own.is_smooth()));
            let _ = patches.push(Patch {
                points: Vec::new(),
                thickness: N::ZERO,
                samples: Samples::Face {
                    id: id as u8,
                    is_large,
                },
            });
            if !patches[count].set(&own, face.side(), &grid, &blockers) {
                patches.truncate(count);
            }
        }
        if patches.is_full() || is_last {
            let job = Job {
                page,
                blockers,
                visibility,
                rows: &rows,
            };
            for number in each(job.shade(&patches, mask)) {
                if let Samples::Face { id, .. } = patches[number].samples {
                    let face = visibility.faces[usize::from(id)];
                    visibility.mark(&face, mask, blockers.mark)?;
                }
            }
            patches.clear();
        }
        if is_last {
            break;
        }
    }
    mask.clear();
    Ok(())
}

/// The two half spaces that have in common what the rows of a window show of an object.
#[inline(never)]
fn rows_of<N: Number>(
    page: &Page<'_, '_, N>,
    window: &Window,
    object: &Instance<N>,
) -> [HalfSpace<N>; 2] {
    let ([_, y, w, _], bounds) = (&page.camera.view.rows, &object.bounds);
    let spare = rounding(bounds.center) + bounds.radius.halved(N::PRECISION) + object.slack;
    [(window.top, false), (window.bottom, true)].map(|(row, is_bottom)| {
        // Half a sample beyond the outermost ones.
        let Plane { normal, offset } = y.add_scaled(w, N::Real::from_q15((1 - 2 * row) << 14));
        let (normal, length) = normal.normalized();
        let (normal, offset) = (normal.cast(), (-offset / length).cast::<N>().confined());
        let mut side = HalfSpace { normal, offset }.flipped_if(is_bottom);
        side.offset = side.offset - spare;
        side
    })
}

/// Adds the shadows of meshes on a window of a curved face to its mask.
fn on_curved_face<N: Number>(receiver: &mut Receiver<'_, '_, '_, '_, N>, window: &Window) {
    let (page, blockers, visibility) = (receiver.view.page, receiver.blockers, receiver.visibility);
    let job = Job {
        page,
        blockers,
        visibility,
        rows: &[],
    };
    // The stack is deeper here than for a mesh's own faces.
    let (mut patches, mut part) = (Vec::<Patch<N>, 24>::new(), *window);
    // A cell at a time, so that a packet is not long and thin.
    while part.left < window.right {
        part.right = window.right.min(page.cell_start(part.left, 16) + 16);
        receiver.for_each_run(&part, &mut |receiver, y, mut run| {
            while !run.is_empty() {
                let end = run.end.min(page.cell_start(run.start, 4) + 4);
                if patches.is_full() {
                    job.shade(&patches, receiver.mask);
                    patches.clear();
                }
                let _ = patches.push(Patch {
                    points: (run.start..end).map(|x| receiver.point(x, y)).collect(),
                    thickness: N::ZERO,
                    samples: Samples::Row(run.start as i16, (y - visibility.window.top) as u8),
                });
                run.start = end;
            }
        });
        part.left = part.right;
    }
    job.shade(&patches, receiver.mask);
}

/// What the packets of one object share under one light.
pub struct Job<'j, 'p, 'f, N: Number> {
    pub page: &'j Page<'p, 'f, N>,
    pub blockers: Blockers<'j, 'f, N>,
    pub visibility: &'j Visibility<'j>,
    /// Only the part of a patch within these shows.
    rows: &'j [HalfSpace<N>],
}

impl<'j, 'f, N: Number> Job<'j, '_, 'f, N> {
    /// The face of a patch, that face in its mesh, and the eye's side of its plane.
    #[inline(never)]
    pub fn face_of(&self, patch: &Patch<N>) -> Option<(&'j Face, MeshFace<'f>, HalfSpace<N>)> {
        let (object, Samples::Face { id, is_large }) = (self.blockers.receiver, patch.samples)
        else {
            return None;
        };
        let face = self.visibility.faces.get(usize::from(id))?;
        let own = object.primitive.as_mesh()?.face_of(face.part)?;
        // Across a large face, the few bits of a baked normal would show.
        let plane = if is_large {
            let Plane { normal, offset } = FaceView::plane_of(self.page, object, face.part)?;
            let (normal, offset) = (normal.cast(), -offset.cast::<N>());
            HalfSpace { normal, offset }
        } else {
            let normal = face.side().normal(own.normal(&object.instance));
            HalfSpace::above(*patch.points.first()?, normal, N::ZERO)
        };
        Some((face, own, plane))
    }

    /// Adds the blocked samples of some patches to `mask`, and gives those that have any.
    #[inline(never)]
    fn shade(&self, all: &[Patch<N>], mask: &mut Mask) -> Patches {
        let (mut done, mut shaded, blockers) = (0, 0, &self.blockers);
        let mut packet = Packet::EMPTY;
        while let Some(patches @ [_, ..]) = all.get(done..) {
            let (count, beam) = self.fill(&mut packet, patches);
            let (patches, open) = (&patches[..count], Patches::MAX >> (PATCHES - count));
            let mut shading = Shading {
                job: self,
                mask,
                patches,
                open,
                shaded: 0,
            };
            (self.page.frame).objects_along(&beam, blockers.set, &mut |blocker| {
                let is_wanted = |patch: &Patch<N>| match patch.samples {
                    Samples::Face { is_large, .. } => !is_large,
                    Samples::Row(..) => blocker.instance.kind == Kind::Mesh,
                };
                let among = match blocker.index == blockers.receiver.index {
                    true => open * u32::from(blocker.instance.kind == Kind::Mesh),
                    false => {
                        (patches.iter()).rfold(0, |bits, it| bits << 1 | u32::from(is_wanted(it)))
                    }
                };
                if shading.open & among != 0 && blockers.has(blocker) {
                    shading.add_shadow(blocker, among, &packet, beam.radius);
                }
            });
            shaded |= shading.shaded << done;
            done += count;
        }
        shaded
    }

    /// Puts as many patches in a packet as one view can hold. Gives their number, and their beam.
    #[inline(never)]
    fn fill(&self, packet: &mut Packet<N>, patches: &[Patch<N>]) -> (usize, Beam<N>) {
        let (light, receiver) = (self.blockers.light, &self.blockers.receiver.instance);
        let (mut origin, mut extents) = (patches[0].points[0], Vec::<_, PATCHES>::new());
        let (mut up, mut height) = light.seen_from(origin);
        let halvings = light.place.w.octave().unsigned_abs().min(31);
        for is_retry in [false, true] {
            // Rounding may put a lamp that lies on the face just under it.
            let lamp = (!light.is_distant).then(|| (height.to_i32().max(0), halvings));
            packet.view = LightView::new(origin, up, lamp);
            for patch in patches {
                let extent = packet
                    .view
                    .extent(&patch.points, patch.thickness, self.rows);
                if !packet.view.is_below(extent[1].z, 1) {
                    break;
                }
                let _ = extents.push(extent);
            }
            // A face that reaches past a lamp is seen from straight above.
            if extents.is_empty()
                && !is_retry
                && halvings == 0
                && let Some((_, _, plane)) = self.face_of(&patches[0])
            {
                let lamp = origin + up.with_length(height);
                (up, height) = (plane.normal, plane.height(lamp));
                origin = lamp - up.with_length(height);
            } else {
                break;
            }
        }
        let (center, radius) = match extents.iter().copied().reduce(union) {
            Some(whole) => packet.view.ball(whole),
            None => {
                (packet.view, _) = (LightView::BLIND, extents.push([Steps::splat(0); 2]));
                (receiver.bounds.center, receiver.bounds.radius)
            }
        };
        packet.fill(&mut extents);
        let margin = rounding(center) + receiver.slack;
        (extents.len(), light.beam(center, radius + margin))
    }
}
