#include "runtime/Symbols.h"

#include "rt_headers/rcc_array.h"
#include "rt_headers/rcc_handle.h"
#include "rt_headers/rcc_launch.h"
#include "rt_headers/rcc_region.h"
#include "runtime/Complex.h"
#include "runtime/Numerics.h"
#include "runtime/offload/Offload.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {

std::vector<HostSymbol> dialectSymbols() {
  std::vector<HostSymbol> Symbols = {
      // rcc_array.h
      RCC_HOST_SYMBOL(rcc_prefix_sum_doubles), RCC_HOST_SYMBOL(rcc_prefix_sum_integers),
      RCC_HOST_SYMBOL(rcc_sort_doubles), RCC_HOST_SYMBOL(rcc_sort_integers),
      RCC_HOST_SYMBOL(rcc_widen_bytes), RCC_HOST_SYMBOL(rcc_widen_integers),
      RCC_HOST_SYMBOL(rcc_scan_extremes),
      // rcc_handle.h
      RCC_HOST_SYMBOL(rcc_new_doubles), RCC_HOST_SYMBOL(rcc_new_integers),
      RCC_HOST_SYMBOL(rcc_live_vectors), RCC_HOST_SYMBOL(rcc_retain), RCC_HOST_SYMBOL(rcc_release),
      // rcc_launch.h
      RCC_HOST_SYMBOL(rcc_run_foreach), RCC_HOST_SYMBOL(rcc_run_reduce),
      RCC_HOST_SYMBOL(rcc_run_foreach_grid), RCC_HOST_SYMBOL(rcc_run_reduce_grid),
      RCC_HOST_SYMBOL(rcc_run_large_reduce), RCC_HOST_SYMBOL(rcc_next_block),
      // rcc_region.h
      RCC_HOST_SYMBOL(rcc_current_task), RCC_HOST_SYMBOL(rcc_reserve), RCC_HOST_SYMBOL(rcc_own),
      RCC_HOST_SYMBOL(rcc_take), RCC_HOST_SYMBOL(rcc_grow), RCC_HOST_SYMBOL(rcc_grow_aside),
      RCC_HOST_SYMBOL(rcc_swap), RCC_HOST_SYMBOL(rcc_number_buffers),
      RCC_HOST_SYMBOL(rcc_attention), RCC_HOST_SYMBOL(rcc_poll), RCC_HOST_SYMBOL(rcc_speculate),
      RCC_HOST_SYMBOL(rcc_keep_waiting), RCC_HOST_SYMBOL(rcc_extend_undo)};
  llvm::append_range(Symbols, numericSymbols());
  llvm::append_range(Symbols, complexSymbols());
  llvm::append_range(Symbols, offloadSymbols());
  return Symbols;
}

} // namespace rcc
