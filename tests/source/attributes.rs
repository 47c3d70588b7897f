//! Arithmetic in attributes, and the values that an option goes through.

use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

use crate::support::fails_with;

fn is_small(area: u32) -> bool {
    area <= 256
}

kernel_variant! {
    #[require(case != 0 || if stage { tile * tile <= 256 } else { true })]
    #[require(case != 1 || match stage { true => tile.pow(2) <= 256, false => true })]
    #[require(case != 2 || is_small(tile * tile))]
    #[require(case != 3 || (0..=256).contains(&(tile * tile)))]
    #[require(case != 4 || [1, tile].iter().all(|side| side * side <= 256))]
    #[require(case != 5 || { let area = tile * tile; area <= 256 })]
    #[require(case != 6 || matches!(tile * tile, 0..=256))]
    #[require(case != 7 || (tile * tile) as usize <= 256)]
    #[require(case != 8 || (tile << 16) <= 1 << 20)]
    #[require(case != 9 || [tile, tile].iter().product::<u32>() <= 256)]
    #[when(case == 10, define(AREA = tile * tile), flags(format!("-DOTHER={}", u64::from(tile) * 2)))]
    #[when(case == 11, flags(format!("-DAREA={}", tile * tile)))]
    struct Tiles { case: u32, stage: bool = true, tile: u32 = 16 }

    unsafe extern "OpenCL" {}
}

fn tiles(case: u32, tile: u32) -> Result<String> {
    Tiles { case, tile, ..Default::default() }.source(&DeviceInfo::default())
}

#[test]
fn a_product_that_would_wrap_is_refused_in_every_position() -> Result<()> {
    for case in 0..10 {
        tiles(case, 16)?;
        for tile in [17, 1 << 16] {
            assert!(matches!(tiles(case, tile), Err(Error::Requirement { .. })), "case {case} with {tile}");
        }
    }
    fails_with(tiles(2, 1 << 16), &["4294967296", "u32"]);
    assert!(tiles(10, 1 << 16)?.contains("#define AREA 4294967296"));
    fails_with(tiles(11, 1 << 16), &["tile * tile", "4294967296"]);
    Ok(())
}

kernel_variant! {
    struct Vast {
        #[values(7, 10..=1_000_000_000_000)]
        length: u64 = 20,
    }

    unsafe extern "OpenCL" {}
}

/// A list of these values would take 8 TB.
#[test]
fn a_range_of_values_is_never_listed() -> Result<()> {
    assert_eq!(Vast::default().to_string(), "length=20");
    assert_eq!("length=999999999999".parse::<Vast>()?.length, 999_999_999_999);
    fails_with("length=many".parse::<Vast>(), &["whole number"]);
    assert!(Vast::default().source(&DeviceInfo::default())?.contains("#define LENGTH 20"));
    assert_eq!(Vast::all().len(), 1_000_000_000_000 - 8);
    assert_eq!(Vast::all().take(3).map(|variant| variant.length).collect::<Vec<_>>(), [7, 10, 11]);
    Ok(())
}
