fn main() {
    let text = std::env::args().collect::<String>().leak();
    let _ = cl_runtime::cl_source!(text);
}
