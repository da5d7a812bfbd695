// Embedded.h: the one entry point of this library for a program other than R.
#pragma once

#include <optional>
#include <string>

/// Sets `Text` to the dialect C for an R file, or prints why there is none. The first call starts
/// R in this process, with the package from the folder `Library`.
extern "C" __attribute__((visibility("default"))) void
rcc_translate_file(const char *Library, const char *Path, bool ForDevice,
                   std::optional<std::string> &Text);
