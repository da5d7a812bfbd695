// RegionIR.h: a region between lowering and C, and how to print, parse and verify it.
//
// The ops refer to the region's guards, exits and sites by number, so these travel together.
// docs/internals/ir.md describes the text.
#pragma once

#include "frontend/interface/Region.h"
#include "frontend/ir/Builder.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace rcc {

/// All that a pass may read or change.
struct RegionIR {
  Region &Result;
  ir::Unit &Code;
  ir::Builder &B;
  const RegionOptions &Options;
  const Point &Start;
  bool IsExposed; ///< R code may look at the frame.
};

/// A region that was read from text. Its nodes and points only stand in for R's code.
struct ParsedRegion {
  Region Result;
  ir::Unit Code;
  ir::Builder B{Code};
  RegionOptions Options;
  std::map<int, Node> Nodes;
  std::map<int, Point> Points;
  Point Start;
  RegionIR IR{Result, Code, B, Options, Start, false};
};

/// Both work on IR that the verifier would refuse.
std::string printIR(const RegionIR &IR);
std::string printOp(const RegionIR &IR, const ir::Op &Wanted);

/// The error has the file's name, the line and a caret. The result has not been verified.
llvm::Expected<std::unique_ptr<ParsedRegion>> parseIR(llvm::MemoryBufferRef Text);

/// The first rule that is broken, with the op that breaks it.
llvm::Error verifyIR(const RegionIR &IR);

} // namespace rcc
