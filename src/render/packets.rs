//! The part of the shadow stage that traces samples in packets.

use heapless::Vec;

use super::face::FaceView;
use super::mask::Mask;
use super::pipeline::Page;
use super::shadow::Blockers;
use super::visibility::{Face, Full, Visibility, Wants};
use crate::frame::Placed;
use crate::light::Emitter;
use crate::math::{Number, Ray, Side, Unit};
use crate::raster::Run;
use crate::ray::{Packet, Query, Rays, Wanted, for_each_ray, rounding};
use crate::shape::{Form, Kind};

/// Marks the shadows that faces still [want](Wants) under the light with this index.
#[inline(never)]
pub fn trace<N: Number>(
    page: &Page<'_, '_, N>,
    (index, light): (usize, &Emitter<N>),
    visibility: &mut Visibility<'_>,
    mask: &mut Mask,
) -> Result<(), Full> {
    for faces in visibility.faces.chunk_by(|a, b| {
        (a.object, a.wants == Wants::Meshes) == (b.object, b.wants == Wants::Meshes)
    }) {
        if let Some(face) = faces.iter().find(|face| face.wants != Wants::None)
            && let Some(object) = page.frame.objects.get(face.object as usize)
        {
            let packet = Packet {
                points: Vec::new(),
                open: 0,
                margin: N::ZERO,
            };
            let mut packer = Packer {
                packet,
                samples: Vec::new(),
                wants: face.wants,
                light,
                blockers: Blockers::of(object, index, light),
                mask,
                view: FaceView::new(page, object),
            };
            for face in faces.iter().filter(|face| face.wants != Wants::None) {
                packer.add(face, visibility);
            }
            packer.flush();
        }
    }
    for number in 0..visibility.faces.len() {
        let face = visibility.faces[number];
        if core::mem::take(&mut visibility.faces[number].wants) != Wants::None {
            visibility.mark(&face, mask, 1 << index)?;
        }
    }
    mask.clear();
    Ok(())
}

/// Gathers the samples of one object's faces.
struct Packer<'k, 'p, 'f, N: Number> {
    wants: Wants,
    light: &'k Emitter<N>,
    blockers: Blockers<'k, 'f, N>,
    mask: &'k mut Mask,
    view: FaceView<'p, 'f, N>,
    /// The column and the row of each point.
    samples: Vec<[i16; 2], { Rays::BITS as usize }>,
    packet: Packet<N>,
}

impl<'f, N: Number> Packer<'_, '_, 'f, N> {
    #[inline(never)]
    fn add(&mut self, face: &Face, visibility: &Visibility<'_>) {
        self.view.turn_to(face, None);
        if let Form::Flat(point) = self.view.whole.form {
            // A smooth face that looks only a little away from the light may yet catch it.
            let least = Unit::from_q15(if self.view.whole.is_smooth {
                -24_000
            } else {
                0
            });
            if self
                .view
                .whole
                .look
                .normal
                .dot(self.light.seen_from(point).0)
                < least
            {
                return;
            }
        }
        for span in visibility.spans_of(face) {
            let y = visibility.window.top + i32::from(span.row);
            for x in span.start..span.end {
                let point = if self.view.is_flat() {
                    self.view.flat_point(x, y)
                } else {
                    self.view.surface(x, y, &mut None).point
                };
                let _ = (
                    self.packet.points.push(point),
                    self.samples.push([x as i16, y as i16]),
                );
                if self.samples.is_full() {
                    self.flush();
                }
            }
        }
    }

    #[inline(never)]
    fn flush(&mut self) {
        if self.samples.is_empty() {
            return;
        }
        let (object, all) = (
            self.view.object,
            Rays::MAX >> (Rays::BITS as usize - self.samples.len()),
        );
        // The margin does not depend on which points share a packet.
        let bounds = &object.instance.bounds;
        let error = |center, radius: N| rounding(center) + radius.halved(N::PRECISION);
        let own_error = error(bounds.center, bounds.radius);
        (self.packet.open, self.packet.margin) = (all, own_error + object.instance.slack);
        let (center, radius) = self.packet.ball();
        self.view.page.frame.objects_along(
            &self.light.beam(center, radius),
            self.blockers.set,
            &mut |blocker| {
                if self.packet.open != 0
                    && self.blockers.has(blocker)
                    && (self.wants == Wants::All || blocker.instance.kind == Kind::Mesh)
                {
                    // It matters only near both, and the ground may reach far beyond the blocker.
                    let near = &blocker.instance.bounds;
                    self.packet.margin =
                        own_error.min(error(near.center, near.radius)) + object.instance.slack;
                    let sides = self.blockers.sides(blocker);
                    if blocker
                        .primitive
                        .shade(
                            &blocker.instance,
                            &self.light.place,
                            sides,
                            &mut self.packet,
                        )
                        .is_none()
                    {
                        self.cast_one_by_one(blocker);
                    }
                }
            },
        );
        for_each_ray(all & !self.packet.open, |ray| {
            let [x, y] = self.samples[ray].map(i32::from);
            self.mask.add(y, Run::new(x, x + 1));
        });
        self.samples.clear();
        self.packet.points.clear();
    }

    #[inline(never)]
    fn cast_one_by_one(&mut self, blocker: &Placed<'f, N>) {
        let object = self.view.object;
        for_each_ray(self.packet.open, |ray| {
            let point = self.packet.points[ray];
            let (direction, distance) = self.light.seen_from(point);
            let mut query = Query::from_surface(
                Ray::new(point, direction),
                object.instance.slack,
                self.light.shadow_length(distance),
                Wanted::Any,
            );
            query.leaving = (blocker.index == object.index && !object.surrounds_eye)
                .then_some((u32::MAX, Side::Outside));
            if blocker.hit(0, &query).is_some() {
                self.packet.open &= !(1 << ray);
            }
        });
    }
}
