// Partials.cpp: treats every reduced object as so many numbers; a short vector is an array of
// lanes.
//
//   for (int k = 0; k < 16; k++) if (total.counts[k] != 0) counts[k] += total.counts[k];
//
// The test keeps the promise that only what the loop would have touched is touched: it may never
// have used a pointer that is null.
#include "backend/slicer/Partials.h"

#include "backend/slicer/Declarator.h"

#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace rcc::slicer {

Partials::Partials(const Nest &Loops, const Reduction &Reduced)
    : Loops(Loops), Reduced(Reduced), Lane(laneType(Reduced.Type).getCanonicalType()) {}

std::string Partials::member() const {
  std::string Name = Reduced.Member;
  for (std::uint64_t Length : Reduced.Lengths)
    Name += "[" + std::to_string(Length) + "]";
  return *declare(Loops, Reduced.Type, Name);
}

bool Partials::skipsNaN() const {
  return Lane->isRealFloatingType() && !Reduced.Picker.empty() &&
         !Reduced.Picker.starts_with("rcc_");
}

std::string Partials::identity() const {
  bool IsReal = Lane->isRealFloatingType();
  std::string AllOnes = "(" + Lane.getAsString(Loops.context().getPrintingPolicy()) + ")-1";
  switch (Reduced.Folds) {
  case Operator::Sum:
    return IsReal ? "-0.0" : "0";
  case Operator::Product:
    return "1";
  case Operator::And:
    return AllOnes;
  case Operator::Or:
  case Operator::Xor:
    return "0";
  case Operator::Least:
  case Operator::Greatest:
    break;
  }
  bool IsLeast = Reduced.Folds == Operator::Least;
  if (IsReal)
    return skipsNaN() ? "RCC_NAN" : IsLeast ? "RCC_INF" : "-RCC_INF";
  Range Limits = rangeOf(Loops.context(), Lane);
  return !IsLeast          ? printInteger(Limits.Low)
         : Limits.Low == 0 ? AllOnes
                           : printInteger(Limits.High);
}

std::string Partials::fold(const std::string &Into, const std::string &From) const {
  if (!Reduced.Picker.empty())
    return Into + " = " + Reduced.Picker + "(" + Into + ", " + From + ");";
  if (Reduced.Folds >= Operator::Least)
    return Into + " = " + From + (Reduced.Folds == Operator::Least ? " < " : " > ") + Into + " ? " +
           From + " : " + Into + ";";
  // The lanes of a vector wrap around, but not when they are taken one by one.
  bool MayOverflow = Reduced.Type->isVectorType() && Lane->isIntegerType();
  return Into + " " + "+*&|^"[static_cast<int>(Reduced.Folds)] + "= " +
         (MayOverflow ? "(unsigned long long)" : "") + From + ";";
}

void Partials::forEach(Text &Out,
                       llvm::function_ref<std::string(const std::string &)> Statement) const {
  std::vector<std::uint64_t> Lengths = Reduced.Lengths;
  if (const auto *Vector = Reduced.Type->getAs<VectorType>())
    Lengths.push_back(Vector->getNumElements());
  std::string Subscripts;
  for (auto [Depth, Length] : llvm::enumerate(Lengths)) {
    std::string Name = Loops.File.unusedName(std::string(Depth + 1, 'k'));
    Out.line(llvm::formatv("for (int {0} = 0; {0} < {1}; {0}++) ", Name, Length).str() + "{");
    Subscripts += "[" + Name + "]";
  }
  Out.line(Statement(Subscripts));
  for (std::size_t Open = Lengths.size(); Open > 0; --Open)
    Out.line("}");
}

void Partials::writeStart(Text &Out, const std::string &Into) const {
  forEach(Out, [&](const std::string &At) {
    return Into + Reduced.Member + At + " = " + identity() + ";";
  });
}

void Partials::writeCombine(Text &Out, const std::string &Into, const std::string &From) const {
  forEach(Out, [&](const std::string &At) {
    return fold(Into + Reduced.Member + At, From + Reduced.Member + At);
  });
}

void Partials::writeFinish(Text &Out, const std::string &From) const {
  bool IsVariable = !Reduced.Where.Root->IsPointer && Reduced.Where.Path.empty();
  forEach(Out, [&](const std::string &At) {
    std::string Result = From + Reduced.Member + At;
    std::string Test = Result + (skipsNaN() ? " == " + Result : " != " + identity());
    return (IsVariable ? "" : "if (" + Test + ") ") + fold(Reduced.Text + At, Result);
  });
}

} // namespace rcc::slicer
