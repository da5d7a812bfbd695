// The runtime's headers draw no warning, and the flags are Clang's.
// RUN: %rcc -fsyntax-only %s 2>&1 | count 0
// RUN: %rcc -fsyntax-only -Wall -Wextra %s 2>&1 | FileCheck %s -DAS=warning --implicit-check-not=warning:
// RUN: not %rcc -fsyntax-only -Wall -Werror %s 2>&1 | FileCheck %s -DAS=error
// RUN: %rcc -fsyntax-only -Wall -Wno-unused-variable -Werror %s 2>&1 | count 0
// RUN: %rcc -fsyntax-only -Wall -w %s 2>&1 | count 0
#pragma rcc version(1)

int answer(void) {
  // CHECK: :[[@LINE+1]]:7: [[AS]]: unused variable 'spare'
  int spare;
  return 42;
}
