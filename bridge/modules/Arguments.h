// Arguments.h: the arguments of one call or launch, checked and laid out as cells.
//
// C never gets memory of R's that it may write: an array that it writes is a copy, and is returned.
#pragma once

#include "bridge/devices/Devices.h"
#include "bridge/modules/Storage.h"
#include "bridge/modules/ToC.h"
#include "reflection/Interface.h"
#include "rt_headers/rcc_launch.h"

#include <list>

namespace rcc::modules {

class Arguments {
public:
  /// `Given` has a value for each formal of `Export`. Inputs are converted but not compared.
  Arguments(const RExport &Export, llvm::ArrayRef<SEXP> Given, const DeviceCall &Away);

  /// The argument for a formal, or NULL if there is no such formal.
  SEXP operator[](llvm::StringRef Formal) const;

  /// `Leading`, then a cell for each parameter that takes one.
  llvm::SmallVector<rcc_cell, 12> cells(llvm::ArrayRef<void *> Leading) const;

  /// What the call returns: `Value`, the one written array, or a list of these.
  SEXP results(SEXP Value) const;

  /// Runs the C code that takes these arguments, and leaves all that it wrote on the host.
  void run(llvm::function_ref<void()> Code) const;

  const DeviceCall &Away;

private:
  struct Slot {
    SEXP Given = R_NilValue;
    rcc_cell Cell{};
    const ResultArray *Written = nullptr;
  };

  void passItem(unsigned Position);
  void infer(const Inference &Step);
  void passArray(unsigned Position);
  std::string sourcesOf(unsigned Position) const;
  SEXP written(unsigned Position) const;

  const RExport &Export;
  llvm::ArrayRef<SEXP> Given;
  llvm::SmallVector<Slot, 8> Slots;
  llvm::SmallVector<std::int64_t, 8> Integers; ///< What extents see of the parameters.
  std::list<Block> Copies;
  std::list<std::string> Strings;
  std::list<ResultArray> Outputs;
};

} // namespace rcc::modules
