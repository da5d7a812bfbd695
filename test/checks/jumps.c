// RUN: %refuse
#pragma rcc version(1)

void leaves(int n) {
  rcc_doubles earlier;
again:
  if (n--)
    goto done;
  { rcc_doubles inner; goto again; }
  static rcc_doubles kept;
done:
  switch (n) {
  case 0: { rcc_doubles own; break; }
  case 1:;
    rcc_doubles last;
  }
}

void enters(int n) {
  // CHECK: :[[@LINE+1]]:10: error: this jump skips the declaration of 'later', which holds a handle; declare it earlier, or put it in a block of its own
  if (n) goto done;
  // CHECK: :[[@LINE+1]]:15: note: 'later' is declared here
  rcc_doubles later;
done:;
}

void cases(int n) {
  switch (n) {
  case 0:;
    // CHECK: :[[@LINE+3]]:3: error: this jump skips the declaration of 'first'
    // CHECK: :[[@LINE+1]]:17: note: 'first' is declared here
    rcc_doubles first;
  default:;
  }
}

void computed(int n) {
  rcc_doubles outer;
  void *target = &&done;
  if (n)
    goto *target;
  {
    // CHECK: :[[@LINE+3]]:5: error: this jump cannot be shown to stay in the scope of 'inner'
    // CHECK: :[[@LINE+1]]:17: note: 'inner' is declared here
    rcc_doubles inner;
    goto *target;
  }
done:;
}
