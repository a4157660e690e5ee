//! Standing between a game and Windows. Each module calls the system through a table of its imports, which the loader fills
//! in. This writes other functions into the tables of all that are not Windows's own, also of those that are loaded later.

use std::ffi::{CStr, OsString, c_char, c_void};
use std::os::windows::ffi::OsStringExt;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Mutex, PoisonError, RwLock};

type Module = *mut u8;
type Function = *mut c_void;

// Features of `windows-sys` for these would have Cargo build again all that shares it.
#[link(name = "kernel32")]
unsafe extern "system" {
    fn K32EnumProcessModules(process: isize, modules: *mut Module, bytes: u32, needed: *mut u32) -> i32;
    fn GetModuleHandleExW(flags: u32, address: Module, module: *mut Module) -> i32;
    fn FreeLibrary(module: Module) -> i32;
    fn GetModuleFileNameW(module: Module, path: *mut u16, room: u32) -> u32;
    fn GetSystemWindowsDirectoryW(path: *mut u16, room: u32) -> u32;
    fn VirtualProtect(address: *mut c_void, bytes: usize, protection: u32, old: *mut u32) -> i32;
}

/// A function of the system's, and what the game gets in its place.
pub(crate) struct Replacement {
    pub(crate) name: &'static CStr,
    pub(crate) function: AtomicPtr<c_void>,
    /// Null until a module is found to use it.
    pub(crate) real: AtomicPtr<c_void>,
}

/// Defines a [`Replacement`]. In its body, the name between the bars is the system's own function.
macro_rules! replacement {
    (static $item:ident = $name:literal |$real:ident| ($($argument:ident: $kind:ty),*) -> $result:ty $body:block) => {
        static $item: $crate::imports::Replacement = {
            unsafe extern "system" fn stand_in($($argument: $kind),*) -> $result {
                let real = $item.real.load(std::sync::atomic::Ordering::Acquire);
                // SAFETY: the system's is stored before this one is given out, and has the same type.
                let $real = unsafe {
                    std::mem::transmute::<*mut std::ffi::c_void, unsafe extern "system" fn($($kind),*) -> $result>(real)
                };
                $body
            }
            $crate::imports::Replacement {
                name: $name,
                function: std::sync::atomic::AtomicPtr::new(stand_in as *mut std::ffi::c_void),
                real: std::sync::atomic::AtomicPtr::new(std::ptr::null_mut()),
            }
        };
    };
}
pub(crate) use replacement;

macro_rules! loaders {
    ($($item:ident = $name:literal ($($argument:ident: $kind:ty),*);)*) => {$(
        replacement! {
            static $item = $name |real| ($($argument: $kind),*) -> Module {
                // SAFETY: these are the caller's own arguments.
                let module = unsafe { real($($argument),*) };
                (!module.is_null()).then(patch_all);
                module
            }
        }
    )*};
}

loaders! {
    LOAD_A = c"LoadLibraryA" (name: *const u8);
    LOAD_W = c"LoadLibraryW" (name: *const u16);
    LOAD_EX_A = c"LoadLibraryExA" (name: *const u8, file: isize, flags: u32);
    LOAD_EX_W = c"LoadLibraryExW" (name: *const u16, file: isize, flags: u32);
}

replacement! {
    static LOOK_UP = c"GetProcAddress" |real| (module: Module, name: *const c_char) -> Function {
        // SAFETY: these are the caller's own arguments. A name is a number below 65,536, or else ends in a zero.
        let (found, name) = unsafe { (real(module, name), (name.addr() > 0xffff).then(|| CStr::from_ptr(name))) };
        name.filter(|_| !found.is_null()).and_then(|name| in_place_of(name, found)).unwrap_or(found)
    }
}

static REPLACEMENTS: RwLock<Vec<&Replacement>> = RwLock::new(Vec::new());
static OWN: [&Replacement; 5] = [&LOAD_A, &LOAD_W, &LOAD_EX_A, &LOAD_EX_W, &LOOK_UP];

/// It ends the process if it cannot, since the game would then have the real functions.
pub(crate) fn replace(replacements: &[&'static Replacement]) {
    REPLACEMENTS.write().unwrap_or_else(PoisonError::into_inner).extend(replacements);
    patch_all();
}

/// The function to give out for this one of the system's, if that is to be another.
fn in_place_of(name: &CStr, found: Function) -> Option<Function> {
    let asked_for = REPLACEMENTS.read().unwrap_or_else(PoisonError::into_inner);
    let replacement = asked_for.iter().chain(&OWN).find(|replacement| replacement.name == name)?;
    let function =
        Some(replacement.function.load(Ordering::Relaxed)).filter(|function| *function != found)?;
    _ = replacement.real.compare_exchange(ptr::null_mut(), found, Ordering::Release, Ordering::Relaxed);
    Some(function)
}

fn refuse(what: &str) -> ! {
    let error = std::io::Error::last_os_error();
    eprintln!(
        "retake: the game is stopped, since it could reach your real saves: Windows does not {what}: {error}"
    );
    std::process::exit(1)
}

fn path_from(read: impl FnOnce(*mut u16, u32) -> u32) -> String {
    let mut path = vec![0; 1024];
    let length = read(path.as_mut_ptr(), path.len() as u32);
    path.truncate(length as usize);
    OsString::from_wide(&path).to_string_lossy().to_lowercase()
}

fn patch_all() {
    const THIS_PROCESS: isize = -1;
    const FROM_ADDRESS: u32 = 4;
    let (mut modules, mut needed) = (Vec::<Module>::new(), 1024);
    while needed as usize > size_of_val(&modules[..]) {
        modules.resize(needed as usize / size_of::<Module>(), ptr::null_mut());
        let bytes = size_of_val(&modules[..]) as u32;
        // SAFETY: the list has room for so many bytes.
        if unsafe { K32EnumProcessModules(THIS_PROCESS, modules.as_mut_ptr(), bytes, &raw mut needed) } == 0 {
            refuse("list its modules");
        }
    }
    // SAFETY: the buffer has that room.
    let system = path_from(|path, room| unsafe { GetSystemWindowsDirectoryW(path, room) }) + "\\";
    for &listed in &modules[..needed as usize / size_of::<Module>()] {
        let mut module = ptr::null_mut();
        // SAFETY: the new handle keeps the module loaded until it is freed, and the buffer has that room.
        unsafe {
            if GetModuleHandleExW(FROM_ADDRESS, listed, &raw mut module) != 0 {
                if !path_from(|path, room| GetModuleFileNameW(module, path, room)).starts_with(&system) {
                    patch(module);
                }
                FreeLibrary(module);
            }
        }
    }
}

/// One library in a module's list of imports. Each is an offset from the module's start.
#[repr(C)]
#[derive(Clone, Copy)]
struct Library {
    names: u32,
    _unused: [u32; 3],
    addresses: u32,
}

/// # Safety
///
/// The module must stay loaded.
unsafe fn patch(module: Module) {
    const HEADERS_OFFSET: usize = 0x3c;
    const IMPORTS_IN_HEADERS: usize = if cfg!(target_pointer_width = "64") { 144 } else { 128 };
    /// An import by number has the top bit set. A name follows a hint of two bytes.
    const BY_NUMBER: usize = 1 << (usize::BITS - 1);
    // SAFETY: the loader has checked all these offsets, and each list ends in zeros.
    unsafe {
        let offset_at = |place: usize| module.add(place).cast::<u32>().read_unaligned() as usize;
        let imports = offset_at(offset_at(HEADERS_OFFSET) + IMPORTS_IN_HEADERS);
        let libraries = (0..)
            .take_while(|_| imports != 0)
            .map(|at| module.add(imports).cast::<Library>().add(at).read_unaligned());
        for library in
            libraries.take_while(|library| library.addresses != 0).filter(|library| library.names != 0)
        {
            let names =
                (0..).map(|at| module.add(library.names as usize).cast::<usize>().add(at).read_unaligned());
            for (at, name) in
                names.take_while(|name| *name != 0).enumerate().filter(|(_, name)| name & BY_NUMBER == 0)
            {
                let slot = module.add(library.addresses as usize).cast::<Function>().add(at);
                if let Some(function) =
                    in_place_of(CStr::from_ptr(module.add(name + 2).cast()), slot.read_unaligned())
                {
                    overwrite(slot, function);
                }
            }
        }
    }
}

/// # Safety
///
/// The slot must be one of a table of imports, and the function have the type of the one there.
unsafe fn overwrite(slot: *mut Function, function: Function) {
    /// A linker may put the table beside code, which other threads are running.
    const ANY_USE: u32 = 0x40;
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let (_guard, mut old) = (ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner), 0);
    // SAFETY: the caller vouches for the slot, which can be written between the two calls.
    unsafe {
        if VirtualProtect(slot.cast(), size_of::<Function>(), ANY_USE, &raw mut old) == 0 {
            refuse("let its imports be changed");
        }
        slot.write_unaligned(function);
        VirtualProtect(slot.cast(), size_of::<Function>(), old, &raw mut old);
    }
}
