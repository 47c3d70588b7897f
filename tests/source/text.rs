//! Variants as text, and option literals.

use cl_runtime::prelude::*;
use cl_runtime::{Options, Result};
use proptest::prelude::*;

use crate::support::fails_with;

#[derive(ClEnum, Clone, Copy, Debug, PartialEq)]
enum Edge {
    None,
    WrapAround,
}

kernel_variant! {
    struct Blur {
        #[values(64, 128)]
        group: u32 = 128,
        table: Space = Space::Auto,
        sigma: f64 = 1.0,
        shift: i8 = 0,
        edge: Option<Edge> = None,
    }

    unsafe extern "OpenCL" {}
}

#[test]
fn variants_print_and_parse() -> Result<()> {
    let variant =
        Blur { group: 64, table: Space::Constant, edge: Some(Edge::WrapAround), ..Default::default() };
    assert_eq!(variant.to_string(), "group=64,table=constant,sigma=1.0,shift=0,edge=wrap_around");
    assert_eq!(" edge = WrapAround, Table=__CONSTANT, group=64,".parse::<Blur>()?, variant);
    assert_eq!(Blur::all().len(), 2 * 2 * 3);
    assert!(Blur::all().all(|variant| variant.to_string().parse() == Ok(variant)));
    for text in ["global", "__global", "GLOBAL_MEM", "Global memory"] {
        assert_eq!(text.parse::<Space>()?, Space::Global);
    }
    Ok(())
}

#[test]
fn a_mistake_in_the_text_suggests_the_fix() {
    for (text, advice) in [
        ("gruop=64", "did you mean `group`"),
        ("edge=wrap_arund", "did you mean `wrap_around`"),
        ("shift=200", "from -128 to 127"),
        ("table=local", "`global`, `constant` or `auto`"),
        ("sigma=1,5", "`name=value`"),
        ("group=1,group=2", "twice"),
    ] {
        fails_with(text.parse::<Blur>(), &[advice]);
    }
}

/// Reads the literal of a finite double by C's rules.
fn read_literal(literal: &str) -> f64 {
    if let Some(negated) = literal.strip_prefix("(-") {
        return -read_literal(negated.strip_suffix(')').unwrap());
    }
    let Some((digits, exponent)) = literal.strip_prefix("0x").and_then(|rest| rest.split_once('p')) else {
        return literal.parse().unwrap();
    };
    let (whole, fraction) = digits.split_once('.').unwrap();
    let mantissa = u64::from_str_radix(&format!("{whole}{fraction}"), 16).unwrap() as f64;
    mantissa / 16f64.powi(fraction.len() as i32) * 2f64.powi(exponent.parse().unwrap())
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn a_float_survives_its_literal_and_its_text(
        sigma in any::<f64>().prop_filter("finite", |x| x.is_finite())
    ) {
        let variant = Blur::default().with_sigma(sigma);
        let options = variant.options(&DeviceInfo::default())?;
        prop_assert_eq!(read_literal(options.get("SIGMA").unwrap()).to_bits(), sigma.to_bits());
        prop_assert_eq!(variant.to_string().parse::<Blur>()?.sigma.to_bits(), sigma.to_bits());
    }

    #[test]
    fn text_that_parses_prints_back(
        text in "((group|table|sigma|edge|é|)( |=|=|=)(1|-|none|e9|auto|é|)(,|))*"
    ) {
        if let Ok(variant) = text.parse::<Blur>() {
            prop_assert_eq!(variant.to_string().parse::<Blur>()?, variant);
        }
    }

    #[test]
    fn any_text_is_refused_or_stays_one_define(text in r#"(a|é|#|\\|\?\?/|/\*|\*/|//|"|'| |\n|\r|\x00)*"#) {
        let mut options = Options::new("test");
        if options.define("A", text).is_ok() {
            let value = options.get("A").unwrap();
            prop_assert!(
                !value.replace("\\\n", "").contains(['\n', '\r', '\0']) && !value.ends_with('\\'), "{value:?}"
            );
        }
    }
}
