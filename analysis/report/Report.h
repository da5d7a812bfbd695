// Report.h: a report, as tables, as JSON, or in words.
#pragma once

#include "analysis/Analyze.h"

#include "llvm/Support/raw_ostream.h"

namespace rcc::analysis {

struct Table {
  std::string Name;
  std::vector<std::string> Columns;
  std::vector<std::vector<std::string>> Rows;
};

/// `routines`, and then `parameters`, `registered`, `call_sites` and `call_graph`.
std::vector<Table> tablesOf(const Report &All);

/// The first of the tables.
void printTsv(const Report &All, llvm::raw_ostream &Out);
void printJson(const Report &All, llvm::raw_ostream &Out);
void printText(const Report &All, llvm::raw_ostream &Out);

/// A phrase, such as "a double vector of length length(x)".
std::string describeResult(const Routine &Of);
/// A phrase, or nothing if the routine takes anything there.
std::string describeParameter(const Routine &Of, std::size_t Position);

} // namespace rcc::analysis
