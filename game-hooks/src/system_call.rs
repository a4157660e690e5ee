//! The C library's `syscall`, by which Rust waits for a lock or a channel, and `getrandom` 0.2 asks for random bytes.

use std::ffi::c_long;

/// The C library's takes any number of arguments. On these processors, that is called just as this is.
///
/// # Safety
///
/// As for the C library's: the arguments must suit the system call.
#[unsafe(no_mangle)]
unsafe extern "C" fn syscall(
    number: c_long,
    a: usize,
    b: usize,
    c: usize,
    d: usize,
    e: usize,
    f: usize,
) -> c_long {
    let arguments = [a, b, c, d, e, f];
    // SAFETY: the caller vouches for the arguments.
    unsafe {
        let answer = match number {
            #[cfg(pins_entropy)]
            libc::SYS_getrandom => {
                crate::entropy::answer_system_call(std::ptr::with_exposed_provenance_mut(a), b)
            }
            #[cfg(seals)]
            libc::SYS_futex => crate::seal::futex(arguments),
            _ => None,
        };
        answer.unwrap_or_else(|| raw(number, arguments))
    }
}

/// Asks the kernel. An error gives -1 and sets `errno`.
///
/// # Safety
///
/// The arguments must suit the system call.
pub(crate) unsafe fn raw(number: c_long, [a, b, c, d, e, f]: [usize; 6]) -> c_long {
    let result: c_long;
    // SAFETY: these are the registers that Linux reads and changes, and the caller vouches for their values.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!(
            "syscall", inlateout("rax") number => result, in("rdi") a, in("rsi") b, in("rdx") c, in("r10") d,
            in("r8") e, in("r9") f, lateout("rcx") _, lateout("r11") _, options(nostack),
        );
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!(
            "svc 0", in("x8") number, inlateout("x0") a => result, in("x1") b, in("x2") c, in("x3") d,
            in("x4") e, in("x5") f, options(nostack),
        );
    }
    if (-4095..0).contains(&result) {
        // SAFETY: the C library gives the address of this thread's `errno`.
        unsafe { *libc::__errno_location() = -result as libc::c_int };
        return -1;
    }
    result
}
