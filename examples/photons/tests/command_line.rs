//! The program as its user sees it.

use clap::Parser;
use serde_json::Value;

use super::scaled;
use crate::flags::Flags;
use crate::transport::tally::MAP_SIDE;

/// The output, or the error. `path` stands in for the word FILE.
fn photons_with(arguments: &str, path: &std::path::Path) -> Result<String, String> {
    let words = arguments.split_whitespace().map(|word| if word == "FILE" { path } else { word.as_ref() });
    let flags =
        Flags::try_parse_from(["photons".as_ref()].into_iter().chain(words)).map_err(|e| e.to_string())?;
    let mut out = Vec::new();
    crate::run(&flags, &mut out).map_err(|error| format!("{error:#}"))?;
    Ok(String::from_utf8(out).unwrap())
}

fn photons(arguments: &str) -> Result<String, String> {
    photons_with(arguments, "".as_ref())
}

fn json(output: Result<String, String>) -> Value {
    serde_json::from_str(&output.unwrap()).unwrap()
}

#[track_caller]
fn assert_fails(output: Result<String, String>, expected: &str) {
    let message = output.unwrap_err();
    assert!(message.contains(expected), "`{expected}` is not in: {message}");
}

#[test]
fn without_layers_it_prints_both_cases_beside_the_published_figures() {
    let text = photons("--photons 50").unwrap();
    for expected in
        ["van de Hulst", "published 0.09739", "published 0.66096", "Giovanelli", "published 0.26000"]
    {
        assert!(text.contains(expected), "{text}");
    }
    assert_eq!(json(photons("--photons 50 --json"))[1]["published"]["reflectance"], 0.26);
}

#[test]
fn json_counts_specular_light_as_reflected() {
    let result = json(photons("--layer 1.5,1e6,0,0,1 --layer 1,0,0,0,1 --photons 1e2 --json --all-devices"));
    assert!((result["reflectance"].as_f64().unwrap() - 0.04).abs() < 1e-9, "{result}");
    assert_eq!((&result["transmittance"], &result["photons"]), (&0.0.into(), &100.into()));
}

#[test]
fn even_the_shortest_time_gives_a_result() {
    assert!(json(photons("--case slab --seconds 1e-9 --json"))["photons"].as_u64().unwrap() > 0);
}

#[test]
fn the_picture_is_brightest_on_the_beam() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ma carte é.png");
    photons_with("--case slab --photons 500 --map FILE --variant vendor_tweaks=false", &path).unwrap();
    let picture = image::open(&path).unwrap().into_luma8();
    let column = |x| (0..picture.height()).map(|y| u32::from(picture[(x, y)][0])).sum::<u32>();
    let brightest = (0..picture.width()).max_by_key(|&x| column(x));
    assert_eq!((picture.height() as usize, brightest), (MAP_SIDE, Some(picture.width() / 2)));
}

#[test]
fn a_flat_profile_is_isotropic_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mesuré 1.csv");
    std::fs::write(&path, b"\xef\xbb\xbf# degr\xe9s,intensity\r\n0,2\r\n\r\n70 2\r\n180,\t2").unwrap();
    let common = format!("--photons {} --json --layer 1,10,90,", scaled(100_000));
    let [measured, even] =
        [format!("{common}0.9,0.02 --profile FILE"), format!("{common}0,0.02 --phase isotropic")]
            .map(|arguments| json(photons_with(&arguments, &path))["reflectance"].as_f64().unwrap());
    assert!((measured - even).abs() < 1e-3, "{measured} and {even}");

    for (text, expected) in [
        ("", "from 0 to 180"),
        ("0,1\n90,1", "from 0 to 180"),
        ("0,1\nninety,1", "line 2 is not two numbers"),
        ("0,1\n0,1\n180,1", "line 2: the angles must rise"),
        ("0,-1\n180,1", "line 1: the intensity"),
        ("0,0\n180,0", "every intensity is zero"),
    ] {
        std::fs::write(&path, text).unwrap();
        assert_fails(photons_with("--layer 1,1,1,0,1 --profile FILE", &path), expected);
    }
}

#[test]
fn bad_flags_name_their_cause() {
    for (arguments, expected) in [
        ("--layer 1,10,90", "five numbers"),
        ("--layer 1,10,x,0,1", "'x' is not a number"),
        ("--layer -1,10,90,0,1", "refractive index"),
        ("--layer 1,nan,90,0,1", "absorption"),
        ("--layer 1,10,-90,0,1", "scattering"),
        ("--layer 1,10,90,1.5,1", "anisotropy"),
        ("--layer 1,10,90,0,0", "thickness"),
        ("--layer 1,0,90,0,inf", "must absorb"),
        ("--layer 1,1,1,0,inf --layer 1,1,1,0,1", "only the last"),
        ("--layer 1,1,1,0,1 --case slab", "cannot be used with"),
        ("--photons 0", "whole number"),
        ("--photons -5", "whole number"),
        ("--photons 1.5", "whole number"),
        ("--seconds inf", "from 1e-9"),
        ("--case slab --phase isotropic", "g = 0"),
        ("--map x.png", "--layer"),
        ("--case slab --map no/such/folder/x.png", "cannot write no/such/folder/x.png"),
        ("--layer 1,1,1,0,1 --profile no-such-file", "cannot read no-such-file"),
        ("--variant tabel=global", "`table`"),
        ("--variant map=true", "needs a file"),
        ("--variant group=0", "group > 0"),
        ("--variant group=4000000000", "max_work_group_size"),
    ] {
        assert_fails(photons(arguments), expected);
    }
}
