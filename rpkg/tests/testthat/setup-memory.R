# An awkward input can make R itself ask for more memory than the machine has: R 4.2 fills 16 GB for
# array(0L, c(-1, NA, 2)) before it looks at the extents. With this limit that is an error.
local({
  restore <- call("mem.maxVSize", mem.maxVSize())
  mem.maxVSize(4096)
  getExportedValue("withr", "defer")(eval(restore), teardown_env())
})
