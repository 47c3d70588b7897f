//! Threads and processes that end, or fork, while the device or a compiler is at work.

use std::cell::RefCell;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use cl_runtime::Result;
use cl_runtime::prelude::*;
use libtest_mimic::Trial;

use crate::children::{await_end, child, output};
use crate::support::{device, skip};

kernel_variant! {
    struct Busy { salt: u32 = 0 }

    unsafe extern "OpenCL" {
        safe fn count(values: &mut [u32]) { "if (values_len > 0) values[0] += 1;" }

        safe fn spin(flag: &mut [u32]) { "while (flag_len > 0 && atomic_add(flag, 0) == 0) {}" }

        safe fn speak(rounds: u32) {
            r#"
            uint x = 1;
            for (uint round = 0; round < rounds; round++) x = (x ^ x >> 7) * 1664525 + 1013904223;
            printf("spoken %u\n", x);
            "#
        }
    }
}

/// The status of the child that exits during an endless kernel.
const SPUN: i32 = 42;

/// A program that no driver has in its own cache, so that its compiler has to run.
fn unseen() -> Busy {
    Busy { salt: fastrand::u32(..) }
}

fn on_a_thread(work: impl FnOnce() -> Result<()> + Send + 'static) -> Result<()> {
    std::thread::spawn(work).join().unwrap()
}

fn prefetch() -> Result<()> {
    let device = Device::best()?;
    (0..3).for_each(|_| unseen().prefetch(&device));
    std::thread::sleep(Duration::from_millis(fastrand::u64(..100)));
    Ok(())
}

/// Launches on a queue that is never dropped.
fn speak() -> Result<()> {
    static QUEUE: OnceLock<Queue> = OnceLock::new();
    let queue = Device::best()?.queue()?;
    let rounds = if queue.device().info().vendor == Vendor::Oclgrind { 10 } else { 60_000 };
    unseen().speak(QUEUE.get_or_init(|| queue), 1, rounds)
}

fn use_thread_locals() -> Result<()> {
    thread_local!(static KEPT: RefCell<Option<(Queue, Buffer<u32>)>> = const { RefCell::new(None) });
    // Touched before the driver's own thread-locals, and so destroyed after them.
    KEPT.with_borrow_mut(|kept| {
        let queue = Device::best()?.queue()?;
        let mut values = queue.zeros(1)?;
        Busy::default().count(&queue, 1, &mut values)?;
        *kept = Some((queue, values));
        Ok(())
    })
}

pub fn play(role: &str) -> Result<()> {
    let exit = |()| std::process::exit(0);
    match role {
        "prefetch, return" => prefetch(),
        "prefetch, exit" => prefetch().map(exit),
        "prefetch on a thread, return" => on_a_thread(prefetch),
        "prefetch on a thread, exit there" => on_a_thread(move || prefetch().map(exit)),
        "speak, return" => speak(),
        "speak, exit" => speak().map(exit),
        "speak on a thread, return" => on_a_thread(speak),
        "speak on a thread, exit there" => on_a_thread(move || speak().map(exit)),
        "spin, exit" => {
            let queue = Device::best()?.queue()?;
            let mut flag = queue.zeros(1)?;
            unseen().spin(&queue, 1, &mut flag).map(|()| std::process::exit(SPUN))
        }
        "thread-locals" => {
            (0..20).try_for_each(|_| on_a_thread(use_thread_locals))?;
            use_thread_locals()
        }
        #[cfg(unix)]
        "fork" => fork(),
        #[cfg(unix)]
        "signal" => signal(),
        _ => panic!("there is no role `{role}`"),
    }
}

#[cfg(unix)]
fn fork() -> Result<()> {
    let device = Device::best()?;
    let queue = device.queue()?;
    let (mut values, variant) = (queue.zeros(1)?, unseen());
    variant.count(&queue, 1, &mut values)?;
    // SAFETY: glibc and macOS keep the allocator usable in the child, and the rest is what is being tested.
    let pid = unsafe { libc::fork() };
    if pid == 0 {
        variant.prefetch(&device);
        device.flush_cache();
        let outcomes = [
            variant.count(&queue, 1, &mut values),
            unseen().compile(&device),
            queue.download(&values).map(drop),
            queue.finish(),
            device.queue().map(drop),
            Device::best().map(drop),
        ];
        drop((queue, values));
        let refusals = outcomes
            .iter()
            .filter(|outcome| outcome.as_ref().is_err_and(|error| error.to_string().contains("`fork`")));
        println!("the child was refused {} times", refusals.count());
        // SAFETY: it ends the process, without the exit handlers of the parent's driver.
        unsafe { libc::_exit(0) };
    }
    // SAFETY: the status is not asked for.
    unsafe { libc::waitpid(pid, std::ptr::null_mut(), 0) };
    variant.count(&queue, 1, &mut values)?;
    println!("the parent counted {}", queue.download(&values)?[0]);
    Ok(())
}

#[cfg(unix)]
fn signal() -> Result<()> {
    extern "C" fn end_well(_: libc::c_int) {
        // SAFETY: a handler may call it.
        unsafe { libc::_exit(0) }
    }
    // SAFETY: the handler only ends the process.
    unsafe { libc::signal(libc::SIGUSR1, end_well as *const () as usize) };
    let queue = Device::best()?.queue()?;
    unseen().count(&queue, 1, &mut queue.zeros(1)?)?;
    queue.finish()?;
    // SAFETY: it only sends a signal.
    unsafe { libc::raise(libc::SIGUSR1) };
    panic!("the program's handler did not run")
}

fn run(role: &str, cache: &Path, is_cached: bool) -> String {
    let mut command = child(&format!("ending: {role}"), cache);
    output(await_end(command.env("CL_RUNTIME_CACHE", if is_cached { "on" } else { "off" })))
}

fn a_prefetch_never_keeps_a_thread_or_a_process_from_ending(cache: &Path) {
    for role in [
        "prefetch, return",
        "prefetch, exit",
        "prefetch on a thread, return",
        "prefetch on a thread, exit there",
    ] {
        run(role, cache, true);
    }
}

fn exit_waits_for_a_queue_that_is_never_dropped(cache: &Path) {
    for role in ["speak, return", "speak, exit", "speak on a thread, return", "speak on a thread, exit there"]
    {
        assert!(run(role, cache, false).contains("spoken"), "{role}");
    }
}

fn exit_does_not_wait_for_an_endless_kernel(cache: &Path) {
    if !device().info().is_cpu() {
        return skip("an endless kernel could freeze a display");
    }
    assert_eq!(await_end(&mut child("ending: spin, exit", cache)).wait().unwrap().code(), Some(SPUN));
}

fn a_queue_and_a_buffer_may_live_in_thread_locals(cache: &Path) {
    run("thread-locals", cache, false);
}

fn a_forked_child_gets_errors_that_name_fork(cache: &Path) {
    let printed = run("fork", cache, true);
    assert!(printed.contains("refused 6 times") && printed.contains("the parent counted 2"), "{printed}");
}

fn a_handler_for_sigusr1_outlasts_the_first_build(cache: &Path) {
    run("signal", cache, false);
}

pub fn trials() -> Vec<Trial> {
    let mut trials = trials! {
        a_prefetch_never_keeps_a_thread_or_a_process_from_ending
        exit_does_not_wait_for_an_endless_kernel
        a_queue_and_a_buffer_may_live_in_thread_locals
    };
    if cfg!(unix) {
        trials.extend(trials! {
            exit_waits_for_a_queue_that_is_never_dropped
            a_forked_child_gets_errors_that_name_fork
            a_handler_for_sigusr1_outlasts_the_first_build
        });
    }
    trials
}
