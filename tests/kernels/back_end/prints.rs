//! `println!` in a kernel. The test program runs itself again, to see what reaches its standard output.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use super::faults::fault_of;
use crate::support::queue;

#[device]
fn describe(number: i8, pair: (f32, bool)) {
    println!("{number:+} {:#06x} {pair:?} {:?}", number as u16, number.checked_sub(1));
}

#[kernel]
fn talk(count: u32, values: &[f32]) {
    for line in 0..count {
        println!("line {line}");
    }
    describe(-128, (values[0], true));
    println!("100% \"plain\" {{text}}\\");
    println!("{}", values[1]);
}

#[test]
#[ignore = "the next test runs it"]
fn speaker() -> Result<()> {
    let queue = queue();
    let values = queue.upload(&[0.1, 1e10])?;
    talk(&queue, 1, 2, &values)?;
    println!("<before the wait>");
    queue.finish()?;
    println!("<a fault>");
    talk(&queue, 1, 0, &values.slice(..1)?)?;
    fault_of(queue.finish());
    println!("<too many>");
    talk(&queue, 1, 33_000, &values)?;
    queue.finish()?;
    println!("<a dropped queue>");
    talk(&queue, 1, 0, &values)?;
    drop(queue);
    println!("<the end>");
    Ok(())
}

#[test]
fn prints_appear_at_the_next_wait_as_rust_formats_them() {
    let mut command = crate::support::this_program();
    let output =
        command.args(["--ignored", "--exact", "--nocapture", "back_end::prints::speaker"]).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let usual = "-128 0xff80 (0.1, true) None\n100% \"plain\" {text}\\\n";
    let many: String = (0..32_768).map(|line| format!("line {line}\n")).collect();
    let expected = format!(
        "<before the wait>\nline 0\nline 1\n{usual}10000000000\n<a fault>\n{usual}<too many>\n{many}\
         (235 more prints had no room; wait for the queue more often, or print less)\n\
         <a dropped queue>\n{usual}10000000000\n<the end>\n"
    );
    assert!(text.contains(&expected), "{}", text.replace(&many, "..\n"));
}
