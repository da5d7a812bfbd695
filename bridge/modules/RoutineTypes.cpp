#include "bridge/modules/RoutineTypes.h"

#include "bridge/compiler/Compiler.h"
#include "bridge/r/Objects.h"
#include "support/Fields.h"

namespace rcc {
using namespace modules;

namespace {

std::vector<std::string> stringsOf(SEXP Strings) {
  std::vector<std::string> All(XLENGTH(Strings));
  for (auto [Index, Each] : llvm::enumerate(All))
    Each = stringAt(Strings, Index);
  return All;
}

SEXP readTable(llvm::StringRef Bytes) {
  FieldReader Fields(Bytes);
  Protected Columns(newList(Fields.list()));
  for (R_xlen_t Column = 0; Column < XLENGTH(Columns); ++Column)
    SET_VECTOR_ELT(Columns, Column, newNames(Fields.list()));
  return Columns;
}

} // namespace

SEXP routineTypes(SEXP Paths, SEXP Flags, SEXP Libraries) {
  return fromR([&]() -> SEXP {
    llvm::Expected<service::Reply> Result = askCompiler({.Wanted = service::Request::Analyze,
                                                         .Paths = stringsOf(Paths),
                                                         .Flags = stringsOf(Flags),
                                                         .Libraries = stringsOf(Libraries)});
    if (!Result)
      signalError("rcc_compile_error",
                  "Cannot analyse the files: " + toString(Result.takeError()) + ".");
    std::vector<std::string> Names{"diagnostics"};
    std::vector<llvm::StringRef> Tables;
    for (FieldReader Fields(*Result->Output); Fields.hasField();) {
      Names.push_back(Fields.text().str());
      Tables.push_back(Fields.text());
    }
    Protected List(newList(Names));
    SET_VECTOR_ELT(List, 0, newNames({Result->Diagnostics}));
    for (auto [Position, Each] : llvm::enumerate(Tables))
      SET_VECTOR_ELT(List, Position + 1, readTable(Each));
    return List;
  });
}

} // namespace rcc
