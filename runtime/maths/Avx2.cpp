// Avx2.cpp: the vector maths, compiled for AVX2.
#ifdef __x86_64__
#include "runtime/maths/Routines.h"

rcc::maths::Routines rcc::maths::avx2Routines() { return routinesFor<Four>(); }
#endif
