format: 1

# Whether the lines around a failure are a build's or a running program's. The first that fits wins.
phases:
  - {phase: run, pattern: 'MIOpen(?:\(HIP\):| Error:)|/tmp/comgr|(?:HIP|CUDA|rocBLAS|rocblaslt) error: |HSA_STATUS_ERROR\w*: '}
  - phase: build
    pattern: 'FAILED: |ninja: |make(?:\[\d+\])?: |CMake Error|Building (?:\w+ object|wheel)|collect2: |when compiling for|error: command |\bcc1|(?:clang|[cg]\+\+|\bld)\S*: |setup\.py|:\d+:\d+: |A failure occurred in'
  - {phase: run, pattern: 'Traceback \(most|\w+Error: |core dumped|fatal exception: '}

# What a message complains of, and what it is about. In each table the first that fits wins. Paths are left out of the message.
complaints:
  memory: '(?i)(?:fail\w*|unable|cannot|n.t|not) (?:to )?allocate .*(?:bytes|memory|\d ?[KMG]i?B)|(?:not enough|insufficient|no available|out of) (?:gpu |device |free |video )*(?:memory|vram)|free memory .* less than'
  version: >-
    (?i)version.{0,80}(?:mismatch|incompatib|(?:not|n.t) (?:match|compatib|supported)|differ)|(?:mismatch\w*|(?:in|non-|not )compatib\w+|unsupported|different|wrong|older|newer) (?:\S+ ){0,3}version|too (?:old|new)\b|(?:requires?|required|needs?|at least|minimum|only supported \w+|incompatible with) \D{0,40}\d+\.\d|\d\+? (?:or|and) (?:newer|later|higher|above|greater)|(?:>=|≥) ?v?\d+\.\d+.{0,20}(?:required|but|found)|please (?:upgrade|downgrade)
  unbuilt: '(?i)(?:\bnot|n.t|never) (?:been )?(?:built|compiled) (?:with|for)|(?:buil[td]|compiled) without|(?:not (?:available|enabled|included)|disabled) (?:in|for) (?:this|the|your) (?:\w+ )?build'
  duplicate: '(?i)already (?:been )?(?:registered|initialized|loaded)|only a single .* register|regist\w+ .*(?:twice|more than once|multiple times)|loaded (?:twice|more than once)|duplicate registration'
  refusal: >-
    (?i)(?:\bnot|n.t|never) (?:[\w-]+ ){0,3}(?:support|implement|compatib)|(?:\bnot|n.t) (?:\w+ )?availab|unsupported|unimplemented|\bno (?:\w+ )?support|only (?:\w+ ){0,2}(?:support|availab|work|implement)|[a-z]NotSupported|NOT_SUPPORTED|(?:supported|available) only|\b(?:unknown|invalid|unrecognized) (?:\w+ )?(?:arch|gpu|gfx|target)|KeyError: .gfx|invalid (?:argument|config\w*) for
  absence: >-
    (?i)(?:could ?n.?t|cannot|can.t|unable to|failed to|did ?n.?t) (?:auto-?)?(?:find|locate|detect|determine|get|infer)|(?:\bnot|n.t) (?:be )?(?:found|detected|installed|set\b)|\bno .{1,40}(?:found|detected|available)|\bmissing\b|please install|\bmust be installed|\bget .* failed
  demand: '(?i)\brequire[sd]?\b'
subjects:
  target: '(?i)gfx\d|\barch(?:itecture)?s?\b|_ARCH|\b[RC]DNA|\bMI\d\d|\bnavi|this (?:gpu|device|hardware)|wave(?:front)? ?(?:size|32|64)|warp.size'
  driver: '(?i)\bdrivers?\b|\bkfd\b'
  gpu: '(?i)\b(?:no|any|find|detect) (?:(?:an?|amd|rocm|hip|cuda|torch|usable|supported|compatible|visible) )*(?:gpus?|devices?|accelerators?)\b'
  triton: '(?i)triton'
  rocm: '(?i)\brocm|\bhip(?:\b|_[A-Z]|cc|config|info)|\bamd\b|rocminfo'
  python: '(?i)\bpython ?(?:version|[<>=]*\s?3)'
  compiler: '(?i)\b(?:gcc|g\+\+|clang|cmake|ninja|compiler)\b'
  torch: '(?i)\b(?:py)?torch\b'

# A program may print only the number of HIP's status, as hip_runtime_api.h gives it. Each stands
# for the `text` of a rule's form. Small numbers are left out, since they are more often something else.
hip_statuses:
  98: invalid device function
  100: hipErrorNoDevice
  101: invalid device ordinal
  200: device kernel image is invalid
  209: hipErrorNoBinaryForGpu
  218: invalid kernel file
  303: shared object initialization failed
  401: cannot be performed in the present state
  700: illegal memory access
  701: too many resources requested for launch
  710: device-side assert triggered
  719: unspecified launch failure

# How each tool says that something is missing. A rule's form names the thing with `missing`, and
# then fits all of its wordings. `name` is what is missing, and `file` is what needs it.
# A translated message keeps the English one's punctuation, names and order of parts. So one with
# `any_language` goes by those, and its `unless` leaves English to the wordings that can read it.
missing:
  symbol:
    - text: undefined reference to
      pattern: '(?:(?P<file>[^\s:]+):\S* )?undefined reference to (?:symbol )?[`\x27‘]?(?P<name>[^\x27’]+)'
      values: {stage: link}
      example: "/usr/bin/ld: {file}: undefined reference to `{name}'"
    - text: "ld: "
      any_language: true
      pattern: &translated_symbol '^(?:\S*ld(?:\.\w+)? ?: )?(?P<file>[^\s:]+\.\w+)(?::\S+)? ?: [^:`«»„“‘]*[`«»„“‘] ?(?P<name>[^\x27«»“”’]*[^\x27«»“”’ ]) ?[\x27«»“”’][^:;]*$'
      unless: &english_symbol 'undefined|definition|function|section|symbol|R_X86'
      values: {stage: link}
      example: "/usr/bin/ld: {file}: Nicht definierter Verweis auf »{name}«"
    - text: "ld : "
      any_language: true
      pattern: *translated_symbol
      unless: *english_symbol
      values: {stage: link}
      example: "/usr/bin/ld : {file} : référence indéfinie vers « {name} »"
    - text: ":(.text"
      any_language: true
      pattern: *translated_symbol
      unless: *english_symbol
      values: {stage: link}
      example: "{file}:(.text+0x1f): 对‘{name}’未定义的引用"
    - text: " undefined "
      pattern: '(?:lld: |lld-link: |mold: |^)error: undefined (?:hidden |protected )?(?:symbol|reference[^:]*): (?:__declspec\(dllimport\) )?(?P<name>.+)'
      values: {stage: link}
      example: "ld.lld: error: undefined symbol: {name}"
    - text: unresolved external symbol
      pattern: 'unresolved external symbol (?:__imp_|"(?:__declspec\(dllimport\) )?)?(?P<name>[^"]+?)(?:"| referenced in|$)'
      values: {stage: link}
      example: "a.obj : error LNK2019: unresolved external symbol {name} referenced in function main"
    - text: "undefined symbol: "
      pattern: '(?:(?P<file>[^\s:\x27"(]+): |^)undefined symbol: (?P<name>[\w.@]*(?:::\w+)*\w(?:, version [\w.]+)?)'
      unless: 'error: undefined|Warning|WARNING|\(fatal\)'
      values: {stage: load}
      example: "ImportError: {file}: undefined symbol: {name}"
    - text: not defined in file
      pattern: '(?P<file>[^\s:]+): symbol (?P<name>\w+),? version'
      values: {stage: load}
      example: "ImportError: {file}: symbol {name} version V1 not defined in file liba.so with link time reference"

  declaration:
    - text: use of undeclared identifier
      pattern: &clang_name '(?:(?:(?P<file>[^\s:]+)(?::\d+:\d+|\(\d+,\d+\)): )?error: |^)[a-z ]+ \x27(?P<name>\w+)\x27(?: in (?:namespace )?\x27(?P<scope>[^\x27]+))?'
      example: "{file}:1:2: error: use of undeclared identifier '{name}'"
    - text: unknown type name
      pattern: *clang_name
      example: "{file}:1:2: error: unknown type name '{name}'"
    - text: " named "
      pattern: *clang_name
      example: "{file}:1:2: error: no member named '{name}' in the global namespace"
    - text: ": undeclared identifier"
      pattern: '(?:(?P<file>\S+)\(\d+(?:,\d+)?\): )?error C2065: \x27(?P<name>\w+)'
      example: "{file}(1): error C2065: '{name}': undeclared identifier"
    - text: was not declared
      pattern: &gcc_name '(?:(?:(?P<file>[^\s:]+):\d+:\d+: )?error: |^)[\x27‘](?:(?P<scope>[\w:]+)::)?(?P<name>\w+)[\x27’] (?:was not|has not|does not)'
      example: "{file}:1:2: error: ‘{name}’ was not declared in this scope"
    - text: has not been declared
      pattern: *gcc_name
      example: "{file}:1:2: error: '{name}' has not been declared"
    - text: does not name a
      pattern: *gcc_name
      example: "{file}:1:2: error: '{name}' does not name a type"
    - text: is not a member of
      pattern: &gcc_member '(?:(?P<file>[^\s:]+):\d+:\d+: )?error: [\x27‘](?P<name>\w+)[\x27’] [a-z ]+ [\x27‘](?P<scope>[^\x27’]+)'
      example: "{file}:1:2: error: '{name}' is not a member of 'a'"
    - text: " in namespace "
      pattern: *gcc_member
      example: "{file}:1:2: error: '{name}' in namespace 'a' does not name a type"
    - text: has no member named
      pattern: '(?:(?P<file>[^\s:]+):\d+:\d+: )?error: [\x27‘](?:const )?(?:struct |class )?(?P<scope>[^\x27’]+).* has no member named [\x27‘](?P<name>\w+)'
      example: "{file}:1:2: error: 'struct a' has no member named '{name}'"

  header:
    - text: file not found
      pattern: '(?:(?:(?P<file>[^\s:]+)(?::\d+:\d+|\(\d+,\d+\)): )?(?:fatal )?error: |^)\x27(?P<name>[^\x27]+)\x27 file not found'
      example: "MIOpen(HIP): Warning [BuildHip] {file}:1:10: fatal error: '{name}' file not found"
    - text: No such file or directory
      pattern: '(?:(?P<file>[^\s:]+):\d+(?::\d+)?: )?fatal error: (?P<name>[\w./+-]+): No such'
      unless: '^cc1'
      example: "{file}:1:10: fatal error: {name}: No such file or directory"
    - text: No such file or directory
      pattern: '^(?P<name>\w[\w./+-]*\.h(?:pp)?): No such'
      example: "{name}: No such file or directory"
    - text: "include file "
      pattern: '(?:(?P<file>\S+):\d+: error: |^)include file .(?P<name>[\w./+-]+). not found'
      example: "{file}:1: error: include file '{name}' not found"
    - text: Cannot open include file
      pattern: '(?:(?P<file>\S+)\(\d+\): )?fatal error C1083: Cannot open include file: .(?P<name>[\w./+-]+)'
      example: "{file}(3): fatal error C1083: Cannot open include file: '{name}': No such file or directory"
    - text: ".h: "
      any_language: true
      pattern: &translated_header '^(?P<file>[^\s:]+):\d+:\d+: [^:：]+[:：] ?(?P<name>[\w./+-]+\.h(?:pp)?) ?[:：][^:：]+$'
      unless: &english_header ' error: '
      example: "{file}:1:10: schwerwiegender Fehler: {name}: Datei oder Verzeichnis nicht gefunden"
    - text: ".hpp: "
      any_language: true
      pattern: *translated_header
      unless: *english_header
      example: "{file}:1:10: ödesdigert fel: {name}: Filen eller katalogen finns inte"
    - text: ".h : "
      any_language: true
      pattern: *translated_header
      unless: *english_header
      example: "{file}:1:10: erreur fatale: {name} : Aucun fichier ou dossier de ce type"
    - text: "错误："
      any_language: true
      pattern: *translated_header
      unless: *english_header
      example: "{file}:1:10: 致命错误：{name}：没有那个文件或目录"

  library:
    - text: cannot find -l
      pattern: &linked ' -l:?(?P<name>[\w.+-]+(?:::\w+)?)'
      values: {stage: link}
      example: "/usr/bin/ld: cannot find -l{name}: No such file or directory"
    - text: "ld: "
      any_language: true
      pattern: &translated_library '^\S*ld(?:\.\w+)? ?: (?:[^:：]* )?-l:?(?P<name>[\w.+-]+(?:::\w+)?)'
      unless: &english_library 'cannot|skipping|searching|option|\.(?:so|a) '
      values: {stage: link}
      example: "/usr/bin/ld: impossibile trovare -l{name}: File o directory non esistente"
    - text: "ld : "
      any_language: true
      pattern: *translated_library
      unless: *english_library
      values: {stage: link}
      example: "/usr/bin/ld : ne peut trouver -l{name}"
    - text: unable to find library
      pattern: *linked
      values: {stage: link}
      example: "ld.lld: error: unable to find library -l{name}"
    - text: library not found
      pattern: 'mold: fatal: library not found: (?P<name>[\w.+:-]+)'
      values: {stage: link}
      example: "mold: fatal: library not found: {name}"
    - text: missing and no known rule to make it
      pattern: &needed '(?P<name>/(?:[^\s\x27]*/)?lib[\w+-]+\.(?:so[\d.]*|a))., needed by'
      values: {stage: link}
      example: "ninja: error: '/usr/lib/lib{name}.so', needed by 'a', missing and no known rule to make it"
    - text: No rule to make target
      pattern: *needed
      values: {stage: link}
      example: "make[2]: *** No rule to make target '/usr/lib/lib{name}.so', needed by 'a'.  Stop."
    - text: cannot open shared object file
      pattern: '(?:(?P<directory>/[^\s:]*)/)?(?P<name>[\w.+-]+): cannot open'
      unless: '(?i)warn|Could not load dynamic library|dlerror|ignored\.$'
      values: {stage: load}
      example: "ImportError: lib{name}.so.1: cannot open shared object file: No such file or directory"
    - text: ": lib"
      any_language: true
      pattern: '(?:Error: |^\S+: [^:]+: )(?P<name>lib[\w+-]+\.so[\d.]*) ?[:：][^:：]+[:：][^:：]+$'
      unless: 'cannot|undefined|version|failed|symbol|Warning'
      values: {stage: load}
      example: "ImportError: lib{name}.so.1: Kann die Shared-Object-Datei nicht öffnen: Datei oder Verzeichnis nicht gefunden"
    - text: "=> not found"
      pattern: '^(?P<name>lib[\w.+-]+) =>'
      values: {stage: load}
      example: "lib{name}.so.1 => not found"

  cmake-package:
    - text: By not providing
      pattern: '"Find(?P<name>[\w+-]+)\.cmake'
      example: 'By not providing "Find{name}.cmake" in CMAKE_MODULE_PATH this project has'
    - text: package configuration file provided by
      pattern: '^Could not find a package configuration file provided by "(?P<name>[\w+-]+)"'
      example: 'Could not find a package configuration file provided by "{name}" with any of'
    - text: Could NOT find
      pattern: '^Could NOT find (?P<name>[\w+-]+)'
      example: "Could NOT find {name} (missing: LIBRARY)"
    - text: pkg-config search path
      pattern: 'Package (?P<name>[\w.+-]+) was not found'
      example: "Package {name} was not found in the pkg-config search path."

  program:
    - text: not found
      pattern: '(?:^|: )(?P<name>[\w./+-]+): (?:command )?not found'
      example: "/bin/sh: 1: {name}: not found"
    - text: "command not found: "
      pattern: 'found: (?P<name>[\w./+-]+)'
      example: "zsh: command not found: {name}"
    - text: No such file or directory
      pattern: '(?:Error: .*No such file or directory: |command |env: |Can.t exec )[\x27"‘](?P<name>[\w./+-]+)[\x27"’]'
      example: "FileNotFoundError: [Errno 2] No such file or directory: '{name}'"
    - text: No such file or directory
      pattern: '(?:sh|make(?:\[\d+\])?): (?:line \d+: )?(?P<name>[\w./+-]+): No such'
      example: "/bin/sh: line 1: {name}: No such file or directory"
    - text: is not recognized as
      pattern: '^\W?(?P<name>[\w.+:\\/-]*\w\+*)'
      example: "'{name}' is not recognized as an internal or external command,"
    - text: "sh: "
      any_language: true
      pattern: '^\S*sh: (?:\S* ?\d+ ?\S* ?: )?(?P<name>[\w./+-]+) ?[:：][^:：]+$'
      unless: '(?i)not found|no such|denied|error|cannot|can.t|directory|too long|busy|variable|permi'
      example: "/bin/sh: строка 1: {name}: команда не найдена"

  module:
    - text: No module named
      pattern: '(?:Error|python[\d.]*): No module named \x27?(?P<name>[\w.]*\w)'
      unless: 'Warning|WARNING'
      example: "ModuleNotFoundError: No module named '{name}'"
    - text: No package metadata was found
      pattern: 'Error: No package metadata was found for (?P<name>[\w.-]+)'
      example: "importlib.metadata.PackageNotFoundError: No package metadata was found for {name}"
    - text: Missing build dependency
      pattern: 'import (?P<name>\w+)'
      example: "Missing build dependency: Unable to `import {name}`."

  # `needs` is the whole requirement, and `have` the version that is installed, if one is.
  requirement:
    - text: ", but you"
      pattern: '(?P<file>\S+) \S+ (?:requires|has requirement) (?P<needs>(?P<name>[\w.-]+).*), but you(?:.ll)? have \S+ (?P<have>\S*\w)'
      example: "{file} 1.0 requires {name}<2, but you have {name} 2.1 which is incompatible."
    - text: ", which is not installed"
      pattern: '(?P<file>\S+) \S+ requires (?P<needs>(?P<name>[\w.-]+).*), which is not installed'
      example: "{file} 1.0 requires {name}>=2, which is not installed."
    - text: " is installed"
      pattern: 'The package `(?P<file>[^`]+)` requires `(?P<needs>(?P<name>[\w.-]+)[^`]*)`, but `(?P<have>[^`]+)` is'
      example: "The package `{file}` requires `{name}<2`, but `2.1` is installed"
    - text: "s not installed"
      pattern: 'The package `(?P<file>[^`]+)` requires `(?P<needs>(?P<name>[\w.-]+)[^`]*)`, but it'
      example: "The package `{file}` requires `{name}>=2`, but it's not installed"

# What a log tells of its machine, on any line. For each value the first entry that fits wins.
circumstances:
  - {text: "hipwright: $", pattern: '^hipwright: \$ ', values: {toolchain: unknown}, example: "hipwright: $ ninja"}
  - {text: /hipwright_rocm/, values: {rocm: hipwright}, example: /env/site-packages/hipwright_rocm/lib}
  - {text: _rocm_sdk_, values: {rocm: pip}, example: /env/site-packages/_rocm_sdk_core/bin/hipcc}
  - {text: /opt/rocm, values: {rocm: amd}, example: /opt/rocm-6.4.0/bin/hipcc}
  - {text: /usr/lib/llvm-, values: {rocm: distribution}, example: /usr/lib/llvm-21/bin/clang++}
  - {text: /usr/bin/hipcc, values: {rocm: distribution}, example: /usr/bin/hipcc -c a.hip}
  - {text: /usr/lib64/rocm, values: {rocm: distribution}, example: /usr/lib64/rocm/llvm/bin/clang}
  - {text: 'ib\site-packages\', values: {system: windows}, example: 'C:\env\Lib\site-packages\torch'}
  - {text: ':\', pattern: '\b[A-Z]:\\\w+\\', values: {system: windows}, example: 'C:\Users\sam\a.py'}
  - {text: pip-build-env-, values: {isolated: "yes"}, example: /tmp/pip-build-env-a1/overlay/lib}
  - {text: /builds-v0/, values: {isolated: "yes"}, example: /home/sam/.cache/uv/builds-v0/.tmp1/lib}
  - {text: -redhat-linux, values: {system: fedora}, example: /usr/lib/gcc/x86_64-redhat-linux/15}
  - {text: gcc/x86_64-pc-linux-gnu, values: {system: arch}, example: /usr/lib/gcc/x86_64-pc-linux-gnu/15.1.1}
  - {text: A failure occurred in, values: {system: arch}, example: "==> ERROR: A failure occurred in build()."}
  - {text: conda3/, values: {python: conda}, example: /home/sam/miniconda3/bin/python}
  - {text: conda/, values: {python: conda}, example: /opt/conda/bin/python}
  - {text: forge3/, values: {python: conda}, example: /home/sam/miniforge3/bin/python}
  - text: "docker run "
    pattern: '^(?:\S*[$#] )(?:sudo )?docker run '
    unless: '/dev/(?:kfd|dxg)|/dev:|--privileged|--gpus|--runtime|amd\.com|\$[\w{(]|\\$'
    values: {kfd: missing}
    example: "$ docker run -it rocm/pytorch python3"
  - text: "Looking in indexes: "
    pattern: 'indexes: (?P<index>https?://[\w./:-]+)$'
    example: "Looking in indexes: https://download.pytorch.org/whl/rocm6.4"
  - {text: /ray/_private/, values: {launcher: ray}, example: /env/site-packages/ray/_private/worker.py}
  - {text: /ray_, pattern: '/executor/ray_\w+\.py', values: {launcher: ray}, example: /vllm/executor/ray_utils.py}
  - {text: RayTaskError, values: {launcher: ray}, example: "ray.exceptions.RayTaskError(RuntimeError):"}
  - {text: /usr/lib/wsl/, values: {system: wsl}, example: /usr/lib/wsl/lib/libdxcore.so}
  - {text: WSL environment detected, values: {system: wsl}, example: WSL environment detected.}
  - text: gcnArchName
    pattern: 'gcnArchName\W+(?P<gfx>gfx[0-9a-f]+)'
    example: "_CudaDeviceProperties(name='AMD Radeon VII', gcnArchName='gfx906:sramecc+:xnack-')"
  - {text: "AMD arch: ", pattern: '(?P<gfx>gfx[0-9a-f]+)', example: "AMD arch: gfx1031"}
  - {text: "device name: ", pattern: 'name: (?P<gfx>gfx[0-9a-f]+)', example: "Raw device name: gfx1031"}
  - {text: "Building wheel torch-", pattern: 'torch-(?P<torch>\d[\w.+]*)', example: "Building wheel torch-2.6.0a0+git1eba9b3"}
  - {text: "-- Building version", pattern: 'version (?P<torch>[12]\.[\w.+]*)', example: "-- Building version 1.7.0a0+b926215"}
  - {text: "orch version:", pattern: '(?i)^(?:py)?torch version: +(?P<torch>\d[\w.+]*)', example: "PyTorch version: 2.4.1+rocm6.1"}
  - {text: torch.__version__, pattern: '^torch\.__version__ *[=:] *.?(?P<torch>\d[\w.+]*)', example: "torch.__version__  = 2.2.0+rocm5.7"}
  - {text: +rocm, pattern: '(?i)\btorch(?:==|: | )(?P<torch>\d[\w.]*\+rocm[\w.]*)', unless: 'require', example: "Torch: torch==2.9.1+rocm6.4"}
  - {text: /pytorch-, pattern: '/pytorch-v?(?P<torch>[12]\.\d+\.\d)', example: /src/pytorch-1.11.0/build}
  - {text: ROCM_VERSION_DEV, pattern: 'DEV: (?P<rocm_version>\d+\.[\d.]+)', example: "ROCM_VERSION_DEV: 6.4.3"}
  - {text: hip VERSION, pattern: '^(?:-- )?hip VERSION: (?P<rocm_version>(?:[4-9]|\d\d)\.\d+)', example: "hip VERSION: 5.1.22140"}
  - {text: /rocm-, pattern: '/opt/rocm-(?P<rocm_version>\d+\.\d+(?:\.\d+)?)', example: /opt/rocm-6.4.0/bin/hipcc}
