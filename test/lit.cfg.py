# Run `lit build/test`, or one test as `lit build/test/checks/launches.c`.
# `--param rcc=PATH` tests another driver than the one that was built.
import os
import platform
import shlex
import shutil

import lit.formats

if not hasattr(config, "rcc"):
    lit_config.fatal("run the tests from the build tree: lit build/test")

config.name = "rcc"
config.test_format = lit.formats.ShTest()
config.test_source_root = os.path.dirname(__file__)
config.suffixes = [".c", ".fs", ".ir", ".R", ".test"]
config.excludes = ["fixtures", "launcher", "tools", "unit"]

rcc = shlex.quote(os.path.abspath(lit_config.params.get("rcc", config.rcc)))
config.substitutions += [
    ("%opt", shlex.quote(os.path.join(os.path.dirname(config.rcc), "rcc-opt"))),
    ("%rcc", rcc),
    # The test file must be refused, with the diagnostics that it expects and no others.
    (
        "%refuse",
        f"not {rcc} %s -o %t.bc 2>&1 | FileCheck %s"
        " --implicit-check-not=error: --implicit-check-not=warning: --implicit-check-not=note:",
    ),
]
config.environment["PATH"] = os.pathsep.join([config.llvm_tools, config.environment["PATH"]])
config.environment["RCC_CACHE_MB"] = "0"
config.environment["RCC_VERIFY_IR"] = "1"
for name in ["ASAN_OPTIONS", "LSAN_OPTIONS", "UBSAN_OPTIONS"]:
    if name in os.environ:
        config.environment[name] = os.environ[name]

# The CUDA toolkit is optional.
if ptxas := shutil.which("ptxas"):
    toolkit = os.path.dirname(os.path.dirname(os.path.realpath(ptxas)))
    if os.path.exists(os.path.join(toolkit, "nvvm", "libdevice", "libdevice.10.bc")):
        config.environment["CUDA_HOME"] = toolkit
        config.available_features.add("cuda")

if platform.machine() == "x86_64":
    config.available_features.add("x86-64")
