// Symbols.cpp: chooses the vector maths for this CPU. Without AVX2 and FMA, results are R's own.
#include "runtime/maths/Symbols.h"

#include "runtime/maths/VectorMaths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/VersionTuple.h"

#include <dlfcn.h>

#include <array>
#include <cmath>
#include <mutex>

namespace rcc {
namespace maths::scalar {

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

} // namespace maths::scalar

bool maths::HasExactLanes = false;
unsigned long long maths::OwnPowers = 0;

namespace {

template <auto Scalar> struct WithoutLanes;

template <typename... Number, double (*Scalar)(Number...)> struct WithoutLanes<Scalar> {
  static double call(Number... Given, double /*Exact*/) { return Scalar(Given...); }
};

#ifdef __x86_64__
/// Whether the routines are those whose bounds Estimates.h relies on, and none has been replaced.
bool hasKnownLibrary() {
  auto *Version = reinterpret_cast<const char *(*)()>(dlsym(RTLD_DEFAULT, "gnu_get_libc_version"));
  llvm::VersionTuple Found;
  if (!Version || Found.tryParse(Version()) || Found < llvm::VersionTuple(2, 28))
    return false;
  return llvm::all_of(std::array{"exp", "log", "pow", "sin", "cos"}, [](const char *Name) {
    Dl_info Home;
    return dladdr(dlsym(RTLD_DEFAULT, Name), &Home) != 0 &&
           llvm::StringRef(Home.dli_fname).ends_with("/libm.so.6");
  });
}

void decideOnExactLanes() {
  const bool IsInsideR = maths::scalar::powerInR != nullptr;
  maths::HasExactLanes = hasKnownLibrary() && maths::avx2Agrees(IsInsideR);
}
#endif

} // namespace

std::vector<HostSymbol> mathsSymbols() {
#define RCC_SCALAR(Name) hostSymbol("rcc_simd_" #Name, WithoutLanes<maths::scalar::Name>::call),
  std::vector<HostSymbol> Symbols = {RCC_SIMD_FUNCTIONS(RCC_SCALAR)};
  Symbols.push_back(hostSymbol("rcc_has_exact_lanes", &maths::HasExactLanes));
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
  static std::once_flag Decided;
  std::call_once(Decided, decideOnExactLanes);
  const maths::Routines Narrow = maths::avx2Routines();
  for (auto [Form, Symbol] : llvm::zip_first(Narrow.Each, Symbols))
    Symbol = hostSymbol(Symbol.Name, Form.InOneLane);
  AddForms(Narrow, &maths::Routine::InLanes, {RCC_SIMD_FUNCTIONS(RCC_FOUR)});
  AddForms(Narrow, &maths::Routine::InPairs, {RCC_SIMD_FUNCTIONS(RCC_PAIR)});
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
    AddForms(maths::avx512Routines(), &maths::Routine::InLanes, {RCC_SIMD_FUNCTIONS(RCC_EIGHT)});
#endif
  return Symbols;
}

} // namespace rcc
