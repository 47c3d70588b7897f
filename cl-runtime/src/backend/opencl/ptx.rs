//! Mends the PTX that NVIDIA's driver gives as a program's binary, where its assembler would get that wrong.
//!
//! From compute capability 9 on, the assembler joins a minimum or a maximum with the instructions around it:
//!
//! | In | It loses | So |
//! | --- | --- | --- |
//! | `max(max(a, -b), c)`, of `int`s | the negation | `-b` goes through an instruction that changes nothing |
//! | `max(a, 3) == 3`, in 16 bits | the comparison | `max` becomes a comparison and a selection |
//!
//! The source is no place for the cure, since the driver's optimiser makes both patterns out of other code.

use std::collections::HashSet;

/// The first target whose assembler has these faults.
const FIRST_FAULTY_TARGET: u32 = 90;

/// One line, such as `max.s32 %r3, %r1, %r2;`.
struct Instruction<'a> {
    name: &'a str,
    result: &'a str,
    operands: Vec<&'a str>,
}

impl<'a> Instruction<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let (name, rest) = line.trim().strip_suffix(';')?.split_once(char::is_whitespace)?;
        let mut operands = rest.split(',').map(str::trim);
        Some(Self { name, result: operands.next()?, operands: operands.collect() })
    }

    /// Whether the assembler may take the result for a negation.
    fn negates(&self, negations: &HashSet<&str>) -> bool {
        match (self.name.split_once('.').map_or("", |(verb, _)| verb), &self.operands[..]) {
            ("neg", _) | ("sub", ["0", _]) | ("mul", [_, "-1"]) => true,
            ("mov" | "cvt", [source]) => negations.contains(source),
            _ => false,
        }
    }

    fn mended(&self, negations: &HashSet<&str>) -> Option<String> {
        let (Self { name, result, .. }, &[a, b]) = (self, &self.operands[..]) else { return None };
        let (verb, ty) = name.split_once('.').filter(|(verb, _)| matches!(*verb, "min" | "max"))?;
        let comparison = if verb == "min" { "lt" } else { "gt" };
        match ty {
            "u16" | "s16" => Some(format!(
                "{{ .reg .pred clrs_p; setp.{comparison}.{ty} clrs_p, {a}, {b}; \
                 selp.b16 {result}, {a}, {b}, clrs_p; }}"
            )),
            "s32" if negations.contains(a) || negations.contains(b) => Some(format!(
                "{{ .reg .b32 clrs_a, clrs_b; prmt.b32 clrs_a, {a}, 0, 0x3210; \
                 prmt.b32 clrs_b, {b}, 0, 0x3210; {name} {result}, clrs_a, clrs_b; }}"
            )),
            _ => None,
        }
    }
}

/// `None` if the binary is no PTX, or needs no mending. A mended one needs none.
pub(super) fn mended(binary: &[u8]) -> Option<Vec<u8>> {
    let text = std::str::from_utf8(binary).ok()?;
    let target = text.split_once("\n.target sm_")?.1.split(|c: char| !c.is_ascii_digit()).next()?;
    if target.parse::<u32>().ok()? < FIRST_FAULTY_TARGET {
        return None;
    }
    let mut negations = HashSet::new();
    for instruction in text.lines().filter_map(Instruction::of) {
        if instruction.negates(&negations) {
            negations.insert(instruction.result);
        }
    }
    let mend = |line: &str| Instruction::of(line).and_then(|found| found.mended(&negations));
    text.lines().find_map(mend)?;
    let lines: Vec<_> = text.split('\n').map(|line| mend(line).unwrap_or_else(|| line.to_owned())).collect();
    Some(lines.join("\n").into_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mend(target: &str, body: &str) -> Option<String> {
        let binary = mended(format!(".version 9.0\n.target {target}\n{body}\n\0").as_bytes())?;
        assert_eq!(mended(&binary), None);
        String::from_utf8(binary).ok()
    }

    #[test]
    fn only_what_the_assembler_would_get_wrong_is_changed() {
        let negated = "\tneg.s64 \t%rd1, %rd0;\n\tcvt.u32.u64 \t%r1, %rd1;\n\tmin.s32 \t%r3, %r2, %r1;";
        let found = mend("sm_90, texmode_independent", negated).unwrap();
        assert!(found.ends_with("clrs_b, %r1, 0, 0x3210; min.s32 %r3, clrs_a, clrs_b; }\n\0"), "{found}");
        let found = mend("sm_100a", "\tmax.u16 \t%rs1, %rs2, 3;").unwrap();
        assert!(found.contains("setp.gt.u16 clrs_p, %rs2, 3; selp.b16 %rs1, %rs2, 3, clrs_p;"), "{found}");

        assert_eq!(mend("sm_89", negated), None);
        assert_eq!(mend("sm_90", &negated.replace("neg.s64", "not.b64")), None);
        assert_eq!(mend("sm_90", &negated.replace("min.s32", "min.u32")), None);
        assert_eq!(mended(b"\x7fELF\xff"), None);
    }
}
