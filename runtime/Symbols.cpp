#include "runtime/Symbols.h"

#include "rt_headers/rcc_launch.h"
#include "rt_headers/rcc_region.h"
#include "runtime/Numerics.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {

std::vector<HostSymbol> dialectSymbols() {
  std::vector<HostSymbol> Symbols = {
      RCC_HOST_SYMBOL(rcc_run_foreach),  RCC_HOST_SYMBOL(rcc_run_reduce),
      RCC_HOST_SYMBOL(rcc_current_task), RCC_HOST_SYMBOL(rcc_reserve),
      RCC_HOST_SYMBOL(rcc_own),          RCC_HOST_SYMBOL(rcc_grow),
      RCC_HOST_SYMBOL(rcc_swap),         RCC_HOST_SYMBOL(rcc_number_buffers),
      RCC_HOST_SYMBOL(rcc_attention),    RCC_HOST_SYMBOL(rcc_poll),
      RCC_HOST_SYMBOL(rcc_extend_undo)};
  llvm::append_range(Symbols, numericSymbols());
  return Symbols;
}

} // namespace rcc
