// Embedded.h: runs the R package in a program other than R. It is a library of its own, since an R
// package may not link to the routines that start R.
#pragma once

#include <optional>
#include <string>

/// Sets `Text` to the dialect C for an R file, or prints why there is none. The first call starts
/// R in this process. The package is looked for in the folder `Library`, and then in R's libraries.
extern "C" __attribute__((visibility("default"))) void
rcc_translate_file(const char *Library, const char *Path, bool ForDevice,
                   std::optional<std::string> &Text);
