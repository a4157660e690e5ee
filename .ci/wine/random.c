/* bcryptprimitives.dll, as far as Rust needs it. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *buffer, SIZE_T length) {
    return RtlGenRandom(buffer, (ULONG)length);
}
