// AheadOfTime.h: a function's first fast version, made before any call and kept in a module.
//
// Both routines take a frame of sample arguments that have the declared types. The version is
// planned again when its module is loaded, because the plan refers to R objects. The stored code is
// used only if the plan still gives the text that it was compiled from.
#pragma once

#include "bridge/code/Session.h"

namespace rcc {

/// A list of the C text, whose file-scope names start with `Prefix`, and its digest.
SEXP translateFunction(Session &Owner, SEXP Frame, const char *Prefix, bool ForDevice);

/// Makes the code for the file's function at `Position` the first fast version of `Owner`. False if
/// that cannot be used, so that the function is compiled when it is called.
bool adoptVersion(Session &Owner, SEXP Frame, const char *Prefix,
                  const std::shared_ptr<LoadedModule> &Module, std::size_t Position);

} // namespace rcc
