# The machine and its network.
format: 1
rules:
  - kind: out-of-memory
    confidence: likely
    cause: The machine ran out of memory, and a compiler or linker was stopped.
    fix: Run fewer jobs at once, or add memory or swap.
    command: export MAX_JOBS=2
    fix_needs: {phase: build, $MAX_JOBS: '^(?:|[3-9]|\d\d+)$'}
    otherwise:
      - when: {phase: run}
        cause: The machine ran out of main memory.
        fix: Use a smaller model or batch and fewer workers, or add memory or swap.
        command: free -h
      - fix: Few jobs run at once already, so add memory or swap.
        command: free -h
    forms:
      - text: "unable to execute command: Killed"
        example: "clang++: error: unable to execute command: Killed"
      - text: signal terminated program
        pattern: Killed
        example: "g++: fatal error: Killed signal terminated program cc1plus"
      - text: (program cc1
        pattern: "Killed|Getötet|Processus arrêté|Убито|已杀死|強制終了|Terminado|Morto"
        example: "g++: internal compiler error: Killed (program cc1plus)"
      - text: cc1plus
        pattern: "Getötet|Processus arrêté|Убито|已杀死|強制終了|Terminado \\(killed|out of memory"
        example: "c++: schwerwiegender Fehler: Signal Getötet hat Programm cc1plus beendet"
      - text: terminated with signal 9
        example: "collect2: fatal error: ld terminated with signal 9 [Killed]"
      - text: memory exhausted
        confidence: certain
        example: "virtual memory exhausted: Cannot allocate memory"
      - text: out of memory
        pattern: "LLVM ERROR|out of memory allocating|^(?:\\S+: )?(?:fatal|error)(?: error)?: out of"
        confidence: certain
        example: "LLVM ERROR: out of memory"
      - text: "Out of memory: Kill"
        confidence: certain
        example: "[8123.4] Out of memory: Killed process 4121 (clang-19) total-vm:9000000kB"
      - text: Cannot allocate memory
        unless: TLS block
        example: "OSError: [Errno 12] Cannot allocate memory"
      - text: std::bad_alloc
        pattern: "terminate called|what\\(\\)|MemoryError"
        example: "terminate called after throwing an instance of 'std::bad_alloc'"
      - text: MemoryError
        pattern: ^MemoryError
        example: MemoryError
      - text: Killed
        pattern: "^Killed$|\\d+ Killed(?: |$)|\\*\\*\\* .* Killed$|Subprocess killed|OOMKilled"
        example: "/bin/sh: line 1:  9012 Killed      /opt/rocm/bin/hipcc -c a.hip"
      - text: SIGKILL
        pattern: "died with|signal: 9"
        example: "subprocess.CalledProcessError: Command 'ninja' died with <Signals.SIGKILL: 9>."
      - text: exit code
        pattern: "exit code:? 137\\b"
        role: symptom
        cause: The machine ran out of memory, since a process was killed with SIGKILL.
        example: "Error: Process completed with exit code 137."
      - text: "] Error 137"
        role: symptom
        cause: The machine ran out of memory, since a process was killed with SIGKILL.
        example: "make[2]: *** [CMakeFiles/a.dir/build.make:76: a.o] Error 137"
      - text: "[code=137]"
        role: symptom
        cause: The machine ran out of memory, since a job was killed with SIGKILL.
        example: "FAILED: [code=137] caffe2/a.o"
      - text: "died due to signal 9"
        example: "nvcc error   : 'cicc' died due to signal 9 (Kill signal)"
      - text: t allocate memory
        pattern: 'DefaultCPUAllocator'
        cause: The machine ran out of memory for tensors on the CPU.
        fix: Use a smaller batch or fewer workers, or add memory or swap.
        command: free -h
        example: "RuntimeError: DefaultCPUAllocator: can't allocate memory: you tried to allocate 8589934592 bytes."
      - text: "killed by signal: Killed"
        fix: Use fewer DataLoader workers, or add memory or swap.
        command: free -h
        cause: The machine ran out of memory, and a worker was stopped.
        example: "RuntimeError: DataLoader worker (pid 81) is killed by signal: Killed."
      - text: invoked oom-killer
        confidence: certain
        example: "kernel: cc1plus invoked oom-killer: gfp_mask=0x140cca, order=0"
      - text: out of heap space
        example: "a.cpp(9): fatal error C1060: compiler is out of heap space"
      - text: paging file is too small
        example: "OSError: [WinError 1455] The paging file is too small for this operation to complete."

  - kind: disk-full
    confidence: certain
    cause: The disk is full.
    fix: Free some disk space (`hipwright clean` does), or point TMPDIR and the build at a larger disk.
    command: df -h . "${TMPDIR:-/tmp}"
    forms:
      - text: o space left on device
        unless: "</torch_|shared memory|/dev/shm"
        example: "fatal error: error in backend: IO failure on output stream: No space left on device"
      - text: isk quota exceeded
        example: "OSError: [Errno 122] Disk quota exceeded"
      - text: enough free space
        example: "E: You don't have enough free space in /var/cache/apt/archives/."
      - text: kein Speicherplatz mehr
        example: "cp: Fehler beim Schreiben: Auf dem Gerät ist kein Speicherplatz mehr verfügbar"
      - text: Aucun espace disponible
        example: "cp: erreur d'écriture: Aucun espace disponible sur le périphérique"
      - text: не осталось свободного места
        example: "cp: ошибка записи: На устройстве не осталось свободного места"
      - text: 设备上没有空间
        example: "cp: 写入出错: 设备上没有空间"
      - text: not enough space on the disk
        example: "OSError: [WinError 112] There is not enough space on the disk"
      - text: No queda espacio en el dispositivo
        example: "cp: error al escribir: No queda espacio en el dispositivo"
      - text: Não há espaço disponível
        example: "cp: erro de escrita: Não há espaço disponível no dispositivo"
      - text: デバイスに空き領域がありません
        example: "cp: 書き込みエラー: デバイスに空き領域がありません"

  - kind: aotriton-download
    confidence: certain
    cause: PyTorch could not fetch the AOTriton release that it pins, or its checksum differs.
    fix: Point AOTRITON_INSTALLED_PREFIX at a copy, or build without the attention kernels.
    command: export USE_FLASH_ATTENTION=0 USE_MEM_EFF_ATTENTION=0
    forms:
      - text: CMake Error at
        pattern: "(?:download|verify)-_*aotriton\\S*\\.cmake|aotriton\\S*-gitclone"
        example: "CMake Error at aotriton_runtime-stamp/download-aotriton_runtime.cmake:163 (message):"
      - text: "fatal: unable to access"
        pattern: aotriton
        example: "fatal: unable to access 'https://example.org/aotriton.git/': Connection timed out"
      - text: -download
        pattern: "(?:FAILED:|\\*\\*\\*) .*aotriton\\S*-download"
        example: "FAILED: aotriton_external-prefix/src/aotriton_external-stamp/aotriton_external-download"
      - text: "error: downloading"
        pattern: aotriton
        example: "error: downloading 'https://example.org/aotriton-0.9b-rocm6.4-shared.tar.gz' failed"
      - missing: header
        when: {stem: ^aotriton$}
        confidence: likely
        cause: AOTriton's headers are not there, since it was not fetched or is another release.
        example: "/src/a.hip:9:10: fatal error: 'aotriton/flash.h' file not found"

  - kind: network-error
    confidence: certain
    cause: A download failed because {host} could not be reached.
    fix: Check the network, the proxy variables and the CA certificates, then run the command again.
    values: {host: the server}
    cases:
      - when: {toolchain: rootfs|container, nearby: 'CMake|FAILED: |status_code'}
        cause: The build tried to download something, and it has no network.
        fix: Turn off the feature that downloads, or install what it fetches with the toolchain's `setup`.
    forms:
      - text: Could not resolve
        pattern: "Could not resolve (?:host:? |hostname |proxy: |')(?P<host>[\\w.-]*)"
        example: "fatal: unable to access 'https://example.org/a/': Could not resolve host: example.org"
      - text: "fatal: unable to access"
        pattern: "access '\\w+://(?:[^/@]*@)?(?P<host>[\\w.-]+)"
        unless: "returned error: 40[134]"
        example: "fatal: unable to access 'https://example.org/a/': Connection timed out"
      - text: RPC failed
        pattern: "^error: RPC failed"
        example: "error: RPC failed; curl 56 GnuTLS recv error (-9): Error decoding the TLS packet."
      - text: early EOF
        confidence: likely
        example: "fatal: early EOF"
      - text: "fatal: unable to connect"
        example: "fatal: unable to connect to example.org:"
      - text: Temporary failure
        pattern: "Temporary failure (?:resolving '(?P<host>[\\w.-]+)|in name resolution)"
        unless: Retrying
        example: "  Temporary failure resolving 'example.org'"
      - text: Could not find a version
        before: "Retrying \\(Retry\\(total=0|Could not fetch URL"
        example: |
          WARNING: Retrying (Retry(total=0, connect=None)) after connection broken by 'NewConnectionError'
          ERROR: Could not find a version that satisfies the requirement numpy (from versions: none)
      - text: Max retries exceeded
        pattern: "(?:Error|ERROR).*host='(?P<host>[\\w.-]+)"
        example: "requests.exceptions.ConnectionError: HTTPSConnectionPool(host='example.org', port=443): Max retries exceeded"
      - text: ReadTimeoutError
        pattern: "^\\S*ReadTimeoutError: .*host='(?P<host>[\\w.-]+)"
        example: "urllib3.exceptions.ReadTimeoutError: HTTPSConnectionPool(host='example.org', port=443): Read timed out."
      - text: urlopen error
        example: "urllib.error.URLError: <urlopen error [Errno 101] Network is unreachable>"
      - text: Failed to fetch
        pattern: "^(?:E|error): Failed to fetch:? `?(?:\\w+://(?:[^/@]*@)?(?P<host>[\\w.-]+))?"
        unless: " 40[34] "
        example: "E: Failed to fetch http://example.org/pool/a.deb  Connection failed"
      - text: "curl: ("
        pattern: "curl: \\((?:5|6|7|18|28|35|52|56|60|92)\\)"
        unless_nearby: Will retry
        example: "curl: (28) Failed to connect to example.org port 443"
      - text: status_code
        pattern: "status_code: (?:6|7|28|35|56|60)$"
        unless_nearby: aotriton
        example: "status_code: 6"
      - text: CERTIFICATE_VERIFY_FAILED
        pattern: 'Error'
        unless: Retrying
        cause: A download failed because the server's certificate is not trusted here.
        example: "ssl.SSLCertVerificationError: [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed"
      - text: Connection broken
        pattern: '^\S*Error: '
        example: "urllib3.exceptions.ProtocolError: ('Connection broken: IncompleteRead(9 bytes read)')"
      - text: Each download failed
        role: symptom
        unless_nearby: aotriton
        confidence: likely
        example: Each download failed!
      - text: Retrying (Retry(total=0
        role: clue
        explains: [python-package-missing]
        confidence: likely
        example: "WARNING: Retrying (Retry(total=0, connect=None)) after connection broken by 'ProxyError'"

  - kind: download-missing
    role: symptom
    confidence: likely
    cause: The server answered, but refuses the file or does not have it.
    fix: Check the address, and that a release exists for this distribution, ROCm and Python.
    cases:
      - when: {line: /whl/nightly/}
        cause: The nightly index still lists a wheel that has been deleted.
        fix: Take the index of a release, without /nightly and --pre, or the nightly one of a current ROCm.
    forms:
      - text: HTTP Error 40
        pattern: 'HTTPError: HTTP Error 40[134]'
        example: "urllib.error.HTTPError: HTTP Error 404: Not Found"
      - text: HTTP error 40
        pattern: 'ERROR: HTTP error 40[134]'
        example: "ERROR: HTTP error 403 while getting https://example.org/torch.whl"
      - text: "returned error: 40"
        example: "curl: (22) The requested URL returned error: 404"
      - text: "ERROR 404"
        example: "2025-01-01 ERROR 404: Not Found."
      - text: does not have a Release file
        example: "E: The repository 'https://example.org/apt/6.0 noble Release' does not have a Release file."
      - text: Failed to fetch
        pattern: '^E: .* 40[34] '
        example: "E: Failed to fetch http://example.org/pool/a.deb  404  Not Found"
      - text: "Status code: 404"
        example: "  - Status code: 404 for https://example.org/rhel9/repodata/repomd.xml"

  - kind: download-corrupt
    confidence: certain
    cause: A download is cut short, or is not the file that its checksum names.
    fix: Delete the cached copy and fetch it again. If it fails twice, the file on the server is damaged or has changed.
    forms:
      - text: DO NOT MATCH THE HASHES
        command: python -m pip cache purge
        example: "ERROR: THESE PACKAGES DO NOT MATCH THE HASHES FROM THE REQUIREMENTS FILE."
      - text: BadZipFile
        pattern: 'BadZipFile: '
        confidence: likely
        example: "zipfile.BadZipFile: File is not a zip file"
      - text: has an invalid wheel
        confidence: likely
        cause: &damaged The archive is damaged, or was cut short.
        cases:
          # A zip's table of contents is at its end, so one that can be listed has arrived whole.
          - when: {line: 'no item named|not found|multiple \.dist-info'}
            cause: The wheel arrived whole, and was packed without a part that pip needs or with it in the wrong place.
            fix: Fetching the same file again does not help. Take another release of it or a corrected wheel, or build it from its source.
        example: "ERROR: ext has an invalid wheel, could not read 'ext-1.0.dist-info/WHEEL' file"
      - text: " located at "
        pattern: 'Wheel \S+ located at .* is invalid'
        cause: *damaged
        example: "ERROR: Wheel 'torch' located at /tmp/torch-2.6.0-cp313-cp313-linux_x86_64.whl is invalid."
      - text: central directory
        pattern: '(?i)end of central directory'
        cause: *damaged
        example: "  Caused by: unable to locate the end of central directory record"
      - text: End-of-central-directory signature not found
        cause: *damaged
        example: "  End-of-central-directory signature not found.  Either this file is not"
      - text: Unexpected EOF in archive
        cause: *damaged
        example: "tar: Unexpected EOF in archive"
      - text: Hash Sum mismatch
        example: "  Hash Sum mismatch"
      - text: hash mismatch in fixed-output
        example: "error: hash mismatch in fixed-output derivation 'source.drv':"
      - text: did not pass the validity check
        example: "==> ERROR: One or more files did not pass the validity check!"
      - text: Hash mismatch, removing
        role: clue
        explains: [network-error]
        example: "-- Hash mismatch, removing..."

  - kind: process-limit
    confidence: certain
    cause: The build hit one of the system's limits for a process.
    fix: Run fewer jobs at once, or raise the limit. This shows them.
    command: ulimit -a
    forms:
      - text: Too many open files
        example: "OSError: [Errno 24] Too many open files"
      - text: Argument list too long
        cause: A command line is longer than the system allows.
        fix: Build in a directory with a shorter path, or have CMake use response files.
        command: export CMAKE_NINJA_FORCE_RESPONSE_FILE=1
        example: "ninja: fatal: posix_spawn: Argument list too long"
      - text: Resource temporarily unavailable
        pattern: 'fork|posix_spawn|pthread_create|[Tt]hread creation'
        unless: retry
        example: "c++: fatal error: cannot execute 'cc1plus': vfork: Resource temporarily unavailable"

  - kind: path-too-long
    confidence: certain
    cause: A path or a command line is longer than Windows allows.
    fix: Turn on long paths in Windows and in git, and build in a directory with a short name.
    command: git config --global core.longpaths true
    forms:
      - text: Filename too long
        example: "error: unable to create file third_party/a/b.cpp: Filename too long"
      - text: filename or extension is too long
        example: "FileNotFoundError: [WinError 206] The filename or extension is too long"
      - text: The command line is too long
        example: The command line is too long.

  - kind: compiler-cache-failure
    role: symptom
    confidence: likely
    cause: The compiler cache reported an error.
    fix: Restart its server, or build without it.
    command: export USE_CCACHE=0
    cases:
      - when: {toolchain: .}
        fix: Check the disk space and the rights in the workspace, or empty the cache with `hipwright clean --what cache`.
        command: ""
    forms:
      - text: "ccache: error"
        example: "ccache: error: Failed to create temporary file for /cache/tmp/a: Read-only file system"
      - text: failed to execute compile
        example: "error: failed to execute compile"

  - kind: user-namespaces-denied
    confidence: certain
    cause: This machine does not let bubblewrap make a user namespace.
    fix: >-
      Use the host or a container toolchain. On Ubuntu 24.04 and later, an AppArmor profile for
      bwrap with the userns permission lifts the ban.
    forms:
      - text: "bwrap: "
        pattern: "uid map|new namespace|RTM_NEWADDR"
        example: "bwrap: setting up uid map: Permission denied"

  - kind: locale-encoding
    confidence: likely
    cause: Python read or wrote UTF-8 text in the {codec} encoding of this locale.
    fix: Build in a UTF-8 locale.
    command: export LC_ALL=C.UTF-8 PYTHONUTF8=1
    forms:
      - text: codec can't
        pattern: "Unicode(?:De|En)codeError: '(?P<codec>ascii|charmap|gbk|cp\\d+|latin-1|ANSI[\\w.-]+|euc_\\w+|shift_jis)'"
        example: "UnicodeDecodeError: 'gbk' codec can't decode byte 0x94 in position 7"
