#include "bridge/RoutineTypes.h"

#include "analysis/report/Report.h"
#include "backend/AnalyzeFiles.h"
#include "bridge/modules/Objects.h"

namespace rcc {
using namespace modules;

namespace {

std::vector<std::string> stringsOf(SEXP Strings) {
  std::vector<std::string> All(XLENGTH(Strings));
  for (auto [Index, Each] : llvm::enumerate(All))
    Each = stringAt(Strings, Index);
  return All;
}

SEXP columnsOf(const analysis::Table &Found) {
  Protected Columns(newList(Found.Columns));
  for (std::size_t Column = 0; Column < Found.Columns.size(); ++Column) {
    std::vector<std::string> Cells(Found.Rows.size());
    for (auto [Cell, Row] : llvm::zip(Cells, Found.Rows))
      Cell = Row[Column];
    SET_VECTOR_ELT(Columns, Column, newNames(Cells));
  }
  return Columns;
}

} // namespace

SEXP routineTypes(SEXP Paths, SEXP Flags, SEXP Libraries) {
  return fromR([&]() -> SEXP {
    const Analysis Result =
        analyzeFiles(stringsOf(Paths), {stringsOf(Flags), stringsOf(Libraries)});
    const std::vector<analysis::Table> Tables = analysis::tablesOf(Result.Found);
    std::vector<std::string> Names{"diagnostics"};
    for (const analysis::Table &Each : Tables)
      Names.push_back(Each.Name);
    Protected List(newList(Names));
    SET_VECTOR_ELT(List, 0, newNames({Result.Diagnostics}));
    for (auto [Position, Each] : llvm::enumerate(Tables))
      SET_VECTOR_ELT(List, Position + 1, columnsOf(Each));
    return List;
  });
}

} // namespace rcc
