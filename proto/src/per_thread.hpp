#pragma once

// Marks a local variable that each thread keeps from call to call, only to save making it again. MinGW may
// free a thread's variables before it runs their destructors, so there each call makes its own.
#ifdef __MINGW32__
#define PHALANX_PER_THREAD
#else
#define PHALANX_PER_THREAD thread_local
#endif
