//! Many spheres with their own materials, drawn in place from their baked bytes.

use super::blob::{BakeError, Blob, Format, Grid, Sections, Writer};
use super::quadric::SIDE;
use super::sphere::{Ball, draw_ball, hit_sphere};
use super::{FaceLook, Facet, Fit, Form, Instance, Kind, Look, Occluder, Primitive, Shape};
use crate::bvh::{Bounds, GridRay, Link, Node, Walk, field};
use crate::error::Fault;
use crate::material::{Bsdf, Optics, Record};
use crate::math::{Color, Homogeneous, Number, Point3, Ray, Real, Rgb, Side, Sphere, Vec3, Vector};
use crate::raster::{Frustum, Project, Raster};
use crate::ray::{Beam, Crossing, Query, Wanted};
use crate::texture::{level, share};

/// The centre and the radius in the cube (4 × `f32`), the offset of the material in the table
/// (`u32`) and the colour (3 × `u16`). A part is a member's offset.
type Member = [u8; 26];

/// The table starts with this many bytes that say whether any member reflects or transmits.
const SUMMARY_BYTES: usize = 2;

/// How many of the latest materials a member may share. Looking further would make baking slow.
const SHARED: usize = 64;

const SIGNATURE: [u8; 3] = *b"RTG";

/// Any number of spheres with their materials and a hierarchy, read in place from flash. The whole
/// group is one object, and takes no RAM.
///
/// `raytrace bake` makes groups from scenes of many spheres. A program can also make one itself:
///
/// ```
/// use embedded_raytracer::{Group, Object, Point3};
///
/// let bead = |i| Object::sphere(Point3::new(i as f32, 0.0, 0.0), 0.4);
/// let beads: Vec<Object> = (0..100).map(bead).collect();
/// let mut buffer = vec![0; Group::room(beads.len())];
/// let necklace = Group::new(Group::bake(&beads, &mut buffer)?);
/// let object: Object = Object::solid(&necklace);
/// # Ok::<(), embedded_raytracer::BakeError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Group<'a> {
    blob: Blob<'a>,
}

impl<'a> Group<'a> {
    /// Wraps baked bytes. If they are not a whole group of this version, preparing a frame says so.
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self {
            blob: Blob::new(bytes, SIGNATURE),
        }
    }

    /// The size of the buffer that [`bake`](Self::bake) needs for this many spheres.
    pub fn room(spheres: usize) -> usize {
        format(spheres).room(spheres)
    }

    #[inline(always)]
    fn member(&self, part: u32) -> &'a Member {
        self.blob
            .leaves
            .get(part as usize..)
            .and_then(<[u8]>::first_chunk)
            .unwrap_or(&[0; 26])
    }

    /// A member's centre and radius. Whatever the bytes, it lies about the cube.
    #[inline(never)]
    fn ball<R: Real>(&self, part: u32) -> (Vector<R>, R) {
        let number = |index: usize| {
            let value = R::from_f32(f32::from_le_bytes(self.member(part).as_chunks().0[index]));
            if value.octave() < 0 { value } else { R::ZERO }
        };
        (Vector::new(0, 1, 2).map(number), number(3).abs())
    }

    #[inline(always)]
    fn instance<N: Number>(&self, whole: &Instance<N>, part: u32) -> Instance<N> {
        let (center, radius) = self.ball(part);
        whole.of_ball(&center, radius)
    }

    /// A member in working space, unless the group is stretched.
    #[inline(always)]
    fn sphere<N: Number>(&self, whole: &Instance<N>, part: u32) -> Option<Sphere<N>> {
        let (center, radius) = self.ball(part);
        whole.is_similar.then(|| whole.ball(&center, radius))
    }

    #[inline(never)]
    fn hit_member<N: Number>(
        &self,
        whole: &Instance<N>,
        part: u32,
        query: &Query<N>,
    ) -> Option<Crossing<N>> {
        let query = &Query {
            leaving: query.leaving.filter(|&(left, _)| left == part),
            ..*query
        };
        match self.sphere(whole, part) {
            Some(sphere) => hit_sphere(&sphere, whole.slack, query),
            None => Ball.hit(&self.instance(whole, part), 0, query),
        }
    }

    #[inline(never)]
    fn paint<N: Number>(&self, part: u32, look: &mut Look<N>) {
        let member = self.member(part);
        look.albedo = Rgb::new(10, 11, 12).map(|index| level(field(member, index)));
        let record = self
            .blob
            .table
            .get(u32::from_le_bytes(member.as_chunks().0[4]) as usize..);
        if let Some(record) = record.and_then(<[u8]>::first_chunk) {
            look.bsdf.insert(Bsdf::BLACK).unpack(record);
        }
    }
}

impl<N: Number> Shape<N> for Group<'_> {
    fn fit(&self) -> Result<Fit<'_, N>, Fault> {
        let scatters = self.blob.table.first().is_some_and(|&any| any != 0);
        Ok(Fit {
            optics: scatters.then_some(Optics::FRESNEL),
            ..self.blob.fit(self, Kind::Group)?
        })
    }
}

impl<N: Number> Primitive<N> for Group<'_> {
    fn hit(&self, instance: &Instance<N>, node: u32, query: &Query<N>) -> Option<Crossing<N>> {
        let mut ray = on_grid(instance, &query.ray, [query.near, query.far], N::ZERO);
        let (mut walk, mut best) = (Walk::new(self.blob.nodes, node), None::<Crossing<N>>);
        while let Some((_, node)) = ray.next(&mut walk) {
            let part = Link::leaf(node);
            if query.leaving != Some((part, Side::Outside))
                && ray.passes_near(&Bounds::of(node))
                && let Some(crossing) = self.hit_member(instance, part, query)
                && best.is_none_or(|best| crossing.distance < best.distance)
            {
                best = Some(Crossing { part, ..crossing });
                if query.wanted == Wanted::Any {
                    break;
                }
                ray.shorten(crossing.distance);
            }
        }
        best
    }

    fn look(&self, instance: &Instance<N>, part: u32, point: Vector<N>, look: &mut Look<N>) {
        match self.sphere(instance, part) {
            Some(sphere) => look.normal = sphere.normal_at(point),
            None => Ball.look(&self.instance(instance, part), SIDE, point, look),
        }
        self.paint(part, look);
    }

    fn cover(&self, instance: &Instance<N>, raster: &mut Raster<'_, N>) {
        if raster.starts_inside {
            return raster.trace_all();
        }
        let (frustum, eye) = (
            Frustum::new(&raster.view, &raster.window, 0),
            instance.own_eye(&raster.view.eye),
        );
        let mut walk = Walk::new(self.blob.nodes, 0);
        while let Some((_, node)) = walk.next(|bounds| frustum.touches(bounds)) {
            let (center, radius) = self.ball(Link::leaf(node));
            if !draw_ball(raster, &eye, &center, radius) {
                return raster.trace_all();
            }
            raster.emit(Link::leaf(node));
        }
    }

    fn face(&self, instance: &Instance<N>, part: u32, _: Project<'_>, face: &mut FaceLook<'_, N>) {
        face.form = self
            .sphere(instance, part)
            .map_or(Form::Curved, Form::Sphere);
        self.paint(part, &mut face.look);
    }

    fn facet(
        &self,
        instance: &Instance<N>,
        part: u32,
        eye: &Homogeneous<N::Real>,
    ) -> Option<Facet<N::Real>> {
        Ball.facet(&self.instance(instance, part), SIDE, eye)
    }

    fn graze(&self, instance: &Instance<N>, part: u32, ray: &Ray<N>) -> Option<(N, N::Unit)> {
        match self.sphere(instance, part) {
            Some(sphere) => {
                let (along, half) = sphere.chord(ray);
                let half = half.unwrap_or(N::ZERO);
                Some((along - half, sphere.share(half)))
            }
            None => Ball.graze(&self.instance(instance, part), SIDE, ray),
        }
    }

    fn cluster(&self, instance: &Instance<N>, part: u32) -> (Vector<N>, N) {
        let (center, radius) = self.ball(part);
        let ball = instance.ball(&center, radius);
        (ball.center, ball.radius.confined())
    }

    fn occluders(
        &self,
        instance: &Instance<N>,
        beam: &Beam<N>,
        found: &mut dyn FnMut(Occluder<N>),
    ) {
        // In a skewed cube the beam's widths along two axes may add up.
        let radius = (beam.radius + instance.slack).confined();
        let radius = if instance.is_similar {
            radius
        } else {
            radius + radius.halved(1)
        };
        let ray = on_grid(instance, &beam.axis, [N::ZERO, beam.length], radius);
        let mut walk = Walk::new(self.blob.nodes, 0);
        while let Some((node, leaf)) = ray.next(&mut walk) {
            let (center, radius) = self.ball(Link::leaf(leaf));
            found(Occluder {
                bounds: instance.ball(&center, radius),
                node,
                is_sphere: instance.is_similar,
            });
        }
    }

    fn may_contain(&self, instance: &Instance<N>, point: Vector<N>) -> bool {
        let ray = on_grid(
            instance,
            &Ray::new(point, Vec3::Y.convert()),
            [N::ZERO; 2],
            N::ZERO,
        );
        let point = instance.own_point(point);
        let mut walk = Walk::new(self.blob.nodes, 0);
        core::iter::from_fn(|| ray.next(&mut walk)).any(|(_, leaf)| {
            let (center, radius) = self.ball::<N::Real>(Link::leaf(leaf));
            point.less(&center).normalized().1 < radius
        })
    }
}

#[inline(always)]
fn on_grid<N: Number>(
    instance: &Instance<N>,
    ray: &Ray<N>,
    range: [N; 2],
    radius: N,
) -> GridRay<N> {
    GridRay::new(&instance.aligned(ray), &instance.per_unit, range, radius)
}

fn format(members: usize) -> Format {
    let table_bytes = members
        .saturating_mul(size_of::<Record>())
        .saturating_add(SUMMARY_BYTES);
    Format {
        signature: SIGNATURE,
        leaf_size: 1,
        part_bytes: size_of::<Member>(),
        table_bytes,
    }
}

/// A sphere that is being baked.
pub struct Bead {
    pub center: Point3,
    pub radius: f32,
    pub color: Color,
    pub bsdf: Bsdf<f32>,
}

impl Bead {
    pub const NONE: Self = Self {
        center: Point3::ZERO,
        radius: 0.0,
        color: Color::BLACK,
        bsdf: Bsdf::BLACK,
    };
}

/// Bakes `count` beads, which have been checked.
pub fn bake(
    count: usize,
    bead: impl Fn(usize) -> Bead + Copy,
    buffer: &mut [u8],
) -> Result<&[u8], BakeError> {
    let beads = || (0..count).map(bead);
    let grid = Grid::around(beads().flat_map(|Bead { center, radius, .. }| {
        [center - Vec3::splat(radius), center + Vec3::splat(radius)]
    }))?;
    let items = |items: &mut [Node], _: &mut [u8]| {
        for (index, (item, bead)) in (0..).zip(items.iter_mut().zip(beads())) {
            let center = grid.steps(bead.center).map(|c| c as i32);
            *item = Bounds {
                center,
                half: center.map(|_| grid.length(bead.radius) as i32 + 3),
            }
            .node(Link::Leaf(index));
        }
        count
    };
    let summary = |out: &mut Writer<'_>| {
        out.put(&u16::from(beads().any(|bead| bead.bsdf.scatters)).to_le_bytes())
    };
    format(count).bake(
        buffer,
        &grid,
        count,
        items,
        summary,
        |items, Sections { leaves, table }| {
            let bead = bead(Link::leaf(items.first()?) as usize);
            for steps in grid
                .steps(bead.center)
                .to_array()
                .into_iter()
                .chain([grid.length(bead.radius)])
            {
                leaves.put(&(steps / 32768.0).to_le_bytes());
            }
            leaves.put(&intern(&bead.bsdf.pack(), table).to_le_bytes());
            for channel in bead.color.to_array() {
                leaves.put(&share(channel).to_le_bytes());
            }
            Some(())
        },
    )
}

/// The offset of `record` in the table, to which it is added unless it is there.
fn intern(record: &Record, table: &mut Writer<'_>) -> u32 {
    let known = table.contents().as_rchunks().1.iter().rev();
    let from_end = known.take(SHARED).position(|known| known == record);
    if from_end.is_none() {
        table.put(record);
    }
    (table.written - (from_end.unwrap_or(0) + 1) * record.len()) as u32
}
