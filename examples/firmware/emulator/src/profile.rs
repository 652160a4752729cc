//! Where the cycles go, from a sample of the instructions that the cores run.

use std::{cmp::Reverse, collections::BTreeMap};

use crate::flash::{Firmware, is_flash};

/// One step in this many is noted. A prime does not keep step with a loop.
const INTERVAL: u32 = 251;
/// Functions that take less than this percentage are not listed.
const LEAST: f64 = 2.0;

#[derive(Clone, Copy, Default)]
struct Cost {
    cycles: u64,
    /// Those of them spent waiting for flash or for the SPI port.
    stalled: u64,
}

#[derive(Default)]
pub struct Profile {
    steps: u32,
    /// By the instruction's address, which a sleeping core does not have.
    costs: BTreeMap<Option<u32>, Cost>,
}

impl Profile {
    #[inline]
    pub fn note(&mut self, address: Option<u32>, cycles: u64, stalled: u64) {
        self.steps += 1;
        if self.steps == INTERVAL {
            self.steps = 0;
            let cost = self.costs.entry(address).or_default();
            cost.cycles += cycles;
            cost.stalled += stalled;
        }
    }

    /// Prints each function's share of the time of both cores.
    pub fn print(&self, firmware: &Firmware) {
        let mut functions = BTreeMap::<_, Cost>::new();
        for (address, cost) in &self.costs {
            let name = address.map_or("(asleep)", |address| firmware.symbol_at(address));
            for name in [name, "(all)"] {
                let sum = functions.entry(name).or_default();
                sum.cycles += cost.cycles;
                sum.stalled += cost.stalled;
            }
        }
        let mut functions = Vec::from_iter(functions);
        functions.sort_by_key(|(_, cost)| Reverse(cost.cycles));

        println!("cycles stalled function");
        for (name, cost) in functions {
            let (cycles, stalled) = (self.percent(cost.cycles), self.percent(cost.stalled));
            if cycles >= LEAST {
                println!("{cycles:5.1}% {stalled:6.1}% {name}");
            }
        }
    }

    /// The share of the time of both cores that goes to code in flash.
    pub fn percent_in_flash(&self) -> f64 {
        let costs = self
            .costs
            .iter()
            .filter(|(address, _)| address.is_some_and(is_flash));
        self.percent(costs.map(|(_, cost)| cost.cycles).sum())
    }

    fn percent(&self, cycles: u64) -> f64 {
        let all: u64 = self.costs.values().map(|cost| cost.cycles).sum();
        100.0 * cycles as f64 / all as f64
    }
}
