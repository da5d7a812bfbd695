// Platform.h: what rcc needs of the system beyond POSIX. A port supplies these, and Cores.h.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace rcc::platform {

// ---- Memory

/// The bytes that the calling thread may use.
std::optional<std::span<const char>> stackOfThread();

/// Page faults can cost more than filling a large vector does. Huge pages make them few.
void preferHugePages(void *Data, std::size_t Bytes);

/// In bytes, or 0 if it is not known.
std::size_t addressSpaceInUse();

// ---- Processes

/// Has the system kill this process when its parent ends. False if it will not.
bool endWithParent();

void clearEnvironment();

std::vector<int> openDescriptors();

// ---- Libraries

/// The notes, and so the build ID, of the loaded file that holds `Address`. They are read from
/// memory because the file may have been replaced since.
std::string buildIdOf(const void *Address);

/// As dlopen(), but the library looks for symbols in its own dependencies first.
void *openApart(const char *Library);

extern const char *const OpenCLLoader, *const PoCLLibrary;

} // namespace rcc::platform
