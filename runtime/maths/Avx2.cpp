// Avx2.cpp: the vector maths, compiled for AVX2.
#ifdef __x86_64__
#include "runtime/maths/Agreement.h"
#include "runtime/maths/Routines.h"

rcc::maths::Routines rcc::maths::avx2Routines() { return routinesFor<Four>(); }

bool rcc::maths::avx2Agrees(bool WithR) { return agreesWithLibrary() && (!WithR || agreesWithR()); }
#endif
