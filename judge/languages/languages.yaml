# The keys and the {placeholders} are described in docs/reference/languages.md.
format: 1

python: &python
  name: Python
  extensions: [.py, .py3]
  tool: ["{base_python}", python3]
  install: install Python 3
  locate:
    command:
      - "{tool}"
      - -s
      - -c
      - |
        import sys
        print("\n".join([sys.executable, sys.base_prefix + "/lib", sys.base_prefix + "/share/zoneinfo"] + sys.path))
        if sys.version_info >= (3, 14):  # it finds the size of its stack there, and otherwise assumes 4 MB
            print("/proc/self/maps")
  build: ["{tool}", -E, -S, -c, 'import sys; sys.path[:1] = []; sys.tracebacklimit = 0; compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec")', "{entry}"]
  run: ["{tool}", -s, -B, "{build}/{entry}"]
  entries: [main, __main__]
  env: {PYTHONHASHSEED: "0", PYTHONUTF8: "1", OPENBLAS_NUM_THREADS: "1", OMP_NUM_THREADS: "1", USER: judge}
  # `mimetypes` fails if one of its tables exists and cannot be read.
  reads: ["{prefix}/pyvenv.cfg", /etc/mime.types, /etc/httpd/mime.types, /etc/httpd/conf/mime.types,
          /etc/apache/mime.types, /etc/apache2/mime.types, /usr/local/etc/mime.types,
          /usr/local/etc/httpd/conf/mime.types]
  hello: print(sum(map(int, input().split())))

pypy:
  <<: *python
  name: PyPy
  tool: [pypy3]
  install: install PyPy 3 (apt install pypy3)
  env: {PYTHONHASHSEED: "0", PYTHONUTF8: "1", PYPY_GC_NURSERY: 4MB, PYPY_GC_MAX_DELTA: "{garbage_mib}MB", USER: judge}
  runtime_memory: 64

c:
  name: C
  extensions: [.c]
  tool: [gcc, clang, cc]
  install: install a C compiler (apt install gcc)
  # GCC 14 and Clang 16 made errors of these warnings, and a verdict should not depend on that.
  build: ["{tool}", -O2, -std=gnu17, -pipe, -pthread, -DONLINE_JUDGE, -Wno-error=implicit-int,
          -Wno-error=implicit-function-declaration, -Wno-error=int-conversion, -Wno-error=incompatible-pointer-types,
          -I., -o, program, "{sources}", -lm]
  run: ["{build}/program"]
  debug: &sanitizers
    flags: [-O0, -g, "-fsanitize=address,undefined", -fno-sanitize-recover=all, -D_GLIBCXX_ASSERTIONS]
    env:  # short reports, since only the end of stderr is kept
      ASAN_OPTIONS: detect_leaks=0:handle_abort=1:print_legend=0:malloc_context_size=0:stack_trace_format="at %s:%l"
    reads: [/proc/self/maps, /proc/self/environ, /proc/self/cmdline]
  takes_bytes: true
  hello: |
    #include <stdio.h>
    int main(void) { int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\n", a + b); return 0; }

cpp:
  name: C++
  extensions: [.cpp, .cc, .cxx, .c++, .c]
  tool: [g++, clang++, c++]
  install: install a C++ compiler (apt install g++)
  build: ["{tool}", -O2, -std=gnu++20, -pipe, -pthread, -DONLINE_JUDGE, -I., -o, program, "{sources}"]
  run: ["{build}/program"]
  faster:  # loading the shared library takes longer than a small test does
    needs: ["{tool}", -print-file-name=libstdc++.a]
    flags: [-static-libstdc++, -static-libgcc, "-Wl,--gc-sections", -s]
  debug: *sanitizers
  precompile: bits/stdc++.h
  takes_bytes: true
  hello: |
    #include <iostream>
    int main() { int a, b; std::cin >> a >> b; std::cout << a + b << "\n"; }

java: &java
  name: Java
  extensions: [.java]
  tool: [javac]
  install: install a JDK (apt install default-jdk-headless)
  locate:
    command: ["{tool}", -J-XshowSettings:properties, -version]
    pattern: java\.home = (.*?)(?:/jre)?$
    tool: "{found}/bin/javac"
  version: ["{tool}", -version]
  build: ["{tool}", -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData, -J-Xmx1g, -encoding, UTF-8,
          -proc:none, -nowarn, -d, ., "{sources}"]
  # No class-data archive: it starts up to 11% sooner, but changes the order of a HashSet of enums.
  run: ["{bin}/java", -XX:+UseSerialGC, -XX:-UsePerfData, -XX:+ExitOnOutOfMemoryError, -XX:+DisplayVMOutputToStderr,
        "-Xmx{memory_mib}m", "-Xmn{young_mib}m", "-Xss{stack_mib}m", -Dfile.encoding=UTF-8, -DONLINE_JUDGE=true,
        -XX:ActiveProcessorCount=2, -Djava.io.tmpdir=., -cp, "{build}", "{entry}"]
  jvm: true
  reads: [/etc/java*, /etc/crypto-policies, /usr/share/crypto-policies, /dev/random, /dev/urandom]
  runtime_memory: 64
  out_of_memory: Terminating due to java\.lang\.OutOfMemoryError
  hello: |
    public class Main {
      public static void main(String[] arguments) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.println(in.nextInt() + in.nextInt());
      }
    }

javascript:
  name: JavaScript
  extensions: [.js, .mjs, .cjs]
  tool: [node, nodejs]
  install: install Node.js (apt install nodejs)
  locate:
    command: ["{tool}", -p, process.execPath]
  build: ["{tool}", --check, "./{entry}"]
  run: ["{tool}", "--max-old-space-size={memory_mib}", "--stack-size={stack_kib}", "{build}/{entry}"]
  entries: [main, index]
  env: {OPENSSL_CONF: /dev/null}
  reads: [/usr/share/nodejs, /proc/self/stat]
  runtime_memory: 64
  out_of_memory: JavaScript heap out of memory
  hello: console.log(require("fs").readFileSync(0, "utf8").split(" ").map(Number).reduce((a, b) => a + b));

rust:
  name: Rust
  extensions: [.rs]
  tool: [rustc]
  install: install Rust (apt install rustc)
  locate:
    command: ["{tool}", --print, sysroot]
    tool: "{found}/bin/rustc"
  build: ["{tool}", -O, --edition=2021, --cfg, ONLINE_JUDGE, -Cstrip=debuginfo, --crate-name=program, -o, program,
          "./{entry}"]
  run: ["{build}/program"]
  entries: [main]
  hello: |
    fn main() {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        println!("{}", line.split_whitespace().map(|x| x.parse::<i32>().unwrap()).sum::<i32>());
    }

go:
  name: Go
  extensions: [.go]
  tool: [go]
  install: install Go (apt install golang-go)
  locate:
    command: ["{tool}", env, GOROOT]
    tool: "{found}/bin/go"
  version: ["{tool}", version]
  build: ["{tool}", build, -p, "2", -buildmode=exe, -o, program, "{sources}"]
  run: ["{build}/program"]
  env: {GOCACHE: "{scratch}/.go/cache", GOPATH: "{scratch}/.go", XDG_CONFIG_HOME: "{scratch}/.go", CGO_ENABLED: "0",
        GOPROXY: "off", GOTOOLCHAIN: local, GO_TELEMETRY_CHILD: "2", GOMAXPROCS: "2", GOMEMLIMIT: "{memory_mib}MiB"}
  library:  # the packages that programs commonly import; any other is compiled with the submission
    unless: "{prefix}/pkg/*/fmt.a"
    build:
      - /bin/sh
      - -c
      - GODEBUG=installgoroot=all "$0" install -p 2 -pkgdir "$PWD/std" $("$0" list -deps $1)
      - "{tool}"
      - >-
        bufio bytes cmp/... container/... context crypto/md5 crypto/rand crypto/sha256 encoding/binary encoding/csv
        encoding/hex encoding/json errors flag fmt hash/fnv hash/maphash index/suffixarray io/... log maps/... math/...
        os reflect regexp runtime/debug runtime/pprof slices/... sort strconv strings sync/... text/scanner
        text/tabwriter time unicode/...
    env: {GODEBUG: installgoroot=all, GOFLAGS: '"-pkgdir={library}/std"'}
  reads: [/usr/share/go-*]
  runtime_memory: 64  # GOMEMLIMIT is soft, and the collector falls behind on a busy machine
  hello: |
    package main
    import "fmt"
    func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }

kotlin:
  <<: *java
  name: Kotlin
  extensions: [.kt]
  tool: [kotlinc]
  install: install Kotlin's compiler and a JDK
  locate:  # Kotlin, then the JDK
    command: ["{tool}", -J-XshowSettings:properties, -J--dry-run]
    pattern: java\.(?:class\.path|home) = (.*?)(?:/lib/kotlin-preloader\.jar)?$
    tool: "{found}/bin/kotlinc"
  version:  # asking the compiler would take seconds
    - /bin/sh
    - -c
    - echo "Kotlin $(cat "$0/build.txt" 2>/dev/null || echo '(no build.txt)') on $("$1/bin/java" --version)"
    - "{found}"
    - "{found2}"
  # For colours it would unpack a library, map it and delete it, which counts as a full scratch folder.
  build: ["{tool}", -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData, -J-Xmx1g, -J-Djava.io.tmpdir=.,
          -Dkotlin.colors.enabled=false, -nowarn, -d, ., "{sources}"]
  run: ["{found2}/bin/java", -XX:+UseSerialGC, -XX:-UsePerfData, -XX:+ExitOnOutOfMemoryError,
        -XX:+DisplayVMOutputToStderr, "-Xmx{memory_mib}m", "-Xmn{young_mib}m", "-Xss{stack_mib}m",
        -Dfile.encoding=UTF-8, -DONLINE_JUDGE=true, -XX:ActiveProcessorCount=2, -Djava.io.tmpdir=.,
        -cp, "{build}:{found}/lib/kotlin-stdlib.jar", "{entry}"]
  env: {JAVA_HOME: "{found2}"}
  hello: fun main() = println(readLine()!!.split(" ").map { it.toInt() }.sum())

csharp:
  name: C#
  extensions: [.cs]
  tool: [dotnet]
  install: install the .NET SDK, or install Mono and pass --lang mono
  locate:
    command: ["{tool}", --list-sdks]
    pattern: \[(.*)/sdk\]
    tool: "{found}/dotnet"
  version: [/bin/sh, -c, 'echo ".NET SDK $(ls -v "$0/sdk" | grep "^[0-9]" | tail -n 1)"', "{found}"]
  build:  # what `dotnet build` does for a new console project, without its packages and its servers
    - /bin/sh
    - -c
    - |
      sdk=$(ls -dv "$0"/sdk/[0-9]* | tail -n 1)
      runtime=$(ls -dv "$0"/shared/Microsoft.NETCore.App/* | tail -n 1)
      printf '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "%s"}}}' \
        "${runtime##*/}" >program.runtimeconfig.json
      mkdir .judge
      printf 'global using %s;\n' System System.Collections.Generic System.IO System.Linq System.Threading \
        System.Threading.Tasks >.judge/usings.cs
      printf -- '-r:"%s"\n' "$runtime"/*.dll >.judge/references
      exec "$0/dotnet" "$sdk/Roslyn/bincore/csc.dll" -nologo -noconfig -warn:0 -optimize -unsafe -debug:embedded \
        -pathmap:"$PWD=." -define:ONLINE_JUDGE -out:program.dll @.judge/references .judge/usings.cs "$@"
    - "{found}"
    - "{sources}"
  run: ["{tool}", "{build}/program.dll"]
  env: {DOTNET_EnableDiagnostics: "0", DOTNET_EnableWriteXorExecute: "0", DOTNET_LTTNG: "0", DOTNET_gcServer: "0",
        DOTNET_gcConcurrent: "0", DOTNET_GCgen0size: "800000", DOTNET_GCHeapHardLimit: "{memory_hex}",
        DOTNET_PROCESSOR_COUNT: "2", DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
        DOTNET_SYSTEM_GLOBALIZATION_PREDEFINED_CULTURES_ONLY: "0"}
  reads: [/dev/urandom, /proc/self/maps, /proc/self/stat, /proc/self/status, /sys/devices/system/cpu/possible,
          "{prefix}/libstdc++.so.6", "{prefix}/libgcc_s.so.1"]
  runtime_memory: 64
  out_of_memory: Out of memory\.|System\.OutOfMemoryException
  hello: &csharp_hello |
    class Sum {
      static void Main() {
        var words = System.Console.ReadLine().Split();
        System.Console.WriteLine(int.Parse(words[0]) + int.Parse(words[1]));
      }
    }

mono:
  name: C# on Mono
  extensions: [.cs]
  tool: [mcs]
  install: install Mono (apt install mono-devel)
  build: ["{tool}", -warn:0, -optimize, -unsafe, -define:ONLINE_JUDGE, -r:System.Numerics, -out:program.exe,
          "{sources}"]
  run: ["{bin}/mono", "{build}/program.exe"]
  env: {MONO_GC_PARAMS: "soft-heap-limit={memory_mib}m"}
  reads: ["{bin}/mono", /etc/mono, "{prefix}/etc/mono", /proc/self/maps]
  runtime_memory: 64
  hello: *csharp_hello
