// Sharing.h: one foreach launch, run by several devices at once.
#pragma once

#include "device/Launcher.h"

namespace rcc::device {

/// Whether the elements can be told apart by what they write: there are no atomics, no reduction,
/// and no module variable is written.
bool canShare(const Kernel &Shape);

/// Gives each of `Programs` an equal part of the range, and `OnHost` one too unless it is empty.
/// `Primary` knows the arrays. The results are left on the host, and only if every part succeeds.
Outcome launchShared(std::span<const std::shared_ptr<Executable>> Programs,
                     const std::function<Outcome(const Request &)> &OnHost, Launcher &Primary,
                     const Request &Asked);

} // namespace rcc::device
