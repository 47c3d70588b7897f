//! The `cl-runtime` command. Its code is in the library, beside the formats that it reads.

fn main() -> std::process::ExitCode {
    cl_runtime::cli::main()
}
