// Avx512.cpp: the vector maths, compiled for AVX-512.
#ifdef __x86_64__
#include "runtime/maths/Routines.h"

rcc::maths::Routines rcc::maths::avx512Routines() { return routinesFor<Eight>(); }
#endif
