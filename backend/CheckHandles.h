#pragma once

namespace clang {
class Decl;
} // namespace clang

namespace rcc {

/// Reports the uses of handles, in or under `Declaration`, whose references could not be counted.
void checkHandles(clang::Decl &Declaration);

} // namespace rcc
