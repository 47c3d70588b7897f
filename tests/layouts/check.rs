//! A kernel reads and writes every number of random structs, in buffers and by value.

mod build_script;
#[macro_use]
mod numbers;
#[path = "../support/mod.rs"]
mod support;

use cl_runtime::prelude::*;
use cl_runtime::{Arg, Fragment, Kernel, Layout, Param, Result};
use numbers::{Numbers, Path, Visitor};

include!(concat!(env!("OUT_DIR"), "/structs.rs"));

/// One struct's value, a buffer whose second element is that value, and a buffer for the results.
trait Case {
    fn layout(&self) -> Layout;
    fn paths(&self) -> &[Path];
    fn arguments(&mut self) -> [Arg<'_>; 3];
    /// The numbers of each result, in the order of the paths.
    fn results(&self, queue: &Queue) -> Result<Vec<u8>>;
}

type MakeCase = fn(&Queue) -> Result<Box<dyn Case>>;

struct Typed<T> {
    value: T,
    paths: Vec<Path>,
    input: Buffer<T>,
    output: Buffer<T>,
}

fn case<T: Numbers>(queue: &Queue) -> Result<Box<dyn Case>> {
    let (output, mut paths) = (queue.zeros::<T>(3)?, Vec::new());
    let zeros = queue.download(&output)?[0];
    let value = zeros.visit(Path::default(), &mut |path, _| {
        paths.push(path);
        paths.len() as u8
    });
    Ok(Box::new(Typed { value, paths, input: queue.upload(&[zeros, value])?, output }))
}

impl<T: Numbers> Case for Typed<T> {
    fn layout(&self) -> Layout {
        T::layout()
    }

    fn paths(&self) -> &[Path] {
        &self.paths
    }

    fn arguments(&mut self) -> [Arg<'_>; 3] {
        [Arg::value(&self.value), Arg::slice(&self.input), Arg::slice_mut(&mut self.output)]
    }

    fn results(&self, queue: &Queue) -> Result<Vec<u8>> {
        let (results, mut numbers) = (queue.download(&self.output)?, Vec::new());
        for index in [0, 1, 2] {
            results[index].visit(Path::default(), &mut |_, number| {
                numbers.push(number);
                number
            });
        }
        Ok(numbers)
    }
}

fn kernel(name: &str, case: &dyn Case, device: &DeviceInfo) -> Kernel {
    let mut body = String::new();
    for path in case.paths() {
        let (field, lane) = path.in_c(device.fp16);
        for (target, source, added) in [("output[1]", "input[1]", 1), ("output[2]", "value", 64)] {
            let (target, source) = (format!("{target}{field}"), format!("{source}{field}{lane}"));
            let sum = match path.is_half && device.fp16 {
                true => format!("as_half((ushort)(as_ushort({source}) + {added}))"),
                false => format!("{source} + {added}"),
            };
            body += &match path.lane.filter(|_| device.vendor == Vendor::Oclgrind) {
                // Oclgrind forgets the packing when it splits a vector's store, and reports it as misaligned.
                Some(index) => format!(
                    "{{ __typeof__(value{field}{lane}) x = {sum}; for (uint i = 0; i < sizeof x; i++) \
                    ((__global uchar*)&{target})[{index} * sizeof x + i] = ((uchar*)&x)[i]; }}\n"
                ),
                None => format!("{target}{lane} = {sum};\n"),
            };
        }
    }
    Kernel::new(name, Fragment::new(name, body))
        .param(Param::value("value", case.layout()))
        .param(Param::slice("input", case.layout()))
        .param(Param::slice_mut("output", case.layout()))
        .work_group([1])
}

/// Each generated test calls this with one program's worth of structs.
fn every_number_crosses_both_ways(batch: &[MakeCase]) -> Result<()> {
    let device = Device::best()?;
    device.configure_cache(|cache| cache.directory = None);
    let (queue, mut checked) = (device.queue()?, 0);
    // Oclgrind reports the optimiser's own placeholders as uninitialised.
    let flags = if device.info().vendor == Vendor::Oclgrind { "-cl-opt-disable -w" } else { "" };
    let mut cases = batch.iter().map(|make| make(&queue)).collect::<Result<Vec<_>>>()?;
    // Mesa's CPU driver takes minutes to compile their kernels.
    if !support::offers("large-structs", !device.info().name.starts_with("llvmpipe")) {
        cases.retain(|case| case.paths().len() <= 16 && case.layout().size() <= 128);
        assert!(!cases.is_empty());
    }
    let count = cases.len();
    let name = |case: &dyn Case| format!("check_{}", case.layout());
    let kernels = cases.iter().map(|case| kernel(&name(&**case), &**case, device.info()));
    let program = device.compile(&kernels.fold(Source::new("layouts").flags(flags), Source::kernel))?;
    for mut case in cases {
        let (name, count) = (name(&*case), case.paths().len() as u8);
        // SAFETY: the kernel reads the second of two elements, and writes the last two of three.
        unsafe { program.launch(&queue, &name, 1, &case.arguments()) }?;
        let expected =
            [vec![0; count.into()], (2..=count + 1).collect(), (65..=count + 64).collect()].concat();
        assert_eq!(case.results(&queue)?, expected, "{}", case.layout());
        checked += usize::from(count);
    }
    println!("{count} structs and {checked} numbers agree on {device}");
    Ok(())
}
