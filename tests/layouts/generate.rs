//! Writes random structs: `CL_TEST_STRUCTS` of them, from the seed `CL_TEST_SEED`. Also random expressions.

mod expressions;

use std::fmt::Write;

use fastrand::Rng;

const SCALARS: [(&str, usize); 11] = [
    ("i8", 1),
    ("u8", 1),
    ("i16", 2),
    ("u16", 2),
    ("f16", 2),
    ("i32", 4),
    ("u32", 4),
    ("f32", 4),
    ("i64", 8),
    ("u64", 8),
    ("f64", 8),
];
/// Few enough that each number in a struct has a value of its own, even as an `i8`.
const MOST_NUMBERS: usize = 60;
/// With two buffers beside it, a struct of this size fits the smallest argument list that OpenCL allows.
const MOST_BYTES: usize = 768;
const STRUCTS_PER_TEST: usize = 30;

#[derive(Clone)]
struct Type {
    name: String,
    numbers: usize,
    /// Bounds, since only the compilers are to know the real ones.
    most_bytes: usize,
    most_align: usize,
    /// Rust refuses `repr(align)` inside `repr(packed)`.
    is_aligned: bool,
}

fn field_type(random: &mut Rng, earlier: &[Type]) -> Type {
    let plain =
        |name, numbers, size| Type { name, numbers, most_bytes: size, most_align: size, is_aligned: false };
    let (scalar, size) = SCALARS[random.usize(..SCALARS.len())];
    match random.u8(..10) {
        0..3 if !earlier.is_empty() => earlier[random.usize(..earlier.len())].clone(),
        3 | 4 => {
            let (element, len) = (field_type(random, earlier), random.usize(1..4));
            let name = format!("[{}; {len}]", element.name);
            Type { name, numbers: element.numbers * len, most_bytes: element.most_bytes * len, ..element }
        }
        5..8 => {
            let lanes = [2usize, 3, 3, 4, 8, 16][random.usize(..6)];
            plain(format!("Vector<{scalar}, {lanes}>"), lanes, size * lanes.next_power_of_two())
        }
        _ => plain(scalar.to_owned(), 1, size),
    }
}

/// A struct and its code, unless it came out too large.
fn structure(random: &mut Rng, earlier: &[Type]) -> Option<(Type, String)> {
    let mut fields: Vec<Type> = (0..random.usize(1..7)).map(|_| field_type(random, earlier)).collect();
    let mut types: Vec<String> = fields.iter().map(|field| field.name.clone()).collect();
    let (mut parameters, mut names, mut arguments) = ("", "", String::new());
    if random.u8(..4) == 0 {
        let len = random.usize(1..3);
        (parameters, names) = ("<T: Numbers, const N: usize>", "<T, N>");
        (arguments, types[0]) = (format!("<{}, {len}>", fields[0].name), "[T; N]".to_owned());
        fields[0].numbers *= len;
        fields[0].most_bytes *= len;
    }
    let mut is_aligned = fields.iter().any(|field| field.is_aligned);
    let mut most_align = fields.iter().map(|field| field.most_align).max()?;
    let repr = match (random.u8(..7), 1 << random.usize(..8)) {
        (0, _) if !is_aligned => ", packed".to_owned(),
        (1, bytes) if !is_aligned => format!(", packed({})", bytes.min(16)),
        (2, bytes) => {
            (is_aligned, most_align) = (true, most_align.max(bytes));
            format!(", align({bytes})")
        }
        _ => String::new(),
    };
    let end =
        fields.iter().fold(0, |end: usize, field| end.next_multiple_of(field.most_align) + field.most_bytes);
    let (numbers, most_bytes) =
        (fields.iter().map(|field| field.numbers).sum(), end.next_multiple_of(most_align));
    if numbers > MOST_NUMBERS || most_bytes > MOST_BYTES {
        return None;
    }

    let (name, form) = (format!("S{}", earlier.len()), random.u8(..8));
    let named: String = types.iter().enumerate().map(|(index, ty)| format!("f{index}: {ty}, ")).collect();
    let members = |prefix: &str, c_prefix: &str, count: usize| -> String {
        (0..count).map(|index| format!(" {prefix}{index} \"{c_prefix}{index}\"")).collect()
    };
    let (item, members) = match form {
        0 => (format!("struct {name}{parameters}({});", types.join(", ")), members("", "_", types.len())),
        1 => (format!("union {name}{parameters} {{ {named}}}"), members("f", "f", 1)),
        _ => (format!("struct {name}{parameters} {{ {named}}}"), members("f", "f", types.len())),
    };
    let code = format!(
        "#[derive(ClStruct, Clone, Copy)]\n#[repr(C{repr})]\n{item}\nfields!([{parameters}] \
         {name}{names},{members});\n"
    );
    Some((Type { name: name + &arguments, numbers, most_bytes, most_align, is_aligned }, code))
}

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|error| panic!("{name}: {error}")))
}

fn main() {
    let (count, mut random) = (setting("CL_TEST_STRUCTS", 60), Rng::with_seed(setting("CL_TEST_SEED", 1)));
    let (mut types, mut code) = (Vec::new(), String::new());
    while (types.len() as u64) < count {
        if let Some((made, item)) = structure(&mut random, &types) {
            code += &item;
            types.push(made);
        }
    }
    for (index, batch) in types.chunks(STRUCTS_PER_TEST).enumerate() {
        let cases: Vec<String> = batch.iter().map(|made| format!("case::<{}>", made.name)).collect();
        let check = format!("every_number_crosses_both_ways(&[{}])", cases.join(", "));
        writeln!(code, "#[test] fn batch_{index}() -> Result<()> {{ {check} }}").unwrap();
    }
    let folder = std::path::PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    std::fs::write(folder.join("structs.rs"), code).unwrap();
    // For the test of a path that starts with `OUT_DIR`, which only a package with a build script has.
    std::fs::write(folder.join("made.cl"), "#include \"made.h\"\nint made(void) { return MADE; }").unwrap();
    std::fs::write(folder.join("made.h"), "#define MADE 42").unwrap();
    std::fs::write(folder.join("expressions.rs"), expressions::write(setting("CL_TEST_SEED", 1))).unwrap();
}
