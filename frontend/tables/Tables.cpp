#include "frontend/tables/Tables.h"

namespace rcc::ir {
namespace {

constexpr TypeInfo TypeRows[] = {
#define TYPE(Id, Name, InC, Rank, Pointee) {Name, InC, Rank, Type::Pointee},
#include "frontend/tables/Types.def"
};

namespace opcodes {
using namespace effect;
constexpr std::size_t Any = SIZE_MAX;

constexpr OpcodeInfo Rows[] = {
#define OPCODE(Id, ...) {__VA_ARGS__},
#include "frontend/tables/Opcodes.def"
};
} // namespace opcodes

namespace symbols {
using namespace flag;
using namespace rt;
using enum Type;

constexpr SymbolInfo Rows[] = {
    {},
#define LIST(...) {__VA_ARGS__}
#define ROUTINE(Id, InC, Gives, Takes, ...)                                                        \
  {.Name = InC, .Result = Gives, .IsRoutine = true, .Parameters = LIST Takes, .Flags = __VA_ARGS__},
#define CONSTANT(Id, InC, Ty) {.Name = (InC), .Result = (Ty)},
#include "frontend/tables/Routines.def"
#undef LIST
};
} // namespace symbols

} // namespace

constinit const llvm::ArrayRef<TypeInfo> Types = TypeRows;
constinit const llvm::ArrayRef<OpcodeInfo> Opcodes = opcodes::Rows;
constinit const llvm::ArrayRef<SymbolInfo> Symbols = symbols::Rows;

} // namespace rcc::ir
