// Partials.h: the C that declares, starts and combines the partial results of reductions.
#pragma once

#include "backend/slicer/Reductions.h"
#include "backend/slicer/Text.h"

namespace rcc::slicer {

class Partials {
public:
  Partials(const Nest &Loops, const Reduction &Reduced);

  /// A member of the struct of partial results.
  std::string member() const;
  /// In these, `Into` and `From` are such as `partial->`, and lead to that member.
  void writeStart(Text &Out, const std::string &Into) const;
  void writeCombine(Text &Out, const std::string &Into, const std::string &From) const;
  /// Folds the result into the object itself.
  void writeFinish(Text &Out, const std::string &From) const;

private:
  bool skipsNaN() const;
  std::string identity() const;
  std::string fold(const std::string &Into, const std::string &From) const;
  /// `Statement` is given the subscripts of each number.
  void forEach(Text &Out, llvm::function_ref<std::string(const std::string &)> Statement) const;

  const Nest &Loops;
  const Reduction &Reduced;
  clang::QualType Lane;
};

} // namespace rcc::slicer
