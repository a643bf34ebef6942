#include "sim/ptxas.h"

#include "sim/ptxas_path.h"
#include "sim/table.h"
#include "support/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A new answer replaces whichever had its slot, so the cache needs no pruning. */
enum { CACHE_SLOTS = 1 << 14 };

static void read_all(int file, ct_text *text)
{
    char piece[4096];
    for (ssize_t at = 0, count; (count = pread(file, piece, sizeof piece, at)) > 0; at += count)
        ct_text_append(text, piece, (size_t)count);
}

/* nvcc writes a quote in a path as \", which ptxas reads only in octal. */
static bool write_ptx(int file, const ct_text *ptx)
{
    ct_text text = {0};
    const char *rest = ct_text_string(ptx);
    for (const char *escape; (escape = strchr(rest, '\\')) && escape[1]; rest = escape + 2) {
        const bool is_special = escape[1] == '"' || escape[1] == '\\';
        ct_text_append(&text, rest, (size_t)(escape - rest));
        ct_text_printf(&text, is_special ? "\\%03o" : "\\%c", escape[1]);
    }
    ct_text_append(&text, rest, strlen(rest));
    const bool is_written = write(file, text.data, text.length) == (ssize_t)text.length;
    ct_text_free(&text);
    return is_written;
}

/* An installed library may have left the machine that built it. */
static const char *program(void)
{
    return access(CT_SIM_PTXAS, X_OK) == 0 ? CT_SIM_PTXAS : "ptxas";
}

/* Gives 0, or the number of an error. */
static int start(const char *options, int input, int output, pid_t *child)
{
    ct_text line = {0};
    ct_text_printf(&line, "%s -o /dev/null /dev/stdin", options);
    CT_SIM_LIST(char *) words = {0};
    *CT_SIM_ADD(words) = (char *)program();
    for (char *rest = line.data, *word; (word = strsep(&rest, " "));)
        if (*word)
            *CT_SIM_ADD(words) = word;
    (void)CT_SIM_ADD(words);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    const int error = posix_spawnp(child, words.items[0], &actions, NULL, words.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(words.items);
    ct_text_free(&line);
    return error;
}

/* False unless it ran to its end. A program that ignores SIGCHLD leaves no status to read. */
static bool run(const ct_text *ptx, const char *options, ct_text *answer)
{
    const int input = memfd_create("ptx", MFD_CLOEXEC), output = memfd_create("said", MFD_CLOEXEC);
    pid_t child = 0;
    const bool is_ready = output >= 0 && write_ptx(input, ptx) && lseek(input, 0, SEEK_SET) == 0;
    const int error = is_ready ? start(options, input, output, &child) : errno;
    int status = 0;
    while (child && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    const bool has_ended = is_ready && !error && WIFEXITED(status);
    if (has_ended)
        read_all(output, answer);
    else
        ct_text_printf(answer, "%s: %s", program(),
                       child && !error ? strsignal(WTERMSIG(status)) : strerror(error));
    close(input);
    close(output);
    return has_ended;
}

static uint64_t key_of(const ct_text *ptx, const char *options, const struct stat *assembler)
{
    uint64_t key = ct_hash_string(ptx->length, options);
    key = ct_hash(ct_hash(key, (uint64_t)assembler->st_size), (uint64_t)assembler->st_mtime);
    for (size_t at = 0; at < ptx->length; at += sizeof key) {
        uint64_t word = 0;
        memcpy(&word, ptx->data + at, ptx->length - at < 8 ? ptx->length - at : 8);
        key = ct_hash(key, word);
    }
    return key;
}

/* It lies in the folder that `cuterion run` keeps its builds in. Empty if there is none. */
static void name_slot(ct_text *path, uint64_t key)
{
    static const char *const folders[][2] = {
        {"CUTERION_CACHE", ""}, {"XDG_CACHE_HOME", "/cuterion"}, {"HOME", "/.cache/cuterion"}};
    for (size_t index = 0; !path->length && index < sizeof folders / sizeof *folders; ++index) {
        const char *root = getenv(folders[index][0]);
        if (root && *root)
            ct_text_printf(path, "%s%s/ptxas/%" PRIu64, root, folders[index][1], key % CACHE_SLOTS);
    }
}

/* An entry is the answer and then its seal, so one that was cut short is not believed. */
static bool recall(const char *path, const char *seal, ct_text *answer)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ct_text entry = {0};
    read_all(file, &entry);
    close(file);
    const size_t length = entry.length - strlen(seal);
    const bool is_found = entry.length >= strlen(seal) && strcmp(entry.data + length, seal) == 0;
    if (is_found)
        ct_text_append(answer, entry.data, length);
    ct_text_free(&entry);
    return is_found;
}

/* A cache that cannot be written costs only time. */
static void keep(char *path, const char *seal, const ct_text *answer)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0777);
    }
    ct_text draft = {0};
    ct_text_printf(&draft, "%s.XXXXXX", path);
    const int file = mkostemp(draft.data, O_CLOEXEC);
    if (file >= 0) {
        if (dprintf(file, "%s%s", ct_text_string(answer), seal) < 0 || rename(draft.data, path))
            unlink(draft.data);
        close(file);
    }
    ct_text_free(&draft);
}

ct_sim_assembly ct_sim_ask_ptxas(const ct_text *ptx, const char *options, ct_text *answer)
{
    ct_text path = {0};
    char seal[32] = "";
    struct stat assembler;
    if (stat(CT_SIM_PTXAS, &assembler) == 0) {
        const uint64_t key = key_of(ptx, options, &assembler);
        snprintf(seal, sizeof seal, "%016" PRIx64 "\n", key);
        name_slot(&path, key);
    }
    const bool is_recalled = path.length && recall(path.data, seal, answer);
    const bool has_answer = is_recalled || run(ptx, options, answer);
    const char *said = ct_text_string(answer);
    const bool is_refused = strstr(said, "error   :") || strstr(said, "fatal   :");
    /* A refusal may have come of a lack of memory, so it is not kept. */
    if (path.length && has_answer && !is_recalled && !is_refused)
        keep(path.data, seal, answer);
    ct_text_free(&path);
    return !has_answer ? CT_SIM_NO_ASSEMBLER : is_refused ? CT_SIM_NOT_ASSEMBLED : CT_SIM_ASSEMBLED;
}
