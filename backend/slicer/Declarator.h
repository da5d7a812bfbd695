// Declarator.h: declares a variable of some type, outside the function that the type came from.
#pragma once

#include "backend/slicer/Nest.h"

namespace rcc::slicer {

/// Asked for the name of the length of a variable-length array, after so many `*`s or subscripts.
using LengthNamer = llvm::function_ref<std::string(unsigned Depth)>;

/// `Type Name`, as it can be written before the nest's function; absent if it cannot.
std::optional<std::string> declare(const Nest &Loops, clang::QualType Type, const std::string &Name,
                                   LengthNamer Length = nullptr);

} // namespace rcc::slicer
