//! Finding the shares of a few inks whose mean is nearest to a colour.

use super::mix::{Mix, WHOLE, largest};
use super::wedge::{Place, Wedge};
use crate::math::Rgb;

/// Each step corrects the largest error that is left. Most colours need none.
const MAX_STEPS: usize = 16;

/// The weighted square of an error of 1/256 in each channel: one step of the dither pattern.
const CLOSE_ENOUGH: i32 = 7 * 16 * 16;

/// The colours that `N` inks can mix.
#[derive(Clone, Copy, Debug)]
pub struct Gamut<const N: usize> {
    /// From dark to light, as are the others.
    pub inks: [Rgb<i32>; N],
    hues: [Rgb<i32>; N],
    /// With no gaps before the last.
    wedges: [Option<Wedge>; N],
    /// The [`digest`] of each ink, which tells most other colours from the inks at once.
    digests: u32,
}

impl<const N: usize> Gamut<N> {
    /// The gamut of `inks`, which are sorted from dark to light.
    pub const fn new(inks: [Rgb<i32>; N]) -> Self {
        let (mut hues, mut wedges) = ([Rgb::splat(0); N], [None; N]);
        let (mut ink, mut count, mut digests) = (0, 0, 0);
        while ink < N {
            hues[ink] = hue(inks[ink]);
            wedges[count] = Wedge::after(ink, &inks);
            count += wedges[count].is_some() as usize;
            digests |= digest(inks[ink]);
            ink += 1;
        }
        Self {
            inks,
            hues,
            wedges,
            digests,
        }
    }

    /// The ink that looks exactly like `color`.
    #[inline(always)]
    pub fn ink_of(&self, color: Rgb<i32>) -> Option<usize> {
        if self.digests & digest(color) == 0 {
            return None;
        }
        self.inks.iter().position(|&ink| ink == color)
    }

    /// Fills an empty `mix` with the shares that come nearest to `target`.
    ///
    /// It starts from the darkest ink, the lightest and those of the nearest hues, so that a grey
    /// takes no coloured ink and an orange is not made of red and yellow. A colour that the inks
    /// cannot make ends at the nearest that they can.
    #[inline(always)]
    pub fn fill(&self, mix: &mut Mix<N>, target: Rgb<i32>) {
        let color = target - self.inks[0];
        for wedge in &self.wedges {
            let Some(wedge) = wedge else { break };
            if let Some(place) = wedge.place(color) {
                return self.start_in_wedge(mix, wedge.inks, place, target);
            }
        }
        self.start_by_hue(mix, target);
    }

    #[inline(always)]
    fn start_in_wedge(&self, mix: &mut Mix<N>, [a, b]: [usize; 2], place: Place, target: Rgb<i32>) {
        let [of_a, of_b, of_light] = place.shares;
        let of_dark = WHOLE - of_a - of_b - of_light;
        if (of_a | of_b | of_light | of_dark) >= 0 {
            (mix.shares[0], mix.shares[N - 1]) = (of_dark as u16, of_light as u16);
            (mix.shares[a], mix.shares[b]) = (of_a as u16, of_b as u16);
            if !place.is_nearest {
                self.refine(mix, target - self.mean(mix));
            }
            return;
        }
        let apex = if place.is_light { N - 1 } else { 0 };
        let [from, to] = match (of_a < 0, of_b < 0) {
            (true, _) => [apex, b],
            (_, true) => [apex, a],
            _ => [a, b],
        };
        self.start_on_edge(mix, [from, to], target);
    }

    #[inline(never)]
    fn start_on_edge(&self, mix: &mut Mix<N>, [from, to]: [usize; 2], target: Rgb<i32>) {
        mix.shares[from] = WHOLE as u16;
        let (change, missing) = (self.inks[to] - self.inks[from], target - self.inks[from]);
        let pull = dot(change, weighted(missing)).max(0);
        let trade = Trade::new(from, WHOLE as u16, change, pull);
        let missing = missing - self.trade(mix, from, to, trade.share);
        self.refine(mix, missing);
    }

    /// For a hue that no wedge holds, as with a single coloured ink.
    #[inline(never)]
    fn start_by_hue(&self, mix: &mut Mix<N>, target: Rgb<i32>) {
        let Self { inks, hues, .. } = self;
        mix.shares[0] = WHOLE as u16;
        let mut missing = target - inks[0];
        let tint = weighted(off_gray(missing));
        let ink = largest::<N>(|ink| dot(hues[ink], tint));
        let strength = dot(hues[ink], weighted(inks[ink] - inks[0]));
        let share = dot(hues[ink], tint) / (strength / WHOLE).max(1);
        missing -= self.trade(mix, 0, ink, share.clamp(0, WHOLE) as u16);
        let lighten = self.best_trade(mix, N - 1, weighted(missing));
        missing -= self.trade(mix, lighten.from, N - 1, lighten.share);
        self.refine(mix, missing);
    }

    /// Each step finds the ink that pulls most towards what is `missing`, and trades for it the
    /// ink in use whose loss helps most: a pairwise Frank-Wolfe method.
    #[inline(never)]
    fn refine(&self, mix: &mut Mix<N>, mut missing: Rgb<i32>) {
        for _ in 0..MAX_STEPS {
            let direction = weighted(missing);
            let error = dot(missing, direction);
            if error <= CLOSE_ENOUGH {
                break;
            }
            let to = largest::<N>(|ink| dot(self.inks[ink], direction));
            let best = self.best_trade(mix, to, direction);
            // A colour beyond the inks would go on for ever with trades that hardly help.
            if best.gain <= error / 128 {
                break;
            }
            missing -= self.trade(mix, best.from, to, best.share);
        }
    }

    /// The trade for the ink `to` that leads furthest in `direction`.
    #[inline(always)]
    fn best_trade(&self, mix: &Mix<N>, to: usize, direction: Rgb<i32>) -> Trade {
        let mut best = Trade::NONE;
        for (from, &available) in mix.shares.iter().enumerate() {
            if available > 0 && from != to {
                let change = self.inks[to] - self.inks[from];
                let trade = Trade::new(from, available, change, dot(change, direction).max(0));
                if trade.gain >= best.gain {
                    best = trade;
                }
            }
        }
        best
    }

    /// Moves a share from one ink to another, and returns how that changes the mean.
    #[inline(always)]
    fn trade(&self, mix: &mut Mix<N>, from: usize, to: usize, share: u16) -> Rgb<i32> {
        mix.shares[from] -= share;
        mix.shares[to] += share;
        (self.inks[to] - self.inks[from]).map(|c| of_whole(c * i32::from(share)))
    }

    fn mean(&self, mix: &Mix<N>) -> Rgb<i32> {
        let mut sum = Rgb::splat(0);
        for (ink, &share) in self.inks.iter().zip(&mix.shares) {
            sum += ink.map(|c| c * i32::from(share));
        }
        sum.map(of_whole)
    }
}

/// The best amount of one ink to replace with another.
struct Trade {
    from: usize,
    share: u16,
    /// Grows with how much of the error that removes.
    gain: i32,
}

impl Trade {
    const NONE: Self = Self {
        from: 0,
        share: 0,
        gain: 0,
    };

    /// `change` is the new ink less the old, and `pull` how far that leads towards the target.
    #[inline(always)]
    fn new(from: usize, available: u16, change: Rgb<i32>, pull: i32) -> Self {
        let pull_per_share = (dot(change, weighted(change)) / WHOLE).max(1);
        let share = (pull / pull_per_share).min(available.into());
        Self {
            from,
            share: share as u16,
            gain: share * (pull / WHOLE),
        }
    }
}

/// The direction in which `ink` leads away from grey, or zero if it is nearly grey.
const fn hue(ink: Rgb<i32>) -> Rgb<i32> {
    let away = off_gray(ink);
    let length = dot(away, weighted(away)).isqrt();
    if length < 512 {
        return Rgb::splat(0);
    }
    Rgb::new(
        away.r * WHOLE / length,
        away.g * WHOLE / length,
        away.b * WHOLE / length,
    )
}

/// A colour less the grey that is nearest to it.
#[inline(always)]
const fn off_gray(color: Rgb<i32>) -> Rgb<i32> {
    const WEIGHTS: Rgb<i32> = weighted(Rgb::splat(1));
    let gray = dot(color, WEIGHTS) / (WEIGHTS.r + WEIGHTS.g + WEIGHTS.b);
    Rgb::new(color.r - gray, color.g - gray, color.b - gray)
}

/// One of 32 bits.
#[inline(always)]
const fn digest(color: Rgb<i32>) -> u32 {
    1 << ((color.r + color.g + color.b) & 31)
}

/// A sum of products with shares, on the scale of one of its factors.
#[inline(always)]
fn of_whole(sum: i32) -> i32 {
    (sum + WHOLE / 2) >> WHOLE.ilog2()
}

/// Errors in green show most and those in blue least.
#[inline(always)]
const fn weighted(Rgb { r, g, b }: Rgb<i32>) -> Rgb<i32> {
    Rgb::new(2 * r, 4 * g, b)
}

#[inline(always)]
pub const fn dot(a: Rgb<i32>, b: Rgb<i32>) -> i32 {
    a.r * b.r + a.g * b.g + a.b * b.b
}

#[cfg(test)]
mod tests {
    use super::*;

    fn distance(a: Rgb<i32>, b: Rgb<i32>) -> f32 {
        (dot(a - b, weighted(a - b)) as f32 / 7.0).sqrt() / WHOLE as f32
    }

    fn no_random_mix_is_much_nearer<const N: usize>(random: &mut fastrand::Rng) {
        let mut color = || Rgb::from([(); 3].map(|()| random.i32(0..WHOLE)));
        let mut inks: [Rgb<i32>; N] = core::array::from_fn(|_| color());
        let targets: [Rgb<i32>; 20] = core::array::from_fn(|_| color());
        inks.sort_by_key(|&ink| dot(ink, Rgb::new(54, 183, 19)));
        let gamut = Gamut::new(inks);
        for target in targets {
            let mut found = Mix::EMPTY;
            gamut.fill(&mut found, target);
            assert_eq!(found.shares.iter().sum::<u16>(), WHOLE as u16);
            for _ in 0..200 {
                let weights = [(); N].map(|()| random.f32().powi(8) + 1e-6);
                let scale = WHOLE as f32 / weights.iter().sum::<f32>();
                let shares = weights.map(|weight| (weight * scale) as u16);
                let [ours, other] =
                    [found, Mix { shares }].map(|mix| distance(gamut.mean(&mix), target));
                assert!(
                    ours <= 1.03 * other + 0.015,
                    "{ours} > {other}: {target:?} from {inks:?}"
                );
            }
        }
    }

    #[test]
    fn any_inks_give_about_their_nearest_mix() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..40 {
            no_random_mix_is_much_nearer::<1>(&mut random);
            no_random_mix_is_much_nearer::<3>(&mut random);
            no_random_mix_is_much_nearer::<4>(&mut random);
            no_random_mix_is_much_nearer::<7>(&mut random);
            no_random_mix_is_much_nearer::<16>(&mut random);
        }
    }
}
