//! Scenes of every part that the core has, sound or not.

use bumpalo::Bump;
use embedded_raytracer::math::{Rgb, Scalar, Unit, Vector};
use embedded_raytracer::{
    Background, Camera, Chord, Color, Cone, Crossings, CubeShape, Cuboid, Cylinder, Disc, Face,
    Group, Image, Light, Material, Mesh, Number, Object, PaintedFace, PaletteImage, Panorama,
    Point3, Scene, Shape, Shot, Texels, Texture, Transfer, Transform, Triangle, Vec3, Wrap,
};

use super::dice::Dice;

/// A shape of a user's own.
#[derive(Debug)]
struct Pipe;

impl CubeShape for Pipe {
    fn crossings<N: Number>(&self, chord: &Chord<N>, found: &mut Crossings<N>) {
        // x² + z² = 1. The chord ends at the cube, and so does the pipe.
        let weights = Vector::new(Unit::ONE, Scalar::ZERO, Unit::ONE);
        for along in chord.quadric(Vector::ZERO, weights, Unit::ONE) {
            if chord.at(along).y.abs() <= Unit::ONE {
                found.add(along, 0);
            }
        }
    }

    fn normal<N: Number>(&self, at: Vector<N::Unit>, _face: u32) -> Vector<N::Unit> {
        Vector::new(at.x, Scalar::ZERO, at.z)
    }
}

impl Dice<'_> {
    pub fn scene<'a, N: Number>(&mut self, arena: &'a Bump) -> Scene<'a, N> {
        let (camera, image) = (self.camera(), self.image());
        let count = self.pick(&[1, 2, 2, 3, 3, 4, 6, 0, 2, 3, 5, 9, 32, 33]);
        let objects = arena.alloc_slice_fill_with(count, |_| self.object(arena));
        let count = self.pick(&[1, 0, 1, 1, 2, 2, 3, 5, 9, 1, 2, 4, 33]);
        let lights = arena.alloc_slice_fill_with(count, |_| self.light());
        let background = match self.byte() % 5 {
            0 => Background::DEFAULT,
            1 => Background::Solid(self.color()),
            2 => Background::gradient(self.color(), self.color()),
            3 => Background::Custom(arena.alloc(Panorama::new(self.picture()))),
            _ => Background::Custom(arena.alloc(self.paint::<N>())),
        };
        let ambient = self.color();
        self.tell((&lights, ambient, background));
        let scene = Scene::new(self.tell(camera), objects, lights)
            .with_ambient(ambient)
            .with_background(background)
            .with_image(self.tell(image));
        let (exposure, way) = (self.float_like(&[2.0, 0.1, 50.0]), self.byte() % 12);
        match self.tell(("tone and outline", way, exposure)).1 {
            8 => scene.with_exposure(exposure),
            9 => scene.with_exposure(exposure).with_roll_off(),
            10 | 11 => scene.with_outline(self.color()),
            _ => scene,
        }
    }

    /// A picture that may have no texels, a ragged last row, or indices beyond its palette.
    fn picture(&mut self) -> PaletteImage<'static> {
        let indices = self.pick(&[&[0, 1, 1, 0, 200, 1][..], &[0], &[]]);
        let width = self.count_like(&[2, 1, 3, 4, 0]);
        let [across, down] =
            [(); 2].map(|()| self.pick(&[Wrap::Repeat, Wrap::Clamp, Wrap::Mirror]));
        let picture = PaletteImage::new(width, indices, &[255, 0, 90, 3, 255, 255]);
        self.tell(picture.with_wrap(across, down))
    }

    fn camera(&mut self) -> Camera {
        let target = self.point() * 0.25;
        let position = self.edge(Vec3::Z) * self.pick(&[4.0, 4.0, 1.0]);
        let camera = Camera::look_at(position, target);
        match self.byte() % 8 {
            0..4 => camera.with_fov(self.float_like(&[60.0, 90.0, 20.0, 0.01, 150.0, 179.99])),
            4 => camera.with_up(self.direction()),
            5 | 6 => camera.orthographic(4.0 * self.length()),
            _ => Camera::viewport(position, target, self.edge(Vec3::X), self.edge(Vec3::Y)),
        }
    }

    fn image(&mut self) -> Image {
        let sides = [24, 1, 2, 7, 16, 33, 64, 240, Image::MAX_SIDE];
        let image = Image::new(self.count_like(&sides), self.count_like(&sides));
        // The greatest numbers of samples and of bounces together would take too long.
        let (samples, bounces) = match self.byte() % 64 {
            0..40 => (1, self.count_like(&[3, 0, 1, 2, 5])),
            40..48 => (1, Image::MAX_BOUNCES),
            48..63 => (self.count_like(&[2, 2, 3]), self.pick(&[1, 0, 3])),
            _ => (Image::MAX_SAMPLES, 1),
        };
        let image = image
            .with_samples(samples)
            .with_bounces(bounces)
            .with_transfer(self.pick(&[Transfer::Srgb, Transfer::Linear]));
        self.pick(&[image, image, image, image.with_transparent_background()])
    }

    fn light(&mut self) -> Light {
        let light = match self.byte() % 2 {
            0 => Light::point(self.point() * self.pick(&[1.0, 4.0, 1e4]), self.color()),
            _ => Light::distant(self.direction(), self.color()),
        };
        let soft = light.with_radius(self.length());
        let angles = [[10.0, 0.0, 45.0], [50.0, 45.0, 180.0]].map(|it| self.float_like(&it));
        let spot = light.with_spot(self.direction(), angles[0], angles[1]);
        self.pick(&[
            light,
            light,
            light.without_shadows(),
            spot,
            soft,
            light.with_falloff(),
            soft.with_falloff(),
        ])
    }

    pub fn object<'a, N: Number>(&mut self, arena: &'a Bump) -> Object<'a, N> {
        let point = self.point();
        let mut object = match self.byte() % 8 {
            0..3 => Object::sphere(point, self.length()),
            3 => Object::plane(point, self.direction()),
            4 => Object::quad(point, self.edge(Vec3::X) * 3.0, self.edge(Vec3::Y) * 3.0),
            _ => Object::solid(self.shape(point, arena)),
        };
        if self.one_in(4) {
            object = object.with_transform(self.transform());
        }
        let material = self.material(arena);
        self.tell(object.with_material(material))
    }

    fn shape<'a, N: Number>(&mut self, at: Point3, arena: &'a Bump) -> &'a dyn Shape<N> {
        let (reach, radius) = (self.edge(Vec3::splat(1.1)), self.length());
        match self.byte() % 8 {
            7 => self.tell(&Pipe),
            0 => arena.alloc(self.tell(Cuboid::new(at, at + reach))),
            1 => arena.alloc(self.tell(Cylinder::new(at, at + reach, radius))),
            2 => arena.alloc(self.tell(Cone::new(at, at + reach, radius))),
            3 => arena.alloc(self.tell(Disc::new(at, reach, radius))),
            4 => {
                let triangle = Triangle::new(at, at + reach, self.point());
                arena.alloc(self.tell(triangle))
            }
            5 => arena.alloc(self.mesh(arena)),
            _ => arena.alloc(self.group::<N>(arena)),
        }
    }

    fn mesh<'a>(&mut self, arena: &'a Bump) -> Mesh<'a> {
        let count = self.pick(&[1, 2, 4, 9, 20]);
        let faces = Vec::from_iter((0..count).map(|_| Face {
            normals: self.one_in(3).then(|| [(); 3].map(|()| self.direction())),
            color: self.one_in(3).then(|| self.count_like(&[0, 1]) as u16),
            ..Face::new(self.point(), self.point(), self.point())
        }));
        let palette = [self.color(), self.color()];
        self.tell((&faces, palette));
        if self.one_in(3) {
            return self.painted_mesh(&faces, &palette, arena);
        }
        let mut buffer = vec![0; self.room(Mesh::room(count))];
        let baked = Mesh::bake(&faces, &palette, &mut buffer);
        Mesh::new(self.stored(baked.unwrap_or_default(), arena))
    }

    fn painted_mesh<'a>(&mut self, faces: &[Face], palette: &[Color], arena: &'a Bump) -> Mesh<'a> {
        let faces = Vec::from_iter(faces.iter().map(|&face| {
            let places =
                [[(); 2]; 3].map(|uv| uv.map(|()| self.float_like(&[0.0, 1.0, -7.9, 7.9])));
            PaintedFace {
                face,
                colors: self.one_in(2).then(|| [(); 3].map(|()| self.color())),
                texture: self.one_in(2).then(|| (self.pick(&[0, 0, 1]), places)),
            }
        }));
        let mut buffer = vec![0; self.room(Mesh::room_painted(faces.len()))];
        let baked = Mesh::bake_painted(self.tell(&faces), palette, &mut buffer);
        let mesh = Mesh::new(self.stored(baked.unwrap_or_default(), arena));
        mesh.painted(arena.alloc([self.picture()]))
    }

    fn group<'a, N: Number>(&mut self, arena: &'a Bump) -> Group<'a> {
        let count = self.pick(&[1, 2, 5, 12]);
        let spheres = Vec::from_iter((0..count).map(|_| {
            let plain = Material::matte(Color::splat(0.5)).with_reflect(self.share());
            let any = Object::sphere(self.point(), self.length()).with_material(self.finish());
            let accepted = Group::accepts::<N>(&any);
            if accepted {
                any
            } else {
                any.with_material(plain)
            }
        }));
        let mut buffer = vec![0; self.room(Group::room(count))];
        let baked = Group::bake(self.tell(&spheres), &mut buffer);
        Group::new(self.stored(baked.unwrap_or_default(), arena))
    }

    /// The length of a buffer: mostly what is `needed`, and otherwise less.
    pub fn room(&mut self, needed: usize) -> usize {
        needed.min(self.count_like(&[needed as u32]) as usize)
    }

    /// Baked bytes as they come back from flash: sometimes cut short or damaged.
    fn stored<'a>(&mut self, baked: &[u8], arena: &'a Bump) -> &'a [u8] {
        let bytes = arena.alloc_slice_copy(&baked[..self.room(baked.len())]);
        while !bytes.is_empty() && self.one_in(8) {
            let at = usize::from(u16::from_le_bytes([self.byte(), self.byte()])) % bytes.len();
            bytes[at] = self.byte();
            self.tell(("damaged baked byte", at, bytes[at]));
        }
        bytes
    }

    fn transform(&mut self) -> Transform {
        if self.one_in(4) {
            return Transform::from_axes([(); 3].map(|()| self.direction()), self.point());
        }
        let factors = [(); 3].map(|()| self.float_like(&[1.0, 1.0, 2.0, 0.3, -1.0, 0.001]));
        let angles = [(); 3].map(|()| self.float_like(&[0.0, 90.0, 45.0, 17.0, -200.0]));
        Transform::IDENTITY
            .scaled(self.pick(&[Vec3::splat(factors[0]), Vec3::from(factors)]))
            .rotated_x(angles[0])
            .rotated_y(angles[1])
            .rotated_z(angles[2])
            .translated(self.point() * 0.5)
    }

    fn share(&mut self) -> f32 {
        self.float_like(&[0.0, 0.0, 0.0, 0.5, 1.0, 0.1])
    }

    /// A material of one colour.
    fn finish<'a, N: Number>(&mut self) -> Material<'a, N> {
        let material = Material::matte(self.color())
            .with_specular(self.share(), self.float_like(&[32.0, 1.0, 0.5, 5000.0]))
            .with_reflect(self.share())
            .with_transmit(self.share(), self.float_like(&[1.5, 1.0, 0.5, 2.4]))
            .with_roughness(self.share());
        match self.byte() % 8 {
            0..5 => material,
            5 => material.with_emit(self.color()),
            6 => material.with_metal(),
            _ => material.with_fresnel(),
        }
    }

    fn material<'a, N: Number>(&mut self, arena: &'a Bump) -> Material<'a, N> {
        let material = self.finish();
        match self.byte() % 12 {
            0..4 => material,
            4 | 5 => Material::matte(self.color()),
            6 => Material::matte(self.color()).with_checker(self.color(), self.length()),
            7 | 8 => material.with_checker(self.color(), self.length()),
            9 => Material::NORMALS,
            10 => material.with_pattern(arena.alloc(self.paint::<N>())),
            _ => {
                let texels = Texels::new(&[200; 18], self.pick(&[2, 1, 3, 7, 0]));
                let map = self.pick(&[Texture::flat, Texture::globe, Texture::wrapped]);
                material.with_pattern(arena.alloc(self.tell(map(texels))))
            }
        }
    }

    /// A user's own pattern or sky, which may give any colour.
    fn paint<N: Number>(&mut self) -> impl Fn(Vector<N::Unit>) -> Rgb<N::Level> + use<N> {
        let colors = [self.color(), self.color()];
        let colors = self.tell(colors).map(|color| color.map(Scalar::from_f32));
        move |at| colors[usize::from(at.x.is_negative())]
    }

    pub fn shot(&mut self) -> Shot {
        // Any number of paths between these few and too many would take too long.
        let paths = self.count_like(&[1, 2, 5]);
        let shot = Shot::new(if paths > Shot::MAX_PATHS {
            paths
        } else {
            paths % 8
        });
        let lens = shot.with_lens(self.length(), self.length());
        let exposed = shot.with_exposure(self.float_like(&[2.0, 0.1]));
        let shot = self.pick(&[shot, lens, exposed, exposed.with_roll_off()]);
        self.tell(shot)
    }
}
