// Symbols.cpp: chooses the vector maths for this CPU. Without AVX2 and FMA, results are R's own.
#include "runtime/maths/Symbols.h"

#include "runtime/maths/VectorMaths.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace rcc {
namespace maths::exact {

// R's own routines. They are weak because only code that runs inside R comes here.
extern "C" {
double powerInR(double, double) __asm__("R_pow") __attribute__((weak));
double densityInR(double, double, double, int) __asm__("Rf_dnorm4") __attribute__((weak));
double distributionInR(double, double, double, int, int) __asm__("Rf_pnorm5") __attribute__((weak));
}

// R passes NA on without calling the function.
double exp(double X) { return std::isnan(X) ? X : std::exp(X); }
double log(double X) { return std::isnan(X) ? X : std::log(X); }
double sin(double X) { return std::isnan(X) ? X : std::sin(X); }
double cos(double X) { return std::isnan(X) ? X : std::cos(X); }
double power(double X, double Y) { return powerInR(X, Y); }
double raise(double X, double Y) { return powerInR(X, Y); }
double pnorm(double Z) { return std::isnan(Z) ? Z : distributionInR(Z, 0, 1, 1, 0); }
double dnorm(double X, double Mean, double Deviation) { return densityInR(X, Mean, Deviation, 0); }

} // namespace maths::exact

namespace {

template <auto Scalar> struct WithoutLanes;

template <typename... Number, double (*Scalar)(Number...)> struct WithoutLanes<Scalar> {
  static double call(Number... Given, double /*Exact*/) { return Scalar(Given...); }
};

} // namespace

std::vector<HostSymbol> mathsSymbols() {
#define RCC_SCALAR(Name) hostSymbol("rcc_simd_" #Name, WithoutLanes<maths::exact::Name>::call),
  std::vector<HostSymbol> Symbols = {RCC_SIMD_FUNCTIONS(RCC_SCALAR)};
#ifdef __x86_64__
#define RCC_FOUR(Name) "rcc_simd_" #Name "_x4",
#define RCC_PAIR(Name) "rcc_simd_" #Name "_x4x2",
#define RCC_EIGHT(Name) "rcc_simd_" #Name "_x8",
  auto AddForms = [&](const maths::Routines &Forms, auto Entry,
                      std::initializer_list<const char *> Names) {
    for (auto [Name, Form] : llvm::zip_equal(Names, Forms.Each))
      Symbols.push_back(hostSymbol(Name, Form.*Entry));
  };
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
    return Symbols;
  const maths::Routines Narrow = maths::avx2Routines();
  for (auto [Symbol, Form] : llvm::zip_equal(Symbols, Narrow.Each))
    Symbol = hostSymbol(Symbol.Name, Form.InOneLane);
  AddForms(Narrow, &maths::Routine::InLanes, {RCC_SIMD_FUNCTIONS(RCC_FOUR)});
  AddForms(Narrow, &maths::Routine::InPairs, {RCC_SIMD_FUNCTIONS(RCC_PAIR)});
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
    AddForms(maths::avx512Routines(), &maths::Routine::InLanes, {RCC_SIMD_FUNCTIONS(RCC_EIGHT)});
#endif
  return Symbols;
}

} // namespace rcc
