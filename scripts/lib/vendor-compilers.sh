# shellcheck shell=bash
# The GPU vendors' compilers, which run without their hardware. To be sourced, with $home set to the folder that keeps
# downloads, and $work to one for this run.
#
# Each has `install_NAME`, and `compile_NAME PROCESSOR SOURCE FLAG...`, which may leave files in the current folder.

readonly LIBRARIES=usr/lib/x86_64-linux-gnu

# The packages are only unpacked, since installing them would add a driver to the machine.
install_intel_old() { debian_unpack "$home/ocloc-own" own amd64 debian_keep_links_inside intel-opencl-icd; }
install_intel_new() {
    debian_unpack "$home/ocloc-sid" sid amd64 debian_keep_links_inside intel-ocloc libigc2 libigdfcl2
}

compile_intel_old() { run_ocloc "$home/ocloc-own/root" "$@"; }
compile_intel_new() { run_ocloc "$home/ocloc-sid/root" "$@"; }

# It runs on its own release's C library.
run_ocloc() {
    local root=$1 processor=$2 source=$3 libraries=$1/$LIBRARIES:$1/${LIBRARIES#usr/} loader
    shift 3
    loader=$(PATH=$libraries command -v ld-linux-x86-64.so.2)
    "$loader" --library-path "$libraries" "$root"/usr/bin/ocloc* compile -file "$source" -device "$processor" \
        -options "$*"
}

# comgr lacks Clang's headers, so they come from the same version of Clang.
install_amd() {
    conda_create "$home/comgr" rocm-comgr=6.3.3 clang-19 &&
        cc -o "$work/comgr" tests/vendors/comgr.c -I"$home/comgr/include" -L"$home/comgr/lib" -lamd_comgr \
            -Wl,-rpath,"$home/comgr/lib" -Wl,--allow-shlib-undefined
}

compile_amd() {
    local processor=$1 source=$2
    shift 2
    TMPDIR=$PWD "$work/comgr" "$processor" -O3 -isystem "$home/comgr/lib/clang/19/include" \
        -Xclang -finclude-default-header -Xclang -fdeclare-opencl-builtins "$(only_listed_extensions)" "$@" <"$source"
}

# NVIDIA's own front end is only in its driver, so Clang stands in for it. CUDA 13 has dropped the old cards.
install_nvidia() { conda_create "$home/ptxas" cuda-nvcc-tools=12.9 clang-19; }

# The built-in functions stay undefined, so the assembler is asked for code that could be linked later.
compile_nvidia() {
    local processor=$1 source=$2
    shift 2
    "$home/ptxas/bin/clang-19" --target=nvptx64-nvidia-cuda -march="$processor" -Xclang -target-feature -Xclang +ptx80 \
        -nogpulib -O1 -S -Dasm=__asm__ "$(only_listed_extensions)" "$@" -o program.ptx "$source" &&
        "$home/ptxas/bin/ptxas" --compile-only -O1 --gpu-name "$processor" program.ptx
}

# A driver turns on the extensions that its device lists, where Clang would turn on all that it knows.
only_listed_extensions() {
    # shellcheck disable=SC2086 # one for each word
    printf '%s' -Xclang=-cl-ext=-all "$(printf ',+%s' $CL_DEVICE_EXTENSIONS)" ,+__opencl_c_{images,fp64,3d_image_writes}
}
