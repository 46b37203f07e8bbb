# The keys and the {placeholders} are described in docs/languages.md.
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
      - import sys; print("\n".join([sys.executable, sys.base_prefix + "/lib"] + sys.path))
  build: ["{tool}", -E, -S, -c, 'import sys; sys.path[:1] = []; sys.tracebacklimit = 0; compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec")', "{entry}"]
  run: ["{tool}", -s, -B, "{build}/{entry}"]
  entries: [main, __main__]
  env: {PYTHONHASHSEED: "0", PYTHONUTF8: "1", OPENBLAS_NUM_THREADS: "1", OMP_NUM_THREADS: "1"}
  reads: ["{prefix}/pyvenv.cfg"]
  hello: print(sum(map(int, input().split())))

pypy:
  <<: *python
  name: PyPy
  tool: [pypy3]
  install: install PyPy 3 (apt install pypy3)
  env: {PYTHONHASHSEED: "0", PYTHONUTF8: "1", PYPY_GC_NURSERY: 4MB}
  runtime_memory: 64

c:
  name: C
  extensions: [.c]
  tool: [gcc, clang, cc]
  install: install a C compiler (apt install gcc)
  build: ["{tool}", -O2, -std=gnu17, -pipe, -pthread, -DONLINE_JUDGE, -I., -o, program, "{sources}", -lm]
  run: ["{build}/program"]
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
  precompile: bits/stdc++.h
  hello: |
    #include <iostream>
    int main() { int a, b; std::cin >> a >> b; std::cout << a + b << "\n"; }

java:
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
  build: ["{tool}", -O, --edition=2021, -Cstrip=debuginfo, --crate-name=program, -o, program, "./{entry}"]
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
  build: ["{tool}", build, -p, "2", -o, program, "{sources}"]
  run: ["{build}/program"]
  env: {GOCACHE: "{scratch}/.go/cache", GOPATH: "{scratch}/.go", XDG_CONFIG_HOME: "{scratch}/.go", CGO_ENABLED: "0",
        GOPROXY: "off", GOTOOLCHAIN: local, GO_TELEMETRY_CHILD: "2", GOMAXPROCS: "2", GOMEMLIMIT: "{memory_mib}MiB"}
  reads: [/usr/share/go-*]
  runtime_memory: 64  # GOMEMLIMIT is soft, and the collector falls behind on a busy machine
  hello: |
    package main
    import "fmt"
    func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }
