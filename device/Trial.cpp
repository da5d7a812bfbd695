#include "device/Trial.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace rcc::device {
namespace {

constexpr const char *Source = R"(#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
__kernel void rcc_trial(__global double *v) {
  const double na = v[0], a = v[1], b = v[2], three = v[3], least = v[4];
  v[0] = na + a, v[1] = a - na, v[2] = na * a, v[3] = a / na, v[4] = sqrt(na), v[5] = floor(na);
  v[6] = -na, v[7] = fabs(na);
  v[8] = a * a - b;
  v[9] = ldexp(1.0, (int)-three), v[10] = ldexp(1.0, (int)three * 17);
  v[11] = least / (three + 1), v[12] = (three + 2) / three, v[13] = sqrt(three);
}
)";

constexpr std::uint64_t SignallingNA = 0x7ff00000000007a2; // As R holds it.

bool isNA(double Number) {
  return std::isnan(Number) && static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(Number)) ==
                                   static_cast<std::uint32_t>(SignallingNA);
}

} // namespace

std::string tryDoubles(Device &Home, const BinaryStore &Store) {
  std::array<double, 14> V = {std::bit_cast<double>(SignallingNA), 1 + 0x1p-30, 1 + 0x1p-29, 3,
                              0x1p-1022};
  const std::shared_ptr<Executable> Code = Home.build(Source, Store);
  const Entry &Trial = Code->entry("rcc_trial");
  const Buffer &Memory = Home.status();
  Home.IsStatusClear = false;
  Memory.write(V.data(), 0, sizeof V);
  Binder{Trial}.buffer(&Memory);
  Home.run(Trial, {1, 1, 1}, {1, 1, 1});
  Memory.read(V.data(), 0, sizeof V);

  if (!std::all_of(V.begin(), V.begin() + 8, isNA))
    return "the device's arithmetic turns NA into NaN";
  if (V[8] != 0)
    return "the device fuses multiplications and additions, although it is told not to";
  if (V[9] != 0x1p-3 || V[10] != 0x1p51)
    return "the device's powers of two are not exact";
  if (V[11] != 0x1p-1024 || V[12] != 5.0 / 3 || V[13] != std::sqrt(3.0))
    return "the device does not round as R does";
  return "";
}

} // namespace rcc::device
