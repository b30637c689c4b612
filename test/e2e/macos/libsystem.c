// Answers Beckon's questions to libSystem from Linux's /proc, in the layout that macOS uses.
// Building with -DSHIFT=4 moves the parent's field, as a later macOS might.
#include <dirent.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#ifndef SHIFT
#define SHIFT 0
#endif
#define ARGUMENT_LIMIT (1 << 20)

struct record {
  int64_t start; char a[28];
  int8_t state; char b[3];
  int32_t pid; char c[199];
  char name[17]; char d[160];
  uint32_t user; char e[136 + SHIFT];
  int32_t parent; char f[8 - SHIFT];
  int32_t tty; char g[72];
};
_Static_assert(sizeof(struct record) == 648, "kinfo_proc");
_Static_assert(offsetof(struct record, name) == 243, "p_comm");
_Static_assert(offsetof(struct record, tty) == 572, "e_tdev");

static char *path_of(int pid, const char *name) {
  static char path[64];
  snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
  return path;
}

static size_t read_file(const char *path, char *into, size_t room) {
  FILE *file = fopen(path, "r");
  if (!file) return 0;
  size_t length = fread(into, 1, room, file);
  fclose(file);
  return length;
}

static long boot_time(void) {
  static char text[1 << 16];
  read_file("/proc/stat", text, sizeof text - 1);
  return atol(strstr(text, "btime ") + 6);
}

static int describe(int pid, struct record *record) {
  char text[1024] = {0}, state;
  struct stat owner;
  int parent, tty;
  long ticks;
  if (!read_file(path_of(pid, "stat"), text, sizeof text - 1)) return 0;
  if (stat(path_of(pid, ""), &owner)) return 0;
  char *end = strrchr(text, ')');
  *end = 0;
  sscanf(end + 2, "%c %d %*d %*d %d %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %ld",
         &state, &parent, &tty, &ticks);
  // Bytes that mean nothing are not zero, so that a wrong offset shows.
  memset(record, 0x55, sizeof *record);
  record->start = boot_time() + ticks / sysconf(_SC_CLK_TCK);
  record->state = state == 'Z' ? 5 : state == 'T' ? 4 : 2;
  record->pid = pid;
  snprintf(record->name, sizeof record->name, "%s", strchr(text, '(') + 1);
  record->user = owner.st_uid;
  record->parent = parent;
  record->tty = tty ? 16 << 24 | minor(tty) : -1;
  return 1;
}

static int list_all(struct record *records, size_t *length) {
  DIR *folder = opendir("/proc");
  size_t count = 0;
  struct record one;
  for (struct dirent *entry; (entry = readdir(folder));) {
    if (!describe(atoi(entry->d_name), &one)) continue;
    if (records && (count + 1) * sizeof one > *length) return closedir(folder), -1;
    if (records) records[count] = one;
    count++;
  }
  *length = count * sizeof one;
  return closedir(folder);
}

static int arguments_of(int pid, char *answer, size_t *length) {
  if (*length > ARGUMENT_LIMIT) return -1;
  ssize_t path = readlink(path_of(pid, "exe"), answer + 4, 1024);
  if (path < 0) return -1;
  memset(answer + 4 + path, 0, 8);
  size_t start = 4 + path + 8 - path % 8;
  size_t end = start + read_file(path_of(pid, "cmdline"), answer + start, *length - start);
  int32_t count = 0;
  for (size_t at = start; at < end; at++) count += !answer[at];
  memcpy(answer, &count, 4);
  *length = end + read_file(path_of(pid, "environ"), answer + end, *length - end);
  return 0;
}

int sysctl(int *name, unsigned words, void *answer, size_t *length, void *value, size_t size) {
  if (name[0] != 1 || value || size) return -1;
  if (words == 2 && name[1] == 8) return *(int *)answer = ARGUMENT_LIMIT, *length = 4, 0;
  if (words == 3 && name[1] == 49) return arguments_of(name[2], answer, length);
  if (words == 3 && name[1] == 14 && name[2] == 0) return list_all(answer, length);
  if (words != 4 || name[1] != 14 || name[2] != 1) return -1;
  // A pid that is not there is no error, only an empty answer.
  *length = describe(name[3], answer) * sizeof(struct record);
  return 0;
}

int proc_pidinfo(int pid, int flavour, uint64_t unused, char *answer, int size) {
  if (flavour != 9 || size != 2352) return 0;
  memset(answer, 0x55, size);
  ssize_t length = readlink(path_of(pid, "cwd"), answer + 152, 1023);
  if (length < 0) return 0;
  answer[152 + length] = 0;
  return size;
}

char *devname(int32_t device, uint16_t type) {
  static char name[16];
  if (device >> 24 != 16 || type != S_IFCHR) return NULL;
  snprintf(name, sizeof name, "ttys%03d", device & 0xffffff);
  return name;
}

// CoreGraphics' one function, for the keyboard and mouse together.
double CGEventSourceSecondsSinceLastEventType(int32_t source, uint32_t event) {
  return source == 1 && event == ~0u ? 12.5 : -1;
}
