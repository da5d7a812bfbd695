// CallApi.h: interprets a call of a function that has a row in the table of R's API.
#pragma once

#include "analysis/interpret/State.h"

namespace rcc::analysis {

/// The result, which is undefined if nothing is known of it; null if the call does not return.
const Term *callApi(State &Now, const ApiFunction &Row, llvm::StringRef Name,
                    llvm::ArrayRef<const Term *> Arguments);

/// Notes an error that the routine can raise.
void noteMessage(Summary &Found, llvm::StringRef Message);

} // namespace rcc::analysis
