//! Where a frame's instructions and cycles go.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::AddAssign;

use object::{Object, ObjectSymbol, SymbolKind};
use serde::Serialize;

use super::timing::Instruction;

/// What a piece of code took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Cost {
    /// Executed instructions.
    pub instructions: u64,
    /// An estimate from the core's published timings.
    pub cycles: u64,
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.instructions += other.instructions;
        self.cycles += other.cycles;
    }
}

/// A function that ran.
#[derive(Clone, Debug, Serialize)]
pub struct Function {
    /// Its path in the source.
    pub name: String,
    /// What it took, with all that is inlined into it and without what it calls.
    #[serde(flatten)]
    pub cost: Cost,
    /// How often its first instruction ran.
    pub calls: u64,
    /// The size of its code.
    pub bytes: u64,
    #[serde(skip)]
    instructions: Vec<(Instruction, Cost)>,
}

/// The functions that a firmware ran while it was timed.
#[derive(Clone, Debug)]
pub struct Profile {
    /// The one with the most instructions comes first.
    pub functions: Vec<Function>,
}

impl Profile {
    pub(super) fn new(elf: &object::File, costs: Vec<(Instruction, Cost)>) -> Self {
        let mut by_start = BTreeMap::new();
        for symbol in elf
            .symbols()
            .filter(|symbol| symbol.kind() == SymbolKind::Text)
        {
            let name = rustc_demangle::demangle(symbol.name().unwrap_or("?"));
            let function = Function {
                name: format!("{name:#}").replace("embedded_raytracer::", ""),
                cost: Cost::default(),
                calls: 0,
                bytes: symbol.size(),
                instructions: Vec::new(),
            };
            // The lowest bit of an Arm symbol marks Thumb code.
            by_start.insert(symbol.address() as u32 & !1, function);
        }
        for (instruction, cost) in costs {
            if let Some((&start, function)) = by_start.range_mut(..=instruction.address).next_back()
            {
                if start == instruction.address {
                    function.calls = cost.instructions;
                }
                function.cost += cost;
                function.instructions.push((instruction, cost));
            }
        }
        let mut functions: Vec<_> = by_start.into_values().collect();
        functions.retain(|function| function.cost.instructions > 0);
        functions.sort_by_key(|function| Reverse(function.cost.instructions));
        Self { functions }
    }

    /// What all the functions took.
    pub fn total(&self) -> Cost {
        let mut total = Cost::default();
        for function in &self.functions {
            total += function.cost;
        }
        total
    }

    /// A table of the functions that take a thousandth of the instructions or more.
    pub fn table(&self, pixels: u64) -> String {
        let total = self.total().instructions;
        let per_pixel = |count: u64| count as f64 / pixels as f64;
        let mut table = String::from(" share  instr/px cycles/px    calls  bytes  function\n");
        for Function {
            name,
            cost,
            calls,
            bytes,
            ..
        } in &self.functions
        {
            if 1000 * cost.instructions < total {
                break;
            }
            let _ = writeln!(
                table,
                "{:5.1}% {:9.2} {:9.2} {calls:8} {bytes:6}  {name}",
                100.0 * cost.instructions as f64 / total as f64,
                per_pixel(cost.instructions),
                per_pixel(cost.cycles),
            );
        }
        table
    }

    /// Each instruction that ran, under its function: address, runs, cycles and disassembly.
    pub fn listing(&self) -> String {
        let mut listing = String::new();
        for function in &self.functions {
            let _ = writeln!(listing, "{}:", function.name);
            for (at, cost) in &function.instructions {
                let _ = writeln!(
                    listing,
                    "{:#010x} {:10} {:10}  {:9} {}",
                    at.address, cost.instructions, cost.cycles, at.mnemonic, at.operands
                );
            }
            listing.push('\n');
        }
        listing
    }
}
