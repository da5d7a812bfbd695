// Trial.h: tries what R's arithmetic needs of a device, and OpenCL does not promise.
#pragma once

#include "device/Device.h"

namespace rcc::device {

/// Why the doubles of `Home` will not do; empty if they will.
std::string tryDoubles(Device &Home, const BinaryStore &Store);

} // namespace rcc::device
