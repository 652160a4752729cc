//! How many cycles an instruction takes, by each core's published timings.
//!
//! Memory is taken to have no wait states, so a chip that runs from slow flash needs more.

use super::Core;

/// One instruction, as QEMU's disassembler prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// Where it starts.
    pub address: u32,
    /// Its length in bytes.
    pub size: u32,
    /// Its name, with any condition and suffix: `ldrne.w`.
    pub mnemonic: String,
    /// The rest: `r0, [r1, #4]`.
    pub operands: String,
}

impl Instruction {
    /// Reads a line such as `0x00000018:  f8d1 0004  ldr.w    r0, [r1, #4]`.
    pub(super) fn parse(line: &str) -> Option<Self> {
        let (address, rest) = line.strip_prefix("0x")?.split_once(':')?;
        let (code, text) = rest.trim().split_once("  ")?;
        let (mnemonic, operands) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
        Some(Self {
            address: u32::from_str_radix(address, 16).ok()?,
            size: code.chars().filter(char::is_ascii_hexdigit).count() as u32 / 2,
            mnemonic: mnemonic.to_owned(),
            operands: operands.trim().to_owned(),
        })
    }

    /// The address of the instruction that follows.
    pub(super) fn end(&self) -> u32 {
        self.address + self.size
    }

    /// Whether the mnemonic begins with one of `stems`, which lets conditions and suffixes pass.
    fn is(&self, stems: &[&str]) -> bool {
        stems.iter().any(|stem| self.mnemonic.starts_with(stem))
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        words(&self.operands)
    }

    /// The words that a load or store of several registers moves. A `d` register is two.
    fn listed_words(&self) -> u32 {
        let list = self.operands.split_once('{').map_or("", |(_, list)| list);
        words(list)
            .map(|register| 1 + u32::from(register.starts_with('d')))
            .sum()
    }

    /// Whether an operand after the first is the register that `earlier` wrote.
    fn reads_result_of(&self, earlier: &Self) -> bool {
        let result = earlier.words().next();
        self.words().skip(1).any(|word| Some(word) == result)
    }

    /// Whether the first operand is the register that `earlier` wrote.
    fn starts_with_result_of(&self, earlier: &Self) -> bool {
        self.words().next() == earlier.words().next()
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
}

impl Core {
    /// The cycles of `instruction` if it does not jump, after the `previous` one in its block.
    pub(super) fn cycles(self, instruction: &Instruction, previous: Option<&Instruction>) -> u32 {
        match self {
            Self::M4f => cortex_m4f(instruction, previous),
            Self::M0 => cortex_m0_plus(instruction),
            Self::Rv32imc => hazard3(instruction, previous),
        }
    }

    /// The cycles that refill the pipeline after a jump to `target`.
    pub(super) fn refill_cycles(self, target: &Instruction) -> u32 {
        match self {
            // The manual gives 1 to 3.
            Self::M4f => 2,
            Self::M0 => 1,
            Self::Rv32imc => 1 + u32::from(target.size == 4 && !target.address.is_multiple_of(4)),
        }
    }
}

/// The instruction tables and "Load/store timings" of the Cortex-M4 Technical Reference Manual.
fn cortex_m4f(this: &Instruction, previous: Option<&Instruction>) -> u32 {
    const ACCUMULATING: &[&str] = &["vmla", "vmls", "vnmla", "vnmls", "vfm", "vfnm"];
    const ARITHMETIC: &[&str] = &["vadd", "vsub", "vmul", "vnmul", "vdiv", "vsqrt", "vcvt"];
    let pipelined = previous.is_some_and(|load| {
        load.is(&["ldr"]) && !load.is(&["ldrd"]) && !this.reads_result_of(load)
    });
    // A result of the FPU takes one more cycle if the very next instruction uses it.
    let waits = previous.is_some_and(|float| {
        let reads_first = this.is(&["vcmp", "vstr"]) || this.is(ACCUMULATING);
        (float.is(ARITHMETIC) || float.is(ACCUMULATING))
            && (this.reads_result_of(float) || reads_first && this.starts_with_result_of(float))
    });
    let cycles = if this.is(&["ldm", "stm", "push", "pop", "vldm", "vstm", "vpush", "vpop"]) {
        1 + this.listed_words()
    } else if this.is(&["ldrd", "strd"]) || this.is(ACCUMULATING) {
        3
    } else if this.is(&["vldr", "vstr"]) {
        2 + u32::from(this.operands.starts_with('d'))
    } else if this.is(&["ldr"]) {
        2 - u32::from(pipelined)
    } else if this.is(&["str"]) {
        let register_offset = this.words().count() > 2 && !this.operands.contains(", #");
        1 + u32::from(register_offset && !pipelined)
    } else if this.is(&["vdiv", "vsqrt"]) {
        14
    } else if this.is(&["sdiv", "udiv"]) {
        // 2 to 12, by the length of the quotient.
        7
    } else if this.is(&["tbb", "tbh"]) || this.is(&["vmov"]) && this.operands.split(',').count() > 2
    {
        2
    } else {
        1
    };
    cycles + u32::from(waits)
}

/// The instruction table of the Cortex-M0+ Technical Reference Manual, with the one-cycle
/// multiplier that the RP2040 has.
fn cortex_m0_plus(this: &Instruction) -> u32 {
    if this.is(&["ldm", "stm", "push", "pop"]) {
        1 + this.listed_words()
    } else if this.is(&["ldr", "str"]) || this.mnemonic == "bl" {
        2
    } else {
        1
    }
}

/// "Instruction Cycle Counts" in the manual of Hazard3, the RISC-V core of the RP2350, without its
/// branch predictor. RISC-V itself has no timings, and other cores differ.
fn hazard3(this: &Instruction, previous: Option<&Instruction>) -> u32 {
    let waits = previous.is_some_and(|load| {
        load.is(&["lw", "lh", "lb"])
            && (this.reads_result_of(load) || this.is(&["b"]) && this.starts_with_result_of(load))
    });
    let cycles = if this.is(&["div", "rem"]) { 18 } else { 1 };
    cycles + u32::from(waits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cycles(core: Core, program: &[&str]) -> u32 {
        let parse = |text| Instruction::parse(&format!("0x00000010:  f8d1 0004  {text}")).unwrap();
        let program: Vec<_> = program.iter().map(parse).collect();
        (0..program.len())
            .map(|at| core.cycles(&program[at], program[..at].last()))
            .sum()
    }

    #[test]
    fn the_load_sequences_of_the_cortex_m4_manual_take_its_cycles() {
        let m4f = |program| cycles(Core::M4f, program);
        assert_eq!(m4f(&["ldr r0, [r1]", "ldr r1, [r2]"]), 3);
        assert_eq!(m4f(&["ldr r0, [r1, r2]", "str r0, [r3, #20]"]), 3);
        assert_eq!(m4f(&["ldr r0, [r1, r2]", "str r1, [r3, r2]"]), 3);
        assert_eq!(
            m4f(&["ldr r0, [r1, r5]", "ldr r1, [r2]", "ldr r2, [r3, #4]"]),
            4
        );
        assert_eq!(m4f(&["ldr r0, [r1]", "ldr r2, [r0]"]), 4);
    }

    #[test]
    fn slow_instructions_and_waits_are_counted() {
        assert_eq!(
            cycles(Core::M4f, &["vdiv.f32 s0, s2, s4", "vadd.f32 s6, s0, s2"]),
            16
        );
        assert_eq!(cycles(Core::M4f, &["vpush {d8, d9}"]), 5);
        assert_eq!(
            cycles(Core::M0, &["push {r4, r5, lr}", "bls #0x20", "bl #0x40"]),
            7
        );
        assert_eq!(cycles(Core::Rv32imc, &["lw a0,4(sp)", "divu a1,a0,a2"]), 20);
        assert_eq!(cycles(Core::Rv32imc, &["lw a0,4(sp)", "sw a0,0(a1)"]), 2);
    }
}
