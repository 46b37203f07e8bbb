/* Linked into a program that is built with AddressSanitizer. It writes the first memory error to a file in TMPDIR.
 *
 * It also looks for leaks, since LeakSanitizer needs a second process and ptrace, which the sandbox refuses. A block has
 * leaked if, as the program ends, no pointer leads to it from a variable, a live frame or a mapping.
 *
 * It is compiled with the program's own flags, so it must be both C89 and C++. The program may have its own, faulty,
 * write or strlen, so the functions that a course might ask for are not used.
 */
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <errno.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define UNCHECKED __attribute__((no_sanitize_address))
#define MAX_BLOCKS ((size_t)1 << 28)
#define MAX_MAPPINGS 65536
#define MAX_FRAMES 30
#define MAX_STACK ((size_t)1 << 36)

#ifdef __cplusplus
extern "C" {
#endif

extern void *__libc_stack_end;
int __real_main(int, char **, char **);
void *__real_mmap(void *, size_t, int, int, int, off_t);
int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t), void (*)(const volatile void *));
int __sanitizer_get_ownership(const volatile void *);
size_t __sanitizer_get_allocated_size(const volatile void *);
void __sanitizer_symbolize_pc(void *, const char *, char *, size_t);
void __asan_set_error_report_callback(void (*)(const char *));
size_t __asan_get_alloc_stack(void *, void **, size_t, int *);
void *__asan_get_current_fake_stack(void);
void *__asan_addr_is_in_fake_stack(void *, void *, void **, void **);

static char report_path[4096];
static char **blocks; /* those that were allocated, among them some that have been freed */
static size_t count, tidy_at = 1 << 16;
static char *is_reached;
static size_t *unscanned, unscanned_count;
static struct { char *first, *end; } mappings[MAX_MAPPINGS]; /* those that the program made itself */
static size_t mapping_count;
static char *first_break;
static volatile int lock;
static int is_watching, main_has_returned;

UNCHECKED const char *__asan_default_options(void) {
  return "detect_leaks=0:allocator_may_return_null=1:quarantine_size_mb=64:detect_stack_use_after_return=1:"
         "detect_container_overflow=0:detect_odr_violation=0:print_legend=0:stack_trace_format='at %s:%l'";
}

static size_t length_of(const char *text) {
  const volatile char *end = text;
  while (*end) end++;
  return end - text;
}

static void write_report(const char *text) {
  int file = openat(AT_FDCWD, report_path, O_WRONLY | O_CREAT | O_EXCL, 0600);
  if (file >= 0) syscall(SYS_write, file, text, length_of(text));
}

/* Sorts by one bit after another. qsort would call malloc. */
UNCHECKED static void sort(char **first, char **end, size_t bit) {
  char **low = first, **high = end;
  if (end - first < 2 || !bit) return;
  while (low < high) {
    char *block = *low;
    if ((size_t)block & bit) *low = *--high, *high = block;
    else low++;
  }
  sort(first, low, bit >> 1);
  sort(low, end, bit >> 1);
}

/* Leaves each live block once, in order of address. */
UNCHECKED static void tidy(void) {
  size_t i, kept = 0;
  for (i = 0; i < count; i++)
    if (__sanitizer_get_ownership(blocks[i])) blocks[kept++] = blocks[i];
  sort(blocks, blocks + kept, (size_t)1 << 47);
  for (i = count = 0; i < kept; i++)
    if (!count || blocks[count - 1] != blocks[i]) blocks[count++] = blocks[i];
}

UNCHECKED static void on_malloc(const volatile void *block, size_t size) {
  if (!is_watching) return;
  while (__sync_lock_test_and_set(&lock, 1)) sched_yield();
  if (count == tidy_at) {
    tidy();
    if (count > tidy_at / 4) tidy_at *= 4;
  }
  if (count < MAX_BLOCKS) blocks[count++] = (char *)block;
  else is_watching = 0;
  __sync_lock_release(&lock);
}

static void on_free(const volatile void *block) {}

static void stop_watching(void) { is_watching = 0; }

static void *reserved(size_t bytes) {
  void *start = __real_mmap(0, bytes + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) abort();
  return start;
}

__attribute__((constructor(101))) static void start(void) {
  snprintf(report_path, sizeof report_path, "%s/.judge-memory-error", getenv("TMPDIR") ? getenv("TMPDIR") : ".");
  __asan_set_error_report_callback(write_report);
  blocks = (char **)reserved(MAX_BLOCKS * sizeof *blocks);
  first_break = (char *)sbrk(0);
  pthread_atfork(0, 0, stop_watching); /* a child rightly leaves its parent's blocks alone */
  is_watching = __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}

int __wrap_main(int argc, char **argv, char **variables) {
  int status = __real_main(argc, argv, variables);
  main_has_returned = 1;
  return status;
}

void *__wrap_mmap(void *place, size_t bytes, int protection, int flags, int file, off_t offset) {
  char *first = (char *)__real_mmap(place, bytes, protection, flags, file, offset);
  size_t index;
  if (first == MAP_FAILED || !is_watching) return first;
  if ((index = __sync_fetch_and_add(&mapping_count, 1)) >= MAX_MAPPINGS) stop_watching();
  else mappings[index].first = first, mappings[index].end = first + bytes;
  return first;
}

void *__wrap_mmap64(void *place, size_t bytes, int protection, int flags, int file, off_t offset) {
  return __wrap_mmap(place, bytes, protection, flags, file, offset);
}

/* A pointer into a block, or just past its end, keeps it. */
UNCHECKED static void reach(char *pointer) {
  size_t low = 0, high = count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (blocks[middle] <= pointer) low = middle + 1;
    else high = middle;
  }
  if (!low-- || is_reached[low] || pointer > blocks[low] + __sanitizer_get_allocated_size(blocks[low])) return;
  is_reached[low] = 1;
  unscanned[unscanned_count++] = low;
}

UNCHECKED static void scan(char *first, char *end) {
  char **word = (char **)(((size_t)first + sizeof word - 1) & -sizeof word);
  for (; (char *)(word + 1) <= end; word++) reach(*word);
}

/* Only pages that are still there, have been used, and can be read. */
static void scan_mapping(char *page, char *end) {
  size_t size = getauxval(AT_PAGESZ);
  unsigned char is_used;
  for (; page < end; page += size)
    if (!mincore(page, 1, &is_used) && is_used & 1 && !(syscall(SYS_faccessat, -1, page, F_OK) && errno == EFAULT))
      scan(page, page + size);
}

UNCHECKED static int scan_module(struct dl_phdr_info *module, size_t size, void *sanitizer) {
  int i;
  if (module->dlpi_addr && module->dlpi_addr == (size_t)sanitizer) return 0; /* its library knows of every block */
  for (i = 0; i < module->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
    char *first = segment->p_type == PT_TLS ? (char *)module->dlpi_tls_data : (char *)module->dlpi_addr + segment->p_vaddr;
    if (first && (segment->p_type == PT_TLS || (segment->p_type == PT_LOAD && segment->p_flags & PF_W)))
      scan(first, first + segment->p_memsz);
  }
  return 0;
}

/* AddressSanitizer keeps some local variables in frames of its own, to which the real stack points. */
UNCHECKED static void scan_stack(char **word) {
  void *first, *end;
  for (; word < (char **)__libc_stack_end; word++) {
    reach(*word);
    if (__asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), *word, &first, &end))
      scan((char *)first, (char *)end);
  }
}

UNCHECKED static void scan_reached_blocks(void) {
  while (unscanned_count) {
    char *block = blocks[unscanned[--unscanned_count]];
    scan(block, block + __sanitizer_get_allocated_size(block));
  }
}

/* The dynamic linker keeps its pointers where no scan finds them. */
static int is_linkers(char *block) {
  void *frames[2];
  int thread;
  Dl_info caller;
  return __asan_get_alloc_stack(block, frames, 2, &thread) == 2 && dladdr(frames[1], &caller) &&
         (size_t)caller.dli_fbase == getauxval(AT_BASE);
}

/* Another thread's stack could hold any pointer. One that was just joined takes a moment to go. */
static int is_only_thread(void) {
  struct stat threads;
  int tries;
  for (tries = 0; tries < 100 && !fstatat(AT_FDCWD, "/proc/self/task", &threads, 0); tries++) {
    if (threads.st_nlink <= 3) return 1;
    usleep(1000);
  }
  return 0;
}

static void report_leaks(void) {
  static char text[MAX_FRAMES * 512];
  void *frames[MAX_FRAMES];
  size_t i, leaked = 0, bytes = 0, first = 0, depth;
  int thread;
  for (i = 0; i < count; i++)
    if (!is_reached[i] && is_linkers(blocks[i])) reach(blocks[i]), scan_reached_blocks();
  for (i = count; i--;)
    if (!is_reached[i]) first = i, leaked++, bytes += __sanitizer_get_allocated_size(blocks[i]);
  if (!leaked) return;
  sprintf(text, "leaked %lu bytes in %lu blocks", (unsigned long)bytes, (unsigned long)leaked);
  depth = __asan_get_alloc_stack(blocks[first], frames, MAX_FRAMES, &thread);
  for (i = 0; i < depth; i++) __sanitizer_symbolize_pc(frames[i], "\nat %s:%l", text + length_of(text), 500);
  write_report(text);
}

/* It runs after the program's own exit handlers and destructors. */
UNCHECKED __attribute__((destructor(101))) static void find_leaks(void) {
  char *here = 0, **variable;
  pthread_key_t key;
  Dl_info sanitizer;
  unsigned *thread_bytes;
  size_t i;
  __builtin_unwind_init(); /* which puts the registers on the stack */
  if (!is_watching || !is_only_thread()) return;
  if ((size_t)((char *)__libc_stack_end - (char *)&here) > MAX_STACK) return; /* it ends on a stack of its own */
  stop_watching();
  tidy();
  is_reached = (char *)reserved(count);
  unscanned = (size_t *)reserved(count * sizeof *unscanned);
  dl_iterate_phdr(scan_module, dladdr(dlsym(RTLD_DEFAULT, "__asan_init"), &sanitizer) ? sanitizer.dli_fbase : 0);
  for (variable = environ; variable && *variable; variable++) reach(*variable);
  for (key = 0; key < PTHREAD_KEYS_MAX; key++) reach((char *)pthread_getspecific(key));
  if ((thread_bytes = (unsigned *)dlsym(RTLD_DEFAULT, "_thread_db_sizeof_pthread"))) /* it holds strerror's text */
    scan((char *)pthread_self(), (char *)pthread_self() + *thread_bytes);
  scan(first_break, (char *)sbrk(0));
  for (i = 0; i < mapping_count; i++) scan_mapping(mappings[i].first, mappings[i].end);
  if (!main_has_returned) scan_stack(&here);
  scan_reached_blocks();
  report_leaks();
}

#ifdef __cplusplus
}
#endif
