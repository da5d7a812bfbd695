// Comments.h: the comment that documents a declaration or a pragma.
//
//   // Scales every element.     Directly above it, with no blank line between;
//   double gain = 2;             // or else at the end of its line.
#pragma once

#include "clang/Basic/SourceLocation.h"

#include <string>

namespace clang {
class ASTContext;
class Decl;
} // namespace clang

namespace rcc {

/// The text without its comment markers, or nothing. `Name` is on the line that a comment may end.
std::string commentAt(const clang::ASTContext &Context, clang::SourceLocation Begin,
                      clang::SourceLocation Name);

/// That of `Declaration`, or else of another declaration of the same thing.
std::string commentOf(const clang::Decl &Declaration);

} // namespace rcc
