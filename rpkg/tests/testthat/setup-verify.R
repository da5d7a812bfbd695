# The front end verifies its IR after lowering and after each pass, and reads its text back. A
# fault in the compiler is then an error.
getExportedValue("withr", "local_envvar")(RCC_VERIFY_IR = "1", .local_envir = teardown_env())
