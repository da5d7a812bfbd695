// Sanitize.h: included before every source file of the build in build/sanitize.
//
// LLVM's allocators are inline, and poison their slabs when compiled for AddressSanitizer. The
// installed libraries were not, so they hand out memory from the same slabs without unpoisoning it.
// This makes our copies of the allocators agree with theirs.
#pragma once

#if __has_include("llvm/Support/Compiler.h")
#include "llvm/Support/Compiler.h"

#undef LLVM_ADDRESS_SANITIZER_BUILD
#define LLVM_ADDRESS_SANITIZER_BUILD 0
#define __asan_poison_memory_region(Address, Size)
#define __asan_unpoison_memory_region(Address, Size)
#endif
