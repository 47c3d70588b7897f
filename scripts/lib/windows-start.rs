//! What Microsoft's static start-up library gives a program, so that a test links with free tools alone.
//!
//! Exit goes through the Universal C Runtime as it does with the real one, so `atexit` handlers run under its
//! lock.

#![no_std]

use core::ffi::c_int;

unsafe extern "C" {
    fn main(argc: c_int, argv: *const *const u8) -> c_int;
    fn exit(status: c_int) -> !;
    fn _crt_atexit(handler: extern "C" fn()) -> c_int;
    fn _initterm(first: *const usize, last: *const usize);
    static initialisers_start: usize;
    static initialisers_end: usize;
}

#[unsafe(no_mangle)]
extern "C" fn mainCRTStartup() -> ! {
    // SAFETY: the linker puts only initialisers between the two marks. On Windows, Rust ignores `main`'s
    // arguments.
    unsafe {
        _initterm(&raw const initialisers_start, &raw const initialisers_end);
        exit(main(0, core::ptr::null()))
    }
}

#[unsafe(no_mangle)]
extern "C" fn atexit(handler: extern "C" fn()) -> c_int {
    // SAFETY: it takes any function of this type.
    unsafe { _crt_atexit(handler) }
}

// The linker sorts sections by the part of their name after `$`, so these enclose the program's own.
core::arch::global_asm!(
    r#"
    .section .CRT$XCA, "dr"
    .p2align 3
    initialisers_start: .quad 0
    .section .CRT$XCZ, "dr"
    .p2align 3
    initialisers_end: .quad 0

    .section .tls, "dw"
    thread_locals_start: .byte 0
    .section .tls$ZZZ, "dw"
    thread_locals_end: .byte 0
    .section .CRT$XLA, "dr"
    .p2align 3
    thread_callbacks: .quad 0
    .section .CRT$XLZ, "dr"
    .p2align 3
    .quad 0

    .data
    .p2align 3
    .globl _tls_used, _tls_index, _fltused, "??_7type_info@@6B@"
    _tls_used: .quad thread_locals_start, thread_locals_end, _tls_index, thread_callbacks + 8, 0
    _tls_index: .long 0
    _fltused: .long 0
    "??_7type_info@@6B@": .quad 0
    "#
);

// Called before a frame of `rax` bytes is made. Windows grows a stack only when its pages are touched in
// order.
core::arch::global_asm!(
    r#"
    .text
    .globl __chkstk
    __chkstk:
        lea r10, [rsp + 8]
        mov r11, r10
        sub r11, rax
    2:  sub r10, 4096
        cmp r10, r11
        cmovb r10, r11
        test byte ptr [r10], al
        cmp r10, r11
        jne 2b
        ret
    "#
);
