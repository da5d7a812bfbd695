// BuildId.h: tells one build of a program or a library from another.
#pragma once

#include <string>

namespace rcc {

/// The notes, and so the build ID, of the loaded file that holds `Address`. They are read from
/// memory because the file may have been replaced since.
std::string buildIdOf(const void *Address);

} // namespace rcc
