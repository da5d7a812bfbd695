// DeviceProgram.h: the optional record that holds a module's kernels as OpenCL C. The text has a
// version of its own: see device/Program.h.
#pragma once

#include "llvm/IR/Metadata.h"
#include "llvm/IR/Module.h"

namespace rcc {

constexpr llvm::StringLiteral DeviceTable = "rcc.device";

inline void writeDeviceProgram(llvm::StringRef Text, llvm::Module &Module) {
  llvm::LLVMContext &Context = Module.getContext();
  Module.getOrInsertNamedMetadata(DeviceTable)
      ->addOperand(llvm::MDNode::get(Context, llvm::MDString::get(Context, Text)));
}

/// Empty if the module has none.
inline llvm::StringRef readDeviceProgram(const llvm::Module &Module) {
  const llvm::NamedMDNode *Table = Module.getNamedMetadata(DeviceTable);
  if (!Table || Table->getNumOperands() != 1 || Table->getOperand(0)->getNumOperands() != 1)
    return {};
  const auto *Text = llvm::dyn_cast_or_null<llvm::MDString>(Table->getOperand(0)->getOperand(0));
  return Text ? Text->getString() : "";
}

} // namespace rcc
