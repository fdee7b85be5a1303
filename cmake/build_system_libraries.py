"""Builds the parts of Emscripten's system libraries that the engine can use, into EM_CACHE.

conda-forge's Emscripten compiles its libraries at the first link, in full, and once for each threading variant.
Most of that is file systems, sockets, locales and streams. If a link reports an undefined symbol of libc or libc++,
remove its source from EXCLUDED_SOURCES: the cache directory is named by this file's hash, so it is rebuilt.
"""

import os
import re
import shutil
import sys
import tempfile

sys.path.insert(0, os.path.dirname(os.path.realpath(shutil.which("emcc"))))
import embuilder
from tools import system_libs

# For each library, a regular expression over source paths without the extension. `/dir/(?!a|b)` keeps only a and b.
EXCLUDED_SOURCES: dict[type, str] = {
    system_libs.libc: r"""
        /src/(complex|crypt|dirent|env|fcntl|fenv|ldso|legacy|linux|misc|mman|network|prng|process|regex|search
              |select|stat|temp|termios)/
        | /ctype/(?!(isspace|iswspace|tolower|toupper)$)
        | /locale/(?!localeconv$)
        | /math/(?!__(cos|sin|tan|expo2|rem_pio2|math|fpclassify|signbit)|\w+_data$|(copysign|fabs|fmod|frexp|scalbn)l$
                  |(cbrt|ceil|cos|erfc?|exp2?|expm1|fabs|floor|fmax|fmin|fmod|frexp|hypot|ilogb|ldexp|lgamma(_r)?|signgam
                    |l{0,2}round|log(10|1p|2)?|nextafter|pow|scalbn|sin|sqrt|tanh)f?$)
        | /multibyte/(?!(btowc|internal|mbtowc|wcrtomb|wctomb)$)
        | /signal/(?!block$)
        | /stdio/(?!__(lockfile|overflow|stdio_\w+|to\w+|uflow)$|v?[fs]?[nw]?printf$|(fputw?c|fwide|fwrite|ofl|std\w+)$)
        | /stdlib/(?!(strto|wcsto|abs))
        | /string/(?!(w?mem(chr|cmp|move)|str(chr|chrnul|n?cmp|dup|error_r|n?len)|wcs(chr|n?len))$)
        | /thread/(?!__|vmlock|default_attr|pthread_(attr_(init|destroy|get)|cleanup|cond_|detach|[gs]etspecific|join|key
                    |mutex_|mutexattr_(destroy|init|settype)|once|rwlock_|self|setcancelstate|testcancel))
        | /time/(?!clock_gettime$|(clock_)?nanosleep$)
        | /unistd/(?!getpid$)
    """,
    system_libs.libcxx: r"""
        /(filesystem|pstl|experimental)/
        | /(any|barrier|fstream|ios|ios.instantiations|iostream|locale|memory_resource|ostream|print|random
            |random_shuffle|regex|strstream|valarray)$
    """,
    system_libs.libcxxabi: r"/cxa_demangle$",
    # Wasm has instructions for all but the 128-bit types.
    system_libs.libcompiler_rt: r"/builtins/(?!\w*(tf|ti)|atomic$|fp_mode$|int_util$)",
    system_libs.libsockets: r"/(?!socket$)\w+$",
}

# The sources of libc++ that can share a translation unit, which parses its headers once.
UNITY_SOURCES = re.compile(r"/(algorithm|atomic|bind|call_once|charconv|chrono|condition_variable|d2fixed|d2s|f2s"
                           r"|functional|future|hash|memory|mutex|shared_mutex|thread|variant|vector)\.cpp$")

# `{threads}` is "-mt" or empty. The untrimmed libraries are listed too, so that no link waits for the cache's lock.
LIBRARY_NAMES = [
    "libc{threads}",
    "libc++{threads}-legacyexcept",
    "libc++abi{threads}-legacyexcept",
    "libcompiler_rt-legacysjlj{threads}",
    "libsockets{threads}",
    "libc_optz{threads}",
    "libdlmalloc{threads}",
    "libunwind{threads}-legacyexcept",
    "libembind-rtti",
]


def exclude_sources(library_class: type, pattern: str) -> None:
    get_files = library_class.get_files
    library_class.get_files = lambda library: [
        path for path in get_files(library) if not re.search(pattern, os.path.splitext(path)[0], re.VERBOSE)
    ]


def merge_libcxx_sources(unity_path: str) -> None:
    paths = system_libs.Library.get_all_variations()["libc++-legacyexcept"].get_files()
    with open(unity_path, "w") as unity:
        unity.writelines(f'#include "{path}"\n' for path in paths if UNITY_SOURCES.search(path))
    system_libs.libcxx.get_files = lambda _: [unity_path, *(path for path in paths if not UNITY_SOURCES.search(path))]


with tempfile.TemporaryDirectory() as temporary_directory:
    for library_class, pattern in EXCLUDED_SOURCES.items():
        exclude_sources(library_class, pattern)
    merge_libcxx_sources(os.path.join(temporary_directory, "unity.cpp"))
    sys.argv[1:] = ["build", *(name.format(threads=suffix) for name in LIBRARY_NAMES for suffix in ("-mt", ""))]
    sys.exit(embuilder.main())
