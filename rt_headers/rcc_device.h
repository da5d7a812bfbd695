// rcc_device.h: what stands in for the runtime on a device. It is included only to make OpenCL C.
//
// Where a kernel calls `rcc_name`, a device runs `rcc_device_name` if there is one, without any
// `rcc_task *` argument. Like all other code, these reach a program only if its kernels reach them.
#pragma once

#include "rcc_device_maths.h"
#include "rcc_device_routines.h"
#include "rcc_device_task.h"
#include "rcc_extended.h"
