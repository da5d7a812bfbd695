# The tests' inputs are too small to get hot. Those about the tiers ask for `when = "hot"`.
getExportedValue("withr", "local_options")(rccjit.when = "now", .local_envir = teardown_env())
