// Complex.cpp: the out-of-line part of rt_headers/rcc_complex.h.
//
// std::complex uses the same routines of the C library and of the compiler's that R does.
#include "runtime/Complex.h"

#include "rt_headers/rcc_complex.h"

#include <complex>

namespace {

std::complex<double> from(rcc_complex Z) { return {Z.re, Z.im}; }
rcc_complex to(std::complex<double> Z) { return {Z.real(), Z.imag()}; }

} // namespace

rcc_complex rcc_careful_product(rcc_complex A, rcc_complex B) { return to(from(A) * from(B)); }
rcc_complex rcc_complex_quotient(rcc_complex A, rcc_complex B) { return to(from(A) / from(B)); }
rcc_complex rcc_complex_exp(rcc_complex Z) { return to(std::exp(from(Z))); }
rcc_complex rcc_complex_log(rcc_complex Z) { return to(std::log(from(Z))); }
rcc_complex rcc_complex_sqrt(rcc_complex Z) { return to(std::sqrt(from(Z))); }
rcc_complex rcc_complex_sin(rcc_complex Z) { return to(std::sin(from(Z))); }
rcc_complex rcc_complex_cos(rcc_complex Z) { return to(std::cos(from(Z))); }
double rcc_modulus(rcc_complex Z) { return std::hypot(Z.re, Z.im); }

rcc_complex rcc_complex_power(rcc_complex A, rcc_complex B) {
  if (B.im == 0 && std::fabs(B.re) <= double{RCC_LARGEST_WHOLE_POWER} && std::floor(B.re) == B.re)
    return rcc_whole_power(A, static_cast<rcc_index>(B.re));
  return from(A) == 0.0 ? RCC_NA_COMPLEX : to(std::pow(from(A), from(B)));
}

std::vector<rcc::HostSymbol> rcc::complexSymbols() {
  return {RCC_HOST_SYMBOL(rcc_careful_product), RCC_HOST_SYMBOL(rcc_complex_quotient),
          RCC_HOST_SYMBOL(rcc_complex_power),   RCC_HOST_SYMBOL(rcc_complex_exp),
          RCC_HOST_SYMBOL(rcc_complex_log),     RCC_HOST_SYMBOL(rcc_complex_sqrt),
          RCC_HOST_SYMBOL(rcc_complex_sin),     RCC_HOST_SYMBOL(rcc_complex_cos),
          RCC_HOST_SYMBOL(rcc_modulus)};
}
