// rcc.h: included implicitly before every dialect source file.
//
// These headers are freestanding: they include no system header, so parsing them takes
// about a millisecond.
#pragma once

#include "rcc_array.h"
#include "rcc_call_r.h"
#include "rcc_callback.h"
#include "rcc_complex.h"
#include "rcc_handle.h"
#include "rcc_kernel.h"
#include "rcc_list.h"
#include "rcc_maths.h"
#include "rcc_object.h"
#include "rcc_peak.h"
#include "rcc_random.h"
#include "rcc_region.h"
#include "rcc_routines.h"
#include "rcc_scalar.h"
#include "rcc_slice.h"
#include "rcc_string.h"
#include "rcc_sum.h"
#include "rcc_vector.h"
