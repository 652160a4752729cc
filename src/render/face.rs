//! The surface that a face shows at each of its samples.

use super::pipeline::Page;
use super::shade::Place;
use super::visibility::Face;
use crate::frame::{Hit, Placed};
use crate::integrator::Surface;
use crate::material::Bsdf;
use crate::math::{Number, Plane, Rgb, Scalar, Side, Sphere, Vector, apart};
use crate::raster::Project;
use crate::ray::Crossing;
use crate::shape::{FaceLook, Form, Look};

/// One face, made ready to be looked at many times.
pub struct FaceView<'p, 'f, N: Number> {
    pub page: &'p Page<'p, 'f, N>,
    pub object: &'f Placed<'f, N>,
    pub part: u32,
    pub side: Side,
    pub is_traced: bool,
    /// Whether the directions of its rays are wanted.
    pub needs_directions: bool,
    /// Its normals are on the eye's side.
    pub whole: FaceLook<'f, N>,
    /// That normal times a point of a flat face.
    offset: N,
}

impl<'p, 'f, N: Number> FaceView<'p, 'f, N> {
    /// A view of no face yet.
    #[inline(always)]
    pub fn new(page: &'p Page<'p, 'f, N>, object: &'f Placed<'f, N>) -> Self {
        let whole = FaceLook {
            needs_points: true,
            is_smooth: false,
            form: Form::Curved,
            look: Look::new(Rgb::BLACK),
            normals: None,
            paint: None,
        };
        Self {
            page,
            object,
            part: 0,
            side: Side::Outside,
            is_traced: false,
            needs_directions: true,
            whole,
            offset: N::ZERO,
        }
    }

    /// Turns to a face of its object.
    #[inline(always)]
    pub fn turn_to(&mut self, face: &Face, project: Project<'_>) {
        let (object, whole) = (self.object, &mut self.whole);
        (self.part, self.side, self.is_traced) = (face.part, face.side(), face.is_traced());
        whole.is_smooth = false;
        whole.form = Form::Curved;
        whole.normals = None;
        whole.paint = None;
        whole.look.albedo = object.albedo;
        whole.look.bsdf = None;
        if face.is_traced() {
            self.part = 0;
        } else {
            object
                .primitive
                .face(&object.instance, face.part, project, whole);
        }
        match whole.form {
            Form::Flat(point) => {
                if self.side == Side::Inside {
                    whole.turn_over();
                }
                if whole.needs_points {
                    self.offset = N::along(point, whole.look.normal);
                }
            }
            _ => self.side = Side::Outside,
        }
    }

    #[inline(always)]
    pub fn bsdf(&self) -> &Bsdf<N> {
        self.whole.look.bsdf.as_ref().unwrap_or(&self.object.bsdf)
    }

    /// Whether it is a curved mirror or glass that shows only the highlights of the lights. Few of its
    /// samples have one, so those cast their own shadow rays.
    #[inline(always)]
    pub fn traces_own_shadows(&self) -> bool {
        let bsdf = self.bsdf();
        !bsdf.is_diffuse
            && bsdf.is_shiny
            && bsdf.scatters
            && self.page.frame.setting.image.bounces > 0
            && !self.is_flat()
            && !self.is_traced
    }

    /// A number that the flat faces of an object share if they are shaded in the same way, or else 0.
    #[inline(always)]
    pub fn kind(&self) -> u32 {
        let whole = &self.whole;
        u32::from(self.is_flat())
            * (1 + 2 * u32::from(whole.normals.is_some()) + 4 * u32::from(whole.paint.is_some()))
    }

    /// Whether its normals or its paint vary.
    #[inline(always)]
    pub fn has_gradients(&self) -> bool {
        self.whole.normals.is_some() || self.whole.paint.is_some()
    }

    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        matches!(self.whole.form, Form::Flat(_))
    }

    /// The plane of a flat face, with its normal on the eye's side.
    #[inline(always)]
    pub fn plane(&self) -> Option<Plane<N::Real>> {
        Self::plane_of(self.page, self.object, self.part)
    }

    /// The same for any part.
    #[inline(never)]
    pub fn plane_of(
        page: &Page<'_, '_, N>,
        object: &Placed<'_, N>,
        part: u32,
    ) -> Option<Plane<N::Real>> {
        let eye = &page.camera.view.eye;
        let plane = object.primitive.facet(&object.instance, part, eye)?.plane;
        Some(if plane.at_homogeneous(eye).is_negative() {
            plane.flipped()
        } else {
            plane
        })
    }

    /// The point that a sample shows of a flat face.
    #[inline(always)]
    pub fn flat_point(&self, x: i32, y: i32) -> Vector<N> {
        self.page
            .camera
            .point_on(x, y, self.whole.look.normal, self.offset)
    }

    /// What is the same all over the face.
    #[inline(always)]
    pub fn uniform(&self) -> Surface<'_, 'f, N> {
        Surface {
            point: Vector::ZERO,
            normal: self.whole.look.normal,
            albedo: self.whole.look.albedo,
            bsdf: self.bsdf(),
            object: self.object,
            part: self.part,
            side: self.side,
            true_normal: None,
            cell: 0,
        }
    }

    /// How steeply a ray from the eye rises from the plane of a flat face.
    #[inline(never)]
    fn rise(&self, x: i32, y: i32) -> N {
        N::along(self.page.camera.on_film(x, y), self.whole.look.normal)
    }

    /// Whether a ray never meets the plane of a flat face.
    #[inline(always)]
    pub fn is_beyond_horizon(&self, at: &Place) -> bool {
        !(at.is_covered || self.page.camera.is_parallel || self.rise(at.x, at.y).is_negative())
    }

    /// See [`Shader::nears_horizon`](super::shade::Shader::nears_horizon).
    #[inline(never)]
    pub fn nears_horizon(&self, &Place { x, y, .. }: &Place, [columns, rows]: [i32; 2]) -> bool {
        let rise = self.rise(x, y);
        let change = |x: i32, y: i32| (self.rise(x, y) - rise).abs().halved(6);
        change(x + 1, y).times(columns) + change(x, y + 1).times(rows) > -rise.halved(6)
    }

    /// Makes a [uniform](Self::uniform) surface that at a sample of a flat face, and gives the
    /// direction of its ray.
    #[inline(always)]
    pub fn on_flat<'s>(
        &'s self,
        x: i32,
        y: i32,
        surface: &mut Surface<'s, 'f, N>,
    ) -> Vector<N::Unit> {
        let whole = &self.whole;
        if whole.needs_points {
            surface.point = self.flat_point(x, y);
        }
        if let Some(normals) = &whole.normals {
            surface.normal = N::normalize(normals.at(x, y).map(N::from_i32)).0;
            surface.true_normal = Some(&whole.look.normal);
        }
        if let Some((weights, paint)) = &whole.paint {
            surface.albedo *= paint.at::<N>(weights.at(x, y));
        }
        match self.needs_directions {
            true => self.page.camera.ray(x, y).direction,
            false => Vector::ZERO,
        }
    }

    /// The same for a sphere, unless the ray passes by.
    #[inline(always)]
    pub fn on_sphere(
        &self,
        sphere: &Sphere<N>,
        at: &Place,
        surface: &mut Surface<'_, 'f, N>,
    ) -> Option<Vector<N::Unit>> {
        let ray = self.page.camera.ray(at.x, at.y);
        let (along, half) = sphere.chord(&ray);
        surface.point = ray.at(along - half.or(at.is_covered.then_some(N::ZERO))?);
        surface.normal = sphere.normal_at(surface.point);
        Some(ray.direction)
    }

    /// The same for any face. A chequer or pattern is only on the surface if the form is curved.
    #[inline(never)]
    pub fn on_any<'s>(
        &'s self,
        at: &Place,
        look: &'s mut Option<Look<N>>,
        surface: &mut Surface<'s, 'f, N>,
    ) -> Option<Vector<N::Unit>> {
        let sphere = match &self.whole.form {
            Form::Flat(_) if self.is_beyond_horizon(at) => return None,
            Form::Flat(_) => return Some(apart(|| self.on_flat(at.x, at.y, surface))),
            Form::Curved => return self.on_curve(at, look, surface),
            Form::Sphere(sphere) => return apart(|| self.on_sphere(sphere, at, surface)),
            Form::Ground(sphere) => sphere,
        };
        let ray = self.page.camera.ray(at.x, at.y);
        let (entry, exit) = sphere.crossings_nearby(&{ ray });
        surface.point = ray.at(entry);
        surface.normal = sphere.normal_at(surface.point);
        (at.is_covered || (entry < exit && !entry.is_negative())).then_some(ray.direction)
    }

    /// The surface at a sample that the face covers.
    #[inline(always)]
    pub fn surface<'s>(
        &'s self,
        x: i32,
        y: i32,
        look: &'s mut Option<Look<N>>,
    ) -> Surface<'s, 'f, N> {
        let mut surface = self.uniform();
        self.on_any(&Place::covered(x, y), look, &mut surface);
        surface
    }

    /// Asks the shape itself.
    #[inline(never)]
    fn on_curve<'s>(
        &'s self,
        at: &Place,
        look: &'s mut Option<Look<N>>,
        surface: &mut Surface<'s, 'f, N>,
    ) -> Option<Vector<N::Unit>> {
        let (object, query) = (self.object, self.page.camera.query(at.x, at.y));
        let crossing = match self.is_traced {
            true => object.hit(0, &query),
            false => object
                .primitive
                .graze(&object.instance, self.part, &query.ray)
                .map(|(distance, cosine)| Crossing::new(distance, cosine, self.part)),
        };
        let crossing = match crossing {
            Some(crossing) if at.is_covered || !crossing.cosine.is_zero() => crossing,
            _ => at
                .is_covered
                .then_some(Crossing::new(N::ZERO, Scalar::ZERO, self.part))?,
        };
        *surface = self
            .page
            .frame
            .surface_apart(&query.ray, Hit { object, crossing }, look);
        Some(query.ray.direction)
    }
}
